"""Works out, once, each state's transitions in order of trial and where each one leads."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .._errors import GameFrameworkError
from .._seconds import threshold_of
from .chart import Chart, Node, explain_ambiguity, place_of, prefer_active
from .event_patterns import classes_in
from .hooks import name_of
from .spec import Spec
from .transition import ANY, DONE, POP, Mode, Transition


class Edge:
    """A transition as it applies to one source."""

    __slots__ = (
        "has_only_guard", "is_gated", "is_shortcut", "not_before", "on", "on_class", "source",
        "target", "transition", "when",
    )  # fmt: skip

    def __init__(self, transition: Transition, source: Node, target: Node | None) -> None:
        self.transition = transition
        self.source = source
        self.target = target  # None for POP
        self.on = transition.on
        self.on_class = classes_in(transition.on)
        self.when: Callable[..., object] | None = transition.when
        after = transition.after
        self.not_before = 0.0 if after is None or callable(after) else threshold_of(after)
        self.is_gated = callable(after) or transition.on is DONE
        self.has_only_guard = self.when is not None and after is None and not self.is_gated
        # Taking it is the same as calling change_state(target).
        self.is_shortcut = (
            target is not None
            and source.chart.shortcuts.get(target.cls) is target
            and transition.mode is Mode.CHANGE
            and (transition.force or not source.traits.has_lock)
            and not transition.pass_event
            and not (transition.source is ANY and transition.is_polled and target is source)
        )


def compile_chart(spec: Spec, who: object) -> Chart:
    """Turn a description into a tree of charts, or raise what is wrong with it."""
    chart = Chart(spec)
    try:
        _link_all(chart, who)
    except BaseException:
        chart.drop_transitions()
        raise
    return chart


def _link_all(chart: Chart, who: object) -> None:
    for node in chart.walk():
        _link(node, who)
        for region in node.regions:
            if 0 not in region.default.traits.enter.counts:
                raise GameFrameworkError(
                    f"{who}: {place_of(region.default)} is a child's default state, so it is "
                    f"entered with no arguments, but its on_enter needs "
                    f"{region.default.traits.enter}. "
                    "Give them defaults, or put another state first."
                )


def compile_edits(spec: Spec, who: object) -> Chart:
    """`compile_chart`, for a description that one machine has to itself."""
    chart = compile_chart(spec, who)
    chart.is_edited = True
    return chart


def transitions_from(node: Node) -> list[Transition]:
    """Those declared for a state, in order of trial. A final state takes none of them."""
    declared = [
        each
        for each in node.chart.spec.transitions
        if each.source is node.cls
        or (each.source is ANY and (each.on is not DONE or not node.is_simple))
    ]
    return sorted(declared, key=lambda each: (-each.priority, each.source is not ANY))


def _link(node: Node, who: object) -> None:
    edges = [make_edge(each, node, f"{who}, {each}") for each in transitions_from(node)]
    if not node.traits.is_final:
        node.polled_edges = tuple(edge for edge in edges if edge.transition.is_polled)
        node.event_edges = tuple(edge for edge in edges if not edge.transition.is_polled)
    node.polls = tuple((_first_test(edge), edge) for edge in node.polled_edges)
    node.choose_lane()


def _first_test(edge: Edge) -> Callable[[Any], object]:
    """One call that rules a polled edge out on most frames: its sole guard, or else its timer."""
    if edge.when is not None and edge.has_only_guard:
        return edge.when
    not_before = edge.not_before
    return lambda fsm: fsm._time >= not_before


def make_edge(transition: Transition, source: Node, where: str) -> Edge:
    if transition.on is DONE and source.is_simple:
        raise GameFrameworkError(
            f"{where}: on=DONE would never hold, as {source.traits.name} has no child machine "
            "and no on_run script. Give it one, or use after= or when=."
        )
    if transition.target is POP:
        return Edge(transition, source, None)
    name = name_of(transition.target)
    scope, candidates = source.chart.candidates(transition.target)
    if not candidates:
        names = ", ".join(node.traits.name for node in source.chart.root.walk())
        raise GameFrameworkError(
            f"{where}: there is no state {name}. Add it, or use one of {names}."
        )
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
            mend = (
                "Give on_enter one parameter for the event, or drop pass_event."
                if given
                else "Give them defaults, use pass_event=True, or call change_state yourself."
            )
            raise GameFrameworkError(
                f"{where}: it enters {name} with {'the event' if given else 'no arguments'}, "
                f"but {name}.on_enter takes {takes}. {mend}"
            )
