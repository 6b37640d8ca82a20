"""The base classes of batches and their manager, for code that must not import NumPy."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from .._fields import Field
from .._serialization.format import Decode, Encode
from .module import GameFrameworkModule


class Batch:
    """The base of `FsmBatch`, which gives these methods their bodies."""

    __slots__ = ()

    _label: str
    _manager: Any
    _owner: Any

    @property
    def _is_in_hook(self) -> bool:
        raise NotImplementedError

    @property
    def _state_instances(self) -> tuple[object, ...]:
        raise NotImplementedError

    def _check_open(self, action: str) -> None:
        raise NotImplementedError

    def _dump(self, encode: Encode) -> dict[str, object]:
        """The batch's record in a snapshot."""
        raise NotImplementedError

    def _load(self, field: Field, decode: Decode, renamed: Mapping[str, str | None]) -> None:
        """Check the whole of such a record, and only then load it."""
        raise NotImplementedError

    def _capture(self) -> Callable[[], None]:
        """Return a function that restores the batch, except for its states' attributes."""
        raise NotImplementedError

    def _discard(self) -> None:
        """Shut down, without calling a hook or telling the manager."""
        raise NotImplementedError


class BatchHost(GameFrameworkModule):
    """The base of `BatchManager`, with its fields."""

    _batches: tuple[Any, ...] = ()  # never edited in place: a frame may be reading it
    _is_updating: object = False
    _is_shut_down = False
