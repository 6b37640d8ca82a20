"""The manager's registry, and what may own a machine."""

import pytest

from gameframework import (
    Blackboard,
    Fsm,
    FsmManager,
    FsmState,
    GameFramework,
    Variable,
)
from tests.support import Hero, Monster, fail, refused


class Idle(FsmState): ...


class Knight(Hero): ...


class Untouchable:
    __slots__ = ()
    __hash__ = __eq__ = __bool__ = __len__ = __setattr__ = fail(AssertionError)


@pytest.mark.parametrize("make", [list, dict, int, str, bool, object, Untouchable])
def test_any_object_can_own_machines(trace, manager, make):
    owner = make()
    A = trace.state("A", "on_update")
    machines = [manager.spawn(owner, A()), manager.spawn(owner, A())]
    manager.update(1)
    assert [fsm.owner is owner for fsm in manager.get_all_fsms(make)] == [True, True]
    assert [manager.destroy_fsm(fsm) for fsm in machines] == [True, True]
    assert trace.take() == ["A.update(1, 1)"] * 2


def test_none_cannot_own_a_machine(manager):
    for make in (Fsm, manager.create_fsm, manager.spawn):
        with refused("owner", "None"):
            make(None, Idle())


@pytest.mark.parametrize("options", [{"name": 3}, {"owner_type": "Hero"}, {"owner_type": Hero()}])
def test_a_bad_name_or_owner_type_is_refused(trace, manager, options):
    for make in (Fsm, manager.create_fsm):
        with refused("name" if "name" in options else "owner"):
            make(Hero(), trace.state("A")(), **options)
    assert trace.take() == []


def test_machines_are_keyed_by_owner_type_and_name(manager):
    hero = manager.create_fsm(Hero(), Idle())
    boss = manager.create_fsm(Hero(), Idle(), name="boss")
    monster = manager.create_fsm(Monster(), Idle(), name="boss")
    assert [
        manager.get_fsm(Hero),
        manager.get_fsm(Hero, "boss"),
        manager.get_fsm(Monster, "boss"),
    ] == [hero, boss, monster]
    assert (manager.has_fsm(Hero), manager.has_fsm(Monster), manager.get_fsm(Monster)) == (
        True,
        False,
        None,
    )
    assert (manager.count, list(manager)) == (3, [hero, boss, monster])
    assert (hero.manager, hero.is_running) == (manager, False)


def test_owner_type_files_a_machine_under_a_base_class(manager):
    fsm = manager.create_fsm(Knight(), Idle(), owner_type=Hero)
    spawned = manager.spawn(Knight(), Idle(), owner_type=Hero)
    assert (manager.get_fsm(Hero), manager.get_fsm(Knight), fsm.owner_type) == (fsm, None, Hero)
    assert manager.get_fsm(Hero, spawned.name) is spawned


def test_get_all_fsms_includes_subclasses_but_get_fsm_does_not(manager):
    knight, monster, hero = (
        manager.create_fsm(cls(), Idle(), name=cls.__name__) for cls in (Knight, Monster, Hero)
    )
    assert list(manager.get_all_fsms()) == [knight, monster, hero]
    assert list(manager.get_all_fsms(Hero)) == [knight, hero]
    assert manager.get_fsm(Hero, "Knight") is None


def test_a_duplicate_key_is_refused_before_on_init_and_points_to_spawn(trace, manager):
    first = manager.create_fsm(Hero(), Idle(), name="boss")
    with refused("Hero", "boss", "spawn"):
        manager.create_fsm(Hero(), trace.state("A")(), name="boss")
    assert (trace.take(), list(manager)) == ([], [first])


def test_a_key_taken_during_on_init_is_not_overwritten(trace, manager):
    trace.once("A.init", lambda _: manager.create_fsm(Hero(), Idle()))
    with refused("spawn"):
        manager.create_fsm(Hero(), trace.state("A")())
    assert manager.count <= 1


@pytest.mark.parametrize("method", ["has_fsm", "get_fsm", "get_all_fsms", "destroy_fsm"])
@pytest.mark.parametrize("wrong", [Hero(), "Hero", []])
def test_a_lookup_needs_a_class(manager, method, wrong):
    with refused():
        getattr(manager, method)(wrong)


def test_spawn_starts_the_default_state_unless_told_not_to(trace, manager):
    A, B = trace.states("A B")
    manager.spawn(Hero(), A(), B())
    manager.spawn(Hero(), B(), start=False)
    assert trace.take() == ["A.init", "B.init", "A.enter", "B.init"]


def test_a_spawned_machine_is_registered_by_the_time_it_enters(trace, manager):
    trace.once("A.enter", lambda fsm: trace.add(fsm.manager.get_fsm(Hero, fsm.name)))
    fsm = manager.spawn(Hero(), trace.state("A", "on_enter")())
    assert trace.take() == ["A.enter", fsm]


