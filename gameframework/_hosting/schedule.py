"""A manager's frame: which machines get a turn, and which sleep through it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from math import inf
from operator import length_hint
from threading import get_ident
from typing import Any

from .._machine.calls import release_when_idle, wake
from .._machine.extras import own_extras
from .._machine.features.idleness import idle_time, pass_time
from .._machine.fsm import Fsm
from .._machine.lanes import retune_tree
from .._machine.update import run_turns
from .alarms import Alarms, Nap, to_ticks
from .turns import Turns

# A machine that is woken before it has slept one frame takes this many turns before it tries again.
_RESTLESS_TURNS = 15


class Schedule:
    __slots__ = (
        "_alarms", "_clock", "_clock_before", "_cursor", "_everyone", "_posted_to", "_thread",
        "is_in_frame", "release_after_frame", "turns",
    )  # fmt: skip

    def __init__(self, everyone: Iterable[Fsm[Any]]) -> None:
        self.turns = Turns()
        self.is_in_frame = False
        self.release_after_frame: list[Fsm[Any]] = []
        self._everyone = everyone  # a live view, sleepers included
        self._cursor: Iterator[Fsm[Any]] = iter(())
        self._thread = 0  # that of the running frame
        self._posted_to: deque[Fsm[Any]] = deque()
        self._alarms = Alarms()
        self._clock = self._clock_before = 0  # with and without the latest frame

    def remove(self, fsm: Fsm[Any]) -> None:
        self.turns.departures.append(fsm)
        if not self.is_in_frame and self.turns.is_cluttered:
            self.turns.tidy()

    def run_frame(
        self, dt: float, real_dt: float, is_handled: Callable[[Fsm[Any], Exception], bool]
    ) -> None:
        for _ in range(len(self._posted_to)):
            _attend_to(self._posted_to.popleft())
        clock = self._clock + to_ticks(dt)
        for nap in self._alarms.pop_due(clock):
            self.wake(nap)
        self.turns.tidy()
        self._clock_before, self._clock = self._clock, clock
        self._cursor = iter(self.turns.machines)
        self.is_in_frame, self._thread = True, get_ident()
        try:
            while True:
                try:
                    return run_turns(self._cursor, dt, real_dt)
                except Exception as error:
                    if not is_handled(self._whose_turn(), error):
                        raise
        except BaseException:
            self._take_back_frame()
            raise
        finally:
            self.is_in_frame, self._thread, self._cursor = False, 0, iter(())
            self.turns.tidy()
            while self.release_after_frame:
                release_when_idle(self.release_after_frame.pop())

    def _whose_turn(self) -> Fsm[Any]:
        # Read from the list's iterator, so that the frame loop pays nothing to keep track.
        machines = self.turns.machines
        return machines[max(len(machines) - 1 - length_hint(self._cursor), 0)]

    def _is_yet_to_come(self, fsm: Fsm[Any]) -> bool:
        """Whether a frame is running that has not reached this machine's place."""
        return (
            self.is_in_frame
            and bool(self.turns.machines)
            and fsm._order > self._whose_turn()._order
        )

    def _take_back_frame(self) -> None:
        """An error cut the frame short, so the sleepers beyond it miss it as the others do."""
        for fsm in self._everyone:
            if fsm._nap is not None and self._is_yet_to_come(fsm):
                fsm._nap.since += self._clock - self._clock_before

    def clock_for(self, fsm: Fsm[Any]) -> int:
        """The tick that this machine would have reached by now, had it been awake."""
        return self._clock_before if self._is_yet_to_come(fsm) else self._clock

    def offer_sleep(self, fsm: Fsm[Any], dt: float) -> None:
        """After its turn: put a machine to sleep if the next frame or two hold nothing for it."""
        if fsm._extras.restless_turns:
            fsm._extras.restless_turns -= 1
            return
        idle = idle_time(fsm)
        if idle > 2 * dt:
            fsm._nap = nap = Nap(self, fsm, self._clock)
            retune_tree(fsm)
            self.turns.departures.append(fsm)
            if idle < inf:
                self._alarms.add(nap, self._clock + to_ticks(idle))

    def wake(self, nap: Nap) -> None:
        fsm, nap.fsm = nap.fsm, None
        if fsm is None:
            return
        fsm._nap = None
        if nap.has_alarm:
            self._alarms.cancel(nap)
        if missed := nap.missed_seconds(fsm):
            pass_time(fsm, missed)
        if fsm._is_destroyed:
            return
        if not missed:
            own_extras(fsm).restless_turns = _RESTLESS_TURNS
        retune_tree(fsm)
        if not nap.is_listed:
            if self._is_yet_to_come(fsm):
                self.turns.insert(fsm)
            else:
                self.turns.returners.append(fsm)

    def notice_post(self, fsm: Fsm[Any]) -> None:
        """Make sure that a machine reads its inbox on its next turn. Any thread may call this."""
        if self._thread == get_ident():
            _attend_to(fsm)
        else:
            self._posted_to.append(fsm)


def _attend_to(fsm: Fsm[Any]) -> None:
    wake(fsm)
    retune_tree(fsm)
