"""The adapter for pyglet, and for Arcade, which runs on pyglet's clock."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from .._errors import GameFrameworkError, show
from .._optional import require
from ._link import MAX_DELTA, Link
from ._target import Updatable
from ._timing import Stopwatch, check_fps

if TYPE_CHECKING:
    from pyglet.clock import Clock

__all__ = ["attach"]


def attach(
    game: Updatable,
    fps: float = 60,
    *,
    max_delta: float | None = MAX_DELTA,
    clock: Clock | None = None,
) -> Callable[[], None]:
    """Update the game from a pyglet clock, the default one unless given. Return what detaches it.

    An `fps` of 0 updates on every tick, which keeps pyglet's loop from sleeping. A `max_delta` of
    None is no cap. The clock keeps the game alive until it is detached or shuts down.
    """
    who = "engines.pyglet.attach"
    link, fps = Link(game, max_delta, who), check_fps(fps, who)
    require("pyglet")
    from pyglet.clock import Clock, get_default

    if not isinstance(cast(object, clock), Clock | None):
        raise GameFrameworkError(
            f"{who}: clock is {show(clock)}. Give a pyglet.clock.Clock(), or leave it out."
        )
    scheduler: Any = get_default() if clock is None else clock  # Its callbacks are untyped.
    # The dt that pyglet gives an interval counts some time twice after a late frame.
    stopwatch = Stopwatch(scheduler.time)

    def tick(_: float) -> None:
        link.run_frame(stopwatch.lap())

    if fps:
        scheduler.schedule_interval(tick, 1 / fps)
    else:
        scheduler.schedule(tick)
    link.on_detach = lambda: scheduler.unschedule(tick)
    return link.detach
