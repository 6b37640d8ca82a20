"""A batch's declared transitions: checking them, and polling them."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

import attrs
import numpy as np

from .._definition.callables import check_function, label_of_function
from .._definition.signatures import signature_of
from .._definition.transition import ANY, AnyExcept, sources_in
from .._flags import check_flag
from .._integers import check_priority
from .._seconds import threshold_of
from ._arrays import Rows
from ._calls import call, usage_error, willing_to_leave
from ._change import change
from ._checks import check_delay, check_delays, check_verdict

if TYPE_CHECKING:
    from ._batch import FsmBatch

F = TypeVar("F", bound=Callable[..., object])


@attrs.frozen(eq=False, slots=False)
class SampledDelay:
    function: Callable[..., object]
    column: int
    """The index of its samples in the table's `delays`."""


DrawnDelay = SampledDelay
"""Its name in the pickles that 0.1.0 wrote."""


@attrs.frozen(eq=False, slots=False)
class Edge:
    name: str
    is_from_any: bool
    target: int
    when: Callable[..., object] | None
    delay: float | SampledDelay | None
    """The minimum time in state, or the function that gives each row its own."""
    priority: int
    force: bool

    @functools.cached_property
    def saved_condition(self) -> str:
        """The text that identifies its sampled delay in a snapshot."""
        parts = {"after": getattr(self.delay, "function", None), "when": self.when}
        return ", ".join(
            f"{word} {label_of_function(function, is_for_save=True)}"
            for word, function in parts.items()
            if function is not None
        )

    def __setstate__(self, fields: dict[str, Any]) -> None:
        if "after" in fields:  # 0.1.0 kept the seconds as they were given
            after = fields.pop("after")
            fields["delay"] = threshold_of(after) if isinstance(after, float) else after
        vars(self).update(fields)


_INSTEAD = {
    "action": "Do that work in the target's on_enter.",
    "cooldown": "Keep the time left in an array of your own, and test it in when=.",
    "immediate": "Call batch.change_state from the source's on_enter.",
    "on": "A batch has no events: call batch.change_state, or write to batch.targets.",
}


def explain_unknown_options(method: F) -> F:
    """For `add_transition`. With a `**kwargs`, pyright would allow too much or too little."""
    known = signature_of(method).parameters

    @functools.wraps(method)
    def checked(self: FsmBatch[Any], *args: object, **options: object) -> object:
        for name in options:
            if name not in known:
                fix = _INSTEAD.get(name, "Use when, after, priority and force.")
                raise usage_error(self, f"a batch's add_transition has no option {name}. {fix}")
        return method(self, *args, **options)

    return cast("F", checked)


def declare(
    batch: FsmBatch[Any],
    source: object,
    target: object,
    when: Callable[..., object] | None,
    after: float | Callable[..., object] | None,
    priority: object,
    force: object,
) -> None:
    """Check a transition, and add it to the sorted list of each of its sources."""
    roster, table, excluded = batch._roster, batch._table, set[int]()
    if isinstance(source, AnyExcept):
        source, excluded = ANY, {tag for each in source.states for tag in roster.tags_of(each)}
    sources = sources_in(source)
    if not sources or (source is not ANY and any(each is ANY for each in sources)):
        raise usage_error(
            batch, "a transition's source is a state, a tuple of them, or ANY by itself."
        )
    tags = range(len(roster.states)) if source is ANY else sorted(set(map(roster.tag_of, sources)))
    target_tag = roster.tag_of(target)
    origin = "ANY" if source is ANY else ", ".join(roster.names[tag] for tag in tags)
    name = f"the transition {origin} -> {roster.names[target_tag]}"
    where = f"{batch._label}, {name}"
    priority = check_priority(priority, where)
    force = check_flag(force, "force", where)
    if when is not None:
        check_function(when, ("batch", "rows"), f"{where}: the guard (when=)")
    delay: float | SampledDelay | None
    if callable(after):
        check_function(after, ("batch", "rows"), f"{where}: after")
        delay = SampledDelay(after, len(table.delays))
        table.delays.append(np.full(len(table.tags), np.nan))
    else:
        delay = None if after is None else check_delay(after, where)
    edge = Edge(name, source is ANY, target_tag, when, delay, priority, force)
    for tag in tags:
        if not (roster.classes[tag].is_final or tag in excluded):
            if isinstance(delay, float):
                table.add_fixed_delay(tag, delay)
            batch._edges[tag] = sorted(  # a new list, since a poll may be going through the old
                [*batch._edges[tag], edge], key=lambda each: (-each.priority, not each.is_from_any)
            )


def poll(batch: FsmBatch[Any], tag: int, rows: Rows, moves: int) -> None:
    """Give each row the first transition that passes. They were all steady at `moves`."""
    table = batch._table
    for edge in batch._edges[tag]:
        rows, moves = table.still_steady(rows, moves), table.moves
        if not len(rows):
            return
        due = _passing(batch, edge, _waited(batch, edge, tag, rows))
        if edge.is_from_any and edge.target == tag:
            # They pass without re-entering, so the transitions below are not tried for them.
            table.end_turn(due)
        else:
            change(batch, due if edge.force else willing_to_leave(batch, tag, due), edge.target)


def _waited(batch: FsmBatch[Any], edge: Edge, tag: int, rows: Rows) -> Rows:
    """Of all the steady rows in a state, those whose time has reached the edge's delay."""
    table, after = batch._table, edge.delay
    if after is None:
        return rows
    if not isinstance(after, SampledDelay):
        due = table.due_in(tag)
        return due[table.times[due] >= after]
    unsampled = rows[np.isnan(table.delays[after.column][rows])]
    if len(unsampled):
        moves, what = table.moves, f"the after= of {edge.name}"
        answer = call(batch, after.function, f"{what},", unsampled)
        thresholds = check_delays(answer, unsampled, what, batch._label)
        table.delays[after.column][unsampled] = thresholds
        if table.moves != moves:  # drop the sample if the function itself ended the visit
            table.delays[after.column][unsampled[table.steady[unsampled] < 0]] = np.nan
            rows = table.still_steady(rows, moves)
    return rows[table.times[rows] >= table.delays[after.column][rows]]


def _passing(batch: FsmBatch[Any], edge: Edge, rows: Rows) -> Rows:
    """The rows that the edge's guard lets through, and did not move itself."""
    if edge.when is None or not len(rows):
        return rows
    moves, what = batch._table.moves, f"the guard of {edge.name}"
    passes = check_verdict(call(batch, edge.when, f"{what},", rows), rows, what, batch._label)
    return batch._table.still_steady(rows[passes], moves)
