"""The changes that other systems ask for, by writing tags to `targets`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ._arrays import NO_TAG, Rows
from ._calls import usage_error, willing_to_leave
from ._change import change
from ._table import grouped

if TYPE_CHECKING:
    from ._batch import FsmBatch


def follow_targets(batch: FsmBatch[Any]) -> None:
    """Change the rows that have a target and may leave. The rest keep theirs for next time."""
    table = batch._table
    rows = np.flatnonzero(table.targets != NO_TAG)
    if not len(rows):
        return
    check_targets(batch, rows)
    table.begin_pass()
    moves = table.moves
    sources = grouped(rows, table.tags)
    # Read now, so that what a hook writes meanwhile is checked, and followed, next frame.
    requests = grouped(rows, table.targets)
    is_willing = np.zeros(len(table.tags), np.bool_)
    for tag, group in sources:
        is_willing[_ask(batch, tag, table.still_steady(group, moves))] = True
    for target, group in requests:
        group = table.still_steady(group[is_willing[group]], moves)
        change(batch, group[table.targets[group] == target], target)


def _ask(batch: FsmBatch[Any], tag: int, rows: Rows) -> Rows:
    if batch._roster.classes[tag].is_final:
        batch._table.targets[rows] = NO_TAG
        return rows[:0]
    try:
        return willing_to_leave(batch, tag, rows)
    except BaseException:
        batch._table.targets[rows] = NO_TAG  # otherwise they could fire long after the error
        raise


def check_targets(batch: FsmBatch[Any], rows: Rows) -> None:
    table, state_count = batch._table, len(batch._roster.states)
    targets = table.targets[rows]
    if len(wrong := rows[(targets < 0) | (targets >= state_count)]):
        raise usage_error(
            batch,
            f"targets[{wrong[0]}] is {table.targets[wrong[0]]}, but its tags run from 0 to "
            f"{state_count - 1}. Store batch.tag_of(State) there, or -1 for no change.",
        )
    if len(free := rows[table.tags[rows] == NO_TAG]):
        raise usage_error(
            batch,
            f"targets[{free[0]}] is set, but that row is free. Set it back to -1, and write only "
            "to live rows, which are those where tags >= 0.",
        )
