"""Tells values, which a checkpoint rewinds, from entities, which it only refers to."""

from __future__ import annotations

import enum
import sys
import weakref
from array import array
from collections import OrderedDict, deque
from collections.abc import Mapping, MappingView, Sequence, Set
from functools import partial
from random import Random, SystemRandom
from types import (
    BuiltinFunctionType,
    FunctionType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    MethodWrapperType,
    NoneType,
)
from typing import Any

from .._definition.chart import Chart, Edge
from .._definition.state import FsmState
from .._definition.timer import Timer
from .._definition.transition import Transition
from .._errors import SnapshotError
from .._hosting.framework import GameFramework
from .._hosting.module import GameFrameworkModule
from .._mappings import FROZENDICT
from .._runtime.machine import Host, Machine
from .._serialization.attributes import is_written_in_c
from . import _contents, _records
from ._advice import cannot_rewind
from ._contents import Capture
from ._extensions import extension_capture, is_panda3d_entity, numpy_capture

INERT = frozenset({NoneType, bool, int, float, complex, str, bytes, range, type, FunctionType})
"""The commonest classes whose instances a checkpoint has nothing to do with."""

# Whatever their `==` does.
_ENTITIES: Any = (
    FsmState, GameFramework, GameFrameworkModule, Host, Machine, Timer, Transition, enum.Enum, type,
    SystemRandom, MethodType, MethodWrapperType, BuiltinFunctionType, *weakref.ProxyTypes,
)  # fmt: skip
_WEAK: Any = weakref.WeakSet, weakref.WeakKeyDictionary, weakref.WeakValueDictionary
_CONTAINERS: Any = Sequence, Set, Mapping

HASHING: Any = (set, OrderedDict, *_WEAK)
"""Refilling one of these hashes its members again, so they must have their old contents first."""

_BY_BASE: Mapping[type, Capture] = {
    tuple: _contents.of_tuples,
    frozenset: _contents.of_immutables,
    **dict.fromkeys((MappingProxyType, *FROZENDICT), _contents.of_mapping_proxies),
    list: _contents.of_lists,
    dict: _contents.of_dicts,
    OrderedDict: _contents.of_ordered_dicts,
    set: _contents.of_sets,
    deque: _contents.of_deques,
    bytearray: partial(_contents.of_packed, bytearray),
    array: partial(_contents.of_packed, array),
    Random: _contents.of_generators,
    Chart: _records.of_charts,
    Edge: _records.of_edges,
}


def captures_for(sample: object, who: str) -> list[Capture]:
    """What rewinds objects of this one's class: nothing, if they are entities.

    Raises:
        SnapshotError: They can change, and offer no way to change them back.
    """
    cls: Any = type(sample)
    if cls in _BY_BASE:
        return [_BY_BASE[cls]]
    if issubclass(cls, _ENTITIES) or _is_mock(cls) or is_panda3d_entity(cls):
        return []
    if _records.is_record(cls):
        return [_records.of_records]
    if issubclass(cls, _WEAK):
        return [_contents.of_weak_containers]
    known = next((_BY_BASE[base] for base in cls.__mro__ if base in _BY_BASE), None)
    if known := known or numpy_capture(cls):
        return [known, *attribute_captures(cls)]
    if issubclass(cls, MappingView) and cls.__module__ == "builtins":
        return [_contents.of_immutables]
    if cls.__eq__ is object.__eq__ and not issubclass(cls, _CONTAINERS):
        return []
    captures = attribute_captures(cls)
    base: Any = next(each for each in cls.__mro__ if is_written_in_c(each))
    # Without its C extension, wrapt's proxy still passes off the wrapped attributes as its own.
    is_opaque = base is not object or any(it.__module__ == "wrapt.wrappers" for it in cls.__mro__)
    if is_opaque and sample.__class__ is not cls and hasattr(sample, "__wrapped__"):
        return [_contents.of_proxies]
    if base is object:
        return captures
    if capture := extension_capture(base, sample):
        return [capture, *captures]
    is_constant = base.__hash__ is not None or cls is slice
    if is_constant or base.__dictoffset__:
        return captures
    raise SnapshotError(f"{who}: {cannot_rewind(sample)}")


def _is_mock(cls: type) -> bool:
    """A `MagicMock` compares by identity, and reading its class's `__eq__` makes another mock."""
    mock = sys.modules.get("unittest.mock")
    return mock is not None and issubclass(cls, mock.NonCallableMock)


def attribute_captures(cls: type) -> list[Capture]:
    captures: list[Capture] = [_contents.of_attributes] if cls.__dictoffset__ else []
    for base in cls.__mro__:
        members = vars(base)
        if members.get("__slots__"):
            slots = [each for each in members.values() if type(each) is MemberDescriptorType]
            captures += [partial(_contents.of_slot, slot) for slot in slots]
    return captures
