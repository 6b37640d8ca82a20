"""`FsmManager`: keeps and updates a game's machines."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import (
    TYPE_CHECKING,
    Any,
    Concatenate,
    NoReturn,
    ParamSpec,
    Self,
    TypeVar,
    cast,
    overload,
)
from weakref import WeakKeyDictionary, ref

from .._definition.blueprint import Blueprint, is_blueprint
from .._definition.callables import check_function
from .._definition.game_hooks import check_hook
from .._definition.state import FsmState
from .._errors import GameFrameworkError, SnapshotError, call_each, raise_collected, show
from .._features.state_change import StateChange
from .._features.visit import NO_KWARGS
from .._flags import check_flag, check_pause
from .._fsm import Fsm
from .._reloads import track
from .._runtime import assembly, lifecycle, lookup, observers
from .._runtime.errors import check_is_root, class_as_event_error, usage_error
from .._runtime.execution import begin_edit
from .._runtime.game_hooks import HookCall
from .._runtime.machine import Machine
from .._seconds import check_deltas
from .module import GameFrameworkModule
from .registry import key_of
from .scheduler import Scheduler
from .settings import warn_if_misplaced

T = TypeVar("T")
P = ParamSpec("P")

ErrorHandler = Callable[[Fsm[Any], Exception], object]

_allocate: Callable[[type], Fsm[Any]] = Fsm.__new__

# A destroyed machine forgets its manager, but a checkpoint from when it had none may revive it.
_adopters: WeakKeyDictionary[object, ref[FsmManager]] = WeakKeyDictionary()


def adopter_of(fsm: object) -> FsmManager | None:
    manager = _adopters.get(fsm)
    return None if manager is None else manager()


class FsmManager(GameFrameworkModule):
    """Keeps machines by owner type and name, and updates them in the order of their creation.

    It works alone or as a module. Each subclass is a separate module, so a game can pause its
    world and keep its menus running.
    """

    priority = 1

    paused: bool = False
    """While true, `update` does nothing. Explicit changes of state still work."""

    ignores_time_scale: bool = False
    """If true, the game's `time_scale` does not apply to these machines. `max_delta` does."""

    stagger_updates: bool = False
    """If true, machines that share an `update_interval` are spread evenly over its frames."""

    if not TYPE_CHECKING:  # or checkers would allow any attribute

        def __setattr__(self, name: str, value: object) -> None:
            # Not properties, since a subclass may give these defaults or be a dataclass.
            if name == "paused":
                value = check_pause(value, type(self).__name__)
            elif name in ("ignores_time_scale", "stagger_updates"):
                value = check_flag(value, name, type(self).__name__)
            warn_if_misplaced(type(self), name)
            super().__setattr__(name, value)

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        # Set up here, so that a subclass with its own __init__ has no super() call to forget.
        self = super().__new__(cls)
        self._set_up()
        track(self)
        return self

    def __init__(self) -> None:
        pass

    def _set_up(self) -> None:
        self._fsm_scheduler = Scheduler()
        self._registry = self._fsm_scheduler.registry
        self._error_handler: ErrorHandler | None = None
        self._is_shut_down = False

    @property
    def error_handler(self) -> ErrorHandler | None:
        """If set, `handler(fsm, error)` gets the errors in `update`, `broadcast` and `call_hook`.

        The call then goes on to the next machine.

        Raises:
            GameFrameworkError: The new handler is not None or a plain function of two arguments.
        """
        return self._error_handler

    @error_handler.setter
    def error_handler(self, handler: ErrorHandler | None) -> None:
        if handler is not None:
            check_function(handler, ("fsm", "error"), f"{type(self).__name__}: error_handler")
        self._error_handler = handler

    def create_fsm(
        self,
        owner: T,
        *states: FsmState[T] | Blueprint[T],
        name: str = "",
        owner_type: type | None = None,
    ) -> Fsm[T]:
        """Make a machine with a name of your choice. It is not started.

        Raises:
            GameFrameworkError: The owner type and name are already in use, the manager is shut
                down, or `Fsm` would refuse the arguments.
        """
        key = (type(owner) if owner_type is None else owner_type, name)
        assembly.check_key(*key)
        self._check_free(*key)
        fsm = _allocate(Fsm)
        assembly.assemble(fsm, owner, states, name, key[0], self._fsm_scheduler, self)
        self._registry.reserve(name)
        self._initialise_and_add(fsm)
        return fsm

    def spawn(
        self,
        owner: T,
        *states: FsmState[T] | Blueprint[T],
        owner_type: type | None = None,
        start: bool = True,
    ) -> Fsm[T]:
        """Make a machine with a generated name, and start it unless `start` is false.

        Raises:
            GameFrameworkError: The manager is shut down, `Fsm` would refuse the arguments, or the
                default state needs arguments to start.
        """
        kind = type(owner) if owner_type is None else owner_type
        if owner_type is not None or self._is_shut_down:
            self._check_free(kind, None)
        if start is not True:
            start = check_flag(start, "start", type(self).__name__)
        number = self._registry.last_number + 1
        fsm = _allocate(Fsm)
        assembly.assemble(fsm, owner, states, number, kind, self._fsm_scheduler, self)
        default = fsm._chart.default
        if start and 0 not in default.accepted_calls:
            lookup.check_entry(fsm, default, (), NO_KWARGS)
        if self._registry.last_number >= number:  # a state's constructor has spawned too
            number = self._registry.last_number + 1
            assembly.set_host(fsm, self._fsm_scheduler, self, number)
        self._registry.last_number = number
        if fsm._chart.has_init or self._is_shut_down:
            self._initialise_and_add(fsm)
            if start and not fsm._is_destroyed:
                fsm.start()  # on_init may have edited it
        else:
            self._fsm_scheduler.add(fsm, number)
            if start:
                lifecycle.start_in(fsm, default, (), NO_KWARGS)
        return fsm

    def adopt(self, fsm: Fsm[T], name: str | None = None) -> Fsm[T]:
        """Manage a machine that has no manager, and return it. If it has no name, it gets one.

        Raises:
            GameFrameworkError: The machine has a manager or a parent or is destroyed, its name is
                in use, or the manager is shut down.
        """
        if Fsm not in type(fsm).__mro__:  # isinstance would believe a mock
            raise self._usage_error(f"adopt got {show(fsm)}. Pass an Fsm.")
        check_is_root(fsm, "be adopted")
        if fsm._manager is not None:
            raise usage_error(
                fsm, "already has a manager. Adopt only a machine made with Fsm(...)."
            )
        if name is None and isinstance(fsm._name, str) and fsm._name:
            name = fsm._name
        self._check_free(fsm._owner_type, name)
        if name is None:
            self._registry.last_number += 1
        else:
            self._registry.reserve(name)
        key = self._registry.last_number if name is None else name
        begin_edit(fsm, "be adopted")
        assembly.set_host(fsm, self._fsm_scheduler, self, key)
        self._fsm_scheduler.add(fsm, key_of(fsm))
        _adopters[fsm] = ref(self)
        return fsm

    def _check_free(self, owner_type: type[object], name: str | None) -> None:
        if self._is_shut_down:
            raise self._usage_error(
                "it is shut down and takes no more machines. In a hook that shutdown() also runs, "
                "such as on_leave, test its is_shut_down first. To start again, make a new "
                "manager. To empty one and keep it, destroy() its machines in place of shutdown()."
            )
        assembly.check_key(owner_type, "" if name is None else name)
        if name is not None and (taken := self.get_fsm(owner_type, name)):
            raise usage_error(
                taken,
                "a machine with this owner type and name already exists. Give each its own name=, "
                "or use manager.spawn, which generates names.",
            )

    def _initialise_and_add(self, fsm: Fsm[Any]) -> None:
        if fsm._chart.has_init:
            lifecycle.initialise(fsm)
            if fsm._is_destroyed:
                return
        try:  # a constructor or on_init may have taken the name, or shut the manager down
            self._check_free(fsm._owner_type, fsm.name)
        except GameFrameworkError:
            fsm.destroy()
            raise
        self._fsm_scheduler.add(fsm, key_of(fsm))

    def has_fsm(self, owner_type: type, name: str = "") -> bool:
        """Whether the manager has a machine of exactly that owner type and name.

        Raises:
            GameFrameworkError: `owner_type` is not a class, or `name` is not a string.
        """
        return self.get_fsm(owner_type, name) is not None

    def get_fsm(self, owner_type: type[T], name: str = "") -> Fsm[T] | None:
        """The machine of exactly that owner type and name, or None.

        Raises:
            GameFrameworkError: `owner_type` is not a class, or `name` is not a string.
        """
        assembly.check_key(owner_type, name)
        return cast("Fsm[T] | None", self._registry.find(owner_type, name))

    @overload
    def get_all_fsms(self, owner_type: None = None) -> list[Fsm[object]]: ...
    @overload
    def get_all_fsms(self, owner_type: type[T]) -> list[Fsm[T]]: ...
    def get_all_fsms(self, owner_type: type | None = None) -> list[Fsm[Any]]:
        """The machines in the order that they were added: all, or those of an owner type.

        An owner type includes the classes that inherit from it, but not those that only fit a
        `Protocol` or are registered with an ABC.

        Raises:
            GameFrameworkError: `owner_type` is not a class or None.
        """
        if owner_type is None:
            return cast("list[Fsm[Any]]", list(self._registry.machines.values()))
        assembly.check_key(owner_type, "")
        return [fsm for fsm in self.get_all_fsms() if owner_type in fsm._owner_type.__mro__]

    @overload
    def destroy_fsm(self, fsm: Fsm[object], /) -> bool: ...
    @overload
    def destroy_fsm(self, owner_type: type, /, name: str = "") -> bool: ...
    def destroy_fsm(self, which: Fsm[object] | type[object], /, name: str = "") -> bool:
        """Destroy a machine, given directly or by owner type and name.

        Return whether this manager had it.

        Raises:
            GameFrameworkError: The arguments are neither a machine, nor a class and a string.
        """
        fsm: Fsm[object] | None = which if isinstance(which, Fsm) else self.get_fsm(which, name)
        if fsm is None or fsm._manager is not self or fsm._is_destroyed:
            return False
        fsm.destroy()
        return True

    @property
    def count(self) -> int:
        """The number of machines in the manager."""
        return len(self._registry.machines)

    def __len__(self) -> int:
        return len(self._registry.machines)

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Fsm[object]]:
        """Iterate over the machines that exist now. Any destroyed during the loop are skipped."""
        return (fsm for fsm in self.get_all_fsms() if not fsm._is_destroyed)

    def broadcast(self, event: object, owner_type: type | None = None) -> int:
        """Send an event to every machine, or to those of an owner type. Return how many took it.

        Every machine gets the event, even if a hook raises an error. Errors go to `error_handler`,
        or are raised at the end. An error that the handler itself raises ends the broadcast.

        Raises:
            GameFrameworkError: The event is a class, not an instance.
        """
        if isinstance(event, type):
            raise class_as_event_error(event, type(self).__name__)
        machines: list[Fsm[Any]] = self.get_all_fsms(owner_type)
        taken = 0
        errors: list[BaseException] = []
        try:
            for fsm in machines:
                try:
                    taken += fsm.send(event)
                except Exception as error:
                    if not self._handle(fsm, error):
                        errors.append(error)
        except BaseException as fatal:  # an exit, or the handler's own error
            errors.append(fatal)
        if errors:
            raise_collected(errors)
        return taken

    def replace_blueprint(self, old: Blueprint[T], new: Blueprint[T], /) -> int:
        """Move the machines that use `old`, nested ones too, to `new`.

        States are matched by name, and each machine stays in its state, as after a reload. `old`
        does not change. Return the number of root machines that changed.

        Raises:
            GameFrameworkError: `new` has a mistake, or a machine cannot move to it. No machine has
                moved.
        """
        for blueprint in old, new:
            if not is_blueprint(blueprint):
                raise self._usage_error(
                    f"replace_blueprint got {show(blueprint)}. Pass the old Blueprint and the new."
                )
        from .._replacing.replacement import replace_blueprint  # most games never need it

        return replace_blueprint(self._all_roots(), old, new)

    def _all_roots(self) -> list[Machine]:
        """Also those that are in their `on_init`, which the registry does not have yet."""
        early = lifecycle.being_initialised(self)
        return list(dict.fromkeys([*self._registry.machines.values(), *early]))

    def observe(self, observer: Callable[[StateChange], object], /) -> Callable[[], None]:
        """Call `observer(change)` for each change of state in any of the manager's machines.

        Return a function that removes the observer.

        Raises:
            GameFrameworkError: `observer` is not a plain function of one argument.
        """
        return observers.observe(self._fsm_scheduler, observer, type(self).__name__)

    def update(self, dt: float, real_dt: float | None = None) -> None:
        """Run one frame in each machine that exists now and is not destroyed before its turn.

        An error in a hook ends the frame, unless there is an `error_handler`.

        Raises:
            GameFrameworkError: A time is negative or not finite, or the call comes from inside this
                manager's frame.
        """
        dt, real_dt = check_deltas(dt, real_dt, type(self).__name__)
        if self._fsm_scheduler.is_in_frame:
            raise self._usage_error(
                "update was called from inside its own frame. Call it only from the game's loop."
            )
        if not self.paused:
            if self._fsm_scheduler.staggers != bool(self.stagger_updates):
                self._fsm_scheduler.switch_stagger()
            self._fsm_scheduler.run_frame(dt, real_dt, self._handle)

    def _choose_dt(self, scaled: float, unscaled: float) -> float:
        return unscaled if self.ignores_time_scale else scaled

    def call_hook(
        self,
        method: Callable[Concatenate[Any, Fsm[Any], P], object],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Do what `Fsm.call_hook` does on each machine, in the order that they were added.

        An error in a hook ends the call, unless there is an `error_handler`.

        Raises:
            GameFrameworkError: For the same reasons as `Fsm.call_hook`.
        """
        check_hook(method, args, type(self).__name__)
        self._fsm_scheduler.call_hook(
            HookCall(method, args, kwargs), bool(self.paused), self._handle
        )

    def _handle(self, fsm: Fsm[Any], error: Exception) -> bool:
        handler = self.error_handler
        if handler is not None:
            handler(fsm, error)
        return handler is not None

    @property
    def is_shut_down(self) -> bool:
        """Whether `shutdown` has been called."""
        return self._is_shut_down

    def shutdown(self) -> None:
        """Destroy the machines in the order that they were added. Hooks' errors come at the end.

        Afterwards the manager accepts no more machines.
        """
        self._is_shut_down = True
        call_each(fsm.destroy for fsm in self.get_all_fsms())

    def __reduce__(self) -> NoReturn:
        raise SnapshotError(
            f"{type(self).__name__} cannot be copied or pickled, and something being copied refers "
            "to it. Leave it out, and give the copied machines to a manager with adopt."
        )

    def _usage_error(self, problem: str) -> GameFrameworkError:
        return GameFrameworkError(f"{type(self).__name__}: {problem}")
