"""The library's own classes, changes and errors still load from a pickle that 0.1.0 wrote."""

import pickle
from pathlib import Path

import pytest

from gameframework import Blackboard

from . import release_values


@pytest.fixture
def kept():
    return pickle.loads(Path(release_values.__file__).with_suffix(".pickle").read_bytes())


@pytest.fixture
def new():
    return release_values.make()


@pytest.mark.parametrize("kind", ["classes", "released class"])
def test_classes_are_todays(kept, new, kind):
    assert kept[kind] == new[kind]


def test_constants_are_todays_and_a_variable_keeps_its_default(kept, new):
    *constants, variable = kept["constants"]
    assert constants == new["constants"][:-1]
    assert Blackboard()[variable] == 3


def test_changes_keep_their_causes_and_their_machine(kept):
    assert [(each.cause.kind, each.cause.event, str(each)) for each in kept["changes"]] == [
        ("call", None, "str.guard: (start) -> Idle (start at release_values.py:41)"),
        ("event", "go", "str.guard: Idle -> Walk (on 'go')"),
        ("timer", None, "str.guard: Walk -> Idle (after 1 s)"),
    ]
    fsm = kept["changes"][0].fsm
    assert fsm.send("go")
    assert fsm.is_in(release_values.Walk)


def test_a_destroyed_machine_is_still_destroyed(kept):
    assert kept["dead"].is_destroyed


def test_errors_keep_their_classes_facts_and_notes(kept, new):
    assert list(map(type, kept["errors"])) == list(map(type, new["errors"]))
    assert list(map(vars, kept["errors"])) == [
        *[{}, {}, {"cycle": ("Loop",)}, {"place": "snapshot.machine"}, {}],
        {"__notes__": ["Raised in Broken.on_enter of Fsm 'str.door'."]},
    ]
