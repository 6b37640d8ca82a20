"""How deep changes may nest. This module is never compiled, as it must use Python's stack."""

import sys

MAX_NESTED_CHANGES = 100
_RESERVE = 120


def is_stack_nearly_full() -> bool:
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
