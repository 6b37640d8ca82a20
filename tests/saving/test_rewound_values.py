"""A value gets its old contents in place, and an entity is only referred to."""

import enum
import itertools
import weakref
from array import array
from collections import ChainMap, Counter, OrderedDict, UserList, defaultdict, deque
from collections.abc import Sequence
from contextvars import Context
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from random import Random
from types import MappingProxyType, SimpleNamespace
from typing import NamedTuple
from unittest.mock import MagicMock
from uuid import UUID

import attrs
import pytest

from gameframework import Blackboard, Blueprint, Fsm, FsmState, Timer, Variable, make_state
from gameframework.saving import SnapshotError, checkpoint, rewind, snapshot
from tests.support import Hero, refused


@dataclass
class Bag:
    items: list = field(default_factory=list)


@attrs.define
class Stats:
    hp: int = 1


@dataclass(frozen=True, slots=True)
class Order:
    targets: list


class Pair(NamedTuple):
    left: list


class Stack(list):
    def __setitem__(self, at, value):
        raise TypeError("a stack has only a top")


class Row(Sequence):
    def __init__(self):
        self.cells = [1]

    def __getitem__(self, at):
        return self.cells[at]

    def __len__(self):
        return len(self.cells)


@dataclass(unsafe_hash=True)
class Cell:
    x: int


def holding(value):
    fsm = Fsm(Hero(), FsmState())
    fsm.blackboard["it"] = value
    return fsm


def check_winds_back(value, alter, describe=repr):
    fsm, before = holding(value), describe(value)
    point = checkpoint(fsm)
    for _ in range(2):
        alter(value)
        assert describe(value) != before
        fsm.blackboard.clear()
        rewind(point)
        assert fsm.blackboard["it"] is value
        assert describe(value) == before


@pytest.mark.parametrize(
    ("value", "alter"),
    [
        ([1, [2]], lambda it: (it[1].append(3), it.reverse())),
        ({"a": 1, "b": 2}, lambda it: it.update(a=it.pop("a"))),
        ({1}, lambda it: it.add(2)),
        ({1}, lambda it: (it.clear(), it.add(1.0))),
        (OrderedDict(a=1), lambda it: it.update(b=2)),
        (deque([1, 2], maxlen=2), lambda it: it.append(3)),
        (OrderedDict(a=1, b=2), lambda it: it.move_to_end("a")),
        (defaultdict(list, a=[1]), lambda it: (it["a"].clear(), it["b"])),
        (Counter("aab"), lambda it: it.update("b")),
        (ChainMap({}, {"a": 1}), lambda it: it.update(a=2)),
        (UserList([1]), lambda it: it.pop()),
        (Stack([1]), lambda it: it.pop()),
        (bytearray(b"a"), lambda it: it.extend(b"b")),
        (array("d", [1.0]), lambda it: it.append(2.0)),
        (([1],), lambda it: it[0].clear()),
        (Pair([1]), lambda it: it.left.clear()),
        (MappingProxyType({"a": [1]}), lambda it: it["a"].clear()),
        ({"a": [1]}.values(), lambda it: next(iter(it)).clear()),
        (Bag(["key"]), lambda it: (it.items.clear(), setattr(it, "items", None))),
        (Stats(), lambda it: setattr(it, "hp", 0)),
        (Order([1]), lambda it: it.targets.clear()),
        (SimpleNamespace(a=1), lambda it: (delattr(it, "a"), setattr(it, "b", 2))),
    ],
    ids=lambda each: "" if callable(each) else type(each).__name__,
)
def test_a_value_is_rewound_in_place(value, alter):
    check_winds_back(value, alter)


def test_a_games_own_sequence_is_a_value_though_it_has_no_equality():
    check_winds_back(Row(), lambda it: it.cells.clear(), list)


