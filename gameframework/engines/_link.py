"""What all adapters share: the limit on `dt`, and detaching from the game."""

from collections.abc import Callable
from math import inf

from .._errors import GameFrameworkError
from .._seconds import DT, check_amount
from ._target import Updatable, check_target, has_ended

MAX_DELTA = 0.25


class Link:
    """Passes an engine's frames to a game, until it is detached or the game ends.

    It is the adapter's only reference to the game, so an engine that keeps a callback for longer
    does not keep the game alive.
    """

    def __init__(self, game: Updatable, max_delta: float | None, who: str) -> None:
        check_target(game, who)
        if max_delta is not None:
            max_delta = check_amount(max_delta, "max_delta", who)
            if max_delta == 0:
                raise GameFrameworkError(
                    f"{who}: a max_delta of 0 would stop time. Give more, or None for no cap."
                )
        self._game: Updatable | None = game
        self._max_delta = inf if max_delta is None else max_delta
        self._who = who
        self.on_detach: Callable[[], object] = lambda: None

    def is_live(self) -> bool:
        """Whether the game wants another frame. One that has ended is detached here."""
        if self._game is not None and has_ended(self._game):
            self.detach()
        return self._game is not None

    def run_frame(self, seconds: object, engine_cap: float = inf) -> float:
        """Update the game if it is live, and return the seconds under both caps."""
        real_dt = check_amount(seconds, DT, self._who)
        dt = min(real_dt, self._max_delta, engine_cap)
        try:
            if self._game is not None and self.is_live():
                self._game.update(dt, real_dt)
        finally:
            self.is_live()  # An engine may stop with the game, and never send another frame.
        return dt

    def detach(self) -> None:
        """Stop updating the game, without shutting it down. Safe from any hook, and twice."""
        if self._game is not None:
            self._game = None
            self.on_detach()
