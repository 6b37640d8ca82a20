"""How deep changes may nest. This module is never compiled, as it must use Python's stack."""

import sys
from collections.abc import Sequence

from ._errors import find_cycle

MAX_NESTED_CHANGES = 100
_RESERVE = 120


def endless_cycle(targets: Sequence[str], depth: int) -> tuple[str, ...]:
    """The loop that a change is part of, or () if it may nest inside `depth` others.

    `targets` are those of the innermost changes, ending with its own.
    """
    # A loop through several machines, or through deep hooks, fills the stack before the count.
    if depth < MAX_NESTED_CHANGES and not _is_stack_nearly_full():
        return ()
    # Named as at the full count, so that the error is the same however deep the caller was.
    return find_cycle(list(targets), ahead=MAX_NESTED_CHANGES - depth)


def _is_stack_nearly_full() -> bool:
    # Frames can be counted quickly, but calls through compiled code use up more than they show.
    try:
        sys._getframe(sys.getrecursionlimit() // 8)
        _recurse(_RESERVE)
    except ValueError:
        return False
    except RecursionError:
        return True
    return False


def _recurse(levels: int) -> None:
    if levels:
        _recurse(levels - 1)
