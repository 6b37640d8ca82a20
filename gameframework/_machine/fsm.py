"""`Fsm`: the public face of a machine. The rules live in the modules beside this one."""

from __future__ import annotations

from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from typing import (
    TYPE_CHECKING,
    Any,
    Generic,
    Literal,
    NoReturn,
    ParamSpec,
    TypeVar,
    Unpack,
    final,
    overload,
)

from .._blackboard import Blackboard, Variable
from .._definition.blueprint import Blueprint
from .._definition.chart import Chart, Node, chart_of
from .._definition.hooks import name_of
from .._definition.state import Enterable, FsmState
from .._definition.transition import Delay, Mode, Options, Polled, Source, Target
from . import assembly, change, leaving, lifecycle, lookup, tree, update
from .calls import LOCKED, settle
from .extras import NO_EXTRAS, Extras, fade_time_of
from .faults import blame, blame_entry, destroyed_error
from .features import editing, events, fades, idleness, observers, pace, requests, scripts
from .features.fades import StateStatus
from .features.observers import StateChange
from .lanes import NO_SHORTCUTS, drop_requests
from .records import copying

if TYPE_CHECKING:
    from .._hosting.alarms import Nap
    from .._hosting.manager import FsmManager

T_co = TypeVar("T_co", covariant=True)
S = TypeVar("S", bound=FsmState[Any])
V = TypeVar("V")
E = TypeVar("E")
K = TypeVar("K")
P = ParamSpec("P")


