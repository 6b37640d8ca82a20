"""Detects infinite loops of state changes, of events or of refused waits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count
from typing import Final
from weakref import ref

from .._definition.chart import Node
from .._errors import TransitionLoopError, find_cycle, show
from .._recursion import endless_cycle
from .errors import label
from .machine import Machine, own_features

MAX_CHAINED_EVENTS: Final = 10_000
MAX_IN_A_FRAME: Final = 10_000
_MAX_REFUSED_WAITS: Final = 1_000


def check_for_loop(root: Machine, target: Node, depth: int) -> None:
    features = own_features(root)
    features.trail = (*features.trail[: depth - 2], target.traits.name)
    if cycle := endless_cycle(features.trail, depth):
        raise TransitionLoopError(
            f"{label(root)}: infinite transition loop: "
            f"{' -> '.join((*cycle, cycle[0]))}. Make one of these changes from on_update, "
            "not on_enter, or drop immediate=True from one.",
            cycle,
        )


def is_loop_of_refusals(machine: Machine) -> bool:
    """Count a refused wait. Return True if a script must be catching the error and trying again."""
    moment = ref(machine), machine._root._changes, machine._root._ticks
    return next(_count_refusals(moment)) % _MAX_REFUSED_WAITS == 0


@lru_cache(maxsize=1)
def _count_refusals(moment: object) -> Iterator[int]:
    return count(1)


def event_loop_error(root: Machine, events: Iterable[object]) -> TransitionLoopError:
    cycle = find_cycle(
        [show(each) if isinstance(each, str | int) else type(each).__name__ for each in events]
    )
    return TransitionLoopError(
        f"{label(root)}: infinite loop of events: {' -> '.join((*cycle, cycle[0]))}. "
        "Use fsm.post for one of them, which waits for the next frame.",
        cycle,
    )


def overrun_error(machine: Machine, what: str, name: str) -> TransitionLoopError:
    return TransitionLoopError(
        f"{label(machine)}: {what} more than {MAX_IN_A_FRAME:,} times in one frame. "
        "Make its time longer, or cap the frame with GameFramework's max_delta.",
        (name,),
    )


def instant_loop_error(root: Machine, entered: Node) -> TransitionLoopError:
    name = entered.traits.name
    return TransitionLoopError(
        f"{label(root)}: with carry_time, it changed state more than {MAX_IN_A_FRAME:,} times "
        f"while no time passed, last to {name}. A state that is DONE when it is entered is left "
        "at once. Make its script wait, or give the transition an after=.",
        (name,),
    )
