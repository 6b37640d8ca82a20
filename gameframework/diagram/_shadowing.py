"""Decides whether one transition always fires in place of another, and what to do about it."""

from __future__ import annotations

from typing import cast

from .._definition.chart import Node, is_internal, place_of
from .._definition.edges import rank_of
from .._definition.event_patterns import EventPattern, members_of
from .._definition.transition import ANY, NO_EVENT, POP, Mode, Transition
from ._model import targets_of_transition


def advice_for_shadowed(winner: Transition, loser: Transition, source: Node) -> str:
    if winner.source is ANY and _is_toggle(winner, loser, source):
        return f"ANY includes {place_of(source)}, so give the POP priority={winner.priority + 1}."
    if winner.cooldown not in (None, loser.cooldown):
        name = source.traits.name
        return f"ANY includes {name}, so it keeps the machine there. Name {name} in ANY.excluding."
    if winner.immediate and not loser.immediate:
        return "Give the other a guard, or drop its immediate=True."
    if winner.on is NO_EVENT and winner.when is None and loser.after not in (None, 0, winner.after):
        return "Give the other a guard, or remove one."  # it fires sooner, at any priority
    return "Give it a higher priority, or the other a guard."


def beats(first: Transition, later: Transition, source: Node) -> bool:
    """Whether `later` can never fire in `source`, given that `first` is tried before it."""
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
        and not may_meet_final_state(first, source)
        and not _may_be_due_first(later, first, source)
        and not (first.is_polled and _leads_inside(first, source))
    )


def _is_as_soon(delay: object, later: Transition) -> bool:
    return not delay or (
        isinstance(delay, float) and isinstance(later.after, float) and delay <= later.after
    )


def _holds(transition: Transition, source: Node) -> bool:
    """Whether it keeps the machine in `source` without firing, and so starts no cooldown."""
    return (
        transition.source is ANY
        and transition.is_polled
        and targets_of_transition(source, transition) == [source]
    )


def _leads_inside(transition: Transition, source: Node) -> bool:
    """Whether its source stays active. Once it has fired, those after it are still polled."""
    targets = targets_of_transition(source, transition)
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


def may_meet_final_state(transition: Transition, source: Node) -> bool:
    """Whether it changes another machine of the tree, which may be in a final state."""
    own = {step.chart: step for step in source.path}
    return any(
        node.traits.is_final
        for target in targets_of_transition(source, transition)
        for step in target.path
        if step.chart is not source.chart and (step is target or step not in source.path)
        for node in ([own[step.chart]] if step.chart in own else step.chart.nodes.values())
    )


def _may_be_due_first(later: Transition, first: Transition, source: Node) -> bool:
    """With `carry_time`, a delay that ends is tried at once, after only those of a higher rank."""
    if not (source.chart.root.carries_time and later.is_polled and later.after):
        return False
    has_fired = bool(first.after) and first.when is None and not source.chart.root.has_locks
    return rank_of(first) == rank_of(later) and not has_fired


def _is_toggle(first: Transition, later: Transition, source: Node) -> bool:
    """Whether `first` puts the source on top once more, where `later` would pop it."""
    return (
        later.target is POP
        and first.mode is not Mode.CHANGE
        and targets_of_transition(source, first) == [source]
    )
