"""Runs a state's `on_run` coroutine on game time, with no event loop."""

from __future__ import annotations

from functools import lru_cache, partial
from math import inf
from typing import Any, Final

from .._clock import NEVER
from .._definition.callables import (
    function_error,
    is_always_true,
    is_plain_function,
    without_arguments,
)
from .._definition.event_patterns import matches, problem_with_pattern
from .._definition.hooks import name_of
from .._definition.transition import NO_EVENT
from .._errors import GameFrameworkError, add_note, show
from .._features.script import Script, Wait
from .._features.timed_wait import TimedWait
from .._features.visit import Visit
from .errors import annotate, check_seconds, label, usage_error
from .execution import begin_edit, collect, run_locked
from .loops import is_loop_of_refusals
from .machine import Machine, class_of, own_features
from .tracing import report_error

FRAME_WAIT: Final = Wait("next_frame", 0.0)
NEXT_FRAME: Final = TimedWait([FRAME_WAIT])

_NO_EVENT: Final = NO_EVENT  # which compiled code would otherwise look up at each use
_WAITS: Final = "fsm.wait, fsm.next_frame, fsm.wait_until, fsm.wait_for or fsm.wait_future"
_NO_LOOP: Final = " To give wait_future an asyncio task, run the game inside asyncio's loop."
_CAUGHT_EXIT: Final = (
    "A script must end when its state is left, but this one awaited again. If it has a bare "
    "`except:` around an await, name the error, as in `except TimeoutError:`."
)


def script_of(machine: Machine) -> Script | None:
    return None if machine._visit is None else machine._visit.script


def start(machine: Machine, visit: Visit) -> None:
    """Run the state's script as far as its first `await`."""
    root = machine._root
    own_features(root)  # for running_script
    visit.script = script = Script(visit.state)
    try:
        _resume(machine, script, None, None)
    except BaseException as error:
        collect(root, error)


def load_ended(visit: Visit, has_returned: bool) -> None:
    visit.script = Script(visit.state, has_returned)


def advance(machine: Machine, script: Script, steps: int) -> None:
    """Resume a script that came due after that many steps, unless it has taken another since."""
    wait = script.wait
    if wait is None or script.steps != steps:
        return
    if wait.predicate is not None:
        try:
            is_early = not wait.predicate()  # an array's truth value raises too
        except BaseException as error:
            if isinstance(error, Exception) and _still_awaits(machine, script, wait):
                return _resume(machine, script, None, error)
            annotate(error, machine, script.state, "on_run")
            raise
        if not _still_awaits(machine, script, wait):  # the predicate changed state
            return
        if not is_early:
            return _resume(machine, script, None, None)
        if machine._ticks - machine._entered < script.deadline:
            return
    elif wait.event is _NO_EVENT:
        return _resume(machine, script, None, None)
    _resume(machine, script, None, TimeoutError(f"fsm.{wait.call} waited {wait.seconds:g} s"))


def _still_awaits(machine: Machine, script: Script, wait: Wait) -> bool:
    visit = machine._visit
    is_current = visit is not None and visit.script is script and not visit.is_paused
    return is_current and script.wait is wait


def offer(machine: Machine, script: Script, event: object) -> bool:
    """Resume the script if it waits for this event, and say whether it did."""
    wait = script.wait
    if wait is None or wait.event is NO_EVENT or not matches(wait.event, wait.classes, event):
        return False
    error: Exception | None = None
    if wait.when is not None:
        try:
            is_wanted = bool(wait.when(event))
        except BaseException as raised:
            if not (isinstance(raised, Exception) and _still_awaits(machine, script, wait)):
                annotate(raised, machine, script.state, "on_run")
                raise
            is_wanted, error = True, raised
        if not (is_wanted and _still_awaits(machine, script, wait)):
            return not _still_awaits(machine, script, wait)  # if so, `when` has changed state
    begin_edit(machine, "take an event")
    try:
        _resume(machine, script, event, error)
    finally:
        error = None  # or its traceback would keep the owner in a cycle
    return True


def _resume(machine: Machine, script: Script, value: object, error: BaseException | None) -> None:
    """Run it, from its top the first time, to its next `await` or its end."""
    root = machine._root
    features = root._features
    visit = machine._visit
    outer = features.running_script
    script.depth = root._depth
    script.is_in_event = root._is_handling_event
    script.wait = None
    script.steps += 1
    awaited: object = None
    try:
        features.running_script = script
        script.is_running = True
        if script.coroutine is None:
            script.coroutine = script.state.on_run(machine)
        awaited = script.coroutine.send(value) if error is None else script.coroutine.throw(error)
    except StopIteration:
        script.has_returned = True
    except BaseException as raised:
        script.due = NEVER
        if isinstance(raised, RuntimeError) and "no running event loop" in str(raised):
            raise _foreign_error(machine, script, "something from asyncio", _NO_LOOP) from raised
        annotate(raised, machine, script.state, "on_run")
        raise
    finally:
        features.running_script = outer
        script.is_running = False
        error = None

    if type(awaited) is Wait and not script.is_ended:
        deadline = awaited.ticks
        if deadline:  # or it is due at once, whatever the time
            is_covered = visit is not machine._visit  # it has pushed a state over its own
            deadline += visit.time if is_covered and visit else machine._ticks - machine._entered
        script.wait = awaited
        script.unawaited = None
        script.deadline = deadline
        script.due = deadline if awaited.predicate is None else 0
    elif script.has_returned:
        script.due = NEVER
        script.has_returned = script.unawaited is None  # or it fails here, and is not DONE
        _check_nothing_unawaited(machine, script)
    else:
        run_locked(root, partial(_abandon, machine, script, awaited))


