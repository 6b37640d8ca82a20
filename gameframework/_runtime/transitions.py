"""Decides whether a declared transition can fire, and fires it."""

from __future__ import annotations

from typing import Final

from .._clock import ticks_to_wait
from .._definition.chart import Edge, Firing
from .._definition.event_patterns import matches
from .._definition.transition import CHANGE, DONE, Transition
from .._features.tracer import GUARD_FALSE, NOT_READY, REFUSED
from .._features.visit import NO_KWARGS, Entry, Visit
from .._native import Ticks
from .._seconds import amount_error, as_amount
from . import changes, core, requests, timers, tree
from .clocks import clock_of
from .errors import annotate_edge, label
from .execution import collect
from .machine import Machine, class_of
from .stack import covered_step

# What can block a transition, whatever its own conditions say.
NOTHING_TO_POP: Final = "nothing to pop"
ALREADY_THERE: Final = "already there"  # from ANY: it counts as taken
TARGET_ACTIVE: Final = "target active"
ALREADY_FIRED: Final = "already fired"
FINAL_STATE: Final = "final state"
TARGET_COVERED: Final = "target covered"


def _is_ready(machine: Machine, edge: Edge, time: Ticks) -> bool:
    """For an edge that `is_gated`: whether its sampled delay, cooldown and DONE allow it."""
    if edge.sample is not None:
        delay = sampled_delay(machine, edge.transition) or sample_delay(machine, edge)
        if delay is None or time < delay[1]:
            return False
    if edge.cooldown is not None and timers.is_running(machine._root, edge.cooldown):
        return False
    return edge.on is not DONE or is_done(machine)


def try_edges(machine: Machine, edges: tuple[Edge, ...], event: object) -> bool:
    """Fire the first transition whose conditions are true. Return whether no other is to be tried.

    Those with `on=` are tried only if they match `event`.
    """
    epoch, tracer = machine._epoch, machine._root._features.tracer
    for edge in edges:
        if not (edge.is_polled or matches(edge.on, edge.on_classes, event)):
            continue
        if tracer is not None:
            tracer.on_try(machine, edge)
        try:
            is_early = edge.is_delayed
            if is_early:
                # Only an event can find the machine asleep, with its clock behind.
                time = (machine._ticks if edge.is_polled else clock_of(machine)) - machine._entered
                if time >= edge.not_before:
                    is_early = edge.is_gated and not _is_ready(machine, edge, time)
            when = edge.when
            is_skipped = is_early or not (
                when is None or (when(machine) if edge.is_polled else when(machine, event))
            )
        except BaseException as error:
            annotate_edge(error, machine, edge)
            raise
        if is_skipped:
            if tracer is not None:
                tracer.on_skip(machine, edge, NOT_READY if is_early else GUARD_FALSE)
        elif machine._epoch == epoch and fire(machine, edge, event):
            return True
        # A guard, or a can_leave that refuses, may yet have changed state.
        if machine._epoch != epoch:
            return True
    return False


def try_immediate(machine: Machine) -> None:
    root, node = machine._root, machine._node
    try:
        try_edges(machine, () if node is None else node.immediate_edges, None)
    except BaseException as error:
        collect(root, error)


def is_done(machine: Machine) -> bool:
    if _has_script_returned(machine._visit):
        return True
    if machine._children is None:
        return False
    children = tree.children_of(machine, class_of(machine._state))
    return bool(children) and all(map(tree.is_final, children))


def _has_script_returned(visit: Visit | None) -> bool:
    return visit is not None and visit.script is not None and visit.script.has_returned


def sampled_delay(machine: Machine, transition: Transition) -> tuple[float, Ticks] | None:
    visit = machine._visit
    return visit.delays.get(transition) if visit is not None and visit.delays else None


def sample_delay(machine: Machine, edge: Edge) -> tuple[float, Ticks] | None:
    """Call the function given as `after`. Return None if it ended the visit."""
    epoch, transition = machine._epoch, edge.transition
    sampled: object = edge.sample(machine)
    seconds = as_amount(sampled)
    if seconds is None:
        raise amount_error(sampled, f"the after= of {transition}", label(machine))
    if machine._epoch != epoch:
        return None
    return set_delay(core.own_visit(machine), transition, seconds)


