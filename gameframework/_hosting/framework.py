"""`GameFramework`: a game's modules."""

from __future__ import annotations

import warnings
from math import isnan
from typing import TYPE_CHECKING, Self, TypeVar, cast

from .._definition.callables import problem_with_method
from .._definition.hooks import overrides
from .._definition.signatures import takes
from .._errors import GameFrameworkError, call_each, is_subclass, show, unwrap_class
from .._integers import is_integer
from .._pickling import UPDATING
from .._seconds import check_amount, check_deltas
from .module import GameFrameworkModule
from .settings import warn_if_misplaced

M = TypeVar("M", bound=GameFrameworkModule)

# In the style of a state's hooks, and as in C#.
_MISNAMED_HOOKS = {
    "on_update": "update",
    "on_shutdown": "shutdown",
    "Update": "update",
    "Shutdown": "shutdown",
}


class _SetByInit:
    """Stands for a field, until `GameFramework.__init__` gives the instance its own."""

    def __get__(self, game: object, cls: type) -> object:
        if game is None:
            return self
        raise AttributeError(
            f"This {cls.__name__} is not set up. Call super().__init__() at the start of its "
            "__init__, or of __post_init__ in a dataclass."
        )


class GameFramework:
    """Keeps a game's modules, one of each class, and updates them in order of priority.

    In a `with` statement, it shuts down at the end of the block.

    Raises:
        GameFrameworkError: `time_scale` or `max_delta` is negative or not finite, here or when set
            later.
    """

    # If set, it alone is updated. The default is on the class, since older pickles lack it.
    _exclusive_module: GameFrameworkModule | None = None

    def __init__(self, *, time_scale: float = 1.0, max_delta: float | None = None) -> None:
        self._modules: dict[type, GameFrameworkModule] = {}
        self._by_priority: list[tuple[float, GameFrameworkModule]] = []
        self._being_made: list[type] = []
        self._is_updating: object = False
        self._is_shut_down = False
        self.time_scale = time_scale
        self.max_delta = max_delta

    if not TYPE_CHECKING:  # or checkers would allow any attribute
        _modules = _is_updating = _is_shut_down = _time_scale = _max_delta = _SetByInit()

        def __setattr__(self, name: str, value: object) -> None:
            warn_if_misplaced(type(self), name)
            super().__setattr__(name, value)

    @property
    def time_scale(self) -> float:
        """Multiplies `dt`, but not `real_dt`."""
        return self._time_scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        self._time_scale = check_amount(scale, "time_scale", "GameFramework")

    @property
    def max_delta(self) -> float | None:
        """The largest `dt` before scaling, so that a slow frame is not one huge step.

        None means no limit.
        """
        return self._max_delta

    @max_delta.setter
    def max_delta(self, cap: float | None) -> None:
        self._max_delta = None if cap is None else check_amount(cap, "max_delta", "GameFramework")

    @property
    def is_shut_down(self) -> bool:
        """Whether `shutdown` has been called."""
        return self._is_shut_down

    def get_module(self, module_class: type[M], /) -> M:
        """Return the module of exactly that class. It is made on first use.

        Raises:
            GameFrameworkError: The class is not a `GameFrameworkModule`. Or the module does not
                exist yet, and needs arguments or the game is shut down.
        """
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
        if unwrap_class(module_class) is not module_class:
            raise GameFrameworkError(
                f"{name} is a proxy of a class, as a wrapt decorator returns, so get_module cannot "
                f"make it. Call game.add_module({name}()) first."
            )
        if not takes(module_class, 0):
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
        """Add a module that you made, and return it. Its first update is in the next frame.

        Raises:
            GameFrameworkError: The game is shut down or already has a module of that class, or the
                module is invalid or belongs to another game.
        """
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
        _warn_of_misnamed_hooks(type(module))
        object.__setattr__(module, "_framework", self)
        self._modules[type(module)] = module
        # A new list, since a running frame may be going through the old one.
        entries = [*self._by_priority, (module.priority, module)]
        self._by_priority = sorted(entries, key=lambda entry: entry[0], reverse=True)
        return module

    def _check_open(self, name: str) -> None:
        if self._is_shut_down:
            raise GameFrameworkError(
                f"Cannot add {name}: the GameFramework is shut down. Make a new GameFramework. "
                "If a hook needs the module during shutdown, get it once before that."
            )

    def update(self, dt: float, real_dt: float | None = None) -> None:
        """Run one frame of `dt` seconds in every module. After shutdown it does nothing.

        Raises:
            GameFrameworkError: A time is negative or not finite, or the call comes from inside a
                frame.
        """
        dt, real_dt = check_deltas(dt, real_dt, "GameFramework")
        if self._is_updating is UPDATING:
            raise GameFrameworkError(
                "GameFramework.update was called from inside its own frame. "
                "Call it only from the game's loop."
            )
        if self._max_delta is not None:
            dt = min(dt, self._max_delta)
        scaled = check_amount(dt * self._time_scale, "dt times time_scale", "GameFramework")
        fields = vars(self)  # `__setattr__` would be a call, which Ctrl-C could cut short
        try:
            fields["_is_updating"] = UPDATING
            for _, module in self._by_priority:
                if self._is_shut_down:
                    break
                if self._exclusive_module is None or self._exclusive_module is module:
                    module.update(module._choose_dt(scaled, dt), real_dt)
        finally:
            fields["_is_updating"] = False

    def shutdown(self) -> None:
        """Shut down every module, in reverse order. Their errors are raised at the end.

        You may call this from any hook, and more than once.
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
    priority = module.priority
    # One NaN would put the other modules out of order too.
    if not is_integer(priority) and (type(priority) not in (bool, float) or isnan(priority)):
        raise GameFrameworkError(
            f"{cls.__name__}.priority is {show(priority)}. Set it to a whole number."
        )
    for hook, count, usage in ("update", 2, "(self, dt, real_dt)"), ("shutdown", 0, "(self)"):
        if problem := problem_with_method(getattr(module, hook), cls, hook, count):
            raise GameFrameworkError(
                f"{cls.__name__}.{hook} {problem} Write a plain `def {hook}{usage}`."
            )


def _warn_of_misnamed_hooks(cls: type) -> None:
    """A warning and not an error, since the game may call such a method itself."""
    for wrong, right in _MISNAMED_HOOKS.items():
        if hasattr(cls, wrong) and not overrides(cls, right, GameFrameworkModule):
            warnings.warn(
                f"The GameFramework never calls {cls.__name__}.{wrong}. Rename it to `{right}`.",
                stacklevel=3,
            )
