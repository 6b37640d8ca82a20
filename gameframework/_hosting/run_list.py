"""The machines that a frame walks, in order of creation."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Iterable
from operator import attrgetter
from typing import Final

from .._runtime.machine import Machine

_order_of: Final = attrgetter("_order")

# One search costs about as much as scanning this many machines.
_SEARCH_COST: Final = 32


class RunList:
    """Additions and removals are collected, and `compact` applies them between frames."""

    __slots__ = ("_last_order", "added", "machines", "removed", "woken")

    def __init__(self, machines: Iterable[Machine]) -> None:
        self.machines: list[Machine] = []
        self.added = list(machines)
        self.woken: list[Machine] = []
        self.removed: list[Machine] = []  # destroyed, or fell asleep and may have woken again
        self._last_order = 0

    def insert(self, machine: Machine) -> None:
        """Put a machine in its place now. A frame may be running, if it has not yet got there."""
        insort(self.machines, machine, key=_order_of)

    def compact(self) -> None:
        if self.woken:
            self._admit_woken()
        if self.added:
            order = self._last_order
            for machine in self.added:
                name = machine._name  # if that number will do, it saves the memory of another
                machine._order = order = name if type(name) is int and name > order else order + 1
            self._last_order = order
            self.machines += self.added
            self.added.clear()
        if self.removed:
            self._drop_removed()

    def _admit_woken(self) -> None:
        if len(self.woken) * _SEARCH_COST < len(self.machines):
            for machine in self.woken:
                self.insert(machine)
        else:
            self.machines += self.woken
            self.machines.sort(key=_order_of)
        self.woken.clear()

    def _drop_removed(self) -> None:
        machines = self.machines
        if len(self.removed) * _SEARCH_COST < len(machines):
            for machine in self.removed:
                if machine._is_destroyed or machine._asleep_since is not None:
                    at = bisect_left(machines, machine._order, key=_order_of)
                    if at < len(machines) and machines[at] is machine:
                        del machines[at]
        else:
            self.machines = [
                each for each in machines if not each._is_destroyed and each._asleep_since is None
            ]
        self.removed.clear()
