"""Decides which machines are observed. A recorded change costs several plain ones."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal
from weakref import ref

from .._features.state_change import StateChange
from .._fsm import Fsm
from .._hosting.manager import FsmManager
from ._timelines import MAX_TIMELINES, Timelines
from ._traces import MAX_CHOSEN

_SMALL_GAME = 500

Scope = Literal["always", "while open", "chosen", "nothing"]


class Recording:
    def __init__(self, timelines: Timelines, record: bool | None) -> None:
        self.scope: Scope = "nothing"
        self._timelines = timelines
        self._record = record
        self._size = 0
        self._observed: dict[int, _Observation] = {}  # by id, as a manager need not be hashable

    def adjust(self, sources: list[FsmManager | Fsm[Any]], size: int, is_page_open: bool) -> None:
        if not self._size * 0.8 <= size <= self._size:  # so that a game near a limit does not flap
            self._size = size
        scope = self._scope_for(self._size, is_page_open)
        if scope != self.scope and not (_takes_all(scope) and _takes_all(self.scope)):
            self.stop()
        self.scope = scope
        if _takes_all(scope):
            for source in sources:
                self._observe(source)
            if len(self._observed) > len(sources):  # some have died, or joined a manager
                for key in self._observed.keys() - set(map(id, sources)):
                    self._observed.pop(key).cancel()

    def choose(self, fsm: Fsm[Any]) -> None:
        """The page is showing this machine, so record it even if the game is too large."""
        if self.scope == "chosen":
            self._observe(fsm)
            self._observed[id(fsm)] = self._observed.pop(id(fsm))  # the latest goes last
            if len(self._observed) > MAX_CHOSEN:
                oldest = self._observed.pop(next(iter(self._observed)))
                oldest.cancel()
                self._timelines.mark_gap([oldest.source])

    def stop(self) -> None:
        if self.scope != "nothing":
            self._timelines.mark_gap()
        while self._observed:
            self._observed.popitem()[1].cancel()
        self.scope = "nothing"

    def _scope_for(self, size: int, is_page_open: bool) -> Scope:
        if self._record or (self._record is None and size <= _SMALL_GAME):
            return "always"
        if not is_page_open:
            return "nothing"
        return "while open" if size <= MAX_TIMELINES else "chosen"

    def _observe(self, source: FsmManager | Fsm[Any]) -> None:
        known = self._observed.get(id(source))
        if known is None or known.source() is not source:
            self._observed[id(source)] = _Observation(source, self._timelines.note)


def _takes_all(scope: Scope) -> bool:
    return scope in ("always", "while open")


class _Observation:
    def __init__(
        self, source: FsmManager | Fsm[Any], callback: Callable[[StateChange], None]
    ) -> None:
        self.source: ref[Any] = ref(source)
        self.cancel = source.observe(callback)
