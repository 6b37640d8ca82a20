"""Transitions with `immediate=True`."""

import copy

import pytest

from gameframework import ANY, Blueprint, Timer, TransitionLoopError
from gameframework.saving import restore, snapshot
from tests.support import STACKED, VISIT, Boom, always, fail, go, never, refused, send


@pytest.fixture
def states(trace):
    return trace.states("A J B C", STACKED)


def test_a_junction_takes_no_frame_and_tries_only_immediate_transitions(trace, stage, states):
    A, J, B, C = states
    plan = Blueprint(*states)
    plan.add_transition(A, J)
    plan.add_transition(J, A, when=trace.guard("plain", True), priority=1)
    plan.add_transition(J, C, when=trace.guard("no", False), immediate=True)
    plan.add_transition(J, B, immediate=True, action=lambda fsm: trace.add("action"))
    stage.run(plan)

    assert stage.update(1) == [
        "A.update(1, 1)", "A.leave(False)", "J.enter", "no?", "J.leave(False)", "action", "B.enter",
    ]  # fmt: skip


def test_one_that_fails_on_entry_is_polled_from_then_on(trace, stage, states):
    _, J, B, _ = states
    answers = iter([False, False, True])
    plan = Blueprint(J, B)
    plan.add_transition(J, B, when=lambda fsm: next(answers), immediate=True)
    stage.run(plan)

    assert stage.update(1, 1) == [*["J.update(1, 1)"] * 2, "J.leave(False)", "B.enter"]


@pytest.mark.parametrize("way", ["change_state", "push_state", "replace_state", "request_state"])
def test_every_way_in_tries_them(trace, states, way):
    _, J, B, _ = states
    plan = Blueprint(*states)
    plan.add_transition(J, B, immediate=True, replace=True)
    getattr(trace.run(plan), way)(J)

    first = "A.pause" if way == "push_state" else "A.leave(False)"
    assert trace.take() == [first, "J.enter", "J.leave(False)", "B.enter"]


def test_a_start_a_reset_and_a_childs_start_try_them(trace, manager, states):
    A, J, B, C = states
    child = Blueprint(A, C)
    child.add_transition(A, C, immediate=True)
    plan = Blueprint(J, B)
    plan.add_transition(J, B, immediate=True)
    plan.nest(B, child)
    entry = ["J.enter", "J.leave(False)", "B.enter", "A.enter", "A.leave(False)", "C.enter"]
    manager.spawn(object(), plan).reset()

    assert trace.take() == [*entry, "C.leave(True)", "B.leave(True)", *entry]


def test_a_pop_a_restore_and_a_copy_do_not(trace, states):
    _, J, B, C = states
    plan = Blueprint(J, B, C)
    plan.add_transition(J, B, when=trace.guard("guard", False), immediate=True)
    fsm = trace.run(plan)
    fsm.push_state(C)
    fsm.pop_state()
    restore(fsm, snapshot(fsm))
    copy.deepcopy(fsm).send(1)

    assert trace.take() == ["J.pause", "C.enter", "C.leave(False)", "J.resume", "J.leave(True)"]


def test_they_come_before_the_script_the_children_and_waiting_events(trace):
    A, Child = trace.states("A Child", VISIT)
    J = trace.scripted("J", lambda fsm: fsm.wait(1))
    B = trace.state("B", "on_enter on_event")
    plan = Blueprint(A, J, B)
    plan.nest(J, Blueprint(Child))
    plan.add_transition(J, B, immediate=True)
    trace.once("J.enter", send(1))
    trace.run(plan).change_state(J)

    assert trace.take() == ["A.leave(False)", "J.enter", "J.leave(False)", "B.enter", "B.event(1)"]


def test_a_parent_picks_its_first_child_with_one(trace, stage, states):
    A, J, B, C = states
    plan = Blueprint(A, J)
    plan.nest(J, Blueprint(B, C))
    plan.add_transition(J, C, immediate=True, action=lambda fsm: trace.add("action"))
    stage.run(plan).change_state(J)

    assert stage.update(1) == [
        "A.leave(False)", "J.enter", "action", "C.enter", "J.update(1, 1)", "C.update(1, 1)",
    ]  # fmt: skip


