import copy
import json
from functools import reduce
from operator import getitem

import pytest

from gameframework.saving import SnapshotError, restore, snapshot
from tests.support import refused

from . import game

GOOD = snapshot(game.in_the_thick_of_it(), codec=game.CODEC)
GONE = object()
JUNK = [GONE, None, True, -1, 0, 0.5, 10**400, float("nan"), "", "Fight", [], [[]], {}, {"a": 1}]


def paths_in(data, path=()):
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield (*path, key)
            yield from paths_in(data[key], (*path, key))


def damaged(path, junk):
    data = json.loads(json.dumps(GOOD))
    holder = reduce(getitem, path[:-1], data)
    if junk is GONE:
        del holder[path[-1]]
    else:
        holder[path[-1]] = junk
    return data


def refusal_of(data, fsm=None):
    fsm = fsm or game.in_the_thick_of_it()
    with pytest.raises(SnapshotError) as caught:
        restore(fsm, data, codec=game.CODEC)
    assert caught.value.place.startswith("snapshot")
    assert caught.value.place[:100] in str(caught.value)
    assert (fsm.owner.log, snapshot(fsm, codec=game.CODEC)) == ([], GOOD)
    return caught.value


def test_a_foreign_object_in_any_field_is_refused_by_place_and_the_machine_is_as_it_was():
    fsm = game.in_the_thick_of_it()
    for path in paths_in(GOOD):
        place = refusal_of(damaged(path, object()), fsm).place
        if path[0] != "blackboard":  # whose slots go by name
            steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
            assert place == "snapshot" + "".join(steps)


@pytest.mark.parametrize("junk", JUNK, ids=lambda junk: "gone" if junk is GONE else repr(junk)[:9])
def test_junk_in_any_field_is_refused_or_else_gives_a_machine_that_runs(junk):
    refusals = 0
    for path in paths_in(GOOD):
        fsm = game.unstarted()
        try:
            restore(fsm, damaged(path, junk), codec=game.CODEC)
            for _ in range(4):
                fsm.update(1.0)
            fsm.destroy()
        except SnapshotError:
            refusals += 1
            assert (fsm.is_running, fsm.owner.log, list(fsm.blackboard)) == (False, [], []), path
        except LookupError as error:
            if type(error) is not LookupError:  # Trip's script, told that it has yet to run
                raise
    assert refusals > 100


def test_a_snapshot_cut_short_is_refused():
    for length in range(len(GOOD)):
        assert "is missing" in str(refusal_of(dict(list(GOOD.items())[:length])))
    for data in None, [], json.dumps(GOOD)[:100], b"":
        assert refusal_of(data).place == "snapshot"


def test_a_dict_that_only_holds_snapshots_is_not_called_damaged():
    message = str(refusal_of({"units": [GOOD]}))
    assert "has the keys ['units'], so it is not a snapshot" in message


def test_a_plain_dict_as_a_value_is_shown_its_form():
    message = str(refusal_of(GOOD | {"blackboard": [["bag", {"gold": 5}]]}))
    assert '{"type": "dict", "value": [[key, value], ...]}' in message


@pytest.mark.parametrize("version", [3, 3.0])
def test_a_newer_format_asks_for_an_upgrade_whatever_else_it_holds(version):
    assert "Upgrade" in str(refusal_of({"format": version, "new": 1}))


@pytest.mark.parametrize(
    "wrap",
    [
        lambda inner: [inner],
        lambda inner: {"type": "tuple", "value": [inner]},
        lambda inner: {"type": "dict", "value": [[1, inner]]},
        lambda inner: {"type": "object", "value": ["Bag", {"items": inner}]},
    ],
)
def test_data_nested_ten_thousand_deep_is_refused_in_a_short_message(wrap):
    deep = reduce(lambda inner, _: wrap(inner), range(10_000), 0)
    for path in ("posted", 0), ("blackboard", 0, 1), ("format",), ("machine", "states", "Fight"):
        assert len(str(refusal_of(damaged(path, deep)))) < 1000


def test_data_that_holds_itself_is_refused():
    loop = []
    loop += [loop, loop]
    assert "nested" in str(refusal_of(damaged(("posted", 0), loop)))
    data = copy.deepcopy(GOOD)
    data["machine"]["states"]["Fight"]["children"][0] = data["machine"]
    refusal_of(data)


@pytest.mark.parametrize("name", ["on_update", "__class__"])
def test_an_attribute_cannot_take_the_place_of_a_hook_or_a_class(name):
    path = "machine", "states", "Travel", "attributes", name
    assert refusal_of(damaged(path, 1)).place.endswith(name)


def test_a_class_that_the_data_names_is_never_looked_up():
    data = damaged(("posted", 0), {"type": "object", "value": ["fractions.Fraction", 1]})
    with refused("fractions.Fraction", "not registered", error=SnapshotError):
        restore(game.unstarted(), data, codec=game.CODEC)


@pytest.mark.parametrize(
    "options",
    [
        {"object_pairs_hook": lambda pairs: dict(sorted(pairs))},
        {"object_pairs_hook": lambda pairs: dict(reversed(pairs))},
        {"parse_float": lambda text: int(float(text)) if text.endswith(".0") else float(text)},
    ],
)
def test_a_file_saved_again_by_an_editor_loads_the_same(options):
    restore(fsm := game.unstarted(), json.loads(json.dumps(GOOD), **options), codec=game.CODEC)
    again = snapshot(fsm, codec=game.CODEC)
    assert json.dumps(again, sort_keys=True) == json.dumps(GOOD, sort_keys=True)


def test_an_int_that_a_tool_rewrote_with_a_decimal_point_loads_as_an_int(trace):
    fsm = trace.started(trace.state("A"))
    fsm.set_data("numbers", [2, 2.0])
    restore(fsm, json.loads(json.dumps(snapshot(fsm)), parse_int=float))
    assert list(map(repr, fsm.get_data("numbers"))) == ["2", "2.0"]
