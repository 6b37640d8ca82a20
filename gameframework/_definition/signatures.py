"""What a user's function can be called with, worked out without calling it."""

import functools
import inspect
import sys
from collections.abc import Callable, Mapping
from functools import partial
from inspect import Parameter, Signature
from types import FunctionType, MethodType
from typing import Any

import attrs

_ANYTHING = Signature(
    [Parameter("args", Parameter.VAR_POSITIONAL), Parameter("kwargs", Parameter.VAR_KEYWORD)]
)
_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_PLACEHOLDER: object = getattr(functools, "Placeholder", object())  # from Python 3.14

if sys.version_info >= (3, 14):
    from annotationlib import Format

    # Annotations are lazy here, and may name a class that is defined further down.
    _read_signature = partial(inspect.signature, annotation_format=Format.FORWARDREF)
    annotations_of = partial(inspect.get_annotations, format=Format.FORWARDREF)
else:
    _read_signature = inspect.signature
    annotations_of = inspect.get_annotations


def signature_of(function: Callable[..., object]) -> Signature:
    """The function's own signature: a decorator may supply arguments to what it wraps."""
    try:
        return _read_signature(function, follow_wrapped=False)
    except (TypeError, ValueError):  # some built-ins do not tell
        return _ANYTHING


def signature_of_method(cls: type, name: str) -> Signature | None:
    """A method's signature as an instance offers it, or None if it has no room for `self`."""
    defined = inspect.getattr_static(cls, name)
    if isinstance(defined, staticmethod | classmethod):
        return signature_of(getattr(cls, name))
    return _without_first(signature_of(defined)) if inspect.isfunction(defined) else _ANYTHING


def _without_first(signature: Signature) -> Signature | None:
    parameters = list(signature.parameters.values())
    if parameters and parameters[0].kind in _POSITIONAL:
        return signature.replace(parameters=parameters[1:])
    return signature if parameters and parameters[0].kind is Parameter.VAR_POSITIONAL else None


def is_variadic(parameter: Parameter) -> bool:
    return parameter.kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def is_required(parameter: Parameter) -> bool:
    return parameter.default is Parameter.empty and not is_variadic(parameter)


def accepts(signature: Signature | None, count: int, *, or_more: bool = False) -> bool:
    """Can it be called with `count` positional arguments (and, `or_more`, with others too)?"""
    if signature is None:
        return False
    try:
        (signature.bind_partial if or_more else signature.bind)(*range(count))
    except TypeError:
        return False
    return True


def takes(function: Any, count: int, is_quick: bool = False) -> bool:
    """Can a function be called with `count` positional arguments?

    With `is_quick`, the answer is yes wherever only a signature could tell.
    """
    kind: object = type(function)  # pyright: ignore[reportUnknownVariableType]
    if kind is partial and not (function.keywords or id(_PLACEHOLDER) in map(id, function.args)):
        return takes(function.func, count + len(function.args), is_quick)
    plain = function.__func__ if kind is MethodType else function
    if type(plain) is not FunctionType or plain.__dict__ or plain.__code__.co_kwonlyargcount:
        return is_quick or accepts(signature_of(function), count)
    # A script may pass a new lambda to every wait, and a signature costs more than ten frames.
    code = plain.__code__
    missing = code.co_argcount - count - (plain is not function)
    if missing < 0:
        return bool(code.co_flags & inspect.CO_VARARGS)
    return missing <= len(plain.__defaults__ or ())


@attrs.frozen
class EnterParameters:
    """What a state's `on_enter` takes after `fsm`."""

    signature: Signature
    counts: range
    """How many arguments it accepts when all are positional."""

    @classmethod
    def none(cls) -> "EnterParameters":
        return cls(Signature(), range(1))

    @classmethod
    def of(cls, state_class: type) -> "EnterParameters":
        signature = _without_first(signature_of_method(state_class, "on_enter") or _ANYTHING)
        signature = signature or _ANYTHING
        parameters = signature.parameters.values()
        positional = [each for each in parameters if each.kind in _POSITIONAL]
        fewest = sum(each.default is each.empty for each in positional)
        if any(
            each.kind is each.KEYWORD_ONLY and each.default is each.empty for each in parameters
        ):
            return cls(signature, range(0))
        if any(each.kind is each.VAR_POSITIONAL for each in parameters):
            return cls(signature, range(fewest, sys.maxsize))
        return cls(signature, range(fewest, len(positional) + 1))

    def mismatch(self, args: tuple[object, ...], kwargs: Mapping[str, object]) -> str | None:
        """Say why these arguments do not fit, or return None if they do."""
        if not kwargs and len(args) in self.counts:
            return None
        try:
            self.signature.bind(*args, **kwargs)
        except TypeError as error:
            return str(error)
        return None

    def __str__(self) -> str:
        return ", ".join(self.signature.parameters) or "no arguments"
