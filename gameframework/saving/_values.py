"""The game's values as JSON, and back, with their types.

None, booleans, text, lists and most numbers stand as they are. Anything else is a dict with a
"type" and a "value", so that it survives an editor that sorts keys or writes 2.0 as 2.
"""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Callable, Mapping
from math import isfinite
from typing import Any

from .._definition.chart import Chart
from .._errors import SnapshotError, show
from .._machine.records.fields import Field
from ._advice import about_place, how_to_save
from ._codec import Codec

MAX_DEPTH = 100
_EXACT_INTS = range(-(2**53), 2**53 + 1)  # beyond these, JSON tools round
_COLLECTIONS: Mapping[str, type[Any]] = {"tuple": tuple, "set": set, "frozenset": frozenset}
_FROM_TEXT: Mapping[str, Callable[[str], object]] = {
    "float": float,
    "int": lambda text: int(text, 16),
    "complex": complex,
    "bytes": bytes.fromhex,
    "bytearray": bytearray.fromhex,
}


class Encoder:
    def __init__(self, codec: Codec, chart: Chart, who: str) -> None:
        self._codec = codec
        self._chart = chart
        self._who = who
        self._within: list[object] = []

    def encode(self, value: Any, place: str) -> object:
        cls: type = type(value)  # pyright: ignore[reportUnknownVariableType]
        if value is None or cls in (bool, str) or (cls is int and value in _EXACT_INTS):
            return value
        if cls is float and isfinite(value) and not value.is_integer():
            return value
        if any(value is outer for outer in self._within):
            raise self._error(
                place, "holds itself. Save an id in its place, with on_save or dump=."
            )
        if len(self._within) >= MAX_DEPTH:
            raise self._error(place[:200], f"is nested over {MAX_DEPTH} deep. Flatten it.")
        self._within.append(value)
        try:
            if cls is list:
                return self._encode_all(value, place)
            kind, content = self._encode_tagged(value, cls, place)
            return {"type": kind, "value": content}
        finally:
            self._within.pop()

    def _encode_all(self, values: Any, place: str) -> list[object]:
        return [self.encode(item, f"{place}[{at}]") for at, item in enumerate(values)]

    def _encode_tagged(self, value: Any, cls: type, place: str) -> tuple[str, object]:
        if cls in self._codec._by_class:
            return "object", self._encode_object(value, cls, place)
        if cls in (float, complex):
            return cls.__name__, repr(value)
        if cls is int:
            return "int", hex(value)
        if cls in (bytes, bytearray):
            return cls.__name__, value.hex()
        if cls is tuple:
            return "tuple", self._encode_all(value, place)
        if cls in (set, frozenset):  # sorted, so that equal machines give equal snapshots
            return cls.__name__, sorted(self._encode_all(value, place), key=json.dumps)
        if cls is deque:
            return "deque", [self._encode_all(value, place), value.maxlen]
        if cls is dict:
            return "dict", [
                [self.encode(key, f"a key of {place}"), self.encode(item, f"{place}[{show(key)}]")]
                for key, item in value.items()
            ]
        for node in self._chart.walk() if isinstance(value, type) else ():
            if node.cls is value and _state_classes(self._chart, node.traits.name) == {value}:
                return "state", node.traits.name
        raise self._error(
            place,
            f"is {show(value)}, of type {cls.__name__}, which a snapshot cannot hold. "
            + how_to_save(value, self._codec._by_class),
        )

    def _encode_object(self, value: object, cls: type, place: str) -> list[object]:
        entry = self._codec._by_class[cls]
        try:
            dumped: Any = entry.dump(value)
        except Exception as error:
            raise self._error(place, f"made the codec's dump raise {error!r}.") from error
        if not entry.has_fields:
            return [entry.name, self.encode(dumped, place)]
        return [
            entry.name,
            {key: self.encode(each, f"{place}.{key}") for key, each in dumped.items()},
        ]

    def _error(self, place: str, problem: str) -> SnapshotError:
        return SnapshotError(f"{self._who}: cannot be saved, as {place} {problem}", place)


class Decoder:
    def __init__(
        self, codec: Codec, chart: Chart, renamed: Mapping[str, str | None], machine: Field
    ) -> None:
        self._machine = machine
        self._codec = codec
        self._chart = chart
        self._renamed = renamed

    def decode(self, field: Field, depth: int = 0) -> object:
        value = field.value
        if type(value) is float and value.is_integer():
            return int(value)  # whole floats are tagged, so this is an int that a tool rewrote
        if value is None or type(value) in (bool, str, int, float):
            return value
        if depth >= MAX_DEPTH:
            raise field.error(f"is nested over {MAX_DEPTH} deep. The data is damaged.")
        if type(value) is list:
            return self._decode_all(field, depth)
        kind, content = field.record("type", "value")
        name = kind.one_of(*_FROM_TEXT, *_COLLECTIONS, "deque", "dict", "state", "object")
        if name == "object":
            return self._decode_object(content, depth)
        try:
            return self._decode_tagged(name, content, depth)
        except (TypeError, ValueError, OverflowError):  # such as a list for a key
            raise content.damaged(f"the content of a {name}") from None

    def _decode_all(self, field: Field, depth: int) -> list[object]:
        return [self.decode(item, depth + 1) for item in field]

    def _decode_tagged(self, name: str, content: Field, depth: int) -> object:
        if name in _FROM_TEXT:
            return _FROM_TEXT[name](content.text())
        if name in _COLLECTIONS:
            return _COLLECTIONS[name](self._decode_all(content, depth))
        if name == "deque":
            items, limit = content.pair()
            values = self._decode_all(items, depth)
            if not limit.is_none and limit.index(2**53) < len(values):
                raise limit.damaged(f"a limit of at least {len(values)}")
            return deque(values, None if limit.is_none else limit.index(2**53))
        if name == "dict":
            return {
                self.decode(key, depth + 1): self.decode(item, depth + 1)
                for key, item in map(Field.pair, content)
            }
        classes = _state_classes(self._chart, self._renamed.get(content.text(), content.text()))
        if len(classes) != 1:
            raise content.error(
                f"names {content.value!r}, which is not a state here. See `renamed`."
            )
        return classes.pop()

    def _decode_object(self, content: Field, depth: int) -> object:
        name, dumped = content.pair()
        entry = self._codec._by_name.get(name.text())
        if entry is None:
            raise name.error(
                f"names the class {show(name.value)}, which is not registered. "
                "Pass restore the same codec= as snapshot." + about_place(self._machine, name.place)
            )
        if entry.has_fields:
            data = {key: self.decode(each, depth + 1) for key, each in dumped.entries().items()}
        else:
            data = self.decode(dumped, depth + 1)
        try:
            return entry.load(data)
        except Exception as error:
            advice = about_place(self._machine, dumped.place)
            raise dumped.error(f"cannot be loaded as {entry.name}: {error!r}.{advice}") from error


def _state_classes(chart: Chart, name: str | None) -> set[type]:
    return {node.cls for node in chart.walk() if node.traits.name == name}
