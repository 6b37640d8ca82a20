"""A machine's own pause, time scale and update interval."""

from __future__ import annotations

from math import floor, log
from typing import Any, Final

from .._clock import NEVER, dump_time, ticks_to_wait, to_seconds, to_ticks
from .._fields import Field
from .._native import Ticks


class Pace:
    """The settings never change. The *bank* is the time accumulated since the last update."""

    __slots__ = (
        "_interval", "banked", "banked_real", "numerator", "paused", "phase", "shift",
        "time_scale", "update_interval", "uses_bank",
    )  # fmt: skip

    def __init__(
        self,
        paused: bool = False,
        time_scale: float = 1.0,
        update_interval: float = 0.0,
        banked: Ticks = 0,
        banked_real: Ticks = 0,
        phase: Ticks | None = None,
    ) -> None:
        self.paused = paused
        self.time_scale = time_scale
        self.update_interval = update_interval
        self.banked = banked
        self.banked_real = banked_real
        self.phase = phase  # if it is staggered: how far into its interval its last update came
        # A float is a whole number over a power of two, so ticks can be scaled exactly.
        numerator, denominator = time_scale.as_integer_ratio()
        self.numerator = numerator
        self.shift = denominator.bit_length() - 1
        self._interval = ticks_to_wait(update_interval)
        self.uses_bank = bool(update_interval or banked or banked_real)

    def evolve(self, setting: str, value: Any) -> Pace:
        """A copy with another value for one setting."""
        # An interval that drifts keeps its place, or each new place could bring an early update.
        is_new_interval = setting == "update_interval" and (
            _band_of(value) != _band_of(self.update_interval)
        )
        return Pace(
            value if setting == "paused" else self.paused,
            value if setting == "time_scale" else self.time_scale,
            value if setting == "update_interval" else self.update_interval,
            self.banked,
            self.banked_real,
            None if is_new_interval else self.phase,
        )

    def set_place(self, place: Ticks | None) -> None:
        """Say how far into its interval it is now, whatever it has in the bank."""
        period = to_ticks(self.update_interval)
        self.phase = None if place is None else (place - self.banked) % period

    @property
    def has_no_effect(self) -> bool:
        return not (self.paused or self.uses_bank) and self.time_scale == 1.0

    def scale(self, ticks: Ticks) -> Ticks:
        return ticks * self.numerator >> self.shift

    def unscale(self, ticks: Ticks) -> Ticks:
        """The time scale must be above 0."""
        return (ticks << self.shift) // self.numerator

    def bank(self, scaled_ticks: Ticks, real_ticks: Ticks) -> bool:
        """Gather time towards the next update, and return whether that is due."""
        self.banked += scaled_ticks
        self.banked_real += real_ticks
        return self.banked + (self.phase or 0) >= self._interval

    def take_banked(self) -> tuple[Ticks, float, float]:
        """Empty the bank into an update's ticks, `dt` and `real_dt`."""
        deltas = self.banked, to_seconds(self.banked), to_seconds(self.banked_real)
        if self.phase is not None:  # however late this update is, the next keeps to its place
            period = to_ticks(self.update_interval)
            late = (self.phase + self.banked - self._interval) % period
            self.phase = late + self._interval - period
        self.empty_bank()
        return deltas

    def start_over(self) -> None:
        """For a machine that stops. Those that start together must be staggered anew."""
        self.empty_bank()
        self.phase = None

    def empty_bank(self) -> None:
        self.banked = self.banked_real = 0
        self.uses_bank = bool(self.update_interval)

    def idle_time(self, state_idle_time: Ticks) -> Ticks:
        """The unscaled ticks that can be skipped, given the scaled ticks that its state can."""
        if self.paused:
            return NEVER
        idle = state_idle_time
        if self.uses_bank:
            idle = max(self._interval - self.banked - (self.phase or 0), 0)
        if idle <= 0 or idle == NEVER:
            return idle
        return self.unscale(idle) if self.numerator else NEVER

    def share_of(self, ticks: Ticks) -> Ticks:
        """How much of a skipped time reaches the machine's state."""
        return 0 if self.paused or self.uses_bank else self.scale(ticks)

    def dump(self) -> dict[str, object]:
        values = self.paused, self.time_scale, self.update_interval
        banks = *dump_time(self.banked), *dump_time(self.banked_real)
        phase = (None, "0") if self.phase is None else dump_time(self.phase)
        return dict(zip(_KEYS, (*values, *banks, *phase), strict=True))

    @staticmethod
    def load(field: Field) -> Pace:
        paused, scale, interval, banked, rest, banked_real, real_rest, phase, phase_rest = (
            field.record(*_KEYS)
        )
        if not (phase.is_none or to_ticks(interval.amount())):
            raise phase.damaged("null, as there is no interval,")
        return Pace(
            paused.flag(),
            scale.amount(),
            interval.amount(),
            banked.time(rest),
            banked_real.time(real_rest),
            None if phase.is_none and phase_rest.text() else phase.signed_time(phase_rest),
        )


def _band_of(interval: float) -> int | None:
    """Intervals in one band differ by under a tenth. Round numbers are not at its edges."""
    return floor(log(interval, 1.1) + 0.5) if interval else None


_KEYS: Final = (
    "paused", "time_scale", "update_interval",
    "banked", "banked_remainder", "banked_real", "banked_real_remainder",
    "phase", "phase_remainder",
)  # fmt: skip

DEFAULT_PACE: Final = Pace()
