"""Notices changes of state that set each other off without end."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from .._definition.chart import Node
from .._errors import TransitionLoopError, find_cycle
from .extras import own_extras
from .faults import label

if TYPE_CHECKING:
    from .fsm import Fsm

MAX_NESTED_CHANGES = 100


def check_for_loop(root: Fsm[Any], node: Node, depth: int) -> None:
    extras = own_extras(root)
    extras.trail = (*extras.trail[: depth - 2], node.traits.name)
    if depth >= MAX_NESTED_CHANGES or is_stack_nearly_full():
        cycle = find_cycle(list(extras.trail))
        raise TransitionLoopError(
            f"{label(root)}: changes of state keep setting each other off: "
            f"{' -> '.join((*cycle, cycle[0]))}. Make one of them from on_update, not on_enter.",
            cycle,
        )


def is_stack_nearly_full() -> bool:
    # A loop through several machines, or through deep hooks, fills the stack before the count.
    try:
        sys._getframe(max(sys.getrecursionlimit() - 120, 0))
    except ValueError:
        return False
    return True
