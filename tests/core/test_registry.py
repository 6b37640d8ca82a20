"""How a manager names, finds and forgets its machines."""

import weakref

import pytest

from gameframework import Fsm, FsmState
from tests.support import Boom, Hero, Monster, fail, refused


class Rest(FsmState):
    pass


class Work(FsmState):
    def on_update(self, fsm, dt, real_dt):
        pass


def test_generated_names_count_from_one_and_skip_those_given(manager):
    first, second = manager.spawn(Hero(), Rest()), manager.adopt(Fsm(Hero(), Rest()))
    manager.create_fsm(Hero(), Rest(), name="#5")
    third = manager.spawn(Hero(), Rest())
    manager.adopt(Fsm(Hero(), Rest()), "#9")
    fourth = manager.spawn(Hero(), Rest())
    assert [fsm.name for fsm in (first, second, third, fourth)] == ["#1", "#2", "#6", "#10"]


@pytest.mark.parametrize(
    "name",
    ["x1", "#01", "#one", "#\N{ARABIC-INDIC DIGIT ONE}", "#" + "1" * 5000],
    ids=lambda name: ascii(name[:4]),
)
def test_a_name_that_only_resembles_a_generated_one_finds_nothing(manager, name):
    manager.spawn(Hero(), Rest())
    assert manager.get_fsm(Hero, name) is None


def test_a_generated_name_is_found_only_under_its_owner_type(manager):
    fsm = manager.spawn(Hero(), Rest())
    assert (manager.get_fsm(Hero, fsm.name), manager.get_fsm(Monster, fsm.name)) == (fsm, None)


def test_spawn_refuses_an_owner_type_that_is_no_class(manager):
    with refused("owner type cannot be"):
        manager.spawn(Hero(), Rest(), owner_type="Hero")


def test_adopt_refuses_a_name_that_is_no_string(manager):
    with refused("Give a string"):
        manager.adopt(Fsm(Hero(), Rest()), 7)


def test_spawn_can_leave_unstarted_a_machine_whose_default_needs_arguments(manager):
    class Chase(FsmState):
        def on_enter(self, fsm, prey):
            pass

    assert not manager.spawn(Hero(), Chase(), start=False).is_running
    assert not manager.spawn(Hero(), Rest(), start=False).is_running


def test_on_init_sees_the_manager_and_may_destroy_a_spawned_machine(trace, manager):
    seen = []
    trace.once("A.init", lambda fsm: (seen.append(fsm.manager), fsm.destroy()))
    assert manager.spawn(Hero(), trace.state("A")()).is_destroyed
    assert (seen, len(manager)) == ([manager], 0)


def test_a_machine_that_is_being_destroyed_is_not_destroyed_again(trace, manager):
    trace.once("A.destroy", lambda fsm: trace.add(manager.destroy_fsm(fsm)))
    manager.spawn(Hero(), trace.state("A", "on_destroy")()).destroy()
    assert trace.take() == ["A.destroy", False]


def test_a_loop_over_the_manager_skips_machines_destroyed_on_the_way(manager):
    first, second = manager.spawn(Hero(), Rest()), manager.spawn(Hero(), Rest())
    assert [fsm for fsm in manager if not second.destroy()] == [first]


def test_a_manager_says_whether_it_is_shut_down(manager):
    assert manager.is_shut_down is False
    manager.shutdown()
    assert manager.is_shut_down is True


def test_the_error_handler_gets_the_machine_that_raised_until_it_is_unset(trace, manager):
    A, seen = trace.state("A", "on_update on_event"), []
    machines = [manager.spawn(Hero(), A()) for _ in range(3)]
    trace.always("A.update", fail())
    trace.always("A.event", fail())
    manager.error_handler = lambda fsm, error: seen.append(fsm)
    manager.update(1)
    manager.broadcast(1)
    assert seen == machines * 2
    manager.error_handler = None
    with pytest.raises(Boom):
        manager.update(1)


def test_a_managers_observer_sees_an_adopted_machine(manager):
    fsm, seen = Fsm(Hero(), Rest(), Work()), []
    fsm.start()
    manager.observe(lambda change: seen.append(change.target))
    manager.adopt(fsm).change_state(Work)
    assert seen == [Work]


def test_a_managers_observer_cancelled_in_mid_change_is_not_called(trace, manager):
    manager.observe(lambda change: (trace.add("first"), cancel()))
    cancel = manager.observe(lambda change: trace.add("second"))
    manager.spawn(Hero(), Rest()).stop()
    assert trace.take() == ["first", "first"]


@pytest.mark.parametrize("others", [3, 100])
def test_a_destroyed_machine_is_released_by_the_next_frame(manager, others):
    for _ in range(others):
        manager.spawn(Hero(), Work())
    machine = weakref.ref(manager.spawn(Hero(), Work()))
    manager.update(1)
    machine().destroy()
    manager.update(1)
    assert machine() is None


def test_destroyed_machines_do_not_pile_up_in_a_manager_that_runs_no_frame(manager):
    machines = weakref.WeakSet()
    for _ in range(100):
        fsm = manager.spawn(Hero(), Work())
        machines.add(fsm)
        fsm.destroy()
    assert len(machines) < 10
