"""Cues: a state's methods that run at a time in the state."""

from __future__ import annotations

from collections.abc import Callable
from inspect import getattr_static
from typing import Any, Final, TypeVar, cast

from .._clock import ticks_to_wait, to_ticks
from .._errors import GameFrameworkError, show
from .._seconds import check_amount, check_period
from .bytecode import is_function
from .callables import check_runs_at_once, problem_with_method
from .signatures import takes

F = TypeVar("F", bound=Callable[[Any, Any], object])

_TIMES: Final = "_gameframework_cue_times"
_CLASS_TIMES: Final = "__cue_times__"  # a special name, which a reload does not keep as data
_FIX: Final = "Write a plain `def name(self, fsm)`; only on_run may wait."
# Each with the attribute that holds its function.
_WRAPPERS: Final[dict[type, str]] = {
    classmethod: "__func__", staticmethod: "__func__", property: "fget",
}  # fmt: skip

CueRecord = tuple[str, float, bool, int]
"""A cue's key, its seconds, whether it repeats, and how often it has run in a visit."""


class Cue:
    __slots__ = ("key", "method", "repeats", "seconds", "slack", "ticks")

    def __init__(self, key: str, method: str, seconds: float, repeats: bool) -> None:
        self.key = key  # its name in saved data
        self.method = method
        self.seconds = seconds
        self.repeats = repeats
        self.ticks = to_ticks(seconds)
        self.slack = self.ticks - ticks_to_wait(seconds)  # how much sooner counts as on time


def at(seconds: float, /) -> Callable[[F], F]:
    """Run a state's method `(self, fsm)` once in each visit, after that many seconds in the state.

    Such a method is a *cue*. Cues run after `on_update` and before the script. They run in order of
    time, and then in the order that they were defined.

    Raises:
        GameFrameworkError: The time is negative or not finite, or the method has other parameters.
    """
    return _marker("at", seconds, check_amount)


def every(seconds: float, /) -> Callable[[F], F]:
    """Run a state's method `(self, fsm)` each time that many seconds have passed in the state.

    A long frame runs it once for each period. After 10,000 runs in one frame, the update raises
    `TransitionLoopError`.

    Raises:
        GameFrameworkError: The time is not a finite number above 0, or the method has other
            parameters.
    """
    return _marker("every", seconds, check_period)


def _marker(name: str, given: object, check: Callable[..., float]) -> Callable[[F], F]:
    if callable(given):
        raise GameFrameworkError(f"@{name} needs a time. Write @{name}(0.5).")
    seconds = check(given, "the time", f"@{name}")

    def mark(method: F) -> F:
        if not is_function(method):
            raise GameFrameworkError(
                f"@{name} got {show(method)}. Put it on a method, as in `def strike(self, fsm)`."
            )
        check_runs_at_once(method, where := f"The cue {method.__qualname__}", _FIX)
        if not takes(method, 2):
            raise GameFrameworkError(f"{where} has the wrong parameters. {_FIX}")
        setattr(method, _TIMES, ((seconds, name == "every"), *getattr(method, _TIMES, ())))
        return method

    return mark


def is_cue(value: object) -> bool:
    return is_function(value) and hasattr(value, _TIMES)


def record_cue_times(state_class: type) -> None:
    """Keep them on the class too, so that a cue is still one while `mock.patch` replaces it."""
    members = vars(state_class).items()
    if times := {name: getattr(value, _TIMES) for name, value in members if is_cue(value)}:
        type.__setattr__(state_class, _CLASS_TIMES, times)  # a metaclass may refuse


def cues_of(state_class: type, base: type) -> tuple[Cue, ...]:
    """In order of definition, base classes first. An override keeps a cue's time."""
    times: dict[str, tuple[tuple[float, bool], ...]] = {}
    for cls in reversed(state_class.__mro__):
        recorded = vars(cls).get(_CLASS_TIMES, {})
        for name, value in vars(cls).copy().items():
            kind = type(cast("object", value))
            if is_cue(value):
                times[name] = getattr(value, _TIMES)
            elif name in recorded:
                times[name] = recorded[name]
            elif kind in _WRAPPERS and is_cue(getattr(value, _WRAPPERS[kind])):
                raise GameFrameworkError(
                    f"The cue {cls.__name__}.{name} would never run. "
                    f"Remove @{kind.__name__}, and write `def {name}(self, fsm)`."
                )
    cues: list[Cue] = []
    for name, own in times.items():
        method, where = getattr(state_class, name), f"{state_class.__name__}.{name}"
        if hasattr(base, name):
            raise GameFrameworkError(
                f"{where} is a hook, so it cannot be a cue. Give it a new name."
            )
        if callable(method):
            # A descriptor such as partialmethod hides its function when it is read.
            defined = getattr_static(state_class, name)
            if problem := problem_with_method(defined, state_class, name, 1):
                raise GameFrameworkError(f"The cue {where} {problem} {_FIX}")
            keys = [name, *(f"{name}#{number}" for number in range(2, len(own) + 1))]
            cues += [Cue(key, name, *time) for key, time in zip(keys, own, strict=True)]
        elif method is not None:
            raise GameFrameworkError(
                f"{where} is {show(method)}, which hides a base class's cue. For a new time, "
                "override the method and give it @at or @every. To remove the cue, set it to None."
            )
    return tuple(cues)
