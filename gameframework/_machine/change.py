"""The change of state. Every way of changing state ends up here."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from .._definition.chart import Node
from .._definition.transition import Mode
from . import lookup
from .calls import LOCKED, check_unlocked, settle
from .entering import begin_visit, open_visit
from .extras import Visit
from .faults import Errors, refusal
from .features import stack
from .leaving import end_all_visits, end_visit
from .loops import check_for_loop
from .route import Route, Trigger
from .tree import machine_of

if TYPE_CHECKING:
    from .fsm import Fsm


def shortcut_taking(
    fsm: Fsm[Any], state: Any, args: tuple[object, ...], kwargs: Mapping[str, object]
) -> Node:
    """Like `fsm._shortcuts[state]`, for a call with arguments: the target, or a `KeyError`."""
    node = fsm._chart.nodes[state]
    is_open = fsm._shortcuts and not (kwargs or fsm._root._depth or fsm._chart.has_history)
    if is_open and node.is_direct and len(args) in node.traits.enter.counts:
        return node
    raise KeyError


def change_state(
    fsm: Fsm[Any], state: object, args: tuple[object, ...], kwargs: Mapping[str, object]
) -> None:
    if not (args or kwargs) and isinstance(state, type):
        _, nodes = fsm._chart.candidates(state)
        if len(nodes) == 1 and change_by_shortcut(fsm._root, nodes[0]):
            return
    change(*resolve(fsm, state, args, kwargs))


def change_by_shortcut(root: Fsm[Any], node: Node) -> bool:
    """Hand a change to the machine that holds `node`, if that one can take its shortcut."""
    if root._depth or root._is_destroyed:
        return False
    if root._nap is not None:
        root._nap.wake()
    holder = machine_of(root, node)
    if node.cls not in holder._shortcuts:
        return False
    holder.change_state(node.cls)
    return True


def resolve(
    fsm: Fsm[Any], state: object, args: tuple[object, ...], kwargs: Mapping[str, object]
) -> tuple[Fsm[Any], Route]:
    """Check a call that asks a running machine for a change. Return its pivot and its route."""
    root = fsm._root
    if root._is_destroyed or root._depth >= LOCKED:
        check_unlocked(fsm, "change state")
    node = lookup.require(fsm, state)
    if root._state is None:
        raise refusal(
            fsm, f"cannot change to {node.traits.name}: it is not running. Call start() first."
        )
    return lookup.plan_route(fsm, node, args, kwargs)


def change(pivot: Fsm[Any], route: Route) -> None:
    """Leave the pivot's state, if any, and follow the route to its end, whatever hooks raise."""
    root = pivot._root
    depth = begin_change(root, route.target)
    errors: Errors = []
    try:
        parent = pivot._extras.parent
        if pivot._state is None and parent is not None and parent._extras.visit is not None:
            open_visit(parent, parent._extras.visit, errors, pick=route)
        elif route.mode is Mode.PUSH and type(pivot._state) is not route.target.cls:
            stack.push(pivot, route, errors)
        else:
            root._depth |= LOCKED
            leave = end_all_visits if route.mode is Mode.CHANGE else end_visit
            leave(pivot, False, route.trigger, errors)
            begin_visit(pivot, route, errors)
    finally:
        settle(root, depth, errors)


def put_on_top(
    fsm: Fsm[Any], mode: Mode, state: object, args: tuple[object, ...], kwargs: Mapping[str, object]
) -> None:
    """`push_state` and `replace_state`."""
    pivot, route = resolve(fsm, state, args, kwargs)
    if step := stack.covered_step(pivot, route.target):
        raise refusal(
            fsm,
            f"cannot put {route.target.traits.name} on top: {step.traits.name} is already on the "
            "stack, covered. Pop back to it, or use change_state.",
        )
    route.mode = mode
    change(pivot, route)


def pop_state(fsm: Fsm[Any], trigger: Trigger = None) -> None:
    check_unlocked(fsm, "pop a state")
    pivot, root = stack.machine_to_pop(fsm), fsm._root
    depth = begin_change(root, pivot._chart.nodes[type(pivot._extras.stack[-1].state)])
    errors: Errors = []
    try:
        stack.pop(pivot, trigger, errors)
    finally:
        settle(root, depth, errors)


def open_late(fsm: Fsm[Any], visit: Visit) -> None:
    """Restart a script in a copied machine, which could run no hook when it was made."""
    root = fsm._root
    depth, errors = begin_change(root, fsm._chart.default), Errors()
    try:
        open_visit(fsm, visit, errors)
    finally:
        settle(root, depth, errors)


def finish_shortcut(fsm: Fsm[Any], node: Node, args: tuple[object, ...], errors: Errors) -> None:
    """Take over from the shortcut in `Fsm.change_state` when `on_leave` did something unusual."""
    root = fsm._root
    root._depth = LOCKED | 1
    try:
        end_visit(fsm, False, None, errors)
        begin_visit(fsm, Route(node, args), errors)
    finally:
        settle(root, 0, errors)


def begin_change(root: Fsm[Any], target: Node) -> int:
    """Go one change deeper, unless that is a loop. Return the depth for `settle` to go back to."""
    if root._nap is not None:
        root._nap.wake()
    depth = root._depth
    if depth > 1:
        check_for_loop(root, target, depth)
    root._depth = depth + 1
    return depth
