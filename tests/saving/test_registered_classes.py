"""What `snapshot` accepts of a registered class, `restore` loads, in a later release too."""

import array
import enum
import pickle
import random
import re
import sys
from collections import OrderedDict, UserList, deque, namedtuple
from dataclasses import dataclass, field, make_dataclass
from fractions import Fraction
from functools import cached_property
from http import HTTPMethod
from typing import NamedTuple

import attrs
import pytest

from gameframework.saving import Codec, SnapshotError
from tests.support import refused

from .kept_values import Shot
from .test_values import loaded, saved


def reloaded(value):
    codec = Codec().register(type(value))
    return loaded(saved(value, codec), codec)


@pytest.mark.parametrize("decorate", [dataclass, attrs.define(slots=False)])
@pytest.mark.parametrize("base", [deque, dict, set, OrderedDict, array.array, random.Random])
def test_a_class_with_contents_outside_its_fields_needs_dump_and_load(base, decorate):
    with refused("register(Trail, dump=..., load=...)"):
        Codec().register(decorate(type("Trail", (base,), {})))


def test_a_container_written_in_python_keeps_its_contents():
    @dataclass
    class Trail(UserList):
        colour: str

    trail = Trail("red")
    trail.data = [1, 2]
    assert vars(reloaded(trail)) == {"colour": "red", "data": [1, 2]}


def test_a_named_tuple_is_not_converted_again_and_keeps_its_attributes():
    class Doubled(namedtuple("Doubled", "amount")):
        def __new__(cls, amount):
            return super().__new__(cls, amount * 2)

    class Parsed(namedtuple("Parsed", "x y")):
        def __new__(cls, text):
            return super().__new__(cls, *map(int, text.split()))

    (point := Parsed("1 2")).label = "home"
    assert (reloaded(Doubled(2)), reloaded(point), reloaded(point).label) == ((4,), (1, 2), "home")


def test_a_field_that_is_a_property_keeps_its_value():
    @dataclass
    class Health:
        points: int

        @property
        def points(self):
            return self._points

        @points.setter
        def points(self, points):
            self._points = points

    assert reloaded(Health(7)) == Health(7)


def test_an_unset_field_stays_unset_or_is_refused_when_saving():
    @attrs.define
    class Aim:
        speed: int
        target: int = attrs.field(init=False)

    aim = Aim(1)
    assert (reloaded(aim).speed, hasattr(reloaded(aim), "target")) == (1, False)
    del aim.speed
    with refused("blackboard['slot']", "'speed' is not set", error=SnapshotError):
        saved(aim, Codec().register(Aim))


def test_an_undeclared_enum_member_is_refused_when_saving():
    class Key(enum.IntEnum):
        UP = 1

        @classmethod
        def _missing_(cls, value):
            member = int.__new__(cls, value)
            member._name_, member._value_ = "UNKNOWN", value
            return member

    with refused("blackboard['slot']", "not a declared member", error=SnapshotError):
        saved(Key(9), Codec().register(Key))


def test_a_deque_keeps_the_largest_limit():
    assert loaded(saved(deque([1], sys.maxsize))).maxlen == sys.maxsize


@dataclass
class Before:
    hp: int
    dropped: object


@attrs.define
class Slotted:
    hp: int
    added: int = attrs.field(default="3", converter=int)


class Tupled(NamedTuple):
    hp: int
    added: int = 3


@dataclass
class Plain:
    hp: int
    added: int = field(default_factory=lambda: 3)


@pytest.mark.parametrize("after", [Slotted, Tupled, Plain])
def test_a_save_survives_a_dropped_field_and_an_added_one(after):
    data = saved(Before(7, "old"), Codec().register(Before))
    assert loaded(data, Codec().register(after, name="Before")) == after(7, 3)


def test_the_class_in_a_dropped_field_is_no_longer_needed():
    codec = Codec().register(Before).register(Fraction, dump=str, load=Fraction)
    data = saved(Before(7, Fraction(1, 2)), codec)
    assert loaded(data, Codec().register(Slotted, name="Before")) == Slotted(7, 3)


