"""A batch's declared transitions: checking them, and polling them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from .._definition.callables import check_function
from .._definition.transition import ANY, sources_in
from .._errors import show
from .._seconds import check_amount, threshold_of
from ._arrays import Rows
from ._calls import call, refusal, willing_to_leave
from ._change import change
from ._checks import check_delays, check_verdict

if TYPE_CHECKING:
    from ._batch import FsmBatch


@attrs.frozen(eq=False)
class DrawnDelay:
    function: Callable[..., object]
    column: int
    """Where in the table's `delays` it keeps its draws."""


@attrs.frozen(eq=False)
class Edge:
    name: str
    is_from_any: bool
    target: int
    when: Callable[..., object] | None
    after: float | DrawnDelay | None
    priority: int
    force: bool


def declare(
    batch: FsmBatch[Any],
    source: object,
    target: object,
    when: Callable[..., object] | None,
    after: float | Callable[..., object] | None,
    priority: object,
    force: bool,
) -> None:
    """Check a transition, and file it under each of its sources in order of trial."""
    roster, table, sources = batch._roster, batch._table, sources_in(source)
    if not sources or (source is not ANY and any(each is ANY for each in sources)):
        raise refusal(batch, "a transition's source is a state, a tuple of them, or ANY by itself.")
    tags = range(len(roster.states)) if source is ANY else sorted(set(map(roster.tag_of, sources)))
    target_tag = roster.tag_of(target)
    origin = "ANY" if source is ANY else ", ".join(roster.names[tag] for tag in tags)
    name = f"the transition {origin} -> {roster.names[target_tag]}"
    where = f"{batch._label}, {name}"
    if not isinstance(priority, int):
        raise refusal(batch, f"the priority of {name} is {show(priority)}. Give a whole number.")
    if when is not None:
        check_function(when, ("batch", "rows"), f"{where}: the guard (when=)")
    delay: float | DrawnDelay | None
    if callable(after):
        check_function(after, ("batch", "rows"), f"{where}: after")
        delay = DrawnDelay(after, len(table.delays))
        table.delays.append(np.full(len(table.tags), np.nan))
    else:
        delay = None if after is None else check_amount(after, "after", where)
    edge = Edge(name, source is ANY, target_tag, when, delay, priority, force)
    for tag in tags:
        if not roster.classes[tag].is_final:
            if isinstance(delay, float):
                table.add_alarm(tag, threshold_of(delay))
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
    table, after = batch._table, edge.after
    if after is None:
        return rows
    if not isinstance(after, DrawnDelay):
        ripe = table.ripe_in(tag)
        return ripe[table.times[ripe] >= threshold_of(after)]
    undrawn = rows[np.isnan(table.delays[after.column][rows])]
    if len(undrawn):
        moves, what = table.moves, f"the after= of {edge.name}"
        answer = call(batch, after.function, f"{what},", undrawn)
        thresholds = check_delays(answer, undrawn, what, batch._label) * threshold_of(1.0)
        table.delays[after.column][undrawn] = thresholds
        if table.moves != moves:  # a draw is no good for a visit that the function itself ended
            table.delays[after.column][undrawn[table.steady[undrawn] < 0]] = np.nan
            rows = table.still_steady(rows, moves)
    return rows[table.times[rows] >= table.delays[after.column][rows]]


def _passing(batch: FsmBatch[Any], edge: Edge, rows: Rows) -> Rows:
    """The rows that the edge's guard lets through, and did not move itself."""
    if edge.when is None or not len(rows):
        return rows
    moves, what = batch._table.moves, f"the guard of {edge.name}"
    passes = check_verdict(call(batch, edge.when, f"{what},", rows), rows, what, batch._label)
    return batch._table.still_steady(rows[passes], moves)
