"""What counts as a whole number."""

from numbers import Integral
from typing import SupportsInt, TypeGuard


def is_integer(value: object) -> TypeGuard[SupportsInt]:
    """Whether `value` is an integer of Python's or NumPy's, and not a bool."""
    return not isinstance(value, bool) and isinstance(value, Integral)
