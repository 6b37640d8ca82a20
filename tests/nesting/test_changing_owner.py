"""Assigning `owner` on a machine reaches its children."""

import copy
import weakref
from types import SimpleNamespace

import pytest

from gameframework import Blueprint
from tests.support import Hero, Monster, Stage, Trace


@pytest.fixture
def trace():
    return Trace(label=lambda fsm: type(fsm.owner).__name__)


def family(trace, hooks):
    names = "Top Away Middle Leaf Other"
    t = SimpleNamespace(**dict(zip(names.split(), trace.states(names, hooks), strict=True)))
    middle = Blueprint(t.Middle)
    middle.nest(t.Middle, Blueprint(t.Leaf, t.Other))
    t.blueprint = Blueprint(t.Top, t.Away)
    t.blueprint.nest(t.Top, middle)
    return t


@pytest.mark.parametrize("frames", [0, 30])
@pytest.mark.parametrize(
    ("hook", "act"),
    [
        ("on_update", lambda stage, fsm, t: stage.update(0.25)),
        ("on_event", lambda stage, fsm, t: fsm.send("x")),
        ("on_enter", lambda stage, fsm, t: fsm.change_state(t.Top)),
        ("on_leave", lambda stage, fsm, t: fsm.stop()),
        ("on_pause", lambda stage, fsm, t: fsm.push_state(t.Away)),
    ],
)
def test_every_level_sees_the_new_owner(trace, stage, frames, hook, act):
    t = family(trace, hook)
    fsm = stage.run(t.blueprint)
    stage.update(*[0.25] * frames)
    fsm.owner = Monster()
    result = act(stage, fsm, t)
    lines = result if isinstance(result, list) else trace.take()
    assert sorted(line.partition(".")[0] for line in lines) == [
        f"Monster {name}" for name in ("Leaf", "Middle", "Top")
    ]


def test_a_sleeping_childs_delay_ends_with_the_new_owner(trace, stage):
    t = family(trace, "on_enter")
    fsm = stage.run(t.blueprint)
    fsm.children[0].children[0].add_transition(t.Leaf, t.Other, after=10)
    stage.update(*[0.25] * 20)
    fsm.owner = Monster()
    assert stage.update(*[0.25] * 20) == ["Monster Other.enter"]


def test_children_that_are_not_running_get_it_too(trace, stage):
    t = family(trace, "on_destroy")
    fsm = stage.run(t.blueprint)
    fsm.change_state(t.Away)
    fsm.owner = Monster()
    fsm.destroy()
    assert [line.split()[0] for line in trace.take()] == ["Monster"] * 5


def test_a_copy_has_the_new_owner_throughout(trace):
    fsm = trace.run(family(trace, "").blueprint)
    fsm.owner = Monster()
    twin = copy.deepcopy(fsm)
    assert type(twin.owner) is Monster
    assert twin.children[0].children[0].owner is twin.owner


def test_the_old_owner_is_released(trace):
    stage = Stage(trace)
    fsm = stage.run(family(trace, "on_update").blueprint)
    old, fsm.owner = weakref.ref(fsm.owner), Hero()
    stage.update(1)
    assert old() is None
