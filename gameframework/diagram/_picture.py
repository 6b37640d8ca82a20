"""What every format draws: the shapes' names and kinds, the arrows, and the colours."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

import attrs

from .._definition.chart import Chart, Node
from .._definition.transition import ANY, POP
from ._labels import label_of_call, label_of_start, label_of_transition, labels_of_cues, lines_of
from ._model import Model, charts_asked_by, targets_of, targets_of_call

INK, MUTED, LINE = "#1f2937", "#4b5563", "#64748b"
STATE_FILL, GROUP_FILL, GROUP_LINE = "#eef2f9", "#f8fafc", "#a8b3c4"
ACTIVE_FILL, ACTIVE_GROUP_FILL, ACTIVE_LINE = "#fde68a", "#fffbeb", "#b45309"
CALL_LINE = "#2563eb"


class Pseudostate(NamedTuple):
    """A shape that is not a state: where a machine starts, `ANY` or `POP`."""

    kind: Literal["start", "any", "pop"]
    chart: Chart


End: TypeAlias = Node | Pseudostate
Kind: TypeAlias = Literal["initial", "declared", "call"]


@attrs.frozen
class Arrow:
    source: End
    target: End
    kind: Kind
    lines: list[str]


def id_of(shape: End | Chart) -> str:
    """Made of places, not names, so that no name can clash with another or with a keyword."""
    if isinstance(shape, Pseudostate):
        return shape.kind + id_of(shape.chart).removeprefix("region")
    if isinstance(shape, Chart):
        parent = id_of(shape.parent).removeprefix("state") if shape.parent else None
        return f"region{parent}_{shape.slot}" if parent else "region"
    return f"state{id_of(shape.chart).removeprefix('region')}_{shape.index}"


def classes_of(node: Node, model: Model) -> list[str]:
    flags = {
        "composite": bool(node.regions),
        "final": node.traits.is_final,
        "active": node in model.active,
        "covered": node in model.covered,
    }
    return ["state", *(name for name, is_set in flags.items() if is_set)]


def lines_in(node: Node) -> list[str]:
    """A state's name, with what its shape does not show, and then its cues."""
    notes: list[str] = []
    if node.regions:
        child = node.regions[0]
        notes += ["deep history" if child.has_deep_history else "history"] * child.has_history
        notes += ["final"] * node.traits.is_final
    return [node.traits.name + (f" ({', '.join(notes)})" if notes else ""), *labels_of_cues(node)]


def pseudostates_in(chart: Chart, arrows: list[Arrow]) -> list[Pseudostate]:
    ends = (end for arrow in arrows for end in (arrow.source, arrow.target))
    return list(
        dict.fromkeys(end for end in ends if isinstance(end, Pseudostate) and end.chart is chart)
    )


def arrows_of(model: Model) -> list[Arrow]:
    """One arrow for all the edges of a kind between two shapes."""
    labels: dict[tuple[End, End, Kind], dict[str, None]] = {}
    for source, target, kind, label in _edges(model):
        labels.setdefault((source, target, kind), {})[label] = None
    return [Arrow(*ends, lines_of(*each)) for ends, each in labels.items()]


def _edges(model: Model) -> Iterator[tuple[End, End, Kind, str]]:
    for chart in (model.chart, *(each for node in model.chart.walk() for each in node.regions)):
        pop = [Pseudostate("pop", chart)]
        yield Pseudostate("start", chart), chart.default, "initial", label_of_start(chart)
        for each in chart.spec.transitions:
            node = None if each.source is ANY else chart.nodes[each.source]
            for target in pop if each.target is POP else targets_of(chart, node, each.target):
                yield (
                    node or Pseudostate("any", chart),
                    target,
                    "declared",
                    label_of_transition(each),
                )
        for node in chart.nodes.values():
            for call in model.scans[node].calls:
                if call.target is None:
                    ends = [Pseudostate("pop", each) for each in charts_asked_by(node, call)]
                else:
                    ends = targets_of_call(node, call)
                for target in ends:
                    yield node, target, "call", label_of_call(call)
