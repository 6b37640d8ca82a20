"""Rows begin and end their visits here, with one `on_leave` for each `on_enter`."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from .._errors import TransitionLoopError, find_cycle, raise_collected
from .._machine.faults import Errors
from .._machine.loops import MAX_NESTED_CHANGES, is_stack_nearly_full
from ._arrays import NO_TAG, Rows
from ._calls import call_hook, refusal
from ._table import ABOUT_TO_LEAVE, LEFT, SETTLED, grouped

if TYPE_CHECKING:
    from ._batch import FsmBatch


def spawn(batch: FsmBatch[Any], count: int, tag: int) -> Rows:
    check_for_loop(batch, batch._roster.names[tag])
    with _step(batch, batch._roster.names[tag]) as errors:
        rows = batch._table.claim(count)
        _enter(batch, rows, tag, errors)
    return rows.copy()  # on_enter may have kept its rows


def change(batch: FsmBatch[Any], rows: Rows, tag: int) -> None:
    """Take live rows to a state, all the way, whatever hooks raise."""
    if not len(rows):
        return
    table, name = batch._table, batch._roster.names[tag]
    if batch._trail and len(locked := rows[table.phases[rows] != SETTLED]):
        raise refusal(
            batch,
            f"cannot change row {locked[0]} to {name} from on_leave, while it is being left. "
            "Do it in on_enter or on_update, or write to targets.",
        )
    check_for_loop(batch, name)
    with _step(batch, name) as errors:
        table.targets[rows] = NO_TAG
        rows = _leave(batch, rows, False, errors)
        batch._fades.begin(table, rows, tag)
        _enter(batch, rows, tag, errors)


def destroy(batch: FsmBatch[Any], rows: Rows) -> None:
    if not batch._is_shut_down:  # a shutdown is never refused, and cannot repeat
        check_for_loop(batch, "destroy")
    with _step(batch, "destroy") as errors:
        rows = _leave(batch, rows, True, errors)
        batch._fades.cancel(rows)
        batch._table.release(rows)


def _leave(batch: FsmBatch[Any], rows: Rows, is_shutdown: bool, errors: Errors) -> Rows:
    """Call `on_leave` where it is owed, and return the rows that no hook destroyed meanwhile."""
    table = batch._table
    moves = table.moves
    # An on_leave may be destroying the very rows that it was called for.
    owed = rows[table.phases[rows] != LEFT] if is_shutdown else rows
    table.phases[owed] = ABOUT_TO_LEAVE
    for tag, group in grouped(owed, table.tags):
        if table.moves != moves:
            group = table.in_phase(group, ABOUT_TO_LEAVE)
        table.phases[group] = LEFT
        _call_collecting(batch, tag, "on_leave", group, errors, is_shutdown)
    return rows if table.moves == moves else table.in_phase(rows, LEFT)


def _enter(batch: FsmBatch[Any], rows: Rows, tag: int, errors: Errors) -> None:
    batch._table.place(rows, tag)
    _call_collecting(batch, tag, "on_enter", rows, errors)


def _call_collecting(
    batch: FsmBatch[Any], tag: int, hook: str, rows: Rows, errors: Errors, *args: object
) -> None:
    try:
        if len(rows):
            call_hook(batch, tag, hook, rows, *args)
    except BaseException as error:
        errors.append(error)


@contextmanager
def _step(batch: FsmBatch[Any], name: str) -> Generator[Errors]:
    """Go one change deeper, and afterwards raise what its hooks raised."""
    errors: Errors = []
    batch._trail.append(name)
    try:
        yield errors
    finally:
        batch._trail.pop()
    if errors:
        raise_collected(errors)


def check_for_loop(batch: FsmBatch[Any], name: str) -> None:
    depth = len(batch._trail)
    if depth >= MAX_NESTED_CHANGES or (depth and is_stack_nearly_full()):
        cycle = find_cycle([*batch._trail, name])
        raise TransitionLoopError(
            f"{batch._label}: changes of state keep setting each other off: "
            f"{' -> '.join((*cycle, cycle[0]))}. Make one of them from on_update.",
            cycle,
        )
