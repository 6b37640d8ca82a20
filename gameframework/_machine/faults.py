"""Errors that name a machine, and notes that name one on a hook's own error."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._definition.hooks import name_of
from .._errors import FsmDestroyedError, GameFrameworkError

if TYPE_CHECKING:
    from .fsm import Fsm

Errors = list[BaseException]
"""What hooks have raised so far in a step that must finish before it can raise them."""


def label(fsm: Fsm[Any]) -> str:
    return f"Fsm '{fsm.full_name}'"


def refusal(fsm: Fsm[Any], problem: str) -> GameFrameworkError:
    return GameFrameworkError(f"{label(fsm)}: {problem}")


def destroyed_error(fsm: Fsm[Any], action: str) -> FsmDestroyedError:
    return FsmDestroyedError(
        f"{label(fsm)}: cannot {action}, because the machine is destroyed. "
        "Check fsm.is_destroyed first, or make a new machine."
    )


def check_alive(fsm: Fsm[Any], action: str) -> None:
    if fsm._root._is_destroyed:
        raise destroyed_error(fsm, action)


def blame(error: BaseException, fsm: Fsm[Any], state: object, hook: str) -> BaseException:
    """Note on a hook's error where it came from. The innermost hook of a machine is the one."""
    where = f" of {label(fsm._root)}."
    if not any(note.endswith(where) for note in getattr(error, "__notes__", ())):
        error.add_note(f"Raised in {name_of(type(state))}.{hook}{where}")
    return error
