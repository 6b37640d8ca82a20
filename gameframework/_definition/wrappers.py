"""Looks through decorators for an async or generator function whose body would never run.

A decorator may run what it wraps, or hand it to a scheduler, so a wrapper counts only if its source
shows that it does neither.
"""

from collections.abc import Iterator
from functools import partial, partialmethod, singledispatchmethod
from inspect import (
    CO_ASYNC_GENERATOR,
    CO_COROUTINE,
    CO_GENERATOR,
    isasyncgenfunction,
    iscoroutinefunction,
    isgeneratorfunction,
)
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any, cast

SUSPENDS = CO_ASYNC_GENERATOR | CO_COROUTINE | CO_GENERATOR
"""The code flags of a function whose body does not run when it is called."""


def is_async(function: object) -> bool:
    return iscoroutinefunction(function) or isasyncgenfunction(function)


def find_unrun(function: object, seen: set[int]) -> object | None:
    """The async or generator function that a call would only make an object of, if there is one."""
    wrapper: Any = function
    if type(function) is MethodType:
        return find_unrun(wrapper.__func__, seen)
    if type(function) is BuiltinFunctionType or _is_plain(function):
        return None
    if _is_plain_mock(function):
        return None
    if is_async(function) or isgeneratorfunction(function):
        return function
    if id(function) in seen:
        return None
    seen.add(id(function))
    if isinstance(function, FunctionType):
        return _find_behind(function, _captured_by(function), seen)
    if isinstance(function, partial | partialmethod | singledispatchmethod):
        return find_unrun(wrapper.func, seen)
    cls = type(function)
    if cls is classmethod or cls is staticmethod:
        return find_unrun(wrapper.__func__, seen)
    if hasattr(cls, "cache_info"):  # functools.cache, which has no source
        return find_unrun(getattr(function, "__wrapped__", None), seen)
    call = cls.__call__ if callable(function) else None
    if not isinstance(call, FunctionType):
        return None
    return find_unrun(call, seen) or _find_behind(call, _called_attributes(function, call), seen)


def _is_plain(function: object) -> bool:
    """A fast check for an ordinary function, since `call_on_leave` asks in every visit."""
    if type(function) is not FunctionType or function.__code__.co_flags & SUSPENDS:
        return False
    # An attribute may be the one that inspect.markcoroutinefunction sets.
    return not function.__dict__ and not (function.__closure__ and _captured_by(function))


def _is_plain_mock(function: Any) -> bool:
    """Whether it is a mock with a plain function as its spec, which inspect takes for async."""
    if isinstance(function, partial):  # inspect looks through these
        return _is_plain_mock(cast("Any", function).func)
    return isinstance(function, FunctionType) and type(function.__code__.co_flags) is not int


def _find_behind(wrapper: FunctionType, held: dict[str, object], seen: set[int]) -> object | None:
    """`held` has the functions that the wrapper may call, by what its source calls them."""
    helpers = [each for each in held.values() if isinstance(each, FunctionType)]
    for name, inner in held.items():
        try:
            found = find_unrun(inner, seen)
        except Exception:  # from the __getattr__ of a game's object, which is then no function
            continue
        # A helper that holds it too may be the one to run it.
        if found is not None and not any(
            _holds(each, inner) for each in helpers if each is not wrapper and each is not inner
        ):
            from .results import ignores_result  # most games never get here

            if ignores_result(wrapper, name):
                return found
    return None


def _holds(function: FunctionType, inner: object) -> bool:
    return any(each is inner for each in _captured_by(function).values())


def _captured_by(function: FunctionType) -> dict[str, object]:
    captured: dict[str, object] = {}
    for at, cell in enumerate(function.__closure__ or ()):
        try:
            value = cell.cell_contents
        except ValueError:  # it has none yet
            continue
        if callable(value):
            captured[function.__code__.co_freevars[at]] = value
    return captured


def _called_attributes(instance: object, call: FunctionType) -> dict[str, object]:
    """The functions that an object holds, and that no method but `__call__` uses."""
    code, attributes = call.__code__, cast("dict[str, object]", getattr(instance, "__dict__", {}))
    return {
        f"{code.co_varnames[0]}.{name}": attributes[name]
        for name in code.co_names
        if code.co_argcount
        and callable(attributes.get(name))
        and name not in _names_in_methods(type(instance))
    }


def _names_in_methods(cls: type) -> Iterator[str]:
    for ancestor in cls.__mro__:
        for name, method in vars(ancestor).copy().items():
            if isinstance(method, FunctionType) and not name.endswith("__"):
                yield from method.__code__.co_names
