"""Tells which build is running. This module is one of those that mypyc compiles."""

from types import FunctionType
from typing import Final


def _probe() -> None:
    """Compiled, this is a built-in function and not a `FunctionType`."""


COMPILED: Final = not isinstance(_probe, FunctionType)
"""True in the compiled build, and False in the pure Python one."""