@pytest.mark.parametrize("make", [set, dict.fromkeys, OrderedDict.fromkeys, weakref.WeakSet])
@pytest.mark.parametrize("is_met_first", [False, True])
def test_a_member_whose_hash_has_changed_is_found_again(make, is_met_first):
    cells = make([cell := Cell(1)])
    point = checkpoint(holding([cell, [[cells]]] if is_met_first else cells))
    cells.clear()
    cell.x = 2
    cells.update(make([cell]))
    rewind(point)
    assert (list(cells), Cell(1) in cells) == ([Cell(1)], True)


def test_a_random_generator_draws_the_same_numbers_again():
    check_winds_back(Random(1), lambda it: it.gauss(), Random.getstate)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # for reshaping in place
def test_numpys_arrays_and_generators_are_rewound():
    np = pytest.importorskip("numpy")
    grid = np.zeros((3, 3))
    for view in grid, grid[::2, 1]:
        check_winds_back(view, lambda it: it.fill(1))
    check_winds_back(np.zeros(2), lambda it: it.resize(5, refcheck=False))
    check_winds_back(np.arange(8)[::2], lambda it: setattr(it, "shape", (2, 2)))
    check_winds_back(np.arange(4.0), lambda it: setattr(it, "dtype", "i4"))
    check_winds_back(np.array([None, [1]], object), lambda it: it[1].clear())
    check_winds_back(np.ma.array([1, 2], mask=[0, 1]), lambda it: it.__setitem__(1, 5))
    for dice in np.random.default_rng(1), np.random.RandomState(1):
        check_winds_back(dice, lambda it: it.normal(), lambda it: deepcopy(it).normal())
    point = checkpoint(holding([np.float32(1), np.dtype("f8"), dice := np.random.default_rng(1)]))
    first = dice.spawn(1)[0].random()
    rewind(point)
    assert dice.spawn(1)[0].random() == first


def test_pygames_values_are_rewound():
    pygame = pytest.importorskip("pygame")
    for vector in pygame.Vector2(0.1, 2), pygame.Vector3(0.1, 2, 3):
        check_winds_back(vector, lambda it: it.scale_to_length(9), tuple)
    check_winds_back(pygame.Rect(1, 2, 3, 4), lambda it: it.inflate_ip(2, 2))
    check_winds_back(pygame.Color("red"), lambda it: it.update(1, 2, 3, 4))
    check_winds_back(pygame.event.Event(pygame.KEYDOWN, key=1), lambda it: setattr(it, "key", 2))
    rewind(checkpoint(holding([pygame.Surface((1, 1)), pygame.sprite.Group()])))


def test_pygames_key_states_can_be_held_though_they_cannot_be_iterated(monkeypatch):
    pygame = pytest.importorskip("pygame")
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    keys = pygame.key.get_pressed()
    pygame.display.quit()
    held = [keys]
    point = checkpoint(holding(held))
    held.clear()
    rewind(point)
    assert held[0] is keys


def test_panda3ds_values_are_rewound():
    core = pytest.importorskip("panda3d.core")
    check_winds_back(core.Vec3(1, 2, 3), lambda it: it.normalize())
    check_winds_back(core.Mat4(core.Mat4.ident_mat()), lambda it: it.fill(2))
    rewind(checkpoint(holding([core.NodePath("node"), core.Vec3.up(), core.Mat4.ident_mat()])))


@pytest.mark.parametrize("kind", ["PTA_uchar", "PTA_float", "PTA_LVecBase3f", "PTA_LMatrix4f"])
@pytest.mark.parametrize(("before", "after"), [(0, 0), (0, 2), (2, 0), (2, 1), (2, 2), (2, 3)])
def test_a_panda3d_array_gets_its_old_length_and_stays_shared(kind, before, after):
    cls = getattr(pytest.importorskip("panda3d.core"), kind)
    array, size = cls.empty_array(before), len(cls.empty_array(1).get_data())
    shared = cls(array)  # as a shader input is
    if before:
        array.set_data(b"a" * size * before)
    fsm = Fsm(Hero(), make_state("A")())
    fsm.blackboard["array"] = array
    point = checkpoint(fsm)
    array.set_data(b"b" * size * 3)
    while len(array) > after:
        array.pop_back()
    rewind(point)
    assert (array.get_data(), shared.get_data()) == (b"a" * size * before,) * 2


