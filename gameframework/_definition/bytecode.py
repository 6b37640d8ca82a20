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
    """The names that it may assign to, on any object."""
    stored = [step.argval for step in dis.get_instructions(code) if step.opname == "STORE_ATTR"]
    texts = [each for each in code.co_consts if type(each) is str]  # for setattr
    return frozenset(stored + texts)