@pytest.mark.parametrize("make", [namedtuple, make_dataclass])
def test_an_added_field_with_no_default_is_refused_by_name(make):
    data = saved(Before(7, "old"), Codec().register(Before))
    with refused("'mana' is missing", error=SnapshotError):
        loaded(data, Codec().register(make("Before", ["hp", "mana"])))


def test_a_named_tuples_cached_property_is_left_out():
    class Cell(namedtuple("Cell", "x y")):
        @cached_property
        def sprite(self):
            return object()

    cell = Cell(1, 2)
    assert cell.sprite is cell.sprite
    assert (reloaded(cell), vars(reloaded(cell))) == (cell, {})


def test_a_codec_with_enums_can_be_pickled():
    codec = pickle.loads(pickle.dumps(Codec().register(HTTPMethod).register(re.RegexFlag)))
    values = [HTTPMethod.GET, re.ASCII | re.DOTALL]
    assert repr(loaded(saved(values, codec), codec)) == repr(values)


class Tile(namedtuple("Tile", "x y")):
    def __new__(cls, x=0, y=0, text=None):
        return super().__new__(cls, *(map(int, text.split()) if text else (x, y)))

    def _asdict(self):
        return {"text": f"{self.x} {self.y}"}


class Box(namedtuple("Box", "side")):
    def _asdict(self):
        return super()._asdict() | {"area": self.side**2}


class Span(tuple):
    _fields = ("low", "high")

    def __new__(cls, low, high):
        return super().__new__(cls, (low, high))

    def _asdict(self):
        return dict(zip(self._fields, self, strict=True))


@pytest.mark.parametrize(
    ("value", "data", "expected"),
    [
        (Shot(3, object()), {"damage": 3}, Shot(3)),
        (Tile(1, 2), {"text": "1 2"}, Tile(1, 2)),
        (Box(2), {"side": 2, "area": 4}, Box(2)),
        (Span(1, 2), {"low": 1, "high": 2}, Span(1, 2)),
    ],
)
def test_a_named_tuples_own_asdict_says_what_is_saved(value, data, expected):
    codec = Codec().register(type(value))
    save = saved(value, codec)
    assert save["blackboard"][0][1] == {"type": "object", "value": [type(value).__name__, data]}
    again = loaded(save, pickle.loads(pickle.dumps(codec)))
    assert (type(again), again) == (type(value), expected)


def test_a_field_that_asdict_renames_is_not_silently_given_its_default():
    class Stats(namedtuple("Stats", "max_hp", defaults=[1])):
        def _asdict(self):
            return {"maxHp": self.max_hp}

    with refused("maxHp", error=SnapshotError):
        reloaded(Stats(7))


@pytest.mark.parametrize(
    "options",
    [
        {"factory": lambda: 14},
        {"default": attrs.Factory(lambda self: self.hp * 2, takes_self=True)},
        {"default": 14},
    ],
)
def test_an_added_attrs_field_gets_its_default_as_init_would_make_it(options):
    after = attrs.make_class("Before", {"hp": attrs.field(), "added": attrs.field(**options)})
    data = saved(Before(7, "old"), Codec().register(Before))
    assert loaded(data, Codec().register(after)).added == 14


@pytest.mark.skipif(not hasattr(attrs, "Converter"), reason="this attrs has no Converter")
def test_an_added_fields_converter_may_take_the_instance_and_the_field():
    converter = attrs.Converter(
        lambda value, self, field: (value, self.hp, field.name), takes_self=True, takes_field=True
    )
    fields = {"hp": attrs.field(), "added": attrs.field(default=1, converter=converter)}
    data = saved(Before(7, "old"), Codec().register(Before))
    assert loaded(data, Codec().register(attrs.make_class("Before", fields))).added == (
        1,
        7,
        "added",
    )
