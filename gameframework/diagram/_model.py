"""What is known of a machine: its states, which are active, and what their source says."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias, cast

import attrs

from .._definition.blueprint import Blueprint
from .._definition.chart import Chart, Node, prefer_active
from .._definition.chart_cache import chart_of
from .._definition.hooks import name_of
from .._definition.names import is_importable
from .._definition.state import FsmState
from .._definition.subclasses import family_of
from .._definition.transition import POP, Transition
from .._errors import GameFrameworkError, is_subclass, show
from .._fsm import Fsm
from .._runtime import view
from .._serialization.attributes import attributes_of
from ._scan import Call, Scan, scan_state
from ._scope import Named

Subject: TypeAlias = (
    Blueprint[Any] | Fsm[Any] | Sequence[type[FsmState[Any]] | FsmState[Any]] | type[FsmState[Any]]
)


@attrs.frozen
class Model:
    chart: Chart
    """A blueprint's is not compiled, so that even one which would be refused has a model."""
    scans: Mapping[Node, Scan]
    active: frozenset[Node] = frozenset()
    covered: frozenset[Node] = frozenset()


def model_of(subject: object) -> Model:
    if isinstance(subject, Fsm):
        return _model_of_machine(cast("Fsm[Any]", subject).root)
    if isinstance(subject, Blueprint):
        chart = Chart(subject._whole_spec())
        return Model(chart, scan_chart(chart))
    if is_subclass(subject, FsmState):
        return _model_of_states(_states_from(cast("type", subject)))
    if isinstance(subject, list | tuple):
        return _model_of_states(cast("Sequence[object]", subject))
    raise _not_a_machine(subject)


def targets_of(chart: Chart, source: Node | None, target: type | Named) -> list[Node]:
    """The states that a target may stand for, as seen from a chart and its current state."""
    if isinstance(target, Named):
        scope, nodes = chart.named(target.name)
    else:
        scope, nodes = chart.candidates(target)
    here = source or chart.parent
    return prefer_active(scope, nodes, (here.path if here else ()).__contains__)


def charts_asked_by(node: Node, call: Call) -> list[Chart]:
    """Those of the machines that a state's call may be made on, as with `fsm.parent`."""
    charts = [node.chart]
    for step in call.machine.route:
        charts = [each for chart in charts for each in _follow(chart, step, node) or [chart]]
    return charts


def _follow(chart: Chart, step: str | int, node: Node) -> list[Chart]:
    if step in ("parent", "root"):
        return [chart.parent.chart if step == "parent" and chart.parent else chart.root]
    regions = [region for each in node.path if each.chart is chart for region in each.regions]
    return [region for region in regions if isinstance(step, str) or step == region.slot]


def targets_of_transition(node: Node, transition: Transition) -> list[Node]:
    return [] if transition.target is POP else targets_of(node.chart, node, transition.target)


def targets_of_call(node: Node, call: Call) -> list[Node]:
    if call.target is None:
        return []
    charts = charts_asked_by(node, call)
    return [target for chart in charts for target in targets_of(chart, node, call.target)]


def _model_of_machine(root: Fsm[Any]) -> Model:
    chart = view.chart_of(root)
    if root.is_destroyed:
        return Model(chart, {node: scan_state(node.cls, {}) for node in chart.walk()})
    scans = {
        node: scan_state(node.cls, _held_by(view.instance_of(root, node))) for node in chart.walk()
    }
    stays = view.entered_nodes(root)
    covered = frozenset(node for node, is_covered in stays.items() if is_covered)
    return Model(chart, scans, frozenset(stays) - covered, covered)


def _model_of_states(states: Sequence[object]) -> Model:
    classes = [each if isinstance(each, type) else type(each) for each in states]
    chart = chart_of(tuple(classes))
    if chart is None:
        raise _not_a_machine(states)
    pairs = zip(chart.nodes.values(), states, strict=True)
    return Model(chart, {node: scan_state(node.cls, _held_by(each)) for node, each in pairs})


def _states_from(first: type) -> list[type]:
    """A state, and all that its calls lead to. A name is sought beside the state that uses it."""
    found = [first]
    for cls in found:
        for call in scan_state(cls, {}).calls:
            target = call.target
            if isinstance(target, Named):
                target = _state_named(target.name, cls)
            if target is not None and target not in found:
                found.append(target)
    return found


def _state_named(name: str, near: type) -> type | None:
    """The one loaded state class of that name in the nearest package that has any."""
    named = {cls for cls in family_of(FsmState) if name_of(cls) == name}
    # A slotted dataclass leaves behind the class that it was made from.
    named = set(filter(is_importable, named)) or named
    package = near.__module__
    while True:
        nearby = [cls for cls in named if f"{cls.__module__}.".startswith(f"{package}.")]
        if nearby or not package:
            matches = nearby or list(named)
            return matches[0] if len(matches) == 1 else None
        package = package.rpartition(".")[0]


def scan_chart(chart: Chart) -> dict[Node, Scan]:
    return {node: scan_state(node.cls, _arguments_given_to(node)) for node in chart.walk()}


def _arguments_given_to(node: Node) -> Mapping[str, object]:
    factory = node.chart.factories[node.index]
    return factory.keywords if isinstance(factory, partial) else {}


def _held_by(state: object) -> Mapping[str, object]:
    return {} if isinstance(state, type) else attributes_of(state)


def _not_a_machine(subject: object) -> GameFrameworkError:
    return GameFrameworkError(
        f"{show(subject)} is not a machine. "
        "Give a Blueprint, an Fsm, a list of distinct states, or the first state's class."
    )
