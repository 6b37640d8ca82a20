"""Errors that name a machine, and notes that name one on a hook's own error."""

from __future__ import annotations

from traceback import walk_tb
from types import FrameType
from typing import TYPE_CHECKING, Any

from .._definition.hooks import name_of
from .._errors import FsmDestroyedError, GameFrameworkError, TransitionLoopError

if TYPE_CHECKING:
    from .._definition.edges import Edge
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


def add_note(error: BaseException, note: str) -> None:
    """`error.add_note`, which would itself raise on an error that is a frozen dataclass."""
    object.__setattr__(error, "__notes__", [*getattr(error, "__notes__", ()), note])


class _Note(str):
    machine_id = 0


def _note(error: BaseException, fsm: Fsm[Any], place: str) -> BaseException:
    """Say where an error came from. Of a machine's nested hooks, only the innermost is named."""
    machine_id = id(fsm._root)
    notes = getattr(error, "__notes__", ())
    if not any(isinstance(note, _Note) and note.machine_id == machine_id for note in notes):
        note = _Note(f"Raised in {place} of {label(fsm)}.")
        note.machine_id = machine_id
        add_note(error, note)
    return error


def blame(error: BaseException, fsm: Fsm[Any], state: object, hook: str) -> BaseException:
    return _note(error, fsm, f"{name_of(type(state))}.{hook}")


def blame_edge(error: BaseException, fsm: Fsm[Any], edge: Edge) -> BaseException:
    return _note(error, fsm, f"a condition of {edge.transition}, in {edge.source.traits.name},")


def blame_entry(error: BaseException, fsm: Fsm[Any], state: object) -> BaseException:
    """`blame` for `on_enter`, where a chain through many machines can fill Python's stack."""
    if isinstance(error, TransitionLoopError):
        return error  # it names its machine, and has come through a great many hooks
    if isinstance(error, RecursionError):
        frames = [frame for frame, _ in walk_tb(error.__traceback__)]
        machines = {id(each.f_locals["self"]) for each in frames if _is_change_state(each)}
        if len(machines) > 10:
            name = name_of(type(state))
            return TransitionLoopError(
                f"{label(fsm)}: entering {name} sets off a chain of changes through so many "
                "machines that it fills the stack. Pass it on with post, or from on_update.",
                (name,),
            )
    return blame(error, fsm, state, "on_enter")


def _is_change_state(frame: FrameType) -> bool:
    return frame.f_code.co_qualname == "Fsm.change_state"
