"""Reads how far a saved visit had got: its sampled delays, fired transitions and cues."""

from __future__ import annotations

from collections.abc import Callable, Iterable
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
    delays: dict[Transition, float] = {}
    words = _by_target(conditions.entries().items(), Field.text, renamed)
    for name, seconds in _by_target(field.entries().items(), _amount_or_none, renamed).items():
        now = sampled_transitions(node).get(name, [])
        matches = match(words[name], now) if name in words else now  # format 1 has no words
        for transition, each in zip(matches, seconds, strict=False):
            if transition is not None and each is not None:
                delays[transition] = each
    return delays


def read_fired(field: Field, node: Node, renamed: Renamed) -> list[Transition]:
    fired: list[Transition] = []
    lists = [(name.text(), transitions) for name, transitions in map(Field.pair, field)]
    for name, saved in _by_target(lists, _words_and_flag, renamed).items():
        matches = match([words for words, _ in saved], single_transitions(node).get(name, []))
        fired += [each for each, (_, has) in zip(matches, saved, strict=True) if each and has]
    return fired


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


def _by_target(
    lists: Iterable[tuple[str, Field]], read: Callable[[Field], V], renamed: Renamed
) -> dict[str, list[V]]:
    """Join the lists of targets that have been merged, with that of the remaining state first."""
    joined: dict[str, list[V]] = {}
    for name, items in sorted(lists, key=lambda pair: renamed.get(pair[0], pair[0]) != pair[0]):
        joined.setdefault(renamed.get(name, name) or "", []).extend(map(read, items))
    return joined


def _amount_or_none(field: Field) -> float | None:
    return None if field.is_none else field.amount()


def _words_and_flag(field: Field) -> tuple[str, bool]:
    words, flag = field.pair()
    return words.text(), flag.flag()