def test_a_child_that_leaves_its_parent_at_once_starts_no_later_region(trace, states):
    A, J, B, C = states
    child = Blueprint(J)
    child.add_transition(J, A, immediate=True)
    plan = Blueprint(A, B)
    plan.nest(B, child, Blueprint(C))
    trace.run(plan).change_state(B)

    assert trace.take() == [
        "A.leave(False)", "B.enter", "J.enter", "J.leave(False)", "B.leave(False)", "A.enter",
    ]  # fmt: skip


def test_none_is_tried_if_on_enter_has_left(trace, states):
    _, J, B, C = states
    plan = Blueprint(*states)
    plan.add_transition(J, B, when=trace.guard("guard", True), immediate=True)
    trace.once("J.enter", go(C))
    trace.run(plan).change_state(J)

    assert trace.take() == ["A.leave(False)", "J.enter", "J.leave(False)", "C.enter"]


def test_one_from_any_stops_at_its_target(trace, states):
    _, J, B, _ = states
    plan = Blueprint(*states)
    plan.add_transition(ANY, B, immediate=True)
    trace.run(plan).change_state(J)

    assert trace.take() == ["B.leave(False)", "J.enter", "J.leave(False)", "B.enter"]


def test_can_leave_and_a_cooldown_hold_one_back(trace):
    J, B = trace.state("J", "can_leave"), trace.state("B", "on_enter")
    plan = Blueprint(B, J)
    plan.add_transition(J, B, immediate=True, cooldown=Timer("rest", 1))
    trace.once("J.can_leave", never)
    trace.always("J.can_leave", always)
    fsm = trace.run(plan)
    for _ in range(3):
        fsm.change_state(J)

    assert (trace.take(), fsm.is_in(J)) == (["J.can_leave", "J.can_leave", "B.enter"], True)


def test_if_its_guard_raises_the_entry_completes(trace, states):
    A, J, B, C = states
    plan = Blueprint(A, J, B)
    plan.nest(J, Blueprint(C))
    plan.add_transition(J, B, when=fail(), immediate=True)
    fsm = trace.run(plan)

    with pytest.raises(Boom, match="a condition of the transition J -> B"):
        fsm.change_state(J)
    assert trace.take() == ["A.leave(False)", "J.enter", "C.enter"]


def test_a_loop_raises_and_leaves_the_machine_usable(trace, states):
    A, J, B, _ = states
    plan = Blueprint(*states)
    plan.add_transition(J, B, immediate=True)
    plan.add_transition(B, J, immediate=True)
    fsm = trace.run(plan)

    with refused("drop immediate=True", error=TransitionLoopError) as caught:
        fsm.change_state(J)
    fsm.change_state(A)
    lines = trace.take()
    assert set(caught.value.cycle) == {"J", "B"}
    assert [lines.count(f"{name}.enter") for name in "JB"] == [
        lines.count(f"{name}.leave(False)") for name in "JB"
    ]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"after": 1}, "cannot wait for after="),
        ({"after": 0}, "cannot wait for after="),
        ({"on": 1}, "is for a polled transition"),
        ({"immediate": "yes"}, "immediate"),
    ],
)
def test_one_that_would_wait_is_refused(trace, states, options, words):
    fsm = trace.started(*states)

    with refused(words):
        fsm.add_transition(*states[:2], **{"immediate": True} | options)
    assert not fsm.remove_transition(*states[:2])


def test_a_junction_that_on_enter_changes_to_is_tried_once(trace, abc):
    A, B, C = abc
    plan = Blueprint(A, B, C)
    plan.add_transition(B, A, when=trace.guard("B", False), immediate=True)
    plan.add_transition(C, A, when=trace.guard("C", False), immediate=True)
    trace.once("B.enter", go(C))
    trace.run(plan).change_state(B)

    assert trace.take() == ["A.leave(False)", "B.enter", "B.leave(False)", "C.enter", "C?"]
