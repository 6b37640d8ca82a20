"""Checks on amounts of time."""

from math import inf
from numbers import Real
from typing import Any, Final

from ._errors import GameFrameworkError, show

SHORTEST_PERIOD: Final = 1e-30
"""The clock would take a shorter one for 0."""

DT: Final = "dt (the frame's seconds)"
"""What an error calls that argument."""


def as_amount(value: Any) -> float | None:
    """`value` as a float, or None unless it is a finite number of at least 0."""
    if type(value) is not float:
        if type(value) is not int and (isinstance(value, bool) or not isinstance(value, Real)):
            return None
        try:
            value = float(value)
        except OverflowError:
            return None
    number: float = value
    return value if 0.0 <= number < inf else None


def amount_error(value: object, what: str, who: object) -> GameFrameworkError:
    return GameFrameworkError(
        f"{who}: {what} is {show(value)}. Give a finite number that is 0 or more, such as 0.5."
    )


def check_amount(value: object, what: str, who: object) -> float:
    """`as_amount`, for a caller that has the words for the error at hand."""
    number = as_amount(value)
    if number is None:
        raise amount_error(value, what, who)
    return number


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
    checked = check_amount(dt, DT, who)
    return checked, checked if real_dt is None else check_amount(real_dt, "real_dt", who)
