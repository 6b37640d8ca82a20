"""A manager's frame: which machines get a turn, and in what order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from operator import length_hint
from threading import get_ident
from typing import Any

from .._machine.calls import release_when_idle
from .._machine.fsm import Fsm
from .._machine.lanes import retune
from .._machine.update import run_turns


class Schedule:
    """The list that a frame walks. Membership changes reach it only between frames."""

    __slots__ = (
        "arrivals",
        "departures",
        "is_in_frame",
        "posted_to",
        "release_after_frame",
        "thread",
        "turns",
    )

    def __init__(self) -> None:
        self.turns: list[Fsm[Any]] = []
        self.arrivals: list[Fsm[Any]] = []
        self.departures = 0
        self.release_after_frame: list[Fsm[Any]] = []
        self.is_in_frame = False
        self.thread = 0  # that of the running frame
        self.posted_to: deque[Fsm[Any]] = deque()

    def notice_post(self, fsm: Fsm[Any]) -> None:
        """Make sure that a machine reads its inbox on its next turn. Any thread may call this."""
        if self.thread == get_ident():
            retune(fsm)
        else:
            self.posted_to.append(fsm)

    def remove(self, fsm: Fsm[Any]) -> None:
        self.departures += 1
        if not self.is_in_frame and self.departures > (len(self.turns) + len(self.arrivals)) // 2:
            self._tidy()

    def _tidy(self) -> None:
        self.turns += self.arrivals
        self.arrivals.clear()
        if self.departures:
            self.turns = [fsm for fsm in self.turns if not fsm._is_destroyed]
            self.departures = 0

    def run_frame(
        self, dt: float, real_dt: float, is_handled: Callable[[Fsm[Any], Exception], bool]
    ) -> None:
        for _ in range(len(self.posted_to)):
            retune(self.posted_to.popleft())
        self._tidy()
        self.is_in_frame, self.thread = True, get_ident()
        turns = iter(self.turns)
        try:
            while True:
                try:
                    return run_turns(turns, dt, real_dt)
                except Exception as error:
                    if not is_handled(self.turns[-1 - length_hint(turns)], error):
                        raise
        finally:
            self.is_in_frame, self.thread = False, 0
            while self.release_after_frame:
                release_when_idle(self.release_after_frame.pop())
