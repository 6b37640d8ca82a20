"""Helpers for a game's tests: record changes of state, and drive frames."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import partial
from math import ceil
from typing import Any, Self, TypeVar, cast
from weakref import ref

from ._definition.callables import function_error, is_always_true, without_arguments
from ._definition.hooks import name_of
from ._definition.state import FsmState
from ._errors import GameFrameworkError, is_subclass, show
from ._features.state_change import StateChange
from ._fsm import Fsm
from ._hosting.batches import Batch
from ._hosting.framework import GameFramework
from ._hosting.manager import FsmManager
from ._hosting.module import GameFrameworkModule
from ._hosting.procedure import ProcedureManager
from ._integers import check_limit
from ._runtime import view
from ._seconds import check_amount, threshold_of
from .engines._target import Updatable, check_target, has_ended

__all__ = ["Recorder", "run_for", "run_until"]

_Target = TypeVar("_Target", bound=Updatable)
_MOST_SHOWN = 10


class _Listener:
    """Makes a function an observer that a rewind leaves in place."""

    _outlives_rewind = True

    def __init__(self, callback: Callable[[StateChange], None]) -> None:
        self._callback = callback

    def notice(self, change: StateChange) -> None:
        self._callback(change)


def _record(reference: ref[deque[StateChange]], change: StateChange) -> None:
    """A machine keeps a recorder's observer to the end, so that must not keep the changes."""
    if (changes := reference()) is not None:
        changes.append(change)


class Recorder:
    """Records the last `limit` changes of state, with their causes, until it is closed.

    `str(recorder)` has one change on each line. In a `with` statement, it closes at the end of the
    block. A rewind does not open or close it.

    Args:
        target: A machine, a manager, or a game. For a game, it records the `FsmManager` and the
            other managers that the game has now.

    Raises:
        GameFrameworkError: The target is none of these, or `limit` is less than 1.
    """

    def __init__(self, target: Fsm[Any] | FsmManager | GameFramework, limit: int = 1000) -> None:
        limit = check_limit(limit, "limit", "Recorder")
        if not isinstance(cast("object", target), Fsm | FsmManager | GameFramework):
            raise GameFrameworkError(
                f"Recorder cannot watch {show(target)}. "
                "Pass an Fsm, an FsmManager or a GameFramework."
            )
        if isinstance(target, GameFramework):
            target.get_module(FsmManager)
        self._changes = deque[StateChange](maxlen=limit)
        watched = _managers_of(target) if isinstance(target, GameFramework) else [target]
        listener = _Listener(partial(_record, ref(self._changes)))
        self._cancels = [each.observe(listener.notice) for each in watched]

    @property
    def changes(self) -> list[StateChange]:
        """The changes, oldest first."""
        return list(self._changes)

    @property
    def states(self) -> list[type[FsmState[Any]]]:
        """The state that each change entered, oldest first. Stops are left out."""
        return [change.target for change in self._changes if change.target is not None]

    def clear(self) -> None:
        """Forget the changes so far, and go on recording."""
        self._changes.clear()

    def close(self) -> None:
        """Stop recording, and keep the changes."""
        for cancel in self._cancels:
            cancel()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def __str__(self) -> str:
        return "\n".join(map(str, self._changes))


class _RunTimeoutError(GameFrameworkError, TimeoutError):
    """`run_until` timed out. Users catch this as either of its base classes."""


def run_for(target: Updatable, seconds: float, *, dt: float = 1 / 60) -> None:
    """Run frames of `dt` until `seconds` have passed, or the target shuts down or is destroyed.

    The target is a machine, a manager, a game, or anything else with `update(dt, real_dt)`. For a
    managed machine or batch, this updates its game, or its manager if that is not in a game. For a
    module with no `update` of its own, such as the `ProcedureManager`, it updates the game too.

    Raises:
        GameFrameworkError: The target cannot be updated, `seconds` is negative, or `dt` is not
            above 0.
    """
    driver = _driver_of(target, "run_for")
    for _ in range(_count_frames(check_amount(seconds, "seconds", "run_for"), dt, "run_for")):
        if has_ended(target) or has_ended(driver):
            return
        driver.update(dt, dt)


def run_until(
    target: _Target,
    predicate: Callable[[], object] | Callable[[_Target], object] | type[FsmState[Any]],
    timeout: float = 10.0,
    *,
    dt: float = 1 / 60,
) -> float:
    """Run frames as `run_for` does until `predicate` is true. Return the seconds that it took.

    Args:
        predicate: A function that takes the target or no arguments. It is called before the first
            frame and after each one. It may also be a state of the machine, or a procedure of the
            game. That is true if the machine is in the state, or has entered it during the run.
        timeout: The limit on the sum of the frames' `dt`, before any `time_scale`.

    Raises:
        TimeoutError: The time ran out, or the target shut down or was destroyed. The message says
            which states the machines are in and how they got there. The error is a
            `GameFrameworkError` too.
        GameFrameworkError: An argument is invalid.
    """
    __tracebackhide__ = True  # pytest then points at the test's own line
    driver = _driver_of(target, "run_until")
    frames = _count_frames(check_amount(timeout, "timeout", "run_until"), dt, "run_until")
    watched = target if isinstance(target, Batch) or _as_machine(target) else driver
    awaited: Any = predicate
    goal = _Goal(_machine_for(target, awaited), awaited) if is_subclass(awaited, FsmState) else None
    if goal is None and is_always_true(awaited):
        raise GameFrameworkError(
            f"run_until got the class {awaited.__name__}, which is not an FsmState. Give a "
            f"function, as in `lambda: len(batch.rows_in({awaited.__name__})) > 0` for a batch."
        )
    holds = goal.is_met if goal else without_arguments(awaited, target)
    if holds is None:
        raise function_error(awaited, (), "run_until's predicate")
    history: deque[str] = deque(maxlen=_MOST_SHOWN)
    cancels: dict[int, Callable[[], None]] = {}
    frame = 0

    def record(change: StateChange) -> None:
        history.append(f"{frame * dt:.2f} s  {change}")
        if goal:
            goal.notice(change)

    try:
        while not holds():
            if frame == frames or has_ended(watched):
                raise _RunTimeoutError(_explain(watched, driver, predicate, frame * dt, history))
            for each in _observables_of(watched):  # anew, as a game may gain a manager
                if id(each) not in cancels:
                    cancels[id(each)] = each.observe(_Listener(record).notice)
            frame += 1
            driver.update(dt, dt)
    finally:
        for cancel in cancels.values():
            cancel()
    return frame * dt


