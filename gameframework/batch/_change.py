"""Rows begin and end their visits here, with one `on_leave` for each `on_enter`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from .._errors import TransitionLoopError, raise_collected
from .._recursion import endless_cycle
from ._arrays import NO_TAG, Rows
from ._calls import call_hook, usage_error
from ._table import ABOUT_TO_LEAVE, LEFT, STABLE, grouped

if TYPE_CHECKING:
    from ._batch import FsmBatch

Stage: TypeAlias = Callable[["FsmBatch[Any]", Rows, int, list[BaseException]], Rows]
"""A part of taking rows to a tag, which returns the rows that go on to the next.

A `KeyboardInterrupt` can come from any call, so a stage is safe to run again from any of its calls.
"""


def spawn(batch: FsmBatch[Any], count: int, tag: int) -> Rows:
    name = batch._roster.names[tag]
    check_for_loop(batch, name)
    rows = batch._table.lowest_free(count)
    _run(batch, name, rows, tag, (_claim, _place))
    return rows.copy()  # on_enter may have kept its rows


def change(batch: FsmBatch[Any], rows: Rows, tag: int) -> None:
    """Change live rows to a state. The change is completed even if a hook raises an error."""
    if not len(rows):
        return
    table, name = batch._table, batch._roster.names[tag]
    if batch._trail and len(locked := rows[table.phases[rows] != STABLE]):
        raise usage_error(
            batch,
            f"cannot change row {locked[0]} to {name} from on_leave, while it is being left. "
            "Do it in on_enter or on_update, or write to targets.",
        )
    check_for_loop(batch, name)
    _run(batch, name, rows, tag, (_begin_change, _leave, _fade, _place))


def destroy(batch: FsmBatch[Any], rows: Rows) -> None:
    if not batch._is_shut_down:  # a shutdown is never refused, and cannot repeat
        check_for_loop(batch, "destroy")
    _run(batch, "destroy", rows, NO_TAG, (_begin_destroy, _leave, _release))


def _run(batch: FsmBatch[Any], name: str, rows: Rows, tag: int, stages: tuple[Stage, ...]) -> None:
    """Go one change deeper, run every stage and any `on_enter`, and then raise what was raised."""
    errors: list[BaseException] = []
    depth, done = len(batch._trail), 0
    try:
        batch._trail.append(name)
        try:
            for stage in stages:
                rows = stage(batch, rows, tag, errors)
                done += 1
        except BaseException as interrupt:  # not a hook's, since stages collect those
            errors.append(interrupt)
            for stage in stages[done:]:
                rows = stage(batch, rows, tag, errors)
        if tag != NO_TAG:
            _call_collecting(batch, tag, "on_enter", rows, errors)
    finally:
        del batch._trail[depth:]
    if errors:
        raise_collected(errors)


def _claim(batch: FsmBatch[Any], rows: Rows, tag: int, errors: list[BaseException]) -> Rows:
    batch._table.claim(rows)
    return rows


def _begin_change(batch: FsmBatch[Any], rows: Rows, tag: int, errors: list[BaseException]) -> Rows:
    batch._table.targets[rows] = NO_TAG
    batch._table.phases[rows] = ABOUT_TO_LEAVE
    return rows


def _begin_destroy(batch: FsmBatch[Any], rows: Rows, tag: int, errors: list[BaseException]) -> Rows:
    # An on_leave may be destroying the very rows that it was called for.
    phases = batch._table.phases
    phases[rows[phases[rows] != LEFT]] = ABOUT_TO_LEAVE
    return rows


def _leave(batch: FsmBatch[Any], rows: Rows, tag: int, errors: list[BaseException]) -> Rows:
    """Call `on_leave` for the rows that need it. Return those that no hook has destroyed."""
    table = batch._table
    moves, owed = table.moves, table.in_phase(rows, ABOUT_TO_LEAVE)
    for source, group in grouped(owed, table.tags):
        if table.moves != moves:
            group = table.in_phase(group, ABOUT_TO_LEAVE)
        table.phases[group] = LEFT
        _call_collecting(batch, source, "on_leave", group, errors, tag == NO_TAG)
    return rows if table.moves == moves and len(owed) == len(rows) else table.in_phase(rows, LEFT)


def _fade(batch: FsmBatch[Any], rows: Rows, tag: int, errors: list[BaseException]) -> Rows:
    batch._fades.begin(batch._table, rows, tag)
    return rows


def _place(batch: FsmBatch[Any], rows: Rows, tag: int, errors: list[BaseException]) -> Rows:
    batch._table.place(rows, tag)
    return rows


def _release(batch: FsmBatch[Any], rows: Rows, tag: int, errors: list[BaseException]) -> Rows:
    batch._fades.cancel(rows)
    batch._table.release(rows)
    return rows


def _call_collecting(
    batch: FsmBatch[Any],
    tag: int,
    hook: str,
    rows: Rows,
    errors: list[BaseException],
    *args: object,
) -> None:
    try:
        if len(rows):
            call_hook(batch, tag, hook, rows, *args)
    except BaseException as error:
        errors.append(error)


def check_for_loop(batch: FsmBatch[Any], name: str) -> None:
    trail = batch._trail
    if trail and (cycle := endless_cycle([*trail, name], len(trail))):
        raise TransitionLoopError(
            f"{batch._label}: infinite transition loop: "
            f"{' -> '.join((*cycle, cycle[0]))}. Make one of these changes from on_update.",
            cycle,
        )
