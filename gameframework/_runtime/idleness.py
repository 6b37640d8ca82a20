"""How long a machine's turns will have little or nothing to do, so that its manager can park it.

Too short a time is harmless: a machine that is woken too soon takes an ordinary turn.
"""

from __future__ import annotations

from typing import Any, Final

from .._clock import NEVER
from .._definition.chart import Edge, Node
from .._definition.transition import DONE
from .._features.pace import Pace
from .._features.script import Script
from .._features.visit import Visit
from .._native import Ticks
from .carrying import carries_time, first_cut
from .cues import next_cue
from .machine import Machine
from .pacing import gets_every_turn, has_stale_phase
from .scripts import script_of
from .timers import is_running
from .transitions import is_done, sampled_delay
from .tree import active_machines, children_of

UNKNOWN: Final[Ticks] = -1
"""In place of a time: the next turn samples a delay, and only then is it known."""


def idle_time(machine: Machine) -> Ticks:
    """The ticks, as given to its update, before a turn of its tree could do anything, or NEVER."""
    node, pace = machine._node, machine._features.pace
    if node is None:
        return NEVER
    idle: Ticks = 0
    if not (node.has_update or node.has_plain_guard):
        idle = steady_time(machine)
        if idle > 0 and (node.has_polls or node.has_script or node.has_cues):
            quiet = quiet_time(machine, node)
            idle = quiet if quiet < idle else idle
        if idle > 0 and node.has_regions:
            for child in children_of(machine, node.cls):
                idle = min(idle, idle_time(child))
    return idle if pace is None else _before_pace(machine, pace, idle)


def _before_pace(machine: Machine, pace: Pace, ticks: Ticks) -> Ticks:
    """The ticks that a machine can be given, before its state has had that many."""
    if machine._parent is not None and pace.uses_bank and carries_time(machine._root):
        return 0
    return 0 if has_stale_phase(machine, pace) and not pace.paused else pace.idle_time(ticks)


def will_sample(machines: list[Machine]) -> bool:
    """Whether the next turn of a tree with these active machines samples a new state's delays."""
    for machine in machines:
        node, visit = machine._node, machine._visit
        if node is not None and node.has_sampled_delay and machine._ticks == machine._entered:
            is_sampled = visit is not None and visit.delays is not None
            if not is_sampled and all(map(gets_every_turn, machines)):
                return True
    return False


def steady_time(machine: Machine) -> Ticks:
    """The ticks for which its turn is just `on_update`, cues, script, polls and children."""
    visit, features = machine._visit, machine._features
    if machine._inbox or machine._root._features.has_requests:
        return 0
    if visit is not None and (visit.unopened is not None or visit.is_paused):
        return 0
    steady = NEVER if features.timers is None else features.timers.time_left(machine._ticks)
    fade = features.fade
    if fade is not None:
        left = 0 if machine._chart.has_fade_hooks else max(fade.time_left(machine._ticks), 0)
        steady = min(steady, left)
    return steady


def uncut_time(root: Machine) -> Ticks:
    """With `carry_time`: the ticks until a frame may have to be cut, if its states get turns."""
    for machine in active_machines(root):
        script = script_of(machine)
        # A script that resumes in an ordinary turn may begin a wait, and so move the next cut.
        if script is not None and _script_due(machine, script) <= machine._ticks - machine._entered:
            return 0
    return first_cut(root)[0]


def quiet_time(machine: Machine, node: Node, guarded: list[Edge] | None = None) -> Ticks:
    """The ticks before a cue or its script could run, or polling could call a guard or fire.

    With `guarded`, an edge that waits only for its guard is added to that list, and does not count.
    """
    visit, time = machine._visit, machine._ticks - machine._entered
    due = NEVER
    if visit is not None and visit.script is not None:
        due = _script_due(machine, visit.script)
    if visit is not None and node.has_cues:
        cue, at = next_cue(node.traits.cues, visit)
        due = due if cue is None else min(due, at - cue.slack)
    for edge in node.polled_edges:
        first = edge.not_before
        if edge.is_gated or edge.is_internal:
            first = _first_try(machine, edge, visit)
        if guarded is not None and edge.when is not None and UNKNOWN < first <= time:
            guarded.append(edge)
        elif first < due:
            due = first
    if due >= NEVER or due == UNKNOWN:
        return min(due, NEVER)
    return due - time if due > time else 0


def _script_due(machine: Machine, script: Script) -> Ticks:
    future = awaited_future(script)
    # A future tells the manager when it is done. A lone machine has to look for itself.
    is_awaited = future is not None and machine._root._manager is not None and not future.done()
    return script.deadline if is_awaited else script.due


def awaited_future(script: Script | None) -> Any:
    return None if script is None or script.wait is None else script.wait.future


def in_root_time(machine: Machine, ticks: Ticks) -> Ticks:
    """The ticks that its root must be given, for it to get that many."""
    parent = machine._parent
    while parent is not None:
        pace = parent._features.pace
        if pace is not None:
            ticks = _before_pace(parent, pace, ticks)
        parent = parent._parent
    return ticks


def _first_try(machine: Machine, edge: Edge, visit: Visit | None) -> Ticks:
    """The time in state from which polling this edge could call a guard or fire."""
    time = edge.not_before
    if edge.only_waits and visit is not None and edge.transition in visit.fired:
        return NEVER
    if edge.sample is not None:
        delay = sampled_delay(machine, edge.transition)
        if delay is None:
            return UNKNOWN
        time = delay[1]
    # Whatever ends a cooldown, or makes DONE true, wakes the machine first.
    if edge.cooldown is not None and is_running(machine._root, edge.cooldown):
        return NEVER
    return time if edge.on is not DONE or is_done(machine) else NEVER
