"""`Fsm`: the public methods of a machine. The rules are in `_runtime`."""

from __future__ import annotations

import warnings
from collections.abc import Awaitable, Callable, Iterator
from enum import Enum
from functools import wraps
from types import UnionType
from typing import (
    TYPE_CHECKING,
    Any,
    Concatenate,
    Generic,
    NoReturn,
    ParamSpec,
    Protocol,
    TypeVar,
    Unpack,
    cast,
    final,
    overload,
)

from ._build import COMPILED
from ._definition.blueprint import Blueprint
from ._definition.event_patterns import Alias, EventPattern
from ._definition.game_hooks import check_hook
from ._definition.hooks import name_of
from ._definition.state import Enterable, FsmState
from ._definition.timer import Timer
from ._definition.transition import (
    ANY,
    CHANGE,
    DONE,
    PUSH,
    REPLACE,
    Delay,
    Options,
    Polled,
    Source,
    Target,
)
from ._features.state_change import StateChange
from ._features.state_status import StateStatus
from ._flags import check_flag
from ._runtime import (
    assembly,
    carrying,
    changes,
    core,
    editing,
    fading,
    futures,
    inbox,
    lifecycle,
    lone,
    lookup,
    observers,
    pacing,
    pending,
    requests,
    scripts,
    transitions,
    tree,
)
from ._runtime.changes import ACTIVATE, DEACTIVATE
from ._runtime.errors import (
    check_alive,
    check_is_root,
    check_seconds,
    class_as_event_error,
    destroyed_error,
    full_name,
    label,
    root_name,
)
from ._runtime.events import send
from ._runtime.execution import begin_edit, run_change
from ._runtime.game_hooks import HookCall
from ._runtime.machine import Machine, class_of
from ._runtime.parking import LONE_HOST
from ._runtime.properties import MachineProperties
from ._runtime.scripts import FRAME_WAIT, NEXT_FRAME, begin_wait
from ._serialization import copying
from ._timers import Timers
from ._variable import Variable

if TYPE_CHECKING:
    from ._hosting.manager import FsmManager

T_co = TypeVar("T_co", covariant=True)
S = TypeVar("S", bound=FsmState[Any])
V = TypeVar("V")
E = TypeVar("E")
# No class fits this. If one did, mypy would type `wait_for(Hit, when=lambda ...)` as Any.
Value = TypeVar("Value", bound=Enum | Timer | str | int | tuple[object, ...])
K = TypeVar("K")
P = ParamSpec("P")


class _Future(Protocol[T_co]):
    def done(self) -> bool: ...
    def cancelled(self) -> bool: ...
    def result(self) -> T_co: ...


