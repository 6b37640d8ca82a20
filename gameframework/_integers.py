"""What counts as a whole number."""

from numbers import Integral
from typing import SupportsInt, TypeGuard

from ._errors import GameFrameworkError, show


def is_integer(value: object) -> TypeGuard[SupportsInt]:
    """Whether `value` is an integer of Python's or NumPy's, and not a bool."""
    return not isinstance(value, bool) and isinstance(value, Integral)


def check_priority(value: object, where: str) -> int:
    """A transition's priority, as Python's own int."""
    if not isinstance(value, Integral):
        raise GameFrameworkError(f"{where}: priority is {show(value)}. Give a whole number.")
    return int(value)


def check_limit(value: object, what: str, who: str) -> int:
    if not is_integer(value) or int(value) < 1:
        raise GameFrameworkError(
            f"{who}: {what} is {show(value)}. Give a whole number that is 1 or more."
        )
    return int(value)
