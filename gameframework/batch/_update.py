"""A batch's frame."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._pickling import UPDATING
from ._calls import call_hook, usage_error
from ._targets import follow_targets
from ._transitions import poll

if TYPE_CHECKING:
    from ._batch import FsmBatch


def run_frame(batch: FsmBatch[Any], dt: float, real_dt: float) -> None:
    if batch._is_in_hook:
        raise usage_error(
            batch, "cannot update from inside its own hook. Update it from the game's loop."
        )
    if batch._is_shut_down:
        return
    batch._is_updating = UPDATING
    try:
        follow_targets(batch)
        _take_turns(batch, dt, real_dt)
    finally:
        batch._is_updating = False


def _take_turns(batch: FsmBatch[Any], dt: float, real_dt: float) -> None:
    table, has_update = batch._table, batch._roster.has_update
    table.begin_pass()
    table.pass_time(dt)  # for all states at once, which costs far less than for each in its turn
    waiting = iter(range(len(has_update)))
    try:
        for tag in waiting:
            if not (has_update[tag] or batch._edges[tag]):
                continue
            rows, moves = table.steady_in(tag), table.moves
            if has_update[tag] and len(rows):
                call_hook(batch, tag, "on_update", rows, dt, real_dt)
            poll(batch, tag, rows, moves)
    except BaseException:
        for tag in waiting:  # no time has passed for the states that lost their turn
            table.times[table.steady_in(tag)] -= dt
        raise
