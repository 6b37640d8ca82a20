"""Decides which fast paths a machine may take. Whatever alters that calls `retune`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .._definition.chart import Node
    from .fsm import Fsm

FULL_LANE = "full"
NO_SHORTCUTS: dict[object, Node] = {}


def retune(fsm: Fsm[Any]) -> None:
    if fsm._node is None:
        fsm._update_lane, fsm._shortcuts = FULL_LANE, NO_SHORTCUTS
    else:
        fsm._update_lane = None
        fsm._shortcuts = NO_SHORTCUTS if fsm._extras.visit else fsm._chart.shortcuts
