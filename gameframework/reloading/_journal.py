"""An undo log, so that a reload which fails leaves no trace."""

from collections.abc import Callable
from functools import partial
from typing import Any

from .._errors import call_each


class Journal:
    def __init__(self) -> None:
        self._undo_steps: list[Callable[[], object]] = []

    def on_undo(self, function: Callable[..., object], *args: object) -> None:
        self._undo_steps.append(partial(function, *args))

    def set(self, target: object, name: str, value: object) -> None:
        self.on_undo(setattr, target, name, getattr(target, name))
        setattr(target, name, value)

    def save_dict(self, values: dict[Any, Any]) -> None:
        self.on_undo(_refill, values, dict(values))

    def undo(self) -> None:
        call_each(reversed(self._undo_steps))


def _refill(values: dict[Any, Any], saved: dict[Any, Any]) -> None:
    values.clear()
    values.update(saved)
