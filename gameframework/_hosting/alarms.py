"""The manager's clock, and the times at which sleeping machines are due."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .._machine.fsm import Fsm
    from .schedule import Schedule

# The clock counts whole ticks, so that it is as exact after a year of game time as at the start.
TICKS_PER_SECOND = 1 << 80


def to_ticks(seconds: float) -> int:
    numerator, denominator = seconds.as_integer_ratio()
    return numerator * TICKS_PER_SECOND // denominator


class Nap:
    """One spell of sleep. The machine keeps it in `_nap`, and calls `wake` before it acts."""

    __slots__ = ("fsm", "has_alarm", "is_listed", "schedule", "since")

    def __init__(self, schedule: Schedule, fsm: Fsm[Any], since: int) -> None:
        self.schedule = schedule
        self.fsm: Fsm[Any] | None = fsm  # None once it is over
        self.since = since  # the machine's own times are right up to this tick
        self.is_listed = True  # the machine is still in the schedule's turns
        self.has_alarm = False

    def missed_seconds(self, fsm: Fsm[Any]) -> float:
        return (self.schedule.clock_for(fsm) - self.since) / TICKS_PER_SECOND

    def wake(self) -> None:
        self.schedule.wake(self)


class Alarms:
    """A heap of naps by their end. A cancelled one stays until half of the heap is such."""

    __slots__ = ("_cancelled", "_heap")

    def __init__(self) -> None:
        self._heap: list[tuple[int, int, Nap]] = []
        self._cancelled = 0

    def add(self, nap: Nap, tick: int) -> None:
        nap.has_alarm = True
        heapq.heappush(self._heap, (tick, id(nap), nap))

    def cancel(self, nap: Nap) -> None:
        nap.has_alarm = False
        self._cancelled += 1
        if self._cancelled > len(self._heap) // 2:
            self._heap = [entry for entry in self._heap if entry[2].has_alarm]
            heapq.heapify(self._heap)
            self._cancelled = 0

    def pop_due(self, tick: int) -> Iterator[Nap]:
        while self._heap and self._heap[0][0] <= tick:
            nap = heapq.heappop(self._heap)[2]
            if nap.has_alarm:
                nap.has_alarm = False
                yield nap
            else:
                self._cancelled -= 1