@final
class Fsm(MachineProperties, Generic[T_co]):
    """A state machine for one owner of type `T`.

    A method that takes a state needs its class. It raises `GameFrameworkError` if it gets anything
    else, or if it needs one state and gets a base class of several. A setting raises it for a
    value of the wrong kind, such as a negative time. Starting, stopping, changing, editing or
    updating a destroyed machine raises `FsmDestroyedError`.

    Args:
        owner: The entity that the machine controls: any object except None. It is never hashed or
            compared.
        states: State instances, one for each class, of which the first is the default; or one
            `Blueprint`.
        name: Identifies the machine among those with the same owner type.
        owner_type: The type under which a manager keeps the machine. The default is the owner's
            class.

    Raises:
        GameFrameworkError: The owner is None, a state is not an instance of `FsmState`, two states
            have the same class, or the blueprint has a mistake.
    """

    if TYPE_CHECKING:
        # A plain slot at run time: hooks read it constantly, and a property would slow every frame.
        @property
        def owner(self) -> T_co:
            """The entity that the machine controls.

            Raises:
                FsmDestroyedError: The machine was destroyed, and that call or frame is over.
            """
            ...

    else:
        __slots__ = ("__weakref__", "owner")

    def __init__(
        self,
        owner: T_co,
        *states: FsmState[T_co] | Blueprint[T_co],
        name: str = "",
        owner_type: type | None = None,
    ) -> None:
        owner_type = type(owner) if owner_type is None else owner_type
        assembly.check_key(owner_type, name)
        assembly.assemble(self, owner, states, name, owner_type, LONE_HOST, None)
        if self._chart.has_init:
            lifecycle.initialise(self)

    def _release(self) -> None:
        if type(self) is Fsm:  # a subclass would lose its methods, so it is left to the collector
            Machine._release(self)
            self.__class__ = _ReleasedFsm
            _delete_owner(self)

    def _try_immediate_transitions(self) -> None:
        transitions.try_immediate(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return copying.reduce(self)

    def __setstate__(self, data: dict[str, Any]) -> None:
        copying.set_state(self, data)

    def __repr__(self) -> str:
        if self.is_destroyed:
            return f"<Fsm '{self.full_name}' destroyed>"
        status = f"in {self.current_state_name}" if self.is_running else "not running"
        return f"<Fsm '{self.full_name}' {status}>"

    @property
    def owner_type(self) -> type:
        """The type under which a manager keeps the machine."""
        return self._owner_type

    @property
    def name(self) -> str:
        """The machine's name. A child has its root's name. A generated name looks like `#12`."""
        return root_name(self)

    @property
    def full_name(self) -> str:
        """The owner type and name, as in `Guard.boss`, or `Guard.boss/Combat` for a child."""
        return full_name(self)

    @property
    def manager(self) -> FsmManager | None:
        """The manager that updates the machine, or None."""
        manager: Any = self._root._manager
        return manager

    @property
    def is_running(self) -> bool:
        """Whether the machine has been started, and has not been stopped or destroyed since."""
        return tree.is_running(self)

    @property
    def is_destroyed(self) -> bool:
        """Whether the machine has been destroyed."""
        return self._root._is_destroyed

    @property
    def current_state(self) -> FsmState[T_co] | None:
        """The current state's instance, or None if the machine is not running."""
        return self._state

    @property
    def current_state_name(self) -> str | None:
        """The current state's name, or None if the machine is not running."""
        return None if self._state is None else name_of(class_of(self._state))

    @property
    def previous_state(self) -> type[FsmState[T_co]] | None:
        """The class of the state that was current before, or None just after a start."""
        return None if self._previous is None else class_of(self._previous)

    @property
    def next_state(self) -> type[FsmState[T_co]] | None:
        """The class of the state that the machine is changing to, or None.

        It is set in `on_leave`, `on_pause`, observers and actions. It is also set in the `on_enter`
        of a parent state, when the target of the change is inside that parent.
        """
        node = changes.next_state(self)
        return None if node is None else node.cls

    @overload
    def start(self, /) -> None: ...
    @overload
    def start(
        self, state: type[Enterable[T_co, P]], /, *args: P.args, **kwargs: P.kwargs
    ) -> None: ...
    def start(self, state: object = None, /, *args: object, **kwargs: object) -> None:
        """Enter `state`, or the default state. Further arguments go to its `on_enter`.

        Raises:
            GameFrameworkError: The machine is already running, is a child or has no such state, or
                the arguments do not fit `on_enter`.
        """
        lifecycle.start(self, state, args, kwargs)

    def change_state(
        self, state: type[Enterable[T_co, P]], /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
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
        if not COMPILED:  # in Python, the calls that check the usual case would double its cost
            try:
                target = self._chart.nodes[state]
            except (KeyError, TypeError):
                pass  # a hook that ran in this block would have the error as its errors' context
            else:
                if (
                    not self._root._is_locked
                    and self._node is not None
                    and (self._parent is None or tree.is_live(self))
                    and ((len(args), *kwargs) if kwargs else len(args)) in target.accepted_calls
                ):
                    return run_change(self, DEACTIVATE, ACTIVATE, target, args, kwargs, None)
        changes.call(self, state, args, kwargs, CHANGE)

    def ensure_state(
        self, state: type[Enterable[T_co, P]], /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Change to `state`, unless the machine is already in it.

        Raises:
            GameFrameworkError: For the same reasons as `change_state`.
        """
        if not lookup.is_in(self, state):
            changes.call(self, state, args, kwargs, CHANGE)

    def push_state(
        self, state: type[Enterable[T_co, P]], /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Pause the current state, with its time, script and children, and enter `state`.

        Raises:
            GameFrameworkError: `state` is already covered on the stack, or for the same reasons as
                `change_state`.
        """
        changes.call(self, state, args, kwargs, PUSH)

    def replace_state(
        self, state: type[Enterable[T_co, P]], /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Leave the current state and enter `state`, but keep the covered states on the stack.

        Raises:
            GameFrameworkError: `state` is already covered on the stack, or for the same reasons as
                `change_state`.
        """
        changes.call(self, state, args, kwargs, REPLACE)

    def pop_state(self) -> None:
        """Leave the current state and resume the one under it.

        Raises:
            GameFrameworkError: There is no state to resume, or the call comes from a hook that may
                not change state.
        """
        changes.pop(self, None)

    @property
    def stack(self) -> tuple[FsmState[T_co], ...]:
        """The covered states, from the bottom of the stack, and then the current state."""
        return tree.stack_of(self)

    def request_state(
        self, state: type[Enterable[T_co, P]], /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Change to `state` as soon as the states that must leave allow it with `can_leave`.

        That may be now. The request is ignored if the machine is not running, or if the machine
        that would change is in a final state.

        Raises:
            GameFrameworkError: The machine has no such state, the arguments do not fit `on_enter`,
                or the call comes from a hook that may not change state.
        """
        requests.request_state(self, state, args, kwargs)

    @property
    def pending_state(self) -> type[FsmState[T_co]] | None:
        """The target of the request that is waiting, or None."""
        request = pending.request_of(self)
        return None if request is None else request.entry.target.cls

    def cancel_request(self) -> None:
        """Cancel the request that is waiting, if there is one."""
        pending.drop(self)

    def update(self, dt: float, real_dt: float | None = None) -> None:
        """Run one frame of `dt` seconds, in a machine that has no manager.

        Raises:
            GameFrameworkError: The machine has a manager or a parent, the call comes from one of
                its own hooks, or a time is negative or not finite.
        """
        lone.update(self, dt, real_dt)

    def stop(self) -> None:
        """Leave the current state with `is_shutdown` true. The machine can be started again.

        Raises:
            GameFrameworkError: The machine is a child, or the call comes from a hook that may not
                change state.
        """
        lifecycle.stop(self)

    def reset(self) -> None:
        """Stop the machine, and start it again in the default state.

        This clears history, timers, requests and waiting events. The blackboard is kept.

        Raises:
            GameFrameworkError: The machine is a child, the default state needs arguments, or the
                call comes from a hook that may not change state.
        """
        lifecycle.reset(self)

    def destroy(self) -> None:
        """Stop the machine permanently, and call `on_destroy` on every state.

        You may call this from any hook, and more than once. The owner and the blackboard can still
        be read until the current call or frame is over.
        """
        lifecycle.destroy(self._root)

    def call_on_leave(self, callback: Callable[[], object], /) -> None:
        """Call `callback()` once, after the current state's `on_leave`.

        The callback that was added last is called first.

        Raises:
            GameFrameworkError: The machine has no current state, or `callback` is not a plain
                function, or is a `def` or a lambda that needs arguments.
        """
        core.call_on_leave(self, callback)

    @property
    def state_count(self) -> int:
        """The number of states in the machine."""
        return len(self._states)

    def is_in(self, state: type[FsmState[T_co]], /, *others: type[FsmState[T_co]]) -> bool:
        """Whether any of the given states is active, at any depth.

        A base class that is not itself a state matches all of its subclasses.
        """
        is_active = lookup.is_in(self, state)
        for other in others:
            is_active = lookup.is_in(self, other) or is_active  # each is checked
        return is_active

    def has_state(self, state: type[FsmState[T_co]], /) -> bool:
        """Whether `change_state` would find that state."""
        return self.get_state(state) is not None

    def get_state(self, state: type[S], /) -> S | None:
        """That state's instance, or None if the machine has no such state."""
        return lookup.instance_of(self, state)

    def get_all_states(self) -> list[FsmState[T_co]]:
        """The machine's state instances, in the order that they were given."""
        return list(self._states)

    def find_state(self, name: str, /) -> type[FsmState[T_co]]:
        """The class of the state with that name. Use it to avoid a circular import.

        In a variant, the name of a state that `Blueprint.extend` replaced finds its replacement.

        Raises:
            GameFrameworkError: No state has that name, or it could mean several states.
        """
        return lookup.require_named(self, name).cls

    def send(self, event: object, /) -> bool:
        """Offer an event to the active states now, innermost first. Return whether one took it.

        During a change of state or another event, the event is queued and this returns False.

        Raises:
            GameFrameworkError: The event is a class, not an instance.
        """
        return send(self, event)

    def post(self, event: object, /) -> None:
        """Queue an event, to be sent at the start of the next update. Any thread may call this.

        Raises:
            GameFrameworkError: The event is a class, not an instance.
        """
        if isinstance(event, type):
            raise class_as_event_error(event, label(self._root))
        inbox.post(self._root, event)

    def call_hook(
        self,
        method: Callable[Concatenate[Any, Fsm[T_co], P], object],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Call a method of your own, such as `Scene.draw`, on each active state of that class.

        States are called in the order of `active_states`. Each gets its own machine and then the
        arguments. Paused machines and covered states are skipped, unless `@hook` says otherwise. A
        state that leaves or is entered during the call is skipped too. The method may change state
        or destroy the machine.

        Raises:
            GameFrameworkError: `method` is not a plain method of a class, is a built-in hook such
                as `on_update`, or has too few parameters for the machine and `args`.
        """
        check_hook(method, args, self)
        manager: Any = self._root._manager
        is_paused = manager is not None and bool(manager.paused)
        lone.call_hook(self, HookCall(method, args, kwargs), is_paused)

    def observe(self, observer: Callable[[StateChange], object], /) -> Callable[[], None]:
        """Call `observer(change)` for each change of state in this machine or its children.

        Return a function that removes the observer.

        Raises:
            GameFrameworkError: `observer` is not a plain function of one argument.
        """
        check_alive(self, "be observed")
        return observers.observe(self, observer, label(self))

    @property
    def fade_time(self) -> float:
        """The seconds of a cross-fade, unless the state that leaves has a `fade_out_time`."""
        return fading.fade_time_of(self)

    @fade_time.setter
    def fade_time(self, seconds: float) -> None:
        check_alive(self, "set fade_time")
        fading.set_fade_time(self, check_seconds(self, seconds, "fade_time"))

    @property
    def fade_progress(self) -> float | None:
        """The progress of the current cross-fade, from 0 to 1, or None if there is none."""
        return fading.progress_of(self)

    def weight(self, state: type[FsmState[T_co]], /) -> float:
        """The state's weight in the cross-fade of the machine that has it, from 0 to 1.

        The weights of a running machine's states add up to 1.

        Raises:
            GameFrameworkError: The machine has no such state.
        """
        return fading.weight_of(self._root, lookup.require(self, state))

    def status(self, state: type[FsmState[T_co]], /) -> StateStatus:
        """Whether the state is inactive, entering, active, leaving or paused.

        Raises:
            GameFrameworkError: The machine has no such state.
        """
        return fading.status_of(self._root, lookup.require(self, state))

    @property
    def paused(self) -> bool:
        """While true, the machine and its children are not updated.

        Changes of state and `send` still work.
        """
        return pacing.pace_of(self).paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        pacing.adjust(self, "paused", paused)

    @property
    def time_scale(self) -> float:
        """Multiplies `dt`, but not `real_dt`, for the machine and its children."""
        return pacing.pace_of(self).time_scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        pacing.adjust(self, "time_scale", scale)

    @property
    def update_interval(self) -> float:
        """The time between the machine's updates, in scaled seconds.

        Each update is for all the time that has passed since the last one.
        """
        return pacing.pace_of(self).update_interval

    @update_interval.setter
    def update_interval(self, seconds: float) -> None:
        pacing.adjust(self, "update_interval", seconds)

    @property
    def carry_time(self) -> bool:
        """Whether the time that is left of a frame after a delay ends goes to the next state.

        If true, a frame is split at each moment when a delay, timer, cue or wait ends. This applies
        to the whole tree of machines.

        Raises:
            GameFrameworkError: It is set on a child machine.
        """
        return carrying.carries_time(self._root)

    @carry_time.setter
    def carry_time(self, value: bool) -> None:
        check_is_root(self, "set carry_time")
        begin_edit(self, "set carry_time")
        carrying.set_carry_time(self, check_flag(value, "carry_time", label(self)))

    @property
    def timers(self) -> Timers:
        """The timers that the machine shares with its tree. They keep running across states."""
        return Timers(self)

    def wait(self, seconds: float) -> Awaitable[None]:
        """In a script: wait that many game seconds, and at least as long as `next_frame`.

        Raises:
            GameFrameworkError: The call is not in a script of this machine, or `seconds` is
                negative or not finite.
        """
        return scripts.wait(self, seconds)

    def next_frame(self) -> Awaitable[None]:
        """In a script: wait until the state's next update.

        Raises:
            GameFrameworkError: The call is not in a script of this machine.
        """
        begin_wait(self, FRAME_WAIT)
        return NEXT_FRAME

    def wait_until(
        self,
        predicate: Callable[[], object] | Callable[[Fsm[T_co]], object],
        timeout: float | None = None,
    ) -> Awaitable[None]:
        """In a script: wait until `predicate` is true. It is called once in each update.

        Raises:
            TimeoutError: `timeout` game seconds have passed.
            GameFrameworkError: The call is not in a script of this machine, or an argument is
                invalid.
        """
        return scripts.wait_until(self, predicate, timeout)

    @overload
    def wait_for(
        self,
        event: type[E] | EventPattern[E],
        timeout: float | None = None,
        *,
        when: Callable[[E], object] | None = None,
    ) -> Awaitable[E]: ...
    @overload
    def wait_for(
        self,
        event: UnionType | Alias,
        timeout: float | None = None,
        *,
        when: Callable[[Any], object] | None = None,
    ) -> Awaitable[Any]: ...
    @overload  # for mypy, to which `A | B` may also be a class
    def wait_for(
        self, event: UnionType | type[Any], timeout: float | None = None
    ) -> Awaitable[Any]: ...
    @overload
    def wait_for(self, event: E, timeout: float | None = None) -> Awaitable[E]: ...
    @overload
    def wait_for(
        self, event: Value, timeout: float | None = None, *, when: Callable[[Value], object] | None
    ) -> Awaitable[Value]: ...
    def wait_for(
        self, event: object, timeout: float | None = None, *, when: object = None
    ) -> Awaitable[Any]:
        """In a script: wait for an event of that class or value, take it, and return it.

        With `when`, only an event for which `when(event)` is true is taken.

        Raises:
            TimeoutError: `timeout` game seconds have passed.
            GameFrameworkError: The call is not in a script of this machine, or an argument is
                invalid.
        """
        if event is DONE:
            warnings.warn(
                "wait_for(DONE) does not end when a child machine finishes, as DONE is not sent "
                "as an event. Write wait_until(lambda: fsm.is_in(TheFinalState)).",
                stacklevel=2,
            )
        elif event is ANY:
            warnings.warn(
                "wait_for(ANY) does not end, as ANY is a source of transitions and not an event. "
                "For every event, write wait_for(object).",
                stacklevel=2,
            )
        return scripts.wait_for(self, event, timeout, when)

    def wait_future(
        self, future: _Future[V], timeout: float | None = None, cancel: bool = True
    ) -> Awaitable[V]:
        """In a script: wait for a `concurrent.futures` or `asyncio` future, and return its result.

        A timeout, or leaving the state, cancels the future unless `cancel` is false. If the future
        fails, its error is raised in the script.

        Raises:
            TimeoutError: `timeout` game seconds have passed.
            concurrent.futures.CancelledError: The future was cancelled.
            GameFrameworkError: The call is not in a script of this machine, or an argument is
                invalid.
        """
        return futures.wait_future(self, future, timeout, cancel)

    @property
    def parent(self) -> Fsm[T_co] | None:
        """The machine that this one is nested in, or None."""
        return self._parent  # pyright: ignore[reportReturnType]

    @property
    def root(self) -> Fsm[T_co]:
        """The outermost machine of the tree. A machine with no parent is its own root."""
        return self._root  # pyright: ignore[reportReturnType]

    @property
    def children(self) -> tuple[Fsm[T_co], ...]:
        """The running child machines of the current state."""
        return cast("tuple[Fsm[T_co], ...]", tuple(tree.running_children(self)))

    @overload
    def active_states(self, *, covered: bool = False) -> Iterator[FsmState[T_co]]: ...
    @overload
    def active_states(
        self, kind: type[K] | Callable[..., K], covered: bool = False
    ) -> Iterator[K]: ...
    def active_states(self, kind: object = FsmState, covered: bool = False) -> Iterator[Any]:
        """Yield the active states of this machine and its children, each before its children.

        A state that leaves during the loop is skipped.

        Args:
            kind: Yield only the states that are instances of this class or runtime protocol.
            covered: Also yield the covered states, from the bottom of the stack.

        Raises:
            GameFrameworkError: `kind` cannot be used with `isinstance`.
        """
        return lookup.active_states(self, kind, covered)

    @overload
    def add_transition(
        self,
        source: Source[T_co],
        target: Target[T_co],
        *,
        on: Polled = ...,
        when: Callable[[Fsm[T_co]], object] | None = None,
        action: Callable[[Fsm[T_co]], object] | None = None,
        after: Delay[T_co] = None,
        **options: Unpack[Options],
    ) -> None: ...
    @overload
    def add_transition(
        self,
        source: Source[T_co],
        target: Target[T_co],
        *,
        on: type[E] | EventPattern[E],
        when: Callable[[Fsm[T_co], E], object] | None = None,
        action: Callable[[Fsm[T_co], E], object] | None = None,
        after: Delay[T_co] = None,
        **options: Unpack[Options],
    ) -> None: ...
    @overload
    def add_transition(
        self,
        source: Source[T_co],
        target: Target[T_co],
        *,
        on: UnionType | Alias,
        when: Callable[[Fsm[T_co], Any], object] | None = None,
        action: Callable[[Fsm[T_co], Any], object] | None = None,
        after: Delay[T_co] = None,
        **options: Unpack[Options],
    ) -> None: ...
    @overload
    def add_transition(
        self,
        source: Source[T_co],
        target: Target[T_co],
        *,
        on: E,
        when: Callable[[Fsm[T_co], E], object] | None = None,
        action: Callable[[Fsm[T_co], E], object] | None = None,
        after: Delay[T_co] = None,
        **options: Unpack[Options],
    ) -> None: ...
    def add_transition(self, source: object, target: object, **options: Any) -> None:
        """Add a transition to this machine only. See `Blueprint.add_transition` for the options.

        Raises:
            GameFrameworkError: The machine has no such source or target, or an option is invalid.
                The machine is unchanged.
        """
        editing.add_transition(self, source, target, options)

    def remove_transition(self, source: Source[T_co], target: Target[T_co]) -> bool:
        """Remove every transition from `source` to `target`. Return whether there was one.

        Raises:
            GameFrameworkError: The machine has no such source or target.
        """
        return editing.remove_transition(self, source, target)

    def add_state(self, state: FsmState[T_co], /) -> None:
        """Add a state instance to this machine only, and call its `on_init`.

        Raises:
            GameFrameworkError: `state` is not an instance of `FsmState`, or the machine already has
                a state of that class.
        """
        editing.add_state(self, state)

    def remove_state(self, state: type[FsmState[T_co]], /) -> None:
        """Remove a state and its transitions, and call its `on_destroy`.

        Raises:
            GameFrameworkError: The state is unknown, active, covered or the only one, or the call
                comes from a hook that may not change state.
        """
        editing.remove_state(self, state)

    @property
    def default_state(self) -> type[FsmState[T_co]]:
        """The state that `start`, `reset` or a parent enters when none is named."""
        return self._chart.default.cls

    @default_state.setter
    def default_state(self, state: type[FsmState[T_co]]) -> None:
        editing.set_default(self, state)

    def has_data(self, key: Variable[Any] | str, /) -> bool:
        """Whether the blackboard, or one of its parents, has a value for that key."""
        return key in self.blackboard

    @overload
    def get_data(self, key: Variable[V], /) -> V | None: ...
    @overload
    def get_data(self, key: str, /) -> Any: ...
    def get_data(self, key: Variable[Any] | str, /) -> Any:
        """The blackboard's value for that key, or None.

        Use `blackboard[key]` to get a `Variable`'s default instead of None.
        """
        return self.blackboard.get(key)

    @overload
    def set_data(self, key: Variable[V], value: V, /) -> None: ...
    @overload
    def set_data(self, key: str, value: object, /) -> None: ...
    def set_data(self, key: Variable[Any] | str, value: Any, /) -> None:
        """Store a value on the blackboard."""
        self.blackboard[key] = value

    def remove_data(self, key: Variable[Any] | str, /) -> bool:
        """Remove a value from the blackboard itself. Return whether there was one."""
        return self.blackboard._remove(key)


if not COMPILED:  # a Python function can be the method itself, which spares a call
    Fsm.update = wraps(vars(Fsm)["update"])(lone.update)  # pyright: ignore[reportAttributeAccessIssue]
    Fsm.send = wraps(vars(Fsm)["send"])(send)

# The slot itself, which the property below hides.
_delete_owner = vars(Fsm)["owner"].__delete__


class _ReleasedFsm(Fsm[Any]):  # pyright: ignore[reportGeneralTypeIssues]
    """What a destroyed machine becomes, so that live ones need no check on reading `owner`."""

    __slots__ = ()

    @property
    def owner(self) -> NoReturn:
        raise destroyed_error(self, "read its owner")

    @property
    def blackboard(self) -> NoReturn:
        raise destroyed_error(self, "use its blackboard")

    @property
    def root(self) -> Fsm[Any]:
        return self
