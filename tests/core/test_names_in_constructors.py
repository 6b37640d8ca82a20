"""A state's constructor may make machines in the manager that is making its own."""

from gameframework import Blueprint, FsmState
from tests.support import Hero, refused


class Pet(FsmState): ...


def test_each_spawned_machine_gets_its_own_name(manager):
    class Boss(FsmState):
        def __init__(self):
            self.pet = manager.spawn(Hero(), Pet())

    boss = manager.spawn(Hero(), Blueprint(Boss))
    machines = [boss.current_state.pet, boss, manager.spawn(Hero(), Pet())]
    assert list(manager) == machines
    assert [fsm.name for fsm in machines] == ["#1", "#2", "#3"]


def test_a_name_that_the_constructor_took_is_refused(manager):
    pets = []

    class Boss(FsmState):
        def __init__(self):
            pets.append(manager.create_fsm(Hero(), Pet(), name="Rex"))

    with refused("already exists"):
        manager.create_fsm(Hero(), Blueprint(Boss), name="Rex")
    assert list(manager) == pets


def test_a_manager_that_the_constructor_shut_down_takes_no_machine(manager):
    class Last(FsmState):
        def __init__(self):
            manager.shutdown()

    with refused("it is shut down"):
        manager.spawn(Hero(), Blueprint(Last))
    assert list(manager) == []
