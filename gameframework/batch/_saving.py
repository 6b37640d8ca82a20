"""A batch's record in a snapshot. docs/saving.md says what its keys mean."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from .._definition.names import by_name, match
from .._errors import GameFrameworkError, SnapshotError
from .._fields import Field
from .._serialization.attributes import (
    attributes_of,
    can_hold,
    may_be_saved,
    set_attributes,
    warn_of_hidden_hooks,
)
from .._serialization.format import Decode, Encode
from .._serialization.renaming import explain_absence, is_dropped, merge_error
from .._serialization.resetting import reset_attributes
from ._arrays import NO_TAG, Floats, Rows, Tags
from ._packing import BYTE, FLOAT, TAG, check_each, pack, unpack
from ._state import BatchState
from ._targets import check_targets
from ._transitions import Edge, SampledDelay

if TYPE_CHECKING:
    from ._batch import FsmBatch

_KEYS = "capacity", "states", "tags", "times", "targets", "delays", "fade_time", "fades"
_GONE = -2  # in place of the tag of a saved state that the batch no longer has


def dump(batch: FsmBatch[Any], encode: Encode) -> dict[str, object]:
    table, names = batch._table, list(_tags_by_name(batch))
    try:
        check_targets(batch, np.flatnonzero(table.targets != NO_TAG))
    except GameFrameworkError as error:
        raise SnapshotError(str(error), "targets") from None
    states: list[object] = []
    for name, state in zip(names, batch._roster.states, strict=True):
        values = attributes_of(state)
        warn_of_hidden_hooks(type(state), BatchState, name, values)
        states.append([name, {key: encode(it, "{}.{}", name, key) for key, it in values.items()}])
    return {
        "capacity": batch.capacity,
        "states": states,
        "tags": pack(table.tags, TAG),
        "times": pack(table.times, FLOAT),
        "targets": pack(table.targets, TAG),
        "delays": [
            {
                "sources": [names[tag] for tag in sources],
                "target": names[edge.target],
                "condition": edge.saved_condition,
                "seconds": pack(table.delays[column], FLOAT),
            }
            for edge, (column, sources) in _sampled_delays(batch).items()
        ],
        "fade_time": batch.fade_time,
        "fades": _dump_fades(batch),
    }


def _dump_fades(batch: FsmBatch[Any]) -> dict[str, object] | None:
    rows, durations, weights = batch._fades.under_way(batch._table)
    if not len(rows):
        return None
    is_fading = np.zeros(batch.capacity, np.bool_)
    is_fading[rows] = True
    return {
        "rows": pack(np.packbits(is_fading), BYTE),
        "durations": pack(durations, FLOAT),
        "from": [pack(each, FLOAT) if each.any() else None for each in weights],
    }


def _tags_by_name(batch: FsmBatch[Any]) -> dict[str, int]:
    names = batch._roster.names
    return by_name(range(len(names)), names.__getitem__)


def _sampled_delays(batch: FsmBatch[Any]) -> dict[Edge, tuple[int, list[int]]]:
    """Each transition with an `after` function in order of declaration: its column and sources."""
    found: dict[Edge, tuple[int, list[int]]] = {}
    for tag, edges in enumerate(batch._edges):
        for edge in edges:
            if isinstance(edge.delay, SampledDelay):
                found.setdefault(edge, (edge.delay.column, []))[1].append(tag)
    return dict(sorted(found.items(), key=lambda item: item[1][0]))


def load(
    batch: FsmBatch[Any], field: Field, decode: Decode, renamed: Mapping[str, str | None]
) -> None:
    capacity, states, tags, times, targets, delays, fade_time, fades = field.record(*_KEYS)
    reader = _Reader(batch, capacity.index(2**53), states, renamed)
    attributes = reader.attributes(states, decode)
    new_tags = reader.tags(tags)
    new_targets = reader.tags(targets)
    is_live = new_tags != NO_TAG
    check_each(targets, new_targets, is_live | (new_targets == NO_TAG), "-1, for a free row")
    new_times = unpack(times, FLOAT, reader.capacity)
    check_each(times, new_times, new_times >= 0, "a time of at least 0")
    check_each(times, new_times, is_live | (new_times == 0), "0, for a free row")
    new_delays = reader.delays(delays, new_tags)
    new_fades = None if fades.is_none else reader.fades(fades, new_tags)
    seconds = fade_time.amount()

    for tag, state in enumerate(batch._roster.states):
        values = attributes.get(tag, {})
        reset_attributes(state, values, None, is_in_save=reader.has_state(tag))
        set_attributes(state, values)
    batch._table.load(new_tags, new_times, new_targets, new_delays)
    batch._fades.load(seconds, reader.capacity, new_fades)


class _Reader:
    """Checks a record's parts, and turns its tags into the batch's own. It changes nothing."""

    def __init__(
        self, batch: FsmBatch[Any], capacity: int, states: Field, renamed: Mapping[str, str | None]
    ) -> None:
        self.capacity = capacity
        self._batch = batch
        self._renamed = renamed
        self._known = _tags_by_name(batch)
        self._names = [name for name, _ in map(Field.pair, states)]
        self._tags = [self._tag_of(name) for name in self._names]
        if len({name.value for name in self._names}) != len(self._names):
            raise states.damaged("each state once")

    def _tag_of(self, name: Field) -> int:
        return self._known.get(self._renamed.get(name.text(), name.value) or "", _GONE)

    def _listed_tag_of(self, name: Field) -> int:
        """For a name that must be one of the record's own states."""
        name.one_of(*(each.value for each in self._names))
        return self._tag_of(name)

    def _gone_error(self, saved_tag: int) -> SnapshotError:
        name, known = self._names[saved_tag], ", ".join(self._known)
        return name.error(explain_absence(name.value, self._renamed, "the batch", known))

    def _check_dropped(self, saved_tag: int) -> None:
        """The saved data of a removed state may be lost only if `renamed` says so."""
        if not is_dropped(self._names[saved_tag].value, self._renamed):
            raise self._gone_error(saved_tag)

    def has_state(self, tag: int) -> bool:
        return tag in self._tags

    def attributes(self, states: Field, decode: Decode) -> dict[int, dict[str, object]]:
        found: dict[int, dict[str, object]] = {}
        for saved_tag, (_, field) in enumerate(map(Field.pair, states)):
            tag, saved = self._tags[saved_tag], field.as_dict()
            if not saved:
                continue
            if tag == _GONE:
                self._check_dropped(saved_tag)
                continue
            cls, state = self._batch._roster.classes[tag], self._batch._roster.names[tag]
            if tag in found:
                raise merge_error(field, state)
            values = found[tag] = {}
            for name, value in saved.items():
                if not may_be_saved(cls, BatchState, name):
                    raise field.at(name).error(f"is not an attribute that {state} can hold.")
                if can_hold(cls, name):
                    values[name] = decode(field, name, value)
        return found

    def tags(self, field: Field) -> Tags:
        saved, count = unpack(field, TAG, self.capacity), len(self._tags)
        check_each(field, saved, (saved >= NO_TAG) & (saved < count), f"-1 to {count - 1}")
        tags = np.array([*self._tags, NO_TAG], np.int16)[saved]
        if len(lost := np.flatnonzero(tags == _GONE)):
            raise self._gone_error(int(saved[lost[0]]))
        return tags

    def delays(self, field: Field, tags: Tags) -> dict[int, Floats]:
        """By column. A delay whose transition was removed is checked, but not kept."""
        saved: dict[tuple[str, int, int], list[tuple[str, Floats]]] = {}
        for each in field:
            sources, target, words, packed = each.record(
                "sources", "target", "condition", "seconds"
            )
            seconds = unpack(packed, FLOAT, self.capacity)
            check_each(packed, seconds, ~((seconds < 0) | np.isinf(seconds)), "a delay")
            target_tag, delay = self._listed_tag_of(target), (words.text(), seconds)
            for source in sources:  # by its saved name, as merged states each have their own rows
                source_tag = self._listed_tag_of(source)
                saved.setdefault((source.value, source_tag, target_tag), []).append(delay)
        declared = _sampled_delays(self._batch)
        columns: dict[int, Floats] = {}
        for (_, source, target), sampled in saved.items():
            now = [it for it in declared if source in declared[it][1] and target == it.target]
            for edge, (_, seconds) in zip(
                match([it for it, _ in sampled], now), sampled, strict=True
            ):
                if edge is not None:
                    column, _ = declared[edge]
                    if column not in columns:
                        columns[column] = np.full(self.capacity, np.nan)
                    is_sampled = (tags == source) & ~np.isnan(seconds)
                    np.copyto(columns[column], seconds, where=is_sampled)
        return columns

    def fades(self, field: Field, tags: Tags) -> tuple[Rows, Floats, Floats]:
        mask, lengths, others = field.record("rows", "durations", "from")
        rows = np.flatnonzero(np.unpackbits(unpack(mask, BYTE, -(-self.capacity // 8))))
        if len(rows) and (rows[-1] >= self.capacity or (tags[rows] == NO_TAG).any()):
            raise mask.damaged("a mask of live rows")
        durations = unpack(lengths, FLOAT, len(rows))
        check_each(lengths, durations, np.isfinite(durations) & (durations >= 0), "a duration")
        if len(others.as_list()) != len(self._tags):
            raise others.damaged("an entry for each state")
        weights = np.zeros((len(self._known), len(rows)))
        for saved_tag, (tag, packed) in enumerate(zip(self._tags, others, strict=True)):
            if packed.is_none:
                continue
            shares = unpack(packed, FLOAT, len(rows))
            check_each(packed, shares, (shares >= 0) & (shares <= 1 + 1e-9), "a weight")
            if tag == _GONE:
                self._check_dropped(saved_tag)
            else:
                weights[tag] += shares  # states that were merged add up
        weights[tags[rows], np.arange(len(rows))] = 0.0
        totals = weights.sum(axis=0)
        check_each(others, totals, totals <= 1 + 1e-9, "a total weight of at most 1")
        return rows, durations, weights
