import enum
import json
from collections import Counter, deque
from dataclasses import dataclass, field, make_dataclass
from functools import reduce

import attrs
import pytest

from gameframework.saving import Codec, SnapshotError, restore, snapshot
from tests.support import fail, refused

from . import game


def saved(value, codec=game.CODEC):
    fsm = game.unstarted()
    fsm.blackboard["slot"] = value
    return json.loads(json.dumps(snapshot(fsm, codec=codec), allow_nan=False))


def loaded(data, codec=game.CODEC):
    restore(fsm := game.unstarted(), data, codec=codec)
    return fsm.blackboard["slot"]


def nested(depth):
    return reduce(lambda inner, _: {0: inner}, range(depth), 0)


@pytest.mark.parametrize(
    "value",
    [
        *game.VALUES.values(),
        [float("nan"), -float("inf"), 1e300, 5e-324, -(2**53) - 1, (), {}, set(), deque()],
        {"type": "tuple", "value": [1]},
        {"b": 1, "a": 2, None: 3, 1.0: 4, game.Hit(1): 5},
        game.Sense(0),
        nested(100),
    ],
)
def test_a_value_comes_back_equal_and_of_the_same_types(value):
    assert repr(loaded(saved(value))) == repr(value)


def test_a_snapshot_shares_nothing_with_either_machine():
    fsm = game.unstarted()
    fsm.blackboard["slot"] = path = [1]
    data = snapshot(fsm)
    path.append(2)
    loaded(data).append(3)
    assert loaded(data) == [1]


def test_a_string_enum_serves_as_a_blackboard_key():
    fsm = game.unstarted()
    fsm.blackboard[enum.StrEnum("Key", "slot").slot] = 1
    assert loaded(snapshot(fsm)) == 1


@pytest.mark.parametrize("value", [object(), Counter(), int, game.Knight()])
def test_any_other_value_is_refused_with_its_place_and_the_fix(value):
    with refused("blackboard['slot']['a'][0]", "register", error=SnapshotError):
        saved({"a": [value]})


def test_a_value_that_holds_itself_is_refused_by_name():
    bag = game.Bag()
    bag.items.append(bag)
    with refused("blackboard['slot'].items[0] holds itself", error=SnapshotError):
        saved(bag)


@pytest.mark.parametrize("depth", [101, 10_000])
def test_a_value_nested_too_deep_is_refused(depth):
    with refused("blackboard['slot']", "nested over 100 deep", error=SnapshotError):
        saved(nested(depth))


def test_one_list_held_twice_comes_back_as_two():
    first, second = loaded(saved([[1]] * 2))
    assert first == second
    assert first is not second


def test_fields_are_restored_without_running_converters_again():
    @attrs.frozen(cache_hash=True)
    class Doubled:
        _amount: int = attrs.field(converter=lambda amount: amount * 2)

    codec = Codec().register(Doubled)
    assert loaded(saved({Doubled(2)}, codec), codec) == {Doubled(2)}


def test_a_field_added_since_takes_its_default_and_needs_one():
    data = saved(game.Bag(["key"]))
    newer = make_dataclass("Sack", ["items", ("coins", list, field(default_factory=list))])
    assert loaded(data, Codec().register(newer, name="Bag")) == newer(["key"], [])
    with refused("'coins' is missing", error=SnapshotError):
        loaded(data, Codec().register(make_dataclass("Bag", ["items", "coins"])))


def test_an_error_in_dump_or_load_becomes_a_snapshot_error_with_its_place():
    codec = Codec().register(range, dump=fail(), load=fail())
    with refused("blackboard['slot']", "Boom", error=SnapshotError):
        saved(range(3), codec)
    with refused("blackboard['slot']", "Boom", error=SnapshotError):
        loaded(saved(range(3)), codec)


@dataclass
class Route(list):
    name: str


@pytest.mark.parametrize(
    ("cls", "options", "words"),
    [
        (game.Hit(1), {}, "Pass a class"),
        (range, {}, "dump=..., load=..."),
        (Route, {}, "dump=..., load=..."),
        (range, {"dump": repr}, "load"),
        (str, {"dump": repr, "load": repr}, "as it is"),
        (game.Hit, {}, "once"),
        (game.Hit, {"name": "Other"}, "Register each class once"),
        (game.Bag, {"name": "Hit"}, "name="),
        (game.Bag, {"name": ""}, "unusable"),
        (game.Bag, {"name": 7}, "unusable"),
        (game.Bag, {"dump": lambda: 0, "load": print}, "dump has the wrong number"),
        (game.Bag, {"load": print}, "dump is None"),
    ],
)
def test_a_registration_that_cannot_work_is_refused(cls, options, words):
    with refused(words):
        Codec().register(game.Hit).register(cls, **options)


def test_a_full_deque_keeps_its_items_and_its_limit():
    value = loaded(saved(deque("ab", maxlen=2)))
    assert (list(value), value.maxlen) == (["a", "b"], 2)


def test_a_deque_with_more_items_than_its_limit_is_refused():
    data = json.dumps(saved(deque("ab", maxlen=77))).replace('["a", "b"], 77', '["a", "b"], 1')
    with refused("damaged", error=SnapshotError):
        loaded(json.loads(data))


@pytest.mark.parametrize("value", [2**53, -(2**53)])
def test_the_largest_exact_int_stands_as_it_is(value):
    assert saved(value)["blackboard"][-1] == ["slot", value]


def test_an_unsavable_key_is_told_from_an_unsavable_value():
    with refused("as a key of blackboard['slot'] is", error=SnapshotError):
        saved({object(): 1})
