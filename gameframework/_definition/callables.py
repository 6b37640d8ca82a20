"""Checks on the functions that a game hands over: guards, callbacks and predicates."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, cast

from .._errors import GameFrameworkError, show
from .signatures import accepts, signature_of_method, takes
from .source import label_of_lambda
from .wrappers import find_unrun, is_async


def name_of_function(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)


def label_of_function(function: Any, is_for_save: bool = False) -> str:
    """What a transition's label calls a guard or delay: its name, or a lambda's body.

    A save must tell lambdas apart even in a game that ships without its source.
    """
    while type(cast("object", function)) is partial and not hasattr(function, "__name__"):
        function = function.func
    if (name := name_of_function(function)) != "<lambda>":
        return name
    return label_of_lambda(inspect.unwrap(function), is_for_save)


def check_runs_at_once(function: object, where: str, fix: str) -> None:
    """Raise if calling `function` would only make a coroutine or a generator, decorated or not."""
    unrun = find_unrun(function, set())
    if unrun is not None:
        raise _unrun_error(unrun, where, fix)


def _unrun_error(unrun: object, where: str, fix: str) -> GameFrameworkError:
    return GameFrameworkError(f"{where} {_why_unrun(unrun)} {fix}")


def _why_unrun(unrun: object) -> str:
    kind = "async" if is_async(unrun) else "a generator (it has a `yield`)"
    return f"is {kind}, so its body would never run."


def problem_with_method(method: object, cls: type, name: str, count: int) -> str | None:
    """Why a call with that many arguments would not run a method's body, if it would not."""
    if (unrun := find_unrun(method, set())) is not None:
        return _why_unrun(unrun)
    return None if accepts(signature_of_method(cls, name), count) else "has the wrong parameters."


def is_plain_function(function: object, count: int) -> bool:
    """Whether a call with that many arguments would run its body."""
    return callable(function) and takes(function, count) and find_unrun(function, set()) is None


def is_always_true(predicate: object) -> bool:
    """Whether it is a class that can only make true objects, and so was given by mistake."""
    if not isinstance(predicate, type) or hasattr(predicate, "__bool__"):
        return False
    cls: Any = predicate
    if getattr(cls, "_fields", ()) and getattr(cls, "__len__", None) is vars(tuple)["__len__"]:
        return True  # a named tuple
    is_ordinary = inspect.isbuiltin(cls.__new__) and type(predicate).__call__ is type.__call__
    return is_ordinary and not hasattr(cls, "__len__")


def function_error(function: object, parameters: tuple[str, ...], what: str) -> GameFrameworkError:
    """Say why `function` is not a plain function that takes these parameters."""
    example = f"lambda {', '.join(parameters)}".strip()
    fix = f"Give a plain function, as in `{example}: ...`."
    if not callable(function):
        return GameFrameworkError(f"{what} is {show(function)}, not a function. {fix}")
    if (unrun := find_unrun(function, set())) is not None:
        return _unrun_error(unrun, what, fix)
    return GameFrameworkError(f"{what} has the wrong number of parameters. {fix}")


def check_function(function: object, parameters: tuple[str, ...], what: str) -> None:
    """Raise unless `function` is a plain function that takes these parameters."""
    if not is_plain_function(function, len(parameters)):
        raise function_error(function, parameters, what)


def without_arguments(predicate: Any, subject: object) -> Callable[[], object] | None:
    """Bind `subject` to a predicate that wants it. Return None if it is not a fit predicate."""
    if is_plain_function(predicate, 0):
        return predicate
    return partial(predicate, subject) if is_plain_function(predicate, 1) else None
