"""`FsmBatch`: the states of many entities, in arrays."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeAlias, TypeVar, final

import numpy as np
from numpy.typing import NDArray

from .._definition.transition import Marker
from .._errors import FsmDestroyedError, GameFrameworkError, is_subclass, show
from .._seconds import check_amount, check_deltas
from . import _change, _transitions
from ._arrays import NO_TAG, Floats, Integer, Rows, Selection, Tags, Verdict, read_only
from ._calls import refusal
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

Source: TypeAlias = type[BatchState[T]] | tuple[type[BatchState[T]], ...] | Literal[Marker.ANY]
Seconds: TypeAlias = float | NDArray[np.floating[Any] | np.integer[Any]]


@final
class FsmBatch(Generic[T_co]):
    """Many machines of one kind. Each is a row: an index into the game's own arrays.

    Where a method takes `rows`, give one row, indices or a mask as long as the capacity. Repeats
    count once; a negative, free or out-of-range row raises before anything changes.

    Args:
        owner: What hooks reach as `batch.owner`; usually it holds the game's arrays.
        states: One instance of each state. The first is the default.
        capacity: The number of rows. All begin free.
        fade_time: The seconds over which its states cross-fade.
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
        self._is_updating = False
        self._is_shut_down = False

    def __repr__(self) -> str:
        rows = "shut down" if self._is_shut_down else f"{self.count} of {self.capacity} rows"
        return f"<{self._label}: {rows}>"

    @property
    def owner(self) -> T_co:
        """The object given first."""
        return self._owner

    @property
    def capacity(self) -> int:
        """How many rows there are, free ones included: the length of every array."""
        return len(self._table.tags)

    @property
    def count(self) -> int:
        """How many rows are live."""
        return self._table.count

    @property
    def is_shut_down(self) -> bool:
        """Whether `shutdown` has been called."""
        return self._is_shut_down

    @property
    def fade_time(self) -> float:
        """The seconds of a cross-fade. Setting it leaves those under way as they are."""
        return self._fades.fade_time

    @fade_time.setter
    def fade_time(self, seconds: float) -> None:
        self._fades.fade_time = check_amount(seconds, "fade_time", self._label)

    @property
    def tags(self) -> Tags:
        """Each row's state as a tag, or -1 for a free row. A read-only view, until `resize`."""
        return read_only(self._table.tags)

    @property
    def times(self) -> Floats:
        """Each row's seconds in its state, or 0 if it is free. A read-only view, until `resize`."""
        return read_only(self._table.times)

    @property
    def targets(self) -> Tags:
        """Writable: store a tag to ask for a change, or -1 for none.

        The next update begins with those changes. A row whose state refuses keeps its target; any
        change of the row clears it, and so does a final state.
        """
        return self._table.targets

    def tag_of(self, state: type[BatchState[T_co]], /) -> int:
        """The state's place in the order given."""
        return self._roster.tag_of(state)

    def rows_in(self, state: type[BatchState[T_co]], /) -> Rows:
        """The rows that are in the state now, as a new array."""
        return np.flatnonzero(self._table.tags == self.tag_of(state))

    def counts(self) -> dict[type[BatchState[T_co]], int]:
        """How many rows each state has, in order of tag."""
        tags, classes = self._table.tags[: self._table.extent], self._roster.classes
        return {cls: int(np.count_nonzero(tags == tag)) for tag, cls in enumerate(classes)}

    def weights(self, state: type[BatchState[T_co]], /) -> Floats:
        """The state's share, from 0 to 1, of each row's blend now. Read-only."""
        return read_only(self._fades.weights(self._table, self.tag_of(state)))

    def statuses(self, state: type[BatchState[T_co]], /) -> NDArray[np.int8]:
        """The state's `StateStatus` value in each row now. Read-only."""
        return read_only(self._fades.statuses(self._table, self.tag_of(state)))

    def add_transition(
        self,
        source: Source[T_co],
        target: type[BatchState[T_co]],
        *,
        when: Callable[[FsmBatch[T_co], Rows], Verdict] | None = None,
        after: float | Callable[[FsmBatch[T_co], Rows], Seconds] | None = None,
        priority: int = 0,
        force: bool = False,
    ) -> None:
        """Declare a change that is polled after `on_update`. A row takes the first that passes.

        They are tried by higher `priority`, then `ANY` before a named source, then as declared.

        Args:
            source: A state, a tuple of states, or `ANY`.
            target: The state to enter.
            when: A guard, `when(batch, rows)`, that returns a mask over `rows`.
            after: The least time in state, or `after(batch, rows)` to draw it once per visit.
            priority: Higher is tried first.
            force: Do not ask `can_leave`.
        """
        self._check_open("add a transition")
        _transitions.declare(self, source, target, when, after, priority, force)

    def spawn(self, count: Integer, state: type[BatchState[T_co]] | None = None) -> Rows:
        """Start the lowest `count` free rows in a state, the default if none; return them."""
        self._check_open("spawn")
        count = check_count(count, "the count to spawn", self._label)
        tag = 0 if state is None else self.tag_of(state)
        if self.count + count > self.capacity:
            raise refusal(
                self,
                f"cannot spawn {count}: {self.capacity - self.count} of its {self.capacity} rows "
                f"are free. Destroy some, or call resize({self.count + count}) first.",
            )
        return _change.spawn(self, count, tag)

    def change_state(self, rows: Selection, state: type[BatchState[T_co]]) -> None:
        """Change at once, without asking: an `on_leave` for each state left, then one `on_enter`.

        Rows that are in the state already leave and re-enter.
        """
        self._check_open("change state")
        tag = self.tag_of(state)
        _change.change(self, check_rows(rows, self._table.tags, self._label), tag)

    def destroy(self, rows: Selection) -> None:
        """Call `on_leave` with `is_shutdown` true, and free the rows. It is safe from any hook."""
        _change.destroy(self, check_rows(rows, self._table.tags, self._label))

    def resize(self, capacity: Integer) -> None:
        """Change the number of rows, moving none. Read `tags`, `times` and `targets` anew."""
        self._check_open("resize")
        capacity = check_count(capacity, "capacity", self._label)
        if capacity < self.capacity and self._is_in_hook:
            raise refusal(self, "cannot shrink from inside its own hook. Do it between frames.")
        if len(cut := np.flatnonzero(self._table.tags[capacity:] != NO_TAG)):
            highest = capacity + int(cut[-1])
            raise refusal(
                self,
                f"cannot shrink to {capacity} rows: row {highest} is live. "
                f"Destroy the rows to be cut, or keep {highest + 1}.",
            )
        if capacity != self.capacity:
            self._table.resize(capacity)
            self._fades.resize(capacity)

    def update(self, dt: float, real_dt: float | None = None) -> None:
        """Follow `targets`, let time pass, and give each state its `on_update` and transitions.

        A hook's error ends the frame. After shutdown it does nothing.
        """
        if self._manager is not None:
            raise refusal(
                self,
                "its manager updates it, so this would be a second update. Update the manager.",
            )
        run_frame(self, *check_deltas(dt, real_dt, self._label))

    def shutdown(self) -> None:
        """Destroy every row and leave the manager, for good. Safe from any hook, and twice."""
        if self._is_shut_down:
            return
        self._is_shut_down = True
        if self._manager is not None:
            self._manager.remove(self)
        _change.destroy(self, np.flatnonzero(self._table.tags != NO_TAG))

    @property
    def _is_in_hook(self) -> bool:
        return self._is_updating or bool(self._trail)

    def _check_open(self, action: str) -> None:
        if self._is_shut_down:
            raise FsmDestroyedError(
                f"{self._label}: cannot {action}, because the batch is shut down. "
                "Check batch.is_shut_down first, or make a new batch."
            )
