"""Destroying a machine, and what it lets go of."""

import weakref

import pytest

from gameframework import (
    Fsm,
    FsmDestroyedError,
)
from tests.support import Boom, Hero, Monster, fail, go, refused


def test_destroy_leaves_then_destroys_every_state_in_order_once(trace):
    A, B, C = trace.states("A B C")
    fsm = Fsm(Hero(), A(), B(), C())
    fsm.start(B)
    trace.take()
    fsm.destroy()
    fsm.destroy()
    assert trace.take() == ["B.leave(True)", "A.destroy", "B.destroy", "C.destroy"]


def test_destroying_an_unstarted_machine_leaves_nothing(trace):
    Fsm(Hero(), trace.state("A")()).destroy()
    assert trace.take() == ["A.init", "A.destroy"]


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("A.update", ["A.update(1, 1)", "A.leave(True)"]),
        ("A.leave", ["A.update(1, 1)", "A.leave(False)"]),
        ("B.enter", ["A.update(1, 1)", "A.leave(False)", "B.enter", "B.leave(True)"]),
    ],
)
@pytest.mark.parametrize("managed", [False, True])
def test_a_hook_that_destroys_its_machine_can_still_finish(trace, manager, managed, key, expected):
    A, B = trace.states("A B")
    fsm = trace.started(A, B)
    fsm.set_data("hp", 3)
    if managed:
        manager.adopt(fsm)

    def die(fsm):
        fsm.destroy()
        trace.add((fsm.is_destroyed, type(fsm.owner), fsm.blackboard["hp"]))

    trace.once(key, die)
    trace.once("A.update", go(B))
    (manager if managed else fsm).update(1)
    assert trace.take() == [*expected, "A.destroy", "B.destroy", (True, Hero, 3)]
    with refused(error=FsmDestroyedError):
        _ = fsm.owner


@pytest.mark.parametrize("key", ["A.leave", "A.destroy", "B.destroy"])
def test_destroying_during_teardown_does_nothing(trace, key):
    fsm = trace.started(*trace.states("A B"))
    trace.once(key, lambda fsm: (fsm.destroy(), fsm.owner))
    fsm.destroy()
    assert trace.take() == ["A.leave(True)", "A.destroy", "B.destroy"]


@pytest.mark.parametrize("end", [Fsm.stop, Fsm.reset])
def test_destroying_from_the_on_leave_of_a_stop_enters_nothing(trace, end):
    fsm = trace.started(trace.state("A"))
    trace.once("A.leave", Fsm.destroy)
    end(fsm)
    assert (fsm.is_destroyed, trace.take()) == (True, ["A.leave(True)", "A.destroy"])


def test_destroying_from_on_init_destroys_what_was_initialised_and_registers_nothing(
    trace, manager
):
    A, B, C = trace.states("A B C")
    trace.once("B.init", Fsm.destroy)
    fsm = manager.create_fsm(Hero(), A(), B(), C())
    assert trace.take() == ["A.init", "B.init", "A.destroy", "B.destroy"]
    assert (fsm.is_destroyed, manager.count) == (True, 0)


def test_a_destroyed_machines_owner_stays_readable_until_the_frame_ends(trace, manager):
    A, B = trace.states("A B", "on_update")
    manager.spawn(Hero(), A())
    victim = manager.spawn("orc", B())
    trace.once("A.update", lambda _: (victim.destroy(), trace.add(victim.owner)))
    manager.update(1)
    assert trace.take() == ["A.update(1, 1)", "orc"]
    with refused(error=FsmDestroyedError):
        _ = victim.owner


@pytest.mark.usefixtures("no_collector")
@pytest.mark.parametrize("where", ["outside", "frame", "failing frame", "shutdown"])
def test_reference_counting_alone_frees_the_owner_and_the_blackboard(trace, manager, where):
    hero, loot = Hero(), Monster()
    fsm = hero.fsm = manager.spawn(hero, trace.state("A")())
    fsm.set_data("loot", loot)
    references = weakref.ref(hero), weakref.ref(loot)
    del hero, loot
    manager.update(1)
    if where == "outside":
        fsm.destroy()
    elif where == "shutdown":
        manager.shutdown()
    elif where == "frame":
        trace.once("A.update", Fsm.destroy)
        manager.update(1)
    else:
        trace.once("A.update", lambda fsm: (fsm.destroy(), fail()()))
        with pytest.raises(Boom):
            manager.update(1)
    assert [reference() for reference in references] == [None, None]