def test_what_stands_for_a_thing_in_panda3d_is_an_entity():
    core = pytest.importorskip("panda3d.core")

    class Marker(core.NodePath): ...

    text, marker, setting = (
        core.TextNode("score"),
        Marker("aim"),
        core.ConfigVariableInt("lives", 3),
    )
    marker.hits = 0
    point = checkpoint(holding([text, marker, setting]))
    text.text, marker.hits, setting.value = "9", 1, 2
    rewind(point)
    assert (text.text, marker.hits, setting.value) == ("9", 1, 2)


def test_an_error_from_copying_a_value_names_its_class():
    core = pytest.importorskip("panda3d.core")
    with pytest.raises(AssertionError) as caught:
        checkpoint(holding(core.PNMImage()))  # Panda3D cannot copy an empty one
    assert caught.value.__notes__ == [
        "Raised while copying a PNMImage for a checkpoint of Fsm 'Hero'."
    ]


def test_a_weak_container_has_its_members_again():
    member = Hero()
    check_winds_back(weakref.WeakSet([member]), lambda it: it.clear(), list)
    check_winds_back(weakref.WeakValueDictionary(a=member), lambda it: it.clear(), dict)


def test_constants_pass_through():
    constants = [
        date.today(),
        Decimal(1),
        Fraction(1, 3),
        Path("a"),
        UUID(int=1),
        slice(1),
        {}.keys(),
    ]
    constants += [Timer("a", 1.0), Variable("a"), enum.Enum("Mood", "CALM").CALM, list[int], ...]
    fsm, before = holding(constants), list(map(repr, constants))
    rewind(checkpoint(fsm))
    assert list(map(repr, constants)) == before


def test_an_entity_is_left_as_it_is():
    entity, counter, other = Hero(), itertools.count(), holding(1)
    entity.bag = []
    point = checkpoint(holding([entity, counter, other]))
    entity.bag.append(next(counter))
    other.start()
    rewind(point)
    assert (entity.bag, next(counter), other.is_running) == ([0], 1, True)


def test_a_mock_is_an_entity():
    point = checkpoint(holding(sound := MagicMock()))
    sound.play()
    rewind(point)
    sound.play.assert_called_once_with()


def test_sharing_cycles_and_great_depth_are_kept():
    shared = innermost = []
    for _ in range(5000):
        innermost.append(innermost := [])
    shared.append(shared)
    fsm = holding({"a": shared, "b": shared})
    point = checkpoint(fsm)
    innermost.append(shared.pop())
    rewind(point)
    board = fsm.blackboard["it"]
    assert board["a"] is board["b"] is shared is shared[1]
    assert innermost == []


def test_parent_boards_and_boards_held_as_values_are_rewound():
    squad, army, held = Blackboard(), Blackboard(), Blackboard()
    fsm = holding(held)
    fsm.blackboard.parent, squad.parent, army["alarm"] = squad, army, False
    point = checkpoint(fsm)
    squad.parent, army["alarm"], held["new"] = None, True, 1
    rewind(point)
    assert (fsm.blackboard["alarm"], len(held)) == (False, 0)


def test_a_board_that_is_first_used_after_the_checkpoint_stays_the_machines_own():
    point = checkpoint(fsm := Fsm(Hero(), FsmState()))
    board = fsm.blackboard
    board["new"] = 1
    rewind(point)
    assert (fsm.blackboard is board, len(board)) == (True, 0)


def test_a_board_is_rewound_even_if_it_is_an_owner():
    point = checkpoint(Fsm(board := Blackboard(), FsmState()))
    board["new"] = 1
    rewind(point)
    assert len(board) == 0


def test_a_states_attributes_come_and_go_in_slots_too():
    @attrs.define
    class Aim(FsmState):
        shots: int = 0
        target: object = attrs.field(init=False)

    class Idle(FsmState): ...

    aim, idle = Aim(), Idle()
    point = checkpoint(Fsm(Hero(), aim, idle))
    aim.shots, aim.target, idle.since = 3, Hero(), 1.0
    rewind(point)
    assert (aim.shots, hasattr(aim, "target"), vars(idle)) == (0, False, {})


