"""Gives an old function a new one's code."""

from collections.abc import Iterator
from contextlib import suppress
from types import CellType, FunctionType
from typing import Any

from .._definition.wrappers import SUSPENDS
from ._journal import Journal

_PARTS = "__code__", "__defaults__", "__kwdefaults__", "__doc__", "__dict__"
_INNER = "__func__", "fget", "fset", "fdel"


def can_update_function(old: FunctionType, new: FunctionType) -> bool:
    """Whether Python allows it. If not, the name is simply bound to the new function."""
    return (
        old.__globals__ is new.__globals__
        and old.__code__.co_freevars == new.__code__.co_freevars
        and not (old.__code__.co_flags ^ new.__code__.co_flags) & SUSPENDS
    )


def update_function(old: FunctionType, new: FunctionType, journal: Journal) -> None:
    for name in _PARTS:
        journal.set(old, name, getattr(new, name))
    journal.on_undo(setattr, old, *_annotations_of(old))
    setattr(old, *_annotations_of(new))
    for cell, source in zip(old.__closure__ or (), new.__closure__ or (), strict=True):
        with suppress(ValueError):  # an empty cell
            journal.set(cell, "cell_contents", source.cell_contents)


def _annotations_of(function: FunctionType) -> tuple[str, object]:
    """The attribute that has them. From Python 3.14, `__annotations__` would evaluate them."""
    name = "__annotate__" if getattr(function, "__annotate__", None) else "__annotations__"
    return name, getattr(function, name)


def redirect_cells(new: type, old: type) -> None:
    """Have `super()` and `__class__` in a new class's methods mean the old class."""
    seen: set[int] = set()
    for member in vars(new).values():
        for cell in _cells_in(member, seen):
            with suppress(ValueError):
                if cell.cell_contents is new:
                    cell.cell_contents = old


def _cells_in(value: Any, seen: set[int]) -> Iterator[CellType]:
    """Those of a method, through whatever decorates it."""
    is_wrapper = callable(value) or hasattr(value.__class__, "__get__")
    if id(value) in seen or isinstance(value, type) or not is_wrapper:
        return
    seen.add(id(value))
    inner: list[object] = [
        getattr(value, name) for name in _INNER if hasattr(value.__class__, name)
    ]
    inner += getattr(value, "__dict__", {}).values()
    for cell in (value.__closure__ or ()) if isinstance(value, FunctionType) else ():
        yield cell
        with suppress(ValueError):
            inner.append(cell.cell_contents)
    for each in inner:
        yield from _cells_in(each, seen)