def _driver_of(target: Updatable, who: str) -> Updatable:
    check_target(target, who)
    if fsm := _as_machine(target):
        return _outermost(fsm.root, fsm.manager)
    if isinstance(target, Batch):
        return _outermost(target, target._manager)
    if isinstance(target, GameFrameworkModule) and (
        isinstance(target, ProcedureManager) or type(target).update is GameFrameworkModule.update
    ):
        return target.framework
    return target


def _outermost(target: Updatable, manager: GameFrameworkModule | None) -> Updatable:
    return target if manager is None else manager._framework or manager


def _count_frames(seconds: float, dt: float, who: str) -> int:
    if check_amount(dt, "dt", who) == 0:
        raise GameFrameworkError(f"{who}: dt is 0, so time would never pass. Give one like 1 / 60.")
    return ceil(threshold_of(seconds) / dt)


class _Goal:
    """A state that `run_until` waits for, in the one machine that it is asked of."""

    def __init__(self, fsm: Fsm[Any], state: Any) -> None:
        self._fsm = fsm
        self._state = state
        self._was_entered = False

    def notice(self, change: StateChange) -> None:
        if change.fsm.root is self._fsm.root:
            place = view.chart_of(change.fsm).address, change.target
            _, nodes = view.chart_of(self._fsm).candidates(self._state)
            self._was_entered |= any((node.chart.address, node.cls) == place for node in nodes)

    def is_met(self) -> bool:
        return self._was_entered or self._fsm.is_in(self._state)


def _machine_for(target: object, state: type) -> Fsm[Any]:
    """The target itself, or else the machine of its procedures, if the state is one of them."""
    if fsm := _as_machine(target):
        return fsm
    flows = [each._fsm for each in _modules_of(target) if isinstance(each, ProcedureManager)]
    found = [fsm for fsm in flows if fsm and _can_be_in(fsm, state)]
    if len(found) != 1:
        raise GameFrameworkError(
            f"run_until cannot tell which machine should be in {name_of(state)}. "
            "Pass the machine itself or, for a procedure, its initialized ProcedureManager."
        )
    return found[0]


def _can_be_in(fsm: Fsm[Any], state: type) -> bool:
    return bool(view.chart_of(fsm).candidates(state)[1])


def _as_machine(target: object) -> Fsm[Any] | None:
    return cast("Fsm[Any]", target) if isinstance(target, Fsm) else None


def _modules_of(target: object) -> list[object]:
    return [*target._modules.values()] if isinstance(target, GameFramework) else [target]


def _managers_of(target: object) -> list[FsmManager]:
    return [module for module in _modules_of(target) if isinstance(module, FsmManager)]


def _observables_of(target: object) -> list[Fsm[Any] | FsmManager]:
    return [fsm.root] if (fsm := _as_machine(target)) else [*_managers_of(target)]


def _explain(
    target: object, driver: object, predicate: Any, seconds: float, history: deque[str]
) -> str:
    awaited = name_of(predicate) if is_subclass(predicate, FsmState) else "its condition"
    ending = ", as the target has ended" if has_ended(target) else ""
    lines = [f"run_until gave up on {awaited} after {seconds:g} s{ending}."]
    if isinstance(driver, GameFramework) and driver.time_scale == 0:
        lines.append("The game has a time_scale of 0.")
    fsm = _as_machine(target)
    if fsm and is_subclass(predicate, FsmState) and not _can_be_in(fsm, predicate):
        lines.append(f"{fsm.full_name} has no state {awaited}. Add it, or wait for another.")
    machines = [fsm.root] if fsm else [each for one in _managers_of(target) for each in one]
    lines += (line for each in machines[:_MOST_SHOWN] for line in _describe(each))
    if len(machines) > _MOST_SHOWN:
        lines.append(f"There are {len(machines) - _MOST_SHOWN} more machines.")
    if history:
        lines += ["The last changes:", *(f"  {line}" for line in history)]
    elif machines:
        lines.append("No state changed during the run.")
    return "\n".join(lines)


def _describe(root: Fsm[Any]) -> list[str]:
    if not root.is_running:
        return [f"{root.full_name} is {'destroyed' if root.is_destroyed else 'not running'}."]
    lines: list[str] = []
    for fsm in view.active_machines(root):
        facts = [f"has been in {fsm.current_state_name} for {fsm.current_state_time:.2f} s"]
        if fsm.previous_state:
            facts.append(f"came from {name_of(fsm.previous_state)}")
        if fsm.pending_state:
            facts.append(f"waits to enter {name_of(fsm.pending_state)}")
        if fsm.paused or (fsm.manager and fsm.manager.paused):
            facts.append("is paused")
        if fsm.time_scale == 0:
            facts.append("has a time_scale of 0")
        lines.append(f"{fsm.full_name} {', and '.join(facts)}.")
    return lines