def test_posted_events_and_the_arguments_that_history_keeps_are_rewound():
    class Travel(FsmState): ...

    class Rest(FsmState): ...

    class Walk(FsmState):
        def on_enter(self, fsm, path=()):
            seen.append(path.pop() if len(seen) else None)

        def on_event(self, fsm, event):
            seen.append(event.items.pop())

    blueprint, seen = Blueprint(Travel, Rest), []
    blueprint.nest(Travel, Blueprint(Walk), history=True)
    fsm = Fsm(Hero(), blueprint)
    fsm.start(Walk, path=["gate"])
    fsm.change_state(Rest)
    fsm.post(Bag(["key"]))
    point = checkpoint(fsm)
    for _ in range(2):
        fsm.change_state(Travel)
        fsm.update(0.5)
        rewind(point)
    assert seen == [None, "gate", "key", "gate", "key"]


def test_values_that_on_checkpoint_returns_are_rewound_too():
    class Owner:
        def on_checkpoint(self):
            return self.bag

        def on_rewind(self, data):
            self.bag = data

    owner = Owner()
    bag = owner.bag = Bag(["key"])
    point = checkpoint(Fsm(owner, FsmState()))
    for _ in range(2):
        bag.items.clear()
        owner.bag = None
        rewind(point)
        assert owner.bag is bag
        assert bag == Bag(["key"])


def test_a_value_that_cannot_be_rewound_is_refused():
    with refused("give a Context its old contents", "on_checkpoint", error=SnapshotError):
        checkpoint(holding(Context()))


async def later(self): ...


@pytest.mark.parametrize(
    ("hook", "problem"), [(later, "async"), (lambda self, more: None, "wrong parameters")]
)
def test_an_on_checkpoint_that_could_not_run_is_refused(hook, problem):
    owner = type("Level", (), {"on_checkpoint": hook, "on_rewind": lambda self, data: None})()
    with refused("Level.on_checkpoint", problem, error=SnapshotError):
        checkpoint(Fsm(owner, make_state("Idle")()))


def test_an_object_whose_class_has_no_module_is_like_any_other():
    handle = eval("type('Handle', (), {})", {})()  # as the pointers of SWIG's wrappers are
    (fsm := Fsm(Hero(), make_state("A")())).start()
    fsm.blackboard["bag"] = bag = Bag([handle])
    point = checkpoint(fsm)
    assert fsm.send(bag.items.pop()) is False
    rewind(point)
    assert bag.items == [handle]
    fsm.blackboard["bag"] = handle
    with refused("Handle", error=SnapshotError):
        snapshot(fsm)


def test_an_array_that_is_read_only_at_the_checkpoint_is_not_rewound():
    np = pytest.importorskip("numpy")
    (fsm := Fsm(Hero(), make_state("A")())).blackboard["maps"] = maps = [np.zeros(1), np.zeros(1)]
    maps[0].flags.writeable = False
    point = checkpoint(fsm)
    for each in maps:
        each.flags.writeable = True
        each[0] = 1
        each.flags.writeable = False
    rewind(point)
    assert [each[0] for each in maps] == [1, 0]


def test_a_read_only_view_is_left_alone_and_a_writable_one_is_rewound():
    np = pytest.importorskip("numpy")
    fields = np.dtype([("x", "u1")])
    views = [memoryview(b"a"), np.frombuffer(b"a", fields)[0]]
    views += [memoryview(bytearray(b"b")), np.frombuffer(bytearray(b"b"), fields)[0]]
    views += [memoryview(bytearray(b"cde"))[::2]]
    (fsm := Fsm(Hero(), make_state("A")())).blackboard["views"] = views
    point = checkpoint(fsm)
    views[2][0] = views[3][0] = views[4][0] = 0
    rewind(point)
    assert [each[0] for each in views] == list(b"aabbc")


