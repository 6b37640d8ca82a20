"""What a method's bytecode says about the attributes that it sets."""

import dis
from functools import lru_cache
from inspect import isfunction, unwrap
from types import CodeType
from typing import Any


def codes_of(member: Any) -> list[CodeType]:
    """The code of a method and of the function that it wraps. Empty for any other class member."""
    functions = (member, unwrap(member)) if isfunction(member) else ()
    return [each.__code__ for each in functions if isfunction(each)]


@lru_cache(maxsize=256)
def assigned_by(code: CodeType) -> frozenset[str]:
    """The attributes that it assigns to, on any object."""
    steps = dis.get_instructions(code)
    return frozenset([step.argval for step in steps if step.opname == "STORE_ATTR"])
