"""Finds mistakes in a machine without running it. What cannot be known is not reported."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

import attrs

from .._definition.chart import Node, place_of
from .._definition.edges import compile_chart, make_edge, transitions_from
from .._definition.hooks import name_of
from .._definition.transition import ANY, NO_EVENT, POP, Mode, Transition
from .._errors import GameFrameworkError
from ._labels import label_of_transition
from ._model import Model, Subject, model_of, targets_of
from ._outside import Outside, look_outside
from ._scope import Named


@attrs.frozen
class Finding:
    """One mistake. `str(finding)` says what is wrong and how to mend it.

    Attributes:
        kind: "refused" if no machine could be made from the blueprint, "missing" for a call whose
            target is not in the machine, "unreachable" for a state that nothing enters, "shadowed"
            for a transition that an earlier one always beats, and "final" for one out of a final
            state.
        state: The path of the state at fault, as in `Combat/Melee`. It is `ANY` for a transition
            from there, and empty for a fault of the whole.
        message: The text.
    """

    kind: Literal["refused", "missing", "unreachable", "shadowed", "final"]
    state: str
    message: str

    def __str__(self) -> str:
        return self.message


def check(subject: Subject, /) -> list[Finding]:
    """List the mistakes in a machine. It runs no hook or guard, and freezes no blueprint."""
    model = model_of(subject)
    outside = look_outside(model)
    findings = (
        *_refusals(model),
        *_missing_targets(model, outside),
        *_unreachable_states(model, outside),
        *_shadowed_transitions(model),
        *_exits_from_final_states(model),
    )
    return list(dict.fromkeys(findings))


def _refusals(model: Model) -> Iterator[Finding]:
    """Every faulty transition, where first use would stop at one."""
    has_found = False
    for node in model.scans:
        for transition in transitions_from(node):
            try:
                make_edge(transition, node, _describe(transition))
            except GameFrameworkError as error:
                has_found = True
                yield Finding("refused", _source_of(transition, node), str(error))
    if not has_found:
        try:
            compile_chart(model.chart.spec, "The blueprint would be refused")
        except GameFrameworkError as error:
            yield Finding("refused", "", str(error))


def _missing_targets(model: Model, outside: Outside) -> Iterator[Finding]:
    added = [_name(each) for each in outside.added]
    for node, scan in model.scans.items():
        for call in scan.calls:
            if call.target is None or call.is_optional or _name(call.target) in added:
                continue
            if not targets_of(node.chart, node, call.target):
                name = _name(call.target)
                yield Finding(
                    "missing",
                    place_of(node),
                    f"{place_of(node)} calls {call.verb}({name}) at {call.place}, but the machine "
                    f"has no state {name}. Add it, or change the call.",
                )


def _unreachable_states(model: Model, outside: Outside) -> Iterator[Finding]:
    has_edges = any(scan.calls or transitions_from(node) for node, scan in model.scans.items())
    if not has_edges or not outside.is_complete:  # the game steers it from outside
        return
    pending = [model.chart.default, *model.active, *model.covered]
    for node in model.scans:
        pending += (each for to in outside.entered for each in targets_of(node.chart, node, to))
    reached: set[Node] = set()
    while pending:
        if (node := pending.pop()) in reached:
            continue
        if not model.scans[node].is_complete:
            return
        reached.add(node)
        pending += (*node.path, *(region.default for region in node.regions))
        declared = [] if node.traits.is_final else transitions_from(node)
        for edge in (*declared, *model.scans[node].calls):
            if edge.target is not None and edge.target is not POP:
                pending += targets_of(node.chart, node, edge.target)
    for node in model.scans:
        if node not in reached and reached.issuperset(node.path[:-1]):
            yield Finding(
                "unreachable",
                place_of(node),
                f"Nothing reaches {place_of(node)}. Add a transition or a call that leads to it, "
                "or remove it.",
            )


def _shadowed_transitions(model: Model) -> Iterator[Finding]:
    # One from ANY is of use if it gets its turn in even one state.
    trials: dict[tuple[object, Transition], list[tuple[Node, Transition | None]]] = {}
    for node in model.scans:
        order = [] if node.traits.is_final else transitions_from(node)
        for index, later in enumerate(order):
            winner = next((each for each in order[:index] if _beats(each, later, node)), None)
            trials.setdefault((node.chart, later), []).append((node, winner))
    for (_, loser), results in trials.items():
        node, winner = results[0]
        if winner is not None and all(each is not None for _, each in results):
            yield Finding(
                "shadowed",
                _source_of(loser, node),
                f"{_describe(loser)} never fires: {_describe(winner)} always beats it. "
                "Give it a higher priority, or the other a guard.",
            )


def _beats(first: Transition, later: Transition, source: Node) -> bool:
    is_unguarded = first.when is None or first.when is later.when
    is_as_soon = not first.after or (
        isinstance(first.after, float) and isinstance(later.after, float)
        and first.after <= later.after
    )  # fmt: skip
    return (
        is_unguarded
        and is_as_soon
        and _takes_events_of(first, later)
        and not _may_be_passed_over(first, later, source)
    )


def _takes_events_of(first: Transition, later: Transition) -> bool:
    wide, narrow = first.on, later.on
    if first.is_polled or later.is_polled:
        return first.is_polled and later.is_polled and (wide is NO_EVENT or wide is narrow)
    if isinstance(wide, type):
        return wide in (narrow if isinstance(narrow, type) else type(narrow)).__mro__
    return type(wide) is type(narrow) and (wide == narrow) is True


def _may_be_passed_over(first: Transition, later: Transition, source: Node) -> bool:
    """Whether the stack or a `can_leave` could stop `first`, and yet let `later` fire."""
    if first.mode is not Mode.CHANGE:
        return first.target is not later.target or first.mode is not later.mode or later.force
    if first.force or first.defer or not source.chart.root.has_locks:
        return False
    own = source.chart.nodes
    asks_the_same = later.mode is Mode.CHANGE and first.target in own and later.target in own
    return later.force or later.defer or not asks_the_same


def _exits_from_final_states(model: Model) -> Iterator[Finding]:
    for node in model.scans:
        for transition in transitions_from(node) if node.traits.is_final else ():
            if transition.source is not ANY:
                yield Finding(
                    "final",
                    place_of(node),
                    f"{_describe(transition)} never fires: {place_of(node)} is final. "
                    "Drop is_final, or leave it with change_state.",
                )


def _describe(transition: Transition) -> str:
    return f"{str(transition).removeprefix('the transition ')} ({label_of_transition(transition)})"


def _source_of(transition: Transition, node: Node) -> str:
    return "ANY" if transition.source is ANY else place_of(node)


def _name(target: type | Named) -> str:
    return target.name if isinstance(target, Named) else name_of(target)
