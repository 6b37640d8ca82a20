"""What becomes of the attributes that a state has, and that a save lacks."""

import dis
from collections.abc import Callable, Container, Mapping
from functools import lru_cache
from inspect import isfunction, unwrap
from types import CodeType
from typing import Any

from .._definition.signatures import signature_of
from .attributes import attributes_of, set_attributes


def reset_attributes(
    state: object, keep: Mapping[str, object], make: Callable[[], object] | None
) -> None:
    """Make a state's attributes, other than those in `keep`, as they are on a new instance.

    One that a save lacks was either set after the save, or comes from a newer version's set-up.
    `make` is None if the game made the state itself.
    """
    present = attributes_of(state)
    if not present or present.keys() <= keep.keys():
        return
    extra = [name for name in present if name not in keep]
    cls = type(state)
    from_on_init = _names_set_by(cls, "on_init")
    fresh: Container[str]
    if make is not None or not signature_of(cls).parameters:
        fresh = values = attributes_of((make or cls)())
        reset = (values.keys() & extra) - from_on_init
        set_attributes(state, {name: values[name] for name in reset})
    else:  # it was made with arguments that only the game knows
        fresh = _names_set_by(cls, "__init__") | set(getattr(cls, "__dataclass_fields__", ()))
    for name in extra:
        if name not in fresh and name not in from_on_init:
            object.__delattr__(state, name)


def _names_set_by(cls: type, first: str) -> set[str]:
    """The attributes that a method assigns to, itself or through the methods that it calls."""
    methods, names = [first], set[str]()
    for method in methods:
        for base in cls.__mro__:
            function: Any = vars(base).get(method)
            if isfunction(function) and isfunction(function := unwrap(function)):
                stored, called = _scan(function.__code__)
                names |= stored
                methods += called.difference(methods)
    return names


@lru_cache(maxsize=256)
def _scan(code: CodeType) -> tuple[frozenset[str], frozenset[str]]:
    """The attributes that some code may set, and the methods that it may call."""
    steps = list(dis.get_instructions(code))
    stored = {step.argval for step in steps if step.opname == "STORE_ATTR"}
    stored.update(each for each in code.co_consts if type(each) is str)  # for setattr
    # A call with * or ** loads its method as it would any attribute.
    unpacks = any(step.opname == "CALL_FUNCTION_EX" for step in steps)
    called = {
        step.argval for step in steps if step.opname == "LOAD_METHOD" or "NULL|self" in step.argrepr
    }
    return frozenset(stored), frozenset(code.co_names if unpacks else called)
