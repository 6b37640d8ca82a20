"""A machine's life: made, started, stopped and destroyed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from .._definition.state import FsmState
from .._errors import GameFrameworkError, is_subclass, show
from . import lookup
from .calls import LOCKED, check_unlocked, settle
from .change import change, leave
from .faults import Errors, blame, refusal
from .lanes import FULL_LANE, NO_SHORTCUTS

if TYPE_CHECKING:
    from .fsm import Fsm


def check_key(owner_type: object, name: object) -> None:
    if not isinstance(owner_type, type):
        raise GameFrameworkError(
            f"An owner type cannot be {show(owner_type)}. Give the owner's class, not an instance."
        )
    if not isinstance(name, str):
        raise GameFrameworkError(
            f"A machine for {owner_type.__name__} cannot be named {show(name)}. Give a string."
        )


def explain_bad_states(
    fsm: Fsm[Any], owner: object, states: Sequence[object]
) -> GameFrameworkError:
    example = "as in Fsm(guard, Idle(), Chase())"
    if owner is None:
        return refusal(fsm, f"the owner is None. Pass the entity that it runs first, {example}.")
    classes = [type(state) for state in states]
    for state, cls in zip(states, classes, strict=True):
        if is_subclass(state, FsmState):
            name = getattr(state, "__name__", "")
            return refusal(
                fsm, f"got the class {name} where an instance is needed. Write {name}()."
            )
        if not is_subclass(cls, FsmState):
            return refusal(
                fsm,
                f"{show(state)} is not a state. Pass instances of FsmState subclasses "
                f"one by one, {example}.",
            )
        if classes.count(cls) > 1:
            return refusal(
                fsm,
                f"got two {cls.__name__} states. States are told apart by class: "
                "drop one, or make a subclass for it.",
            )
    return refusal(fsm, f"has no states. Pass the owner and then at least one, {example}.")


def initialise(fsm: Fsm[Any]) -> None:
    """Run every `on_init`. If one raises, destroy the states before it, and the machine."""
    states, errors = fsm._states, Errors()
    fsm._depth = LOCKED
    for count, state in enumerate(states):
        fsm._initialised = count + 1
        try:
            state.on_init(fsm)
        except BaseException as error:
            errors.append(blame(error, fsm, state, "on_init"))
            fsm._initialised = count
            _tear_down(fsm, errors)
        if fsm._is_destroyed:
            break
    else:
        fsm._initialised = None
    settle(fsm, 0, errors)


def start(
    fsm: Fsm[Any], state: object, args: tuple[object, ...], kwargs: Mapping[str, object]
) -> None:
    check_unlocked(fsm, "start")
    if fsm._state is not None:
        raise refusal(
            fsm,
            f"cannot start: it is already running, in {fsm.current_state_name}. "
            "Use change_state, or stop() it first.",
        )
    node = fsm._chart.default if state is None else lookup.require(fsm, state)
    lookup.check_arguments(fsm, node, args, kwargs)
    fsm._previous = None
    change(fsm, node, args, kwargs)


def start_simply(fsm: Fsm[Any]) -> None:
    """A shortcut through `start`, for a new machine whose chart `starts_simply`."""
    chart = fsm._chart
    fsm._node = node = chart.default
    fsm._state = state = fsm._states[node.index]
    fsm._update_lane = None
    fsm._shortcuts = chart.shortcuts
    fsm._depth = 1
    try:
        state.on_enter(fsm)
    except BaseException as error:
        return settle(fsm, 0, [blame(error, fsm, state, "on_enter")])
    fsm._depth = 0
    if fsm._is_destroyed:
        settle(fsm, 0, [])


def stop(fsm: Fsm[Any]) -> None:
    check_unlocked(fsm, "stop")
    depth, errors = fsm._depth, Errors()
    fsm._depth = depth + LOCKED
    try:
        leave(fsm, True, errors)
        fsm._state, fsm._time = None, 0.0
    finally:
        settle(fsm, depth, errors)


def reset(fsm: Fsm[Any]) -> None:
    check_unlocked(fsm, "reset")
    lookup.check_arguments(fsm, fsm._chart.default, (), {})
    try:
        stop(fsm)
    finally:
        if not fsm._is_destroyed:
            start(fsm, None, (), {})


def destroy(fsm: Fsm[Any]) -> None:
    if fsm._is_destroyed:
        return
    depth, errors = fsm._depth, Errors()
    fsm._depth = depth | LOCKED
    try:
        _tear_down(fsm, errors)
    finally:
        settle(fsm, depth, errors)


def _tear_down(fsm: Fsm[Any], errors: Errors) -> None:
    if fsm._is_destroyed:
        return
    fsm._is_destroyed = True
    fsm._update_lane, fsm._shortcuts = FULL_LANE, NO_SHORTCUTS
    leave(fsm, True, errors)
    # As in C#, on_destroy still sees the last state as current, and the machine in its manager.
    for state in fsm._states[: fsm._initialised]:
        try:
            state.on_destroy(fsm)
        except BaseException as error:
            errors.append(blame(error, fsm, state, "on_destroy"))
    fsm._state, fsm._time = None, 0.0
    if fsm._manager is not None:
        fsm._manager._forget(fsm)
