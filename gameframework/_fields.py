"""Reads untrusted data, so that every error says where the problem is."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import count
from operator import itemgetter
from typing import Any

from ._clock import to_ticks
from ._errors import SnapshotError, show
from ._seconds import as_amount


class Keys:
    """The keys, two or more, of one kind of record."""

    __slots__ = ("count", "names", "read")

    def __init__(self, *names: str) -> None:
        self.names = names
        self.count = len(names)
        self.read: Callable[[Any], tuple[Any, ...]] = itemgetter(*names)


class Field:
    """A value, and where in a snapshot it is. The place is put into words only for an error.

    `defaults` are the values of the keys that the data's own format did not have yet.
    """

    __slots__ = ("_parent", "_step", "defaults", "value", "who")

    def __init__(
        self,
        value: object,
        step: str | int | tuple[str],
        who: str,
        defaults: Mapping[str, object] | None = None,
        parent: Field | None = None,
    ) -> None:
        self.value: Any = value
        self._step = step  # a key, an index, or in a tuple the name of a blackboard's slot
        self.who = who
        self.defaults = defaults
        self._parent = parent

    @property
    def place(self) -> str:
        field, place = self, ""
        while field._parent is not None:
            step = field._step
            if isinstance(step, str):
                place = f".{step}{place}"
            else:
                place = f"[{step if isinstance(step, int) else repr(step[0])}]{place}"
            field = field._parent
        return f"{field._step}{place}"

    def error(self, problem: str) -> SnapshotError:
        place = self.place
        brief = place if len(place) < 200 else f"{place[:120]}...{place[-60:]}"
        return SnapshotError(f"{self.who}: {brief} {problem}", place)

    def damaged(self, expected: str) -> SnapshotError:
        return self.error(
            f"is {show(self.value)}, where {expected} should be. The data is damaged: fix it, "
            "or load another save."
        )

    def child(self, step: str | int | tuple[str], value: object) -> Field:
        return Field(value, step, self.who, self.defaults, self)

    def at(self, key: str | int) -> Field:
        """One part of a record or a list that has been checked."""
        try:
            value = self.value[key]
        except KeyError:
            value = (self.defaults or {})[str(key)]
        return Field(value, key, self.who, self.defaults, self)

    def as_dict(self) -> dict[str, Any]:
        entries = self.value
        if not isinstance(self.value, dict):
            raise self.damaged("a dict")
        for key in entries:
            if not isinstance(key, str):
                raise self.damaged("a dict with text for keys")
        return entries

    def as_list(self) -> list[Any]:
        items = self.value
        if type(self.value) is not list:
            raise self.damaged("a list")
        return items

    def entries(self) -> dict[str, Field]:
        return {key: self.child(key, value) for key, value in self.as_dict().items()}

    def values(self, keys: Keys) -> tuple[Any, ...]:
        """The unchecked values of a dict that has exactly these keys."""
        entries = self.value
        if type(self.value) is dict and len(entries) == keys.count:
            try:
                return keys.read(entries)
            except KeyError:
                pass
        return self._complete(keys.names)

    def record(self, *keys: str) -> list[Field]:
        """The fields of a dict that has exactly these keys, in this order."""
        return list(map(self.child, keys, self._complete(keys)))

    def _complete(self, keys: tuple[str, ...]) -> tuple[Any, ...]:
        entries, defaults = self.as_dict(), self.defaults or {}
        for key in keys:
            if key not in entries and key not in defaults:
                raise self.child(key, None).error("is missing. The data is damaged.")
        for key in entries:
            if key not in keys:
                raise self.at(key).error("does not belong there. The data is damaged.")
        return tuple([entries[key] if key in entries else defaults[key] for key in keys])

    def __iter__(self) -> Iterator[Field]:
        return map(self.child, count(), self.as_list())

    def as_pair(self) -> list[Any]:
        items = self.as_list()
        if len(items) != 2:
            raise self.damaged("a list of two")
        return items

    def pair(self) -> tuple[Field, Field]:
        first, second = self.as_pair()
        return self.child(0, first), self.child(1, second)

    @property
    def is_none(self) -> bool:
        return self.value is None

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.damaged("text")
        return self.value

    def one_of(self, *options: str | None) -> Any:
        if not (self.value is None or type(self.value) is str) or self.value not in options:
            raise self.damaged(f"one of {options}")
        return self.value

    def flag(self) -> bool:
        if type(self.value) is not bool:
            raise self.damaged("true or false")
        return self.value

    def amount(self) -> float:
        number = as_amount(self.value)
        if number is None:
            raise self.damaged("a finite number of at least 0")
        return number

    def time(self, remainder: Field) -> int:
        """In ticks, from the two values that `dump_time` gives."""
        ticks, text = to_ticks(self.amount()), remainder.text()
        digits = text.removeprefix("-")
        if not (digits.isascii() and digits.isdigit() and len(digits) < 400):
            raise remainder.damaged("a whole number as text")
        # One that is too large for a rounding error belongs to a time that has been edited.
        return ticks + int(text) if abs(int(text)) <= ticks >> 53 else ticks

    def signed_time(self, remainder: Field) -> int:
        """As `time`, for one that may be below zero."""
        if not (isinstance(self.value, int | float) and self.value < 0):
            return self.time(remainder)
        text = remainder.text()
        opposite = remainder.child("", text[1:] if text.startswith("-") else f"-{text}")
        return -self.child("", -self.value).time(opposite)

    def index(self, length: int) -> int:
        number = self.amount()
        if not number.is_integer() or number >= length:
            raise self.damaged(f"a whole number below {length}")
        return int(number)
