"""Checks on the functions that a game hands over: guards, callbacks and predicates."""

import inspect
from collections.abc import Callable
from functools import partial

from .._errors import GameFrameworkError, show
from .signatures import accepts, signature_of


def name_of_function(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)


def check_runs_at_once(function: object, where: str, mend: str) -> None:
    """Raise if calling `function` would only make a coroutine or a generator."""
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise GameFrameworkError(f"{where} is async, so its body would never run. {mend}")
    if inspect.isgeneratorfunction(function):
        raise GameFrameworkError(
            f"{where} is a generator (it has a `yield`), so its body would never run. {mend}"
        )


def check_function(function: object, parameters: tuple[str, ...], what: str) -> None:
    """Raise unless `function` is a plain function that takes these parameters."""
    example = f"lambda {', '.join(parameters)}".strip()
    mend = f"Give a plain function, as in `{example}: ...`."
    if not callable(function):
        raise GameFrameworkError(f"{what} is {show(function)}, not a function. {mend}")
    check_runs_at_once(function, what, mend)
    if not accepts(signature_of(function), len(parameters)):
        raise GameFrameworkError(f"{what} has the wrong number of parameters. {mend}")


def without_arguments(
    predicate: Callable[..., object], subject: object, what: str
) -> Callable[[], object]:
    """Bind `subject` to a predicate that wants it. One that takes no arguments is as good."""
    if callable(predicate):
        check_runs_at_once(predicate, what, "Give a plain function.")
        signature = signature_of(predicate)
        if accepts(signature, 0):
            return predicate
        if accepts(signature, 1):
            return partial(predicate, subject)
    check_function(predicate, (), what)  # which says what is wrong with it
    return predicate
