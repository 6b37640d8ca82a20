"""Tries a state's declared transitions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..._definition.chart import Node
from ..._definition.edges import Edge
from ..._definition.transition import ANY, DONE, Mode, Transition
from ..._seconds import check_amount, threshold_of
from .. import tree
from ..change import change, change_by_shortcut, pop_state
from ..extras import mark_of, own_visit, script_of
from ..faults import blame_edge, label
from ..lanes import retune
from ..route import NO_KWARGS, Route
from . import requests
from .stack import covered_step

if TYPE_CHECKING:
    from ..fsm import Fsm


def offer_to_edges(fsm: Fsm[Any], edges: tuple[Edge, ...], event: object) -> bool:
    """Fire the first transition that takes the event, and say whether one did."""
    for edge in edges:
        on_class = edge.on_class
        if not (edge.on == event if on_class is None else isinstance(event, on_class)):
            continue
        if fsm._time < edge.not_before:
            continue
        if edge.when is not None or edge.is_gated:
            mark = mark_of(fsm)
            try:
                passes = holds(fsm, edge, event)
            except BaseException as error:
                blame_edge(error, fsm, edge)
                raise
            if fsm._mark is not mark:
                return True
            if not passes:
                continue
        mark = fsm._mark or mark_of(fsm)  # a can_leave that refuses may yet have changed state
        if fire(fsm, edge, event) or fsm._mark is not mark:
            return True
    return False


def holds(fsm: Fsm[Any], edge: Edge, *event: object) -> bool:
    """Check the conditions that remain once its event and any fixed delay are there."""
    if edge.is_gated:
        if callable(edge.transition.after):
            delay = _delay_of(fsm, edge.transition)
            if delay is None or fsm._time < threshold_of(delay):
                return False
        if edge.on is DONE and not is_done(fsm):
            return False
    when = edge.when
    return when is None or bool(when(fsm, *event))


def is_done(fsm: Fsm[Any]) -> bool:
    script = script_of(fsm)
    if script is not None and script.has_returned:
        return True
    children = tree.children_of(fsm, type(fsm._state))
    return bool(children) and all(map(requests.is_final, children))


def drawn_delay(fsm: Fsm[Any], transition: Transition) -> float | None:
    visit = fsm._extras.visit
    return visit.delays.get(transition) if visit is not None and visit.delays else None


def _delay_of(fsm: Fsm[Any], transition: Transition) -> float | None:
    """This visit's delay, or None if the function that draws it ended the visit."""
    delay = drawn_delay(fsm, transition)
    if delay is None and callable(transition.after):
        mark = mark_of(fsm)
        delay = check_amount(transition.after(fsm), f"the after= of {transition}", label(fsm))
        if fsm._mark is not mark:
            return None
        visit = own_visit(fsm)
        visit.delays = {**(visit.delays or {}), transition: delay}
        retune(fsm)
    return delay


def fire(fsm: Fsm[Any], edge: Edge, event: object) -> bool:
    """Take a transition whose conditions hold. Return False if it has to be passed over."""
    if fsm._node is not edge.source:
        return _fire_after_edit(fsm, edge, event)
    if edge.is_shortcut and fsm._shortcuts and edge.target is not None:
        fsm.change_state(edge.target.cls)
        return True
    transition, root, target = edge.transition, fsm._root, edge.target
    trigger = transition, event
    if target is None:
        if not fsm._extras.stack or not _may_go(fsm, transition, edge.source):
            return False
        pop_state(fsm, trigger)
        return True
    if transition.source is ANY and transition.is_polled and tree.is_active(root, target):
        return True
    pivot = fsm if target.chart is fsm._chart else tree.pivot_of(root, target)
    mode = transition.mode
    if requests.is_final(pivot) or (mode is not Mode.CHANGE and covered_step(pivot, target)):
        return False
    route = Route(target, (event,) if transition.pass_event else (), NO_KWARGS, trigger, mode)
    mark = mark_of(fsm)
    if not _may_go(pivot, transition, target):
        if transition.defer and fsm._mark is mark:
            if not tree.can_reach(root, target):  # a can_leave removed it
                return False
            requests.make_pending(fsm, pivot, route)
        return transition.defer
    if fsm._node is not edge.source:  # a can_leave edited the machine
        return _fire_after_edit(fsm, edge, event)
    if route.args or mode is not Mode.CHANGE or not change_by_shortcut(root, target):
        change(pivot, route)
    return True


def _may_go(pivot: Fsm[Any], transition: Transition, target: Node) -> bool:
    return transition.force or requests.all_agree(pivot, transition.mode, target)


def _fire_after_edit(fsm: Fsm[Any], edge: Edge, event: object) -> bool:
    """A guard edited the machine, so take the same transition in the new chart, if it is there."""
    node = fsm._node
    edges = () if node is None else node.polled_edges + node.event_edges
    return any(fire(fsm, each, event) for each in edges if each.transition is edge.transition)
