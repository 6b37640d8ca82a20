"""Transitions on values are tried in the order declared, for each event that `==` would match."""

import random
from enum import Enum, Flag, IntEnum, StrEnum

import pytest

from gameframework import Blueprint, Fsm, Timer, make_state
from tests.support import Hero


class Command(Enum):
    JUMP = 1
    DUCK = "jump"


class Key(IntEnum):
    UP = 1


class Word(StrEnum):
    JUMP = "jump"


class Buttons(Flag):
    A = 1
    B = 2


class AnyCase(str):
    def __eq__(self, other):
        return isinstance(other, str) and self.lower() == other.lower()

    __hash__ = str.__hash__


class Unhashable:
    __hash__ = None


VALUES = [
    1, True, 1.0, 2, "jump", "duck", (1, 2), object(), object(), Unhashable(), *Command, Key.UP,
    Word.JUMP, Buttons.A, Buttons.A | Buttons.B, AnyCase("JUMP"),
    Timer("jump", 1), Timer("jump", 2),
]  # fmt: skip
CLASSES = [int, str, Command, Timer, object, Key | Word]


@pytest.mark.parametrize("seed", range(10))
def test_the_guards_that_run_are_those_of_the_equal_values_and_the_classes(seed):
    patterns = random.Random(seed).choices(VALUES + CLASSES, k=40)
    plan, tried = Blueprint(idle := make_state("Idle")), []
    for at, pattern in enumerate(patterns):
        plan.add_transition(idle, idle, on=pattern, when=lambda fsm, event, at=at: tried.append(at))
    (fsm := Fsm(Hero(), plan)).start()
    for event in VALUES * 2:
        tried.clear()
        fsm.send(event)
        assert tried == [
            at
            for at, it in enumerate(patterns)
            if (isinstance(event, it) if any(it is cls for cls in CLASSES) else it == event)
        ]
