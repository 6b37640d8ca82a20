"""Reads the classes in an annotation, and compares an event's class with them."""

from __future__ import annotations

import ast
import builtins
from abc import ABCMeta
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum, EnumType
from inspect import Parameter, getattr_static
from types import FunctionType, NoneType
from typing import Any, Literal, cast

from typing_extensions import is_protocol

from .._definition.chart import Node
from .._definition.event_patterns import members_of
from .._definition.subclasses import family_of
from .._definition.timer import Timer
from ._scope import Scope

_NUMBERS = (int, float, complex)


def classes_taken_by(node: Node) -> list[type]:
    """What `on_enter`'s first argument is annotated with. Empty unless that is plain classes."""
    parameter = next(iter(node.traits.enter.signature.parameters.values()), None)
    if parameter is None or parameter.annotation is Parameter.empty:
        return []
    hook = getattr_static(node.cls, "on_enter")
    # In a local class, a name may be one of the enclosing function's.
    has_names = type(hook) is FunctionType and "<locals>" not in hook.__qualname__
    if isinstance(parameter.annotation, str) and not has_names:
        return []
    home = next(vars(cls) for cls in node.cls.__mro__ if "on_enter" in vars(cls))
    names = {**hook.__globals__, **home} if has_names else {}
    members = classes_named_by(parameter.annotation, names)
    # Any, protocols and typed dicts have other metaclasses, and are not matched by descent.
    classes = [each for each in members if isinstance(each, type)]
    is_plain = all(type(each) in (type, ABCMeta, EnumType) for each in members)
    return classes if is_plain else []


def class_passed_by(pattern: object, taken: list[type]) -> type | None:
    """The class of the events that match, or None if one of those `taken` may match as well."""
    if isinstance(pattern, type):
        return None if is_protocol(pattern) else pattern
    if not isinstance(pattern, str | Enum | Timer) or isinstance(pattern, _NUMBERS):
        return None
    own = [cls for each in taken if each.__module__ != "builtins" for cls in family_of(each)]
    if any(map(_has_own_equality, [type(pattern), *own])):
        return None
    members = [each for cls in own if issubclass(cls, Enum) for each in cls]
    return None if pattern in members else type(pattern)  # two StrEnums may share a value


def _has_own_equality(cls: type) -> bool:
    """Whether its `__eq__` may accept other classes. Those of dataclasses and attrs do not."""
    compare = getattr_static(cls, "__eq__")
    is_written = type(compare) is FunctionType and not compare.__code__.co_filename.startswith("<")
    return is_written and cls is not Timer


def are_related(event: type, taken: type) -> bool:
    """Whether an instance of `event` could be one that `taken` allows."""
    if any(issubclass(cls, taken) for cls in family_of(event)):
        return True
    # A name that is imported only for type checkers may hide a built-in one.
    if taken.__module__ == "builtins" and taken.__name__ in [cls.__name__ for cls in event.__mro__]:
        return True
    return issubclass(taken, event) or (issubclass(event, _NUMBERS) and taken in _NUMBERS)


def classes_named_by(annotation: object, namespace: Mapping[str, object]) -> list[object]:
    """The members of an annotation. The names in a string are looked up, and nothing is run."""
    annotation = getattr(annotation, "__forward_arg__", annotation)
    if not isinstance(annotation, str):
        return list(members_of(annotation))
    found: list[object] = []
    with suppress(SyntaxError):
        scope = Scope(ast.Pass(), {**vars(builtins), **namespace}, {})
        pending = [ast.parse(annotation, mode="eval").body]
        for node in pending:
            match node:
                case ast.BinOp(left, _, right):
                    pending += left, right
                case ast.Subscript(name, inside) if ast.unparse(name).endswith("Optional"):
                    pending += inside, ast.Constant(None)
                case ast.Subscript(name, ast.Tuple(items)) if ast.unparse(name).endswith("Union"):
                    pending += items
                case ast.Subscript(name, inside) if ast.unparse(name).endswith("Literal"):
                    items = inside.elts if isinstance(inside, ast.Tuple) else [inside]
                    values = tuple(value for item in items for value in scope.values_of(item))
                    found.append(cast("Any", Literal)[values])
                case ast.Subscript():
                    found.append(object)
                case _:
                    for value in scope.values_of(node):
                        found += members_of(NoneType if value is None else value)
    return found
