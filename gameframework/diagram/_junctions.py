"""Finds the immediate transitions that are certain to fire, and the loops that they make."""

from __future__ import annotations

from collections.abc import Iterator

from .._definition.chart import Node
from .._definition.edges import usable_transitions
from .._definition.transition import ANY, NO_EVENT, Transition
from ._model import Model, targets_of_transition
from ._shadowing import may_meet_final_state


def transition_that_leaves(node: Node, model: Model) -> Transition | None:
    """The one that ends each visit to a state right after its `on_enter`, if there is one."""
    certain = _certain_transition(node, model)
    if certain is None:
        return None
    transition, target = certain
    # If the junction was pushed, its target may be covered, or a covered state may refuse.
    if transition.replace or (node.chart.root.has_locks and not transition.force):
        return None
    return None if node in target.path or _are_parallel(node, target) else transition


def find_loops(model: Model) -> Iterator[list[Node]]:
    """Each cycle of junctions that nothing can stop, once."""
    seen: set[Node] = set()
    for first in model.scans:
        trail: list[Node] = []
        node: Node | None = first
        while node is not None and node not in seen:
            seen.add(node)
            trail.append(node)
            node = _next_junction(node, model)
        if node is not None and node in trail:
            yield trail[trail.index(node) :]


def _immediate_transitions(node: Node) -> list[Transition]:
    return [each for each in usable_transitions(node) if each.immediate]


def _certain_transition(node: Node, model: Model) -> tuple[Transition, Node] | None:
    """The transition that fires on every entry to a state, with its target."""
    first = next(iter(_immediate_transitions(node)), None)
    if first is None or first.push or first.on is not NO_EVENT:
        return None
    is_locked = not first.force and any(step.traits.has_lock for step in node.path)
    if first.when is not None or first.cooldown is not None or is_locked:
        return None
    targets = targets_of_transition(node, first)
    if len(targets) != 1 or (first.source is ANY and targets[0] in node.path):
        return None
    is_unsure = _may_change_on_entry(node, model) or may_meet_final_state(first, node)
    return None if is_unsure else (first, targets[0])


def _may_change_on_entry(node: Node, model: Model) -> bool:
    scan = model.scans[node]
    return not scan.is_complete or any(call.hook == "on_enter" for call in scan.calls)


def _next_junction(node: Node, model: Model) -> Node | None:
    """Of the states that its certain transition enters, the first with an immediate transition."""
    certain = _certain_transition(node, model)
    if certain is None or _are_parallel(node, certain[1]):
        return None
    target = certain[1]
    entered = [step for step in target.path if step is target or step not in node.path]
    while entered[-1].regions and not entered[-1].regions[0].keeps_history:
        entered.append(entered[-1].regions[0].default)
    for step in entered:
        if _immediate_transitions(step) or _may_change_on_entry(step, model):
            return step
    return None


def _are_parallel(one: Node, other: Node) -> bool:
    steps = zip(one.path, other.path, strict=False)
    return next((a.chart is not b.chart for a, b in steps if a is not b), False)
