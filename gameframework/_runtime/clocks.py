"""Reads a machine's time outside its turn, when it may be asleep or drawing a covered state."""

from __future__ import annotations

from .._native import Ticks
from .machine import Machine
from .tree import is_live


def clock_of(machine: Machine) -> Ticks:
    """Its `_ticks`, with what it has missed if it is asleep. This does not wake it."""
    if machine._root._asleep_since is None or machine._node is None or not is_live(machine):
        return machine._ticks
    return machine._ticks + _time_asleep(machine)


def time_in_state(machine: Machine) -> Ticks:
    return clock_of(machine) - machine._entered


def shown_time(machine: Machine) -> Ticks:
    """`time_in_state`, except that a covered state's own hook sees the time of that state."""
    shown = machine._features.shown_time
    if shown is not None and shown[1] == machine._epoch and shown[2] == call_depth(machine._root):
        return shown[0]
    return time_in_state(machine)


def call_depth(root: Machine) -> int:
    """How many changes and events are under way."""
    return root._depth + root._is_handling_event


def _time_asleep(machine: Machine) -> Ticks:
    parent, pace = machine._parent, machine._features.pace
    ticks = machine._host.time_asleep(machine) if parent is None else _time_asleep(parent)
    return ticks if pace is None else pace.share_of(ticks)
