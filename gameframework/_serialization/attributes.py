"""An object's own attributes, whether they live in its `__dict__` or in slots."""

from collections.abc import Callable, Container, Mapping
from inspect import isfunction, unwrap
from types import BuiltinFunctionType, MemberDescriptorType
from typing import Any, Final
from weakref import finalize

from .._definition.signatures import takes


def is_data(name: str) -> bool:
    """False for the bookkeeping that Python, typing and attrs put on instances."""
    return not (name.startswith("__") and name.endswith("__")) and name != "_attrs_cached_hash"


# By the id of the class, since a class can hold a game's entity and no cache may keep that.
_slots: Final[dict[int, tuple[str, ...]]] = {}


def slots_of(cls: type) -> tuple[str, ...]:
    """The names of the slots that hold data."""
    slots = _slots.get(id(cls))
    if slots is None:
        slots = _slots[id(cls)] = tuple(
            name
            for ancestor in reversed(cls.__mro__)
            for name, value in vars(ancestor).items()
            if isinstance(value, MemberDescriptorType) and is_data(name)
        )
        finalize(cls, _slots.pop, id(cls))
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


def set_attributes(instance: object, values: Mapping[str, object]) -> None:
    """Store them directly, past properties, validators and frozen classes."""
    slots = slots_of(type(instance)) if values else ()
    for name, value in values.items():
        if name in slots:
            object.__setattr__(instance, name, value)
        else:
            vars(instance)[name] = value


def reset_attributes(state: object, keep: Mapping[str, object], make: Callable[[], object]) -> None:
    """Make a state's attributes, other than those in `keep`, as they are on a new instance.

    One that a save lacks was either set after the save, or comes from a newer version's set-up.
    """
    present = attributes_of(state)
    if not present or present.keys() <= keep.keys():
        return
    extra = [name for name in present if name not in keep]
    cls = type(state)
    from_on_init = _names_used_by(cls, ["on_init"])
    fresh: Container[str]
    if takes(make, 0):
        fresh = values = attributes_of(make())
        reset = (values.keys() & extra) - from_on_init
        set_attributes(state, {name: values[name] for name in reset})
    else:  # it was made with arguments that only the game knows
        fresh = _names_used_by(cls, ["__init__"]) | set(getattr(cls, "__dataclass_fields__", ()))
    for name in extra:
        if name not in fresh and name not in from_on_init:
            object.__delattr__(state, name)


def _names_used_by(cls: type, methods: list[str]) -> set[str]:
    """The names in the code of some methods, and of the methods that they name in their turn."""
    names = set(methods)
    for method in methods:
        for base in cls.__mro__:
            function: Any = vars(base).get(method)
            if isfunction(function) and isfunction(function := unwrap(function)):
                code = function.__code__
                used = {*code.co_names, *(each for each in code.co_consts if type(each) is str)}
                methods += used - names
                names |= used
    return names


def has_empty_slot(state: object) -> bool:
    return any(not hasattr(state, name) for name in slots_of(type(state)))
