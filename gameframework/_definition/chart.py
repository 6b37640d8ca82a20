"""A chart is all that machines with the same states have in common. They share one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import attrs

from .state import FsmState
from .traits import StateClass, Traits, traits_of


@attrs.define(eq=False)
class Node:
    """One state's place in a chart."""

    cls: StateClass
    traits: Traits
    index: int
    """Where a machine keeps its instance."""


class Chart:
    __slots__ = ("default", "has_init", "nodes", "shortcuts", "starts_simply")

    def __init__(self, classes: Sequence[StateClass]) -> None:
        self.nodes = {cls: Node(cls, traits_of(cls), at) for at, cls in enumerate(classes)}
        self.default = self.nodes[classes[0]]
        self.has_init = any(node.traits.has_init for node in self.nodes.values())
        self.shortcuts: dict[object, Node] = {
            cls: node for cls, node in self.nodes.items() if 0 in node.traits.enter.counts
        }
        self.starts_simply = not self.has_init and self.default.cls in self.shortcuts

    def matches(self, cls: type) -> list[Node]:
        """The state of exactly this class or, failing that, those of its subclasses."""
        if cls in self.nodes:
            return [self.nodes[cls]]
        return [node for node in self.nodes.values() if cls in node.cls.__mro__]


@lru_cache(maxsize=1024)
def chart_of(*classes: type) -> Chart | None:
    """The chart for states of these classes, or None unless they are distinct state classes."""
    states: list[StateClass] = [cls for cls in classes if issubclass(cls, FsmState)]
    return Chart(states) if states and len(set(states)) == len(classes) else None
