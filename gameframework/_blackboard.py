"""Named values that a machine's states, or several machines, share."""

from __future__ import annotations

from collections.abc import ItemsView, Iterator, KeysView
from typing import Any, TypeVar, final, overload

from ._blackboard_base import BlackboardBase, find
from ._errors import GameFrameworkError, MissingKeyError, show
from ._pickling import FORMAT, blank, check_format
from ._variable import ABSENT, Variable, key_name

V = TypeVar("V")
D = TypeVar("D")


@final
class Blackboard(BlackboardBase):
    """Values by name, which the states of a machine share.

    Reading with `[]`, `get` or `in` also looks in the `parent`. Everything else uses only this
    blackboard's own values. A key is a `Variable` or a string that is not empty; any other key
    raises `GameFrameworkError`.
    """

    __slots__ = ("__weakref__",)

    def __init__(self, *, parent: Blackboard | None = None) -> None:
        self._values = {}
        self._parent = None
        if parent is not None:
            self.parent = parent

    @property
    def parent(self) -> Blackboard | None:
        """The blackboard to read from when this one has no value for a key, or None.

        Raises:
            GameFrameworkError: The new parent is not a `Blackboard`, or would make a cycle.
        """
        parent: Any = self._parent
        return parent

    @parent.setter
    def parent(self, parent: Blackboard | None) -> None:
        ancestor: object = parent
        while ancestor is not None:
            if type(ancestor) is not Blackboard:
                raise GameFrameworkError(
                    f"A blackboard's parent cannot be {show(parent)}. Give a Blackboard or None."
                )
            if ancestor is self:
                raise GameFrameworkError(
                    "That parent would make the blackboard its own ancestor. "
                    "Give both boards a third one as their parent."
                )
            ancestor = ancestor._parent
        self._parent = parent

    @overload
    def __setitem__(self, key: Variable[V], value: V, /) -> None: ...
    @overload
    def __setitem__(self, key: str, value: object, /) -> None: ...
    def __setitem__(self, key: Variable[Any] | str, value: object, /) -> None:
        """Store a value in this blackboard, never in its parent."""
        self._values[key_name(key)] = value

    def __delitem__(self, key: Variable[Any] | str, /) -> None:
        """Remove a value from this blackboard, never from its parent.

        Raises:
            KeyError: This blackboard has no such value. The error is a `GameFrameworkError` too.
        """
        if not self._remove(key):
            raise MissingKeyError(
                f"The blackboard has no {key_name(key)!r} of its own to delete. "
                "Use fsm.remove_data, which allows for that."
            )

    def _replace_all(self, values: dict[str, Any]) -> None:
        self._values = values

    def _remove(self, key: Variable[Any] | str) -> bool:
        return self._values.pop(key_name(key), ABSENT) is not ABSENT

    @overload
    def get(self, key: Variable[V], /) -> V | None: ...
    @overload
    def get(self, key: Variable[V], fallback: D, /) -> V | D: ...
    @overload
    def get(self, key: str, fallback: object = None, /) -> Any: ...
    def get(self, key: Variable[Any] | str, fallback: object = None, /) -> Any:
        """The stored value, or else `fallback`. A `Variable`'s default is not used."""
        value = find(self, key_name(key))
        return fallback if value is ABSENT else value

    def __contains__(self, key: Variable[Any] | str, /) -> bool:
        """Whether this blackboard, or one of its parents, has a value for that key."""
        return find(self, key_name(key)) is not ABSENT

    def __iter__(self) -> Iterator[str]:
        """Iterate over the names of this blackboard's own values."""
        return iter(tuple(self._values))

    def keys(self) -> KeysView[str]:
        """The names of this blackboard's own values. It is a copy, so a loop may change them."""
        return self._values.copy().keys()

    def items(self) -> ItemsView[str, Any]:
        """A copy of the names and values in this blackboard, without those of its parent."""
        return self._values.copy().items()

    def clear(self) -> None:
        """Remove this blackboard's own values. Its parent does not change."""
        self._values.clear()

    def __len__(self) -> int:
        """The number of this blackboard's own values."""
        return len(self._values)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"<Blackboard {show(self._values)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        data = {"format": FORMAT, "values": dict(self._values), "parent": self._parent}
        return blank, ("Blackboard",), data

    def __setstate__(self, data: dict[str, Any]) -> None:
        check_format(data.get("format"), "The pickled Blackboard's format")
        self._values, self._parent = data["values"], data["parent"]
