"""Runs a frame or a game's hook on one machine, as a manager does on many."""

from __future__ import annotations

from typing import Final

from .._clock import to_ticks
from .._native import Delta
from .._seconds import DT
from . import tree
from .errors import check_is_root, check_seconds, usage_error
from .execution import finish
from .frame import NO_FRAME
from .frame import update as update_each
from .game_hooks import HookCall, call_hook_on
from .machine import RELEASED, Machine
from .pacing import pace_of
from .parking import LONE_HOST
from .tracing import report_failed_turn


class _Deltas:
    """The arguments of an `update`, as given and as checked."""

    __slots__ = ("dt", "given_dt", "given_real_dt", "real_dt", "ticks")

    def __init__(self, machine: Machine, dt: object, real_dt: object) -> None:
        self.given_dt = dt
        self.given_real_dt = real_dt
        self.dt: Delta = check_seconds(machine, dt, DT)
        self.real_dt: Delta = (
            self.dt if real_dt is None else check_seconds(machine, real_dt, "real_dt")
        )
        self.ticks = to_ticks(self.dt)


# A game gives all its machines the same ones, so they are checked once.
_last_deltas: Final = [_Deltas(RELEASED, 0.0, None)]


def update(root: Machine, dt: object, real_dt: object = None) -> None:
    if root._host is not LONE_HOST or root._is_held or root._is_handling_event or root._depth > 0:
        _refuse(root)
    deltas = _last_deltas[0]
    if dt is not deltas.given_dt or real_dt is not deltas.given_real_dt:
        _last_deltas[0] = deltas = _Deltas(root, dt, real_dt)
    ticks = deltas.ticks
    clock = root._ticks + ticks
    if root._inbox and root._is_parked:  # no manager tells it of a post
        LONE_HOST.wake(root)
    elif clock >= root._next_review:
        LONE_HOST.review_alone(root, ticks)
    try:
        root._is_held = True
        update_each((root,), ticks, deltas.dt, deltas.real_dt, clock, NO_FRAME, None, 0)
    except BaseException as error:
        report_failed_turn(root, error)
        if root._is_parked:  # or its children would make up for the turn that they missed
            root._host.wake(root)
        raise
    finally:
        root._is_held = False
        if root._is_unfinished:
            finish(root, [])


def call_hook(machine: Machine, call: HookCall, is_paused: bool) -> None:
    root, above = machine._root, machine._parent
    if root._is_destroyed:
        return
    while above is not None:
        is_paused = is_paused or pace_of(above).paused
        above = above._parent
    was_held = root._is_held
    try:
        root._is_held = True
        call.since[root] = root._changes
        is_covered = machine is not root and not tree.is_live(machine)
        call_hook_on(call, (machine,), is_paused, is_covered)
    finally:
        root._is_held = was_held
        if root._is_unfinished:
            finish(root, [])


def _refuse(machine: Machine) -> None:
    check_is_root(machine, "update")
    if machine._manager is not None:
        problem = (
            "its manager updates it, so this would be a second update. Update only the manager."
        )
    else:
        problem = "cannot update from inside its own hook. Update it from the game's loop."
    raise usage_error(machine, problem)
