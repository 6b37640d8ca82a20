"""The library's errors, and how several errors from hooks are raised together."""

import reprlib
from collections.abc import Callable, Iterable
from typing import Any, NoReturn


class GameFrameworkError(Exception):
    """The library was used incorrectly. A wrong call is refused before anything changes."""


class FsmDestroyedError(GameFrameworkError):
    """A destroyed machine was used."""


class TransitionLoopError(GameFrameworkError):
    """An infinite loop: state changes, events, cues or timers repeat without end."""

    def __init__(self, message: str, cycle: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.cycle: tuple[str, ...] = cycle
        """The names of the states or events that repeat, in order."""


class SnapshotError(GameFrameworkError):
    """A machine cannot be saved, or saved data cannot be loaded."""

    def __init__(self, message: str, place: str = "") -> None:
        super().__init__(message)
        self.place: str = place
        """Where the problem is in the machine or the data. It may be empty."""


class MissingKeyError(GameFrameworkError, KeyError):
    """A blackboard has no such key. Users catch this as either of its base classes."""

    __str__ = Exception.__str__  # KeyError would show the message in quotes


def show(value: object) -> str:
    """Describe a user's value for a message: briefly, and even if its repr raises."""
    if isinstance(value, type):
        return f"the class {value.__name__}"
    brief = reprlib.Repr()
    brief.maxother = brief.maxstring = 60
    try:
        return brief.repr(value)
    except Exception:
        return f"a {type(value).__name__}"


def unwrap_class(cls: Any) -> type:
    """The class itself, if a decorator has returned a proxy of it."""
    return cls.__mro__[0]


def is_subclass(value: object, base: type) -> bool:
    """`issubclass`, for a value that may not be a class at all."""
    return isinstance(value, type) and issubclass(value, base)


def find_cycle(names: list[str], ahead: int = 0) -> tuple[str, ...]:
    """The shortest sequence that repeats at the end of `names`, or else the last few names.

    The sequence is given as it would be after `ahead` more names.
    """
    for length in range(1, len(names) // 2 + 1):
        tail = names[-max(2 * length, len(names) // 2) :]
        if tail[length:] == tail[:-length]:
            cycle, start = names[-length:], ahead % length
            return (*cycle[start:], *cycle[:start])
    return tuple(names[-8:])


def raise_collected(errors: list[BaseException]) -> NoReturn:
    """Raise one error as itself and several as a group. An exit is never put in a group."""
    overflows = [error for error in errors if isinstance(error, RecursionError)]
    # A full stack fails every hook that is tried, and is reported once.
    is_reported = any(isinstance(error, TransitionLoopError) for error in errors)
    while len(overflows) > (not is_reported):
        errors.remove(overflows.pop())
    overflows.clear()
    exit_request = next((error for error in errors if not isinstance(error, Exception)), None)
    try:
        if len(errors) == 1:
            raise errors[0]
        if exit_request is None:
            raise BaseExceptionGroup("several hooks raised", errors[:])
        errors.remove(exit_request)
        raise exit_request from BaseExceptionGroup("other hooks raised too", errors[:])
    finally:
        # The traceback holds this frame: without this, errors would keep owners alive in a cycle.
        errors.clear()
        del exit_request


def call_collecting(steps: Iterable[Callable[[], object]], errors: list[BaseException]) -> None:
    """Run every step, and add what any of them raises to `errors`."""
    for step in steps:
        try:
            step()
        except BaseException as error:
            errors.append(error)


def call_each(steps: Iterable[Callable[[], object]]) -> None:
    """Run every step of a teardown, and only then raise what any of them raised."""
    errors: list[BaseException] = []
    call_collecting(steps, errors)
    if errors:
        raise_collected(errors)


class Note(str):
    """A note on an error that says which hook of which machine raised it."""

    machine_id = 0


def add_note(error: BaseException, note: str) -> None:
    """`error.add_note`, which would itself raise on an error that is a frozen dataclass."""
    object.__setattr__(error, "__notes__", [*getattr(error, "__notes__", ()), note])
