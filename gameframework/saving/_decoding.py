"""Makes the game's values again from what `_encoding` wrote, trusting none of it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any

from .._definition.chart import Chart
from .._errors import show
from .._features.countdowns import load_timer
from .._fields import Field, Keys
from ._advice import about_place
from ._by_field import field_names, has_own_asdict
from ._codec import Codec, Entry, UndeclaredMemberError
from ._encoding import MAX_DEPTH, state_classes

_TAGGED = Keys("type", "value")
_COLLECTIONS: Mapping[str, type[Any]] = {"tuple": tuple, "set": set, "frozenset": frozenset}
_FROM_TEXT: Mapping[str, Callable[[str], object]] = {
    "float": float,
    "int": lambda text: int(text, 16),
    "complex": complex,
    "bytes": bytes.fromhex,
    "bytearray": bytearray.fromhex,
}
_CONTENTS: Mapping[str, type] = {
    **dict.fromkeys((*_FROM_TEXT, "state"), str),
    **dict.fromkeys((*_COLLECTIONS, "deque", "dict", "object"), list),
    "timer": dict,
}
_TYPES = tuple(_CONTENTS)


class Decoder:
    __slots__ = ("_aliases_read", "_chart", "_codec", "_renamed", "_whole")

    def __init__(
        self, codec: Codec, chart: Chart | None, renamed: Mapping[str, str | None], whole: Field
    ) -> None:
        self._codec = codec
        self._chart = chart
        self._renamed = renamed
        self._whole = whole
        self._aliases_read = 0  # of enum members

    def decode(
        self, holder: Field, step: str | int | tuple[str], value: Any, depth: int = 0
    ) -> object:
        """Decode the value that is at `step` in `holder`."""
        cls: type = type(value)  # pyright: ignore[reportUnknownVariableType]
        if cls is int or cls is str or value is None or cls is bool:
            return value
        if cls is float:  # whole floats are tagged, so a bare one is an int that a tool rewrote
            return int(value) if value.is_integer() else value
        field = Field(value, step, holder.who, None, holder)
        if depth >= MAX_DEPTH:
            raise field.error(f"is nested over {MAX_DEPTH} deep. The data is damaged.")
        if cls is list:
            return self._decode_all(field, depth + 1)
        if cls is dict and "type" not in value and "value" not in value:
            raise field.damaged('a dict in the form {"type": "dict", "value": [[key, value], ...]}')
        name, content = field.values(_TAGGED)
        if type(name) is not str or name not in _TYPES:
            raise field.at("type").damaged(f"one of {_TYPES}")
        if name == "object":
            return self._decode_object(field.at("value"), depth + 1)
        try:
            if name in _FROM_TEXT:
                text = content if type(content) is str else field.at("value").text()
                return _FROM_TEXT[name](text)
            return self._decode_holder(name, field.at("value"), depth + 1)
        except (TypeError, ValueError, OverflowError):  # such as a list for a key
            raise field.at("value").damaged(f"the content of a {name}") from None

    def _decode_all(self, field: Field, depth: int) -> list[object]:
        return [self.decode(field, at, item, depth) for at, item in enumerate(field.as_list())]

    def _decode_holder(self, name: str, content: Field, depth: int) -> object:
        if name in _COLLECTIONS:
            return _COLLECTIONS[name](self._decode_all(content, depth))
        if name == "dict":
            return self._decode_dict(content, depth)
        if name == "timer":
            return load_timer(*content.record("name", "seconds", "repeat"))
        if name == "deque":
            items, limit = content.pair()
            values = self._decode_all(items, depth)
            maxlen = self.decode(content, 1, limit.value, depth)
            if maxlen is None or (type(maxlen) is int and maxlen >= len(values)):
                return deque(values, maxlen)
            raise limit.damaged(f"a limit of at least {len(values)}")
        classes = state_classes(self._chart, self._renamed.get(content.text(), content.text()))
        if len(classes) != 1:
            raise content.error(
                f"names {content.value!r}, which is not a state here. "
                "In `renamed`, map it to the name of a state, not to None."
            )
        return classes.pop()

    def _decode_dict(self, content: Field, depth: int) -> dict[object, object]:
        decoded: dict[object, object] = {}
        with_alias: set[object] = set()
        for pair in content:
            key, item = pair.as_pair()
            before = self._aliases_read
            key = self.decode(pair, 0, key, depth)
            if self._aliases_read > before:
                with_alias.add(key)
            # With no alias, equal keys may be intended, as when `load` gives None for lost ids.
            if key in with_alias and key in decoded:
                raise pair.error(
                    f"has the key {show(key)}, as an earlier entry has, so one would be lost. In "
                    "place of an enum alias, keep the old member and merge the two after loading."
                )
            decoded[key] = self.decode(pair, 1, item, depth)
        return decoded

    def _decode_object(self, content: Field, depth: int) -> object:
        name, dumped = content.pair()
        entry = self._codec._by_name.get(name.text())
        if entry is None:
            raise name.error(
                f"names the class {show(name.value)}, which is not registered. "
                "Pass restore the same codec= as snapshot. If you renamed the class, register it "
                f"with name={show(name.value)}." + self._advice(name)
            )
        if entry.has_room_for is None:
            if _is_by_field(dumped):
                raise dumped.error(
                    f"has fields, but {entry.name} is not saved by its fields now. If it was "
                    "before, give it another name=, and register a dataclass with "
                    f'name="{entry.name}" for old saves. Convert its instances after loading. '
                    "Otherwise the data is damaged."
                )
            data = self.decode(content, 1, dumped.value, depth)
        elif _is_by_field(dumped) or self._has_fields_like_a_tag(dumped, entry):
            data = {
                key: self.decode(dumped, key, each, depth)
                for key, each in dumped.as_dict().items()
                if entry.has_room_for(key)  # or else it was dropped from the class since the save
            }
        else:
            raise dumped.error(
                f"has no fields, but {entry.name} is saved by its fields now. If it was an enum or "
                "had a dump, give it another name=, and for old saves register another class with "
                f'name="{entry.name}" and a load that reads them. Otherwise the data is damaged.'
            )
        try:
            loaded = entry.load(data)
        except UndeclaredMemberError as error:
            raise dumped.error(f"{error}{self._advice(dumped)}") from error
        except Exception as error:
            advice = self._advice(dumped)
            raise dumped.error(f"cannot be loaded as {entry.name}: {error!r}.{advice}") from error
        if isinstance(loaded, Enum) and type(data) is str and data != loaded._name_:
            self._aliases_read += data in type(loaded).__members__
        return loaded

    def _has_fields_like_a_tag(self, dumped: Field, entry: Entry) -> bool:
        """Whether data that looks like a tagged value is the two fields "type" and "value"."""
        if not isinstance(dumped.value, dict):
            return False
        name, content = dumped.values(_TAGGED)
        if type(content) is not _CONTENTS[name]:
            return True
        cls = next(cls for cls, each in self._codec._by_class.items() if each is entry)
        names, tag = field_names(cls), set(_TAGGED.names)
        # With fewer fields, either key may be an attribute that is not a field.
        return names >= tag or names <= tag or has_own_asdict(cls)

    def _advice(self, field: Field) -> str:
        return about_place(self._whole.at("machine"), field.place) if self._chart else ""


def _is_by_field(dumped: Field) -> bool:
    """Whether it is a dict, and not one that stands for a value. Fields may have any names."""
    data: Any = dumped.value
    if not isinstance(dumped.value, dict):
        return False
    return len(data) != _TAGGED.count or "value" not in data or data.get("type") not in _TYPES
