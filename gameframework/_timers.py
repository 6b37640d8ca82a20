"""`Timers`: the type of `fsm.timers`."""

from __future__ import annotations

from typing import final

from ._definition.timer import Timer
from ._errors import GameFrameworkError, show
from ._runtime import timers
from ._runtime.errors import usage_error
from ._runtime.machine import Machine


@final
class Timers:
    """The timers of one tree of machines. They keep running when the state changes.

    They run on the root machine's time. A timer that runs out is sent as an event, at the start of
    that update. `stop` and `reset` cancel all timers. Every method raises `GameFrameworkError` if
    `timer` is not a `Timer`.
    """

    __slots__ = ("_machine",)

    def __init__(self, machine: Machine) -> None:
        self._machine = machine

    def start(self, timer: Timer, seconds: float | None = None) -> None:
        """Start a timer, or restart it if it is running. `seconds` replaces its own time.

        Raises:
            GameFrameworkError: `seconds` is negative or not finite, or is 0 for a repeating timer.
            FsmDestroyedError: The machine is destroyed.
        """
        timers.start(self._machine._root, timer, self._seconds_for(timer, seconds))

    def try_start(self, timer: Timer, seconds: float | None = None) -> bool:
        """Start a timer unless it is running. Return whether it was started.

        Raises:
            GameFrameworkError: For the same reasons as `start`.
        """
        seconds = self._seconds_for(timer, seconds)
        if timers.is_running(self._machine._root, timer):
            return False
        timers.start(self._machine._root, timer, seconds)
        return True

    def cancel(self, timer: Timer) -> None:
        """Stop a timer, if it is running, so that it is not sent."""
        if type(timer) is not Timer:
            raise self._not_a_timer(timer)
        timers.cancel(self._machine._root, timer)

    def is_running(self, timer: Timer) -> bool:
        """Whether a timer has been started, and has not run out or been cancelled since."""
        if type(timer) is not Timer:
            raise self._not_a_timer(timer)
        return timers.is_running(self._machine._root, timer)

    def remaining(self, timer: Timer) -> float:
        """The game seconds until a timer runs out, or 0.0 if it is not running."""
        if type(timer) is not Timer:
            raise self._not_a_timer(timer)
        return timers.remaining(self._machine._root, timer)

    def _seconds_for(self, timer: Timer, seconds: float | None) -> float:
        if type(timer) is not Timer:
            raise self._not_a_timer(timer)
        return timer._seconds if seconds is None else timer._check_seconds(seconds)

    def _not_a_timer(self, value: object) -> GameFrameworkError:
        return usage_error(
            self._machine,
            f'fsm.timers got {show(value)}. Give a Timer, as in Timer("reload", 1.5).',
        )
