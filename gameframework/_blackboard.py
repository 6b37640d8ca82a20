"""Named values that a machine's states, or several machines, share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar, final, overload

from ._errors import GameFrameworkError, MissingKeyError, show
from ._pickling import FORMAT, blank, check_format

V = TypeVar("V")
D = TypeVar("D")

_ABSENT: Any = object()


@final
class Variable(Generic[V]):
    """A typed key for a `Blackboard`. It and its name as a string are the same slot.

    Args:
        name: The slot's name.
        default: What an empty slot reads as. It is shared, so it may not be a list or the like.
        factory: Makes the value when an empty slot is first read; the board then keeps it.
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
        """The slot's name."""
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
    """Values by name. It reads through to its `parent`, and writes only to itself.

    `in` and `get` see the parent's slots too. Iteration, `len` and `del` concern its own.
    """

    __slots__ = ("__weakref__", "_parent", "_values")

    def __init__(self, *, parent: Blackboard | None = None) -> None:
        self._values: dict[str, Any] = {}
        self._parent: Blackboard | None = None
        if parent is not None:
            self.parent = parent

    @property
    def parent(self) -> Blackboard | None:
        """The shared board that answers for slots which this one lacks."""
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
        board = self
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
        """Read a slot. An empty one with no default raises an error that is also a `KeyError`."""
        name = _name_of(key)
        value = self._find(name)
        if value is _ABSENT and isinstance(key, Variable):
            if key._factory is None:
                value = key._default
            else:
                value = self._values[name] = key._factory()
        if value is _ABSENT:
            raise MissingKeyError(
                f"The blackboard has no {name!r} (its own slots are {show(list(self))}). "
                f"Set it first, or read it with Variable({name!r}, default=...)."
            )
        return value

    @overload
    def __setitem__(self, key: Variable[V], value: V, /) -> None: ...
    @overload
    def __setitem__(self, key: str, value: object, /) -> None: ...
    def __setitem__(self, key: Variable[Any] | str, value: object, /) -> None:
        """Write to this board's own slot, never to its parent's."""
        self._values[_name_of(key)] = value

    def __delitem__(self, key: Variable[Any] | str, /) -> None:
        """Empty its own slot. One that is already empty raises."""
        if not self._remove(key):
            raise MissingKeyError(
                f"The blackboard has no {_name_of(key)!r} of its own to delete. "
                "Use fsm.remove_data, which allows for that."
            )

    def _remove(self, key: Variable[Any] | str) -> bool:
        return self._values.pop(_name_of(key), _ABSENT) is not _ABSENT

    @overload
    def get(self, key: Variable[V], /) -> V | None: ...
    @overload
    def get(self, key: Variable[V], fallback: D, /) -> V | D: ...
    @overload
    def get(self, key: str, fallback: object = None, /) -> Any: ...
    def get(self, key: Variable[Any] | str, fallback: object = None, /) -> Any:
        """Return what is stored, or `fallback`. A `Variable`'s default plays no part."""
        value = self._find(_name_of(key))
        return fallback if value is _ABSENT else value

    def __contains__(self, key: Variable[Any] | str, /) -> bool:
        """Whether it, or a parent, holds that slot."""
        return self._find(_name_of(key)) is not _ABSENT

    def __iter__(self) -> Iterator[str]:
        """The names of its own slots."""
        return iter(tuple(self._values))

    def __len__(self) -> int:
        """How many slots of its own it has."""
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