@pytest.mark.parametrize("kind", ["f8", ">i4"])
def test_a_view_that_cannot_be_refilled_is_refused(kind):
    np = pytest.importorskip("numpy")
    (fsm := Fsm(Hero(), make_state("A")())).blackboard["view"] = np.zeros((4, 4), kind)[:2, :2].data
    with pytest.raises(SnapshotError, match=r"memoryview.*on_checkpoint"):
        checkpoint(fsm)


def test_a_released_view_is_left_alone():
    (view := memoryview(bytearray(1))).release()
    (fsm := Fsm(Hero(), make_state("A")())).blackboard["view"] = view
    point = checkpoint(fsm)
    del fsm.blackboard["view"]
    rewind(point)
    assert fsm.blackboard["view"] is view


@pytest.mark.parametrize("make", [bytearray, lambda items: array("B", items)])
def test_a_value_that_cannot_be_rewound_does_not_stop_the_others(make):
    values = [make([1]) for _ in range(3)]
    (fsm := Fsm(Hero(), make_state("A")())).blackboard["values"] = values
    point = checkpoint(fsm)
    for each in values:
        each.append(2)
    note = f"while rewinding a {type(values[1]).__name__}"
    with memoryview(values[1]), pytest.raises(BufferError, match=note):
        rewind(point)
    assert list(map(list, values)) == [[1], [1, 2], [1]]
    rewind(point)
    assert list(map(list, values)) == [[1], [1], [1]]


@pytest.mark.parametrize("wrapped", [lambda: 1, Hero])
def test_a_proxy_of_a_function_or_class_is_an_entity(wrapped):
    wrapt = pytest.importorskip("wrapt")
    callback = wrapt.FunctionWrapper(wrapped, lambda wrapped, *_: wrapped())
    (fsm := Fsm(Hero(), make_state("A")())).blackboard["callback"] = callback
    point = checkpoint(fsm)
    fsm.blackboard.clear()
    rewind(point)
    assert fsm.blackboard["callback"] is callback


@pytest.mark.parametrize("order", [1, -1])
def test_a_proxy_is_rewound_as_what_it_wraps_would_be(order):
    wrapt = pytest.importorskip("wrapt")
    hero = Hero()
    hero.mood = "calm"
    proxies = _, loot, bag, count, leader = [
        wrapt.ObjectProxy(each) for each in (Hero, ["key"], Bag(["gem"]), 1, hero)
    ]
    (fsm := Fsm(Hero(), make_state("A")())).blackboard["proxies"] = proxies[::order]
    point = checkpoint(fsm)
    for _ in range(2):
        loot.append("map")
        bag.items.clear()
        count.__wrapped__ = 2
        leader.mood = "angry"
        rewind(point)
        assert (loot, bag.items, count, hero.mood) == (["key"], ["gem"], 1, "angry")


def test_a_proxys_own_attributes_are_rewound():
    wrapt = pytest.importorskip("wrapt")

    class Buffed(wrapt.ObjectProxy): ...

    class ByHand:
        __class__ = property(lambda self: type(self.__wrapped__))

        def __eq__(self, other):
            return self.__wrapped__ == other

    proxies = _, by_hand = Buffed(Stats()), ByHand()
    by_hand.__wrapped__ = Stats()
    (fsm := Fsm(Hero(), make_state("A")())).blackboard["proxies"] = proxies
    for proxy in proxies:
        proxy._self_turns = 3
        point = checkpoint(fsm)
        proxy._self_turns = proxy.__wrapped__.hp = 0
        rewind(point)
        assert (proxy._self_turns, proxy.__wrapped__.hp) == (3, 1)


def test_a_slot_is_rewound_beside_one_that_is_empty():
    full, empty = Stats(), Stats()
    del empty.hp
    point = checkpoint(holding([full, empty]))
    full.hp = empty.hp = 5
    rewind(point)
    assert (full.hp, hasattr(empty, "hp")) == (1, False)


def test_a_sets_order_is_kept_if_it_has_not_changed():
    cells = set(range(40))
    for each in set(range(40)) - {1, 32}:  # a new set would put 32 first
        cells.remove(each)
    rewind(checkpoint(holding(cells)))
    assert list(cells) == [1, 32]
