"""Finds mistakes in a machine without running it. What cannot be known is not reported."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Literal

import attrs

from .._definition.chart import Node, place_of
from .._definition.edges import compile_chart, make_edge, transitions_from, usable_transitions
from .._definition.event_patterns import members_of
from .._definition.hooks import name_of
from .._definition.transition import ANY, DONE, POP, Transition
from .._errors import GameFrameworkError
from ._annotations import are_related, class_passed_by, classes_taken_by
from ._junctions import find_loops, transition_that_leaves
from ._labels import label_of_transition
from ._model import Model, Subject, model_of, targets_of, targets_of_call, targets_of_transition
from ._outside import STACKING_VERBS, Outside, look_outside
from ._scope import Named
from ._shadowing import advice_for_shadowed, beats

_OWN_STACK = " A POP pops only its own machine: to pop its parent, make that the source."


@attrs.frozen
class Finding:
    """One mistake in a machine. `str(finding)` says what is wrong and how to fix it."""

    kind: Literal[
        "refused", "missing", "unreachable", "shadowed", "final", "never", "mismatch", "loop"
    ]
    """The kind of mistake.

    - `refused`: no machine can be made from the blueprint.
    - `missing`: a call's target is not in the machine.
    - `unreachable`: nothing enters a state.
    - `shadowed`: an earlier transition always fires in place of this one.
    - `final`: a transition leaves a final state.
    - `never`: a `DONE` or `POP` cannot happen.
    - `mismatch`: an event goes to an `on_enter` that is annotated with an unrelated class.
    - `loop`: immediate transitions make an infinite loop.
    """
    state: str
    """The path of the state with the mistake, as in `Combat/Melee`.

    It is `ANY` for a transition from `ANY`, and empty for a mistake in the machine as a whole.
    """
    message: str
    """What is wrong, and how to fix it."""

    def __str__(self) -> str:
        return self.message


def check(subject: Subject, /) -> list[Finding]:
    """List the mistakes in a machine. It runs no hook or guard, and freezes no blueprint."""
    model = model_of(subject)
    outside = look_outside(model)
    findings = (
        *_definition_errors(model),
        *_missing_targets(model, outside),
        *_unreachable_states(model, outside),
        *_shadowed_transitions(model),
        *_exits_from_final_states(model),
        *_endless_waits(model, outside),
        *_pops_with_no_push(model, outside),
        *_mismatched_events(model),
        *_junction_loops(model),
    )
    return list(dict.fromkeys(findings))


def _definition_errors(model: Model) -> Iterator[Finding]:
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
    if outside.may_add_any:
        return
    added = [_name(each) for each in outside.added]
    for node, scan in model.scans.items():
        for call in scan.sure_calls:
            if call.target is None or call.is_optional or _name(call.target) in added:
                continue
            if not targets_of_call(node, call):
                name = _name(call.target)
                yield Finding(
                    "missing",
                    place_of(node),
                    f"{place_of(node)} calls {call.verb}({name}) at {call.place}, but the machine "
                    f"has no state {name}. Add it, or change the call.",
                )


def _unreachable_states(model: Model, outside: Outside) -> Iterator[Finding]:
    has_edges = any(it.sure_calls or transitions_from(node) for node, it in model.scans.items())
    if not has_edges or not outside.is_complete or outside.may_start_anywhere:
        return  # the game steers it from outside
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
        for transition in usable_transitions(node):
            pending += targets_of_transition(node, transition)
        for call in model.scans[node].calls:
            pending += targets_of_call(node, call)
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
        order = usable_transitions(node)
        at_once = transition_that_leaves(node, model)
        for index, later in enumerate(order):
            winner = next((each for each in order[:index] if beats(each, later, node)), None)
            if at_once is not None and not later.immediate:
                winner = at_once
            trials.setdefault((node.chart, later), []).append((node, winner))
    for (_, loser), results in trials.items():
        node, winner = results[0]
        if winner is not None and all(each is not None for _, each in results):
            fix = advice_for_shadowed(winner, loser, node)
            yield Finding(
                "shadowed",
                _source_of(loser, node),
                f"{_describe(loser)} never fires: {_describe(winner)} always beats it. {fix}",
            )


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


def _endless_waits(model: Model, outside: Outside) -> Iterator[Finding]:
    if outside.may_add_any or any(getattr(each, "is_final", True) for each in outside.added):
        return  # a child may gain a final state

    def can_finish(node: Node) -> bool:
        return node.traits.has_script or all(
            any(each.traits.is_final for each in region.nodes.values()) for region in node.regions
        )

    for transition, node in _never_firing(model, lambda each: each.on is DONE, can_finish):
        yield Finding(
            "never",
            _source_of(transition, node),
            f"{_describe(transition)} never fires: {place_of(node)} has no script, and a child "
            "machine with no final state. Set is_final = True on the last state of each child.",
        )


def _pops_with_no_push(model: Model, outside: Outside) -> Iterator[Finding]:
    if not outside.is_complete or not all(scan.is_complete for scan in model.scans.values()):
        return
    # A running machine may have been given its stack by code that is out of sight.
    stacked = {each for node in model.covered for each in node.chart.nodes.values()}
    for node, scan in model.scans.items():
        for target in (
            *outside.stacked,
            *(each.target for each in usable_transitions(node) if each.push or each.replace),
        ):
            if isinstance(target, type | Named):
                stacked.update(*(each.path for each in targets_of(node.chart, node, target)))
        for call in scan.calls:
            if call.verb in STACKING_VERBS:
                stacked.update(*(each.path for each in targets_of_call(node, call)))
    for transition, node in _never_firing(
        model, lambda each: each.target is POP, stacked.__contains__
    ):
        source = _source_of(transition, node)
        yield Finding(
            "never",
            source,
            f"{_describe(transition)} never fires: nothing pushes "
            f"{'a state' if transition.source is ANY else source}, so there is none to go back to. "
            "Enter it with push=True or push_state, or with replace=True from a pushed state. "
            f"Or name a state in place of POP.{'' if node.chart.parent is None else _OWN_STACK}",
        )


def _never_firing(
    model: Model, is_wanted: Callable[[Transition], bool], can_fire_in: Callable[[Node], bool]
) -> Iterator[tuple[Transition, Node]]:
    """The wanted transitions that can fire in none of their sources, each with its first."""
    sources: dict[tuple[object, Transition], list[Node]] = {}
    for node in model.scans:
        for transition in filter(is_wanted, usable_transitions(node)):
            sources.setdefault((node.chart, transition), []).append(node)
    for (_, transition), nodes in sources.items():
        if not any(map(can_fire_in, nodes)):
            yield transition, nodes[0]


def _mismatched_events(model: Model) -> Iterator[Finding]:
    for node in model.scans:
        for transition in transitions_from(node):
            if not transition.pass_event:
                continue
            targets = targets_of_transition(node, transition)
            taken = classes_taken_by(targets[0]) if len(targets) == 1 else []
            for member in members_of(transition.on) if taken else ():
                event = class_passed_by(member, taken)
                if event is not None and not any(are_related(event, each) for each in taken):
                    yield Finding(
                        "mismatch",
                        _source_of(transition, node),
                        f"{_describe(transition)} passes {event.__name__} to "
                        f"{place_of(targets[0])}.on_enter, which takes "
                        f"{' | '.join(each.__name__ for each in taken)}. "
                        "Change on= or the annotation so that they agree.",
                    )


def _junction_loops(model: Model) -> Iterator[Finding]:
    for loop in find_loops(model):
        yield Finding(
            "loop",
            place_of(loop[0]),
            f"{' -> '.join(map(place_of, [*loop, loop[0]]))} is an infinite transition loop: each "
            "is immediate and has no guard. Give one a guard, or drop its immediate=True.",
        )


def _describe(transition: Transition) -> str:
    return f"{str(transition).removeprefix('the transition ')} ({label_of_transition(transition)})"


def _source_of(transition: Transition, node: Node) -> str:
    return "ANY" if transition.source is ANY else place_of(node)


def _name(target: type | Named) -> str:
    return target.name if isinstance(target, Named) else name_of(target)
