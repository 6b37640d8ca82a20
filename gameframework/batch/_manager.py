"""`BatchManager`: the module that updates batches."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeVar

from .._errors import GameFrameworkError, call_each, show
from .._hosting.module import GameFrameworkModule
from .._seconds import check_deltas
from ._batch import FsmBatch
from ._calls import refusal
from ._update import run_frame

T = TypeVar("T")


class BatchManager(GameFrameworkModule):
    """Updates batches in the order that they were added. It works alone or as a module."""

    priority = 1

    paused: bool = False
    """While true, `update` does nothing. Explicit changes of state still work."""

    _batches: tuple[FsmBatch[Any], ...] = ()  # never edited in place: a frame may be reading it
    _is_updating = False
    _is_shut_down = False

    def add(self, batch: FsmBatch[T], /) -> FsmBatch[T]:
        """Host a batch, and return it. Its first update is in the next frame."""
        self._check_batch(batch, "add")
        if self._is_shut_down:
            raise self._refusal("it is shut down and takes no more batches. Make a new manager.")
        batch._check_open("be added to a manager")
        if batch._manager is not None:
            raise refusal(batch, "it already has a manager. Remove it from that one first.")
        batch._manager = self
        self._batches += (batch,)
        return batch

    def remove(self, batch: FsmBatch[object], /) -> bool:
        """Stop updating a batch, which keeps its rows. Return whether this manager had it."""
        self._check_batch(batch, "remove")
        if batch._manager is not self:
            return False
        batch._manager = None
        self._batches = tuple(each for each in self._batches if each is not batch)
        return True

    @property
    def count(self) -> int:
        """How many batches it has."""
        return len(self._batches)

    def __len__(self) -> int:
        return len(self._batches)

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[FsmBatch[object]]:
        """Go through the batches that it has now, skipping those removed on the way."""
        return (batch for batch in self._batches if batch._manager is self)

    def update(self, dt: float, real_dt: float | None = None) -> None:
        """Run one frame in each batch. A hook's error ends the frame."""
        dt, real_dt = check_deltas(dt, real_dt, type(self).__name__)
        if self._is_updating:
            raise self._refusal(
                "update was called from inside its own frame. Call it only from the game's loop."
            )
        if self.paused:
            return
        self._is_updating = True
        try:
            for batch in self:
                run_frame(batch, dt, real_dt)
        finally:
            self._is_updating = False

    @property
    def is_shut_down(self) -> bool:
        """Whether `shutdown` has been called."""
        return self._is_shut_down

    def shutdown(self) -> None:
        """Shut down every batch, in order, and then raise what any hook raised."""
        self._is_shut_down = True
        call_each(batch.shutdown for batch in self)

    def _check_batch(self, batch: object, method: str) -> None:
        if not isinstance(batch, FsmBatch):
            raise self._refusal(f"{method} got {show(batch)}. Pass an FsmBatch.")

    def _refusal(self, problem: str) -> GameFrameworkError:
        return GameFrameworkError(f"{type(self).__name__}: {problem}")
