"""An object's own attributes, whether they live in its `__dict__` or in slots."""

import warnings
from collections.abc import Iterable, Mapping
from types import BuiltinFunctionType, MemberDescriptorType
from typing import Any, Final
from weakref import finalize

from .._definition.hooks import overrides


def is_data(name: str) -> bool:
    """False for the bookkeeping that Python, typing and attrs put on instances."""
    return not (name.startswith("__") and name.endswith("__")) and name != "_attrs_cached_hash"


# By the id of the class, since a class can hold a game's entity and no cache may keep that.
_slots: Final[dict[int, tuple[str, ...]]] = {}


def declared_slots_of(cls: type) -> list[str]:
    return [
        name
        for ancestor in reversed(cls.__mro__)
        for name, value in vars(ancestor).copy().items()
        if isinstance(value, MemberDescriptorType) and is_data(name)
    ]


def slots_of(cls: type) -> tuple[str, ...]:
    """The names of the slots that hold data. One that a subclass's constant hides holds none."""
    slots = _slots.get(id(cls))
    if slots is None:
        slots = _slots[id(cls)] = tuple(
            name
            for name in declared_slots_of(cls)
            if hasattr(next(vars(it)[name] for it in cls.__mro__ if name in vars(it)), "__set__")
        )
        finalize(cls, _slots.pop, id(cls), None)  # two threads may both get here
    return slots


def attributes_of(instance: object) -> dict[str, Any]:
    found: dict[str, Any] = {}
    slots = _slots.get(id(type(instance)))  # a snapshot asks about every state, so spare the call
    for name in slots_of(type(instance)) if slots is None else slots:
        try:
            found[name] = object.__getattribute__(instance, name)
        except AttributeError:
            continue  # an empty slot
    if own := getattr(instance, "__dict__", None):
        for name, value in own.items():
            if name[:1] != "_" or is_data(name):
                found[name] = value
    return found


def is_written_in_c(cls: type) -> bool:
    """Whether the class's instances may hold data that is not in any attribute."""
    return isinstance(vars(cls).get("__new__"), BuiltinFunctionType)


def can_hold(cls: type, name: str) -> bool:
    return is_data(name) and (bool(cls.__dictoffset__) or name in slots_of(cls))


_NEVER_FLAGS: Final = "on_enter", "on_update", "on_leave", "on_save", "on_restore"


def may_be_saved(cls: type, base: type, name: str) -> bool:
    """False for a name that would hide one of the hooks that a state is called by."""
    if not is_data(name):
        return False
    is_hook = callable(vars(base).get(name))
    # A game may name a flag after a hook that it does not define, such as `can_leave`.
    return not is_hook or (name not in _NEVER_FLAGS and not overrides(cls, name, base))


def warn_of_hidden_hooks(cls: type, base: type, key: str, values: Mapping[str, object]) -> None:
    """Warn of each attribute that `restore` will refuse. `key` is the state's name in the save.

    It is no error, as a game may use a snapshot without ever loading it.
    """
    for name in values.keys() & vars(base).keys():
        if not may_be_saved(cls, base, name):
            warnings.warn(
                f"This save will not load: {key}.{name} is an attribute that hides the state's "
                f"method {name}. Rename the attribute.",
                stacklevel=1,
            )


def set_attributes(instance: object, values: Mapping[str, object]) -> None:
    """Store them directly, past properties, validators and frozen classes."""
    slots = slots_of(type(instance)) if values else ()
    for name, value in values.items():
        if name in slots:
            object.__setattr__(instance, name, value)
        else:
            vars(instance)[name] = value


def delete_attributes(instance: object, names: Iterable[str]) -> None:
    """Remove them directly, as `set_attributes` stores them."""
    for name in names:
        if name in slots_of(type(instance)):
            object.__delattr__(instance, name)
        else:
            del vars(instance)[name]


def set_class(instance: object, cls: type) -> None:
    """Raises TypeError if the two classes have different slots."""
    object.__setattr__(instance, "__class__", cls)
