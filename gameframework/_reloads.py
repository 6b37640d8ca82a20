"""The flags and lists through which hot reload reaches the rest of the library."""

from typing import Any
from weakref import WeakValueDictionary

_count = 0

is_reloading = False
"""True while a module is run again, and repeats what it did when it was imported."""

unfinished: set[object] = set()
"""The root machines that have new code, while hooks run for the states that they gain or lose."""

tracked: WeakValueDictionary[int, Any] | None = None
"""Managers, lone machines, batches and blueprints by id. None until a game uses `reloading`."""


def track(value: object) -> None:
    if tracked is not None:
        tracked[id(value)] = value


def reload_count() -> int:
    """How often running code has been replaced, so that older checkpoints can be refused."""
    return _count


def count_reload() -> None:
    """Call this once a reload, or the replacement of a blueprint, has taken effect."""
    global _count
    _count += 1