def test_a_spawn_that_cannot_start_registers_nothing(manager):
    class Chase(FsmState):
        def on_enter(self, fsm, target): ...

    with refused("Chase", "target"):
        manager.spawn(Hero(), Chase())
    assert manager.count == 0


def generated_names(manager):
    names = []
    for _ in range(5):
        fsm = manager.spawn(Hero(), Idle())
        names.append(fsm.name)
        assert manager.destroy_fsm(Hero, fsm.name)
    return names


def test_generated_names_are_deterministic_and_never_reused():
    names = generated_names(FsmManager())
    assert names == generated_names(FsmManager())
    assert len(set(names)) == 5


def test_a_generated_name_cannot_be_taken_twice(manager):
    fsm = manager.spawn(Hero(), Idle())
    with refused():
        manager.create_fsm(Hero(), Idle(), name=fsm.name)
    assert list(manager) == [fsm]


def test_adopt_hosts_a_machine_as_it_is(trace, manager):
    A = trace.state("A")
    named, renamed, unnamed = (trace.started(A, name=name) for name in ("boss", "old", ""))
    assert manager.adopt(named) is named
    manager.adopt(renamed, "new")
    manager.adopt(unnamed)
    manager.update(1)
    assert trace.take() == ["A.update(1, 1)"] * 3
    assert (named.name, renamed.name, named.manager) == ("boss", "new", manager)
    assert unnamed.name
    assert [manager.get_fsm(Hero, fsm.name) for fsm in manager] == [named, renamed, unnamed]


def test_adopting_under_a_taken_name_changes_nothing(manager):
    manager.create_fsm(Hero(), Idle(), name="boss")
    fsm = Fsm(Hero(), Idle(), name="old")
    with refused("boss"):
        manager.adopt(fsm, "boss")
    assert (fsm.name, fsm.manager, manager.count) == ("old", None, 1)


def test_adopt_refuses_managed_and_destroyed_machines_and_other_things(manager):
    dead = Fsm(Hero(), Idle())
    dead.destroy()
    for wrong in (FsmManager().spawn(Hero(), Idle()), dead, Hero()):
        with refused():
            manager.adopt(wrong)
    assert manager.count == 0


def test_destroy_fsm_says_whether_it_destroyed_one(manager):
    fsm = manager.create_fsm(Hero(), Idle())
    assert [manager.destroy_fsm(Hero), manager.destroy_fsm(Hero)] == [True, False]
    assert (fsm.is_destroyed, manager.count) == (True, 0)


def test_destroy_fsm_keeps_another_managers_machine(manager):
    own, foreign = (host.create_fsm(Hero(), Idle()) for host in (manager, FsmManager()))
    assert manager.destroy_fsm(foreign) is False
    assert (own.is_destroyed, foreign.is_destroyed) == (False, False)


def test_machines_can_be_destroyed_while_iterating(manager):
    for _ in range(3):
        manager.spawn(Hero(), Idle())
    for fsm in manager:
        fsm.destroy()
    assert manager.count == 0


def test_shutdown_from_a_hook_destroys_all_in_order_and_ends_the_frame(trace, manager):
    for state in trace.states("A B", "on_update on_leave on_destroy"):
        manager.spawn(Hero(), state())
    trace.once("A.update", lambda _: manager.shutdown())
    manager.update(1)
    assert trace.take() == [
        "A.update(1, 1)",
        "A.leave(True)",
        "A.destroy",
        "B.leave(True)",
        "B.destroy",
    ]


def test_a_shut_down_manager_refuses_machines_and_ignores_update(trace, manager):
    manager.shutdown()
    manager.shutdown()
    manager.update(1)
    for make in (manager.create_fsm, manager.spawn):
        with refused("shut"):
            make(Hero(), trace.state("A")())
    with refused("shut"):
        manager.adopt(Fsm(Hero(), Idle()))
    assert (trace.take(), manager.count) == ([], 0)


def test_a_shutdown_during_on_init_leaves_no_machine_behind(trace, manager):
    trace.once("A.init", lambda _: manager.shutdown())
    with refused("shut"):
        manager.spawn(Hero(), trace.state("A")())
    assert (trace.take(), manager.count) == (["A.init", "A.destroy"], 0)


def test_the_librarys_objects_are_truthy_even_when_empty():
    assert all(
        [FsmManager(), Blackboard(), GameFramework(), Fsm(0, Idle()), Idle(), Variable("hp")]
    )


@pytest.mark.parametrize("wrong", [3, lambda error: None])
def test_an_error_handler_must_take_a_machine_and_an_error(manager, wrong):
    with refused("error_handler"):
        manager.error_handler = wrong


def test_none_is_not_a_name_for_a_managed_machine(trace, manager):
    with refused("name", "None"):
        manager.create_fsm(Hero(), trace.state("A")(), name=None)
