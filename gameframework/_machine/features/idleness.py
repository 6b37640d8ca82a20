"""How long a machine has nothing to do but let time pass, so that its manager can skip it.

Erring early is harmless: a machine that is woken too soon takes an ordinary turn.
"""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any

from ..._definition.edges import Edge
from ..._definition.transition import DONE
from ..._seconds import threshold_of
from ..extras import script_of
from ..tree import children_of, is_live
from .pace import pace_of
from .transitions import drawn_delay, is_done

if TYPE_CHECKING:
    from ..fsm import Fsm


def idle_time(fsm: Fsm[Any]) -> float:
    """The seconds, as given to its update, before a turn could do anything. It may be infinite."""
    node, extras, pace = fsm._node, fsm._extras, fsm._extras.pace
    if node is None or (pace is not None and pace.paused):
        return inf
    if not node.may_idle or fsm._inbox or extras.requests or extras.fade:
        return 0.0
    if extras.visit is not None and extras.visit.unopened is not None:
        return 0.0
    idle = inf
    for edge in node.polled_edges:
        idle = min(idle, _first_chance(fsm, edge) - fsm._time)
    script = script_of(fsm) if node.traits.has_script else None
    if script is not None and (wait := script.wait) is not None:
        idle = min(idle, wait.threshold - wait.elapsed if wait.predicate is None else 0.0)
    if node.regions:
        idle = min(idle, *map(idle_time, children_of(fsm, node.cls)))
    if pace is None or idle <= 0.0:
        return idle
    if pace.update_interval or pace.banked or pace.banked_real:
        return 0.0
    return idle / pace.time_scale if pace.time_scale else inf


def _first_chance(fsm: Fsm[Any], edge: Edge) -> float:
    """The time in state from which polling this edge could call a guard or fire."""
    if not edge.is_gated:
        return edge.not_before
    time = edge.not_before
    if callable(edge.transition.after):
        delay = drawn_delay(fsm, edge.transition)
        if delay is None:
            return 0.0
        time = threshold_of(delay)
    # Whatever could make DONE hold wakes the machine.
    return inf if edge.on is DONE and not is_done(fsm) else time


def pass_time(fsm: Fsm[Any], seconds: float) -> None:
    """Do all that the skipped turns would have done."""
    node, extras = fsm._node, fsm._extras
    if node is None or (extras.pace is not None and extras.pace.paused):
        return
    if extras.pace is not None:
        seconds *= extras.pace.time_scale
    fsm._time += seconds
    if node.traits.has_script and (script := script_of(fsm)) and script.wait is not None:
        script.wait.elapsed += seconds
    for child in children_of(fsm, node.cls) if node.regions else ():
        pass_time(child, seconds)


def rate_of(fsm: Fsm[Any]) -> float:
    """How fast its time in state grows, for each second given to its root."""
    rate = float(fsm._node is not None and is_live(fsm))
    machine: Fsm[Any] | None = fsm
    while machine is not None:
        pace = pace_of(machine)
        rate *= 0.0 if pace.paused else pace.time_scale
        machine = machine._extras.parent
    return rate
