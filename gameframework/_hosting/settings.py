"""Warns of a setting that is given to the wrong object, where it would do nothing."""

import warnings
from types import CodeType
from typing import Any

from .._definition.bytecode import codes_of, codes_within, has_compiled_code
from .._definition.signatures import annotations_of

_MANAGER = "game.get_module(FsmManager)"

_TAKE_NAMES = {"getattr", "hasattr", "setattr", "vars", "__dict__"}

# What to set instead.
_PLACES = {
    "time_scale": "game.time_scale for the whole game, or fsm.time_scale for one machine",
    "max_delta": "game.max_delta, on the GameFramework",
    "paused": f"{_MANAGER}.paused to stop the machines, or game.time_scale = 0 to stop game time",
    "error_handler": f"{_MANAGER}.error_handler, which applies to its machines only",
    "ignores_time_scale": f"{_MANAGER}.ignores_time_scale, which applies to its machines only",
    "stagger_updates": f"{_MANAGER}.stagger_updates, which applies to its machines only",
    "update_interval": "fsm.update_interval, on each machine",
    "carry_time": "fsm.carry_time, or give carry_time=True to the Blueprint",
}


def warn_if_misplaced(cls: type, name: str) -> None:
    """For `__setattr__`. It is not an error, since the game may read the attribute itself."""
    if name in _PLACES and not _has_own(cls, name):
        warnings.warn(
            f"{cls.__name__} has no `{name}`, so setting it does nothing. Set {_PLACES[name]}.",
            stacklevel=3,
        )


def _has_own(cls: type, name: str) -> bool:
    """Whether the class declares that attribute, or has a method that may use it."""
    return hasattr(cls, name) or any(
        name in annotations_of(each) or any(_may_use(it, name) for it in vars(each).copy().values())
        for each in cls.__mro__
    )


def _may_use(member: Any, name: str) -> bool:
    function: object = member.__func__ if type(member) in (classmethod, staticmethod) else member
    codes = [code for outer in codes_of(function) for code in codes_within(outer)]
    return has_compiled_code(function) or any(name in _attributes_in(code) for code in codes)


def _attributes_in(code: CodeType) -> list[str]:
    """A string counts only beside a call such as `getattr`, since "paused" is a common value."""
    strings = [each for each in code.co_consts if type(each) is str]
    return [*code.co_names, *(strings if _TAKE_NAMES.intersection(code.co_names) else ())]
