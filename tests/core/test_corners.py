"""Rare cases where two parts of the core meet."""

from contextlib import suppress

import pytest

from gameframework import Fsm, GameFrameworkError, TransitionLoopError
from tests.support import Boom, Hero, fail, refused


def test_none_is_not_a_name_for_a_hosted_machine(trace, manager):
    with refused("name", "None"):
        manager.create_fsm(Hero(), trace.state("A")(), name=None)


@pytest.mark.parametrize("size", [200, 1000])
def test_a_loop_around_a_crowd_is_never_a_recursion_error(trace, size):
    A = trace.state("A")
    ring = [trace.started(A) for _ in range(size)]
    trace.always("A.enter", lambda fsm: ring[ring.index(fsm) - 1].change_state(A))
    with pytest.raises((TransitionLoopError, RecursionError)) as caught:
        ring[0].change_state(A)
    assert caught.type is TransitionLoopError


def test_a_frame_run_from_on_leave_does_not_update_the_state_that_is_leaving(trace, manager):
    A, B = trace.states("A B")
    fsm = manager.adopt(trace.started(A, B))
    trace.once("A.leave", lambda _: manager.update(1))
    with suppress(GameFrameworkError):
        fsm.change_state(B)
    assert trace.take() == ["A.leave(False)", "B.enter"]


@pytest.mark.parametrize("wrong", ["on_exit", "OnLeave"])
def test_a_misspelt_override_of_an_inherited_hook_is_refused(trace, wrong):
    with refused("Faulty", wrong, "on_leave"):
        Fsm(Hero(), trace.state("Faulty", wrong, base=trace.state("Base"))())


def test_two_unnamed_machines_each_note_an_error(trace):
    A, B = trace.states("A B")
    outer, inner = trace.started(A), trace.started(B)
    trace.once("A.update", lambda _: inner.update(1))
    trace.once("B.update", fail())
    with pytest.raises(Boom) as caught:
        outer.update(1)
    assert len(caught.value.__notes__) == 2


def test_a_reset_raises_the_errors_of_both_its_halves_as_a_change_does(trace):
    fsm = trace.started(trace.state("A"))
    trace.once("A.leave", fail(Boom))
    trace.once("A.enter", fail(ZeroDivisionError))
    with pytest.RaisesGroup(Boom, ZeroDivisionError):
        fsm.reset()
