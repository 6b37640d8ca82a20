"""`Codec`: the game's own classes that a snapshot may hold."""

from __future__ import annotations

import dataclasses
import enum
from collections.abc import Callable
from functools import partial
from typing import Any, Self, TypeVar, final, overload

import attrs

from .._definition.callables import check_function
from .._errors import GameFrameworkError, is_subclass, show
from .._machine.records.attributes import attributes_of, can_hold, set_attributes

C = TypeVar("C")
D = TypeVar("D")


@attrs.frozen
class Entry:
    name: str
    dump: Callable[[Any], object]
    load: Callable[[Any], object]
    has_fields: bool = False
    """`dump` gives, and `load` takes, a dict by field name."""


@final
class Codec:
    """The classes, beyond Python's own values, that `snapshot` writes and `restore` may make."""

    def __init__(self) -> None:
        self._by_class: dict[type, Entry] = {}
        self._by_name: dict[str, Entry] = {}

    @overload
    def register(self, cls: type, /, *, name: str | None = None) -> Self: ...
    @overload
    def register(
        self,
        cls: type[C],
        /,
        *,
        dump: Callable[[C], object],
        load: Callable[[Any], C],
        name: str | None = None,
    ) -> Self: ...
    def register(
        self, cls: Any, /, *, dump: Any = None, load: Any = None, name: str | None = None
    ) -> Self:
        """Allow values of exactly this class, and return the codec.

        Args:
            cls: An enum, named tuple, attrs class or dataclass; with `dump` and `load`, any class.
            dump: Turns an instance into any value that can be saved, such as an entity's id.
            load: Turns that value back into an instance.
            name: What snapshots call the class, if not its `__name__`.
        """
        if not is_subclass(cls, object):
            raise GameFrameworkError(f"Codec.register got {show(cls)}. Pass a class.")
        if cls in (type(None), bool, int, float, str, list):
            raise GameFrameworkError(
                f"Codec.register: snapshots hold {cls.__name__} as it is. Do not register it."
            )
        name = cls.__name__ if name is None else name
        if type(name) is not str or not name or name in self._by_name or cls in self._by_class:
            raise GameFrameworkError(
                f"Codec.register: {cls.__name__}, or the name {show(name)}, is taken or unusable. "
                "Register each class once, and give classes of one name a name= of their own."
            )
        entry = _entry_for(cls, name) if dump is load is None else _custom_entry(name, dump, load)
        self._by_class[cls] = self._by_name[name] = entry
        return self


def _custom_entry(name: str, dump: Any, load: Any) -> Entry:
    check_function(dump, ("value",), f"Codec.register({name}): dump")
    check_function(load, ("data",), f"Codec.register({name}): load")
    return Entry(name, dump, load)


def _entry_for(cls: Any, name: str) -> Entry:
    if is_subclass(cls, enum.Flag):
        return Entry(name, lambda member: member.value, cls)
    if is_subclass(cls, enum.Enum):
        return Entry(name, lambda member: member.name, cls.__members__.__getitem__)
    if is_subclass(cls, tuple) and hasattr(cls, "_fields"):
        return Entry(name, cls._asdict, lambda fields: cls(**fields), has_fields=True)
    # A base such as list or Exception holds data that is in no field.
    is_all_fields = all(base.__module__ != "builtins" for base in cls.__mro__[:-1])
    if is_all_fields and (hasattr(cls, "__attrs_attrs__") or hasattr(cls, "__dataclass_fields__")):
        return Entry(name, attributes_of, partial(_rebuild, cls), has_fields=True)
    raise GameFrameworkError(
        f"Codec.register: {cls.__name__} is not an enum, named tuple, or plain attrs class or "
        f"dataclass. Say how to save it: register({cls.__name__}, dump=..., load=...)."
    )


def _rebuild(cls: Any, values: dict[str, object]) -> object:
    """Make it without `__init__`, whose converters and side effects have had their turn."""
    instance: Any = object.__new__(cls)
    if unknown := [name for name in values if not can_hold(cls, name)]:
        raise TypeError(f"it has no field {unknown[0]!r}")
    set_attributes(instance, values)
    for name, make_default in _defaults_of(cls, instance).items():
        if name not in values:  # added to the class since the save
            if make_default is None:
                raise TypeError(f"the field {name!r} is missing, and has no default")
            object.__setattr__(instance, name, make_default())
    if _caches_hash(cls):
        object.__setattr__(instance, "_attrs_cached_hash", None)
    return instance


def _caches_hash(cls: Any) -> bool:
    code = getattr(cls.__hash__, "__code__", None)
    return code is not None and "_attrs_cached_hash" in code.co_names


def _defaults_of(cls: Any, instance: object) -> dict[str, Callable[[], object] | None]:
    """Each field that an instance must have, with what makes its default."""
    defaults: dict[str, Callable[[], object] | None] = {}
    is_attrs = hasattr(cls, "__attrs_attrs__")
    fields: Any = attrs.fields(cls) if is_attrs else dataclasses.fields(cls)
    for field in fields:
        default = field.default
        factory = getattr(default, "factory", None) if is_attrs else field.default_factory
        if callable(factory):
            defaults[field.name] = (
                partial(factory, instance) if is_attrs and default.takes_self else factory
            )
        elif default is not attrs.NOTHING and default is not dataclasses.MISSING:
            defaults[field.name] = lambda default=default: default
        elif field.init:
            defaults[field.name] = None
    return defaults
