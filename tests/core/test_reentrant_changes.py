"""A change or an event keeps every rule when its hooks do something unusual."""

from contextlib import suppress

import pytest

from gameframework import GameFrameworkError, TransitionLoopError
from tests.support import VISIT, Hero, go, refused, send


@pytest.fixture
def ab(trace):
    return trace.states("A B", f"{VISIT} on_event")


def test_a_callback_registered_in_on_leave_runs_before_the_next_state_enters(trace, ab):
    fsm = trace.started(*ab)
    trace.once("A.leave", lambda fsm: fsm.call_on_leave(lambda: trace.add("callback")))
    fsm.change_state(ab[1])
    assert trace.take() == ["A.leave(False)", "callback", "B.enter"]


def test_a_callback_registered_in_on_leave_cannot_change_state(trace, ab):
    A, B = ab
    fsm = trace.started(A, B)
    trace.once("A.leave", lambda fsm: fsm.call_on_leave(lambda: fsm.change_state(A)))
    with refused("on_leave"):
        fsm.change_state(B)
    assert trace.take() == ["A.leave(False)", "B.enter"]


def test_events_sent_by_both_hooks_wait_until_on_enter_has_returned(trace, ab):
    fsm = trace.started(*ab)
    trace.once("A.leave", send(1))
    trace.once("B.enter", lambda fsm: trace.add(f"sent: {fsm.send(2)}"))
    fsm.change_state(ab[1])
    assert trace.take() == ["A.leave(False)", "B.enter", "sent: False", "B.event(1)", "B.event(2)"]


CAUSES = {"enter": lambda fsm: fsm.change_state(fsm.default_state), "event": send(1)}


@pytest.mark.parametrize("hook", CAUSES)
def test_a_lone_machine_cannot_be_updated_from_its_own(trace, ab, hook):
    fsm = trace.started(*ab)
    trace.once(f"A.{hook}", lambda fsm: fsm.update(1))
    with refused("inside its own hook"):
        CAUSES[hook](fsm)


@pytest.mark.parametrize("hook", CAUSES)
def test_a_frame_passes_over_an_idle_machine_that_runs_it_from_its_own(trace, manager, hook):
    fsm = manager.adopt(trace.started(trace.state("A", "on_enter on_event")))
    trace.once(f"A.{hook}", lambda _: manager.update(1))
    CAUSES[hook](fsm)
    assert fsm.current_state_time == 0


def test_a_spawn_and_a_change_with_a_busy_on_leave_each_count_once_in_a_loop(trace, manager):
    A = trace.state("A", "on_enter on_leave")
    trace.always("A.enter", go(A))
    with pytest.raises(TransitionLoopError):
        manager.spawn(Hero(), A())
    assert trace.take().count("A.enter") == 100
    trace.once("A.leave", send(1))
    with pytest.raises(TransitionLoopError):
        manager.get_all_fsms()[0].change_state(A)
    assert trace.take().count("A.enter") == 100


def test_a_frame_run_from_on_leave_does_not_update_the_state_that_is_leaving(trace, manager):
    A, B = trace.states("A B")
    fsm = manager.adopt(trace.started(A, B))
    trace.once("A.leave", lambda _: manager.update(1))
    with suppress(GameFrameworkError):
        fsm.change_state(B)
    assert trace.take() == ["A.leave(False)", "B.enter"]
