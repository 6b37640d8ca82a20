"""Tells which methods of a state are a game's own hooks, for `call_hook`."""

from __future__ import annotations

import ast
import re
import sys
from functools import lru_cache
from inspect import isfunction, unwrap
from types import FunctionType
from typing import Any

from .._definition.hooks import HOOK_PARAMETERS
from .._definition.source import syntax_of, syntax_of_file
from .._definition.state import FsmState
from .._definition.subclasses import family_of


def game_hooks_of(cls: type) -> list[str]:
    """Its public methods that take the machine first, less the helpers that states call on `self`.

    The `call_hook` itself is no guide, as it is often in a main module that is not imported.
    """
    bases = [vars(base) for base in cls.__mro__ if base not in FsmState.__mro__]
    members = {name: value for base in reversed(bases) for name, value in base.items()}
    methods = {name: unwrap(value) for name, value in members.items() if isfunction(value)}
    names = [
        name
        for name, method in methods.items()
        if name not in HOOK_PARAMETERS and not name.startswith("_") and _takes_machine(method)
    ]
    for file, namespace in _files_near(cls, methods, names).items() if names else ():
        syntax = syntax_of_file(file, namespace)
        for place, used in _used_on_self(syntax) if syntax else ():
            user = namespace.get(place)
            if not isinstance(user, type) or issubclass(user, FsmState) or user in cls.__mro__:
                names = [name for name in names if name not in used]
    return names


def _files_near(cls: type, methods: dict[str, Any], names: list[str]) -> dict[str, dict[str, Any]]:
    """With their globals: the files of its methods, and of all states that inherit those names."""
    files = {it.__code__.co_filename: it.__globals__ for it in methods.values() if isfunction(it)}
    bases = {next(base for base in cls.__mro__ if name in vars(base)) for name in names}
    for module in {each.__module__ for base in bases for each in family_of(base)}:
        namespace = getattr(sys.modules.get(module), "__dict__", {})
        if file := namespace.get("__file__"):
            files.setdefault(file, namespace)
    return files


def _takes_machine(method: object) -> bool:
    body = syntax_of(method) if type(method) is FunctionType else None
    parameters = [] if body is None else [*body.args.posonlyargs, *body.args.args]
    return len(parameters) > 1 and bool(re.match(r"fsm\b|\w+: '?Fsm\b", ast.unparse(parameters[1])))


@lru_cache(maxsize=128)
def _used_on_self(module: ast.Module) -> list[tuple[str, set[str]]]:
    """For each top-level statement: its name, if any, and the attributes of `self` that it uses."""
    return [(getattr(each, "name", ""), _attributes_of_self(each)) for each in module.body]


def _attributes_of_self(statement: ast.stmt) -> set[str]:
    return {
        node.attr
        for node in ast.walk(statement)
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "self"
    }
