"""Gives an old class a new one's bases and attributes, so that its instances follow."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from enum import Enum
from types import GetSetDescriptorType, MemberDescriptorType
from typing import Any, Generic, TypeVar, cast

from .._definition.state import FsmState
from .._errors import GameFrameworkError, is_subclass
from .._serialization.attributes import declared_slots_of, is_data
from ._enums import keep_members
from ._functions import redirect_cells
from ._journal import Journal

T = TypeVar("T")

_SPACER = "__spacer__"


def bases_of(cls: type) -> tuple[type, ...]:
    """As they were written."""
    return vars(cls.__bases__[0]).get(_SPACER, cls.__bases__)


def obstacle_to_update(old: type, new: type) -> str | None:
    """The part that differs, and that Python cannot change on a class that has instances."""
    if type(old) is not type(new):
        return "metaclass"
    layouts = [
        (sorted(declared_slots_of(cls)), bool(cls.__dictoffset__), bool(cls.__weakrefoffset__))
        for cls in (old, new)
    ]
    if layouts[0] != layouts[1]:
        return "__slots__ (the fields, if it is a slotted attrs class or dataclass)"
    if is_subclass(old, tuple) and vars(old).get("_fields") != vars(new).get("_fields"):
        return "fields"
    return None


def update_class(
    old: type, new: type, keep: Callable[[object, object], object], journal: Journal
) -> None:
    """`keep(old, new)` gives what to store for an attribute that both classes have."""
    if obstacle := obstacle_to_update(old, new):
        raise _needs_restart(old, obstacle)
    if bases_of(old) != bases_of(new):
        journal.on_undo(type.__setattr__, old, "__bases__", old.__bases__)
        if not _set_bases(old, bases_of(new)):
            raise _needs_restart(old, "base classes")
    redirect_cells(new, old)
    before, members = _members_of(old), _members_of(new)
    if is_subclass(old, Enum):
        keep_members(old, new, members, journal)
    for name, value in members.items():
        if name in before:
            members[name] = keep(before[name], value)
    journal.on_undo(_set_members, old, before)
    _set_members(old, members | _set_from_outside(old, new, before))
    _retire(new, old)
    if hasattr(old, "__pydantic_validator__") and hasattr(old, "model_rebuild"):
        # Its compiled validator would go on making instances of the new class.
        cast("Any", old).model_rebuild(force=True, raise_errors=False)


def _needs_restart(cls: type, part: str) -> GameFrameworkError:
    return GameFrameworkError(
        f"The {part} of {cls.__qualname__} cannot be changed while the game runs. Restart the "
        "game, or undo that change."
    )


def _set_bases(cls: type, bases: tuple[type, ...]) -> bool:
    """Python insists that the first base keeps its layout, so an empty class may stand there."""
    options: list[Callable[[], tuple[type, ...]]] = [
        lambda: bases,
        lambda: (type("_Spacer", (), {"__slots__": (), _SPACER: bases}), *bases),
        lambda: (type("_Spacer", bases, {_SPACER: bases}),),
    ]
    for option in options:
        with suppress(TypeError):
            type.__setattr__(cls, "__bases__", option())
            return True
    return False


def _members_of(cls: type) -> dict[str, Any]:
    """Its own attributes, but for those that belong to this one class object."""
    return {
        name: value
        for name, value in vars(cls).items()
        if name not in ("_abc_impl", "__dict__", "__weakref__")
        and not (
            isinstance(value, GetSetDescriptorType | MemberDescriptorType)
            and value.__objclass__ is cls
        )
    }


def _set_members(cls: type, members: Mapping[str, object]) -> None:
    present = _members_of(cls)
    for name in present.keys() - members.keys():
        type.__delattr__(cls, name)
    for name, value in members.items():
        if name in present and is_data(name):  # to keep the order of definition, which cues use
            type.__delattr__(cls, name)
        type.__setattr__(cls, name, value)


def _set_from_outside(old: type, new: type, before: dict[str, Any]) -> dict[str, Any]:
    """Plain data that the new class knows nothing of, as after `Enemy.sprite = load()`."""
    fields = {"state_name", *getattr(old, "__dataclass_fields__", ())}
    return {
        name: value
        for name, value in before.items()
        if is_data(name)
        and not (hasattr(new, name) or name in fields or issubclass(old, Enum))
        and not (callable(value) or hasattr(value.__class__, "__get__"))
    }


def _retire(new: type, old: type) -> None:
    """Put the old class wherever making the new one has recorded it."""
    for subclass in type.__subclasses__(new):
        _set_bases(subclass, tuple([old if each is new else each for each in bases_of(subclass)]))
    for registry in _registries_of(new):
        _replace_in(registry, new, old)
    if not is_subclass(new, Enum):
        _detach(new)


def _detach(cls: type) -> None:
    """Take it out of its bases' `__subclasses__()`, which would list it until it is collected."""
    if any(_set_bases(cls, (each,)) for each in (_Retired, _RetiredWithDict, _RetiredGeneric)):
        return
    # Its base adds a __dict__ to FsmState, so only a spacer that does the same can stand in.
    if is_subclass(cls, FsmState) and _set_bases(cls, (FsmState,)):
        _set_bases(cls.__bases__[0], (_Retired,))


class _Retired:
    __slots__ = ()


class _RetiredWithDict:
    pass


class _RetiredGeneric(Generic[T]):  # from Python 3.15, Generic is a part of a state's layout
    __slots__ = ()


def _registries_of(cls: type) -> list[object]:
    """Where an `__init_subclass__` or a metaclass of the game's own is likely to list it."""
    found: list[object] = []
    for each in *cls.__mro__[1:], type(cls):
        is_maker = "__init_subclass__" in vars(each) or each is type(cls)
        package = each.__module__.partition(".")[0]
        if is_maker and package not in sys.stdlib_module_names and each is not FsmState:
            found += vars(each).values()
            found += getattr(sys.modules.get(each.__module__), "__dict__", {}).values()
    return found


def _replace_in(registry: Any, new: type, old: type) -> None:
    if isinstance(registry, dict):
        for key, value in list(cast("dict[object, object]", registry).items()):
            if value is new:
                registry[key] = old
    elif isinstance(registry, list | set):
        items = cast("Any", registry)
        if any(each is new for each in items):
            items.remove(new)
            if not any(each is old for each in items):
                (items.append if isinstance(registry, list) else items.add)(old)
