"""Finds what keeps an old value after a reload, such as a file that imported it with `from`."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from enum import Enum
from importlib.util import resolve_name
from types import FunctionType, ModuleType
from typing import Any

from .._definition.event_patterns import classes_in, is_alias
from .._definition.names import full_name_of
from .._definition.state import FsmState
from .._definition.timer import Timer
from .._errors import GameFrameworkError
from .._replacing.defaults import is_same
from .._runtime.machine import class_of
from .._serialization.attributes import is_data
from .._variable import Variable
from ._files import is_of_game
from ._reload import file_of, read_source


def changed_names(before: dict[str, object], module: ModuleType) -> list[str]:
    after = vars(module)
    kept = [name for name in before if is_data(name) and name in after]
    return [name for name in kept if _differs(before[name], after[name])]


def moved_classes(before: dict[str, object], module: ModuleType) -> list[str]:
    """Those that it defined and now imports. States are left out, as machines follow them."""
    return [
        name
        for name, old in before.items()
        if isinstance(old, type) and isinstance(new := vars(module).get(name), type)
        if old.__module__ == module.__name__ != new.__module__ and old.__name__ == new.__name__
        if not issubclass(old, FsmState)
    ]


def old_copies(module: ModuleType, names: list[str]) -> Iterator[tuple[ModuleType, list[str]]]:
    """Each of the game's modules that has an old value of some of these names, with those."""
    for other in list(sys.modules.values()):
        if is_of_game(file_of(other) or ""):
            own, new = vars(other), vars(module)
            taken = _names_taken(other, module.__name__, names)
            copies = {name: own[local] for local, name in taken.items() if local in own}
            if old := [name for name in copies if _differs(copies[name], new[name])]:
                yield other, old


def _differs(old: object, new: object) -> bool:
    if isinstance(old, Timer) and isinstance(new, Timer):
        return not old._has_same_settings(new)
    if type(old) is Variable is type(new):
        return any(_differs(getattr(old, it), getattr(new, it)) for it in Variable.__slots__)
    if is_alias(old):
        return _classes_in_alias(old) != _classes_in_alias(new)
    if type(old).__eq__ is object.__eq__:  # identity says nothing, as every run makes new objects
        return _names_of(old) != _names_of(new)
    return not is_same(old, new)


def _names_of(value: Any) -> tuple[str, str]:
    """Its class's name and, for a class, a function or an enum member, its own."""
    cls = class_of(value)
    if issubclass(cls, type | FunctionType):
        return cls.__name__, f"{value.__module__}.{value.__name__}"
    return full_name_of(cls), value.name if issubclass(cls, Enum) else ""


def _classes_in_alias(alias: object) -> tuple[type, ...] | None:
    """The events that it stands for. An alias for type checkers alone may raise when it is read."""
    try:
        return classes_in(alias)
    except Exception:
        return None


def _names_taken(importer: ModuleType, source: str, names: list[str]) -> dict[str, str]:
    """Those of `names` that it imports from the module `source`, by its own names for them."""
    try:
        text = read_source(file_of(importer) or "")
        if not any(each in text for each in (*names, "import *")):  # parsing is slow
            return {}
        return {
            alias.asname or name: name
            for node in ast.walk(ast.parse(text))
            if isinstance(node, ast.ImportFrom)
            and resolve_name("." * node.level + (node.module or ""), importer.__package__) == source
            for alias in node.names
            for name in names
            if alias.name in (name, "*")
        }
    except (OSError, SyntaxError, ValueError, ImportError, GameFrameworkError):
        return {}  # it is being edited, so it will soon run again or be reported
