"""The frame loop for asyncio: servers, and builds for the browser."""

from collections.abc import AsyncIterator, Callable

from ._link import MAX_DELTA
from ._loop import Loop
from ._target import Updatable

__all__ = ["frames"]


def frames(
    game: Updatable,
    fps: float = 60,
    *,
    max_delta: float | None = MAX_DELTA,
    read_input: Callable[[], object] | None = None,
) -> AsyncIterator[float]:
    """Wait for each frame, call `read_input()`, update the game and yield the capped seconds.

    Use it in `async for`, which ends when the game shuts down. Other tasks run before every frame,
    even a late one. Leaving the loop detaches. An `fps` of 0 is no limit, and a `max_delta` of None
    is no cap.

    Raises:
        GameFrameworkError: The game has no `update(dt, real_dt)`, or another argument is invalid.
    """
    return _run(Loop(game, fps, max_delta, read_input, "engines.asyncio.frames"))


async def _run(loop: Loop) -> AsyncIterator[float]:
    from asyncio import sleep

    for seconds in loop.waits():
        await sleep(seconds)
        if (dt := loop.run_frame()) is not None:
            yield dt