def set_delay(visit: Visit, transition: Transition, seconds: float) -> tuple[float, Ticks]:
    delay = seconds, ticks_to_wait(seconds)
    visit.delays = {**(visit.delays or {}), transition: delay}
    return delay


def mark_fired(visit: Visit, transition: Transition) -> None:
    visit.fired += (transition,)


def follow_transitions(visit: Visit, successors: dict[Transition, Transition]) -> None:
    """Keep what a visit knows of its transitions, for those that take their places."""
    if visit.delays:
        visit.delays = {
            successors[old]: delay
            for old, delay in visit.delays.items()
            if old in successors and callable(successors[old].after)
        }
    visit.fired = tuple([successors[old] for old in visit.fired if old in successors])


def domain_of(machine: Machine, edge: Edge) -> Machine:
    target = edge.target
    if target is None or target.chart is machine._chart:
        return machine
    return tree.domain_of(machine._root, target)


def blocker_of(machine: Machine, edge: Edge, domain: Machine) -> str | None:
    """What rules out a transition of the current state, without asking any hook."""
    target = edge.target
    if target is None:
        return None if machine._features.stack else NOTHING_TO_POP
    if edge.is_polled_from_any and tree.is_active(machine._root, target):
        return ALREADY_THERE
    if not edge.is_internal:
        if domain._node is not None and domain._node.traits.is_final:
            return FINAL_STATE
    elif edge.is_polled:
        # Its source stays active, so its condition may well stay true.
        if machine._visit is not None and edge.transition in machine._visit.fired:
            return ALREADY_FIRED
        if (not edge.only_waits or edge.on is DONE) and tree.is_active(machine._root, target):
            return TARGET_ACTIVE
    if edge.mode is not CHANGE and covered_step(domain, target):
        return TARGET_COVERED
    return None


def fire(machine: Machine, edge: Edge, event: object) -> bool:
    """Take a transition whose conditions are true. Return False if it has to be skipped."""
    if machine._node is not edge.source:
        return _fire_after_edit(machine, edge, event)
    root, transition, target = machine._root, edge.transition, edge.target
    domain = machine if edge.is_plain else domain_of(machine, edge)
    if not edge.is_plain and (blocker := blocker_of(machine, edge, domain)) is not None:
        if root._features.tracer is not None:
            root._features.tracer.on_skip(machine, edge, blocker)
        return blocker == ALREADY_THERE
    firing = edge.firing or Firing(edge, event, machine)
    args = (event,) if transition.pass_event else ()
    if root._chart.has_locks and not transition.force:
        epoch = machine._epoch
        if not requests.all_agree(domain, edge.mode, target or edge.source):
            if root._features.tracer is not None:
                root._features.tracer.on_skip(machine, edge, REFUSED)
            if transition.defer and target is not None and machine._epoch == epoch:
                if not tree.can_reach(root, target):  # a can_leave removed it
                    return False
                entry = Entry(target, args, NO_KWARGS, firing)
                requests.make_pending(machine, domain, entry, edge.mode)
            return transition.defer
        if machine._node is not edge.source and target is not None:  # a can_leave made an edit
            return _fire_after_edit(machine, edge, event)
    if target is None:
        changes.pop(machine, firing)
        return True
    if edge.is_internal and _stays_true(machine, edge):
        mark_fired(core.own_visit(machine), transition)
    changes.change(domain, target, args, NO_KWARGS, firing, edge.mode)
    return True


def _stays_true(machine: Machine, edge: Edge) -> bool:
    """Whether its condition, now true, can never be false again in this visit."""
    return edge.only_waits and (edge.on is not DONE or _has_script_returned(machine._visit))


def _fire_after_edit(machine: Machine, edge: Edge, event: object) -> bool:
    """A guard edited the machine, so take the same transition in the new chart, if it is there."""
    node = machine._node
    edges = () if node is None else node.polled_edges + node.event_edges
    return any(fire(machine, each, event) for each in edges if each.transition is edge.transition)
