"""The fields of states, blackboards and owners: shown, opened and edited."""

import builtins
import sys
import time
import weakref
from dataclasses import dataclass, field
from enum import Enum, Flag
from types import MappingProxyType
from typing import NamedTuple

import attrs
import numpy as np
import pytest

from gameframework import Blackboard, FsmState
from tests.requirements import need_module

from .rig import ACCEPTED, Guard, Idle


class Mood(Enum):
    CALM = 1
    ANGRY = 2


class Point(NamedTuple):
    x: int


@dataclass(frozen=True)
class Stats:
    power: int = 1


@dataclass
class Orc:
    hp: int = 3
    speed: float = 0
    name: str = "Grok"
    is_alert: bool = False
    mood: Mood = Mood.CALM
    level: object = field(default_factory=lambda: np.int8(1))
    bag: list = field(default_factory=lambda: [{"gold": 5, (0, 1): 2}])
    stats: Stats = Stats()
    home: Point = Point(0)  # noqa: RUF009
    story: str = "two\nlines"

    @property
    def trap(self):
        raise AssertionError("a property was read")


class Search(FsmState[object]):
    patience = 2.5
    restartable = True

    def on_enter(self, fsm):
        self.tries = 0


@attrs.define
class Hide(FsmState[object]):
    spot: str = attrs.field(default="bush", validator=attrs.validators.min_len(1))


def shown(rig, fsm, key, opened=()):
    return next(each for each in rig.read(fsm, opened)["objects"] if each["key"] == key)


def values_in(holder):
    return {each["name"]: each["value"] for each in holder["fields"]}


def test_it_shows_the_fields_of_active_and_covered_states_and_of_each_blackboard(rig):
    fsm = rig.manager.spawn(Guard(), Search(), Hide(), Idle())
    fsm.push_state(Hide)
    fsm.blackboard.parent = squad = Blackboard()
    squad["hp"], squad["goal"], fsm.blackboard["hp"] = 1, "gate", 2
    assert [(each["name"], each["note"], values_in(each)) for each in rig.read(fsm)["objects"]] == [
        ("Guard", "owner", {}),
        ("Blackboard", "", {"hp": "2"}),
        ("Blackboard", "shared", {"hp": "1", "goal": "'gate'"}),
        ("Search", "covered state", {"tries": "0", "patience": "2.5"}),
        ("Hide", "state", {"spot": "'bush'"}),
    ]
    for number in range(500):
        squad[f"slot {number}"] = number
    board = shown(rig, fsm, "board_1")
    assert (len(board["fields"]), board["hasMore"]) == (100, True)


def test_objects_open_a_level_at_a_time(rig):
    fsm = rig.manager.spawn(Orc(), Idle())

    def bag(*opened):
        fields = shown(rig, fsm, "owner", opened)["fields"]
        return next(each for each in fields if each["name"] == "bag")

    assert bag()["canOpen"]
    assert "fields" not in bag()
    (item,) = bag(["owner", ".bag"])["fields"]
    assert "fields" not in item
    (item,) = bag(["owner", ".bag"], ["owner", ".bag", "[0]"])["fields"]
    assert values_in(item) == {"'gold'": "5", "(0, 1)": "2"}


@pytest.mark.parametrize(
    "frozen", [MappingProxyType, *filter(None, [getattr(builtins, "frozendict", None)])]
)
def test_a_read_only_mapping_opens_and_only_what_is_inside_its_values_is_edited(rig, frozen):
    fsm = rig.manager.spawn(orc := Orc(bag=frozen({"gold": 5, "arrows": [3]})), Idle())
    fields = shown(rig, fsm, "owner", [["owner", ".bag"]])["fields"]
    (bag,) = [each for each in fields if each["name"] == "bag"]
    assert [(each["name"], each["value"], each["input"]) for each in bag["fields"]] == [
        ("'gold'", "5", None),
        ("'arrows'", "[3]", None),
    ]
    assert rig.edit(fsm, "owner", ".bag", "['gold']", to="6")["field"] == "value"
    assert rig.edit(fsm, "owner", ".bag", "['arrows']", "[0]", to="4") == ACCEPTED
    assert orc.bag == {"gold": 5, "arrows": [4]}


def test_simple_values_are_edited_and_the_timeline_says_so(rig):
    fsm = rig.manager.spawn(orc := Orc(), search := Search())
    fsm.blackboard.parent = squad = Blackboard()
    squad["alarm"] = False
    for path, text in [
        (["owner", ".hp"], " -7 "),
        (["owner", ".speed"], "2.5"),
        (["owner", ".name"], "__import__('os')"),
        (["owner", ".is_alert"], "True"),
        (["owner", ".mood"], "ANGRY"),
        (["owner", ".level"], "9"),
        (["owner", ".bag", "[0]", "['gold']"], "6"),
        (["/0/Search", ".patience"], "1"),
        (["board_1", "['alarm']"], "True"),
    ]:
        assert rig.edit(fsm, *path, to=text) == ACCEPTED
    assert orc == Orc(-7, 2.5, "__import__('os')", True, Mood.ANGRY, 9, [{"gold": 6, (0, 1): 2}])
    assert (type(orc.level), search.patience, Search.patience) == (np.int8, 1.0, 2.5)
    assert (squad["alarm"], list(fsm.blackboard)) == (True, [])
    assert rig.timeline(fsm, "kind", "cause")[-3] == (
        "command",
        "set Orc.bag[0]['gold'] to 6, from 5",
    )


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (["owner", ".hp"], "1 + 1"),
        (["owner", ".hp"], "1.5"),
        (["owner", ".hp"], ""),
        (["owner", ".hp"], "9" * 5_000),
        (["owner", ".speed"], "nan"),
        (["owner", ".speed"], "1e999"),
        (["owner", ".is_alert"], "1"),
        (["owner", ".mood"], "SAD"),
        (["owner", ".level"], "300"),
        (["owner", ".bag"], "[]"),
        (["owner", ".story"], "one line"),
        (["owner", ".stats", ".power"], "2"),
        (["owner", ".home", ".x"], "2"),
        (["owner", ".trap"], "2"),
        (["owner", ".__class__", ".hp"], "2"),
        (["owner", ".bag", "[1]"], "2"),
        (["/0/Hide", ".spot"], ""),
        (["/0/Search", ".patience"], "1"),
        (["owner"], "2"),
        ([], "2"),
    ],
    ids=lambda each: str(each)[:40],
)
def test_a_wrong_edit_is_refused_beside_its_field_and_changes_nothing(rig, path, text):
    fsm = rig.manager.spawn(orc := Orc(), hide := Hide(), search := Search())
    assert rig.edit(fsm, *path, to=text)["field"] == "value"
    assert (orc, hide, vars(search), rig.timeline(fsm)) == (Orc(), Hide(), {}, [])


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are eager")
def test_a_float_is_known_beside_an_annotation_that_cannot_be_evaluated(rig):
    class Runner:
        world: World  # noqa: F821
        speed: float

    fsm = rig.manager.spawn(runner := Runner(), Idle())
    runner.speed = 0
    assert rig.edit(fsm, "owner", ".speed", to="2.5") == ACCEPTED
    assert runner.speed == 2.5


