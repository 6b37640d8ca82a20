"""Starts and reads a tree's timers. `frame` and `carrying` send those that run out."""

from __future__ import annotations

from .._clock import to_seconds
from .._definition.timer import Timer
from .._features.countdowns import Countdowns
from .clocks import clock_of
from .execution import begin_edit
from .machine import Machine, own_features


def is_running(root: Machine, timer: Timer) -> bool:
    timers = root._features.timers
    return timers is not None and timer._name in timers.running


def start(root: Machine, timer: Timer, seconds: float) -> None:
    begin_edit(root, "start a timer")
    timers = root._features.timers
    if timers is None:
        own_features(root).timers = timers = Countdowns()
    timers.start(timer, seconds, root._ticks)


def cancel(root: Machine, timer: Timer) -> None:
    timers = root._features.timers
    if timers is not None and timer.name in timers.running and not root._is_destroyed:
        begin_edit(root, "cancel a timer")
        del timers.running[timer.name]


def remaining(root: Machine, timer: Timer) -> float:
    timers = root._features.timers
    if timers is None or timer.name not in timers.running:
        return 0.0
    return to_seconds(max(timers.running[timer.name].end - timers.lead - clock_of(root), 0))


def replace(root: Machine, timers: Countdowns | None) -> None:
    if timers is not root._features.timers:
        own_features(root).timers = timers
