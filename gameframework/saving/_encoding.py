"""The game's values as JSON, with their types.

None, booleans, text, lists and most numbers stand as they are. Anything else is a dict with a
"type" and a "value", so that it survives an editor that sorts keys or writes 2.0 as 2.
"""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Callable
from math import inf
from typing import Any

from .._definition.chart import Chart
from .._definition.timer import Timer
from .._errors import SnapshotError, show
from .._fsm import Fsm, _ReleasedFsm
from ._advice import how_to_save
from ._codec import Codec, UndeclaredMemberError

MAX_DEPTH = 100
_LARGEST_EXACT_INT = 2**53  # beyond it, JSON tools round


class _UnsavableError(Exception):
    """Gathers the place of a fault on the way out, so that saving spends nothing on places."""

    def __init__(self, value: object, problem: str, *, unknown: type | None = None) -> None:
        self.value = value
        self.problem = problem
        self.unknown = unknown  # the class to give advice on, which depends on its place
        # From the inside out: each holder, and the words before and after its own place.
        self.trail: list[tuple[object, str, str]] = []

    def explain(self, place: str) -> tuple[str, str]:
        """The place and the problem. The first value that is inside itself comes before both."""
        outer: set[int] = set()
        for holder, before, after in [*self.trail[::-1], (self.value, "", "")]:
            if id(holder) in outer:
                return place, "holds itself. Save an id in its place, with on_save or dump=."
            outer.add(id(holder))
            place = f"{before}{place}{after}"
        return place[:200] if len(self.trail) >= MAX_DEPTH else place, self.problem


class Encoder:
    """`who` names what is being saved. It is called only for an error."""

    __slots__ = ("_chart", "_codec", "_who")

    def __init__(self, codec: Codec, chart: Chart | None, who: Callable[[], str]) -> None:
        self._codec = codec
        self._chart = chart
        self._who = who

    def encode(self, value: object, place: str, *words: object) -> object:
        """`words` are formatted into `place`, if there is a fault to report."""
        try:
            return self._encode(value, 0)
        except _UnsavableError as fault:
            raise self._error(fault, place.format(*words) if words else place) from fault.__cause__

    def encode_attributes(self, state: str, values: dict[str, object]) -> None:
        """Replace each of a state's values. These alone can be left out with `on_save`."""
        for name, value in values.items():
            try:
                values[name] = self._encode(value, 0)
            except _UnsavableError as fault:
                raise self._error(fault, f"{state}.{name}", has_on_save=True) from fault.__cause__

    def encode_slots(self, slots: dict[str, object]) -> list[object]:
        """A blackboard's, as pairs."""
        pairs: list[object] = []
        for key, value in slots.items():
            name = key if type(key) is str else str.__str__(key)  # it may be a StrEnum
            try:
                pairs.append([name, self._encode(value, 0)])
            except _UnsavableError as fault:
                raise self._error(fault, f"blackboard[{key!r}]") from fault.__cause__
        return pairs

    def _error(
        self, fault: _UnsavableError, place: str, has_on_save: bool = False
    ) -> SnapshotError:
        if (cls := fault.unknown) is not None:
            fault.problem += how_to_save(fault.value, cls, self._codec._by_class, has_on_save)
        place, problem = fault.explain(place)
        return SnapshotError(f"{self._who()}: cannot be saved, as {place} {problem}", place)

    def _encode(self, value: Any, depth: int) -> object:
        cls: type = type(value)  # pyright: ignore[reportUnknownVariableType]
        if cls is int:
            if -_LARGEST_EXACT_INT <= value <= _LARGEST_EXACT_INT:
                return value
        elif cls is float:
            if not value.is_integer() and -inf < value < inf:
                return value
        elif cls is str or value is None or cls is bool:
            return value
        if depth >= MAX_DEPTH:
            raise _UnsavableError(value, f"is nested over {MAX_DEPTH} deep. Flatten it.")
        if cls is list:
            return self._encode_all(value, depth + 1)
        if cls is float:
            return {"type": "float", "value": repr(value)}
        kind, content = self._encode_tagged(value, cls, depth + 1)
        return {"type": kind, "value": content}

    def _encode_all(self, values: Any, depth: int) -> list[object]:
        encoded: list[object] = []
        try:
            for item in values:
                encoded.append(self._encode(item, depth))
        except _UnsavableError as fault:
            fault.trail.append((values, "", f"[{len(encoded)}]"))
            raise
        return encoded

    def _encode_part(self, holder: object, part: object, depth: int, after: str = "") -> object:
        try:
            return self._encode(part, depth)
        except _UnsavableError as fault:
            fault.trail.append((holder, "", after))
            raise

    def _encode_tagged(self, value: Any, cls: type, depth: int) -> tuple[str, object]:
        if cls in self._codec._by_class:
            return "object", self._encode_object(value, cls, depth)
        if cls is tuple:
            return "tuple", self._encode_all(value, depth)
        if cls is dict:
            return "dict", self._encode_dict(value, depth)
        if cls is complex:
            return "complex", repr(value)
        if cls is int:
            return "int", hex(value)
        if cls in (bytes, bytearray):
            return cls.__name__, value.hex()
        if cls in (set, frozenset):  # sorted, so that equal machines give equal snapshots
            return cls.__name__, sorted(self._encode_all(value, depth), key=json.dumps)
        if cls is Timer:
            return "timer", {"name": value.name, "seconds": value.seconds, "repeat": value.repeat}
        if cls is deque:
            limit = self._encode_part(value, value.maxlen, depth)
            return "deque", [self._encode_all(value, depth), limit]
        if cls is _ReleasedFsm:  # to the game, a destroyed machine is still an Fsm
            return self._encode_tagged(value, Fsm, depth)
        for node in self._chart.walk() if self._chart and isinstance(value, type) else ():
            if node.cls is value and state_classes(self._chart, node.traits.name) == {value}:
                return "state", node.traits.name
        raise _UnsavableError(
            value,
            f"is {show(value)}, of type {cls.__name__}, which a snapshot cannot hold. ",
            unknown=cls,
        )

    def _encode_dict(self, value: dict[object, object], depth: int) -> list[list[object]]:
        pairs: list[list[object]] = []
        for key, item in value.items():
            pair: list[object] = []
            try:
                pair.append(self._encode(key, depth))
                pair.append(self._encode(item, depth))
            except _UnsavableError as fault:
                before, after = ("", f"[{show(key)}]") if pair else ("a key of ", "")
                fault.trail.append((value, before, after))
                raise
            pairs.append(pair)
        return pairs

    def _encode_object(self, value: object, cls: type, depth: int) -> list[object]:
        entry = self._codec._by_class[cls]
        try:
            dumped: Any = entry.dump(value)
        except UndeclaredMemberError as error:
            raise _UnsavableError(value, str(error)) from None
        except Exception as error:
            raise _UnsavableError(value, f"made the codec's dump raise {error!r}.") from error
        if entry.has_room_for is None:
            return [entry.name, self._encode_part(value, dumped, depth)]
        return [
            entry.name,
            {key: self._encode_part(value, it, depth, f".{key}") for key, it in dumped.items()},
        ]


def state_classes(chart: Chart | None, name: str | None) -> set[type]:
    return {node.cls for node in (chart.walk() if chart else ()) if node.traits.name == name}
