"""Reads how far a saved visit had got: its sampled delays, fired transitions and cues."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeVar

from .._definition.chart import Node
from .._definition.cues import CueRecord
from .._definition.names import match
from .._definition.transition import Transition
from .._fields import Field
from .naming import sampled_transitions, single_transitions
from .renaming import Renamed

V = TypeVar("V")


def read_delays(
    field: Field, conditions: Field, node: Node, renamed: Renamed
) -> dict[Transition, float]:
    """A delay whose transition was removed is checked, but not kept."""
    words = {key: [each.text() for each in it] for key, it in conditions.entries().items()}
    saved: dict[str, list[tuple[str | None, float | None]]] = {}
    for name, sampled in field.entries().items():
        seconds = [None if each.is_none else each.amount() for each in sampled]
        saved[name] = list(zip(words.get(name, [None] * len(seconds)), seconds, strict=False))
    pairs = _follow(saved, sampled_transitions(node), renamed)
    return {transition: delay for transition, delay in pairs if delay is not None}


def read_fired(field: Field, node: Node, renamed: Renamed) -> list[Transition]:
    saved: dict[str, list[tuple[str | None, bool]]] = {
        name.text(): [(words.text(), flag.flag()) for words, flag in map(Field.pair, transitions)]
        for name, transitions in map(Field.pair, field)
    }
    return [each for each, has in _follow(saved, single_transitions(node), renamed) if has]


def read_cues(field: Field, node: Node) -> list[CueRecord]:
    records: list[CueRecord] = []
    for key, each in field.entries().items():
        if isinstance(each.value, dict):
            seconds, repeats, runs = each.record("seconds", "repeats", "runs")
            records.append((key, seconds.amount(), repeats.flag(), runs.index(2**53)))
        else:  # the runs alone, of the cue as it is now
            count = each.index(2**53)
            records += [
                (key, it.seconds, it.repeats, count) for it in node.traits.cues if it.key == key
            ]
    return records


def _follow(
    saved: dict[str, list[tuple[str | None, V]]], now: dict[str, list[Transition]], renamed: Renamed
) -> Iterator[tuple[Transition, V]]:
    """Pair saved values with their transitions. Each is listed by target, with its condition."""
    for target, transitions in now.items():
        names = [name for name in saved if renamed.get(name, name) == target]
        items = [item for name in names for item in saved[name]]
        if target in names and len(items) != len(transitions):
            items = saved[target]  # the transitions to a state that was merged into it have gone
        words = [each for each, _ in items if each is not None]  # format 1 has only their order
        matches = match(words, transitions) if words else transitions
        for transition, (_, value) in zip(matches, items, strict=False):
            if transition is not None:
                yield transition, value
