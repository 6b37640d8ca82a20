"""What a batch knows about each row. Nothing here calls a hook."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from copy import copy
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ._arrays import NO_TAG, Floats, Rows, Tags, resized

# A row's phase. Its state may be changed only while it is STABLE.
STABLE, ABOUT_TO_LEAVE, LEFT = range(3)


class Table:
    """Arrays by row. A hook may replace them, so never keep one across a call to a hook.

    A row is *steady* if it has not changed state since `begin_pass`. Its *alarm* is the shortest
    fixed delay of its state, and it is *ripe* once that has passed. Users' pickles of a batch have
    the names of these slots.
    """

    __slots__ = (
        "_alarms", "_first_alarms", "_ripe", "count", "delays", "extent", "moves", "phases",
        "steady", "tags", "targets", "times",
    )  # fmt: skip

    def __init__(self, capacity: int) -> None:
        self.tags: Tags = np.full(capacity, NO_TAG, np.int16)
        self.targets: Tags = self.tags.copy()
        self.steady: Tags = self.tags.copy()  # a row's tag, unless it has moved since `begin_pass`
        self.times: Floats = np.zeros(capacity)
        self.phases: NDArray[np.int8] = np.full(capacity, STABLE, np.int8)
        self.delays: list[Floats] = []  # for each after= function: this visit's sample, or NaN
        self.count = 0
        self.extent = 0  # every row from here on is free, so a frame need not look at it
        self.moves = 0  # if a hook leaves this as it was, it moved no row
        # Each row holds its state's shortest fixed delay, so one sweep a frame serves every timer.
        self._first_alarms: dict[int, float] = {}
        self._alarms: Floats = np.zeros(capacity)
        self._ripe: Rows | None = None

    def resize(self, capacity: int) -> None:
        # All are made before any is stored, so that an interrupt leaves them of one length.
        tags = resized(self.tags, capacity, NO_TAG)
        targets = resized(self.targets, capacity, NO_TAG)
        steady = resized(self.steady, capacity, NO_TAG)
        times = resized(self.times, capacity, 0.0)
        phases = resized(self.phases, capacity, STABLE)
        delays = [resized(each, capacity, np.nan) for each in self.delays]
        alarms = resized(self._alarms, capacity, 0.0)
        self.extent = min(self.extent, capacity)
        self.targets.flags.writeable = False  # so that a write to the old array is not just lost
        self.tags, self.targets, self.steady, self.times = tags, targets, steady, times
        self.phases, self.delays, self._alarms = phases, delays, alarms

    def load(self, tags: Tags, times: Floats, targets: Tags, delays: Mapping[int, Floats]) -> None:
        """Replace all rows, between frames. Array views stay valid if the capacity is the same."""
        if len(tags) != len(self.tags):
            self.resize(len(tags))
        self.tags[:], self.times[:], self.targets[:] = tags, times, targets
        for column, sampled in enumerate(self.delays):
            sampled[:] = delays.get(column, np.nan)
        is_live = tags != NO_TAG
        self.count = int(np.count_nonzero(is_live))
        self.extent = len(tags) - int(is_live[::-1].argmax()) if self.count else 0
        alarms = np.full(int(tags.max(initial=0)) + 2, np.inf)  # the last is for NO_TAG
        for tag, seconds in self._first_alarms.items():
            if tag < len(alarms) - 1:
                alarms[tag] = seconds
        np.take(alarms, tags, out=self._alarms, mode="wrap")
        self._ripe = None

    def capture(self) -> Callable[[], None]:
        """Return a function that restores these same arrays, with their current contents."""
        shell = copy(self)
        shell.delays, shell._first_alarms = self.delays.copy(), self._first_alarms.copy()
        delays = {column: sampled.copy() for column, sampled in enumerate(self.delays)}
        rows = self.tags.copy(), self.times.copy(), self.targets.copy()
        return partial(self._rewind, shell, *rows, delays)

    def _rewind(
        self, shell: Table, tags: Tags, times: Floats, targets: Tags, delays: dict[int, Floats]
    ) -> None:
        self.targets.flags.writeable = False  # as in resize
        shell.targets.flags.writeable = True
        self.tags, self.targets, self.steady = shell.tags, shell.targets, shell.steady
        self.times, self.phases, self._alarms = shell.times, shell.phases, shell._alarms
        self.phases[:] = STABLE  # a hook may have resized it in the middle of a change
        self.delays, self._first_alarms = shell.delays.copy(), shell._first_alarms.copy()
        self.load(tags, times, targets, delays)

    def lowest_free(self, count: int) -> Rows:
        return np.flatnonzero(self.tags[: self.count + count] == NO_TAG)[:count]

    def claim(self, rows: Rows) -> None:
        """Count the lowest free rows as taken. The caller gives them a tag."""
        self.targets[rows] = NO_TAG
        count = self.count + len(rows)
        self.count, self.extent = count, max(self.extent, count)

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
        self.phases[rows] = STABLE
        for delays in self.delays:
            delays[rows] = np.nan
        self.end_turn(rows)

    def end_turn(self, rows: Rows) -> None:
        """Count rows as moved, so that the rest of the frame skips them."""
        self.steady[rows] = NO_TAG
        self.moves += 1

    def pass_time(self, dt: float) -> None:
        self._ripe = None
        times = self.times[: self.extent]
        times += dt
        if self.count < self.extent:  # several times quicker than a masked addition
            times[np.flatnonzero(self.tags[: self.extent] == NO_TAG)] = 0.0

    def add_fixed_delay(self, tag: int, seconds: float) -> None:
        self._first_alarms[tag] = min(seconds, self._first_alarms.get(tag, np.inf))
        self._alarms[self.tags == tag] = self._first_alarms[tag]
        self._ripe = None

    def due_in(self, tag: int) -> Rows:
        """The steady rows of a state whose shortest fixed delay has passed."""
        if self._ripe is None:
            self._ripe = np.flatnonzero(self.times[: self.extent] >= self._alarms[: self.extent])
        return self._ripe[self.steady[self._ripe] == tag]

    def begin_pass(self) -> None:
        """Count every live row as steady, until it moves."""
        self.steady[: self.extent] = self.tags[: self.extent]

    def steady_in(self, tag: int) -> Rows:
        """The rows that have been in a state since `begin_pass`."""
        return np.flatnonzero(self.steady[: self.extent] == tag)

    def still_steady(self, rows: Rows, moves: int) -> Rows:
        """Of rows that were steady when `self.moves` was `moves`, those that still are."""
        return rows if moves == self.moves else rows[self.steady[rows] != NO_TAG]

    def in_phase(self, rows: Rows, phase: int) -> Rows:
        matches = self.phases[rows] == phase
        return rows if matches.all() else rows[matches]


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
