"""`BatchManager`: the module that updates batches."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeVar

from .._errors import GameFrameworkError, call_each, show
from .._flags import check_pause
from .._hosting.batches import BatchHost
from .._hosting.settings import warn_if_misplaced
from .._pickling import UPDATING
from .._seconds import check_deltas
from ._batch import FsmBatch
from ._calls import usage_error
from ._update import run_frame

T = TypeVar("T")


class BatchManager(BatchHost):
    """Updates batches in the order that they were added. It works alone or as a module."""

    priority = 1

    paused: bool = False
    """While true, `update` does nothing. Explicit changes of state still work."""

    if not TYPE_CHECKING:  # or checkers would allow any attribute

        def __setattr__(self, name: str, value: object) -> None:
            # Not a property: a subclass may give it a default, and pickles hold it by this name.
            if name == "paused":
                value = check_pause(value, type(self).__name__)
            warn_if_misplaced(type(self), name)
            super().__setattr__(name, value)

    def add(self, batch: FsmBatch[T], /) -> FsmBatch[T]:
        """Manage a batch, and return it. Its first update is in the next frame.

        Raises:
            GameFrameworkError: The argument is not an `FsmBatch` or already has a manager, or the
                batch or the manager is shut down.
        """
        self._check_batch(batch, "add")
        if self._is_shut_down:
            raise self._usage_error(
                "it is shut down and takes no more batches. Make a new manager. To empty one and "
                "go on using it, shut down only its batches."
            )
        batch._check_open("be added to a manager")
        if batch._manager is not None:
            raise usage_error(batch, "it already has a manager. Remove it from that one first.")
        batch._manager = self
        self._batches += (batch,)
        return batch

    def remove(self, batch: FsmBatch[object], /) -> bool:
        """Stop updating a batch, which keeps its rows. Return whether this manager had it.

        Raises:
            GameFrameworkError: The argument is not an `FsmBatch`.
        """
        self._check_batch(batch, "remove")
        if batch._manager is not self:
            return False
        others = tuple(each for each in self._batches if each is not batch)
        batch._manager, self._batches = None, others
        return True

    @property
    def count(self) -> int:
        """The number of batches in the manager."""
        return len(self._batches)

    def __len__(self) -> int:
        return len(self._batches)

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[FsmBatch[object]]:
        """Iterate over the current batches. Any removed during the loop are skipped."""
        return (batch for batch in self._batches if batch._manager is self)

    def update(self, dt: float, real_dt: float | None = None) -> None:
        """Run one frame in each batch. An error in a hook ends the frame.

        Raises:
            GameFrameworkError: A time is negative or not finite, or the call comes from inside this
                manager's frame.
        """
        dt, real_dt = check_deltas(dt, real_dt, type(self).__name__)
        if self._is_updating is UPDATING:
            raise self._usage_error(
                "update was called from inside its own frame. Call it only from the game's loop."
            )
        if self.paused:
            return
        fields = vars(self)  # `__setattr__` would be a call, which Ctrl-C could cut short
        try:
            fields["_is_updating"] = UPDATING
            for batch in self:
                run_frame(batch, dt, real_dt)
        finally:
            fields["_is_updating"] = False

    @property
    def is_shut_down(self) -> bool:
        """Whether `shutdown` has been called."""
        return self._is_shut_down

    def shutdown(self) -> None:
        """Shut down every batch, in order. Errors from hooks are raised at the end."""
        self._is_shut_down = True
        call_each(batch.shutdown for batch in self)

    def _check_batch(self, batch: object, method: str) -> None:
        if not isinstance(batch, FsmBatch):
            raise self._usage_error(f"{method} got {show(batch)}. Pass an FsmBatch.")

    def _usage_error(self, problem: str) -> GameFrameworkError:
        return GameFrameworkError(f"{type(self).__name__}: {problem}")
