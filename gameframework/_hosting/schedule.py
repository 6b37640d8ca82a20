"""A manager's frame: which machines get a turn, and in what order."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .._machine.faults import blame
from .._machine.fsm import Fsm
from .._machine.update import update_machine


class Schedule:
    """The list that a frame walks. Membership changes reach it only between frames."""

    __slots__ = ("arrivals", "departures", "is_in_frame", "release_after_frame", "turns")

    def __init__(self) -> None:
        self.turns: list[Fsm[Any]] = []
        self.arrivals: list[Fsm[Any]] = []
        self.departures = 0
        self.release_after_frame: list[Fsm[Any]] = []
        self.is_in_frame = False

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
        self._tidy()
        self.is_in_frame = True
        turns = iter(self.turns)
        try:
            while True:
                fsm: Any = None
                state: Any = None
                try:
                    for fsm in turns:
                        if fsm._update_lane is None:
                            # update_machine, inline, for a machine that needs nothing else.
                            state = fsm._state
                            fsm._time = fsm._time + dt
                            state.on_update(fsm, dt, real_dt)
                        else:
                            state = None
                            update_machine(fsm, dt, real_dt)
                    return
                except BaseException as error:
                    if state is not None:
                        blame(error, fsm, state, "on_update")
                    if not (isinstance(error, Exception) and is_handled(fsm, error)):
                        raise
        finally:
            self.is_in_frame = False
            while self.release_after_frame:
                self.release_after_frame.pop()._release()
