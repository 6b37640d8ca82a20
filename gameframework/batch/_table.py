"""What a batch knows about each row. Nothing here calls a hook."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ._arrays import NO_TAG, Floats, Rows, Tags, resized

# A row's phase. Its state may be changed only while it is SETTLED.
SETTLED, ABOUT_TO_LEAVE, LEFT = range(3)


class Table:
    """Arrays by row. A hook may grow them, so never hold one across a call to a hook."""

    __slots__ = (
        "_alarms", "_first_alarms", "_ripe", "count", "delays", "extent", "moves", "phases",
        "steady", "tags", "targets", "times",
    )  # fmt: skip

    def __init__(self, capacity: int) -> None:
        self.tags: Tags = np.full(capacity, NO_TAG, np.int16)
        self.targets: Tags = self.tags.copy()
        self.steady: Tags = self.tags.copy()  # a row's tag, unless it has moved since `mark`
        self.times: Floats = np.zeros(capacity)
        self.phases: NDArray[np.int8] = np.full(capacity, SETTLED, np.int8)
        self.delays: list[Floats] = []  # for each after= function: this visit's draw, or NaN
        self.count = 0
        self.extent = 0  # every row from here on is free, so a frame need not look at it
        self.moves = 0  # if a hook leaves this as it was, it moved no row
        # Each row holds its state's shortest fixed delay, so one sweep a frame serves every timer.
        self._first_alarms: dict[int, float] = {}
        self._alarms: Floats = np.zeros(capacity)
        self._ripe: Rows | None = None

    def resize(self, capacity: int) -> None:
        self.targets.flags.writeable = False  # so that a write to the old array is not just lost
        self.tags = resized(self.tags, capacity, NO_TAG)
        self.targets = resized(self.targets, capacity, NO_TAG)
        self.steady = resized(self.steady, capacity, NO_TAG)
        self.times = resized(self.times, capacity, 0.0)
        self.phases = resized(self.phases, capacity, SETTLED)
        self.delays = [resized(each, capacity, np.nan) for each in self.delays]
        self._alarms = resized(self._alarms, capacity, 0.0)
        self.extent = min(self.extent, capacity)

    def claim(self, count: int) -> Rows:
        """Count the lowest free rows as taken. The caller gives them a tag."""
        rows = np.flatnonzero(self.tags[: self.count + count] == NO_TAG)[:count]
        self.count += count
        self.extent = max(self.extent, self.count)
        self.targets[rows] = NO_TAG
        return rows

    def release(self, rows: Rows) -> None:
        self.place(rows, NO_TAG)
        self.targets[rows] = NO_TAG
        self.count -= len(rows)
        if not self.count:
            self.extent = 0

    def place(self, rows: Rows, tag: int) -> None:
        """Give rows a tag, and forget their last visit."""
        self.tags[rows] = tag
        self.times[rows] = 0.0
        self._alarms[rows] = self._first_alarms.get(tag, np.inf)
        self.phases[rows] = SETTLED
        for delays in self.delays:
            delays[rows] = np.nan
        self.end_turn(rows)

    def end_turn(self, rows: Rows) -> None:
        """Count rows as moved, so that the rest of the frame passes them by."""
        self.steady[rows] = NO_TAG
        self.moves += 1

    def pass_time(self, dt: float) -> None:
        self._ripe = None
        times = self.times[: self.extent]
        times += dt
        if self.count < self.extent:  # several times quicker than a masked addition
            times[np.flatnonzero(self.tags[: self.extent] == NO_TAG)] = 0.0

    def add_alarm(self, tag: int, seconds: float) -> None:
        self._first_alarms[tag] = min(seconds, self._first_alarms.get(tag, np.inf))
        self._alarms[self.tags == tag] = self._first_alarms[tag]
        self._ripe = None

    def ripe_in(self, tag: int) -> Rows:
        """The steady rows of a state that have been in it for as long as its first alarm."""
        if self._ripe is None:
            self._ripe = np.flatnonzero(self.times[: self.extent] >= self._alarms[: self.extent])
        return self._ripe[self.steady[self._ripe] == tag]

    def mark(self) -> None:
        """From now on, tell the rows that move from those that do not."""
        self.steady[: self.extent] = self.tags[: self.extent]

    def steady_in(self, tag: int) -> Rows:
        """The rows that have been in a state since the mark."""
        return np.flatnonzero(self.steady[: self.extent] == tag)

    def still_steady(self, rows: Rows, moves: int) -> Rows:
        """Of rows that were steady when `self.moves` was `moves`, those that still are."""
        return rows if moves == self.moves else rows[self.steady[rows] != NO_TAG]

    def in_phase(self, rows: Rows, phase: int) -> Rows:
        return rows[self.phases[rows] == phase]


def grouped(rows: Rows, tags: Tags) -> list[tuple[int, Rows]]:
    """Split rows by their entry in `tags`, lowest tag first."""
    if not len(rows):
        return []
    keys = tags[rows]
    lowest, highest = int(keys.min()), int(keys.max())
    if lowest == highest:
        return [(lowest, rows)]
    groups = ((tag, rows[keys == tag]) for tag in range(lowest, highest + 1))
    return [(tag, group) for tag, group in groups if len(group)]
