"""What an engine can drive."""

from inspect import getattr_static, ismethod
from typing import Protocol

from .._definition.bytecode import is_function
from .._definition.callables import check_runs_at_once
from .._definition.signatures import takes
from .._errors import GameFrameworkError, show


class Updatable(Protocol):
    """A framework, a manager, a lone machine, a `FixedStep`, or an object of the game's own."""

    def update(self, dt: float, real_dt: float, /) -> object: ...


def check_target(target: object, who: str) -> None:
    """Raise unless `target.update(dt, real_dt)` would run a frame."""
    update = getattr(target, "update", None)
    fix = "Pass a GameFramework(), or another object with a plain `update(dt, real_dt)` method."
    if isinstance(target, type) or not callable(update) or not takes(update, 2):
        raise GameFrameworkError(f"{who} cannot update {show(target)}. {fix}")
    check_runs_at_once(update, f"{who}: {type(target).__name__}.update", fix)
    for flag in "is_shut_down", "is_destroyed":
        member = getattr_static(target, flag, None)  # a property may not be ready to run yet
        if is_function(member) or ismethod(member) or type(member) in (staticmethod, classmethod):
            raise GameFrameworkError(
                f"{who}: {type(target).__name__}.{flag} is a method, which is always true, so no "
                "frame would run. Make it a property or an attribute, or give it another name."
            )


def has_ended(target: object) -> bool:
    """Whether the target says that it wants no more frames."""
    return bool(getattr(target, "is_shut_down", False) or getattr(target, "is_destroyed", False))
