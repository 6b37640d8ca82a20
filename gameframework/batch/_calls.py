"""Calls the game's code, and adds a note to the errors that it raises."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .._errors import GameFrameworkError, TransitionLoopError, add_note
from ._arrays import Rows, read_only
from ._checks import check_verdict

if TYPE_CHECKING:
    from ._batch import FsmBatch


def usage_error(batch: FsmBatch[Any], problem: str) -> GameFrameworkError:
    return GameFrameworkError(f"{batch._label}: {problem}")


def call(
    batch: FsmBatch[Any], function: Callable[..., object], place: str, rows: Rows, *args: object
) -> object:
    """Call a hook or a condition. Of a batch's nested hooks, an error names only the innermost."""
    try:
        return function(batch, read_only(rows), *args)
    except BaseException as error:
        ending = f" of {batch._label}."
        is_noted = any(str(note).endswith(ending) for note in getattr(error, "__notes__", ()))
        if not is_noted and not isinstance(error, TransitionLoopError):
            add_note(error, f"Raised in {place}{ending}")
        raise


def call_hook(batch: FsmBatch[Any], tag: int, hook: str, rows: Rows, *args: object) -> object:
    roster = batch._roster
    return call(
        batch, getattr(roster.states[tag], hook), f"{roster.names[tag]}.{hook}", rows, *args
    )


def willing_to_leave(batch: FsmBatch[Any], tag: int, rows: Rows) -> Rows:
    """Of steady rows in one state, those that its `can_leave` allows and did not move itself."""
    if not len(rows) or not batch._roster.has_lock[tag]:
        return rows
    moves = batch._table.moves
    answer = call_hook(batch, tag, "can_leave", rows)
    agrees = check_verdict(answer, rows, f"{batch._roster.names[tag]}.can_leave", batch._label)
    return batch._table.still_steady(rows[agrees], moves)
