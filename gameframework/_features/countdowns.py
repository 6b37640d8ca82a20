"""The timers that are running in one tree."""

from __future__ import annotations

from .._clock import NEVER, dump_time, ticks_to_wait, to_ticks
from .._definition.timer import Timer
from .._fields import Field
from .._native import Ticks
from .._seconds import SHORTEST_PERIOD


class Countdown:
    __slots__ = ("due", "end", "period", "timer")

    def __init__(self, timer: Timer, period: float, end: Ticks) -> None:
        self.timer = timer
        self.period = period
        self.end = end
        self.due = end - to_ticks(period) + ticks_to_wait(period)  # which counts as the end


class Countdowns:
    """Each method takes the root's clock. Their own clock is `lead` ahead of that.

    They gain a frame's time at the start of the turn, and keep it if the turn is cut short.
    """

    __slots__ = ("lead", "next_due", "running")

    def __init__(self) -> None:
        self.lead: Ticks = 0
        self.running: dict[str, Countdown] = {}  # by name, in the order that they were started
        self.next_due: Ticks = 0  # none runs out before this time on their own clock

    def shift(self, ticks: Ticks) -> None:
        self.lead += ticks

    def start(self, timer: Timer, seconds: float, clock: Ticks) -> None:
        countdown = Countdown(timer, seconds, clock + self.lead + to_ticks(seconds))
        self.next_due = min(self.next_due, countdown.due)
        self.running.pop(timer.name, None)
        self.running[timer.name] = countdown

    def first(self) -> Countdown | None:
        first: Countdown | None = None
        for each in self.running.values():
            if first is None or each.end < first.due:
                first = each
        return first

    def time_left(self, clock: Ticks) -> Ticks:
        """The ticks until the first is due."""
        first = self.first()
        return NEVER if first is None else max(first.due - self.lead - clock, 0)

    def pop_due(self, clock: Ticks, counting: list[Countdown] | None) -> Countdown | None:
        """End or restart the first that has run out, and return it.

        If `counting` is given, one that was started since then waits, even if its length is 0.
        """
        first = self.first()
        if first is None or first.due > clock + self.lead:
            self.next_due = min([each.due for each in self.running.values()], default=NEVER)
            return None
        if first.timer.repeat:
            self._repeat(first, 1)
        elif counting is None or first in counting:
            del self.running[first.timer.name]
        else:
            return None
        return first

    def skip_missed_periods(self, clock: Ticks) -> None:
        for each in list(self.running.values()):
            if each.timer.repeat and each.due <= clock + self.lead:
                self._repeat(each, (clock + self.lead - each.due) // to_ticks(each.period) + 1)

    def _repeat(self, countdown: Countdown, periods: int) -> None:
        timer, end = countdown.timer, countdown.end + periods * to_ticks(countdown.period)
        self.running[timer.name] = Countdown(timer, countdown.period, end)

    def dump(self, clock: Ticks) -> list[dict[str, object]]:
        found: list[dict[str, object]] = []
        for each in self.running.values():
            timer = each.timer
            left = each.end - self.lead - clock  # below zero if an error has kept it waiting
            values = timer.name, timer.seconds, timer.repeat, each.period, *dump_time(left)
            found.append(dict(zip(_KEYS, values, strict=True)))
        return found

    @staticmethod
    def load(field: Field) -> Countdowns:
        """Countdowns for a clock that reads 0."""
        loaded = Countdowns()
        for each in field:
            name, seconds, repeat, period, left, rest = each.record(*_KEYS)
            timer = load_timer(name, seconds, repeat)
            if timer.name in loaded.running:
                raise name.damaged("a name of its own")
            end = left.signed_time(rest)
            loaded.running[timer.name] = Countdown(timer, _seconds_in(period, timer.repeat), end)
        return loaded


def load_timer(name: Field, seconds: Field, repeat: Field) -> Timer:
    if not name.text():
        raise name.damaged("a name of its own")
    return Timer(name.text(), _seconds_in(seconds, repeat.flag()), repeat=repeat.flag())


def _seconds_in(time: Field, repeats: bool) -> float:
    if repeats and time.amount() < SHORTEST_PERIOD:
        raise time.damaged("a period above 0")
    return time.amount()


_KEYS = "name", "seconds", "repeat", "period", "left", "left_remainder"
