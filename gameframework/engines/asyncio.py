"""The frame loop for asyncio: servers, and builds for the browser."""

from collections.abc import AsyncIterator
from time import perf_counter

from ._link import MAX_DELTA, Link
from ._target import Updatable
from ._timing import Stopwatch, check_fps

__all__ = ["frames"]


def frames(
    game: Updatable, fps: float = 60, *, max_delta: float | None = MAX_DELTA
) -> AsyncIterator[float]:
    """Wait for each frame, update the game and yield the capped seconds, until it shuts down.

    Use it in `async for`. Other tasks run before every frame, even a late one. Leaving the loop
    detaches. An `fps` of 0 is no limit, and a `max_delta` of None is no cap.
    """
    who = "engines.asyncio.frames"
    link, fps = Link(game, max_delta, who), check_fps(fps, who)
    return _run(link, 1 / fps if fps else 0.0)


async def _run(link: Link, period: float) -> AsyncIterator[float]:
    from asyncio import sleep

    stopwatch = Stopwatch()
    due = perf_counter()
    while link.is_live():
        # Counting from the last due time cancels oversleeping; `now` stops a burst after a stall.
        now = perf_counter()
        due = max(due + period, now)
        await sleep(due - now)
        dt = link.run_frame(stopwatch.lap())
        if link.is_live():
            yield dt
