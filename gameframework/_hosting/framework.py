"""The module registry."""

from __future__ import annotations

from typing import Self, TypeVar, cast

from .._definition.callables import check_runs_at_once
from .._definition.signatures import accepts, signature_of, signature_of_method
from .._errors import GameFrameworkError, call_each, is_subclass, show
from .._seconds import check_amount, check_deltas
from .module import GameFrameworkModule

M = TypeVar("M", bound=GameFrameworkModule)


class GameFramework:
    """Hosts a game's modules, one for each class, and updates them by priority.

    As a context manager, it shuts down on the way out.
    """

    def __init__(self, *, time_scale: float = 1.0, max_delta: float | None = None) -> None:
        self._modules: dict[type, GameFrameworkModule] = {}
        self._by_priority: list[tuple[float, GameFrameworkModule]] = []
        self._being_made: list[type] = []
        self._soloist: GameFrameworkModule | None = None  # while set, no other module is updated
        self._is_updating = False
        self._is_shut_down = False
        self.time_scale = time_scale
        self.max_delta = max_delta

    @property
    def time_scale(self) -> float:
        """Multiplies `dt`, but not `real_dt`."""
        return self._time_scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        self._time_scale = check_amount(scale, "time_scale", "GameFramework")

    @property
    def max_delta(self) -> float | None:
        """Caps `dt` before it is scaled, so that a stall is not one huge step. None is no cap."""
        return self._max_delta

    @max_delta.setter
    def max_delta(self, cap: float | None) -> None:
        self._max_delta = None if cap is None else check_amount(cap, "max_delta", "GameFramework")

    @property
    def is_shut_down(self) -> bool:
        """Whether `shutdown` has been called."""
        return self._is_shut_down

    def get_module(self, module_class: type[M], /) -> M:
        """Return the module of exactly that class, making it on first use."""
        _check_module_class(module_class)
        if module_class not in self._modules:
            self._make(module_class)
        return cast("M", self._modules[module_class])

    def _make(self, module_class: type[GameFrameworkModule]) -> None:
        name = module_class.__name__
        self._check_open(name)
        if module_class in self._being_made:
            raise GameFrameworkError(
                f"{name} is asked for while its own __init__ runs. "
                "Let one of the modules that need each other ask in update instead."
            )
        if not accepts(signature_of(module_class), 0):
            raise GameFrameworkError(
                f"{name} needs arguments, so get_module cannot make it. "
                f"Call game.add_module({name}(...)) first."
            )
        module = module_class.__new__(module_class)
        object.__setattr__(module, "_framework", self)
        self._being_made.append(module_class)
        try:
            module.__init__()
        finally:
            self._being_made.pop()
        self.add_module(module)

    def add_module(self, module: M, /) -> M:
        """Host a module that you made, and return it. Its first update is in the next frame."""
        _check_module(module)
        name = type(module).__name__
        self._check_open(name)
        if type(module) in self._modules:
            raise GameFrameworkError(
                f"The GameFramework already has a {name}. "
                f"Use get_module({name}), or make a subclass for a second one."
            )
        if module._framework not in (None, self):
            raise GameFrameworkError(f"This {name} is in another GameFramework. Make a new one.")
        object.__setattr__(module, "_framework", self)
        self._modules[type(module)] = module
        # A new list, since a running frame may be going through the old one.
        arrivals = [*self._by_priority, (module.priority, module)]
        self._by_priority = sorted(arrivals, key=lambda entry: -entry[0])
        return module

    def _check_open(self, name: str) -> None:
        if self._is_shut_down:
            raise GameFrameworkError(
                f"Cannot add {name}: the GameFramework is shut down. Make a new GameFramework."
            )

    def update(self, dt: float, real_dt: float | None = None) -> None:
        """Run one frame of `dt` seconds in every module. After shutdown it does nothing."""
        dt, real_dt = check_deltas(dt, real_dt, "GameFramework")
        if self._is_updating:
            raise GameFrameworkError(
                "GameFramework.update was called from inside its own frame. "
                "Call it only from the game's loop."
            )
        if self._max_delta is not None:
            dt = min(dt, self._max_delta)
        dt = check_amount(dt * self._time_scale, "dt times time_scale", "GameFramework")
        self._is_updating = True
        try:
            for _, module in self._by_priority:
                if self._is_shut_down:
                    break
                if self._soloist is None or self._soloist is module:
                    module.update(dt, real_dt)
        finally:
            self._is_updating = False

    def shutdown(self) -> None:
        """Shut down every module, in reverse order, and then raise what any of them raised.

        It is safe from any hook, and twice.
        """
        if self._is_shut_down:
            return
        self._is_shut_down = True
        call_each(module.shutdown for _, module in reversed(self._by_priority))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.shutdown()


def _check_module_class(module_class: object) -> None:
    if not is_subclass(module_class, GameFrameworkModule):
        raise GameFrameworkError(
            f"get_module got {show(module_class)}. Pass a subclass of GameFrameworkModule, "
            "as in get_module(FsmManager); an instance goes to add_module."
        )


def _check_module(module: object) -> None:
    if not isinstance(module, GameFrameworkModule):
        raise GameFrameworkError(
            f"add_module got {show(module)}. Pass an instance of a GameFrameworkModule subclass; "
            "a class goes to get_module."
        )
    cls = type(module)
    if type(module.priority) not in (int, float) and not isinstance(
        cast(object, module.priority), int
    ):
        raise GameFrameworkError(
            f"{cls.__name__}.priority is {show(module.priority)}. Set it to a whole number."
        )
    for hook, count, usage in ("update", 2, "(self, dt, real_dt)"), ("shutdown", 0, "(self)"):
        where, mend = f"{cls.__name__}.{hook}", f"Write a plain `def {hook}{usage}`."
        check_runs_at_once(getattr(module, hook), where, mend)
        if not accepts(signature_of_method(cls, hook), count):
            raise GameFrameworkError(f"{where} has the wrong parameters. {mend}")
