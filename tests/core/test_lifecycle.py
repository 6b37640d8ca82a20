"""Making, starting, stopping and resetting a machine."""

import pytest

from gameframework import Fsm, FsmState
from tests.support import Hero, refused


def test_a_new_machine_initialises_its_states_in_order_and_waits(trace):
    A, B = trace.states("A B")
    hero = Hero()
    fsm = Fsm(hero, B(), A())
    fsm.update(1)
    assert trace.take() == ["B.init", "A.init"]
    assert (fsm.owner, fsm.owner_type, fsm.name, fsm.manager) == (hero, Hero, "", None)
    assert (fsm.state_count, fsm.is_running, fsm.is_destroyed) == (2, False, False)
    assert (fsm.current_state, fsm.current_state_name, fsm.previous_state) == (None, None, None)
    assert fsm.current_state_time == 0


def test_the_full_name_and_repr_give_owner_type_and_name(trace):
    fsm = trace.started(trace.state("Idle"), name="boss")
    assert fsm.full_name == "Hero.boss"
    assert all(word in repr(fsm) for word in ("Hero", "boss", "Idle"))


def test_start_defaults_to_the_first_state(trace):
    A, B = trace.states("A B", "on_enter")
    first = B()
    fsm = Fsm(Hero(), first, A())
    fsm.start()
    assert trace.take() == ["B.enter"]
    assert (fsm.is_running, fsm.current_state, fsm.current_state_name) == (True, first, "B")


def test_start_passes_arguments_to_the_chosen_state(trace):
    A, B = trace.states("A B", "on_enter")
    Fsm(Hero(), A(), B()).start(B, 1, speed=2)
    assert trace.take() == ["B.enter(1, speed=2)"]


def test_starting_twice_is_refused(trace):
    A, B = trace.states("A B")
    fsm = trace.started(A, B, name="boss")
    with refused("boss", "change_state"):
        fsm.start(B)
    assert trace.take() == []


def test_starting_in_an_unknown_state_leaves_the_machine_stopped(trace):
    A, Absent = trace.states("A Absent", "on_enter")
    fsm = Fsm(Hero(), A())
    with refused("Absent"):
        fsm.start(Absent)
    assert (fsm.is_running, trace.take()) == (False, [])


def test_states_without_hooks_run():
    class A(FsmState): ...

    class B(FsmState): ...

    fsm = Fsm(Hero(), A(), B())
    fsm.start()
    fsm.change_state(B)
    fsm.update(2)
    assert (fsm.is_in(B), fsm.current_state_time) == (True, 2)


def test_stop_leaves_once_and_allows_a_fresh_start(trace):
    A, B = trace.states("A B")
    fsm = trace.started(A, B)
    fsm.change_state(B)
    fsm.update(1)
    trace.take()
    fsm.stop()
    fsm.stop()
    fsm.update(1)
    assert (fsm.is_running, fsm.current_state, fsm.is_in(B)) == (False, None, False)
    fsm.start()
    assert trace.take() == ["B.leave(True)", "A.enter"]
    assert (fsm.previous_state, fsm.current_state_time) == (None, 0)


def test_stop_from_on_enter_leaves_that_state(trace):
    A, B = trace.states("A B")
    fsm = trace.started(A, B)
    trace.once("B.enter", Fsm.stop)
    fsm.change_state(B)
    assert trace.take() == ["A.leave(False)", "B.enter", "B.leave(True)"]
    assert not fsm.is_running


def test_reset_keeps_the_blackboard_and_starts_the_default_state(trace):
    A, B = trace.states("A B")
    fsm = trace.started(A, B)
    fsm.set_data("hp", 3)
    fsm.change_state(B)
    fsm.update(1)
    fsm.reset()
    assert trace.take() == [
        "A.leave(False)",
        "B.enter",
        "B.update(1, 1)",
        "B.leave(True)",
        "A.enter",
    ]
    assert (fsm.get_data("hp"), fsm.previous_state, fsm.current_state_time) == (3, None, 0)


def test_reset_starts_a_machine_that_never_ran(trace):
    Fsm(Hero(), trace.state("A")()).reset()
    assert trace.take() == ["A.init", "A.enter"]


def test_reset_from_on_update_enters_without_a_second_update(trace):
    fsm = trace.started(trace.state("A"))
    trace.once("A.update", Fsm.reset)
    fsm.update(1)
    assert trace.take() == ["A.update(1, 1)", "A.leave(True)", "A.enter"]


def test_reset_is_refused_before_leaving_if_the_default_state_needs_arguments(trace):
    class Chase(FsmState):
        def on_enter(self, fsm, target): ...

    B = trace.state("B", "on_leave")
    fsm = Fsm(Hero(), Chase(), B())
    fsm.start(B)
    with refused("Chase", "target"):
        fsm.reset()
    assert (fsm.is_in(B), trace.take()) == (True, [])


@pytest.mark.parametrize(
    ("end", "expected"),
    [
        (
            lambda fsm: fsm.change_state(fsm.find_state("B")),
            ["A.leave(False)", "second", "first", "B.enter"],
        ),
        (Fsm.stop, ["A.leave(True)", "second", "first"]),
        (Fsm.reset, ["A.leave(True)", "second", "first", "A.enter"]),
        (Fsm.destroy, ["A.leave(True)", "second", "first", "A.destroy", "B.destroy"]),
    ],
    ids=["change", "stop", "reset", "destroy"],
)
def test_leave_callbacks_run_once_last_in_first_out_after_on_leave(trace, end, expected):
    fsm = trace.started(*trace.states("A B"))
    fsm.call_on_leave(lambda: trace.add("first"))
    fsm.call_on_leave(lambda: trace.add("second"))
    end(fsm)
    assert trace.take() == expected
    fsm.destroy()
    assert not {"first", "second"} & set(trace.take())


def test_a_leave_callback_runs_for_a_state_with_no_on_leave(trace):
    A, B = trace.states("A B", "on_enter")
    trace.once("A.enter", lambda fsm: fsm.call_on_leave(lambda: trace.add("callback")))
    trace.started(A, B).change_state(B)
    assert trace.take() == ["callback", "B.enter"]


def test_a_leave_callback_needs_a_running_machine_and_a_callable(trace):
    fsm = trace.started(trace.state("A"), name="boss")
    with refused("boss"):
        fsm.call_on_leave(None)
    fsm.stop()
    with refused("boss"):
        fsm.call_on_leave(print)
