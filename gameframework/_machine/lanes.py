"""Decides which fast paths a machine may take. Whatever alters that calls `retune`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .tree import active_machines

if TYPE_CHECKING:
    from .._definition.chart import Node
    from .fsm import Fsm

NO_SHORTCUTS: dict[object, Node] = {}


def retune(fsm: Fsm[Any]) -> None:
    """Set the three slots that the fast paths trust.

    `_is_quiet`: its frame needs no `update_tree`. `_inline_state`: its frame is that state's
    `on_update` alone. `_shortcuts`: the states it can change to with one hook each side.
    """
    node, root = fsm._node, fsm._root
    if root._depth:
        root._is_unsettled = True  # a shortcut under way must not trust what it knew
    if node is None or not node.is_simple or root._inbox or root._is_destroyed:
        fsm._is_quiet, fsm._inline_state, fsm._shortcuts = False, None, NO_SHORTCUTS
        return
    fsm._is_quiet = True
    fsm._inline_state = fsm._state if node.is_inline else None
    is_involved = fsm._extras.visit is not None or is_observed(root)
    fsm._shortcuts = NO_SHORTCUTS if is_involved else fsm._chart.shortcuts


def retune_tree(root: Fsm[Any]) -> None:
    for machine in active_machines(root):
        retune(machine)


def is_observed(root: Fsm[Any]) -> bool:
    return bool(root._extras.observers or (root._manager is not None and root._manager._observers))
