"""Finds the files that imported a value with `from`, and so miss a change to it."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from importlib.util import resolve_name
from types import ModuleType

from .._definition.event_patterns import classes_in, is_alias
from .._definition.timer import Timer
from .._errors import GameFrameworkError
from .._replacing.defaults import is_same
from .._serialization.attributes import is_data
from ._files import is_of_game
from ._reload import file_of, read_source


def changed_names(before: dict[str, object], module: ModuleType) -> list[str]:
    after = vars(module)
    return [name for name in before if is_data(name) and _differs(before[name], after.get(name))]


def old_copies(module: ModuleType, names: list[str]) -> Iterator[tuple[ModuleType, list[str]]]:
    """Each of the game's modules that has an old value of some of these names, with those."""
    for other in list(sys.modules.values()):
        if is_of_game(file_of(other) or ""):
            own, new = vars(other), vars(module)
            old = [name for name in names if name in own and _differs(own[name], new[name])]
            taken = _names_taken(other, module.__name__) if old else set[str]()
            if old := [name for name in old if name in taken or "*" in taken]:
                yield other, old


def _differs(old: object, new: object) -> bool:
    """Ignores objects that compare by identity, since every run makes new ones."""
    if isinstance(old, Timer) and isinstance(new, Timer):
        return not old._has_same_settings(new)
    if is_alias(old):
        return _classes_in_alias(old) != _classes_in_alias(new)
    return type(old).__eq__ is not object.__eq__ and not is_same(old, new)


def _classes_in_alias(alias: object) -> tuple[type, ...] | None:
    """The events that it stands for. An alias for type checkers alone may raise when it is read."""
    try:
        return classes_in(alias)
    except Exception:
        return None


def _names_taken(importer: ModuleType, source: str) -> set[str]:
    try:
        return {
            alias.name
            for node in ast.walk(ast.parse(read_source(file_of(importer) or "")))
            if isinstance(node, ast.ImportFrom)
            and resolve_name("." * node.level + (node.module or ""), importer.__package__) == source
            for alias in node.names
        }
    except (OSError, SyntaxError, ValueError, ImportError, GameFrameworkError):
        return set()  # it is being edited, so it will soon run again or be reported
