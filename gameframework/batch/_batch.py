"""`FsmBatch`: the states of many entities, in arrays."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeAlias, TypeVar, final

import numpy as np
from numpy.typing import NDArray

from .._definition.transition import AnyExcept, Marker
from .._errors import FsmDestroyedError, GameFrameworkError, SnapshotError, is_subclass, show
from .._fields import Field
from .._hosting.batches import Batch
from .._pickling import UPDATING
from .._reloads import track
from .._seconds import check_amount, check_deltas
from .._serialization.format import Decode, Encode
from . import _change, _saving, _transitions
from ._arrays import NO_TAG, Floats, Integer, Rows, Selection, Tags, Verdict, read_only
from ._calls import usage_error
from ._checks import check_count, check_rows
from ._fades import Fades
from ._roster import Roster
from ._state import BatchState
from ._table import Table
from ._update import run_frame

if TYPE_CHECKING:
    from ._manager import BatchManager

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

Source: TypeAlias = (
    type[BatchState[T]]
    | tuple[type[BatchState[T]], ...]
    | Literal[Marker.ANY]
    | AnyExcept[BatchState[T]]
)
Seconds: TypeAlias = float | NDArray[np.floating[Any] | np.integer[Any]]


@final
class FsmBatch(Batch, Generic[T_co]):
    """Many machines of one kind. Each is a row: an index into the game's own arrays.

    Where a method takes `rows`, give one row, indices, what `np.where` returns, or a mask as long
    as the capacity. A row that is given twice counts once. A negative, free or out-of-range row
    raises `GameFrameworkError` before anything changes, and so does a state that the batch does not
    have.

    Args:
        owner: What hooks get as `batch.owner`. It usually holds the game's arrays.
        states: One instance of each state. The first is the default.
        capacity: The number of rows. All are free at first.
        fade_time: The length of a cross-fade between its states, in seconds.

    Raises:
        GameFrameworkError: The owner is None, a state is not an instance of `BatchState`, two
            states have the same class, or a number is invalid.
    """

    __slots__ = (
        "__weakref__", "_edges", "_fades", "_is_shut_down", "_is_updating", "_label", "_manager",
        "_owner", "_roster", "_table", "_trail",
    )  # fmt: skip

    def __init__(
        self, owner: T_co, *states: BatchState[T_co], capacity: Integer, fade_time: float = 0.0
    ) -> None:
        if owner is None or is_subclass(type(owner), BatchState):
            raise GameFrameworkError(
                f"FsmBatch: got {show(owner)} for an owner. Pass the object that holds the "
                "crowd's arrays first, as in FsmBatch(crowd, Idle(), capacity=100)."
            )
        self._owner = owner
        self._label = f"FsmBatch '{type(owner).__name__}'"
        self._roster = Roster(states, self._label)
        self._fades = Fades(
            [cls.fade_out_time for cls in self._roster.classes],
            check_amount(fade_time, "fade_time", self._label),
        )
        self._table = Table(check_count(capacity, "capacity", self._label))
        self._edges: list[list[_transitions.Edge]] = [[] for _ in states]
        self._trail: list[str] = []  # the changes under way, outermost first
        self._manager: BatchManager | None = None
        self._is_updating: object = False
        self._is_shut_down = False

    if not TYPE_CHECKING:  # or checkers would take the constructor's parameters from here

        def __new__(cls, *args: object, **kwargs: object) -> object:
            track(batch := super().__new__(cls))  # here, so that copies are tracked too
            return batch

    def __getstate__(self) -> object:
        if self._trail:
            raise SnapshotError(
                f"{self._label}: cannot be copied in the middle of its own change of state. "
                "Copy it between frames."
            )
        return super().__getstate__()

    def __repr__(self) -> str:
        rows = "shut down" if self._is_shut_down else f"{self.count} of {self.capacity} rows"
        return f"<{self._label}: {rows}>"

    @property
    def owner(self) -> T_co:
        """The owner that the batch was made with."""
        return self._owner

    @property
    def capacity(self) -> int:
        """The number of rows, including free ones. Every array has this length."""
        return len(self._table.tags)

    @property
    def count(self) -> int:
        """The number of live rows."""
        return self._table.count

    @property
    def is_shut_down(self) -> bool:
        """Whether `shutdown` has been called."""
        return self._is_shut_down

    @property
    def fade_time(self) -> float:
        """The seconds of a cross-fade. Setting it does not affect fades that have begun."""
        return self._fades.fade_time

    @fade_time.setter
    def fade_time(self, seconds: float) -> None:
        self._fades.fade_time = check_amount(seconds, "fade_time", self._label)

    @property
    def tags(self) -> Tags:
        """Each row's state as a tag, or -1 for a free row.

        This is a read-only view, which is valid until `resize`.
        """
        return read_only(self._table.tags)

    @property
    def times(self) -> Floats:
        """Each row's seconds in its state, or 0 for a free row.

        This is a read-only view, which is valid until `resize`.
        """
        return read_only(self._table.times)

    @property
    def targets(self) -> Tags:
        """A writable array: store a tag in a row to request a change, or -1 for no change.

        The next update begins with these changes. If `can_leave` refuses, the row keeps its target.
        The target is cleared when the row changes state, or if its state is final.
        """
        return self._table.targets

    def tag_of(self, state: type[BatchState[T_co]], /) -> int:
        """The state's tag: its index in the order that the states were given."""
        return self._roster.tag_of(state)

    def rows_in(self, state: type[BatchState[T_co]], /) -> Rows:
        """The rows that are in the state now, as a new array."""
        return np.flatnonzero(self._table.tags == self.tag_of(state))

    def counts(self) -> dict[type[BatchState[T_co]], int]:
        """The number of rows in each state, in order of tag."""
        tags, classes = self._table.tags[: self._table.extent], self._roster.classes
        return {cls: int(np.count_nonzero(tags == tag)) for tag, cls in enumerate(classes)}

    def weights(self, state: type[BatchState[T_co]], /) -> Floats:
        """The state's cross-fade weight in each row, from 0 to 1. The array is read-only."""
        return read_only(self._fades.weights(self._table, self.tag_of(state)))

    def statuses(self, state: type[BatchState[T_co]], /) -> NDArray[np.int8]:
        """The state's `StateStatus` value in each row now. Read-only."""
        return read_only(self._fades.statuses(self._table, self.tag_of(state)))

    @_transitions.explain_unknown_options
    def add_transition(
        self,
        source: Source[T_co],
        target: type[BatchState[T_co]],
        *,
        when: Callable[[FsmBatch[T_co], Rows], Verdict] | None = None,
        after: float | Callable[[FsmBatch[T_co], Rows], Seconds] | None = None,
        priority: Integer = 0,
        force: bool = False,
    ) -> None:
        """Declare a change that is polled after `on_update`. A row takes the first that passes.

        Transitions with a higher `priority` are tried first. At equal priority, those from `ANY`
        come first, and otherwise they are tried in the order that they were added.

        Args:
            source: A state, a tuple of states, `ANY`, or `ANY.excluding(...)`.
            target: The state to enter.
            when: A guard, `when(batch, rows)`, that returns a mask over `rows`.
            after: The minimum seconds in the source state. A function `after(batch, rows)` that
                returns them is called once in each visit.
            priority: Higher is tried first.
            force: Do not ask `can_leave`.

        Raises:
            GameFrameworkError: An option is invalid, or is one that only `Blueprint.add_transition`
                has, such as `on` or `action`.
            FsmDestroyedError: The batch is shut down.
        """
        self._check_open("add a transition")
        _transitions.declare(self, source, target, when, after, priority, force)

    def spawn(self, count: Integer, state: type[BatchState[T_co]] | None = None) -> Rows:
        """Start the lowest `count` free rows in `state`, or in the default state. Return them.

        Raises:
            GameFrameworkError: There are not enough free rows.
            FsmDestroyedError: The batch is shut down.
        """
        self._check_open("spawn")
        count = check_count(count, "the count to spawn", self._label)
        tag = 0 if state is None else self.tag_of(state)
        if self.count + count > self.capacity:
            raise usage_error(
                self,
                f"cannot spawn {count}: {self.capacity - self.count} of its {self.capacity} rows "
                f"are free. Destroy some, or call resize({self.count + count}) first.",
            )
        return _change.spawn(self, count, tag)

    def change_state(self, rows: Selection, state: type[BatchState[T_co]]) -> None:
        """Change the rows to `state` now, without asking `can_leave`.

        This calls `on_leave` once for each state that is left, and then `on_enter` once. Rows that
        are already in the state leave it and enter it again.

        Raises:
            GameFrameworkError: The call comes from the `on_leave` of one of these rows.
            TransitionLoopError: States change to each other in an infinite loop.
            FsmDestroyedError: The batch is shut down.
        """
        self._check_open("change state")
        tag = self.tag_of(state)
        _change.change(self, check_rows(rows, self._table.tags, self._label), tag)

    def destroy(self, rows: Selection) -> None:
        """Call `on_leave` with `is_shutdown` true, and free the rows. Any hook may call this."""
        _change.destroy(self, check_rows(rows, self._table.tags, self._label))

    def resize(self, capacity: Integer) -> None:
        """Change the number of rows. No row moves.

        Afterwards, get `tags`, `times` and `targets` from the batch again.

        Raises:
            GameFrameworkError: A live row would be removed, or one of the batch's hooks tries to
                shrink it.
            FsmDestroyedError: The batch is shut down.
        """
        self._check_open("resize")
        capacity = check_count(capacity, "capacity", self._label)
        if capacity < self.capacity and self._is_in_hook:
            raise usage_error(self, "cannot shrink from inside its own hook. Do it between frames.")
        if len(cut := np.flatnonzero(self._table.tags[capacity:] != NO_TAG)):
            highest = capacity + int(cut[-1])
            raise usage_error(
                self,
                f"cannot shrink to {capacity} rows: row {highest} is live. "
                f"Destroy the rows to be cut, or keep {highest + 1}.",
            )
        if capacity != self.capacity:
            fades = self._fades.with_capacity(capacity)  # first, so that both change or neither
            self._table.resize(capacity)
            self._fades = fades

    def update(self, dt: float, real_dt: float | None = None) -> None:
        """Run one frame: apply `targets`, and then run each state's `on_update` and transitions.

        An error in a hook ends the frame. After shutdown, this does nothing.

        Raises:
            GameFrameworkError: The batch has a manager, the call comes from one of its hooks, a
                time is negative or not finite, or `targets` has an invalid entry.
        """
        if self._manager is not None:
            raise usage_error(
                self,
                "its manager updates it, so this would be a second update. Update the manager.",
            )
        run_frame(self, *check_deltas(dt, real_dt, self._label))

    def shutdown(self) -> None:
        """Destroy every row and leave the manager. The batch cannot be used again.

        You may call this from any hook, and more than once.
        """
        if self._is_shut_down:
            return
        self._is_shut_down = True
        if self._manager is not None:
            self._manager.remove(self)
        _change.destroy(self, np.flatnonzero(self._table.tags != NO_TAG))

    @property
    def _is_in_hook(self) -> bool:
        return self._is_updating is UPDATING or bool(self._trail)

    @property
    def _state_instances(self) -> tuple[object, ...]:
        return self._roster.states

    def _dump(self, encode: Encode) -> dict[str, object]:
        return _saving.dump(self, encode)

    def _load(self, field: Field, decode: Decode, renamed: Mapping[str, str | None]) -> None:
        _saving.load(self, field, decode, renamed)

    def _capture(self) -> Callable[[], None]:
        fades = self.fade_time, self.capacity, self._fades.under_way(self._table)
        return partial(self._rewind, self._table.capture(), fades, self._edges.copy())

    def _rewind(
        self, rewind_table: Callable[[], None], fades: Any, edges: list[list[_transitions.Edge]]
    ) -> None:
        rewind_table()
        self._fades.load(*fades)
        self._edges, self._is_shut_down = edges.copy(), False

    def _discard(self) -> None:
        rows = np.flatnonzero(self._table.tags != NO_TAG)
        self._fades.cancel(rows)
        self._table.release(rows)
        self._manager, self._is_shut_down = None, True

    def _check_open(self, action: str) -> None:
        if self._is_shut_down:
            raise FsmDestroyedError(
                f"{self._label}: cannot {action}, because the batch is shut down. "
                "Check batch.is_shut_down first, or make a new batch."
            )
