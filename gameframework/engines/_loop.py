"""What the two `frames` loops share: all but the way they sleep."""

from collections.abc import Callable, Iterator
from time import perf_counter

from .._definition.callables import check_function
from ._link import Link
from ._target import Updatable
from ._timing import Pacer, Stopwatch, period_of


class Loop:
    """Paces a game's frames, and reads input before each update."""

    def __init__(
        self,
        game: Updatable,
        fps: float,
        max_delta: float | None,
        read_input: Callable[[], object] | None,
        who: str,
    ) -> None:
        self._link = Link(game, max_delta, who)
        self._period = period_of(fps, who)
        if read_input is not None:
            check_function(read_input, (), f"{who}: read_input")
        self._read_input = read_input

    def waits(self) -> Iterator[float]:
        """Yield the seconds to sleep before each frame, until the game ends."""
        self._stopwatch = Stopwatch()
        pacer = Pacer(self._period, perf_counter())
        while self._link.is_live():
            yield pacer.advance(perf_counter())

    def run_frame(self) -> float | None:
        """Read input and update the game. Return the capped seconds, or None if it has ended."""
        if self._read_input is not None and self._link.is_live():
            self._read_input()
        dt = self._link.run_frame(self._stopwatch.lap())
        return dt if self._link.is_live() else None
