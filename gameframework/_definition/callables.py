"""Checks on the functions that a game hands over: guards, callbacks and predicates."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, cast

from .._errors import GameFrameworkError, show
from .signatures import accepts, signature_of
from .wrappers import find_unrun, is_async


def name_of_function(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)


def label_of_function(function: Any) -> str:
    """What a transition's label calls a guard or delay: its name, or a lambda's body."""
    while type(cast("object", function)) is partial and not hasattr(function, "__name__"):
        function = function.func
    if (name := name_of_function(function)) != "<lambda>":
        return name
    from .source import label_of_lambda  # most games never ask for a label

    return label_of_lambda(inspect.unwrap(function))


def check_runs_at_once(function: object, where: str, fix: str) -> None:
    """Raise if calling `function` would only make a coroutine or a generator, decorated or not."""
    unrun = find_unrun(function, set())
    if unrun is not None:
        kind = "async" if is_async(unrun) else "a generator (it has a `yield`)"
        raise GameFrameworkError(f"{where} is {kind}, so its body would never run. {fix}")


def check_function(function: object, parameters: tuple[str, ...], what: str) -> None:
    """Raise unless `function` is a plain function that takes these parameters."""
    example = f"lambda {', '.join(parameters)}".strip()
    fix = f"Give a plain function, as in `{example}: ...`."
    if not callable(function):
        raise GameFrameworkError(f"{what} is {show(function)}, not a function. {fix}")
    check_runs_at_once(function, what, fix)
    if not accepts(signature_of(function), len(parameters)):
        raise GameFrameworkError(f"{what} has the wrong number of parameters. {fix}")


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
