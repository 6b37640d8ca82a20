import pytest

from gameframework import Blueprint, Fsm, function_state, make_state
from tests.support import Boom, Hero, destroy, fail, go, refused


def test_a_function_becomes_a_state_of_its_name_that_gets_game_time(trace):
    @function_state
    def idle(fsm, dt):
        trace.add(dt)

    fsm = trace.run(Blueprint(idle))
    fsm.update(0.5, 2.0)
    assert (trace.take(), fsm.current_state_name, fsm.find_state("idle")) == ([0.5], "idle", idle)


def test_callbacks_become_hooks_and_on_enter_takes_arguments(trace):
    Bare = make_state("Bare")
    Chase = make_state(
        "Chase",
        on_enter=lambda fsm, target, *, speed: trace.add((target, speed)),
        on_update=lambda fsm, dt: trace.add(dt),
        on_leave=lambda fsm: trace.add("left"),
    )
    fsm = trace.started(Bare, Chase)
    fsm.change_state(Chase, "orc", speed=2)
    fsm.update(0.5)
    fsm.change_state(Bare)
    assert trace.take() == [("orc", 2), 0.5, "left"]


def test_callbacks_may_change_state_destroy_and_raise(trace):
    Last = make_state("Last", on_enter=destroy, on_leave=lambda fsm: trace.add("left"))
    First = make_state("First", on_update=lambda fsm, dt: go(Last)(fsm), on_leave=fail())
    fsm = trace.started(First, Last)
    with pytest.raises(Boom, match="First"):
        fsm.update(1)
    assert (trace.take(), fsm.is_destroyed) == (["left"], True)


def test_a_transition_to_a_callback_that_needs_arguments_is_refused(trace):
    Idle, Chase = make_state("Idle"), make_state("Chase", on_enter=lambda fsm, target: None)
    with refused("Chase", "target"):
        trace.started(Idle, Chase).add_transition(Idle, Chase)


async def asynchronous(fsm, dt): ...


def generator(fsm, dt):
    yield


@pytest.mark.parametrize(
    ("hook", "callback"),
    [
        ("on_enter", lambda: None),
        ("on_update", lambda fsm: None),
        ("on_update", lambda fsm, dt, real_dt: None),
        ("on_update", asynchronous),
        ("on_update", generator),
        ("on_leave", lambda fsm, is_shutdown: None),
        ("on_leave", 3),
    ],
)
def test_a_wrong_callback_is_refused_by_name(hook, callback):
    with refused("Idle", hook):
        Fsm(Hero(), make_state("Idle", **{hook: callback})())
