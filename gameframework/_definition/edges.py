"""Compiles a spec: sorts each state's transitions, and resolves their targets."""

from __future__ import annotations

import weakref
from typing import Any, Final

from .._errors import GameFrameworkError
from .chart import (
    Chart,
    Edge,
    EventEdges,
    Node,
    explain_absence,
    explain_ambiguity,
    place_of,
    prefer_active,
)
from .event_patterns import can_be_looked_up
from .hooks import name_of
from .names import is_importable, module_of
from .spec import Spec, StateIndex
from .transition import ANY, DONE, POP, AnyExcept, Transition, is_excluded, sources_in

_MAX_EVENT_TYPES: Final = 256


def compile_chart(spec: Spec, who: object, is_edited: bool = False) -> Chart:
    """Turn a description into a tree of charts, or raise what is wrong with it."""
    chart = Chart(spec, is_edited=is_edited)
    try:
        _link_all(chart, str(who))
    except BaseException:
        chart.drop_transitions()
        raise
    return chart


def _link_all(chart: Chart, who: str) -> None:
    by_source = _by_source(chart)
    places = {each: f"{who}, {each}" for each in chart.spec.transitions}
    for node in chart.nodes.values():
        declared = _in_order_of_trial(node, by_source)
        edges = [make_edge(each, node, places[each]) for each in declared]
        if not node.traits.is_final:
            node.set_edges(edges)
        for region in node.regions:
            if 0 not in region.default.traits.enter.counts:
                raise GameFrameworkError(
                    f"{who}: {place_of(region.default)} is a child's default state, so it is "
                    f"entered with no arguments, but its on_enter needs "
                    f"{region.default.traits.enter}. "
                    "Give them defaults, or put another state first."
                )
        for region in node.regions:
            _link_all(region, who)


def compile_edits(spec: Spec, who: object) -> Chart:
    """`compile_chart`, for a description that one machine has to itself."""
    return compile_chart(spec, who, True)


def transitions_from(node: Node) -> list[Transition]:
    """The transitions declared for a state, in the order that they are tried."""
    return _in_order_of_trial(node, _by_source(node.chart))


def usable_transitions(node: Node) -> list[Transition]:
    """`transitions_from`, but a final state takes none."""
    return [] if node.traits.is_final else transitions_from(node)


def _by_source(chart: Chart) -> dict[object, list[Transition]]:
    found: dict[object, list[Transition]] = {}
    for each in chart.spec.transitions:
        found.setdefault(each.source, []).append(each)
    return found


def _in_order_of_trial(node: Node, by_source: dict[object, list[Transition]]) -> list[Transition]:
    shared = [
        each
        for each in by_source.get(ANY, [])
        if not is_excluded(node.cls, each.excluded, node.chart.nodes)
        and (each.on is not DONE or not node.is_simple)
    ]
    return sorted(shared + by_source.get(node.cls, []), key=rank_of, reverse=True)


def rank_of(transition: Transition) -> tuple[int, bool]:
    """Those of a higher rank are tried first, and those of one rank in the order declared."""
    return transition.priority, transition.source is ANY


def targets_of(chart: Chart, target: object) -> list[Node]:
    return chart.candidates(target)[1] if isinstance(target, type) else []


def without_transitions(
    chart: Chart, source: object, target: object, who: object
) -> tuple[Transition, ...]:
    """The chart's own transitions, except those from `source` to `target`."""
    index = StateIndex(chart.spec.states)
    excluded: set[type] | None = None
    if isinstance(source, AnyExcept):
        source, excluded = ANY, set(index.excluded(source.states, who))
    sources = [ANY if each is ANY else index.find(each, who) for each in sources_in(source)]
    targets = targets_of(chart, target)

    def is_between(each: Transition) -> bool:
        return (
            each.source in sources
            and excluded in (None, set(each.excluded))
            and (targets_of(chart, each.target) == targets if targets else each.target is target)
        )

    return tuple([each for each in chart.spec.transitions if not is_between(each)])


