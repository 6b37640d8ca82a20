"""Compares an event's class with the annotation of the parameter that receives it."""

from __future__ import annotations

import ast
from abc import ABCMeta
from enum import EnumType
from inspect import Parameter, getattr_static
from types import FunctionType, NoneType

from .._definition.chart import Node
from .._definition.event_patterns import members_of
from .._definition.subclasses import family_of
from ._scope import UNKNOWN, Scope

_NUMBERS = (int, float, complex)


def classes_taken_by(node: Node) -> list[type]:
    """What `on_enter`'s first argument is annotated with. Empty unless that is plain classes."""
    parameter = next(iter(node.traits.enter.signature.parameters.values()), None)
    if parameter is None or parameter.annotation is Parameter.empty:
        return []
    members = members_of(parameter.annotation)
    if isinstance(parameter.annotation, str):
        members = _read(parameter.annotation, getattr_static(node.cls, "on_enter"))
    # Any, protocols and typed dicts have other metaclasses, and are not matched by descent.
    classes = [each for each in members if isinstance(each, type)]
    is_plain = all(type(each) in (type, ABCMeta, EnumType) for each in members)
    return classes if is_plain else []


def are_related(event: type, taken: type) -> bool:
    """Whether an instance of `event` could be one that `taken` allows."""
    if any(issubclass(cls, taken) for cls in family_of(event)):
        return True
    return issubclass(taken, event) or (issubclass(event, _NUMBERS) and taken in _NUMBERS)


def _read(annotation: str, hook: object) -> tuple[object, ...]:
    if type(hook) is not FunctionType or "<locals>" in hook.__qualname__:
        return (UNKNOWN,)  # a name may be one of the enclosing function's
    try:
        pending = [ast.parse(annotation, mode="eval").body]
    except SyntaxError:
        return (UNKNOWN,)
    scope, found = Scope(ast.Pass(), hook.__globals__, {}), list[object]()
    for node in pending:
        if isinstance(node, ast.BinOp):
            pending += node.left, node.right
        else:
            for value in scope.values_of(node):
                found += members_of(NoneType if value is None else value)
    return tuple(found)
