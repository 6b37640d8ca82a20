"""The times at which parked machines are due."""

from __future__ import annotations

from heapq import heapify, heappop, heappush
from typing import Final

from .._clock import to_ticks
from .._native import Ticks
from .._runtime.machine import Machine

_BUCKET_BITS: Final = to_ticks(1 / 64).bit_length() - 1


class TimerQueue:
    """Machines in buckets of 1/64 s, so that a crowd shares a few entries in the heap."""

    __slots__ = ("_buckets", "_heap", "_places")

    def __init__(self) -> None:
        self._buckets: dict[Ticks, dict[Machine, Ticks]] = {}
        self._places: dict[Machine, Ticks] = {}
        self._heap: list[Ticks] = []  # it may still list buckets that have been emptied

    def add(self, machine: Machine, due: Ticks) -> None:
        key = due >> _BUCKET_BITS
        bucket = self._buckets.get(key)
        if bucket is None:
            if len(self._heap) > 2 * len(self._buckets) + 16:
                self._heap = list(self._buckets)
                heapify(self._heap)
            bucket = self._buckets[key] = {}
            heappush(self._heap, key)
        bucket[machine] = due
        self._places[machine] = key

    def discard(self, machine: Machine) -> None:
        key = self._places.pop(machine, None)
        if key is not None:
            bucket = self._buckets[key]
            del bucket[machine]
            if not bucket:
                del self._buckets[key]

    def pop_due(self, clock: Ticks) -> list[Machine]:
        machines: list[Machine] = []
        present = clock >> _BUCKET_BITS
        while self._heap and self._heap[0] < present:
            machines += self._buckets.pop(heappop(self._heap), ())
        for machine in machines:
            del self._places[machine]
        for machine, due in list(self._buckets.get(present, {}).items()):
            if due <= clock:
                self.discard(machine)
                machines.append(machine)
        return machines
