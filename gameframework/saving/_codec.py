"""`Codec`: the game's own classes that a snapshot may hold."""

from __future__ import annotations

import enum
from collections.abc import Callable
from functools import partial
from operator import attrgetter, methodcaller
from typing import Any, Self, TypeVar, final, overload

import attrs

from .. import _reloads
from .._definition.callables import check_function
from .._errors import GameFrameworkError, is_subclass, show, unwrap_class
from ._by_field import (
    call_with_keywords,
    fields_of,
    has_own_asdict,
    has_room_for,
    is_all_fields,
    rebuild,
    takes_any,
)

C = TypeVar("C")
D = TypeVar("D")


@attrs.frozen
class Entry:
    name: str
    dump: Callable[[Any], object]
    load: Callable[[Any], object]
    has_room_for: Callable[[str], bool] | None = None
    """If `dump` gives and `load` takes a dict by field name: whether the class has such a field."""


@final
class Codec:
    """The list of your own classes that `snapshot` may save and `restore` may create."""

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

        Raises:
            GameFrameworkError: The class or its name is already registered, or the class needs
                `dump` and `load`.
        """
        if not is_subclass(cls, object):
            raise GameFrameworkError(f"Codec.register got {show(cls)}. Pass a class.")
        cls = unwrap_class(cls)
        if cls in (type(None), bool, int, float, str, list):
            raise GameFrameworkError(
                f"Codec.register: snapshots hold {cls.__name__} as it is. Do not register it."
            )
        name = cls.__name__ if name is None else name
        known = self._by_class.get(cls)
        is_again = _reloads.is_reloading and known is not None and known.name == name
        if type(name) is not str or not name or ((name in self._by_name or known) and not is_again):
            raise GameFrameworkError(
                f"Codec.register: {cls.__name__}, or the name {show(name)}, is taken or unusable. "
                "Register each class once, and give classes of one name a name= of their own."
            )
        entry = _entry_for(cls, name) if dump is load is None else _custom_entry(name, dump, load)
        self._by_class[cls] = self._by_name[name] = entry
        return self

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        for cls, old in self._by_class.items():
            if not hasattr(old, "has_room_for"):  # 0.1.0 pickled it
                is_by_field = getattr(old.load, "func", None) is rebuild
                new = (
                    _entry_for(cls, old.name)
                    if is_by_field
                    else Entry(old.name, old.dump, old.load)
                )
                self._by_class[cls] = self._by_name[old.name] = new


_rebuild = rebuild
"""Its name in the pickles that 0.1.0 wrote."""


def _custom_entry(name: str, dump: Any, load: Any) -> Entry:
    check_function(dump, ("value",), f"Codec.register({name}): dump")
    check_function(load, ("data",), f"Codec.register({name}): load")
    return Entry(name, dump, load)


def _entry_for(cls: Any, name: str) -> Entry:
    if is_subclass(cls, enum.Flag):
        return Entry(name, attrgetter("value"), cls)
    if is_subclass(cls, enum.Enum):
        return Entry(name, _name_of_member, partial(_member_named, cls))
    if has_own_asdict(cls):
        return Entry(name, methodcaller("_asdict"), partial(call_with_keywords, cls), takes_any)
    if is_all_fields(cls):
        return Entry(name, fields_of, partial(rebuild, cls), partial(has_room_for, cls))
    raise GameFrameworkError(
        f"Codec.register: {cls.__name__} is not an enum, named tuple, or plain attrs class or "
        f"dataclass. Say how to save it: register({cls.__name__}, dump=..., load=...)."
    )


class UndeclaredMemberError(Exception):
    """Its text goes on from the place of the value, as in "blackboard['mood'] is ..."."""


def _member_named(cls: type[enum.Enum], name: str) -> enum.Enum:
    if name not in cls.__members__:
        raise UndeclaredMemberError(
            f"is {show(name)}, which is not a member of {cls.__name__}. If that was renamed or "
            "removed, keep its name as an alias of a present member, as in OLD = NEW."
        )
    return cls.__members__[name]


def _name_of_member(member: enum.Enum) -> str:
    if type(member).__members__.get(getattr(member, "_name_", "")) is not member:
        raise UndeclaredMemberError(
            f"is {show(member)}, which is not a declared member of {type(member).__name__}. If a "
            "reload has renamed or removed it, put a present member in its place. Otherwise, "
            "register the enum with dump= and load=."
        )
    return member.name
