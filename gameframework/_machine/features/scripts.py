"""Scripts: a state's `on_run` coroutine, driven by game time with no event loop."""

from __future__ import annotations

from collections.abc import Callable, Coroutine, Generator
from math import inf
from typing import TYPE_CHECKING, Any

from ..._definition.callables import without_arguments
from ..._definition.event_patterns import classes_in, problem_with_pattern
from ..._definition.hooks import name_of
from ..._definition.state import FsmState
from ..._definition.transition import NO_EVENT
from ..._errors import GameFrameworkError, show
from ..._seconds import check_amount, is_amount, threshold_of
from ..calls import LOCKED, settle
from ..extras import own_extras
from ..faults import Errors, blame, label, refusal
from ..lanes import retune

if TYPE_CHECKING:
    from ..fsm import Fsm

_WAITS = "fsm.wait, fsm.next_frame, fsm.wait_until or fsm.wait_for"


class Wait:
    """What a script awaits: a time, or else a predicate or an event with that time as timeout."""

    __slots__ = ("call", "elapsed", "event", "has_had_turn", "predicate", "seconds", "threshold")

    def __init__(
        self,
        call: str,
        seconds: float,
        predicate: Callable[[], object] | None = None,
        event: object = NO_EVENT,
    ) -> None:
        self.call = call
        self.seconds = seconds
        self.threshold = threshold_of(seconds)
        self.predicate = predicate
        self.event = event
        self.elapsed = 0.0
        self.has_had_turn = False  # so that a wait begun in this turn does not end in it

    def __await__(self) -> Generator[Wait, Any, Any]:
        self.elapsed, self.has_had_turn = 0.0, False
        return (yield self)

    def matches(self, event: object) -> bool:
        wanted = self.event
        if wanted is NO_EVENT:
            return False
        classes = classes_in(wanted)
        return bool(wanted == event) if classes is None else isinstance(event, classes)


class Script:
    __slots__ = (
        "coroutine", "fsm", "has_returned", "is_ended", "is_running", "level", "state", "unawaited",
        "wait",
    )  # fmt: skip

    def __init__(self, fsm: Fsm[Any], state: FsmState[Any]) -> None:
        self.fsm = fsm
        self.state = state
        self.coroutine: Coroutine[Any, Any, object] | None = None
        self.wait: Wait | None = None
        self.unawaited: Wait | None = None
        self.level = (0, False)  # tells its own code from the hooks that it sets off
        self.is_running = False
        self.is_ended = False
        self.has_returned = False

    def after_update(self) -> None:
        """Resume it if what it waits for has come."""
        wait = self.wait
        if wait is None or not wait.has_had_turn:
            return
        if wait.predicate is None and wait.elapsed < wait.threshold:
            return
        try:
            has_come = wait.predicate is not None and wait.predicate()
        except Exception as error:
            if self.wait is not wait or self._is_frozen():
                raise
            return self.resume(error=error)
        if self.wait is not wait or self._is_frozen():  # the predicate changed state
            return
        if has_come:
            self.resume()
        elif wait.elapsed >= wait.threshold:
            if wait.predicate is None and wait.event is NO_EVENT:
                self.resume()
            else:
                self.resume(error=TimeoutError(f"fsm.{wait.call} waited {wait.seconds:g} s"))

    def _is_frozen(self) -> bool:
        visit = self.fsm._extras.visit
        return visit is None or visit.script is not self or visit.is_paused

    def resume(self, value: object = None, error: BaseException | None = None) -> None:
        """Run it, from its top the first time, to its next `await` or its end."""
        root = self.fsm._root
        extras = own_extras(root)
        outer, extras.running_script = extras.running_script, self
        self.level = root._depth, root._is_handling_event
        self.wait, self.is_running = None, True
        awaited: object = None
        try:
            if self.coroutine is None:
                self.coroutine = self.state.on_run(self.fsm)
            coroutine = self.coroutine
            awaited = coroutine.send(value) if error is None else coroutine.throw(error)
        except StopIteration:
            self.has_returned = True
        except BaseException as raised:
            if isinstance(raised, RuntimeError) and "no running event loop" in str(raised):
                raise self._foreign("something from asyncio") from raised
            blame(raised, self.fsm, self.state, "on_run")
            raise
        finally:
            extras.running_script, self.is_running, error = outer, False, None

        if self.has_returned:
            retune(self.fsm)
            self.check_nothing_unawaited()
        elif not isinstance(awaited, Wait):
            what = "something from asyncio" if awaited is None else show(awaited)
            self._close_locked([self._foreign(what)])
        elif self.is_ended:
            self._close_locked([])
        else:
            self.wait, self.unawaited = awaited, None

    def close(self, errors: Errors) -> None:
        """End it and run its `finally`: now or, if it is running, at its next `await`."""
        self.is_ended, self.wait = True, None
        if self.coroutine is not None and not self.is_running:
            self.is_running = True
            try:
                self.coroutine.close()
            except BaseException as error:
                errors.append(blame(error, self.fsm, self.state, "on_run"))

    def _close_locked(self, errors: Errors) -> None:
        root = self.fsm._root
        depth = root._depth
        root._depth = depth | LOCKED
        try:
            self.close(errors)
        finally:
            settle(root, depth, errors)

    def _foreign(self, what: str) -> GameFrameworkError:
        return refusal(
            self.fsm,
            f"{name_of(type(self.state))}.on_run awaited {what}, but a script runs on game time, "
            f"with no event loop. Await only {_WAITS}.",
        )

    def check_nothing_unawaited(self) -> None:
        wait, self.unawaited = self.unawaited, None
        if wait is not None:
            raise refusal(
                self.fsm,
                f"{name_of(type(self.state))}.on_run called fsm.{wait.call} without `await`, "
                f"so it did not wait. Write `await fsm.{wait.call}(...)`.",
            )


def _begin_wait(fsm: Fsm[Any], wait: Wait) -> Wait:
    root = fsm._root
    script = root._extras.running_script
    if script is None or script.level != (root._depth, root._is_handling_event):
        raise refusal(
            fsm,
            f"fsm.{wait.call} works only in one of this machine's scripts, while its visit lasts. "
            f"Write `await fsm.{wait.call}(...)` in `async def on_run(self, fsm)`, "
            "and not in a `finally`.",
        )
    script.check_nothing_unawaited()
    script.unawaited = wait
    return wait


def wait(fsm: Fsm[Any], seconds: float, call: str = "wait") -> Wait:
    return _begin_wait(fsm, Wait(call, _check_seconds(fsm, seconds, "the time to wait")))


def wait_until(fsm: Fsm[Any], predicate: Callable[..., object], timeout: float | None) -> Wait:
    check = without_arguments(predicate, fsm, f"{label(fsm)}: wait_until's predicate")
    return _begin_wait(fsm, Wait("wait_until", _check_timeout(fsm, timeout), predicate=check))


def wait_for(fsm: Fsm[Any], event: object, timeout: float | None) -> Wait:
    if problem := problem_with_pattern(event, "wait_for", "Use wait_until for that."):
        raise refusal(fsm, problem)
    return _begin_wait(fsm, Wait("wait_for", _check_timeout(fsm, timeout), event=event))


def _check_timeout(fsm: Fsm[Any], timeout: float | None) -> float:
    return inf if timeout is None else _check_seconds(fsm, timeout, "timeout")


def _check_seconds(fsm: Fsm[Any], seconds: float, what: str) -> float:
    return seconds if is_amount(seconds) else check_amount(seconds, what, label(fsm))
