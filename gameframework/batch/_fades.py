"""Cross-fades. A row's fade is as old as its visit, so a frame has nothing to advance."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy

import numpy as np
from numpy.typing import NDArray

from .._features.state_status import StateStatus
from .._seconds import threshold_of
from ._arrays import Floats, Rows, resized
from ._table import Table

_DUE = threshold_of(1.0)
_ROUNDING = 1e-15


class Fades:
    """What each row's weights were when it last changed state."""

    __slots__ = ("_durations", "_fade_out_times", "_others", "fade_time")

    def __init__(self, fade_out_times: Sequence[float | None], fade_time: float) -> None:
        self.fade_time = fade_time
        self._fade_out_times = tuple(fade_out_times)
        # Both stay empty until the first fade.
        self._durations: Floats = np.zeros(0)
        # By state, then row. The row's current state has 0 here, and gets what the others lack.
        self._others: Floats = np.zeros((len(fade_out_times), 0))

    @property
    def _is_in_use(self) -> bool:
        return len(self._durations) > 0

    def with_capacity(self, capacity: int) -> Fades:
        fades = copy(self)
        if self._is_in_use:
            fades._allocate(capacity)
        return fades

    def _allocate(self, capacity: int) -> None:
        durations = resized(self._durations, capacity, 0.0)
        self._durations, self._others = durations, resized(self._others, capacity, 0.0)

    def under_way(self, table: Table) -> tuple[Rows, Floats, Floats]:
        """The rows that are fading, their durations, and by state the weights they began with."""
        rows = self._fading(table)
        return rows, self._durations[rows], self._others.take(rows, axis=1)

    def load(
        self, fade_time: float, capacity: int, under_way: tuple[Rows, Floats, Floats] | None
    ) -> None:
        self.fade_time = fade_time
        size = capacity if under_way is not None and len(under_way[0]) else 0
        self._durations, self._others = np.zeros(size), np.zeros((len(self._others), size))
        if under_way is not None:
            rows, durations, weights = under_way
            self._durations[rows], self._others[:, rows] = durations, weights

    def begin(self, table: Table, rows: Rows, target: int) -> None:
        """Start to blend from the present weights, for rows that are about to be given `target`."""
        by_source = [self.fade_time if each is None else each for each in self._fade_out_times]
        if not self._is_in_use:
            if not any(by_source):
                return
            self._allocate(len(table.tags))
        sources = table.tags[rows]
        remaining = self._remaining(table, rows)
        weights = self._others[:, rows] * remaining
        weights[sources, np.arange(len(rows))] = np.maximum(1.0 - weights.sum(axis=0), 0.0)
        weights[target] = 0.0
        weights[weights < _ROUNDING] = 0.0  # or a state with no weight would count as LEAVING
        durations = np.array(by_source, np.float64)[sources]
        durations[(sources == target) & (remaining == 0.0)] = 0.0  # there is nothing to blend
        self._others[:, rows] = weights
        self._durations[rows] = durations

    def cancel(self, rows: Rows) -> None:
        if self._is_in_use:
            self._durations[rows] = 0.0

    def weights(self, table: Table, tag: int) -> Floats:
        weights = (table.tags == tag).astype(np.float64)
        rows = self._fading(table)
        others = self._others[:, rows] * self._remaining(table, rows)
        own = np.maximum(1.0 - others.sum(axis=0), 0.0)
        weights[rows] = np.where(table.tags[rows] == tag, own, others[tag])
        return weights

    def statuses(self, table: Table, tag: int) -> NDArray[np.int8]:
        statuses = np.where(
            table.tags == tag, np.int8(StateStatus.ACTIVE), np.int8(StateStatus.INACTIVE)
        )
        rows = self._fading(table)
        statuses[rows[table.tags[rows] == tag]] = StateStatus.ENTERING
        statuses[rows[self._others[tag, rows] > 0.0]] = StateStatus.LEAVING
        return statuses

    def _fading(self, table: Table) -> Rows:
        return np.flatnonzero(table.times[: len(self._durations)] < self._durations * _DUE)

    def _remaining(self, table: Table, rows: Rows) -> Floats:
        """The share of each row's fade that is still to come."""
        times, durations = table.times[rows], self._durations[rows]
        progress = np.ones(len(rows))
        np.divide(times, durations, out=progress, where=times < durations * _DUE)
        return 1.0 - progress
