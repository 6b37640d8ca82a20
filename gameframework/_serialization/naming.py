"""How a state's transitions are named in saved data, so as to outlast changes to a blueprint."""

from __future__ import annotations

from collections.abc import Iterable

from .._definition.chart import Edge, Node
from .._definition.transition import Transition


def _by_target(edges: Iterable[Edge]) -> dict[str, list[Transition]]:
    found: dict[str, list[Transition]] = {}
    for edge in edges:
        name = "POP" if edge.target is None else edge.target.traits.name
        found.setdefault(name, []).append(edge.transition)
    return found


def sampled_transitions(node: Node) -> dict[str, list[Transition]]:
    """Those whose `after` is a function."""
    edges = node.polled_edges + node.event_edges
    return _by_target(each for each in edges if each.sample is not None)


def single_transitions(node: Node) -> dict[str, list[Transition]]:
    """Those that may fire only once in a visit."""
    return _by_target(each for each in node.polled_edges if each.is_internal and each.only_waits)


def deferred_transitions(node: Node) -> dict[str, list[Transition]]:
    return _by_target(each for each in node.event_edges if each.transition.defer)
