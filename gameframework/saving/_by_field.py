"""Takes a named tuple, attrs class or dataclass apart by field, and puts it together again."""

import dataclasses
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from inspect import getattr_static, isdatadescriptor
from types import MemberDescriptorType
from typing import Any

import attrs

from .._definition.signatures import signature_of
from .._errors import is_subclass
from .._serialization.attributes import attributes_of, can_hold, is_written_in_c, set_attributes

Default = Callable[[object], object] | None
"""Makes a field's default for the instance that it is given. None if the field has none."""


def is_all_fields(cls: type) -> bool:
    """Whether the class has fields, and its instances hold nothing but them and attributes."""
    if _is_named_tuple(cls):
        return True
    # A base written in C, such as deque or Exception, holds data that is in no attribute.
    return (attrs.has(cls) or dataclasses.is_dataclass(cls)) and not any(
        map(is_written_in_c, cls.__mro__[:-1])
    )


def _is_named_tuple(cls: type) -> bool:
    return hasattr(cls, "_fields") and hasattr(cls, "_make") and issubclass(cls, tuple)


def has_own_asdict(cls: type) -> bool:
    """Whether it is a named tuple that says for itself which arguments would make it again."""
    method = getattr(cls, "_asdict", None) if hasattr(cls, "_fields") else None
    return issubclass(cls, tuple) and getattr(method, "__module__", "collections") != "collections"


def call_with_keywords(cls: Any, keywords: dict[str, object]) -> object:
    """If every parameter has a value, further keys are taken to be derived from those."""
    parameters = signature_of(cls).parameters
    if parameters.keys() <= keywords.keys():
        keywords = {name: keywords[name] for name in parameters}
    return cls(**keywords)


def takes_any(name: str) -> bool:
    return True


def has_room_for(cls: Any, name: str) -> bool:
    return (_is_named_tuple(cls) and name in cls._fields) or can_hold(cls, name)


def field_names(cls: Any) -> set[str]:
    """Those that an instance must have."""
    return set(cls._fields if is_subclass(cls, tuple) else _defaults_of(cls))


def fields_of(instance: Any) -> dict[str, object]:
    """Its fields and other attributes. Raise if `rebuild` would miss one."""
    cls: Any = type(instance)  # pyright: ignore[reportUnknownVariableType]
    values = attributes_of(instance)
    if _is_named_tuple(cls):
        kept = {k: v for k, v in values.items() if not _is_cache(cls, k)}
        return dict(zip(cls._fields, instance, strict=True)) | kept
    for name, default in _defaults_of(cls).items():
        if default is None and _is_missing(instance, name, values):
            raise TypeError(f"the field {name!r} is not set, and has no default")
    return values


def _is_cache(cls: type, name: str) -> bool:
    return isinstance(getattr_static(cls, name, None), cached_property)


def rebuild(cls: Any, values: dict[str, object]) -> object:
    """Make it without `__init__`, whose converters and side effects have had their turn."""
    if _is_named_tuple(cls):
        return _rebuild_tuple(cls, values)
    instance: Any = object.__new__(cls)
    set_attributes(instance, values)
    for name, default in _defaults_of(cls).items():
        if _is_missing(instance, name, values):  # added to the class since the save
            if default is None:
                raise _no_default(name)
            object.__setattr__(instance, name, default(instance))
    if _caches_hash(cls):
        object.__setattr__(instance, "_attrs_cached_hash", None)
    return instance


def _rebuild_tuple(cls: Any, values: dict[str, object]) -> object:
    given = {name: values[name] for name in cls._fields if name in values}
    instance: Any = None
    # A __new__ of its own may supply defaults and attributes, but may also convert or refuse.
    with suppress(Exception):
        instance = cls(**given)
    made = {} if instance is None else fields_of(instance)
    known = cls._field_defaults | made | given
    if missing := [name for name in cls._fields if name not in known]:
        raise _no_default(missing[0])
    items = [known[name] for name in cls._fields]
    instance = tuple[object, ...].__new__(cls, items)
    attributes = {name: each for name, each in (made | values).items() if name not in cls._fields}
    set_attributes(instance, attributes)
    return instance


def _no_default(name: str) -> TypeError:
    return TypeError(f"the field {name!r} is missing, and has no default")


def _is_missing(instance: object, name: str, values: dict[str, object]) -> bool:
    """A field that is a property, or another descriptor, keeps its value under another name."""
    if name in values:
        return False
    on_class = getattr_static(type(instance), name, None)
    is_managed = isdatadescriptor(on_class) and not isinstance(on_class, MemberDescriptorType)
    return not (is_managed and hasattr(instance, name))


def _caches_hash(cls: Any) -> bool:
    code = getattr(cls.__hash__, "__code__", None)
    return code is not None and "_attrs_cached_hash" in code.co_names


def _defaults_of(cls: Any) -> dict[str, Default]:
    """Each field that an instance must have."""
    if attrs.has(cls):
        return {
            field.name: None if field.default is attrs.NOTHING else partial(_attrs_default, field)
            for field in attrs.fields(cls)
            if field.init or field.default is not attrs.NOTHING
        }
    defaults: dict[str, Default] = {}
    for field in dataclasses.fields(cls):
        if field.default_factory is not dataclasses.MISSING:
            defaults[field.name] = lambda _, factory=field.default_factory: factory()
        elif field.default is not dataclasses.MISSING:
            defaults[field.name] = lambda _, default=field.default: default
        elif field.init:
            defaults[field.name] = None
    return defaults


def _attrs_default(field: Any, instance: object) -> object:
    """A default as `__init__` would store it, which is after its converter."""
    value, converter = field.default, field.converter
    if callable(factory := getattr(value, "factory", None)):
        value = factory(instance) if value.takes_self else factory()
    if hasattr(converter, "takes_field"):  # an attrs.Converter
        extras = [instance] * converter.takes_self + [field] * converter.takes_field
        return converter.converter(value, *extras)
    return value if converter is None else converter(value)
