"""Checks on amounts of time."""

from math import inf
from numbers import Real
from typing import Final, cast

from ._errors import GameFrameworkError, show

SHORTEST_PERIOD: Final = 1e-30
"""The clock would take a shorter one for 0."""


def is_amount(value: object) -> bool:
    """A fast check of the usual case, for callers whose error text takes time to make."""
    return type(value) is float and 0.0 <= value < inf


def check_amount(value: object, what: str, who: object) -> float:
    """Return `value` as a float, or raise unless it is a finite number of at least 0."""
    if is_amount(value):
        return cast("float", value)
    if not isinstance(value, bool) and isinstance(value, Real):
        try:
            number = float(value)
        except OverflowError:
            number = inf
        if 0.0 <= number < inf:
            return number
    raise GameFrameworkError(
        f"{who}: {what} is {show(value)}. Give a finite number that is 0 or more, such as 0.5."
    )


def check_period(value: object, what: str, who: object) -> float:
    """`check_amount`, for the period of something that repeats."""
    seconds = check_amount(value, what, who)
    if seconds < SHORTEST_PERIOD:
        raise GameFrameworkError(
            f"{who}: {what} is {show(value)}, which would repeat without end. Give more than 0."
        )
    return seconds


def threshold_of(seconds: float) -> float:
    """The smallest sum of deltas that counts as `seconds`: 30 times 1/60 is less than 0.5."""
    return seconds * (1 - 1e-9)


def check_deltas(dt: object, real_dt: object, who: object) -> tuple[float, float]:
    """Check the arguments of an `update`, where `real_dt` defaults to `dt`."""
    checked = check_amount(dt, "dt (the frame's seconds)", who)
    return checked, checked if real_dt is None else check_amount(real_dt, "real_dt", who)
