"""What the diagram, the inspector and the test helpers may know of a machine beyond `Fsm`.

Nothing here runs a hook or wakes a sleeping machine, and only `set_tracer` alters one.
"""

from __future__ import annotations

from typing import Any

from .._blackboard import Blackboard
from .._clock import to_seconds
from .._definition.chart import Chart, Edge, Node
from .._definition.cues import Cue
from .._definition.timer import Timer
from .._features.script import Script
from .._features.visit import Entry
from .._native import Ticks
from . import clocks, cues, pending, scripts, transitions, tree
from .fading import weights_of
from .machine import Machine, class_of
from .tracing import set_tracer, tracer_of
from .transitions import (
    ALREADY_FIRED,
    ALREADY_THERE,
    FINAL_STATE,
    NOTHING_TO_POP,
    TARGET_ACTIVE,
    TARGET_COVERED,
    is_done,
)

__all__ = [
    "ALREADY_FIRED", "ALREADY_THERE", "FINAL_STATE", "NOTHING_TO_POP", "TARGET_ACTIVE",
    "TARGET_COVERED", "is_done", "set_tracer", "tracer_of", "weights_of",
]  # fmt: skip


def chart_of(machine: Machine) -> Chart:
    return machine._chart


def node_of(machine: Machine) -> Node | None:
    return machine._node


def instance_of(root: Machine, node: Node) -> object:
    return tree.machine_of(root, node)._states[node.index]


def active_machines(machine: Machine) -> list[Any]:
    return tree.active_machines(machine)


def entered_nodes(root: Machine) -> dict[Node, bool]:
    """The active and the covered states in order of entry, each with whether it is covered."""
    return {stay.node: stay.is_covered for stay in tree.stays_in(root, covered=True)}


def group_of(root: Machine) -> tuple[type, ...]:
    """Its owner type and active states, quickly enough to count a crowd by."""
    if root._children is None:
        return root._owner_type, class_of(root._state)
    return root._owner_type, *[class_of(each._state) for each in tree.active_machines(root)]


def is_asleep(root: Machine) -> bool:
    return root._asleep_since is not None


def epoch_of(machine: Machine) -> int:
    """A number that grows with each change of its state, and orders the changes in its tree."""
    return machine._epoch


def changes_in(root: Machine) -> int:
    """The highest epoch in its tree."""
    return root._changes


def was_covered(machine: Machine) -> bool:
    """Whether a push has covered its current state in this visit."""
    return machine._visit is not None and machine._visit.active_since > 0


def time_given(root: Machine) -> Ticks:
    """A number that grows whenever the game gives it, or its manager, some time."""
    return root._ticks if root._manager is None else root._host.clock


def blackboard_of(root: Machine) -> Blackboard | None:
    """Its blackboard, if it has made one."""
    return root._blackboard


def script_of(machine: Machine) -> Script | None:
    return scripts.script_of(machine)


def script_time_left(machine: Machine, script: Script) -> float:
    """The seconds until the wait of its current state's script runs out."""
    return to_seconds(max(script.deadline - clocks.time_in_state(machine), 0))


def cues_to_come(machine: Machine) -> list[tuple[Cue, float]]:
    """Its current state's cues that are yet to run, soonest first, with the seconds until then."""
    node, visit, time = machine._node, machine._visit, clocks.time_in_state(machine)
    if node is None or visit is None:
        return []
    times = [cues.next_cue((each,), visit) for each in node.traits.cues]
    found = [(cue, to_seconds(max(at - time, 0))) for cue, at in times if cue is not None]
    return sorted(found, key=lambda pair: pair[1])


def running_timers(root: Machine) -> dict[Timer, float]:
    """Each with the seconds that it was started for."""
    running = {} if root._features.timers is None else root._features.timers.running
    return {each.timer: each.period for each in running.values()}


def posted_events(root: Machine) -> list[object]:
    return [] if root._inbox is None else list(root._inbox.copy())  # other threads add to it


def request_of(machine: Machine) -> Entry | None:
    """The entry that its pending request waits to make."""
    request = pending.request_of(machine)
    return None if request is None else request.entry


def delay_of(machine: Machine, edge: Edge) -> float | None:
    """The seconds of its `after`, or None if it has none or that is yet to be sampled."""
    after = edge.transition.after
    if not callable(after):
        return after
    delay = transitions.sampled_delay(machine, edge.transition)
    return None if delay is None else delay[0]


def is_delay_over(machine: Machine, edge: Edge) -> bool:
    sampled = transitions.sampled_delay(machine, edge.transition)
    return clocks.time_in_state(machine) >= (edge.not_before if sampled is None else sampled[1])


def blocker_of(machine: Machine, edge: Edge) -> str | None:
    """What rules out a transition whatever its conditions say."""
    return transitions.blocker_of(machine, edge, transitions.domain_of(machine, edge))


def place_of_change(machine: Machine, target: type | None) -> tuple[Any, str, str]:
    """For an observer: the root, the region, and "push", "pop" or "swap" if there is a stack."""
    stack, operation = machine._features.stack, ""
    if stack:
        top = stack[-1].state
        operation = "push" if top is machine._state else "pop" if type(top) is target else "swap"
    return machine._root, "" if machine._parent is None else machine._chart.suffix[1:], operation
