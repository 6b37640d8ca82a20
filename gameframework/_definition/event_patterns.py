"""What `on=` and `wait_for` take: a class, a union of classes, an alias of either, or a value."""

import typing
from contextlib import suppress
from enum import Enum
from types import FunctionType, MethodType, NoneType, UnionType
from typing import Any, Generic, Protocol, TypeVar, Union, get_args, get_origin

from typing_extensions import TypeAliasType

from .._flags import is_ambiguous_array, is_array
from .timer import Timer

# The `type` statement makes typing's class, which typing_extensions' is not on every Python.
_ALIASES: tuple[type, ...] = (TypeAliasType, getattr(typing, "TypeAliasType", TypeAliasType))

# A script checks its pattern at every wait, and looking for a union in one is slow.
_PLAIN_VALUES = (str, int, Enum, Timer)

# Among these, a dict finds just what `==` would.
_HASHED_KINDS: tuple[Any, ...] = str, int, object, Enum, Timer

E_co = TypeVar("E_co", covariant=True)


class EventPattern(Generic[E_co]):
    """A value that is equal to some events of type `E_co`. Its `repr` is its label."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        """Whether an event matches. Declared here so that type checkers allow the comparison."""
        raise NotImplementedError

    def _example(self) -> E_co:
        """An event that it is equal to, for the inspector to send."""
        raise NotImplementedError

    def _values(self) -> list[object]:
        """What it compares an event's attributes with."""
        raise NotImplementedError

    def _is_within(self, wide: object) -> bool:
        """Whether another pattern, or a class, matches every event that this one does."""
        raise NotImplementedError


class Alias(Protocol):
    """What a `type` statement makes, for annotations. Python 3.11 does not have its class."""

    @property
    def __value__(self) -> Any: ...


def is_alias(value: object) -> bool:
    """Whether it is what a `type` statement makes."""
    return type(value) in _ALIASES


def members_of(value: object) -> tuple[object, ...]:
    """The members of a union, through any type aliases, or else the value alone.

    An alias that names something undefined stays as it is.
    """
    if isinstance(value, UnionType) and set(map(type, value.__args__)) == {type}:
        return value.__args__  # the usual kind, which a script may name at every wait
    return tuple(_flatten(value, []))


def _flatten(value: Any, opened: list[object]) -> list[object]:
    if get_origin(value) in (UnionType, Union):
        return [member for each in get_args(value) for member in _flatten(each, opened)]
    if not is_alias(value):
        return [value]
    if value in opened:
        return []
    opened.append(value)
    try:
        named = value.__value__
    except NameError:
        return [value]
    return _flatten(NoneType if named is None else named, opened)


def classes_in(pattern: object) -> tuple[type, ...] | None:
    """The classes whose instances match, or None for a value, which matches by equality."""
    if isinstance(pattern, type):
        return (pattern,)
    if isinstance(pattern, _PLAIN_VALUES):
        return None
    return tuple(each for each in members_of(pattern) if isinstance(each, type)) or None


def can_be_looked_up(cls: Any) -> bool:
    """Whether a value of this class can be matched through a dict, with others for which it is."""
    return (issubclass(cls, Enum) or any(cls is it for it in _HASHED_KINDS)) and any(
        cls.__eq__ is it.__eq__ and cls.__hash__ is it.__hash__ for it in _HASHED_KINDS
    )


def matches(pattern: Any, classes: tuple[type, ...] | None, event: object) -> bool:
    """Whether an event fits a pattern, given the pattern's `classes_in`."""
    if classes is not None:
        return isinstance(event, classes)
    try:
        is_equal = pattern == event
    except ValueError:
        if is_array(event):  # an array whose shape differs from a tuple's
            return False
        raise
    if is_equal is True or is_equal is False:
        return is_equal
    with suppress(TypeError, ValueError):  # an expression or a pandas Series has no truth value
        return not is_ambiguous_array(is_equal) and bool(is_equal)
    return False


def problem_with_pattern(pattern: Any, what: str, instead_of_function: str) -> str | None:
    if isinstance(pattern, (type, _PLAIN_VALUES)):
        return None
    if isinstance(pattern, FunctionType | MethodType):
        return f"{what} takes an event's class or value, not a function. {instead_of_function}"
    if get_origin(pattern) is not None or is_alias(pattern):
        named = members_of(pattern)
        if undefined := [each for each in named if is_alias(each)]:
            return f"{what} cannot read the alias {undefined[0]} yet. Define its classes first."
        if not named or not all(isinstance(each, type) for each in named):
            return (
                f"{what} cannot match events against {pattern}. Name plain classes, or one value."
            )
    # An array's subclass, such as a game's vector, may compare as a whole.
    if is_array(pattern) and is_ambiguous_array(pattern == pattern):
        return f"{what} cannot compare events with an array. Name a tuple, and send tuples."
    members: Any = pattern if type(pattern) in (tuple, list, set) else ()
    if any(isinstance(each, type) for each in members):
        return f"{what} takes one event class. For either of two, write a union, as in Hit | Stun."
    if members and all(isinstance(each, (Timer, EventPattern)) for each in members):
        return (
            f"{what} takes one event, not a {type(pattern).__name__} to choose from. "
            "Give the events' class, and choose with when=."
        )
    return None
