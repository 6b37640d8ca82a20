"""Updating machines, alone and in a manager."""

import math

import pytest

from gameframework import FsmManager, GameFramework
from tests.support import Hero, Monster, refused


def host(manager, state, names):
    machines = [manager.create_fsm(Hero(), state(), name=name) for name in names]
    for fsm in machines:
        fsm.start()
    return machines


def test_time_in_state_grows_just_before_on_update(trace):
    fsm = trace.started(trace.state("A"))
    trace.always("A.update", lambda fsm: trace.add(fsm.current_state_time))
    fsm.update(0.5)
    fsm.update(0.25, 4)
    fsm.update(0, 1)
    fsm.update(1, real_dt=0)
    assert trace.take() == [
        "A.update(0.5, 0.5)",
        0.5,
        "A.update(0.25, 4)",
        0.75,
        "A.update(0, 1)",
        0.75,
        "A.update(1, 0)",
        1.75,
    ]


def test_a_frame_updates_running_machines_in_creation_order(manager, crowd):
    A = crowd.state("A", "on_update")
    host(manager, A, "z")
    manager.create_fsm(Monster(), A(), name="m").start()
    manager.create_fsm(Hero(), A(), name="unstarted")
    host(manager, A, "a")
    manager.update(1, 2)
    assert crowd.take() == ["z A.update(1, 2)", "m A.update(1, 2)", "a A.update(1, 2)"]


def test_a_machine_made_in_a_frame_waits_for_the_next(manager, crowd):
    A = crowd.state("A", "on_update")
    host(manager, A, "a")
    crowd.once("a A.update", lambda _: host(manager, A, "b"))
    manager.update(1)
    manager.update(2)
    assert crowd.take() == ["a A.update(1, 1)", "a A.update(2, 2)", "b A.update(2, 2)"]


def test_a_machine_replaced_in_a_frame_is_skipped_and_its_replacement_goes_last(manager, crowd):
    A = crowd.state("A", "on_update")
    _, b, _ = host(manager, A, "abc")
    crowd.once("a A.update", lambda _: (b.destroy(), host(manager, A, "b")))
    manager.update(1)
    assert crowd.take() == ["a A.update(1, 1)", "c A.update(1, 1)"]
    manager.update(2)
    assert crowd.take() == ["a A.update(2, 2)", "c A.update(2, 2)", "b A.update(2, 2)"]


def test_a_machine_changed_before_its_turn_updates_its_new_state(manager, crowd):
    A, B = crowd.states("A B", "on_update")
    host(manager, A, "a")
    b = manager.create_fsm(Hero(), A(), B(), name="b")
    b.start()
    crowd.once("a A.update", lambda _: b.change_state(B))
    manager.update(1)
    assert crowd.take() == ["a A.update(1, 1)", "b B.update(1, 1)"]


def test_a_paused_manager_stands_still(manager, crowd):
    (fsm,) = host(manager, crowd.state("A", "on_update"), "a")
    manager.paused = True
    manager.update(1)
    manager.paused = False
    manager.update(2)
    assert (crowd.take(), fsm.current_state_time) == (["a A.update(2, 2)"], 2)


def test_a_managed_machine_refuses_its_own_update(manager, crowd):
    (fsm,) = host(manager, crowd.state("A", "on_update"), ["boss"])
    with refused("boss", "manager"):
        fsm.update(1)
    assert crowd.take() == []


@pytest.fixture(params=["machine", "manager", "framework"])
def driver(request, trace):
    """Something with an `update` that reaches one running machine."""
    fsm = trace.started(trace.state("A"))
    if request.param == "machine":
        return fsm
    game = GameFramework()
    game.get_module(FsmManager).adopt(fsm)
    return game if request.param == "framework" else fsm.manager


def test_update_from_inside_the_same_update_raises_and_the_next_frame_works(trace, driver):
    trace.once("A.update", lambda _: driver.update(5))
    with refused("update"):
        driver.update(1)
    driver.update(2)
    assert trace.take() == ["A.update(1, 1)", "A.update(2, 2)"]


@pytest.mark.parametrize("bad", [-0.1, math.nan, math.inf, -math.inf, "1", [1], 1j])
def test_a_bad_delta_is_refused_before_anything_runs(trace, driver, bad):
    with refused("dt"):
        driver.update(bad, 1)
    with refused("real_dt"):
        driver.update(1, bad)
    trace.once("A.update", lambda fsm: trace.add(fsm.current_state_time))
    driver.update(0)
    assert trace.take() == ["A.update(0, 0)", 0]


def test_none_is_not_a_delta(driver):
    with refused("dt"):
        driver.update(None)


def test_a_hook_may_update_another_lone_machine(trace):
    outer, inner = (trace.started(state) for state in trace.states("A B"))
    trace.once("A.update", lambda _: inner.update(2))
    outer.update(1)
    assert trace.take() == ["A.update(1, 1)", "B.update(2, 2)"]
