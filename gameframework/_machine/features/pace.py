"""A machine's own pause, time scale and update interval."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import attrs

from ..._errors import show
from ..._seconds import check_amount, threshold_of
from ..calls import wake
from ..extras import own_extras
from ..faults import check_alive, label, refusal
from ..lanes import retune

if TYPE_CHECKING:
    from ..fsm import Fsm


@attrs.define
class Pace:
    paused: bool = False
    time_scale: float = 1.0
    update_interval: float = 0.0
    banked: float = 0.0
    """Scaled seconds since the last update."""
    banked_real: float = 0.0


_USUAL = Pace()


def pace_of(fsm: Fsm[Any]) -> Pace:
    return fsm._extras.pace or _USUAL


def adjust(fsm: Fsm[Any], setting: str, value: object) -> None:
    check_alive(fsm, f"set {setting}")
    if setting != "paused":
        value = check_amount(value, setting, label(fsm))
    elif value not in (True, False):
        raise refusal(fsm, f"paused is {show(value)}. Set it to True or False.")
    else:
        value = bool(value)
    wake(fsm._root)
    _keep(fsm, attrs.evolve(pace_of(fsm), **{setting: value}))


def _keep(fsm: Fsm[Any], pace: Pace) -> None:
    own_extras(fsm).pace = None if pace == _USUAL else pace
    retune(fsm)


def admit(fsm: Fsm[Any], pace: Pace, dt: float, real_dt: float) -> tuple[float, float] | None:
    """The deltas that the machine gets from this frame, or None if it gets no update."""
    if pace.paused:
        return None
    dt, real_dt = pace.banked + dt * pace.time_scale, pace.banked_real + real_dt
    if dt < threshold_of(pace.update_interval):
        pace.banked, pace.banked_real = dt, real_dt
        return None
    pace.banked = pace.banked_real = 0.0
    if not pace.update_interval and pace.time_scale == 1.0:
        _keep(fsm, pace)  # it was kept only for the time in its bank
    return dt, real_dt
