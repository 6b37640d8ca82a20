"""The values that the page may give. Its text is parsed as data, and never evaluated."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Mapping
from enum import Enum, Flag
from inspect import Parameter, Signature
from math import isfinite
from types import NoneType
from typing import Any, Literal, cast, get_args, get_origin

import attrs

from .._definition.signatures import is_required, is_variadic
from ..diagram._annotations import classes_named_by

_MAX_TEXT = 2_000
_CONSTANTS = {"True": True, "False": False, "None": None}
_NUMPY_KINDS = {"b": bool, "i": int, "u": int, "f": float}


class InputError(Exception):
    """A command is refused, and has changed nothing. Its message is for the page."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


@attrs.frozen
class Input:
    """How to ask for one value."""

    kind: Literal["int", "float", "str", "choice", "any"]
    choices: Mapping[str, object] = attrs.Factory(dict[str, object])
    convert: Callable[[Any], object] | None = None

    def for_page(self) -> dict[str, object]:
        return {"kind": self.kind, "choices": list(self.choices)}

    def parse(self, text: str, field: str) -> object:
        try:
            value = self._parse(text)
            return value if self.convert is None else self.convert(value)
        except (ValueError, KeyError, OverflowError, RecursionError):
            raise InputError(self._advice(), field) from None

    def _parse(self, text: str) -> object:
        if self.kind == "choice":
            return self.choices[text]
        if self.kind == "any" and text.strip() in _CONSTANTS:
            return _CONSTANTS[text.strip()]
        value = {"int": int, "float": float, "str": str, "any": json.loads}[self.kind](text)
        if isinstance(value, list | dict) or (isinstance(value, float) and not isfinite(value)):
            raise ValueError
        return value

    def _advice(self) -> str:
        size = " that fits its type" if self.convert else ""
        return {
            "int": f"Give a whole number{size}, such as 3.",
            "float": f"Give a number{size}, such as 2.5.",
            "choice": f"Choose one of {', '.join(self.choices)}.",
        }.get(self.kind, 'Give a number, True, False, None, or text in "double quotes".')


def input_for_class(cls: object) -> Input | None:
    if cls is bool:
        return Input("choice", {"False": False, "True": True})
    if isinstance(cls, type) and issubclass(cls, Enum):
        return Input("choice", dict(cls.__members__)) if cls.__members__ else None
    if get_origin(cls) is Literal:
        return Input("choice", {_text_of(each): each for each in get_args(cls)})
    for kind in "int", "float", "str":
        if cls is {"int": int, "float": float, "str": str}[kind]:
            return Input(kind)
    return None


def input_for_value(value: Any, may_be_float: bool = False) -> tuple[Input, str] | None:
    """How to edit a value, and its exact text. None unless it is simple."""
    cls: Any = type(cast("object", value))
    numpy = sys.modules.get("numpy")
    if numpy is not None and issubclass(cls, numpy.generic):
        found = input_for_class(_NUMPY_KINDS.get(value.dtype.kind))
        return found and (attrs.evolve(found, convert=_exactly(cls)), str(value))
    if cls is str and not (len(value) <= _MAX_TEXT and value.isprintable()):
        return None  # a text box would lose part of it
    if cls is int and value.bit_length() > _MAX_TEXT:
        return None
    found = input_for_class(float if cls is int and may_be_float else cls)
    if found is None:
        return None
    text = _text_of(value)
    if isinstance(value, Flag):  # a combination is not among the members
        found = attrs.evolve(found, choices={**found.choices, text: value})
    return found, text


def _exactly(cls: Any) -> Callable[[Any], object]:
    """A NumPy type's constructor, which refuses what it would turn into infinity."""

    def convert(value: Any) -> object:
        if isinstance(value, float) and abs(value) > float(sys.modules["numpy"].finfo(cls).max):
            raise OverflowError
        return cls(value)

    return convert


def _text_of(value: object) -> str:
    return str(value.name or value.value) if isinstance(value, Enum) else str(value)


@attrs.frozen
class Form:
    """The simple parameters of a call. One that has a default may be left empty."""

    signature: Signature
    inputs: Mapping[str, Input]

    @staticmethod
    def of(signature: Signature, namespace: Mapping[str, object]) -> Form:
        found = {name: _input_for(each, namespace) for name, each in signature.parameters.items()}
        return Form(signature, {name: each for name, each in found.items() if each})

    @property
    def problem(self) -> str | None:
        """Why the call cannot be made from the page."""
        for name, each in self.signature.parameters.items():
            if is_required(each) and name not in self.inputs:
                return f"its {name} is not a number, bool, string or enum"
        return None

    def for_page(self) -> dict[str, object]:
        fields: list[dict[str, object]] = []
        for name, each in self.inputs.items():
            parameter = self.signature.parameters[name]
            simple = input_for_value(parameter.default)
            default = None if is_required(parameter) else simple[1] if simple else "default"
            fields.append({"name": name, "default": default, **each.for_page()})
        return {"fields": fields, "problem": self.problem}

    def parse(self, texts: Mapping[str, str]) -> tuple[tuple[object, ...], dict[str, object]]:
        if self.problem:
            raise InputError(f"The page cannot make that call: {self.problem}.")
        if unknown := texts.keys() - self.inputs.keys():
            raise InputError(f"There is no field {min(unknown)!r}.")
        call = self.signature.bind_partial()
        for name, parameter in self.signature.parameters.items():
            if texts.get(name) or is_required(parameter):
                call.arguments[name] = self.inputs[name].parse(texts.get(name, ""), name)
                if name not in texts:  # empty text is a valid string, but only if it was given
                    raise InputError(f"Give a value for {name}.", name)
            elif parameter.kind is parameter.POSITIONAL_ONLY:
                call.arguments[name] = parameter.default
        return call.args, call.kwargs


def _input_for(parameter: Parameter, namespace: Mapping[str, object]) -> Input | None:
    if is_variadic(parameter):
        return None
    if parameter.annotation in (Parameter.empty, Any, "Any"):
        default: object = parameter.default
        cls = type(default)
        is_open = default is Parameter.empty or cls in (NoneType, int)  # 0 may stand for 0.0
        return Input("any") if is_open else input_for_class(cls)
    classes = classes_named_by(parameter.annotation, namespace)
    inputs = [input_for_class(each) for each in classes if each is not NoneType]
    simple = [each for each in inputs if each is not None]
    if len(simple) > 1:
        return Input("float" if {each.kind for each in simple} == {"int", "float"} else "any")
    if simple:
        return simple[0]
    return (
        Input("choice", {"None": None}) if NoneType in classes and is_required(parameter) else None
    )
