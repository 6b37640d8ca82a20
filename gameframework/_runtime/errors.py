"""Errors that name a machine, and notes that name one on a hook's own error."""

from __future__ import annotations

from enum import Enum
from traceback import walk_tb
from typing import Any

from .._definition.chart import Edge
from .._definition.hooks import name_of
from .._definition.state import FsmState
from .._errors import FsmDestroyedError, GameFrameworkError, Note, TransitionLoopError, add_note
from .._seconds import amount_error, as_amount
from .machine import Machine, OwnerType, class_of
from .tracing import report_error


def root_name(machine: Machine) -> str:
    while machine._parent is not None:
        machine = machine._parent
    name = machine._name
    return name if isinstance(name, str) else f"#{name}"


def full_name(machine: Machine) -> str:
    return join_name(machine._owner_type, root_name(machine)) + machine._chart.suffix


def join_name(owner_type: OwnerType, name: str) -> str:
    # Not an f-string, which would print a `(str, Enum)` member's name and not its text.
    return owner_type.__name__ + "." + name if name else owner_type.__name__


def label(machine: Machine) -> str:
    return f"Fsm '{full_name(machine)}'"


def usage_error(machine: Machine, problem: str) -> GameFrameworkError:
    return GameFrameworkError(f"{label(machine)}: {problem}")


def destroyed_error(machine: Machine, action: str) -> FsmDestroyedError:
    return FsmDestroyedError(
        f"{label(machine)}: cannot {action}, because the machine is destroyed. "
        "Check fsm.is_destroyed first, or make a new machine."
    )


def class_as_event_error(event: Any, who: str) -> GameFrameworkError:
    name = event.__name__
    if issubclass(event, FsmState):
        return GameFrameworkError(
            f"{who}: got the state {name} as an event. To enter it, call change_state({name})."
        )
    members: Any = event.__members__ if issubclass(event, Enum) else ()
    right = next((f"{name}.{each}" for each in members), f"{name}()")
    return GameFrameworkError(
        f"{who}: got the class {name} as an event. Write {right}, not {name}."
    )


def check_alive(machine: Machine, action: str) -> None:
    if machine._root._is_destroyed:
        raise destroyed_error(machine, action)


def check_unlocked(machine: Machine, action: str) -> None:
    check_alive(machine, action)
    if machine._root._is_locked:
        raise usage_error(
            machine,
            f"cannot {action} from on_init, on_leave, on_destroy, on_save or an observer, or from "
            "an action or anything else that runs while a state is being left, such as a script's "
            "`finally`. Do it in on_enter or on_update.",
        )


def check_is_root(machine: Machine, action: str) -> None:
    check_alive(machine, action)
    if machine._parent is not None:
        raise usage_error(
            machine, f"cannot {action}: its parent drives a child machine. Use fsm.root."
        )


def check_seconds(machine: Machine, value: object, what: str) -> float:
    """`check_amount`, but the machine's name is put into words only for an error."""
    number = as_amount(value)
    if number is None:
        raise amount_error(value, what, label(machine))
    return number


def _note(
    error: BaseException, machine: Machine, place: str, edge: Edge | None = None
) -> BaseException:
    """Say where an error came from. Of a machine's nested hooks, only the innermost is named."""
    machine_id = id(machine._root)
    notes = getattr(error, "__notes__", ())
    if not any(isinstance(note, Note) and note.machine_id == machine_id for note in notes):
        note = Note(f"Raised in {place} of {label(machine)}.")
        note.machine_id = machine_id
        add_note(error, note)
        report_error(machine, error, place, edge)
    return error


def annotate(error: BaseException, machine: Machine, state: object, hook: str) -> BaseException:
    return _note(error, machine, f"{name_of(class_of(state))}.{hook}")


def annotate_edge(error: BaseException, machine: Machine, edge: Edge) -> BaseException:
    place = f"a condition of {edge.transition}, in {edge.source.traits.name},"
    return _note(error, machine, place, edge)


def annotate_action(error: BaseException, machine: Machine, edge: Edge) -> BaseException:
    return _note(error, machine, f"the action of {edge.transition}")


def annotate_entry(error: BaseException, machine: Machine, state: object) -> BaseException:
    """`annotate` for `on_enter`, where a chain through many machines can fill Python's stack."""
    if isinstance(error, TransitionLoopError):
        return error  # it names its machine, and has come through a great many hooks
    if isinstance(error, RecursionError) and _is_chain_of_changes(error):
        name = name_of(class_of(state))
        return TransitionLoopError(
            f"{label(machine)}: entering {name} starts a chain of changes through so many "
            "machines that it fills the stack. Pass it on with post, or from on_update.",
            (name,),
        )
    return annotate(error, machine, state, "on_enter")


def _is_chain_of_changes(error: BaseException) -> bool:
    """Whether changes fill the stack, and not some recursion in the last one's hook."""
    names = [frame.f_code.co_name for frame, _ in walk_tb(error.__traceback__)]
    changes = [at for at, name in enumerate(names) if name == "run_change"]
    return len(changes) > 10 and changes[-1] > len(names) // 2
