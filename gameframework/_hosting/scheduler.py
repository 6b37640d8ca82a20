"""A manager's frame: which machines get an ordinary turn, and which are parked.

A tree that has nothing to do for a while sleeps: it is parked, and taken off the run list.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from operator import length_hint
from threading import get_ident
from typing import Any

from .._clock import NEVER, to_ticks
from .._native import Delta, Ticks
from .._runtime import observers
from .._runtime.execution import finish
from .._runtime.frame import update
from .._runtime.game_hooks import HookCall, call_hook_on
from .._runtime.idleness import UNKNOWN, idle_time
from .._runtime.machine import Host, Machine, Moment, Observer
from .._runtime.parking import (
    BACKOFF,
    LEAST_FRAMES,
    LONG_BACKOFF,
    put_to_sleep,
    shorten_turns,
    unpark,
)
from .._runtime.tracing import report_failed_turn
from .registry import Key, Registry
from .run_list import RunList
from .stagger import Stagger
from .timer_queue import TimerQueue


class Scheduler(Host):
    __slots__ = (
        "_before", "_cursor", "_frame", "_hook_calls", "_is_out_of_step", "_least_time", "_now",
        "_posted_to", "_stagger", "_thread", "_ticks", "_timers", "_to_release", "is_in_frame",
        "registry", "run_list",
    )  # fmt: skip

    def __init__(self) -> None:
        super().__init__()
        self.registry = Registry()
        self.run_list = RunList(())
        self.is_in_frame = False
        self._timers = TimerQueue()
        self._stagger = Stagger()
        self._hook_calls = 0  # that are running
        self._frame = 0
        self._ticks: Ticks = 0  # of the latest frame
        self._least_time: Ticks = 0  # that is worth parking for
        self._now: Moment = 0, 0
        self._before: Moment = 0, 0  # without the latest frame
        self._cursor: Iterator[Machine] = iter(())
        self._thread = 0  # that of the running frame, except during the scheduler's own work
        self._posted_to: deque[Machine] = deque()
        self._to_release: list[Machine] = []
        self._is_out_of_step = False  # the next frame must wake all, as after an error

    def add(self, root: Machine, key: Key) -> None:
        self.registry.machines[key] = root
        self.run_list.added.append(root)
        root._next_review = self._frame + 2  # after its first turn

    def run_frame(
        self, dt: Delta, real_dt: Delta, is_handled: Callable[[Any, Exception], bool]
    ) -> None:
        if self._is_out_of_step:
            self._rebuild_run_list()
        try:
            self._is_out_of_step = True
            self._begin_frame(to_ticks(dt), to_ticks(real_dt))
            while True:
                try:
                    update(self._cursor, self._ticks, dt, real_dt, self.clock, self._frame, None, 0)
                    break
                except Exception as error:
                    root = self._whose_turn()
                    report_failed_turn(root, error)
                    self.wake(root)  # or its children would make up for the turn that they missed
                    if not is_handled(root, error):
                        raise
            self._thread = 0
            self.is_in_frame = False
            self.run_list.compact()
            self._is_out_of_step = False
        except BaseException:
            # The parked machines beyond this point miss the frame, as the others do.
            self._thread = 0
            self._unpark_all()
            raise
        finally:
            self.is_in_frame = False
            self._cursor = iter(())
            self._release_the_destroyed()

    def call_hook(
        self, call: HookCall, is_paused: bool, is_handled: Callable[[Any, Exception], bool]
    ) -> None:
        roots = list(self.registry.machines.values())
        cursor, observer = iter(roots), Observer(call.notice, None)
        try:
            self._hook_calls += 1
            observers.add(self, observer)
            while True:
                try:
                    return call_hook_on(call, cursor, is_paused, False)
                except Exception as error:
                    if not is_handled(roots[len(roots) - 1 - length_hint(cursor)], error):
                        raise
        finally:
            self._hook_calls -= 1
            observers.remove(self, observer)
            self._release_the_destroyed()

    @property
    def is_busy(self) -> bool:
        return self.is_in_frame or self._hook_calls > 0

    def compact(self) -> None:
        """Between frames: take the destroyed machines off the run list now."""
        if not self._is_out_of_step:  # or else the next frame rebuilds the list
            self.run_list.compact()

    def _release_the_destroyed(self) -> None:
        if self._to_release and not self.is_busy:
            while self._to_release:
                finish(self._to_release.pop(), [])

    def switch_stagger(self) -> None:
        """Between frames. Every machine wakes, as the time of its next update may change."""
        self._is_out_of_step = True
        self.staggers = not self.staggers

    def choose_phase(self, interval: float, frame_ticks: Ticks) -> Ticks:
        return self._stagger.choose_phase(interval, frame_ticks, self._before[0])

    def _begin_frame(self, ticks: Ticks, real_ticks: Ticks) -> None:
        for _ in range(len(self._posted_to)):
            self.wake(self._posted_to.popleft())
        clock = self.clock + ticks
        for root in self._timers.pop_due(clock):
            if root._asleep_since is not None:
                self.run_list.woken.append(root)
            unpark(root, self._now)
            root._next_review = self._frame + 2  # after the turn that it was woken for
        self.run_list.compact()
        self._frame += 1
        self._ticks = ticks
        self._least_time = LEAST_FRAMES * ticks
        self._cursor = iter(self.run_list.machines)
        self._before, self._now, self.clock = self._now, (clock, self._now[1] + real_ticks), clock
        self.is_in_frame = True
        self._thread = get_ident()

    def _rebuild_run_list(self) -> None:
        self._unpark_all()
        self._timers = TimerQueue()
        self.run_list = RunList(self.registry.machines.values())

    def _unpark_all(self) -> None:
        for root in self.registry.machines.values():
            if root._is_parked:
                self._unpark(root)
                root._next_review = 0

    def _whose_turn(self) -> Machine:
        # Read from the list's iterator, so that the frame loop pays nothing to keep track.
        machines = self.run_list.machines
        return machines[max(len(machines) - 1 - length_hint(self._cursor), 0)]

    def _is_yet_to_come(self, root: Machine) -> bool:
        """Whether a frame is running that has not reached this machine's place."""
        return (
            self.is_in_frame
            and bool(self.run_list.machines)
            and root._order > self._whose_turn()._order
        )

    def review(self, root: Machine) -> bool:
        if root._is_destroyed or root._is_parked:
            return root._is_destroyed
        thread, self._thread = self._thread, 0
        root._next_review = self._frame + BACKOFF
        idle = idle_time(root)
        if idle > self._least_time:
            put_to_sleep(root, self._before)
            self.run_list.removed.append(root)
        elif idle > 0 or idle == UNKNOWN:  # look again when that is over
            root._next_review = self._frame + (1 if idle < 0 else idle // self._ticks + 2)
        else:
            idle = shorten_turns(root, self._before[0], self._ticks)
            if not root._is_parked:
                root._next_review = self._frame + self._frames_to_next_try(idle)
        if root._is_parked and idle != NEVER:
            self._timers.add(root, self._before[0] + idle)
        self._thread = thread
        return root._asleep_since is not None

    def _frames_to_next_try(self, until: Ticks) -> Ticks:
        """For a tree that could not be parked, given what `shorten_turns` returned."""
        if until == UNKNOWN:
            return 1
        if 0 < until < LONG_BACKOFF * self._ticks:
            return until // self._ticks
        return LONG_BACKOFF

    def wake(self, root: Machine) -> None:
        if not root._is_parked:
            return
        since = root._asleep_since
        thread, self._thread = self._thread, 0
        try:
            self._unpark(root)
            # The time of its next review tells how lately it was parked.
            was_brief = root._next_review - BACKOFF + LEAST_FRAMES > self._frame
            root._next_review = self._frame + (BACKOFF if was_brief else 2)
            self._timers.discard(root)
            if since is not None:
                if self._is_yet_to_come(root):
                    self.run_list.insert(root)
                elif not (self.is_in_frame and since is self._before):  # or it is still in the list
                    self.run_list.woken.append(root)
        except BaseException:  # Ctrl-C, which may have left it awake but off the run list
            self._is_out_of_step = True
            raise
        self._thread = thread

    def _unpark(self, root: Machine) -> None:
        is_to_come = root._asleep_since is not None and self._is_yet_to_come(root)
        unpark(root, self._before if is_to_come else self._now)

    def time_asleep(self, root: Machine) -> Ticks:
        since = root._asleep_since
        now = self._before if self._is_yet_to_come(root) else self._now
        return 0 if since is None else now[0] - since[0]

    def notice_post(self, root: Machine) -> None:
        # A signal handler runs on the frame's thread too, but may have cut into a review.
        if self._thread == get_ident():
            self.wake(root)
        else:
            self._posted_to.append(root)

    def forget(self, root: Machine) -> None:
        if self.registry.discard(root):
            run_list = self.run_list
            run_list.removed.append(root)
            # So that a game which runs no frames does not keep destroyed machines.
            size = len(run_list.machines) + len(run_list.added)
            if len(run_list.removed) > size // 2 and not (self.is_in_frame or self._is_out_of_step):
                run_list.compact()

    def postpone_release(self, root: Machine) -> bool:
        is_busy = self.is_busy
        if is_busy:
            self._to_release.append(root)
        return is_busy
