"""The list of machines that a frame walks, kept in order of creation."""

from __future__ import annotations

from bisect import bisect_left, insort
from operator import attrgetter
from typing import Any

from .._machine.fsm import Fsm

_order_of = attrgetter("_order")

# One search costs about as much as passing over this many machines.
_SEARCH_COST = 32


class Turns:
    """Changes of membership are noted as they come, and applied by `tidy` between frames."""

    __slots__ = ("_last_order", "arrivals", "departures", "machines", "returners")

    def __init__(self) -> None:
        self.machines: list[Fsm[Any]] = []
        self.arrivals: list[Fsm[Any]] = []
        self.returners: list[Fsm[Any]] = []  # woken
        self.departures: list[Fsm[Any]] = []  # destroyed, or fell asleep and may have woken again
        self._last_order = 0

    def insert(self, fsm: Fsm[Any]) -> None:
        """Put a machine in its place now. A frame may be running, if it has not yet got there."""
        insort(self.machines, fsm, key=_order_of)

    @property
    def is_cluttered(self) -> bool:
        return len(self.departures) > (len(self.machines) + len(self.arrivals)) // 2

    def tidy(self) -> None:
        if self.returners:
            self._admit_returners()
        if self.arrivals:
            for order, fsm in enumerate(self.arrivals, self._last_order + 1):
                fsm._order = order
            self._last_order += len(self.arrivals)
            self.machines += self.arrivals
            self.arrivals.clear()
        if self.departures:
            self._drop_departures()

    def _admit_returners(self) -> None:
        if len(self.returners) * _SEARCH_COST < len(self.machines):
            for fsm in self.returners:
                self.insert(fsm)
        else:
            self.machines += self.returners
            self.machines.sort(key=_order_of)
        self.returners.clear()

    def _drop_departures(self) -> None:
        gone = [fsm for fsm in self.departures if fsm._is_destroyed or fsm._nap is not None]
        self.departures.clear()
        for fsm in gone:
            if fsm._nap is not None:
                fsm._nap.is_listed = False
        machines = self.machines
        if len(gone) * _SEARCH_COST < len(machines):
            for fsm in gone:
                at = bisect_left(machines, fsm._order, key=_order_of)
                if at < len(machines) and machines[at] is fsm:
                    del machines[at]
        elif gone:
            self.machines = [fsm for fsm in machines if not fsm._is_destroyed and fsm._nap is None]
