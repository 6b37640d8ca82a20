"""`FixedStep`: turns frames of any length into equal steps."""

from typing import TYPE_CHECKING

from .._errors import GameFrameworkError
from .._hosting.settings import warn_if_misplaced
from .._integers import check_limit
from .._seconds import check_amount, check_deltas, threshold_of
from ._target import Updatable, check_target, has_ended


class FixedStep:
    """Updates a target in steps of exactly `step` seconds, however long the frames are.

    The target is anything with `update(dt, real_dt)`. A `FixedStep` has that method too, so you can
    pass it to any adapter in place of the game.

    Raises:
        GameFrameworkError: The target has no such method, `step` is not above 0, or `max_steps` is
            less than 1.
    """

    def __init__(self, target: Updatable, step: float = 1 / 60, max_steps: int = 5) -> None:
        check_target(target, "FixedStep")
        step = check_amount(step, "step", "FixedStep")
        if step == 0:
            raise GameFrameworkError("FixedStep: step is 0. Give its seconds, such as 1 / 60.")
        max_steps = check_limit(max_steps, "max_steps", "FixedStep")
        self._target = target
        self._step = step
        self._max_steps = max_steps
        self._left_over = 0.0
        self._real_surplus = 0.0  # Real seconds that no step's own length accounts for.

    if not TYPE_CHECKING:  # or checkers would allow any attribute

        def __setattr__(self, name: str, value: object) -> None:
            warn_if_misplaced(type(self), name)
            super().__setattr__(name, value)

    @property
    def alpha(self) -> float:
        """The part of the next step that has passed, from 0 to below 1. Interpolate with it."""
        return self._left_over / self._step

    @property
    def is_shut_down(self) -> bool:
        """Whether the target has shut down or been destroyed."""
        return has_ended(self._target)

    def update(self, dt: float, real_dt: float | None = None) -> None:
        """Run the steps that are due, up to `max_steps`, and drop any whole steps beyond those.

        A step's `real_dt` is `step`, plus an equal share of the time that was capped or dropped. If
        the target raises an error or shuts down, the rest of this frame's steps are dropped.

        Raises:
            GameFrameworkError: A time is negative or not finite.
        """
        dt, real_dt = check_deltas(dt, real_dt, "FixedStep")
        step, gathered = self._step, self._left_over + dt
        due, left_over = divmod(gathered, step)
        if left_over >= threshold_of(step):
            due, left_over = due + 1, 0.0
        steps = int(min(due, self._max_steps))

        self._left_over = left_over
        self._real_surplus += real_dt - dt
        if due > steps:
            self._real_surplus += gathered - left_over - steps * step
        if steps == 0:
            return
        share = max(self._real_surplus / steps, -step)
        self._real_surplus -= share * steps
        for _ in range(steps):
            if self.is_shut_down:
                break
            self._target.update(step, step + share)
