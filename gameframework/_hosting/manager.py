"""`FsmManager`: the register of a game's machines."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NoReturn, Self, TypeVar, overload

from .._definition.blueprint import Blueprint
from .._definition.callables import check_function
from .._definition.state import FsmState
from .._errors import GameFrameworkError, SnapshotError, call_each, raise_collected, show
from .._machine import assembly, lifecycle, lookup
from .._machine.calls import check_is_root
from .._machine.faults import refusal
from .._machine.features import events
from .._machine.features.observers import Observer, StateChange, make_observer
from .._machine.fsm import Fsm
from .._machine.lanes import retune_tree
from .._seconds import check_deltas
from .module import GameFrameworkModule
from .registry import Registry
from .schedule import Schedule

T = TypeVar("T")

ErrorHandler = Callable[[Fsm[Any], Exception], object]

_allocate: Callable[[type], Fsm[Any]] = object.__new__


class FsmManager(GameFrameworkModule):
    """Keeps machines by owner type and name, and updates them in the order of their creation.

    It works alone or as a module. A subclass is a module of its own, so a game can pause its
    world and keep its menus running.
    """

    priority = 1

    paused: bool = False
    """While true, `update` does nothing. Explicit changes of state still work."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        # Set up here, so that a subclass with its own __init__ has no super() call to forget.
        self = super().__new__(cls)
        self._set_up()
        return self

    def __init__(self) -> None:
        pass

    def _set_up(self) -> None:
        self._registry = Registry()
        self._schedule = Schedule(self._registry.machines.values())
        self._arrivals = self._schedule.turns.arrivals
        self._observers: tuple[Observer, ...] = ()
        self._error_handler: ErrorHandler | None = None
        self._is_shut_down = False

    @property
    def error_handler(self) -> ErrorHandler | None:
        """If set, `handler(fsm, error)` gets what a hook raises, and the frame goes on."""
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
        """Make a machine under a name of your choice, not yet started. A name in use raises."""
        key = (type(owner) if owner_type is None else owner_type, name)
        assembly.check_key(*key)
        self._check_free(*key)
        fsm = _allocate(Fsm)
        fsm._assemble(owner, states, name, owner_type)
        self._registry.reserve(name)
        self._initialise_and_file(fsm)
        return fsm

    def spawn(
        self,
        owner: T,
        *states: FsmState[T] | Blueprint[T],
        owner_type: type | None = None,
        start: bool = True,
    ) -> Fsm[T]:
        """Make a machine under a generated name and, unless `start` is false, start it."""
        if owner_type is not None or self._is_shut_down:
            self._check_free(type(owner) if owner_type is None else owner_type, None)
        registry = self._registry
        number = registry.last_number + 1
        fsm = _allocate(Fsm)
        fsm._assemble(owner, states, number, owner_type)
        if start and fsm._chart.starts_simply and not self._observers:
            # A shortcut through the rest, with no on_init to run and nothing to refuse.
            registry.last_number = number
            fsm._manager = self
            registry.machines[number] = fsm
            self._arrivals.append(fsm)
            lifecycle.start_simply(fsm)
            return fsm
        if start:
            lookup.plan_route(fsm, fsm._chart.default, (), {})
        registry.last_number = number
        self._initialise_and_file(fsm)
        if start and not fsm._is_destroyed:
            fsm.start()
        return fsm

    def adopt(self, fsm: Fsm[T], name: str | None = None) -> Fsm[T]:
        """Host a machine that was made alone, and return it. An unnamed one is given a name."""
        if not isinstance(fsm, Fsm):  # pyright: ignore[reportUnnecessaryIsInstance]
            raise self._refusal(f"adopt got {show(fsm)}. Pass an Fsm.")
        check_is_root(fsm, "be adopted")
        if fsm._manager is not None:
            raise refusal(fsm, "already has a manager. Adopt only a machine made with Fsm(...).")
        if name is None and isinstance(fsm._name, str) and fsm._name:
            name = fsm._name
        self._check_free(fsm._owner_type, name)
        if name is None:
            self._registry.last_number += 1
            fsm._name = self._registry.last_number
        else:
            fsm._name = name
            self._registry.reserve(name)
        self._file(fsm)
        retune_tree(fsm)
        return fsm

    def _check_free(self, owner_type: type[object], name: str | None) -> None:
        if self._is_shut_down:
            raise self._refusal("it is shut down and takes no more machines. Make a new manager.")
        assembly.check_key(owner_type, "" if name is None else name)
        if name is not None and (taken := self.get_fsm(owner_type, name)):
            raise refusal(
                taken,
                "a machine with this owner type and name already exists. Give each its own name=, "
                "or use manager.spawn, which generates names.",
            )

    def _initialise_and_file(self, fsm: Fsm[Any]) -> None:
        if fsm._chart.has_init:
            fsm._manager = self
            lifecycle.initialise(fsm)
            if fsm._is_destroyed:
                return
            try:  # on_init may have taken the name, or shut the manager down
                self._check_free(fsm._owner_type, fsm.name)
            except GameFrameworkError:
                fsm.destroy()
                raise
        self._file(fsm)

    def _file(self, fsm: Fsm[Any]) -> None:
        fsm._manager = self
        self._registry.add(fsm)
        self._arrivals.append(fsm)

    def _forget(self, fsm: Fsm[Any]) -> None:
        if self._registry.discard(fsm):
            self._schedule.remove(fsm)

    def has_fsm(self, owner_type: type, name: str = "") -> bool:
        """Whether it has a machine of exactly that owner type and name."""
        return self.get_fsm(owner_type, name) is not None

    def get_fsm(self, owner_type: type[T], name: str = "") -> Fsm[T] | None:
        """The machine of exactly that owner type and name, or None."""
        assembly.check_key(owner_type, name)
        return self._registry.find(owner_type, name)

    @overload
    def get_all_fsms(self, owner_type: None = None) -> list[Fsm[object]]: ...
    @overload
    def get_all_fsms(self, owner_type: type[T]) -> list[Fsm[T]]: ...
    def get_all_fsms(self, owner_type: type | None = None) -> list[Fsm[Any]]:
        """Its machines in order of creation: all, or those of an owner type and its subclasses."""
        if owner_type is None:
            return list(self._registry.machines.values())
        assembly.check_key(owner_type, "")
        return [fsm for fsm in self.get_all_fsms() if owner_type in fsm._owner_type.__mro__]

    @overload
    def destroy_fsm(self, fsm: Fsm[object], /) -> bool: ...
    @overload
    def destroy_fsm(self, owner_type: type, /, name: str = "") -> bool: ...
    def destroy_fsm(self, which: Fsm[object] | type[object], /, name: str = "") -> bool:
        """Destroy a machine, given itself or its key. Return whether this manager had it."""
        fsm: Fsm[object] | None = which if isinstance(which, Fsm) else self.get_fsm(which, name)
        if fsm is None or fsm._manager is not self or fsm._is_destroyed:
            return False
        fsm.destroy()
        return True

    @property
    def count(self) -> int:
        """How many machines it has."""
        return len(self._registry.machines)

    def __len__(self) -> int:
        return len(self._registry.machines)

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Fsm[object]]:
        """Go through the machines that exist now, skipping those destroyed on the way."""
        return (fsm for fsm in self.get_all_fsms() if not fsm._is_destroyed)

    def broadcast(self, event: object, owner_type: type | None = None) -> int:
        """Send an event to every machine, or to those of an owner type. Return how many took it.

        Every machine gets it, even if a hook raises: errors go to `error_handler`, or come after.
        """
        events.check_event(event, type(self).__name__)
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

    def observe(self, observer: Callable[[StateChange], object], /) -> Callable[[], None]:
        """Call `observer` for each change in any of its machines; return a function to cancel."""
        added = make_observer(observer, type(self).__name__)
        self._set_observers((*self._observers, added))

        def cancel() -> None:
            added.callback = None
            self._set_observers(tuple(each for each in self._observers if each is not added))

        return cancel

    def _set_observers(self, observers: tuple[Observer, ...]) -> None:
        before, self._observers = self._observers, observers
        if bool(before) != bool(observers):
            for fsm in self._registry.machines.values():
                retune_tree(fsm)

    def update(self, dt: float, real_dt: float | None = None) -> None:
        """Run one frame in the machines that exist now, skipping those destroyed meanwhile.

        A hook's error ends the frame, unless there is an `error_handler`.
        """
        dt, real_dt = check_deltas(dt, real_dt, type(self).__name__)
        if self._schedule.is_in_frame:
            raise self._refusal(
                "update was called from inside its own frame. Call it only from the game's loop."
            )
        if not self.paused:
            self._schedule.run_frame(dt, real_dt, self._handle)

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
        """Destroy every machine, in order of creation, and then raise what any hook raised.

        Afterwards the manager takes no more machines.
        """
        self._is_shut_down = True
        call_each(fsm.destroy for fsm in self.get_all_fsms())

    def __reduce__(self) -> NoReturn:
        raise SnapshotError(
            f"{type(self).__name__} cannot be copied or pickled, and something being copied refers "
            "to it. Leave it out, and give the copied machines to a manager with adopt."
        )

    def _refusal(self, problem: str) -> GameFrameworkError:
        return GameFrameworkError(f"{type(self).__name__}: {problem}")
