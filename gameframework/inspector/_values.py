"""Turns the game's values into short text, however large or broken they are."""

from __future__ import annotations

import dataclasses
from collections import deque
from collections.abc import Callable, Iterable
from enum import Enum, Flag
from functools import partial
from itertools import islice
from math import inf
from time import perf_counter
from types import NoneType
from typing import Any
from weakref import WeakKeyDictionary

_MAX_LENGTH, _MAX_ITEMS, _MAX_DEPTH = 300, 10, 2
_HUGE_LENGTH = 100_000
# One slow call may be the computer's fault, so slow calls are added up for each class.
_SLOW_SECONDS, _MAX_LOST_SECONDS = 0.01, 0.2
_ENUM_REPRS = Enum.__repr__, Flag.__repr__
_SCALARS = frozenset({int, float, bool, NoneType})
_BRACKETS: dict[type, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    set: ("{", "}"),
    dict: ("{", "}"),
    frozenset: ("frozenset({", "})"),
    deque: ("deque([", "])"),
}


def clip(text: str) -> str:
    return text if len(text) <= _MAX_LENGTH else text[:_MAX_LENGTH] + "…"


def _is_short_text(value: object) -> bool:
    return type(value) is str and len(value) <= _MAX_LENGTH


def _fields_of(value: object) -> tuple[dataclasses.Field[Any], ...] | None:
    """Those of a dataclass with the generated repr, which would spell out every field in full."""
    kind: Any = type(value)
    is_generated = hasattr(kind, "__dataclass_fields__") and hasattr(kind.__repr__, "__wrapped__")
    return dataclasses.fields(kind) if is_generated else None


class Describer:
    """A `repr` cannot be interrupted, so one that proves slow or huge is never called again."""

    def __init__(self) -> None:
        self._seconds_lost: WeakKeyDictionary[type, float] = WeakKeyDictionary()

    def describe(self, value: object, depth: int = 0) -> str:
        try:
            return clip(self._text_of(value, depth))
        except Exception as error:
            return f"<{type(value).__name__}: its repr raised {type(error).__name__}>"

    def describe_event(self, event: object) -> str:
        if type(event).__repr__ is object.__repr__:
            return type(event).__name__  # its address would tell nothing
        return self.describe(event)

    def capture_event(self, event: object) -> str | Callable[[], str]:
        """Its text, or a function that makes it later, since most of a timeline is never read.

        The function holds only values that cannot change, and that keep no game object alive.
        """
        fields = _fields_of(event)
        if fields is None:
            return self.describe_event(event)
        try:
            pairs = [(field.name, getattr(event, field.name)) for field in fields if field.repr]
        except Exception:  # its text says so
            return self.describe_event(event)
        for _, value in pairs:
            if type(value) not in _SCALARS and not _is_short_text(value):
                return self.describe_event(event)
        return partial(self._call_text, type(event).__name__, pairs, 0)

    def _call_text(self, name: str, pairs: list[tuple[str, object]], depth: int) -> str:
        labelled = ((f"{key}=", value) for key, value in pairs)
        return clip(f"{name}({self._join(labelled, len(pairs), depth)})")

    def _text_of(self, value: Any, depth: int) -> str:
        kind: Any = type(value)  # pyright: ignore[reportUnknownVariableType]
        if kind in (str, bytes, bytearray):
            return repr(value[: _MAX_LENGTH + 1])
        if kind is float:
            rounded = float(f"{value:.6g}")
            # 0.9999999 shown as 1.0 would hide why `>= 1` is false.
            return repr(value if rounded.is_integer() else rounded)
        if kind in (int, bool) or value is None:
            return repr(value)
        if kind.__repr__ in _ENUM_REPRS and value.name is not None:  # an empty Flag has none
            return f"{type(value).__name__}.{value.name}"
        if kind in _BRACKETS and value:
            if kind is dict:
                pairs = ((f"{self.describe(k, _MAX_DEPTH)}: ", v) for k, v in value.items())
            else:
                pairs = (("", item) for item in value)
            opening, closing = _BRACKETS[kind]
            return opening + self._join(pairs, len(value), depth) + closing
        if (fields := _fields_of(value)) is not None:
            shown = [(field.name, getattr(value, field.name)) for field in fields if field.repr]
            return self._call_text(kind.__name__, shown, depth)
        return self._own_repr(value)

    def _join(self, pairs: Iterable[tuple[str, object]], count: int, depth: int) -> str:
        if depth >= _MAX_DEPTH:
            return "…"
        parts = [key + self.describe(item, depth + 1) for key, item in islice(pairs, _MAX_ITEMS)]
        return ", ".join(parts + [f"… {count - _MAX_ITEMS:,} more"] * (count > _MAX_ITEMS))

    def _own_repr(self, value: object) -> str:
        kind = type(value)
        if kind.__repr__ is object.__repr__:
            return f"<{kind.__name__}>"
        if self._seconds_lost.get(kind, 0.0) > _MAX_LOST_SECONDS:
            return f"<{kind.__name__}: its repr is too slow or too long to show>"
        began, text = perf_counter(), ""
        try:
            text = repr(value)
        finally:
            seconds = inf if len(text) > _HUGE_LENGTH else perf_counter() - began
            if seconds > _SLOW_SECONDS:
                self._seconds_lost[kind] = self._seconds_lost.get(kind, 0.0) + seconds
        return text
