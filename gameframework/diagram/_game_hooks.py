"""Tells which methods of a state are a game's own hooks, for `call_hook`."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache
from inspect import isfunction, unwrap
from types import FunctionType
from typing import Any

from .._definition.game_hooks import options_of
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
    files = {it.__code__.co_filename: it.__globals__ for it in methods.values() if isfunction(it)}
    return [
        name
        for name, method in methods.items()
        if name not in HOOK_PARAMETERS
        and not name.startswith("_")
        and _takes_machine(method)
        and not _is_helper(cls, name, files)
    ]


def may_be_unused(cls: type, hook: str) -> bool:
    """Whether one of those may be a base's helper after all, for states that are not imported."""
    return hook not in vars(cls) and options_of(cls, hook) is None


def _is_helper(cls: type, name: str, own_files: dict[str, dict[str, Any]]) -> bool:
    """Whether a state in the class's own files uses it on `self`, or one elsewhere that has it."""
    base = next(base for base in cls.__mro__ if name in vars(base))
    for file, namespace in (_files_of(family_of(base)) | own_files).items():
        syntax, kind = syntax_of_file(file, namespace), FsmState if file in own_files else base
        for place, used in _used_on_self(syntax) if syntax else ():
            user = namespace.get(place)
            if name in used and (
                not isinstance(user, type) or issubclass(user, kind) or user in cls.__mro__
            ):
                return True
    return False


def _files_of(classes: Iterable[type]) -> dict[str, dict[str, Any]]:
    """Each with its globals."""
    modules = [getattr(sys.modules.get(each.__module__), "__dict__", {}) for each in classes]
    return {file: namespace for namespace in modules if (file := namespace.get("__file__"))}


def _takes_machine(method: object) -> bool:
    body = syntax_of(method) if type(method) is FunctionType else None
    parameters = [] if body is None else [*body.args.posonlyargs, *body.args.args]
    return len(parameters) > 1 and bool(re.match(r"fsm\b|\w+: '?Fsm\b", ast.unparse(parameters[1])))


@lru_cache(maxsize=128)
def _used_on_self(module: ast.Module) -> list[tuple[str, set[str]]]:
    """For each top-level statement: its name, if any, and the attributes of `self` that it uses."""
    return [(getattr(each, "name", ""), _attributes_of_self(each)) for each in module.body]


def _attributes_of_self(statement: ast.stmt) -> set[str]:
    bases = set(map(ast.unparse, getattr(statement, "bases", ())))
    used: set[str] = set()
    for node in ast.walk(statement):
        match node:
            case ast.Attribute(ast.Name("self"), name):
                used.add(name)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                # A hook that extends its base's is still a hook.
                used |= set(_used_through_bases(node, bases)) - {node.name}
            case _:
                pass
    return used


def _used_through_bases(method: ast.AST, bases: set[str]) -> Iterator[str]:
    for node in ast.walk(method):
        match node:
            case ast.Attribute(ast.Call(ast.Name("super")), name):
                yield name
            case ast.Attribute(ast.Name(base), name) if base in bases:
                yield name
            case _:
                pass
