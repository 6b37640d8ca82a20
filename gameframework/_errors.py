"""The library's errors, and how several errors from hooks are raised together."""

import reprlib
from collections.abc import Callable, Iterable
from typing import NoReturn


class GameFrameworkError(Exception):
    """The library was misused. It is raised before anything changes."""


class FsmDestroyedError(GameFrameworkError):
    """A destroyed machine was used."""


class TransitionLoopError(GameFrameworkError):
    """Changes of state, or events, set each other off without end."""

    def __init__(self, message: str, cycle: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.cycle: tuple[str, ...] = cycle
        """The names of the states or events that repeat, in order."""


class SnapshotError(GameFrameworkError):
    """A machine cannot be saved, or saved data cannot be loaded."""

    def __init__(self, message: str, place: str = "") -> None:
        super().__init__(message)
        self.place: str = place
        """Where in the machine or the data the fault is, if it has a place."""


class MissingKeyError(GameFrameworkError, KeyError):
    """A blackboard has no such key. Users catch it as either base."""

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


def is_subclass(value: object, base: type) -> bool:
    """`issubclass`, for a value that may not be a class at all."""
    return isinstance(value, type) and issubclass(value, base)


def find_cycle(names: list[str]) -> tuple[str, ...]:
    """Return the shortest run that `names` ends by repeating, or else its last few."""
    for length in range(1, len(names) // 2 + 1):
        tail = names[-max(2 * length, len(names) // 2) :]
        if tail[length:] == tail[:-length]:
            return tuple(names[-length:])
    return tuple(names[-8:])


def raise_collected(errors: list[BaseException]) -> NoReturn:
    """Raise one error as itself and several as a group, but never hide an exit in a group."""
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


def call_each(steps: Iterable[Callable[[], object]]) -> None:
    """Run every step of a teardown, and only then raise what any of them raised."""
    errors: list[BaseException] = []
    for step in steps:
        try:
            step()
        except BaseException as error:
            errors.append(error)
    if errors:
        raise_collected(errors)
