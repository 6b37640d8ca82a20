"""`Fsm`: the public face of a machine. The rules live in the modules beside this one."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, NoReturn, ParamSpec, TypeVar, cast, final, overload

from .._blackboard import Blackboard, Variable
from .._definition.chart import Chart, Node, chart_of
from .._definition.hooks import check_runs_at_once, name_of
from .._definition.state import Enterable, FsmState
from .._errors import show
from . import change, lifecycle, lookup, update
from .calls import LOCKED, settle
from .extras import NO_EXTRAS, Extras, own_visit
from .faults import blame, check_alive, destroyed_error, refusal
from .lanes import FULL_LANE, NO_SHORTCUTS, retune

if TYPE_CHECKING:
    from .._hosting.manager import FsmManager

T_co = TypeVar("T_co", covariant=True)
S = TypeVar("S", bound=FsmState[Any])
V = TypeVar("V")
P = ParamSpec("P")


@final
class Fsm(Generic[T_co]):
    """A state machine for one owner of type `T`.

    Args:
        owner: The entity that it runs: any object but None. It is never hashed or compared.
        states: State instances, one for each class. The first is the default.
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
            "__weakref__",
            "_blackboard",
            "_chart",
            "_depth",
            "_extras",
            "_initialised",
            "_is_destroyed",
            "_is_held",
            "_manager",
            "_name",
            "_node",
            "_order",
            "_owner_type",
            "_previous",
            "_root",
            "_shortcuts",
            "_state",
            "_states",
            "_time",
            "_update_lane",
            "owner",
        )  # fmt: skip

    def __init__(
        self, owner: T_co, *states: FsmState[T_co], name: str = "", owner_type: type | None = None
    ) -> None:
        lifecycle.check_key(type(owner) if owner_type is None else owner_type, name)
        self._assemble(owner, states, name, owner_type)
        if self._chart.has_init:
            lifecycle.initialise(self)

    def _assemble(
        self, owner: object, states: tuple[Any, ...], name: str | int, owner_type: type | None
    ) -> None:
        self._owner_type: type = type(owner) if owner_type is None else owner_type
        self._name = name  # a number for a generated name, whose text is made on demand
        chart = chart_of(*map(type, states))
        if chart is None or owner is None:
            raise lifecycle.explain_bad_states(self, owner, states)
        self.owner = owner  # pyright: ignore[reportAttributeAccessIssue]
        self._chart: Chart = chart
        self._states: tuple[FsmState[Any], ...] = states
        self._initialised: int | None = None
        self._root: Fsm[Any] = self
        self._manager: FsmManager | None = None
        self._order = 0
        self._state: FsmState[Any] | None = None
        self._node: Node | None = None  # None from the moment that on_leave is called
        self._previous: Node | None = None
        self._time = 0.0
        self._depth = 0
        self._is_held = False
        self._is_destroyed = False
        self._update_lane: str | None = FULL_LANE
        self._shortcuts = NO_SHORTCUTS
        self._extras: Extras = NO_EXTRAS
        self._blackboard: Blackboard | None = None

    def _release(self) -> None:
        if type(self) is Fsm:
            del self.owner, self._root  # pyright: ignore[reportAttributeAccessIssue]
            self._states, self._extras = (), NO_EXTRAS
            self._manager = self._blackboard = None
            self.__class__ = _ReleasedFsm  # pyright: ignore[reportAttributeAccessIssue]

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
        """Its name. A generated one looks like `#12`."""
        return self._name if isinstance(self._name, str) else f"#{self._name}"

    @property
    def full_name(self) -> str:
        """Its owner type and name, as in `Guard.boss`."""
        return ".".join(filter(None, (self._owner_type.__name__, self.name)))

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
        return self._time

    @property
    def previous_state(self) -> type[FsmState[T_co]] | None:
        """The class of the state that was current before, or None just after a start."""
        return None if self._previous is None else self._previous.cls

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
        shortcuts = self._shortcuts
        try:
            node = shortcuts[state]
        except (KeyError, TypeError):
            node = None
        depth = self._depth
        if node is None or depth > 1 or args or kwargs:
            return change.change(self, change.resolve(self, state, args, kwargs), args, kwargs)

        # A shortcut through change.change, for when `retune` found that no feature takes part.
        self._depth = depth + LOCKED
        self._previous = self._node
        self._node = None
        current: Any = self._state
        try:
            current.on_leave(self, False)
        except BaseException as error:
            return change.finish_shortcut(
                self, node, depth, [blame(error, self, current, "on_leave")]
            )
        if self._shortcuts is not shortcuts:
            return change.finish_shortcut(self, node, depth, [])
        self._depth = depth + 1
        self._node = node
        self._state = current = self._states[node.index]
        self._time = 0.0
        try:
            current.on_enter(self)
        except BaseException as error:
            return settle(self, depth, [blame(error, self, current, "on_enter")])
        self._depth = depth
        if self._is_destroyed:
            settle(self, depth, [])

    def stop(self) -> None:
        """Leave the current state with `is_shutdown` true. The machine can be started again."""
        lifecycle.stop(self)

    def reset(self) -> None:
        """Stop, then start the default state. The blackboard is kept."""
        lifecycle.reset(self)

    def update(self, dt: float, real_dt: float | None = None) -> None:
        """Run one frame of `dt` seconds. Only for a machine that has no manager."""
        update.update_alone(self, dt, real_dt)

    def destroy(self) -> None:
        """Stop for good and call every `on_destroy`. It is safe from any hook, and twice.

        The owner and blackboard stay readable until the running call or frame is over.
        """
        lifecycle.destroy(self)

    def call_on_leave(self, callback: Callable[[], object], /) -> None:
        """Call `callback()` after this visit's `on_leave`; last in, first out."""
        check_alive(self, "call_on_leave")
        if self._state is None:
            raise refusal(self, "there is no state to leave. Use call_on_leave in on_enter.")
        if not callable(callback):
            raise refusal(self, f"call_on_leave got {show(callback)}. Pass a function, uncalled.")
        check_runs_at_once(callback, f"{self}: the callback", "Pass a plain function.")
        own_visit(self).on_leave.append(callback)
        retune(self)

    @property
    def state_count(self) -> int:
        """How many states it has."""
        return len(self._states)

    def is_in(self, state: type[FsmState[T_co]], /) -> bool:
        """Whether that state is active. A base class that is not itself a state stands for all
        of its subclasses."""
        return lookup.is_in(self, state)

    def has_state(self, state: type[FsmState[T_co]], /) -> bool:
        """Whether `change_state` would find that state."""
        return self.get_state(state) is not None

    def get_state(self, state: type[S], /) -> S | None:
        """That state's instance, or None if the machine has no such state."""
        node = lookup.find(self, state)
        return cast("S", self._states[node.index]) if node and self._states else None

    def get_all_states(self) -> list[FsmState[T_co]]:
        """Its state instances, in the order given."""
        return list(self._states)

    def find_state(self, name: str, /) -> type[FsmState[T_co]]:
        """The class of the state with that name, to spare an import. An unknown name raises."""
        return lookup.require_named(self, name).cls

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
