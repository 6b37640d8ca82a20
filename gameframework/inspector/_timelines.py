"""The recent changes of each machine, as text and numbers that keep nothing alive."""

from __future__ import annotations

from collections import OrderedDict, deque
from collections.abc import Iterable
from types import CodeType
from typing import Any, NamedTuple
from weakref import ref

from .._definition.hooks import name_of
from .._machine.features.observers import StateChange
from .._machine.fsm import Fsm
from ._clock import Clock
from ._guards import code_of, with_source
from ._values import Describer

MAX_TIMELINES, _MAX_ENTRIES = 5_000, 40


class _Entry(NamedTuple):
    frame: int
    seconds: float
    within: str
    source: str | None
    target: str | None
    kind: str
    cause: str
    guard: CodeType | None


class Timelines:
    def __init__(self, clock: Clock, describer: Describer) -> None:
        self._describer = describer
        self._clock = clock
        # An entry of None marks a spell that was not recorded.
        self._by_machine: OrderedDict[ref[Fsm[Any]], deque[_Entry | None]] = OrderedDict()
        self.forcing: str | None = None
        """While the page forces a state: the cause that the library will give for it."""

    def note(self, change: StateChange) -> None:
        key = ref(change.fsm._root)
        entries = self._by_machine.get(key)
        if entries is None:
            entries = self._by_machine[key] = deque(maxlen=_MAX_ENTRIES)
            if len(self._by_machine) > MAX_TIMELINES:
                self._by_machine.popitem(last=False)
        else:
            self._by_machine.move_to_end(key)
        kind, event = change.cause.kind, change.cause.event
        if kind != "event":
            cause = str(change.cause)
        elif type(event).__repr__ is object.__repr__:
            cause = f"on {type(event).__name__}"  # its address would tell nothing
        else:
            cause = f"on {self._describer.describe(event)}"
        if cause == self.forcing:
            kind, cause = "forced", "from the inspector"
        entries.append(
            _Entry(
                self._clock.frame,
                self._clock.seconds,
                change.fsm._chart.suffix[1:],
                name_of(change.source) if change.source else None,
                name_of(change.target) if change.target else None,
                kind,
                cause,
                _guard_behind(change) if kind == "guard" else None,
            )
        )

    def mark_gap(self, machines: Iterable[ref[Fsm[Any]]] | None = None) -> None:
        """Note that recording stops here: for those machines, or for all."""
        for key in self._by_machine if machines is None else machines:
            entries = self._by_machine.get(key)
            if entries and entries[-1] is not None:
                entries.append(None)

    def read(self, machine: ref[Fsm[Any]]) -> list[dict[str, object] | None]:
        """Newest first."""
        entries = self._by_machine.get(machine, ())
        return [entry and _describe(entry) for entry in reversed(entries)]

    def clear(self) -> None:
        self._by_machine.clear()


def _describe(entry: _Entry) -> dict[str, object]:
    fields = entry._asdict()
    fields["cause"] = with_source(entry.cause, fields.pop("guard"))
    return fields


def _guard_behind(change: StateChange) -> CodeType | None:
    """The guard of the one polled transition between those states, if just one has a guard."""
    node = change.fsm._chart.nodes.get(change.source) if change.source else None
    guards = [
        edge.when
        for edge in (node.polled_edges if node else ())
        if edge.when is not None and edge.target is not None and edge.target.cls is change.target
    ]
    return code_of(guards[0]) if len(guards) == 1 else None
