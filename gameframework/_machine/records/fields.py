"""Reads untrusted data, so that every complaint names its place."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..._errors import GameFrameworkError, SnapshotError, show
from ..._seconds import check_amount


class Field:
    """A value, and where in a snapshot it is."""

    __slots__ = ("place", "value", "who")

    def __init__(self, value: object, place: str, who: str) -> None:
        self.value: Any = value
        self.place = place
        self.who = who

    def error(self, problem: str) -> SnapshotError:
        place = self.place if len(self.place) < 200 else f"{self.place[:120]}...{self.place[-60:]}"
        return SnapshotError(f"{self.who}: {place} {problem}", self.place)

    def damaged(self, expected: str) -> SnapshotError:
        return self.error(
            f"is {show(self.value)}, where {expected} should be. The data is damaged: mend it, "
            "or load another save."
        )

    def child(self, step: str, value: object) -> Field:
        return Field(value, self.place + step, self.who)

    def entries(self) -> dict[str, Field]:
        entries = self.value
        if not isinstance(self.value, dict):
            raise self.damaged("a dict")
        if any(not isinstance(key, str) for key in entries):
            raise self.damaged("a dict with text for keys")
        return {key: self.child(f".{key}", value) for key, value in entries.items()}

    def record(self, *keys: str) -> list[Field]:
        """The fields of a dict that has exactly these keys, in this order."""
        entries = self.entries()
        for key in keys:
            if key not in entries:
                raise self.child(f".{key}", None).error("is missing. The data is damaged.")
        for key, field in entries.items():
            if key not in keys:
                raise field.error("does not belong there. The data is damaged.")
        return [entries[key] for key in keys]

    def __iter__(self) -> Iterator[Field]:
        items = self.value
        if type(self.value) is not list:
            raise self.damaged("a list")
        return (self.child(f"[{at}]", item) for at, item in enumerate(items))

    def pair(self) -> tuple[Field, Field]:
        items = list(self)
        if len(items) != 2:
            raise self.damaged("a list of two")
        return items[0], items[1]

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
        try:
            return check_amount(self.value, self.place, self.who)
        except GameFrameworkError:
            raise self.damaged("a finite number of at least 0") from None

    def index(self, count: int) -> int:
        number = self.amount()
        if not number.is_integer() or number >= count:
            raise self.damaged(f"a whole number below {count}")
        return int(number)
