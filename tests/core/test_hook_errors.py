"""What happens when a hook raises."""

import sys
import traceback
from contextlib import suppress
from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gameframework import COMPILED, Fsm, FsmManager, GameFrameworkError
from tests.support import Boom, Hero, Trace, fail, go


@pytest.mark.parametrize("key", ["A.leave", "B.enter"])
def test_a_change_completes_and_then_raises(trace, key):
    A, B = trace.states("A B")
    fsm = trace.started(A, B)
    trace.once(key, fail())
    with pytest.raises(Boom):
        fsm.change_state(B)
    fsm.stop()
    assert trace.take() == ["A.leave(False)", "B.enter", "B.leave(True)"]


def test_no_error_is_lost_when_both_halves_of_a_change_raise(trace):
    A, B = trace.states("A B")
    fsm = trace.started(A, B)
    trace.once("A.leave", fail(Boom))
    trace.once("B.enter", fail(ZeroDivisionError))
    with pytest.RaisesGroup(Boom, ZeroDivisionError):
        fsm.change_state(B)
    assert fsm.is_in(B)


def test_a_machine_whose_first_on_enter_raises_is_running(trace):
    A = trace.state("A")
    fsm = Fsm(Hero(), A())
    trace.once("A.enter", fail())
    with pytest.raises(Boom):
        fsm.start()
    assert fsm.is_in(A)


def test_a_stop_completes_when_on_leave_raises(trace):
    fsm = trace.started(trace.state("A"))
    trace.once("A.leave", fail())
    with pytest.raises(Boom):
        fsm.stop()
    fsm.start()
    assert trace.take() == ["A.leave(True)", "A.enter"]


@pytest.mark.parametrize("make", [FsmManager.create_fsm, FsmManager.spawn])
def test_a_failed_on_init_destroys_the_earlier_states_and_registers_nothing(trace, manager, make):
    A, B, C = trace.states("A B C")
    trace.once("B.init", fail())
    with pytest.raises(Boom):
        make(manager, Hero(), A(), B(), C())
    assert (trace.take(), list(manager)) == (["A.init", "B.init", "A.destroy"], [])


@pytest.mark.parametrize("error", [Boom, KeyboardInterrupt, SystemExit])
@pytest.mark.parametrize("key", ["A.leave", "A.destroy"])
def test_teardown_runs_every_hook_and_raises_one_error_as_itself(trace, manager, key, error):
    fsm = manager.adopt(trace.started(*trace.states("A B")))
    trace.once(key, fail(error))
    with pytest.raises(error):
        fsm.destroy()
    assert trace.take() == ["A.leave(True)", "A.destroy", "B.destroy"]
    assert (fsm.is_destroyed, manager.count) == (True, 0)


def test_teardown_raises_several_errors_as_a_group_in_order(trace):
    fsm = trace.started(*trace.states("A B"))
    errors = [Boom(number) for number in range(4)]
    trace.once("A.leave", fail(errors[0]))
    fsm.call_on_leave(lambda: trace.add("callback"))
    fsm.call_on_leave(fail(errors[1]))
    trace.once("A.destroy", fail(errors[2]))
    trace.once("B.destroy", fail(errors[3]))
    with pytest.raises(ExceptionGroup) as caught:
        fsm.destroy()
    assert list(caught.value.exceptions) == errors
    assert trace.take() == ["A.leave(True)", "callback", "A.destroy", "B.destroy"]


