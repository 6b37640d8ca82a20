"""`is_in` with several states, and `ensure_state`."""

import pytest

from gameframework import Blueprint, FsmDestroyedError
from tests.support import VISIT, refused


@pytest.fixture
def states(trace):
    return trace.states("A B Inner Other", VISIT)


@pytest.fixture
def fsm(trace, states):
    A, B, Inner, Other = states
    plan = Blueprint(A, B)
    plan.nest(A, Blueprint(Inner, Other))
    return trace.run(plan)


def test_is_in_asks_for_any_of_them_at_any_depth(fsm, states):
    A, B, Inner, Other = states

    assert [fsm.is_in(B, Inner), fsm.is_in(A, B), fsm.is_in(B, Other)] == [True, True, False]


def test_is_in_checks_every_argument(fsm, states):
    with refused("Write B, not B()"):
        fsm.is_in(states[0], states[1]())


def test_ensure_state_leaves_an_active_state_alone(trace, fsm, states):
    A, _, Inner, _ = states
    fsm.ensure_state(A)
    fsm.ensure_state(Inner)
    fsm.children[0].ensure_state(A)

    assert trace.take() == []


def test_ensure_state_otherwise_changes_with_the_arguments(trace, fsm, states):
    for _ in range(2):
        fsm.ensure_state(states[3], 1, state=2)

    assert trace.take() == ["Inner.leave(False)", "Other.enter(1, state=2)"]


def test_a_covered_state_is_not_active(trace, fsm, states):
    fsm.push_state(states[1])
    fsm.ensure_state(states[0])

    assert trace.take()[-3:] == ["A.leave(False)", "A.enter", "Inner.enter"]


def test_ensure_state_refuses_what_change_state_does(trace, fsm, states):
    with refused("has no state Stranger"):
        fsm.ensure_state(trace.state("Stranger"))
    fsm.stop()
    with refused("it is not running"):
        fsm.ensure_state(states[0])
    fsm.destroy()
    with refused(error=FsmDestroyedError):
        fsm.ensure_state(states[0])
