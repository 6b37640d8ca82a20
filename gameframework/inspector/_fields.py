"""The fields of a machine's states, blackboards and owner, a level at a time.

No property is read. The page names a field by its path of keys, each of which must be one that
was listed, so it can reach nothing that it is not shown.
"""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from functools import partial
from itertools import islice
from operator import setitem
from types import FunctionType, MappingProxyType, MemberDescriptorType, ModuleType
from typing import Any, NamedTuple, cast

from .._blackboard import Blackboard
from .._definition.chart import Node
from .._definition.names import is_library_module, module_of
from .._definition.signatures import annotations_of
from .._definition.state import FsmState
from .._fsm import Fsm
from .._hosting.module import GameFrameworkModule
from .._mappings import FROZENDICT
from .._runtime import view
from ..diagram._annotations import classes_named_by
from ._inputs import Input, InputError, input_for_value
from ._jobs import Job
from ._values import Describer, clip

MAX_FIELDS = 100

Path = tuple[str, ...]

_STATE_SETTINGS = frozenset(annotations_of(FsmState))  # read from the class, and only once
_CLOSED = type, ModuleType, FunctionType, Enum, str, int, float
# pygame's classes keep their numbers where Python cannot list them.
_PYGAME_FIELDS = {
    "Vector2": "x y",
    "Vector3": "x y z",
    "Rect": "x y width height",
    "FRect": "x y width height",
    "Color": "r g b a",
}


class Field(NamedTuple):
    key: str
    name: str
    value: object
    write: Callable[[object], object] | None = None
    may_be_float: bool = False

    def input(self) -> tuple[Input, str] | None:
        return None if self.write is None else input_for_value(self.value, self.may_be_float)


def key_of(node: Node) -> str:
    """Made of names, not places, so that a reload cannot hand it to another state."""
    return "".join(f"/{step.chart.slot}/{step.chart.keys[step.cls]}" for step in node.path)


def roots_of(fsm: Fsm[Any]) -> list[tuple[Field, str]]:
    """The objects whose fields are shown, each with a note. Those that come and go are last."""
    roots = [(Field("owner", type(fsm.owner).__name__, fsm.owner), "owner")]
    board, depth = view.blackboard_of(fsm), 0
    while board is not None:
        note = "" if not depth else "shared" if depth == 1 else f"shared, {depth} levels up"
        roots.append((Field(f"board_{depth}", "Blackboard", board), note))
        board, depth = board.parent, depth + 1
    for node, is_covered in view.entered_nodes(fsm).items():
        state = Field(key_of(node), node.traits.name, view.instance_of(fsm, node))
        roots.append((state, "covered state" if is_covered else "state"))
    return roots


def find_field(fsm: Fsm[Any], path: Path) -> tuple[Field, str]:
    """The field at a path, and a name for it such as `Guard.bag[0]`."""
    fields, field, name = [root for root, _ in roots_of(fsm)], None, ""
    for key in path:
        field = next((each for each in fields if each.key == key), None)
        if field is None:
            break
        name += field.name if not name else key if len(key) < 60 else f"[{field.name}]"
        fields = _first_fields(field.value, MAX_FIELDS)
    if field is None:
        raise InputError("That field is no longer there.", "value")
    return field, name


def read_fields(
    describer: Describer, holder: object, path: Path, opened: frozenset[Path]
) -> Job[dict[str, object]]:
    found = _first_fields(holder, MAX_FIELDS + 1)
    rows: list[dict[str, object]] = []
    for field in found[:MAX_FIELDS]:
        editable = field.input()
        can_open = bool(_first_fields(field.value, 1))
        row: dict[str, object] = {
            "key": field.key,
            "name": clip(field.name),
            "value": describer.describe(field.value),
            "input": editable and editable[0].for_page() | {"text": editable[1]},
            "canOpen": can_open,
        }
        yield
        if can_open and (inner := (*path, field.key)) in opened:
            row |= yield from read_fields(describer, field.value, inner, opened)
        rows.append(row)
    return {"fields": rows, "hasMore": len(found) > MAX_FIELDS}


