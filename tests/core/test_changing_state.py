"""Changes of state: their order, their arguments and their limits."""

import pytest

from gameframework import Fsm, FsmState, TransitionLoopError
from tests.support import Hero, go, refused


class Chase(FsmState):
    def on_enter(self, fsm, target, *, speed=1):
        fsm.set_data("chase", (target, speed))


class Plain(FsmState): ...


def test_a_change_leaves_then_zeroes_the_time_then_enters(trace):
    A, B = trace.states("A B", "on_enter on_leave")
    fsm = trace.started(A, B)
    for key in ("A.leave", "B.enter"):
        trace.once(key, lambda fsm: trace.add((fsm.current_state_name, fsm.current_state_time)))
    fsm.update(2)
    assert fsm.change_state(B) is None
    assert trace.take() == ["A.leave(False)", ("A", 2), "B.enter", ("B", 0)]
    assert (fsm.previous_state, fsm.is_in(A), fsm.is_in(B)) == (A, False, True)


def test_changing_to_the_current_state_leaves_and_enters_again(trace):
    A = trace.state("A", "on_enter on_leave")
    fsm = trace.started(A)
    fsm.update(1)
    fsm.change_state(A)
    assert trace.take() == ["A.leave(False)", "A.enter"]
    assert (fsm.previous_state, fsm.current_state_time) == (A, 0)


def test_the_calling_hook_runs_on_and_the_new_state_updates_next_frame(trace):
    A, B = trace.states("A B")
    fsm = trace.started(A, B)
    trace.once("A.update", lambda fsm: (fsm.change_state(B), trace.add("ran on")))
    fsm.update(1)
    assert trace.take() == ["A.update(1, 1)", "A.leave(False)", "B.enter", "ran on"]
    assert fsm.current_state_time == 0
    fsm.update(2)
    assert trace.take() == ["B.update(2, 2)"]


def test_on_enter_may_change_state(trace):
    A, B, C = trace.states("A B C")
    fsm = trace.started(A, B, C)
    trace.once("B.enter", go(C))
    fsm.change_state(B)
    assert trace.take() == ["A.leave(False)", "B.enter", "B.leave(False)", "C.enter"]
    assert (fsm.is_in(C), fsm.previous_state) == (True, B)


def test_a_state_can_change_state_through_its_own_method(trace):
    A, B = trace.states("A B")
    fsm = trace.started(A, B)
    fsm.current_state.change_state(fsm, B, 1, fsm=2, state=3)
    assert trace.take() == ["A.leave(False)", "B.enter(1, fsm=2, state=3)"]


def test_arguments_reach_on_enter(trace):
    fsm = trace.started(Plain, Chase)
    fsm.change_state(Chase, target="orc", speed=3)
    assert fsm.get_data("chase") == ("orc", 3)
    fsm.change_state(Chase, "elf")
    assert fsm.get_data("chase") == ("elf", 1)


@pytest.mark.parametrize(
    ("target", "args", "kwargs"),
    [
        (Chase, (), {}),
        (Chase, (1, 2), {}),
        (Chase, (1,), {"sped": 2}),
        (Chase, (1,), {"target": 2}),
        (Chase, (), {"speed": 2}),
        (Plain, (1,), {}),
        (Plain, (), {"speed": 1}),
    ],
)
def test_wrong_arguments_are_refused_before_leaving(trace, target, args, kwargs):
    A = trace.state("A")
    fsm = trace.started(A, Chase, Plain, name="boss")
    with refused("boss", target.__name__, "on_enter"):
        fsm.change_state(target, *args, **kwargs)
    assert (fsm.is_in(A), trace.take()) == (True, [])


def test_wrong_arguments_to_start_leave_the_machine_stopped():
    fsm = Fsm(Hero(), Chase())
    with refused("Chase", "target"):
        fsm.start()
    assert not fsm.is_running


@pytest.mark.parametrize("target", [Chase, Plain(), "Plain", None, int, [Plain]])
def test_a_bad_target_is_refused_before_leaving(trace, target):
    A = trace.state("A", "on_leave")
    fsm = trace.started(A, Plain, name="boss")
    fsm.update(1)
    with refused("boss"):
        fsm.change_state(target)
    assert (fsm.is_in(A), fsm.current_state_time, trace.take()) == (True, 1, [])


def test_a_change_before_start_points_to_start():
    with refused("boss", "start"):
        Fsm(Hero(), Plain(), name="boss").change_state(Plain)


