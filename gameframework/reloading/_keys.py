"""Refills the dicts and sets whose keys have a new `__hash__`, so that they find them again."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterable
from typing import Any

from .._definition.subclasses import family_of
from .._errors import GameFrameworkError
from .._serialization.attributes import attributes_of
from ._live import all_objects

_dict: Any = dict
_set: Any = set
_PLAIN = frozenset({str, int, float, type})
_MAX_DEPTH = 4


class Keys:
    def __init__(self) -> None:
        self._hashes: dict[type, object] = {}
        self._refills: list[tuple[Any, Any, Any]] = []

    def remember(self, classes: Iterable[type]) -> None:
        """Call this before their module runs again."""
        self._hashes |= {cls: _outline_of_hash(cls) for cls in classes}

    def plan(self) -> None:
        """Raise if a dict or a set could not keep all that it holds."""
        changed = [cls for cls, before in self._hashes.items() if _outline_of_hash(cls) != before]
        classes = {each for cls in changed for each in family_of(cls)}
        for table in all_objects() if classes else ():
            if issubclass(type(table), (dict, set)):
                base = _dict if issubclass(type(table), dict) else _set  # a subclass may refuse
                if found := _class_among(list(base.__iter__(table)), classes, _MAX_DEPTH):
                    self._refills.append((base, table, _hashed_again(base, table, found)))

    def apply(self) -> None:
        for base, table, contents in self._refills:
            base.clear(table)
            base.update(table, contents)


def _outline_of_hash(cls: type) -> object:
    code = getattr(cls.__hash__, "__code__", None)
    return cls.__hash__ if code is None else (code.co_code, code.co_names)


def _class_among(keys: Iterable[Any], classes: set[type], depth: int) -> type | None:
    """One of these classes, if the hash of some key may depend on an instance of it."""
    for key in keys if depth else ():
        cls: type = type(key)  # pyright: ignore[reportUnknownVariableType]
        if cls in _PLAIN:
            continue
        if cls in classes:
            return cls
        if issubclass(cls, tuple) or hasattr(cls.__hash__, "__code__"):
            parts: Any = key if issubclass(cls, tuple) else attributes_of(key).values()
            if found := _class_among(parts, classes, depth - 1):
                return found
    return None


def _hashed_again(base: Any, table: Any, cls: type) -> Any:
    if issubclass(type(table), OrderedDict):
        raise _needs_restart(cls, "an OrderedDict would lose their order")
    keys = [_renewed(key) for key in base.__iter__(table)]
    try:
        contents = base(keys if base is _set else zip(keys, base.values(table), strict=True))
    except Exception as error:
        raise _needs_restart(cls, f"hashing them now raises {error!r}") from error
    if len(contents) != len(keys):
        raise _needs_restart(cls, "some of them would now be equal")
    return contents


def _renewed(key: Any) -> object:
    """From Python 3.14, a plain tuple remembers its hash."""
    return tuple([_renewed(each) for each in key]) if key.__class__ is tuple else key


def _needs_restart(cls: type, problem: str) -> GameFrameworkError:
    return GameFrameworkError(
        f"The game has instances of {cls.__qualname__} in a set or as keys of a dict, and "
        f"{problem}. Restart the game, or undo that change."
    )
