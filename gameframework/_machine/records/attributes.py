"""An object's own attributes, whether they live in its `__dict__` or in slots."""

from collections.abc import Mapping
from types import MemberDescriptorType
from typing import Any


def _is_data(name: str) -> bool:
    """False for the bookkeeping that Python, typing and attrs put on instances."""
    return not (name.startswith("__") and name.endswith("__")) and name != "_attrs_cached_hash"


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
    return {name: value for name, value in found.items() if _is_data(name)}


def can_hold(cls: type, name: str) -> bool:
    return _is_data(name) and (bool(cls.__dictoffset__) or name in slots_of(cls))


def set_attributes(instance: object, values: Mapping[str, object]) -> None:
    """Store them directly, past properties, validators and frozen classes."""
    cls, own = type(instance), getattr(instance, "__dict__", {})
    slots = slots_of(cls)
    fields = getattr(cls, "__dataclass_fields__", ())
    for name in list(own):
        # A field, or one with no fallback on the class, is kept: a newer __init__ added it.
        if name not in values and hasattr(cls, name) and name not in fields and _is_data(name):
            del own[name]
    for name, value in values.items():
        if name in slots:
            object.__setattr__(instance, name, value)
        else:
            own[name] = value
