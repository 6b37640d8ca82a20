"""How states and transitions are named in saved data."""

from __future__ import annotations

from ..._definition.chart import Chart, Node
from ..._definition.pickled import by_name
from ..._definition.transition import Transition


def keys_of(chart: Chart) -> dict[type, str]:
    """Each state's name. A second state of one name is `Name#2`."""
    named = by_name(chart.nodes.values(), lambda node: node.traits.name)
    return {node.cls: key for key, node in named.items()}


def drawn_transitions(node: Node) -> dict[str, list[Transition]]:
    """A state's transitions whose `after` is a function, by the name of their target."""
    found: dict[str, list[Transition]] = {}
    for edge in node.polled_edges + node.event_edges:
        if callable(edge.transition.after):
            name = "POP" if edge.target is None else edge.target.traits.name
            found.setdefault(name, []).append(edge.transition)
    return found
