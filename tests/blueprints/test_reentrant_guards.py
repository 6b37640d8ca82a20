"""Delays on event transitions, and guards that change or edit their machine."""

import pytest

from tests.support import always


@pytest.mark.parametrize("delay", [1, lambda fsm: 1], ids=["fixed", "drawn"])
def test_an_event_that_comes_too_soon_goes_to_the_next_transition(trace, abc, delay):
    A, B, C = abc
    fsm = trace.started(*abc)
    fsm.add_transition(A, B, on="go", after=delay)
    fsm.add_transition(A, C, on="go")
    fsm.send("go")
    assert trace.take() == ["A.leave(False)", "C.enter"]


def test_a_sampled_delay_of_zero_is_over_at_once(trace, abc):
    fsm = trace.started(*abc)
    fsm.add_transition(*abc[:2], on="go", after=lambda fsm: 0)
    assert fsm.send("go")


def test_each_of_two_delays_is_sampled_once_in_a_visit(trace):
    A, B = trace.states("A B", "")
    fsm = trace.started(A, B)
    fsm.add_transition(A, B, after=trace.guard("first", 9))
    fsm.add_transition(A, B, after=trace.guard("second", 9))
    fsm.update(1)
    fsm.update(1)
    assert trace.take() == ["first?", "second?"]


def test_a_guard_that_changes_state_has_taken_the_event(trace, abc):
    A, B, C = abc
    fsm = trace.started(*abc)
    fsm.add_transition(A, B, on="go", when=lambda fsm, event: fsm.change_state(C))
    assert fsm.send("go")
    assert trace.take() == ["A.leave(False)", "C.enter"]


def test_a_transition_is_taken_although_its_guard_edits_the_machine(trace, abc):
    A, B, C = abc

    def edit(fsm, event):
        fsm.add_transition(A, C, on="other", priority=1)
        return True

    fsm = trace.started(*abc)
    fsm.add_transition(A, B, on="go", when=edit)
    assert fsm.send("go")
    assert trace.take() == ["A.leave(False)", "B.enter"]


def test_an_observed_timer_to_the_same_state_re_enters_it(trace, abc):
    fsm = trace.started(*abc)
    fsm.add_transition(abc[0], abc[0], after=1)
    fsm.observe(always)
    fsm.update(1)
    assert trace.take() == ["A.update(1, 1)", "A.leave(False)", "A.enter"]
