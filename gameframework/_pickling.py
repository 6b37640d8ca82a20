"""What users' pickles call. They name this module and function, so neither may ever move."""

from importlib import import_module
from typing import Any

from ._errors import SnapshotError, show

FORMAT = 1
"""The version of snapshots and pickles. Raise it, and add a migration, when their shape changes."""


def blank(public_name: str) -> Any:
    """An empty instance of an exported class, for `__setstate__` to fill."""
    return object.__new__(getattr(import_module("gameframework"), public_name))


def check_format(version: object, place: str, prefix: str = "") -> None:
    if isinstance(version, bool) or not isinstance(version, int | float) or version != FORMAT:
        is_newer = isinstance(version, int | float) and version > FORMAT
        mend = "Upgrade gameframework to load it." if is_newer else "The data is damaged."
        raise SnapshotError(
            f"{prefix}{place} is {show(version)}, and this version reads {FORMAT}. {mend}", place
        )
