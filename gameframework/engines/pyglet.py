"""The adapter for pyglet, and for Arcade, which runs on pyglet's clock."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from .._errors import GameFrameworkError, show
from .._optional import LazyModule, require
from ._link import MAX_DELTA, Link
from ._target import Updatable
from ._timing import Pacer, Stopwatch, period_of

if TYPE_CHECKING:
    from pyglet import clock as pyglet_clock
else:
    pyglet_clock = LazyModule("pyglet.clock")

__all__ = ["attach"]


def attach(
    game: Updatable,
    fps: float = 60,
    *,
    max_delta: float | None = MAX_DELTA,
    clock: pyglet_clock.Clock | None = None,
) -> Callable[[], None]:
    """Update the game from a pyglet clock. Return a function that detaches it.

    Without `clock`, pyglet's default clock is used. An `fps` of 0 updates on every tick, which
    keeps pyglet's loop from sleeping. A `max_delta` of None is no cap. The clock keeps the game
    alive until it is detached or shuts down.

    Raises:
        GameFrameworkError: The game has no `update(dt, real_dt)`, or another argument is invalid.
        ModuleNotFoundError: pyglet is not installed.
    """
    who = "engines.pyglet.attach"
    link, period = Link(game, max_delta, who), period_of(fps, who)
    require("pyglet")
    from pyglet.clock import Clock, get_default

    if not isinstance(cast(object, clock), Clock | None):
        raise GameFrameworkError(
            f"{who}: clock is {show(clock)}. Give a pyglet.clock.Clock(), or leave it out."
        )
    scheduler: Any = get_default() if clock is None else clock  # Its callbacks are untyped.
    ticker = _Ticker(link, scheduler, period)
    link.on_detach = lambda: ticker.stop()  # a copy of a bound method would take the clock along
    return link.detach


class _Ticker:
    """Schedules one frame at a time.

    pyglet drops an interval whose callback raises, and counts each interval from the tick that ran
    the last, so that a loop which ticks at the same rate would miss every tick that is a bit early.
    """

    def __init__(self, link: Link, clock: Any, period: float) -> None:
        self._link, self._clock, self._period = link, clock, period
        self._stopwatch = Stopwatch(clock.time)
        self._pacer: Pacer | None = None
        if period:
            clock.schedule_once(self._tick, period)
        else:
            clock.schedule(self._tick)

    def stop(self) -> None:
        self._clock.unschedule(self._tick)

    def _tick(self, _: float) -> None:
        try:
            self._link.run_frame(self._stopwatch.lap())
        finally:
            if self._period and self._link.is_live():
                self._schedule_next()

    def _schedule_next(self) -> None:
        now = self._clock.last_ts or self._clock.time()  # what the clock counts a delay from
        if self._pacer is None:
            # Frames fall due a little ahead of the first tick's beat, so an early tick runs one.
            self._pacer = Pacer(self._period, now - self._period / 4)
        # With no delay, pyglet would run the next frame within this same tick.
        self._clock.schedule_once(self._tick, max(self._pacer.advance(now), self._period / 2))
