"""What users' pickles call. They name this module and function, so neither may ever move."""

from importlib import import_module
from typing import Any

from ._errors import SnapshotError, show

FORMAT = 2
"""The version of snapshots and pickles. Raise it, and add a migration, when their shape changes."""

UPDATING = object()
"""What `_is_updating` holds in a frame. Test it with `is`, which is false for any copy."""


def blank(public_name: str) -> Any:
    """An empty instance of an exported class, for `__setstate__` to fill."""
    cls = getattr(import_module("gameframework"), public_name)
    return cls.__new__(cls)


def check_format(version: object, place: str, prefix: str = "") -> int:
    """Return the number of a format that this version reads."""
    if isinstance(version, int | float) and not isinstance(version, bool):
        if version in range(1, FORMAT + 1):
            return int(version)
        fix = "Upgrade gameframework to load it." if version > FORMAT else "The data is damaged."
    else:
        fix = "The data is damaged."
    raise SnapshotError(
        f"{prefix}{place} is {show(version)}, and this version reads 1 to {FORMAT}. {fix}", place
    )
