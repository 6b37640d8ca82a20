"""Lets a machine skip the steps of its turn that have nothing to do for a while.

A tree that skips anything is *parked*. That relies on nothing about it changing, so every way into
a tree first wakes it if it is parked.
"""

from __future__ import annotations

from typing import Final

from .._clock import NEVER, to_ticks
from .._definition.chart import Edge, Node
from .._native import Ticks
from .carrying import carries_time
from .frame import pass_time, set_clock
from .idleness import (
    UNKNOWN,
    awaited_future,
    in_root_time,
    quiet_time,
    steady_time,
    uncut_time,
    will_sample,
)
from .machine import IDLE, Host, Machine, Moment
from .pacing import gets_every_turn
from .scripts import script_of
from .tree import active_machines

LEAST_FRAMES: Final = 4
"""Parking and waking cost about as much as this many turns."""
BACKOFF: Final = 16
"""The frames until the next try, for a tree that did not stay parked for long."""
LONG_BACKOFF: Final = 64
"""The same, for a machine that could not be parked."""


def shorten_turns(root: Machine, clock: Ticks, frame_ticks: Ticks) -> Ticks:
    """Park what can be in a tree that stays awake. Return the ticks until it must be woken.

    `clock` is the time that its host has reached. With UNKNOWN, try again after the next turn.
    """
    machines = active_machines(root)
    if will_sample(machines):
        return UNKNOWN
    until = NEVER
    for machine in machines:
        node, pace = machine._node, machine._features.pace
        if node is not None and (pace is None or gets_every_turn(machine)):
            ticks = _park(machine, node, clock, frame_ticks)
            until = ticks if ticks < until else until
    return until


def _park(machine: Machine, node: Node, clock: Ticks, frame_ticks: Ticks) -> Ticks:
    """Give one machine the shortest turn that will do. Return the ticks until the next try."""
    root, parent, pace = machine._root, machine._parent, machine._features.pace
    least = LEAST_FRAMES * frame_ticks
    steady = steady_time(machine)
    quiet: Ticks = 0
    guarded: list[Edge] = []
    if parent is None and steady and carries_time(root):
        steady = min(steady, uncut_time(root))
    if steady:
        quiet = quiet_time(machine, node, guarded if root._features.tracer is None else None)
        quiet = steady if steady < quiet else quiet
    if pace is not None:
        steady, quiet = pace.idle_time(steady), pace.idle_time(quiet)
    if parent is not None and (parent is not root or root._features.pace is not None):
        steady, quiet = in_root_time(machine, steady), in_root_time(machine, quiet)
    if steady <= least:  # by the next try, its fade or its request may be over
        return steady + least if steady else 2 * least

    root._is_parked = True
    # A parked machine copies its host's or parent's time, which is quicker than adding.
    shared_time = clock if parent is None else parent._ticks
    if pace is None and machine._ticks != shared_time:
        set_clock(machine, shared_time)
    if quiet <= least:
        machine._steady_node = node
        # By the next try, it may have less to do.
        if quiet != 0:
            return min(steady, 2 * least)
        if node.has_script or node.has_cues:
            return min(steady, LONG_BACKOFF * frame_ticks)
        return steady
    # If on_update completes a future, the script goes on in the same turn.
    may_resume = node.has_script and awaited_future(script_of(machine)) is not None
    if guarded or node.has_regions or pace is not None or may_resume:
        edges = node.polled_edges  # shared, if it will do
        machine._guarded_edges = edges if len(edges) == len(guarded) else tuple(guarded)
        machine._steady_node = node
    elif node.has_update:
        machine._updated_state = machine._state
    else:
        machine._steady_node = IDLE
    return quiet


def put_to_sleep(root: Machine, since: Moment) -> None:
    root._is_parked = True
    root._asleep_since = since


def unpark(root: Machine, now: Moment = (0, 0)) -> None:
    """Give a tree ordinary turns again. If it is asleep, bring its times up to `now`."""
    since = root._asleep_since
    if since is not None:
        pass_time(root, now[0] - since[0], now[1] - since[1])
    elif root._children is not None:
        for machine in active_machines(root):
            machine._updated_state = machine._steady_node = machine._guarded_edges = None
            machine._node_at_wake = machine._node
    root._asleep_since = root._updated_state = root._steady_node = root._guarded_edges = None
    root._is_parked = False
    root._changes_at_wake = root._changes
    root._node_at_wake = root._node


class LoneHost(Host):
    """The host of machines that have no manager. Their `_next_review` is a time, not a frame."""

    __slots__ = ()

    def review_alone(self, root: Machine, frame_ticks: Ticks) -> None:
        """Before a turn that would reach the time of its next review."""
        wait = LONG_BACKOFF * frame_ticks
        if root._is_parked:
            unpark(root)
            wait = 2 * frame_ticks  # after the turn that it is woken for
        elif root._features.pace is None:
            until = shorten_turns(root, root._ticks, frame_ticks)
            if root._is_parked or until == UNKNOWN:
                wait = until
        root._next_review = NEVER if wait == NEVER else root._ticks + wait

    def wake(self, root: Machine) -> None:
        unpark(root)
        root._next_review = root._ticks + _LONE_BACKOFF


_LONE_BACKOFF: Final = to_ticks(LEAST_FRAMES / 60)

LONE_HOST: Final = LoneHost()
