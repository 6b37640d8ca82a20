"""Frame rates and frame times, for the adapters that pace a loop."""

from collections.abc import Callable
from time import perf_counter

from .._errors import GameFrameworkError, show
from .._seconds import check_amount


def check_fps(fps: object, who: str) -> float:
    """Return `fps` as a float, where 0 is no limit."""
    try:
        return check_amount(fps, "fps", who)
    except GameFrameworkError:
        raise GameFrameworkError(
            f"{who}: fps is {show(fps)}. Give frames per second, such as 60, or 0 for no limit."
        ) from None


class Stopwatch:
    """Cuts time into laps, with none lost between them."""

    def __init__(self, now: Callable[[], float] = perf_counter) -> None:
        self._now = now
        self._lap_start = now()

    def lap(self) -> float:
        """Return the seconds since the last lap, or since the start."""
        previous, self._lap_start = self._lap_start, self._now()
        return self._lap_start - previous
