"""Observers see each kind of change, and can interfere with none."""

import inspect
from pathlib import Path

import pytest

from gameframework import Blueprint, Fsm, StateChange
from tests.support import Boom, Hero, always, fail, refused


def test_a_change_with_arguments_is_observed(trace, abc):
    A, B, _ = abc
    fsm = trace.started(A, B)
    fsm.observe(lambda change: trace.add(f"to {change.target.__name__}"))
    fsm.change_state(B, 7)
    assert trace.take() == ["A.leave(False)", "to B", "B.enter(7)"]


def test_an_observer_of_a_push_cannot_change_state(trace, abc):
    A, B, C = abc
    fsm = trace.started(A, B, C)
    fsm.observe(lambda change: change.target is B and fsm.change_state(C))
    with refused("observer"):
        fsm.push_state(B)
    assert trace.take() == ["B.enter"]


def test_an_observer_of_a_child_sees_that_child_alone(trace, abc):
    A, B, C = abc
    root = Blueprint(A)
    root.nest(A, Blueprint(B), Blueprint(C))
    fsm, seen = trace.run(root), []
    fsm.children[0].observe(lambda change: seen.append(change.source))
    fsm.stop()
    assert seen == [B]


def test_an_observer_cancelled_in_mid_change_is_not_called_and_the_others_stay(trace, abc):
    fsm = trace.started(*abc)
    fsm.observe(lambda change: (trace.add("first"), cancel()))
    cancel = fsm.observe(lambda change: trace.add("second"))
    fsm.stop()
    fsm.start()
    assert trace.take() == ["A.leave(True)", "first", "first", "A.enter"]


def test_a_change_that_an_observer_ends_by_destroying_is_not_reported_to_the_next(trace, abc):
    fsm, seen = trace.started(*abc), []
    fsm.observe(lambda change: fsm.destroy())
    fsm.observe(lambda change: seen.append(change.target))
    fsm.change_state(abc[1])
    assert seen == [None]


@pytest.mark.parametrize("how", ["change", "pop"])
def test_a_change_that_on_leave_ends_by_destroying_is_seen_only_as_a_stop(trace, abc, how):
    _, B, C = abc
    fsm, seen = trace.started(*abc), []
    fsm.push_state(B)
    fsm.observe(lambda change: seen.append(change.target))
    trace.once("B.leave", Fsm.destroy)
    fsm.change_state(C) if how == "change" else fsm.pop_state()
    assert seen == [None]
    assert trace.take() == ["B.enter", "B.leave(False)", "A.leave(True)"]


def test_a_start_reads_as_one_and_names_the_line_that_called(abc):
    fsm, seen = Fsm(Hero(), abc[0]()), []
    fsm.observe(seen.append)
    fsm.start()
    line = inspect.currentframe().f_lineno - 1
    assert str(seen[0]) == f"Hero: (start) -> A (start at {Path(__file__).name}:{line})"


@pytest.mark.parametrize("options", [{}, {"after": 1, "when": always}])
def test_only_a_transition_with_a_delay_and_no_guard_is_a_timer(trace, abc, options):
    fsm, seen = trace.started(*abc), []
    fsm.add_transition(*abc[:2], **options)
    fsm.observe(lambda change: seen.append(change.cause.kind))
    fsm.update(1)
    assert seen == ["guard"]


def test_an_observers_error_names_the_change(trace, abc):
    fsm = trace.started(*abc)
    fsm.observe(fail())
    with pytest.raises(Boom, match="observer of Hero: A -> B"):
        fsm.change_state(abc[1])


def test_one_observer_cannot_alter_the_change_that_the_next_gets(trace, abc):
    fsm, changes = trace.started(*abc), []
    fsm.observe(changes.append)
    fsm.change_state(abc[1])

    assert type(changes[0]) is StateChange
    with pytest.raises(AttributeError):
        changes[0].target = None
