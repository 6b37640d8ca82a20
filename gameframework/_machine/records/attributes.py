"""An object's own attributes, whether they live in its `__dict__` or in slots."""

from collections.abc import Mapping
from types import MemberDescriptorType
from typing import Any

# Bookkeeping that typing and attrs put on instances.
_NOT_DATA = ("__orig_class__", "_attrs_cached_hash")


def slots_of(cls: type) -> list[str]:
    return [
        name
        for ancestor in reversed(cls.__mro__)
        for name, value in vars(ancestor).items()
        if isinstance(value, MemberDescriptorType)
    ]


def attributes_of(instance: object) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name in slots_of(type(instance)):
        try:
            found[name] = object.__getattribute__(instance, name)
        except AttributeError:
            continue  # an empty slot
    found.update(getattr(instance, "__dict__", {}))
    return {name: value for name, value in found.items() if name not in _NOT_DATA}


def can_hold(cls: type, name: str) -> bool:
    is_special = name.startswith("__") and name.endswith("__")
    return not is_special and (bool(cls.__dictoffset__) or name in slots_of(cls))


def set_attributes(instance: object, values: Mapping[str, object]) -> None:
    """Store them directly, past properties, validators and frozen classes."""
    cls, own = type(instance), getattr(instance, "__dict__", {})
    slots = slots_of(cls)
    for name in list(own):
        # One with no fallback on the class is kept: a newer __init__ may have added it.
        if name not in values and hasattr(cls, name) and name not in _NOT_DATA:
            del own[name]
    for name, value in values.items():
        if name in slots:
            object.__setattr__(instance, name, value)
        else:
            own[name] = value
