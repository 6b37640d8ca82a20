"""A checksum of a blueprint that is the same in every program, to tell similar ones apart."""

from __future__ import annotations

import enum
from collections.abc import Iterator
from functools import partial
from types import FunctionType, NoneType
from typing import Any
from zlib import crc32

from .bytecode import closure_of, words_in
from .callables import label_of_function
from .event_patterns import EventPattern, classes_in
from .source import reassigned_around, syntax_of_file
from .spec import Spec
from .timer import Timer
from .transition import FIELDS

_PLAIN = (NoneType, bool, int, float, str, bytes, enum.Enum)
_MAX_DEPTH = 6


def fingerprint_of(spec: Spec) -> int:
    """Objects of the game's own count only by their class, and functions by their labels."""
    return crc32(ascii(list(_outline(spec))).encode())


def _outline(spec: Spec) -> Iterator[object]:
    yield spec.fade_time, spec.carry_time, spec.transitions_first
    for state in spec.states:
        yield _describe(state.factory), state.has_history, list(map(fingerprint_of, state.regions))
    for transition in spec.transitions:
        yield [_describe(getattr(transition, name)) for name in FIELDS]


def _describe(value: Any, depth: int = 0) -> object:
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, type):
        return value.__qualname__
    if classes := classes_in(value):  # a union's own class depends on the version of Python
        return [each.__qualname__ for each in classes]
    cls: type = type(value)  # pyright: ignore[reportUnknownVariableType]
    parts = _parts_of(value, cls) if depth < _MAX_DEPTH else ()
    return cls.__qualname__, [_describe(each, depth + 1) for each in parts]


def _parts_of(value: Any, cls: type) -> Iterator[object]:
    if cls is tuple:
        yield from value
    elif cls is Timer:
        yield from (value.name, value.seconds)
    elif issubclass(cls, EventPattern):
        yield repr(value)
    elif cls is partial:
        yield from (value.func, *value.args, *value.keywords.items())
    elif cls is FunctionType:
        yield from (label_of_function(value), words_in(value.__code__, constants=False))
        yield value.__defaults__
        yield from _constants_around(value)


def _constants_around(function: FunctionType) -> Iterator[object]:
    """The values in its closure, but for those that may change as the game is played."""
    code = function.__code__
    module = syntax_of_file(code.co_filename, function.__globals__) if code.co_freevars else None
    changing = reassigned_around(module, code.co_firstlineno) if module else ()
    return (value for name, value in closure_of(function).items() if name not in changing)
