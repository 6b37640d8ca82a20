"""State classes made from functions."""

from __future__ import annotations

import sys
from collections.abc import Callable
from inspect import Parameter
from typing import TYPE_CHECKING, Any, Concatenate

from typing_extensions import TypeVar

from .._errors import GameFrameworkError, show
from .callables import check_function, check_runs_at_once, name_of_function
from .cues import is_cue
from .signatures import accepts, signature_of
from .state import FsmState

if TYPE_CHECKING:
    from .._fsm import Fsm

# Without the bound, pyright gives the `fsm` of a lambda an owner of type `object`.
T = TypeVar("T", bound=Any, default=Any)


def function_state(function: Callable[[Fsm[T], float], object], /) -> type[FsmState[T]]:
    """Turn `def idle(fsm, dt)` into a state class named `idle`, which calls it in each frame.

    Raises:
        GameFrameworkError: The argument is not a plain function of `fsm` and `dt`.
    """
    check_function(function, ("fsm", "dt"), "The function given to function_state")
    state = make_state(name_of_function(function), on_update=function)
    for attribute in "__module__", "__qualname__", "__doc__":
        if hasattr(function, attribute):
            setattr(state, attribute, getattr(function, attribute))
    return state


def make_state(
    name: str,
    *,
    # pyright takes a lambda's type from the first form, and mypy needs the second.
    on_enter: Callable[Concatenate[Fsm[Any], ...], object] | Callable[..., object] | None = None,
    on_update: Callable[[Fsm[T], float], object] | None = None,
    on_leave: Callable[[Fsm[T]], object] | None = None,
) -> type[FsmState[T]]:
    """Make a state class from `on_enter(fsm, ...)`, `on_update(fsm, dt)` and `on_leave(fsm)`.

    Raises:
        GameFrameworkError: The name is empty, or a callback is not a plain function with those
            parameters.
    """
    if type(name) is not str or not name:
        raise GameFrameworkError(
            f'make_state got {show(name)} for a name. Write make_state("Idle").'
        )
    body: dict[str, object] = {"__module__": sys._getframe(1).f_globals.get("__name__")}
    if on_enter is not None:
        body["on_enter"] = _enter_hook(on_enter, f"{name}'s on_enter")
    if on_update is not None:
        check_function(on_update, ("fsm", "dt"), f"{name}'s on_update")
        if is_cue(on_update):
            raise GameFrameworkError(
                f"{name}'s on_update runs in every frame, so it cannot have @at or @every. "
                "Put the cue in a subclass of FsmState."
            )

        def update(self: object, fsm: Fsm[T], dt: float, real_dt: float) -> None:
            on_update(fsm, dt)

        body["on_update"] = update
    if on_leave is not None:
        check_function(on_leave, ("fsm",), f"{name}'s on_leave")

        def leave(self: object, fsm: Fsm[T], is_shutdown: bool) -> None:
            on_leave(fsm)

        body["on_leave"] = leave
    return type(name, (FsmState,), body)


def _enter_hook(callback: Callable[..., object], what: str) -> Callable[..., None]:
    if not callable(callback) or not accepts(signature_of(callback), 1, or_more=True):
        check_function(callback, ("fsm",), what)
    check_runs_at_once(callback, what, "Give a plain function.")

    def enter(self: object, /, *args: object, **kwargs: object) -> None:
        callback(*args, **kwargs)

    # So that enter arguments are checked against the callback, before anything changes.
    signature = signature_of(callback)
    parameters = [Parameter("_state", Parameter.POSITIONAL_ONLY), *signature.parameters.values()]
    vars(enter)["__signature__"] = signature.replace(parameters=parameters)
    return enter