@pytest.mark.parametrize(
    "use",
    [
        lambda fsm, A: fsm.owner,
        lambda fsm, A: fsm.blackboard,
        lambda fsm, A: fsm.start(A),
        lambda fsm, A: fsm.start(),
        lambda fsm, A: fsm.change_state(A),
        lambda fsm, A: fsm.stop(),
        lambda fsm, A: fsm.reset(),
        lambda fsm, A: fsm.update(1),
        lambda fsm, A: fsm.set_data("hp", 1),
        lambda fsm, A: fsm.call_on_leave(print),
    ],
)
def test_a_destroyed_machine_refuses_to_be_used(trace, use):
    A = trace.state("A")
    fsm = trace.started(A, name="boss")
    fsm.destroy()
    with refused("boss", "destroyed", error=FsmDestroyedError):
        use(fsm, A)


def test_a_change_is_refused_from_the_moment_of_destruction(trace):
    A = trace.state("A")
    fsm = trace.started(A)
    trace.once("A.update", lambda fsm: (fsm.destroy(), fsm.change_state(A)))
    with refused(error=FsmDestroyedError):
        fsm.update(1)
    assert trace.take() == ["A.update(1, 1)", "A.leave(True)", "A.destroy"]


def test_a_destroyed_machine_still_says_what_it_is(trace):
    A = trace.state("A")
    fsm = trace.started(A, name="boss")
    fsm.destroy()
    assert isinstance(fsm, Fsm)
    assert (fsm.is_destroyed, fsm.is_running, fsm.is_in(A)) == (True, False, False)
    assert (fsm.current_state, fsm.current_state_name) == (None, None)
    assert (fsm.name, fsm.full_name, fsm.owner_type) == ("boss", "Hero.boss", Hero)
    assert "boss" in repr(fsm)


def test_a_stale_handle_never_touches_the_machine_that_took_its_name(trace, manager):
    A = trace.state("A")
    stale = manager.create_fsm(Hero(), A(), name="boss")
    stale.destroy()
    heir = manager.create_fsm(Hero(), A(), name="boss")
    trace.take()
    stale.destroy()
    assert manager.destroy_fsm(stale) is False
    assert (manager.get_fsm(Hero, "boss"), trace.take()) == (heir, [])


class Watchman:
    def sees(self, _):
        return False


def test_an_owner_that_observes_its_machine_and_keeps_the_cancel_is_freed(trace, no_collector):
    fsm = Fsm(owner := Watchman(), trace.state("A")())
    owner.cancel = fsm.observe(owner.sees)
    owner = weakref.ref(owner)
    fsm.destroy()
    assert owner() is None


@pytest.mark.parametrize("then", ["nothing", "another edit", "a refused edit"])
def test_an_owner_whose_method_was_added_as_a_guard_is_freed(trace, no_collector, then):
    A, B, Stranger = trace.states("A B Stranger")
    fsm = Fsm(owner := Watchman(), A(), B())
    fsm.add_transition(A, B, when=owner.sees)
    if then == "another edit":
        fsm.remove_transition(A, B)
    elif then == "a refused edit":
        with refused("Stranger"):
            fsm.add_transition(B, Stranger, after=1)
    owner = weakref.ref(owner)
    fsm.destroy()
    assert owner() is None


def test_on_destroy_sees_the_last_state_and_its_time(trace):
    A, B = trace.states("A B", "on_destroy")
    fsm = trace.started(A, B)
    fsm.update(2)
    trace.once("B.destroy", lambda fsm: trace.add((fsm.current_state_name, fsm.current_state_time)))
    fsm.destroy()

    assert trace.take() == ["A.destroy", "B.destroy", ("A", 2)]
