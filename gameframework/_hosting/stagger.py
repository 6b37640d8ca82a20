"""Spreads the machines that share an update interval over its frames."""

from __future__ import annotations

from math import gcd
from typing import Final

from .._clock import to_ticks
from .._native import Ticks

_GOLDEN: Final = 0.6180339887498949  # its multiples fill the range from 0 to 1 most evenly
_MAX_INTERVALS: Final = 4096


class Stagger:
    __slots__ = ("groups",)

    def __init__(self) -> None:
        # For each interval: how many frames it had at first, and the number of its next place.
        self.groups: dict[float, tuple[int, int]] = {}

    def choose_phase(self, interval: float, frame_ticks: Ticks, clock: Ticks) -> Ticks:
        """Each machine gets the next frame of a round. Rounds differ, in case the frames change."""
        period = to_ticks(interval)
        if len(self.groups) >= _MAX_INTERVALS:
            self.groups.clear()
        frames = (2 * period + frame_ticks) // (2 * frame_ticks) if frame_ticks else 1
        # Each interval starts at its own place, or many that differ slightly would share a frame.
        first = min(max(frames, 1), 1 << 20), len(self.groups)
        frames, count = self.groups.get(interval) or first
        self.groups[interval] = frames, count + 1
        stride = round(frames * _GOLDEN)
        while gcd(stride, frames) > 1:
            stride += 1
        place = count * stride % frames + (0.5 + count // frames * _GOLDEN) % 1
        return (clock + int(place * (1 << 32)) * period // (frames << 32)) % period
