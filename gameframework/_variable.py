"""`Variable`: a typed key for a blackboard."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar, final

from ._errors import GameFrameworkError, show
from ._pickling import FORMAT, blank, check_format

V = TypeVar("V")

ABSENT: Any = object()
"""In place of a value or a default that is not there."""


@final
class Variable(Generic[V]):
    """A typed key for a `Blackboard`. A `Variable` and its name as a string are the same key.

    Args:
        name: The key's name.
        default: What reading gives if no value is stored. All blackboards share it, so it must not
            be mutable, as a list is.
        factory: Makes the value when it is first read. The blackboard then stores it.

    Raises:
        GameFrameworkError: The name is empty, the default's class is unhashable, or there is both
            a default and a factory. Other mutable defaults are not detected.
    """

    __slots__ = ("_default", "_factory", "_name")

    def __init__(
        self, name: str, *, default: V = ABSENT, factory: Callable[[], V] | None = None
    ) -> None:
        _check_variable(name, default, factory)
        self._name = name
        self._default = default
        self._factory = factory

    @property
    def name(self) -> str:
        """The key's name."""
        return self._name

    def __repr__(self) -> str:
        return f"Variable({self._name!r})"

    def __deepcopy__(self, memo: object) -> Variable[V]:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        default = [] if self._default is ABSENT else [self._default]
        data = {"format": FORMAT, "name": self._name, "default": default, "factory": self._factory}
        return blank, ("Variable",), data

    def __setstate__(self, data: dict[str, Any]) -> None:
        check_format(data.get("format"), "The pickled Variable's format")
        self._name, self._factory = data["name"], data["factory"]
        self._default = data["default"][0] if data["default"] else ABSENT


def _check_variable(name: object, default: object, factory: object) -> None:
    if not isinstance(name, str) or not name:
        problem = 'the name must be text, as in Variable("hp").'
    elif factory is not None and default is not ABSENT:
        problem = "it has both a default and a factory. Keep one."
    elif factory is not None and not callable(factory):
        problem = f"the factory is {show(factory)}. Give a function or class, as in factory=list."
    elif type(default).__hash__ is None:
        is_empty = type(default) in (list, dict, set) and not default
        maker = type(default).__name__ if is_empty else "lambda: ..., with that value for the dots"
        problem = (
            f"every blackboard would share the one mutable default, {show(default)}. "
            f"Make one for each, as in factory={maker}."
        )
    else:
        return
    raise GameFrameworkError(f"Variable {show(name)}: {problem}")


def key_name(key: object) -> str:
    if isinstance(key, Variable):
        return key._name
    if isinstance(key, str) and key:
        return key
    raise GameFrameworkError(
        f"A blackboard key cannot be {show(key)}. Use a Variable or a string that is not empty."
    )
