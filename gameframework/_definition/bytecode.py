"""What a function's bytecode says about the names that it uses."""

import dis
import sys
from collections.abc import Iterator
from functools import lru_cache
from inspect import isfunction, unwrap
from itertools import pairwise
from types import CodeType
from typing import Any

_LOADS_CONSTANT = "LOAD_CONST", "LOAD_SMALL_INT", "RETURN_CONST"


def codes_of(member: Any) -> list[CodeType]:
    """The code of a method and of the function that it wraps, or of a property's methods."""
    if isinstance(member, property):
        return codes_of(member.fget) + codes_of(member.fset)
    functions = (member, unwrap(member)) if isfunction(member) else ()
    return [each.__code__ for each in functions if isfunction(each)]


@lru_cache(maxsize=256)
def assigned_by(code: CodeType) -> frozenset[str]:
    """The attributes that it assigns to, on any object."""
    steps = dis.get_instructions(code)
    return frozenset([step.argval for step in steps if step.opname == "STORE_ATTR"])


@lru_cache(maxsize=256)
def assigned_to_self(code: CodeType) -> frozenset[str]:
    """The attributes that a method assigns to on `self`: with `=`, `+=` and so on, or `setattr`."""
    uses_setattr = not {"setattr", "__setattr__"}.isdisjoint(code.co_names)
    names: set[str] = set()
    for step, after in _steps_after_self(code):
        is_text = step.opname == "LOAD_CONST" and type(step.argval) is str
        if step.opname == "STORE_ATTR" or (is_text and uses_setattr):
            names.add(step.argval)
        elif step.opname == "COPY" and after.opname == "LOAD_ATTR":
            names.add(after.argval)
    return frozenset(names)


@lru_cache(maxsize=256)
def called_on_self(code: CodeType) -> frozenset[str]:
    """The methods that a method calls with `self.name(...)`."""
    return frozenset([step.argval for step, _ in _steps_after_self(code) if _loads_method(step)])


def _loads_method(step: dis.Instruction) -> bool:
    if sys.version_info >= (3, 12):
        return step.opname == "LOAD_ATTR" and bool((step.arg or 0) & 1)
    return step.opname == "LOAD_METHOD"


def _steps_after_self(code: CodeType) -> Iterator[tuple[dis.Instruction, dis.Instruction]]:
    """The two instructions that follow each load of the first parameter."""
    steps = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
    for load, following in zip(steps, pairwise(steps[1:]), strict=False):
        if _local_loaded_by(load) in code.co_varnames[:1]:
            yield following


def _local_loaded_by(step: dis.Instruction) -> str | None:
    if "LOAD_FAST" not in step.opname and step.opname != "LOAD_DEREF":
        return None
    # From Python 3.13, one instruction can name two variables.
    return step.argval if isinstance(step.argval, str) else step.argval[-1]


@lru_cache(maxsize=256)
def words_in(code: CodeType, *, constants: bool) -> str:
    """Its globals and attributes, and perhaps its numbers and strings, in the source's order.

    Unlike `co_names`, the names do not depend on the version of Python. A few constants do.
    """
    found = sorted(_placed_words(code, constants))
    return " ".join(dict.fromkeys([word for _, _, word in found]))


def _placed_words(code: CodeType, constants: bool) -> Iterator[tuple[int, int, str]]:
    for step in dis.get_instructions(code):
        place, value = step.positions or dis.Positions(), step.argval
        end = place.end_lineno or 0, place.end_col_offset or 0
        if isinstance(value, CodeType):
            yield from _placed_words(value, constants)
        elif step.opcode in dis.hasname and not value.startswith("__"):  # which compilers add
            yield *end, value
        elif constants and step.opname in _LOADS_CONSTANT and type(value) in (int, float, str):
            yield *end, ascii(value)