def test_a_change_from_on_leave_raises_and_the_first_change_completes(trace):
    A, B, C = trace.states("A B C")
    fsm = trace.started(A, B, C, name="boss")
    trace.once("A.leave", go(C))
    with refused("boss", "on_leave"):
        fsm.change_state(B)
    assert trace.take() == ["A.leave(False)", "B.enter"]


def test_a_change_from_a_leave_callback_raises(trace):
    A, B, C = trace.states("A B C")
    fsm = trace.started(A, B, C)
    fsm.call_on_leave(lambda: fsm.change_state(C))
    with refused():
        fsm.change_state(B)
    assert trace.take() == ["A.leave(False)", "B.enter"]


@pytest.mark.parametrize("key", ["A.leave", "A.destroy"])
def test_a_change_during_teardown_raises(trace, key):
    A, B = trace.states("A B")
    fsm = trace.started(A, B)
    trace.once(key, go(B))
    with refused():
        fsm.destroy()
    assert trace.take() == ["A.leave(True)", "A.destroy", "B.destroy"]


def test_a_hundred_nested_changes_are_allowed_and_one_more_is_not(trace):
    A = trace.state("A", "on_enter")
    fsm = trace.started(A)
    for _ in range(99):
        trace.once("A.enter", go(A))
    fsm.change_state(A)
    assert trace.take() == ["A.enter"] * 100
    for _ in range(100):
        trace.once("A.enter", go(A))
    with refused(error=TransitionLoopError):
        fsm.change_state(A)
    assert trace.take() == ["A.enter"] * 100


def test_changes_in_a_row_are_not_a_loop(trace):
    A = trace.state("A", "on_enter on_update")
    fsm = trace.started(A)
    trace.once("A.update", lambda fsm: [fsm.change_state(A) for _ in range(300)])
    fsm.update(1)
    assert trace.take() == ["A.update(1, 1)", *["A.enter"] * 300]


def test_an_endless_loop_names_its_cycle_and_the_machine_survives(trace):
    Idle, Lead, Ping, Pong = trace.states("Idle Lead Ping Pong")
    fsm = trace.started(Idle, Lead, Ping, Pong, name="boss")
    trace.always("Lead.enter", go(Ping))
    trace.always("Ping.enter", go(Pong))
    trace.always("Pong.enter", go(Ping))
    with refused("boss", "Ping", "Pong", error=TransitionLoopError) as caught:
        fsm.change_state(Lead)
    assert sorted(caught.value.cycle) == ["Ping", "Pong"]
    fsm.change_state(Idle)
    assert fsm.is_in(Idle)


@pytest.mark.parametrize("frames", [0, *range(500, 540, 5)])
def test_a_cycle_is_named_alike_however_full_the_stack_is(trace, frames):
    Idle, A, B, C = trace.states("Idle A B C")
    fsm = trace.started(Idle, A, B, C)
    for source, target in ("A", B), ("B", C), ("C", A):
        trace.always(f"{source}.enter", go(target))

    def descend(depth):
        return descend(depth - 1) if depth else fsm.change_state(A)

    with refused("C -> A -> B -> C", error=TransitionLoopError) as caught:
        descend(frames)
    assert caught.value.cycle == ("C", "A", "B")


@pytest.mark.parametrize("again", [Fsm.reset, lambda fsm: (fsm.stop(), fsm.start())])
def test_endless_restarts_are_a_loop_too(trace, again):
    trace.always("A.enter", again)
    with refused(error=TransitionLoopError):
        trace.started(trace.state("A"))


def test_a_loop_through_deep_helpers_is_never_a_recursion_error(trace):
    A = trace.state("A")

    def descend(fsm, depth=20):
        return descend(fsm, depth - 1) if depth else fsm.change_state(A)

    trace.always("A.enter", descend)
    with refused(error=TransitionLoopError):
        trace.started(A)


@pytest.mark.parametrize("size", [2, 20])
def test_a_loop_around_several_machines_is_never_a_recursion_error(trace, size):
    A = trace.state("A")
    ring = [trace.started(A) for _ in range(size)]
    trace.always("A.enter", lambda fsm: ring[ring.index(fsm) - 1].change_state(A))
    with refused(error=TransitionLoopError):
        ring[0].change_state(A)


@pytest.mark.parametrize("size", [200, 1000])
def test_a_loop_around_a_crowd_is_never_a_recursion_error(trace, size):
    A = trace.state("A")
    ring = [trace.started(A) for _ in range(size)]
    trace.always("A.enter", lambda fsm: ring[ring.index(fsm) - 1].change_state(A))
    with pytest.raises((TransitionLoopError, RecursionError)) as caught:
        ring[0].change_state(A)
    assert caught.type is TransitionLoopError
