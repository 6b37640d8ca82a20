"""Finds mistakes in a machine without running it. What cannot be known is not reported."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Literal, cast

import attrs

from .._definition.chart import Node, is_internal, place_of
from .._definition.edges import compile_chart, make_edge, transitions_from, usable_transitions
from .._definition.event_patterns import EventPattern, members_of
from .._definition.hooks import name_of
from .._definition.transition import ANY, DONE, NO_EVENT, POP, Mode, Transition
from .._errors import GameFrameworkError
from ._annotations import are_related, class_passed_by, classes_taken_by
from ._junctions import find_loops, transition_that_leaves
from ._labels import label_of_transition
from ._model import Model, Subject, model_of, targets_of, targets_of_call
from ._outside import STACKING_VERBS, Outside, look_outside
from ._scope import Named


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
    added = [_name(each) for each in outside.added]
    for node, scan in model.scans.items():
        for call in scan.calls:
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
    has_edges = any(scan.calls or transitions_from(node) for node, scan in model.scans.items())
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
            if transition.target is not POP:
                pending += targets_of(node.chart, node, transition.target)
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
            winner = next((each for each in order[:index] if _beats(each, later, node)), None)
            if at_once is not None and not later.immediate:
                winner = at_once
            trials.setdefault((node.chart, later), []).append((node, winner))
    for (_, loser), results in trials.items():
        node, winner = results[0]
        if winner is not None and all(each is not None for _, each in results):
            fix = _advice_for_shadowed(winner, loser, node)
            yield Finding(
                "shadowed",
                _source_of(loser, node),
                f"{_describe(loser)} never fires: {_describe(winner)} always beats it. {fix}",
            )


def _advice_for_shadowed(winner: Transition, loser: Transition, source: Node) -> str:
    if winner.source is ANY and _is_toggle(winner, loser, source):
        return f"ANY includes {place_of(source)}, so give the POP priority={winner.priority + 1}."
    if _holds(winner, source):
        name = source.traits.name
        return f"ANY includes {name}, so it keeps the machine there. Write ANY.excluding({name})."
    if winner.immediate and not loser.immediate:
        return "Give the other a guard, or drop its immediate=True."
    if winner.on is NO_EVENT and winner.when is None and loser.after not in (None, 0, winner.after):
        return "Give the other a guard, or a longer delay."  # it fires sooner, at any priority
    return "Give it a higher priority, or the other a guard."


def _beats(first: Transition, later: Transition, source: Node) -> bool:
    is_unguarded = first.when is None or first.when is later.when
    is_cool = first.cooldown in (None, later.cooldown) or (
        _holds(first, source) and _is_as_soon(first.cooldown and first.cooldown.seconds, later)
    )
    return (
        is_unguarded
        and _is_as_soon(first.after, later)
        and is_cool
        and (first.immediate or not later.immediate)
        and _takes_events_of(first, later)
        and not _may_be_skipped(first, later, source)
        and not (first.is_polled and _leads_inside(first, source))
    )


def _is_as_soon(delay: object, later: Transition) -> bool:
    return not delay or (
        isinstance(delay, float) and isinstance(later.after, float) and delay <= later.after
    )


def _holds(transition: Transition, source: Node) -> bool:
    """Whether it keeps the machine in `source` without firing, and so starts no cooldown."""
    return (
        transition.source is ANY and transition.is_polled and _leads_to(transition, source, source)
    )


def _leads_to(transition: Transition, source: Node, target: Node) -> bool:
    return transition.target is not POP and targets_of(source.chart, source, transition.target) == [
        target
    ]


def _leads_inside(transition: Transition, source: Node) -> bool:
    """Whether its source stays active. Once it has fired, those after it are still polled."""
    if transition.target is POP:
        return False
    targets = targets_of(source.chart, source, transition.target)
    return any(is_internal(transition, source, each) for each in targets)


def _takes_events_of(first: Transition, later: Transition) -> bool:
    wide, narrow = first.on, later.on
    if first.is_polled or later.is_polled:
        return first.is_polled and later.is_polled and (wide is NO_EVENT or wide is narrow)
    return all(any(_covers(each, one) for each in members_of(wide)) for one in members_of(narrow))


def _covers(wide: object, narrow: object) -> bool:
    if isinstance(narrow, EventPattern):
        return cast("EventPattern[object]", narrow)._is_within(wide)
    if isinstance(wide, type):
        return wide in (narrow if isinstance(narrow, type) else type(narrow)).__mro__
    return type(wide) is type(narrow) and (wide == narrow) is True


def _may_be_skipped(first: Transition, later: Transition, source: Node) -> bool:
    """Whether the stack or a `can_leave` could stop `first`, and yet let `later` fire."""
    if _is_toggle(first, later, source):  # both ask the same states, and the top is never covered
        return later.force and source.chart.root.has_locks and not (first.force or first.defer)
    if first.mode is not Mode.CHANGE:
        return first.target is not later.target or first.mode is not later.mode or later.force
    if first.force or first.defer or not source.chart.root.has_locks:
        return False
    own = source.chart.nodes
    asks_the_same = later.mode is Mode.CHANGE and first.target in own and later.target in own
    return later.force or later.defer or not asks_the_same


def _is_toggle(first: Transition, later: Transition, source: Node) -> bool:
    """Whether `first` puts the source on top once more, where `later` would pop it."""
    return (
        later.target is POP and first.mode is not Mode.CHANGE and _leads_to(first, source, source)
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
    if any(getattr(each, "is_final", True) for each in outside.added):  # a child may gain one
        return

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
            + _advice_for_pop(node, [each for each in model.scans if each in stacked]),
        )


def _advice_for_pop(source: Node, stacked: list[Node]) -> str:
    for node in stacked:
        if node in source.path:
            return (
                f"A POP pops only its own machine. To pop {place_of(node)}, make that the source."
            )
        for transition in transitions_from(node) if node.chart is source.chart else ():
            if transition.source is not ANY and _leads_to(transition, node, source):
                return f"{_describe(transition)} clears the stack. Give it replace=True."
    return "Enter it with push=True or push_state, or name a state in place of POP."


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
            if not transition.pass_event or transition.target is POP:
                continue
            targets = targets_of(node.chart, node, transition.target)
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
