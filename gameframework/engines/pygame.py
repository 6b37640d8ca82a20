"""The frame loop for pygame-ce and pygame."""

from collections.abc import Callable, Iterator

from .._optional import require
from ._link import MAX_DELTA, Link
from ._target import Updatable
from ._timing import Stopwatch, check_fps

__all__ = ["frames"]


def frames(
    game: Updatable, fps: float = 60, *, max_delta: float | None = MAX_DELTA
) -> Iterator[float]:
    """Wait for each frame, update the game and yield the capped seconds, until it shuts down.

    Read events and draw in the loop's body, which never runs for a game that has shut down.
    Leaving the loop detaches. An `fps` of 0 is no limit, and a `max_delta` of None is no cap.
    """
    who = "engines.pygame.frames"
    link, fps = Link(game, max_delta, who), check_fps(fps, who)
    require("pygame", package="pygame-ce")
    from pygame.time import Clock

    clock = Clock()
    return _run(link, lambda: clock.tick(fps))


def _run(link: Link, wait: Callable[[], object]) -> Iterator[float]:
    # Clock.tick only paces: its result is in whole milliseconds, and 0 for a fast frame.
    stopwatch = Stopwatch()
    while link.is_live():
        wait()
        dt = link.run_frame(stopwatch.lap())
        if link.is_live():
            yield dt