def test_pygames_vectors_and_rects_open(rig):
    need_module("pygame")
    from pygame import Rect, Vector2

    fsm = rig.manager.spawn(guard := Guard(), Idle())
    guard.place, guard.box = Vector2(1, 2), Rect(0, 0, 4, 4)
    rig.edit(fsm, "owner", ".place", ".y", to="7.5")
    rig.edit(fsm, "owner", ".box", ".width", to="9")
    assert (guard.place, guard.box) == (Vector2(1, 7.5), Rect(0, 0, 9, 4))


def test_the_librarys_own_objects_stay_closed(rig):
    fsm = rig.manager.spawn(guard := Guard(), Idle())
    guard.fsm, guard.manager, guard.game = fsm, rig.manager, rig.game
    assert [each["canOpen"] for each in shown(rig, fsm, "owner")["fields"]] == [False] * 3


def test_a_broken_container_or_a_dead_proxy_breaks_nothing_else(rig):
    class Broken(dict):
        def items(self):
            raise ValueError

    fsm = rig.manager.spawn(guard := Guard(), Idle())
    guard.table, guard.friend, guard.hp = Broken(a=1), weakref.proxy(Guard()), 3
    assert [each["canOpen"] for each in shown(rig, fsm, "owner")["fields"]] == [False] * 3


def test_a_repr_that_raises_or_is_huge_becomes_short_text(rig):
    calls = []

    class Broken:
        def __repr__(self):
            raise ValueError

    class Huge:
        def __repr__(self):
            calls.append(self)
            return "x" * 1_000_000

    @dataclass
    class Bag:
        items: list

    loop = []
    loop.append(loop)
    fsm = rig.manager.spawn(Broken(), Idle())
    for name, value in enumerate([Huge(), Bag([0] * 1_000_000), loop, 10**9999, "\ud800" * 999]):
        fsm.set_data(str(name), value)
    assert all(len(slot["value"]) <= 301 for slot in shown(rig, fsm, "board_0")["fields"])
    assert rig.read(fsm)["owner"] == "<Broken: its repr raised ValueError>"
    assert [slot["value"] for slot in shown(rig, fsm, "board_0")["fields"][:3]] == [
        "<Huge: its repr is too slow or too long to show>",
        "Bag(items=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, … 999,990 more])",
        "[[[…]]]",
    ]
    assert len(calls) == 1


def test_a_slow_repr_is_given_up_on(rig):
    class Slow:
        def __repr__(self):
            time.sleep(0.25)
            return "at last"

    fsm = rig.manager.spawn(Slow(), Idle())
    assert [rig.read(fsm)["owner"] for _ in range(2)] == [
        "at last",
        "<Slow: its repr is too slow or too long to show>",
    ]


def test_a_game_whose_name_begins_with_pygame_has_its_slots_shown(rig):
    ship = type("Ship", (), {"__slots__": ("hp",), "__module__": "pygame_shooter"})()
    ship.hp = 3
    owner = rig.read(rig.manager.spawn(ship, Idle()))["objects"][0]
    assert [each["name"] for each in owner["fields"]] == ["hp"]


def test_a_flag_is_shown_with_any_number_of_members(rig):
    Keys = Flag("Keys", "LEFT UP")
    held = [Keys(0), Keys.LEFT, Keys.LEFT | Keys.UP]
    assert rig.read(rig.manager.spawn(held, Idle()))["owner"] == (
        "[<Keys: 0>, Keys.LEFT, Keys.LEFT|UP]"
    )


@pytest.mark.parametrize(("bits", "text"), [(0, "0"), (3, "LEFT|UP")])
def test_the_editor_of_a_flag_offers_the_combination_that_it_holds(rig, bits, text):
    Keys = Flag("Keys", "LEFT UP")
    fsm = rig.manager.spawn(held := [Keys(bits)], Idle())
    (shown,) = rig.read(fsm)["objects"][0]["fields"]
    assert (shown["input"]["text"], shown["input"]["choices"]) == (text, ["LEFT", "UP", text])
    for typed, value in (text, Keys(bits)), ("UP", Keys.UP):
        assert rig.edit(fsm, "owner", shown["key"], to=typed) == ACCEPTED
        assert held == [value]