def _abandon(machine: Machine, script: Script, awaited: object, root: Machine) -> None:
    """Close a script that has outlived its visit, or awaits what no machine can give."""
    if not isinstance(awaited, Wait):
        what = "something from asyncio or an engine" if awaited is None else show(awaited)
        collect(root, _foreign_error(machine, script, what))
    close(root, machine, script)


def close(root: Machine, machine: Machine, script: Script) -> None:
    """End it and run its `finally`: now or, if it is running, at its next `await`."""
    script.is_ended = True
    script.wait = None
    script.due = NEVER
    if script.coroutine is not None and not script.is_running:
        script.is_running = True
        try:
            script.coroutine.close()
        except BaseException as error:
            if isinstance(error, RuntimeError) and "ignored GeneratorExit" in str(error):
                add_note(error, _CAUGHT_EXIT)
                script.coroutine = None  # Python tries to close it again: let that be now
            collect(root, annotate(error, machine, script.state, "on_run"))


def _foreign_error(
    machine: Machine, script: Script, what: str, advice: str = ""
) -> GameFrameworkError:
    place = f"{name_of(class_of(script.state))}.on_run"
    error = usage_error(
        machine,
        f"{place} awaited {what}, but a script runs on game time, with no event loop. "
        f"Await only {_WAITS}.{advice}",
    )
    report_error(machine, error, place, None)
    return error


def _check_nothing_unawaited(machine: Machine, script: Script) -> None:
    wait, script.unawaited = script.unawaited, None
    if wait is not None:
        raise usage_error(
            machine,
            f"{name_of(class_of(script.state))}.on_run called fsm.{wait.call} without `await`, "
            f"so it did not wait. Write `await fsm.{wait.call}(...)`, one wait at a time.",
        )


def begin_wait(machine: Machine, wait: Wait) -> Wait:
    root = machine._root
    script = root._features.running_script
    if (
        script is None
        or script.depth != root._depth
        or script.is_in_event is not root._is_handling_event
    ):
        if is_loop_of_refusals(machine):
            return wait  # no error gets out of such a loop, but an await does
        raise usage_error(
            machine,
            f"fsm.{wait.call} works only in one of this machine's scripts, while its visit lasts. "
            f"Write `await fsm.{wait.call}(...)` in `async def on_run(self, fsm)`, "
            "and not in a `finally`.",
        )
    if script.unawaited is not None:
        _check_nothing_unawaited(machine, script)
    script.unawaited = wait
    return wait


def wait(machine: Machine, seconds: Any) -> TimedWait:
    awaitable = _timed_wait(check_seconds(machine, seconds, "the time to wait"))
    begin_wait(machine, awaitable[0])
    return awaitable


@lru_cache(maxsize=256)
def _timed_wait(seconds: float) -> TimedWait:
    return TimedWait([Wait("wait", seconds)])


def wait_until(machine: Machine, predicate: Any, timeout: object) -> Wait:
    if is_always_true(predicate):
        raise usage_error(
            machine,
            f"wait_until takes a function, not {show(predicate)}. For a state, write "
            "`lambda: fsm.is_in(State)`. For an event, use wait_for.",
        )
    check = without_arguments(predicate, machine)
    if check is None:
        raise function_error(predicate, (), f"{label(machine)}: wait_until's predicate")
    return begin_wait(machine, Wait("wait_until", check_timeout(machine, timeout), check))


def wait_for(machine: Machine, event: object, timeout: object, when: Any) -> Wait:
    if problem := problem_with_pattern(event, "wait_for", "Use wait_until for that."):
        raise usage_error(machine, problem)
    if when is not None and is_always_true(when):
        raise usage_error(
            machine,
            f"wait_for's when takes a function, not {show(when)}. Give an event's class first.",
        )
    if when is not None and not is_plain_function(when, 1):
        raise function_error(when, ("event",), f"{label(machine)}: wait_for's when")
    return begin_wait(machine, Wait("wait_for", check_timeout(machine, timeout), None, event, when))


def check_timeout(machine: Machine, timeout: Any) -> float:
    return inf if timeout is None else check_seconds(machine, timeout, "timeout")
