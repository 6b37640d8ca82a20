"""A machine's life: initialised, started, stopped and destroyed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from .._definition.state import FsmState
from . import lookup, tree
from .calls import LOCKED, check_is_root, check_unlocked, settle, wake
from .change import begin_change, change
from .entering import begin_visit
from .extras import NO_EXTRAS, own_extras
from .faults import Errors, blame, blame_entry, refusal
from .leaving import halt
from .route import NO_KWARGS

if TYPE_CHECKING:
    from .fsm import Fsm


def initialise(root: Fsm[Any]) -> None:
    """Run every `on_init`. If one raises, destroy the states before it, and the machine."""
    errors: Errors = []
    root._depth = LOCKED
    extras = own_extras(root)
    extras.awaiting_init = waiting = tree.all_states(root)[::-1]
    while waiting and not root._is_destroyed:
        machine, state = pair = waiting.pop()
        try:
            state.on_init(machine)
        except BaseException as error:
            errors.append(blame(error, machine, state, "on_init"))
            waiting.append(pair)
            _tear_down(root, errors)
    extras.awaiting_init = None
    if extras == NO_EXTRAS:
        root._extras = NO_EXTRAS  # to save the memory
    settle(root, 0, errors)


def start(
    fsm: Fsm[Any], state: object, args: tuple[object, ...], kwargs: Mapping[str, object]
) -> None:
    check_is_root(fsm, "start")
    check_unlocked(fsm, "start")
    if fsm._state is not None:
        raise refusal(
            fsm,
            f"cannot start: it is already running, in {fsm.current_state_name}. "
            "Use change_state, or stop() it first.",
        )
    node = fsm._chart.default if state is None else lookup.require(fsm, state)
    pivot, route = lookup.plan_route(fsm, node, args, kwargs)
    fsm._inbox = None  # another thread's post may have crossed with the stop
    change(pivot, route)


def start_simply(fsm: Fsm[Any]) -> None:
    """A shortcut through `start`, for a new, unobserved machine whose chart `starts_simply`."""
    chart = fsm._chart
    fsm._node = node = chart.default
    fsm._state = state = fsm._states[node.index]
    if node.is_inline:
        fsm._inline_state = state
    elif node.is_polled:
        fsm._polled_node = node
    fsm._shortcuts = chart.shortcuts
    fsm._depth = 1
    try:
        state.on_enter(fsm)
    except BaseException as error:
        fsm._depth = 0
        return settle(fsm, 0, [blame_entry(error, fsm, state)])
    fsm._depth = 0
    if fsm._is_unsettled:
        settle(fsm, 0, [])


def stop(root: Fsm[Any]) -> None:
    check_is_root(root, "stop")
    check_unlocked(root, "stop")
    wake(root)
    depth, errors = root._depth, Errors()
    root._depth = depth | LOCKED
    try:
        halt_tree(root, errors)
    finally:
        settle(root, depth, errors)


def reset(root: Fsm[Any]) -> None:
    check_is_root(root, "reset")
    check_unlocked(root, "reset")
    _, route = lookup.plan_route(root, root._chart.default, (), NO_KWARGS)
    depth, errors = begin_change(root, route.target), Errors()
    root._depth |= LOCKED
    try:
        halt_tree(root, errors)
        for machine in tree.all_machines(root):
            if machine._extras.history is not None:
                machine._extras.history = None
        begin_visit(root, route, errors)
    finally:
        settle(root, depth, errors)


def halt_tree(root: Fsm[Any], errors: Errors) -> None:
    halt(root, True, None, errors)
    root._inbox = None
    if root._extras.queue is not None:
        root._extras.queue.waiting.clear()


def destroy(root: Fsm[Any]) -> None:
    if root._is_destroyed:
        return
    depth, errors = root._depth, Errors()
    root._depth = depth | LOCKED
    try:
        _tear_down(root, errors)
    finally:
        settle(root, depth, errors)


def _tear_down(root: Fsm[Any], errors: Errors) -> None:
    if root._is_destroyed:
        return
    root._is_destroyed = root._is_unsettled = True
    wake(root)
    last_state, last_time = root._state, root._time
    halt_tree(root, errors)
    # As in C#, on_destroy still sees the last state as current, and the machine in its manager.
    root._state, root._time = last_state, last_time
    states = tree.all_states(root) if root._chart.has_destroy else []
    if root._extras.awaiting_init:
        unready = {(id(machine), id(state)) for machine, state in root._extras.awaiting_init}
        states = [pair for pair in states if (id(pair[0]), id(pair[1])) not in unready]
    destroy_states(states, errors)
    root._state, root._time = None, 0.0
    if root._manager is not None:
        root._manager._forget(root)


def destroy_states(states: list[tuple[Fsm[Any], FsmState[Any]]], errors: Errors) -> None:
    for machine, state in states:
        try:
            state.on_destroy(machine)
        except BaseException as error:
            errors.append(blame(error, machine, state, "on_destroy"))
