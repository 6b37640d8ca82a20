"""The methods of `Fsm` that games call most, and those that run a machine with no manager."""

from __future__ import annotations

from collections.abc import Awaitable
from typing import Any, Final

from .._blackboard import Blackboard
from .._clock import SECONDS_PER_TICK, to_seconds, to_ticks
from .._definition.transition import CHANGE
from .._native import Delta, mypyc_attr
from .._seconds import DT
from . import assembly, changes, scripts, tree
from .changes import ACTIVATE, DEACTIVATE
from .errors import check_is_root, check_seconds, label, usage_error
from .events import class_as_event_error, offer
from .execution import finish, run_change, run_event
from .frame import NO_FRAME, update
from .game_hooks import HookCall, call_each
from .machine import RELEASED, Machine
from .pacing import pace_of
from .parking import LONE_HOST
from .tracing import report_failed_turn


class _Deltas:
    """The arguments of an `update`, as given and as checked."""

    __slots__ = ("dt", "given_dt", "given_real_dt", "real_dt", "ticks")

    def __init__(self, machine: Machine, dt: object, real_dt: object) -> None:
        self.given_dt = dt
        self.given_real_dt = real_dt
        self.dt: Delta = check_seconds(machine, dt, DT)
        self.real_dt: Delta = (
            self.dt if real_dt is None else check_seconds(machine, real_dt, "real_dt")
        )
        self.ticks = to_ticks(self.dt)


# A game gives all its machines the same ones, so they are checked once.
_last_deltas: Final = [_Deltas(RELEASED, 0.0, None)]

# Compiled code looks a function or a builtin up by name at each use, unless it is Final.
_issubclass: Final = issubclass
_offer: Final = offer


@mypyc_attr(allow_interpreted_subclasses=True)
class CallableMachine(Machine):
    """A base of `Fsm`. These methods are here so that the compiled build compiles them too."""

    __slots__ = ()

    @property
    def current_state_time(self) -> float:
        """Game seconds in the current state. It grows just before `on_update`."""
        if self._root._asleep_since is None and self._features.shown_time is None:
            ticks = self._ticks - self._entered
        else:
            ticks = tree.shown_time(self)
        try:
            return SECONDS_PER_TICK * ticks
        except OverflowError:
            return to_seconds(ticks)

    @property
    def blackboard(self) -> Blackboard:
        """The values that the machine's states share."""
        board = self._root._blackboard
        return assembly.blackboard_of(self) if board is None else board

    # Not `state`: mypyc would refuse a keyword argument of that name, which `on_enter` may want.
    def change_state(self, _state: Any, /, *args: object, **kwargs: object) -> None:
        """Leave the current state and enter `state` now.

        Further arguments go to its `on_enter`. Changing to the current state enters it again. The
        hook that calls this continues afterwards, so write `return fsm.change_state(Chase)`. If a
        hook raises an error, the change completes first.

        Raises:
            GameFrameworkError: The machine is not running or has no such state, or the arguments do
                not fit `on_enter`. Or the call comes from `on_init`, `on_leave`, `on_destroy`,
                `on_save`, an action or an observer.
            TransitionLoopError: States change to each other in an infinite loop.
        """
        try:
            target = self._chart.nodes[_state]
        except (KeyError, TypeError):
            pass  # a hook that ran in this block would have the error as its own errors' context
        else:
            if (
                not self._root._is_locked
                and self._node is not None
                and (self._parent is None or tree.is_live(self))
                and ((len(args), *kwargs) if kwargs else len(args)) in target.accepted_calls
            ):
                return run_change(self, DEACTIVATE, ACTIVATE, target, args, kwargs, None)
        changes.call(self, _state, args, kwargs, CHANGE)  # there is more to look up, or to refuse

    def send(self, event: object, /) -> bool:
        """Offer an event to the active states now, innermost first. Return whether one took it.

        During a change of state or another event, the event is queued and this returns False.

        Raises:
            GameFrameworkError: The event is a class, not an instance.
        """
        if _issubclass(type(event), type):  # quicker than isinstance
            raise class_as_event_error(event, label(self._root))
        return run_event(self._root, _offer, event)

    def wait(self, seconds: Any) -> Awaitable[None]:
        """In a script: wait that many game seconds, and at least until the next update.

        Raises:
            GameFrameworkError: The call is not in a script of this machine, or `seconds` is
                negative or not finite.
        """
        return scripts.wait(self, seconds)

    def next_frame(self) -> Awaitable[None]:
        """In a script: wait until after the next `on_update`.

        Raises:
            GameFrameworkError: The call is not in a script of this machine.
        """
        scripts.begin_wait(self, scripts.NEXT_FRAME[0])
        return scripts.NEXT_FRAME

    def update(self, dt: Any, real_dt: Any = None) -> None:
        """Run one frame of `dt` seconds, in a machine that has no manager.

        Raises:
            GameFrameworkError: The machine has a manager or a parent, the call comes from one of
                its own hooks, or a time is negative or not finite.
        """
        if (
            self._host is not LONE_HOST
            or self._is_held
            or self._is_handling_event
            or self._depth > 0
        ):
            _refuse(self)
        deltas = _last_deltas[0]
        if dt is not deltas.given_dt or real_dt is not deltas.given_real_dt:
            _last_deltas[0] = deltas = _Deltas(self, dt, real_dt)
        ticks = deltas.ticks
        clock = self._ticks + ticks
        if self._inbox and self._is_parked:  # no manager tells it of a post
            LONE_HOST.wake(self)
        elif clock >= self._next_review:
            LONE_HOST.review_alone(self, ticks)
        try:
            self._is_held = True
            update((self,), ticks, deltas.dt, deltas.real_dt, clock, NO_FRAME, None, 0)
        except BaseException as error:
            report_failed_turn(self, error)
            if self._is_parked:  # or its children would make up for the turn that they missed
                self._host.wake(self)
            raise
        finally:
            self._is_held = False
            if self._is_unfinished:
                finish(self, [])


def call_hook_alone(machine: Machine, call: HookCall, is_paused: bool) -> None:
    root, above = machine._root, machine._parent
    if root._is_destroyed:
        return
    while above is not None:
        is_paused = is_paused or pace_of(above).paused
        above = above._parent
    was_held = root._is_held
    try:
        root._is_held = True
        call.since[root] = root._changes
        call_each(call, (machine,), is_paused, not tree.is_live(machine))
    finally:
        root._is_held = was_held
        if root._is_unfinished:
            finish(root, [])


def _refuse(machine: Machine) -> None:
    check_is_root(machine, "update")
    if machine._manager is not None:
        problem = (
            "its manager updates it, so this would be a second update. Update only the manager."
        )
    else:
        problem = "cannot update from inside its own hook. Update it from the game's loop."
    raise usage_error(machine, problem)