def edges_for(node: Node, event_type: Any) -> EventEdges:
    """The edges that an event of this type might match. The node remembers the answer."""
    known = node.edges_by_local_type.get(id(event_type))
    if known is not None and known[0]() is event_type:
        return known[1]
    # A proxy or a mock can claim another class, and a protocol or ABC has a test of its own.
    has_real_class = not any(
        "__class__" in vars(base) or _has_own_lookup(base) for base in event_type.__mro__[:-1]
    )
    possible = [
        edge
        for edge in node.event_edges
        if edge.on_classes is None
        or not has_real_class
        or any(type(cls) is not type or cls in event_type.__mro__ for cls in edge.on_classes)
    ]
    edges: EventEdges = tuple(possible), None
    if can_be_looked_up(event_type):
        edges = _by_value(possible)
    elif event_type.__eq__ is object.__eq__:  # so it is none of the values in the dict
        edges = _by_value(possible)[0], None
    if is_importable(event_type) or module_of(event_type) == "builtins":
        if len(node.edges_by_event_type) >= _MAX_EVENT_TYPES:
            node.edges_by_event_type.clear()
        node.edges_by_event_type[event_type] = edges
    else:  # a class made in a function can hold an entity
        if len(node.edges_by_local_type) >= _MAX_EVENT_TYPES:
            node.edges_by_local_type.clear()
        node.edges_by_local_type[id(event_type)] = weakref.ref(event_type), edges
    return edges


def forget_event_types(chart: Chart) -> None:
    """Make `edges_for` look again, since an event's class may have new bases or a new `==`."""
    for node in chart.walk():
        node.edges_by_event_type.clear()
        node.edges_by_local_type.clear()


def _by_value(edges: list[Edge]) -> EventEdges:
    others: tuple[Edge, ...] = ()
    by_value: dict[object, tuple[Edge, ...]] = {}
    for edge in edges:
        if edge.on_classes is None and can_be_looked_up(type(edge.on)):
            by_value[edge.on] = (*by_value.get(edge.on, others), edge)
        else:
            others += (edge,)
            by_value = {value: (*earlier, edge) for value, earlier in by_value.items()}
    return others, by_value or None


def _has_own_lookup(cls: type) -> bool:
    return "__getattribute__" in vars(cls) and (
        module_of(cls) != "builtins" or cls in weakref.ProxyTypes
    )


def make_edge(transition: Transition, source: Node, where: str) -> Edge:
    if transition.on is DONE and source.is_simple:
        raise GameFrameworkError(
            f"{where}: on=DONE would never be true, as {source.traits.name} has no child machine "
            "and no on_run script. Give it one, or use after= or when=."
        )
    if transition.target is POP:
        return Edge(transition, source, None)
    name = name_of(transition.target)
    scope, candidates = source.chart.candidates(transition.target)
    if not candidates:
        raise GameFrameworkError(f"{where}: it {explain_absence(transition.target, source.chart)}")
    candidates = prefer_active(scope, candidates, source.path.__contains__)
    if len(candidates) > 1:
        raise GameFrameworkError(f"{where}: {explain_ambiguity(name, candidates)}")
    target = candidates[0]
    _check_arguments(transition, source, target, where)
    return Edge(transition, source, target)


def _check_arguments(transition: Transition, source: Node, target: Node, where: str) -> None:
    for step in target.path:
        given = int(step is target and transition.pass_event)
        stays_active = step is not target and step in source.path
        if not stays_active and given not in step.traits.enter.counts:
            name, takes = step.traits.name, step.traits.enter
            if given:
                fix = "Give on_enter one parameter for the event, or drop pass_event."
            elif step is not target:
                fix = "Give them defaults, as only the target gets arguments."
            elif 1 in takes.counts:
                fix = "Give them defaults, use on= with pass_event=True, or call change_state."
            else:
                fix = "Give them defaults, or call change_state yourself."
            raise GameFrameworkError(
                f"{where}: it enters {name} with {'the event' if given else 'no arguments'}, "
                f"but {name}.on_enter takes {takes}. {fix}"
            )
