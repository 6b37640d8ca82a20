"""How a state's transitions are named in saved data, so as to outlast changes to a blueprint."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Protocol, TypeVar

from .._definition.chart import Edge, Node
from .._definition.transition import Transition


class _Described(Protocol):
    @property
    def saved_condition(self) -> Any: ...  # text, from a property or a cached one


C = TypeVar("C", bound=_Described)


def _by_target(edges: Iterable[Edge]) -> dict[str, list[Transition]]:
    found: dict[str, list[Transition]] = {}
    for edge in edges:
        name = "POP" if edge.target is None else edge.target.traits.name
        found.setdefault(name, []).append(edge.transition)
    return found


def sampled_transitions(node: Node) -> dict[str, list[Transition]]:
    """Those whose `after` is a function."""
    return _by_target(each for each in node.polled_edges + node.event_edges if each.sample)


def single_transitions(node: Node) -> dict[str, list[Transition]]:
    """Those that may fire only once in a visit."""
    return _by_target(each for each in node.polled_edges if each.is_internal and not each.when)


def deferred_transitions(node: Node) -> dict[str, list[Transition]]:
    return _by_target(each for each in node.event_edges if each.transition.defer)


def match(conditions: list[str], transitions: list[C]) -> list[C | None]:
    """For each saved transition to one target, the one that it is now, if it is still there.

    They are matched by the words of their conditions. Those left over are matched in order if there
    are as many on each side, as when a function has been renamed.
    """
    spare = list(transitions)
    found: list[C | None] = []
    for condition in conditions:
        found.append(
            same := next((each for each in spare if each.saved_condition == condition), None)
        )
        if same is not None:
            spare.remove(same)
    if found.count(None) == len(spare):
        return [each or spare.pop(0) for each in found]
    return found