def test_an_interrupt_is_not_hidden_in_a_group(trace):
    fsm = trace.started(trace.state("A"))
    trace.once("A.leave", fail())
    trace.once("A.destroy", fail(KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        fsm.destroy()


def test_a_managers_shutdown_destroys_every_machine_before_raising(trace, manager):
    machines = [manager.spawn(Hero(), trace.state("A")()) for _ in range(2)]
    trace.always("A.destroy", fail())
    with pytest.RaisesGroup(Boom, Boom):
        manager.shutdown()
    assert [fsm.is_destroyed for fsm in machines] == [True, True]


@pytest.mark.parametrize("hook", ["init", "enter", "update", "leave", "destroy"])
def test_an_error_keeps_its_traceback_and_gains_a_note(trace, manager, hook):
    def explode(_):
        raise Boom

    def live():
        manager.create_fsm(Hero(), trace.state("Idle")(), name="boss").start()
        manager.update(1)
        manager.shutdown()

    trace.once(f"Idle.{hook}", explode)
    with pytest.raises(Boom) as caught:
        live()
    (note,) = caught.value.__notes__
    assert all(word in note for word in ("boss", "Idle"))
    assert traceback.extract_tb(caught.tb)[-1].name == "explode"


def test_an_error_gains_one_note_for_each_machine_that_it_passes(trace):
    Idle, Chase, Alarm = trace.states("Idle Chase Alarm")
    boss, bell = trace.started(Idle, Chase, name="boss"), trace.started(Alarm, name="bell")
    trace.once("Idle.update", go(Chase))
    trace.once("Chase.enter", lambda _: bell.update(1))
    trace.once("Alarm.update", fail())
    with pytest.raises(Boom) as caught:
        boss.update(1)
    inner, outer = caught.value.__notes__
    assert all(word in inner for word in ("bell", "Alarm"))
    assert all(word in outer for word in ("boss", "Chase"))


@pytest.fixture
def pair(trace, manager):
    machines = [manager.spawn(Hero(), state()) for state in trace.states("A B", "on_update")]
    return machines


@pytest.mark.usefixtures("pair")
def test_an_error_ends_the_frame_and_the_next_frame_works(trace, manager):
    trace.once("A.update", fail())
    with pytest.raises(Boom):
        manager.update(1)
    manager.update(2)
    assert trace.take() == ["A.update(1, 1)", "A.update(2, 2)", "B.update(2, 2)"]


def test_an_error_handler_gets_the_error_and_the_frame_goes_on(trace, manager, pair):
    error = Boom()
    trace.once("A.update", fail(error))
    manager.error_handler = lambda fsm, error: (fsm.destroy(), trace.add((fsm, error)))
    manager.update(1)
    assert trace.take() == ["A.update(1, 1)", (pair[0], error), "B.update(1, 1)"]
    assert len(error.__notes__) == 1


@pytest.mark.usefixtures("pair")
@pytest.mark.parametrize("error", [KeyboardInterrupt, SystemExit])
def test_an_interrupt_passes_the_error_handler(trace, manager, error):
    trace.once("A.update", fail(error))
    manager.error_handler = lambda *_: trace.add("handled")
    with pytest.raises(error):
        manager.update(1)
    manager.update(2)
    assert trace.take() == ["A.update(1, 1)", "A.update(2, 2)", "B.update(2, 2)"]


@pytest.mark.usefixtures("pair")
def test_an_error_from_the_handler_propagates(trace, manager):
    trace.once("A.update", fail())
    manager.error_handler = fail(ZeroDivisionError)
    with pytest.raises(ZeroDivisionError):
        manager.update(1)
    manager.update(2)
    assert trace.take() == ["A.update(1, 1)", "A.update(2, 2)", "B.update(2, 2)"]


ACTIONS = {
    "to A": lambda fsm: fsm.change_state(fsm.find_state("A")),
    "to B": lambda fsm: fsm.change_state(fsm.find_state("B")),
    "start": Fsm.start,
    "stop": Fsm.stop,
    "reset": Fsm.reset,
    "destroy": Fsm.destroy,
    "update": lambda fsm: fsm.update(1),
    "fail": fail(),
}
actions = st.sampled_from(list(ACTIONS))
keys = st.sampled_from(
    [f"{s}.{hook}" for s in "AB" for hook in ("enter", "update", "leave", "destroy")]
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(keys, actions), max_size=10), st.lists(actions, max_size=8))
def test_every_enter_is_followed_by_exactly_one_leave_whatever_hooks_do(reactions, steps):
    trace = Trace()
    fsm = Fsm(Hero(), *(state() for state in trace.states("A B")))
    trace.take()
    for key, action in reactions:
        trace.once(key, ACTIONS[action])
    for step in ["start", *steps, "destroy"]:
        with suppress(Boom, GameFrameworkError, ExceptionGroup):
            ACTIONS[step](fsm)
    lines = [line.partition("(")[0] for line in trace.take() if "update" not in line]
    entered = [line[0] for line in lines if line.endswith("enter")]
    visits = [f"{state}.{hook}" for state in entered for hook in ("enter", "leave")]
    assert lines == [*visits, "A.destroy", "B.destroy"]


def test_a_reset_completes_when_on_leave_raises(trace):
    fsm = trace.started(trace.state("A"))
    trace.once("A.leave", fail())
    with pytest.raises(Boom):
        fsm.reset()
    assert trace.take() == ["A.leave(True)", "A.enter"]


@dataclass(frozen=True)
class Frozen(Exception):
    pass


@pytest.mark.parametrize("place", ["A.leave", "B.enter", "an observer"])
def test_an_error_that_is_a_frozen_dataclass_gets_its_notes_like_any_other(trace, place):
    A, B = trace.states("A B", "on_enter on_leave")
    fsm = trace.started(A, B)

    def send_and_fail(_):
        fsm.send("late")
        raise Frozen

    trace.once(place, send_and_fail)
    if place == "an observer":
        fsm.observe(lambda change: change.target is B and send_and_fail(change))
    with pytest.raises(Frozen) as caught:
        fsm.change_state(B)
    origin, dropped = caught.value.__notes__
    assert origin.startswith("Raised in")
    assert "'late'" in dropped
    fsm.change_state(A)
    assert trace.take() == ["A.leave(False)", "B.enter", "B.leave(False)", "A.enter"]


@pytest.mark.parametrize("key", ["A.leave", "B.enter"])
def test_a_chain_of_changes_that_fills_the_stack_leaves_no_machine_locked(trace, key):
    A, B = trace.states("A B", "on_enter on_leave")
    frames_each = 2 if COMPILED else 3  # at least; compiled functions have none
    machines = [trace.started(A, B) for _ in range(sys.getrecursionlimit() // frames_each)]
    chain = iter(machines)
    trace.always(key, lambda _: next(chain).change_state(B))
    with pytest.raises((RecursionError, GameFrameworkError)):
        next(chain).change_state(B)
    trace.always(key, None)
    for fsm in machines:
        fsm.change_state(A)
    assert {fsm.current_state_name for fsm in machines} == {"A"}


def test_a_reset_raises_the_errors_of_both_its_halves_as_a_change_does(trace):
    fsm = trace.started(trace.state("A"))
    trace.once("A.leave", fail(Boom))
    trace.once("A.enter", fail(ZeroDivisionError))
    with pytest.RaisesGroup(Boom, ZeroDivisionError):
        fsm.reset()