@final
class Fsm(Generic[T_co]):
    """A state machine for one owner of type `T`.

    Args:
        owner: The entity that it runs: any object but None. It is never hashed or compared.
        states: State instances, one for each class, of which the first is the default; or one
            `Blueprint`.
        name: Tells it from other machines of the same owner type.
        owner_type: The type that a manager files it under, if not the owner's own.
    """

    if TYPE_CHECKING:
        # A plain slot at run time: hooks read it constantly, and a property would slow every frame.
        @property
        def owner(self) -> T_co:
            """The entity. It raises `FsmDestroyedError` once a destroyed machine has let go."""
            ...

    else:
        __slots__ = (
            "__weakref__", "_blackboard", "_chart", "_depth", "_extras", "_inbox", "_inline_state",
            "_is_destroyed", "_is_handling_event", "_is_held", "_is_unsettled", "_manager", "_mark",
            "_name", "_nap", "_node", "_order", "_owner_type", "_polled_node", "_previous", "_root",
            "_shortcuts", "_state", "_states", "_time", "owner",
        )  # fmt: skip

    def __init__(
        self,
        owner: T_co,
        *states: FsmState[T_co] | Blueprint[T_co],
        name: str = "",
        owner_type: type | None = None,
    ) -> None:
        assembly.check_key(type(owner) if owner_type is None else owner_type, name)
        self._assemble(owner, states, name, owner_type)
        if self._chart.has_init:
            lifecycle.initialise(self)

    def _assemble(
        self,
        owner: object,
        states: tuple[Any, ...],
        name: str | int,
        owner_type: type | None,
        chart: Chart | None = None,
        root: Fsm[Any] | None = None,
    ) -> None:
        self._owner_type: type = type(owner) if owner_type is None else owner_type
        self._name = name  # a number for a generated name, whose text is made on demand
        self._root: Fsm[Any] = self if root is None else root
        self._state: FsmState[Any] | None = None
        self._node: Node | None = None  # None from the moment that on_leave is called
        self._previous: FsmState[Any] | None = None
        self._time = 0.0
        self._mark: object = None  # see mark_of
        self._extras: Extras = NO_EXTRAS

        # The fast paths: see retune.
        self._polled_node: Node | Literal[False] = False
        self._inline_state: FsmState[Any] | None = None
        self._shortcuts = NO_SHORTCUTS

        # These count only on a root, and serve its whole tree.
        self._manager: FsmManager | None = None
        self._order: int  # its place in a frame, set when a schedule takes it in
        self._nap: Nap | None = None
        self._depth = 0  # how many changes are nested now, and the LOCKED bit
        self._is_handling_event = False
        self._is_held = False  # a call other than a change or an event is running its hooks
        self._is_unsettled = False  # settle, or the shortcut in change_state, has more to do
        self._is_destroyed = False
        self._inbox: deque[object] | None = None
        self._blackboard: Blackboard | None = None

        if owner is None:
            assembly.check_owner(self, owner)
        self.owner = owner  # pyright: ignore[reportAttributeAccessIssue]
        if chart is None:
            chart = chart_of(*map(type, states))
        if chart is not None and states:
            self._chart: Chart = chart
            self._states: tuple[FsmState[Any], ...] = states
        else:
            self._chart = chart = chart or assembly.read_blueprint(self, states)
            self._states = tuple([make() for make in chart.factories])
            if chart.has_regions:
                assembly.make_children(self)

    def _release(self) -> None:
        """Let go of everything, so that reference counting frees it and its owner."""
        if type(self) is Fsm:
            self._is_destroyed = True
            self.__class__ = _ReleasedFsm
            _delete_owner(self)
            _delete_root(self)
            self._states, self._extras = (), NO_EXTRAS
            self._manager = self._blackboard = self._inbox = self._previous = None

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
        """The type that a manager files it under."""
        return self._owner_type

    @property
    def name(self) -> str:
        """Its name, or its root's. A generated one looks like `#12`."""
        name = self._root._name
        return name if isinstance(name, str) else f"#{name}"

    @property
    def full_name(self) -> str:
        """Its owner type and name, as in `Guard.boss`; for a child, as in `Guard.boss/Combat`."""
        own = ".".join(filter(None, (self._owner_type.__name__, self.name)))
        return own + self._chart.suffix if hasattr(self, "_chart") else own

    @property
    def manager(self) -> FsmManager | None:
        """The manager that updates it, if any."""
        return self._root._manager

    @property
    def is_running(self) -> bool:
        """Whether it has been started, and not stopped or destroyed since."""
        return self._state is not None and not self._root._is_destroyed

    @property
    def is_destroyed(self) -> bool:
        """Whether `destroy` has been called."""
        return self._root._is_destroyed

    @property
    def current_state(self) -> FsmState[T_co] | None:
        """The current state's instance."""
        return self._state

    @property
    def current_state_name(self) -> str | None:
        """The current state's name."""
        return None if self._state is None else name_of(type(self._state))

    @property
    def current_state_time(self) -> float:
        """Game seconds in the current state. It grows just before `on_update`."""
        nap = self._root._nap
        if nap is None:
            return self._time
        return self._time + nap.missed_seconds(self._root) * idleness.rate_of(self)

    @property
    def previous_state(self) -> type[FsmState[T_co]] | None:
        """The class of the state that was current before, or None just after a start."""
        return None if self._previous is None else type(self._previous)

    @overload
    def start(self, /) -> None: ...
    @overload
    def start(
        self, state: type[Enterable[T_co, P]], /, *args: P.args, **kwargs: P.kwargs
    ) -> None: ...
    def start(self, state: object = None, /, *args: object, **kwargs: object) -> None:
        """Enter a state, or the default one. It raises if the machine is already running."""
        lifecycle.start(self, state, args, kwargs)

    def change_state(
        self, state: type[Enterable[T_co, P]], /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Leave the current state and enter `state` now, passing the rest to its `on_enter`.

        Changing to the current state re-enters it. The calling hook runs on afterwards, so write
        `return fsm.change_state(Chase)`. If a hook raises, the change completes first.
        """
        root = self._root
        try:
            if args or kwargs or root._depth:
                node = change.shortcut_taking(self, state, args, kwargs)
            else:
                node = self._shortcuts[state]
        except (KeyError, TypeError):
            pass
        else:
            # A shortcut through change.change, when retune has found that no feature takes part.
            root._depth = LOCKED
            self._node = self._inline_state = None
            left: Any = self._state
            try:
                left.on_leave(self, False)
            except BaseException as error:
                root._depth, self._shortcuts = 0, NO_SHORTCUTS  # in case a full stack bars the rest
                return change.finish_shortcut(
                    self, node, args, [blame(error, self, left, "on_leave")]
                )
            if root._is_unsettled:
                return change.finish_shortcut(self, node, args, [])
            root._depth = 1
            self._previous = left
            self._node = node
            self._time = 0.0
            self._mark = None
            entered = self._states[node.index]
            self._state = entered
            if node.is_inline:
                self._inline_state = entered
            elif node.is_polled:
                self._polled_node = node
            try:
                entered.on_enter(self, *args) if args else entered.on_enter(self)
            except BaseException as error:
                root._depth = 0
                return settle(root, 0, [blame_entry(error, self, entered)])
            root._depth = 0
            return settle(root, 0, []) if root._is_unsettled else None
        change.change_state(self, state, args, kwargs)

    def push_state(
        self, state: type[Enterable[T_co, P]], /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Pause the current state, with its time, script and children, and enter `state`."""
        change.put_on_top(self, Mode.PUSH, state, args, kwargs)

    def replace_state(
        self, state: type[Enterable[T_co, P]], /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Change the top of the stack alone, where `change_state` would leave all of it."""
        change.put_on_top(self, Mode.REPLACE, state, args, kwargs)

    def pop_state(self) -> None:
        """Leave the current state and resume the one under it. Popping the last raises."""
        change.pop_state(self)

    @property
    def stack(self) -> tuple[FsmState[T_co], ...]:
        """The covered states from the bottom, and then the current one."""
        return tree.stack_of(self)

    def request_state(
        self, state: type[Enterable[T_co, P]], /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Change state as soon as every state that would leave says `can_leave`, perhaps now."""
        requests.request_state(self, state, args, kwargs)

    @property
    def pending_state(self) -> type[FsmState[T_co]] | None:
        """The target of the request that is waiting, if any."""
        return requests.pending_state(self)

    def cancel_request(self) -> None:
        """Forget the waiting request, if any."""
        drop_requests(self)

    def stop(self) -> None:
        """Leave the current state with `is_shutdown` true. The machine can be started again."""
        lifecycle.stop(self)

    def reset(self) -> None:
        """Stop, then start the default state. History and pending work go; the blackboard stays."""
        lifecycle.reset(self)

    def update(self, dt: float, real_dt: float | None = None) -> None:
        """Run one frame of `dt` seconds. Only for a machine that has no manager."""
        update.update_alone(self, dt, real_dt)

    def destroy(self) -> None:
        """Stop for good and call every `on_destroy`. It is safe from any hook, and twice.

        The owner and blackboard stay readable until the running call or frame is over.
        """
        lifecycle.destroy(self._root)

    def call_on_leave(self, callback: Callable[[], object], /) -> None:
        """Call `callback()` after this visit's `on_leave`; last in, first out."""
        leaving.call_on_leave(self, callback)

    @property
    def state_count(self) -> int:
        """How many states it has."""
        return len(self._states)

    def is_in(self, state: type[FsmState[T_co]], /) -> bool:
        """Whether that state is active, at any depth.

        A base class that is not itself a state stands for all of its subclasses.
        """
        return lookup.is_in(self, state)

    def has_state(self, state: type[FsmState[T_co]], /) -> bool:
        """Whether `change_state` would find that state."""
        return self.get_state(state) is not None

    def get_state(self, state: type[S], /) -> S | None:
        """That state's instance, or None if the machine has no such state."""
        return lookup.instance_of(self, state)

    def get_all_states(self) -> list[FsmState[T_co]]:
        """Its state instances, in the order given."""
        return list(self._states)

    def find_state(self, name: str, /) -> type[FsmState[T_co]]:
        """The class of the state with that name, to spare an import. An unknown name raises."""
        return lookup.require_named(self, name).cls

    def send(self, event: object, /) -> bool:
        """Offer an event now, from the innermost states outward, and say whether it was taken.

        During a change of state or another event, it waits its turn and this returns False.
        """
        return events.send(self._root, event)

    def post(self, event: object, /) -> None:
        """Have an event sent at the start of the next update. Any thread may call this."""
        events.post(self._root, event)

    def observe(self, observer: Callable[[StateChange], object], /) -> Callable[[], None]:
        """Call `observer` for each change at or below this machine; return a function to cancel."""
        return observers.observe(self, observer)

    @property
    def fade_time(self) -> float:
        """The seconds of a cross-fade, unless the state that leaves has a `fade_out_time`."""
        return fade_time_of(self)

    @fade_time.setter
    def fade_time(self, seconds: float) -> None:
        fades.set_fade_time(self, seconds)

    @property
    def fade_progress(self) -> float | None:
        """How far the present cross-fade has come, from 0 to 1, or None outside one."""
        return fades.progress_of(self)

    def weight(self, state: type[FsmState[T_co]], /) -> float:
        """That state's share in its own machine's blend. A running machine's weights sum to 1."""
        return fades.weight_of(self._root, lookup.require(self, state))

    def status(self, state: type[FsmState[T_co]], /) -> StateStatus:
        """What part that state plays now."""
        return fades.status_of(self._root, lookup.require(self, state))

    @property
    def paused(self) -> bool:
        """While true, it and its children get no update. Changes and `send` still work."""
        return pace.pace_of(self).paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        pace.adjust(self, "paused", paused)

    @property
    def time_scale(self) -> float:
        """Multiplies `dt`, but not `real_dt`, for it and its children."""
        return pace.pace_of(self).time_scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        pace.adjust(self, "time_scale", scale)

    @property
    def update_interval(self) -> float:
        """The least scaled seconds between its updates, which then get the summed deltas."""
        return pace.pace_of(self).update_interval

    @update_interval.setter
    def update_interval(self, seconds: float) -> None:
        pace.adjust(self, "update_interval", seconds)

    def wait(self, seconds: float) -> Awaitable[None]:
        """In a script: wait that many game seconds, and at least until the next update."""
        return scripts.wait(self, seconds)

    def next_frame(self) -> Awaitable[None]:
        """In a script: wait until after the next `on_update`."""
        return scripts.wait(self, 0.0, "next_frame")

    def wait_until(
        self,
        predicate: Callable[[], object] | Callable[[Fsm[T_co]], object],
        timeout: float | None = None,
    ) -> Awaitable[None]:
        """In a script: wait until `predicate`, tried after each `on_update`, is true.

        It raises `TimeoutError` in the script after `timeout` game seconds.
        """
        return scripts.wait_until(self, predicate, timeout)

    @overload
    def wait_for(self, event: type[E], timeout: float | None = None) -> Awaitable[E]: ...
    @overload
    def wait_for(self, event: E, timeout: float | None = None) -> Awaitable[E]: ...
    def wait_for(self, event: object, timeout: float | None = None) -> Awaitable[Any]:
        """In a script: wait for an event of that class or value, take it, and return it.

        It raises `TimeoutError` in the script after `timeout` game seconds.
        """
        return scripts.wait_for(self, event, timeout)

    @property
    def parent(self) -> Fsm[T_co] | None:
        """The machine that it is nested in, if any."""
        return self._extras.parent

    @property
    def root(self) -> Fsm[T_co]:
        """The outermost machine of its tree, which may be itself."""
        return self._root

    @property
    def children(self) -> tuple[Fsm[T_co], ...]:
        """The running child machines of its current state."""
        return tuple(tree.running_children(self))

    @overload
    def active_states(self, *, covered: bool = False) -> Iterator[FsmState[T_co]]: ...
    @overload
    def active_states(
        self, kind: type[K] | Callable[..., K], covered: bool = False
    ) -> Iterator[K]: ...
    def active_states(self, kind: object = FsmState, covered: bool = False) -> Iterator[Any]:
        """Yield the active states at and below it, outermost first, that are of a class or
        runtime protocol; with `covered`, those on the stack too, from the bottom.

        A state that leaves during the loop is skipped.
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
        after: Delay[T_co] = None,
        **options: Unpack[Options],
    ) -> None: ...
    @overload
    def add_transition(
        self,
        source: Source[T_co],
        target: Target[T_co],
        *,
        on: type[E],
        when: Callable[[Fsm[T_co], E], object] | None = None,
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
        after: Delay[T_co] = None,
        **options: Unpack[Options],
    ) -> None: ...
    def add_transition(self, source: object, target: object, **options: Any) -> None:
        """As `Blueprint.add_transition`, for this machine alone."""
        editing.add_transition(self, source, target, options)

    def remove_transition(self, source: Source[T_co], target: Target[T_co]) -> bool:
        """Remove every transition declared between the two, and say whether there was one."""
        return editing.remove_transition(self, source, target)

    def add_state(self, state: FsmState[T_co], /) -> None:
        """Give this machine one more state, and call its `on_init`."""
        editing.add_state(self, state)

    def remove_state(self, state: type[FsmState[T_co]], /) -> None:
        """Take out a state that is not in use, with its transitions, and call its `on_destroy`."""
        editing.remove_state(self, state)

    @property
    def default_state(self) -> type[FsmState[T_co]]:
        """The state that `start`, `reset` or a parent enters when none is named."""
        return self._chart.default.cls

    @default_state.setter
    def default_state(self, state: type[FsmState[T_co]]) -> None:
        editing.set_default(self, state)

    @property
    def blackboard(self) -> Blackboard:
        """The values that its states share."""
        root = self._root
        if root._blackboard is None:
            root._blackboard = Blackboard()
        return root._blackboard

    def has_data(self, key: Variable[Any] | str, /) -> bool:
        """Whether the blackboard, or a parent of it, holds that slot."""
        return key in self.blackboard

    @overload
    def get_data(self, key: Variable[V], /) -> V | None: ...
    @overload
    def get_data(self, key: str, /) -> Any: ...
    def get_data(self, key: Variable[Any] | str, /) -> Any:
        """What the slot holds, or None. Use `blackboard[key]` to get a `Variable`'s default."""
        return self.blackboard.get(key)

    @overload
    def set_data(self, key: Variable[V], value: V, /) -> None: ...
    @overload
    def set_data(self, key: str, value: object, /) -> None: ...
    def set_data(self, key: Variable[Any] | str, value: Any, /) -> None:
        """Store a value on the blackboard."""
        self.blackboard[key] = value

    def remove_data(self, key: Variable[Any] | str, /) -> bool:
        """Empty the blackboard's own slot, and say whether it held anything."""
        return self.blackboard._remove(key)


# The slots themselves, which the properties below hide.
_delete_owner = vars(Fsm)["owner"].__delete__
_delete_root = vars(Fsm)["_root"].__delete__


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
    def _root(self) -> Fsm[Any]:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self  # not stored, so that reference counting can free the machine too
