"""Carries one machine's run-time edits over from an old description to a new one."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Mapping
from typing import Any

import attrs

from .._definition.chart import Chart
from .._definition.edges import targets_of
from .._definition.spec import Spec, StateSpec
from .._definition.transition import ANY, POP, Transition
from .matching import Match


def merge(edited: Spec, *matches: Match, takes_new_children: bool = False) -> Spec:
    """Describe a tree in which each match's new description takes the place of its old blueprint.

    A transition goes if a state that it names has gone. A child that was replaced on its own stays,
    unless `takes_new_children` and its parent now has another. A reload does not ask for that, as
    it makes a child with no name again even if that is unchanged.
    """
    by_blueprint, used = {each.old.blueprint: each for each in matches}, list[Match]()

    def substitute(spec: Spec, new_child: Spec | None = None) -> Spec:
        blueprint: Any = spec.blueprint
        match = by_blueprint.get(blueprint)
        if takes_new_children and new_child is not None and blueprint is not None:
            match = Match(blueprint._whole_spec(), new_child)
        if match is None:
            return _within(spec, substitute)
        used.append(match)
        return _merge(spec, match, substitute)

    def rename(spec: Spec) -> Spec:
        # A child that was replaced on its own may keep classes that are new everywhere else.
        names = ChainMap({each.cls: each.cls for each in spec.states}, classes)
        transitions = [_renamed(each, names) for each in spec.transitions]
        return attrs.evolve(_within(spec, rename), transitions=tuple(transitions))

    merged = substitute(edited)
    classes = {old: new for top in used for it in top.walk() for old, new in it.classes.items()}
    wholes = [Chart(each.new) for each in used if each.new is not None]
    charts = {node.chart for whole in wholes for node in whole.walk()}
    # If one of these leads nowhere, that is a mistake in `new`, which compiling will report.
    outward = {
        each
        for chart in charts
        for each in chart.spec.transitions
        if not targets_of(chart, each.target)
    }
    return _pruned(Chart(rename(merged)), outward)


def states_only(spec: Spec) -> Spec:
    return attrs.evolve(_within(spec, states_only), transitions=())


def _within(spec: Spec, change: Callable[[Spec], Spec]) -> Spec:
    states = [attrs.evolve(each, regions=tuple(map(change, each.regions))) for each in spec.states]
    return attrs.evolve(spec, states=tuple(states))


def _merge(edited: Spec, match: Match, substitute: Callable[[Spec, Spec | None], Spec]) -> Spec:
    old, new = match.old, match.new
    if new is None or edited.blueprint is not old.blueprint:  # it has been replaced on its own
        return substitute(edited, new if new and new.blueprint is not old.blueprint else None)
    kept, added = _split_states(edited, old)
    origins = {new: old for old, new in match.classes.items()}
    states: list[StateSpec] = []
    for state in new.states:
        origin = origins.get(state.cls)
        if origin is None:
            added.pop(state.cls, None)
            states.append(state)
        elif origin in kept:
            regions = list(state.regions)
            for region, inner in zip(kept[origin].regions, match.regions[origin], strict=True):
                if inner.new is not None:
                    regions[inner.slot] = _merge(region, inner, substitute)
            states.append(attrs.evolve(state, regions=tuple(regions)))
    states = [*states, *added.values()] or list(new.states)
    classes = [each.cls for each in states]
    chosen: Any = match.classes.get(edited.default, edited.default)
    defaults = [new.default] if edited.default is old.default else [chosen, new.default]
    default = next(cls for cls in (*defaults, *classes) if cls in classes)
    transitions = _merge_transitions(edited, match, new)
    return attrs.evolve(new, states=tuple(states), default=default, transitions=transitions)


def _split_states(edited: Spec, old: Spec) -> tuple[dict[type, StateSpec], dict[type, StateSpec]]:
    """Those that it has from `old`, and those added since, which may have been removed first."""
    originals = iter(old.states)
    count = 0
    for state in edited.states:
        original = next((each for each in originals if each.cls is state.cls), None)
        if original is None or original.factory is not state.factory:
            break
        if len(original.regions) != len(state.regions):
            break
        count += 1
    kept, added = edited.states[:count], edited.states[count:]
    return {each.cls: each for each in kept}, {each.cls: each for each in added}


def _merge_transitions(edited: Spec, match: Match, new: Spec) -> tuple[Transition, ...]:
    own, declared = set(edited.transitions), set(match.old.transitions)
    removed = {match.transitions.get(each) for each in declared - own} - own
    kept = [each for each in new.transitions if each not in removed]
    known = declared.union(kept)  # a machine that a reloaded file makes has the new ones already
    return (*kept, *(each for each in edited.transitions if each not in known))


def _renamed(transition: Transition, classes: Mapping[Any, Any]) -> Transition:
    ends = transition.source, transition.target, *transition.excluded
    source, target, *excluded = renamed = tuple([classes.get(each, each) for each in ends])
    if renamed == ends:
        return transition
    return attrs.evolve(transition, source=source, target=target, excluded=tuple(excluded))


def _pruned(chart: Chart, outward: set[Transition]) -> Spec:
    states = [
        attrs.evolve(state, regions=tuple([_pruned(region, outward) for region in node.regions]))
        for state, node in zip(chart.spec.states, chart.nodes.values(), strict=True)
    ]
    transitions = [
        each
        for each in chart.spec.transitions
        if (each.source is ANY or each.source in chart.nodes)
        and (each.target is POP or each in outward or targets_of(chart, each.target))
    ]
    return attrs.evolve(chart.spec, states=tuple(states), transitions=tuple(transitions))
