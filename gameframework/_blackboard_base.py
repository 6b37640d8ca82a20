"""Reads a blackboard. Guards do that in every frame, so the compiled build compiles this part."""

from __future__ import annotations

from typing import Any, Final, TypeVar, overload

from ._errors import MissingKeyError, show
from ._native import mypyc_attr
from ._variable import ABSENT, Variable, key_name

V = TypeVar("V")

# Compiled code looks an imported name up at each use, unless it is Final.
_ABSENT: Final = ABSENT
_VARIABLE: Final[Any] = Variable


@mypyc_attr(allow_interpreted_subclasses=True)
class BlackboardBase:
    __slots__ = ("_parent", "_values")

    _parent: BlackboardBase | None
    _values: dict[str, Any]

    @overload
    def __getitem__(self, key: Variable[V], /) -> V: ...
    @overload
    def __getitem__(self, key: str, /) -> Any: ...
    def __getitem__(self, key: Any, /) -> Any:
        """The value for a key, or else the `Variable`'s default.

        Raises:
            KeyError: There is no value and no default. The error is a `GameFrameworkError` too.
        """
        name = key._name if type(key) is _VARIABLE else key_name(key)
        value = find(self, name)
        if value is not _ABSENT:
            return value
        if isinstance(key, _VARIABLE):
            value = key._default
            if value is not _ABSENT:
                return value
            if key._factory is not None:
                value = self._values[name] = key._factory()
                return value
        raise MissingKeyError(
            f"The blackboard has no {name!r} (its own slots are {show(list(self._values))}). "
            f"Set it first, or read it with Variable({name!r}, default=...)."
        )


def find(board: BlackboardBase, name: str) -> Any:
    """The nearest value, or ABSENT. Compiled code would call a method by way of Python."""
    while name not in board._values:
        if board._parent is None:
            return _ABSENT
        board = board._parent
    return board._values[name]
