"""What hooks may do, and what they see, while a machine is made, stopped or destroyed."""

import weakref

import pytest

from gameframework import Blueprint, Fsm
from tests.support import Boom, Hero, fail, go, refused


def test_on_init_cannot_start_the_machine(trace):
    trace.once("A.init", Fsm.start)
    with refused("cannot start from on_init"):
        Fsm(Hero(), trace.state("A")())
    assert trace.take() == ["A.init"]


def test_an_on_init_that_destroys_and_raises_destroys_each_state_once(trace):
    A, B = trace.states("A B")
    trace.once("B.init", lambda fsm: (fsm.destroy(), fail()()))
    with pytest.raises(Boom):
        Fsm(Hero(), A(), B())
    assert trace.take() == ["A.init", "B.init", "A.destroy", "B.destroy"]


def test_a_spawned_machine_whose_on_enter_raises_is_running(trace, manager):
    trace.once("A.enter", fail())
    with pytest.raises(Boom):
        manager.spawn(Hero(), trace.state("A", "on_enter on_event")())
    manager.broadcast(1)
    assert trace.take() == ["A.enter", "A.event(1)"]


@pytest.mark.parametrize(
    ("end", "after"), [(Fsm.stop, []), (Fsm.reset, ["A.enter"])], ids=["stop", "reset"]
)
def test_on_leave_cannot_change_state_during_a(trace, end, after):
    A, B = trace.states("A B")
    fsm = trace.started(A, B)
    trace.once("A.leave", go(B))
    with refused("on_leave"):
        end(fsm)
    assert trace.take() == ["A.leave(True)", *after]


def test_on_leave_cannot_reset(trace):
    A, B = trace.states("A B")
    fsm = trace.started(A, B)
    trace.once("A.leave", Fsm.reset)
    with refused("cannot reset"):
        fsm.change_state(B)
    assert trace.take() == ["A.leave(False)", "B.enter"]


def test_a_machine_destroyed_while_it_stops_is_seen_to_stop_once(trace):
    fsm = trace.started(trace.state("A"))
    fsm.observe(lambda change: trace.add(f"to {change.target}"))
    trace.once("A.leave", Fsm.destroy)
    fsm.stop()
    assert trace.take() == ["A.leave(True)", "to None", "A.destroy"]


@pytest.mark.parametrize(("end", "status"), [(Fsm.stop, "not running"), (Fsm.destroy, "destroyed")])
def test_an_ended_machine_says_so_and_has_no_time_in_state(trace, end, status):
    fsm = trace.started(trace.state("A"))
    fsm.update(1)
    end(fsm)
    assert (repr(fsm), fsm.current_state_time) == (f"<Fsm 'Hero' {status}>", 0)


def test_in_on_destroy_nothing_is_active(trace):
    A, seen = trace.state("A"), []
    trace.once(
        "A.destroy", lambda fsm: seen.extend([fsm.is_running, fsm.is_in(A), *fsm.active_states()])
    )
    trace.started(A).destroy()
    assert seen == [False, False]


def test_on_destroy_can_read_the_owner_after_calling_the_machine(trace):
    trace.once("A.destroy", lambda fsm: (fsm.send(1), fsm.destroy(), trace.add(type(fsm.owner))))
    trace.started(trace.state("A")).destroy()
    assert trace.take() == ["A.leave(True)", "A.destroy", Hero]


def test_reference_counting_frees_a_destroyed_machine_and_first_its_states(trace, no_collector):
    A = trace.state("A")
    fsm = trace.started(A)
    machine, state = weakref.ref(fsm), weakref.ref(fsm.current_state)
    fsm.destroy()
    assert (state(), fsm.get_state(A)) == (None, None)
    del fsm
    assert machine() is None


def test_a_parent_gets_no_event_that_its_child_sends_while_they_are_destroyed(trace):
    Top, Child = trace.states("Top Child", "on_leave on_event")
    root = Blueprint(Top)
    root.nest(Top, Blueprint(Child))
    trace.once("Child.leave", lambda fsm: fsm.send(1))
    trace.run(root).destroy()
    assert trace.take() == ["Child.leave(True)", "Top.leave(True)"]
