"""Sets a machine's pause, time scale and update interval."""

from __future__ import annotations

from typing import Any

from .._clock import to_ticks
from .._errors import show
from .._features.pace import DEFAULT_PACE, Pace
from .._flags import check_flag
from .._native import Ticks
from .._seconds import SHORTEST_PERIOD
from .errors import check_alive, check_seconds, label, usage_error
from .execution import begin_edit
from .machine import Machine, own_features


def pace_of(machine: Machine) -> Pace:
    return machine._features.pace or DEFAULT_PACE


def gets_every_turn(machine: Machine) -> bool:
    """False while it is paused, or gathers its time for an update interval."""
    pace = machine._features.pace
    return pace is None or not (pace.paused or pace.uses_bank)


def adjust(machine: Machine, setting: str, value: Any) -> None:
    action = f"set {setting}"
    check_alive(machine, action)
    if setting != "paused":
        value = check_seconds(machine, value, setting)
    elif not isinstance(value, bool):
        if check_flag(value, setting, label(machine)) != value:
            raise usage_error(machine, f"paused is {show(value)}. Set it to True or False.")
        value = bool(value)
    pace = pace_of(machine)
    if getattr(pace, setting) != value:  # a game may set it in every frame, which must not wake it
        begin_edit(machine, action)
        set_pace(machine, pace.evolve(setting, value))


def set_pace(machine: Machine, pace: Pace | None) -> None:
    if pace is not None and not pace.has_no_effect:
        own_features(machine).pace = pace
    elif machine._features.pace is not None:
        machine._features.pace = None


def has_stale_phase(machine: Machine, pace: Pace) -> bool:
    """Whether its next turn gives it a place among the staggered machines, or takes that away."""
    is_stale = machine._root._host.staggers != (pace.phase is not None)
    return is_stale and pace.update_interval >= SHORTEST_PERIOD


def bank(machine: Machine, pace: Pace, ticks: Ticks, real_dt: float) -> bool:
    """Gather a frame's scaled ticks towards its interval. Return whether its update is due."""
    if has_stale_phase(machine, pace):
        host = machine._root._host
        pace.set_place(host.choose_phase(pace.update_interval, ticks) if host.staggers else None)
    return pace.bank(ticks, to_ticks(real_dt))
