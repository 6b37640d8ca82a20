"""What `on=` and `wait_for` take: a class, a union of classes, or a value."""

from types import FunctionType, MethodType, UnionType
from typing import Any, Union, get_args, get_origin


def members_of(value: object) -> tuple[object, ...]:
    """The members of a union, or else the value alone."""
    is_union = get_origin(value) in (UnionType, Union)
    return get_args(value) if is_union else (value,)


def classes_in(pattern: object) -> tuple[type, ...] | None:
    """The classes whose instances match, or None for a value, which matches by equality."""
    if isinstance(pattern, type):
        return (pattern,)
    return tuple(each for each in members_of(pattern) if isinstance(each, type)) or None


def problem_with_pattern(pattern: Any, what: str, instead_of_function: str) -> str | None:
    if isinstance(pattern, FunctionType | MethodType):
        return f"{what} takes an event's class or value, not a function. {instead_of_function}"
    if get_origin(pattern) is not None and not all(
        isinstance(each, type) for each in members_of(pattern)
    ):
        return f"{what} cannot match events against {pattern}. Name plain classes, or one value."
    members: Any = pattern if type(pattern) in (tuple, list, set) else ()
    if any(isinstance(each, type) for each in members):
        return f"{what} takes one event class. For either of two, write a union, as in Hit | Stun."
    return None
