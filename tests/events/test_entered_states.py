"""A state is never offered the event during which it was entered."""

from types import SimpleNamespace

import pytest

from gameframework import Blueprint
from tests.support import go, push

HOOKS = "on_enter on_event"


@pytest.fixture
def t(trace):
    """`Root` has two regions: `Left`, and `Right` or `Other`, which holds `Inner` or `Deep`."""
    names = "Root Left Right Other Inner Deep"
    t = SimpleNamespace(**dict(zip(names.split(), trace.states(names, HOOKS), strict=True)))
    right = Blueprint(t.Right, t.Other)
    right.nest(t.Other, Blueprint(t.Inner, t.Deep))
    t.blueprint = Blueprint(t.Root)
    t.blueprint.nest(t.Root, Blueprint(t.Left), right)
    return t


@pytest.fixture(params=["send", "post"])
def deliver(request, stage):
    def deliver(fsm):
        getattr(fsm, request.param)("x")
        return stage.update(0)

    return deliver


@pytest.mark.parametrize("verb", ["change_state", "push_state", "replace_state", "request_state"])
def test_when_another_regions_hook_entered_it(trace, stage, t, deliver, verb):
    trace.once("Left.event", lambda fsm: getattr(fsm, verb)(t.Other))
    assert deliver(stage.run(t.blueprint)) == ["Left.event('x')", "Other.enter", "Inner.enter"]


@pytest.mark.parametrize("options", [{}, {"push": True}])
def test_when_another_regions_transition_entered_it(stage, t, deliver, options):
    fsm = stage.run(t.blueprint)
    fsm.children[0].add_transition(t.Left, t.Deep, on="x", **options)
    assert deliver(fsm) == ["Left.event('x')", "Other.enter", "Deep.enter"]


def test_when_it_was_entered_again(trace, stage, t, deliver):
    trace.once("Left.event", go(t.Right))
    assert deliver(stage.run(t.blueprint)) == ["Left.event('x')", "Right.enter"]


def test_when_its_parent_was_entered_again(trace, stage, t, deliver):
    trace.once("Left.event", go(t.Root))
    lines = deliver(stage.run(t.blueprint))
    assert lines == ["Left.event('x')", "Root.enter", "Left.enter", "Right.enter"]


def test_when_the_machine_was_reset(trace, stage, t, deliver):
    trace.once("Left.event", lambda fsm: fsm.root.reset())
    lines = deliver(stage.run(t.blueprint))
    assert lines == ["Left.event('x')", "Root.enter", "Left.enter", "Right.enter"]


def test_when_a_chain_of_changes_came_back_to_it(trace, stage, t, deliver):
    trace.once("Left.event", push(t.Other))
    trace.once("Other.enter", go(t.Right))
    assert deliver(stage.run(t.blueprint)) == ["Left.event('x')", "Other.enter", "Right.enter"]


def test_its_parent_which_was_already_active_is_still_offered_it(trace, stage, t, deliver):
    fsm = stage.run(t.blueprint)
    fsm.change_state(t.Other)
    trace.take()
    trace.once("Left.event", go(t.Deep))
    assert deliver(fsm) == ["Left.event('x')", "Deep.enter", "Other.event('x')"]


def test_it_is_offered_the_next_event(trace, stage, t):
    trace.once("Left.event", go(t.Deep))
    trace.once("Deep.enter", lambda fsm: fsm.send("y"))
    stage.run(t.blueprint).send("x")
    assert trace.take() == [
        *["Left.event('x')", "Other.enter", "Deep.enter"],
        *[f"{name}.event('y')" for name in ("Left", "Deep", "Other", "Root")],
    ]


def test_nor_does_its_script_or_its_transition_take_it(trace, stage, deliver):
    Root, Left, Right, Away = trace.states("Root Left Right Away", "on_enter")
    Waiter = trace.scripted("Waiter", lambda fsm: fsm.wait_for("x"), "")
    blueprint = Blueprint(Root)
    left, right = Blueprint(Left), Blueprint(Right, Waiter, Away)
    left.add_transition(Left, Waiter, on="x")
    right.add_transition(Waiter, Away, on="x")
    blueprint.nest(Root, left, right)
    assert deliver(stage.run(blueprint)) == ["Waiter.run"]
