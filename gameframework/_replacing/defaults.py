"""Which of a state's attributes change with its code, found by comparing new instances."""

from __future__ import annotations

import random
from collections.abc import Callable
from functools import partial
from types import MethodType
from typing import Any

from .._definition.signatures import is_required, signature_of
from .._serialization.attributes import attributes_of

Factory = Callable[..., object]

_ABSENT: Any = object()


class Defaults:
    def __init__(self) -> None:
        # By factory: the state that lent its arguments, and the attributes of a new instance.
        self._old: dict[Factory, tuple[object, dict[str, Any] | None]] = {}
        self._changed: dict[tuple[Factory, Factory], dict[str, Any]] = {}

    def remember(self, factory: Factory, state: object) -> None:
        """Call this before the class changes."""
        if factory not in self._old:
            try:
                self._old[factory] = state, _probe(factory, state)
            except Exception:  # only the game knows how to make one
                self._old[factory] = state, None

    def updates_for(self, state: object, old: Factory, new: Factory) -> dict[str, Any]:
        """The attributes that the state gains, and those that still have an old default value."""
        changed = self._changed.get((old, new))
        if changed is None:
            changed = self._changed[old, new] = self._compare(state, old, new)
        if not changed:
            return {}
        own = attributes_of(state)
        names = [name for name in changed if name not in own or is_same(own[name], changed[name])]
        # An instance for each state, so that no two share a list.
        make = _with_arguments(new, state) if names else None
        if make is None:
            return {}
        values = attributes_of(fresh := make())
        return {name: _rebound(values[name], fresh, state) for name in names if name in values}

    def _compare(self, state: object, old: Factory, new: Factory) -> dict[str, Any]:
        """The old value of each attribute that a new instance now has differently."""
        if old is new and old not in self._old:
            return {}
        self.remember(old, state)
        sample, before = self._old[old]
        after = None if before is None else _probe(new, sample)
        if before is None or after is None:
            return {}
        values = {name: before.get(name, _ABSENT) for name in after}
        return {name: value for name, value in values.items() if not is_same(value, after[name])}


def _probe(factory: Factory, sample: object) -> dict[str, Any] | None:
    """A new instance's attributes. What it takes from `random` is the same each time."""
    make, outer = _with_arguments(factory, sample), random.getstate()
    try:
        random.seed(0)
        return None if make is None else attributes_of(make())
    finally:
        random.setstate(outer)


def _with_arguments(factory: Factory, state: object) -> Callable[[], object] | None:
    """A class that the game called itself gets the state's attributes, by its parameters' names."""
    own, call = attributes_of(state), signature_of(factory).bind_partial()
    for name, parameter in call.signature.parameters.items():
        if is_required(parameter):
            call.arguments[name] = own.get(name, own.get(f"_{name}", _ABSENT))
            if call.arguments[name] is _ABSENT:
                return None
    return partial(factory, *call.args, **call.kwargs)


def _rebound(value: object, fresh: object, state: object) -> object:
    if isinstance(value, MethodType) and value.__self__ is fresh:
        return MethodType(value.__func__, state)
    return value


def is_same(old: Any, new: Any) -> bool:
    try:
        if old is new or type(old) is not type(new):
            return old is new
        is_equal = old == new
        if hasattr(is_equal, "all"):  # arrays compare item by item
            return old.shape == new.shape and bool(is_equal.all())
        return bool(is_equal)
    except Exception:  # such as for two lists of arrays
        return False
