"""Game time as a whole number of ticks, so that a sum of deltas has no rounding error.

A tick is 2**-128 seconds. Any delta above 1e-22 seconds is a whole number of them.
"""

from math import inf
from typing import Final

from ._native import Ticks
from ._seconds import threshold_of

_BITS: Final = 128
_TICKS_PER_SECOND: Final = 2.0**_BITS
SECONDS_PER_TICK: Final = 2.0**-_BITS

NEVER: Final[Ticks] = 1 << 1200
"""Later than any time that a float can hold."""


def to_ticks(seconds: float) -> Ticks:
    try:
        return int(seconds * _TICKS_PER_SECOND)
    except OverflowError:
        return NEVER if seconds == inf else int(seconds) << _BITS


def to_seconds(ticks: Ticks) -> float:
    """The nearest float."""
    try:
        return ticks * SECONDS_PER_TICK
    except OverflowError:
        return inf if ticks.bit_length() >= 1024 + _BITS else float(ticks >> _BITS)


def ticks_to_wait(seconds: float) -> Ticks:
    """The least time that counts as `seconds` having passed."""
    return to_ticks(threshold_of(seconds))


def dump_time(ticks: Ticks) -> tuple[float, str]:
    """Seconds, and the ticks that rounding lost. Those are text, which JSON readers keep whole."""
    seconds = to_seconds(ticks)
    return seconds, str(ticks - to_ticks(seconds))
