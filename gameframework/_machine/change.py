"""The change of state. Every way of changing state ends up here."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from .._definition.chart import Node
from .._errors import TransitionLoopError, find_cycle
from . import lookup
from .calls import LOCKED, check_unlocked, settle
from .extras import own_extras
from .faults import Errors, blame, label, refusal
from .lanes import retune

if TYPE_CHECKING:
    from .fsm import Fsm

MAX_NESTED_CHANGES = 100


def resolve(
    fsm: Fsm[Any], state: object, args: tuple[object, ...], kwargs: Mapping[str, object]
) -> Node:
    """Check a call that asks a running machine for a change, and return its target."""
    check_unlocked(fsm, "change state")
    node = lookup.require(fsm, state)
    if fsm._state is None:
        raise refusal(
            fsm, f"cannot change to {node.traits.name}: it is not running. Call start() first."
        )
    lookup.check_arguments(fsm, node, args, kwargs)
    return node


def change(
    fsm: Fsm[Any], node: Node, args: tuple[object, ...], kwargs: Mapping[str, object]
) -> None:
    """Leave the current state, if any, and enter `node`, whatever the hooks raise."""
    depth = fsm._depth
    if depth > 1:
        _check_for_loop(fsm, node, depth)
    errors: Errors = []
    try:
        fsm._depth = depth + LOCKED
        leave(fsm, False, errors)
        arrive(fsm, node, args, kwargs, depth, errors)
    finally:
        settle(fsm, depth, errors)


def leave(fsm: Fsm[Any], is_shutdown: bool, errors: Errors) -> None:
    """End the current visit. Each step is struck off before it runs, so that a hook which
    destroys the machine in the middle has the rest run, and none twice."""
    state = fsm._state
    if fsm._node is not None and state is not None:
        fsm._previous, fsm._node = fsm._node, None
        retune(fsm)
        try:
            state.on_leave(fsm, is_shutdown)
        except BaseException as error:
            errors.append(blame(error, fsm, state, "on_leave"))
    visit = fsm._extras.visit
    if visit is not None:
        while visit.on_leave:
            try:
                visit.on_leave.pop()()
            except BaseException as error:
                errors.append(blame(error, fsm, state, "call_on_leave"))
        if fsm._extras.visit is visit:
            fsm._extras.visit = None


def arrive(
    fsm: Fsm[Any],
    node: Node,
    args: tuple[object, ...],
    kwargs: Mapping[str, object],
    depth: int,
    errors: Errors,
) -> None:
    if fsm._is_destroyed:
        return
    fsm._depth = depth + 1
    fsm._node = node
    fsm._state = state = fsm._states[node.index]
    fsm._time = 0.0
    retune(fsm)
    try:
        state.on_enter(fsm, *args, **kwargs)
    except BaseException as error:
        errors.append(blame(error, fsm, state, "on_enter"))


def finish_shortcut(fsm: Fsm[Any], node: Node, depth: int, errors: Errors) -> None:
    """Take over from the shortcut in `Fsm.change_state` when `on_leave` did something unusual."""
    try:
        leave(fsm, False, errors)
        arrive(fsm, node, (), {}, depth, errors)
    finally:
        settle(fsm, depth, errors)


def _check_for_loop(root: Fsm[Any], node: Node, depth: int) -> None:
    extras = own_extras(root)
    extras.trail = (*extras.trail[: depth - 2], node.traits.name)
    if depth >= MAX_NESTED_CHANGES or _is_stack_nearly_full():
        cycle = find_cycle(list(extras.trail))
        raise TransitionLoopError(
            f"{label(root)}: changes of state keep setting each other off: "
            f"{' -> '.join((*cycle, cycle[0]))}. Make one of them from on_update, not on_enter.",
            cycle,
        )


def _is_stack_nearly_full() -> bool:
    # A loop through several machines, or through deep hooks, fills the stack before the count.
    try:
        sys._getframe(sys.getrecursionlimit() - 120)
    except ValueError:
        return False
    return True
