"""Named values that a machine's states, or several machines, share."""

from __future__ import annotations

from collections.abc import Callable, ItemsView, Iterator, KeysView
from typing import Any, Generic, TypeVar, final, overload

from ._errors import GameFrameworkError, MissingKeyError, show
from ._pickling import FORMAT, blank, check_format

V = TypeVar("V")
D = TypeVar("D")

_ABSENT: Any = object()


@final
class Variable(Generic[V]):
    """A typed key for a `Blackboard`. A `Variable` and its name as a string are the same key.

    Args:
        name: The key's name.
        default: What reading gives if no value is stored. All blackboards share it, so it must not
            be mutable, as a list is.
        factory: Makes the value when it is first read. The blackboard then stores it.

    Raises:
        GameFrameworkError: The name is empty, the default is mutable, or there is both a default
            and a factory.
    """

    __slots__ = ("_default", "_factory", "_name")

    def __init__(
        self, name: str, *, default: V = _ABSENT, factory: Callable[[], V] | None = None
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
        default = [] if self._default is _ABSENT else [self._default]
        data = {"format": FORMAT, "name": self._name, "default": default, "factory": self._factory}
        return blank, ("Variable",), data

    def __setstate__(self, data: dict[str, Any]) -> None:
        check_format(data.get("format"), "The pickled Variable's format")
        self._name, self._factory = data["name"], data["factory"]
        self._default = data["default"][0] if data["default"] else _ABSENT


def _check_variable(name: object, default: object, factory: object) -> None:
    if not isinstance(name, str) or not name:
        problem = 'the name must be text, as in Variable("hp").'
    elif factory is not None and default is not _ABSENT:
        problem = "it has both a default and a factory. Keep one."
    elif factory is not None and not callable(factory):
        problem = f"the factory is {show(factory)}. Give a function or class, as in factory=list."
    elif type(default).__hash__ is None:
        problem = (
            f"every blackboard would share the one mutable default, {show(default)}. "
            f"Make one for each, as in factory={type(default).__name__}."
        )
    else:
        return
    raise GameFrameworkError(f"Variable {show(name)}: {problem}")


def _name_of(key: object) -> str:
    if isinstance(key, Variable):
        return key._name
    if isinstance(key, str) and key:
        return key
    raise GameFrameworkError(
        f"A blackboard key cannot be {show(key)}. Use a Variable or a string that is not empty."
    )


@final
class Blackboard:
    """Values by name, which the states of a machine share.

    Reading with `[]`, `get` or `in` also looks in the `parent`. Everything else uses only this
    blackboard's own values. A key is a `Variable` or a string that is not empty; any other key
    raises `GameFrameworkError`.
    """

    __slots__ = ("__weakref__", "_parent", "_values")

    def __init__(self, *, parent: Blackboard | None = None) -> None:
        self._values: dict[str, Any] = {}
        self._parent: Blackboard | None = None
        if parent is not None:
            self.parent = parent

    @property
    def parent(self) -> Blackboard | None:
        """The blackboard to read from when this one has no value for a key, or None.

        Raises:
            GameFrameworkError: The new parent is not a `Blackboard`, or would make a cycle.
        """
        return self._parent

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

    def _find(self, name: str) -> Any:
        board: Blackboard | None = self
        while board is not None:
            if name in board._values:
                return board._values[name]
            board = board._parent
        return _ABSENT

    @overload
    def __getitem__(self, key: Variable[V], /) -> V: ...
    @overload
    def __getitem__(self, key: str, /) -> Any: ...
    def __getitem__(self, key: Variable[Any] | str, /) -> Any:
        """The value for a key, or else the `Variable`'s default.

        Raises:
            KeyError: There is no value and no default. The error is a `GameFrameworkError` too.
        """
        name = key._name if type(key) is Variable else _name_of(key)
        value = self._find(name)
        if value is not _ABSENT:
            return value
        if isinstance(key, Variable):
            if key._default is not _ABSENT:
                return key._default
            if key._factory is not None:
                value = self._values[name] = key._factory()
                return value
        raise MissingKeyError(
            f"The blackboard has no {name!r} (its own slots are {show(list(self))}). "
            f"Set it first, or read it with Variable({name!r}, default=...)."
        )

    @overload
    def __setitem__(self, key: Variable[V], value: V, /) -> None: ...
    @overload
    def __setitem__(self, key: str, value: object, /) -> None: ...
    def __setitem__(self, key: Variable[Any] | str, value: object, /) -> None:
        """Store a value in this blackboard, never in its parent."""
        self._values[_name_of(key)] = value

    def __delitem__(self, key: Variable[Any] | str, /) -> None:
        """Remove a value from this blackboard, never from its parent.

        Raises:
            KeyError: This blackboard has no such value. The error is a `GameFrameworkError` too.
        """
        if not self._remove(key):
            raise MissingKeyError(
                f"The blackboard has no {_name_of(key)!r} of its own to delete. "
                "Use fsm.remove_data, which allows for that."
            )

    def _replace_all(self, values: dict[str, Any]) -> None:
        self._values = values

    def _remove(self, key: Variable[Any] | str) -> bool:
        return self._values.pop(_name_of(key), _ABSENT) is not _ABSENT

    @overload
    def get(self, key: Variable[V], /) -> V | None: ...
    @overload
    def get(self, key: Variable[V], fallback: D, /) -> V | D: ...
    @overload
    def get(self, key: str, fallback: object = None, /) -> Any: ...
    def get(self, key: Variable[Any] | str, fallback: object = None, /) -> Any:
        """The stored value, or else `fallback`. A `Variable`'s default is not used."""
        value = self._find(_name_of(key))
        return fallback if value is _ABSENT else value

    def __contains__(self, key: Variable[Any] | str, /) -> bool:
        """Whether this blackboard, or one of its parents, has a value for that key."""
        return self._find(_name_of(key)) is not _ABSENT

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
