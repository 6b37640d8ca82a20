"""Offers an event to the active states of a tree, from the innermost outward."""

from __future__ import annotations

from typing import Final

from .._definition.chart import Node
from .._definition.edges import edges_for
from .._features.countdowns import Countdown
from . import changes, scripts, transitions, tree
from .errors import annotate
from .execution import begin_edit, make_send
from .machine import Machine
from .requests import try_pending


def send_due_timers(root: Machine, most: int, counting: list[Countdown] | None) -> list[Countdown]:
    """Send up to `most` of the timers that have run out, in the order that they did."""
    sent: list[Countdown] = []
    while len(sent) < most and root._features.timers is not None:
        countdown = root._features.timers.pop_due(root._ticks, counting)
        if countdown is None:
            break
        begin_edit(root, "be updated")  # a child may be parked until this cooldown ends
        sent.append(countdown)
        send(root, countdown.timer)
    return sent


def offer(machine: Machine, event: object, since: int | None = None) -> bool:
    """Return whether the event was taken at or below a running machine.

    `since` is the tree's count of changes when the event came. A root has no need of it.
    """
    node = machine._node
    if node is None:
        return False
    tracer = machine._root._features.tracer
    if tracer is not None:
        tracer.on_offer(machine, event)
    is_taken = node.has_regions and _offer_to_children(machine, node, event, since)
    if node.has_event and not is_taken:
        root = machine._root
        state = machine._state
        count = root._changes
        try:
            is_taken = True if state.on_event(machine, event) else root._changes != count
        except BaseException as error:
            annotate(error, machine, state, "on_event")
            raise
    if not (is_taken or (node.has_script and (is_taken := _offer_to_script(machine, event)))):
        node = machine._node or node  # a hook may have edited the machine
        edges, by_value = node.edges_by_event_type.get(type(event)) or edges_for(node, type(event))
        if by_value is not None:
            edges = by_value.get(event, edges)
        if edges:
            is_taken = transitions.try_edges(machine, edges, event)
    if tracer is not None and is_taken:
        tracer.on_taken(machine)
    if machine._features.has_requests:  # only a root has any
        try_pending(machine, None)
    return is_taken


send: Final = make_send(offer)


def _offer_to_children(machine: Machine, node: Node, event: object, since: int | None) -> bool:
    if since is None:
        since = machine._changes
    is_taken = False
    for child in tree.children_of(machine, node.cls):
        # A state is not offered the event during which it was entered.
        if child._node is not None and child._epoch <= since and offer(child, event, since):
            is_taken = True
        if machine._epoch > since:
            return True
    return is_taken


def _offer_to_script(machine: Machine, event: object) -> bool:
    visit, epoch = machine._visit, machine._epoch
    if visit is not None and visit.unopened is not None:
        changes.catch_up(machine)
    if machine._epoch != epoch:
        return True
    return (
        visit is not None
        and visit.script is not None
        and scripts.offer(machine, visit.script, event)
    )
