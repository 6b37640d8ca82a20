"""Numbers by which the page refers to things in the game."""

from collections import OrderedDict
from itertools import count
from typing import Generic, TypeVar
from weakref import ref

T = TypeVar("T")

_LIMIT = 5_000


class Handles(Generic[T]):
    """Holds weakly, never reuses a number, and forgets the one that was used longest ago."""

    def __init__(self) -> None:
        self._references: OrderedDict[int, ref[T]] = OrderedDict()
        self._numbers: dict[ref[T], int] = {}
        self._serials = count(1)

    def number_of(self, thing: T) -> int:
        reference = ref(thing)
        number = self._numbers.get(reference)
        if number is None:
            number = self._numbers[reference] = next(self._serials)
            self._references[number] = reference
            if len(self._references) > _LIMIT:
                del self._numbers[self._references.popitem(last=False)[1]]
        self._references.move_to_end(number)
        return number

    def clear(self) -> None:
        self._references.clear()
        self._numbers.clear()

    def find(self, number: int) -> ref[T] | None:
        if number in self._references:
            self._references.move_to_end(number)
        return self._references.get(number)
