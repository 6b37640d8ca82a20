"""Decides which fast paths a machine may take. Whatever alters that calls `retune`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .extras import fade_time_of, script_of
from .tree import active_machines

if TYPE_CHECKING:
    from .._definition.chart import Node
    from .fsm import Fsm

NO_SHORTCUTS: dict[object, Node] = {}


def retune(fsm: Fsm[Any]) -> None:
    """Set the three slots that the fast paths trust.

    `_inline_state`: its frame is that state's `on_update` alone. `_polled_node`: while that node
    is current, its frame is `on_update` and polling. `_shortcuts`: the states that it can change
    to with just one hook on each side.
    """
    node, root, extras = fsm._node, fsm._root, fsm._extras
    if root._depth:
        root._is_unsettled = True  # a shortcut under way must not trust what it knew
    fsm._inline_state, fsm._polled_node, fsm._shortcuts = None, False, NO_SHORTCUTS
    if node is None or root._nap or root._inbox or root._is_destroyed or root._extras.requests:
        return
    if extras.pace or extras.fade or (extras.stack and root._chart.has_locks):
        return
    if node.traits.has_script and not ((script := script_of(fsm)) and script.has_returned):
        return
    if node.is_inline:
        fsm._inline_state = fsm._state
    elif node.is_polled:
        fsm._polled_node = node
    if node.is_direct and not (
        extras.visit or extras.stack or fade_time_of(fsm) or is_observed(root)
    ):
        fsm._shortcuts = fsm._chart.shortcuts


def drop_requests(fsm: Fsm[Any]) -> None:
    """Forget the pending requests that were made of this machine, or that would change it."""
    root = fsm._root
    if root._extras.requests:
        root._extras.requests = tuple(
            each for each in root._extras.requests if not each.concerns(fsm)
        )
        retune_tree(root)


def retune_tree(root: Fsm[Any]) -> None:
    for machine in active_machines(root) if root._extras.children else (root,):
        retune(machine)


def is_observed(root: Fsm[Any]) -> bool:
    return bool(root._extras.observers or (root._manager is not None and root._manager._observers))