def _first_fields(value: object, count: int) -> list[Field]:
    try:
        return list(islice(_fields_of(value), count))
    except Exception:  # a broken container stays closed, and its repr says what is wrong
        return []


def _fields_of(value: Any) -> Iterator[Field]:
    cls = type(cast("object", value))  # not isinstance, which would ask a proxy
    if cls is Blackboard:
        for name, item in value._values.items():
            yield Field(f"[{name!r}]", name, item, partial(setitem, value, name))
    elif issubclass(cls, (dict, MappingProxyType, *FROZENDICT)):
        yield from _items_of(value)
    elif hasattr(cls, "_fields") and issubclass(cls, tuple):
        yield from map(Field, (f".{name}" for name in value._fields), value._fields, value)
    elif issubclass(cls, list | deque | tuple | set | frozenset):
        is_mutable = issubclass(cls, list | deque)
        for index, item in enumerate(cast("Sequence[object]", value)):
            write = partial(setitem, value, index) if is_mutable else None
            yield Field(f"[{index}]", str(index), item, write)
    elif not (issubclass(cls, _CLOSED) or _is_ours(cls)):
        is_frozen = getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)
        for name, item in _attributes_of(value):
            write = None if is_frozen else partial(setattr, value, name)
            yield Field(f".{name}", name, item, write, type(item) is int and _is_float(cls, name))


def _items_of(table: Mapping[object, object]) -> Iterator[Field]:
    for index, (key, item) in enumerate(table.items()):
        if _is_literal(key):
            step, name = f"[{key!r}]", str(key) if isinstance(key, Enum) else repr(key)
        else:  # it has no text that is sure to be its own
            step, name = f"[{id(key):#x}]", f"{type(key).__name__} {index}"
        write = partial(setitem, table, key) if isinstance(table, dict) else None
        yield Field(step, name, item, write)


def _is_literal(key: object) -> bool:
    parts = cast("tuple[object, ...]", key) if type(key) is tuple else (key,)
    return len(parts) <= 4 and all(part is None or input_for_value(part) for part in parts)


def _attributes_of(value: object) -> Iterator[tuple[str, object]]:
    """Its own attributes, and then the plain values that its classes give it."""
    cls = type(value)
    seen: set[str] = set()
    is_module = issubclass(cls, GameFrameworkModule)  # whose private fields are the library's
    for name, item in _all_attributes_of(value):
        is_hidden = name.startswith(("__", "_abc_")) or (is_module and name.startswith("_"))
        is_setting = name in _STATE_SETTINGS and issubclass(cls, FsmState)
        if not (is_hidden or is_setting or name in seen):
            seen.add(name)
            yield name, item


def _all_attributes_of(value: object) -> Iterator[tuple[str, object]]:
    bases = [base for base in type(value).__mro__[:-1] if not _is_ours(base)]
    if type(value).__dictoffset__:
        own: Mapping[object, object] = object.__getattribute__(value, "__dict__")
        yield from ((name, item) for name, item in own.items() if isinstance(name, str))
    for base in bases:
        if module_of(base).partition(".")[0] == "pygame":
            for name in _PYGAME_FIELDS.get(base.__name__, "").split():
                yield name, vars(base)[name].__get__(value)
            continue
        # A copy: from Python 3.14, reading a class's annotations adds to its dict.
        for name, member in list(vars(base).items()):
            if type(member) is MemberDescriptorType and "__slots__" in vars(base):
                with suppress(AttributeError):  # the slot is empty
                    yield name, member.__get__(value)
            elif not (name[:1] == "_" or _is_behaviour(member)):
                yield name, member


def _is_behaviour(member: object) -> bool:
    return hasattr(type(member), "__get__") or callable(member)


def _is_ours(cls: type) -> bool:
    return is_library_module(module_of(cls))


def _is_float(cls: type, name: str) -> bool:
    """Whether a field is declared as a float, though it may hold a whole number now."""
    for base in cls.__mro__:
        if name in (annotations := annotations_of(base)):
            module = sys.modules.get(module_of(base))
            return float in classes_named_by(annotations[name], vars(module) if module else {})
    return False
