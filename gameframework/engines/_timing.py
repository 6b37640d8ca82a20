"""Frame rates and frame times, for the adapters that pace a loop."""

from collections.abc import Callable
from time import perf_counter

from .._errors import GameFrameworkError, show
from .._seconds import check_amount


def period_of(fps: object, who: str) -> float:
    """Check `fps` and return the seconds between frames, or 0 for no limit."""
    try:
        rate = check_amount(fps, "fps", who)
    except GameFrameworkError:
        raise GameFrameworkError(
            f"{who}: fps is {show(fps)}. Give frames per second, such as 60, or 0 for no limit."
        ) from None
    return 1 / rate if rate else 0.0


class Stopwatch:
    """Measures consecutive laps, and loses no time between them."""

    def __init__(self, now: Callable[[], float] = perf_counter) -> None:
        self._now = now
        self._lap_start = now()

    def lap(self) -> float:
        """Return the seconds since the last lap, or since the start."""
        previous, self._lap_start = self._lap_start, self._now()
        return self._lap_start - previous


class Pacer:
    """Keeps frames `period` seconds apart on average, however late each one begins."""

    def __init__(self, period: float, start: float) -> None:
        self._period = period
        self._due = start

    def advance(self, now: float) -> float:
        """Move on to the next frame, and return the seconds until it is due."""
        # Counting from the last due time cancels oversleeping; `now` stops a burst after a stall.
        self._due = max(self._due + self._period, now)
        return self._due - now
