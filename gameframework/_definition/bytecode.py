"""What a function's bytecode says about the names that it uses."""

import dis
import sys
from collections.abc import Iterator
from functools import lru_cache
from inspect import isfunction, unwrap
from itertools import pairwise
from types import CodeType
from typing import Any, NamedTuple

_LOADS_CONSTANT = "LOAD_CONST", "LOAD_SMALL_INT", "RETURN_CONST"
# What may follow the load of an object whose attribute is used. COPY begins a `+=`.
_ON_AN_ATTRIBUTE = [
    "LOAD_ATTR",
    "LOAD_METHOD",
    "LOAD_SUPER_ATTR",
    "STORE_ATTR",
    "DELETE_ATTR",
    "COPY",
]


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


def codes_in(code: CodeType) -> list[CodeType]:
    """It, and the code of the functions and comprehensions inside it."""
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    return [code, *[it for each in inner for it in codes_in(each)]]


class Use(NamedTuple):
    assigned: frozenset[str]
    """The attributes that it assigns to on `self`: with `=`, `+=` and so on, or `setattr`."""
    called: frozenset[str]
    """The methods that it calls with `self.name(...)`."""
    named: frozenset[str]
    """All its globals and attributes."""


@lru_cache(maxsize=256)
def sure_use_of(code: CodeType) -> Use:
    """What a method does in every call, whichever way its branches go."""
    assigned, called, named = set[str](), set[str](), set[str]()
    steps = _steps_of(code)
    skipped_until = 0
    for at, step in enumerate(steps):
        if step.opname.startswith("RETURN_"):
            break
        if step.offset >= skipped_until:
            if step.opcode in dis.hasname:
                named.add(step.argval)
            if _local_loaded_by(step) in code.co_varnames[:1]:
                use = steps[at + 1]
                if use.opname == "STORE_ATTR" or _is_name_for_setattr(use, code):
                    assigned.add(use.argval)
                elif use.opname == "COPY" and steps[at + 2].opname == "LOAD_ATTR":
                    assigned.add(steps[at + 2].argval)
                elif _loads_method(use):
                    called.add(use.argval)
        if step.opcode in dis.hasjrel:
            skipped_until = max(skipped_until, step.argval)
    return Use(frozenset(assigned), frozenset(called), frozenset(named))


@lru_cache(maxsize=256)
def hides_use_of_self(code: CodeType) -> bool:
    """Whether a method can set attributes without naming them, as by passing `self` on."""
    if not code.co_argcount or "__dict__" in code.co_names:
        return True
    own = code.co_varnames[0]
    for step, use in pairwise(_steps_of(code)):
        if own in code.co_cellvars and step.opname != "LOAD_DEREF":
            continue  # from Python 3.13, a cell is passed to an inner function as a local is
        if _local_loaded_by(step) == own:
            if use.opname not in _ON_AN_ATTRIBUTE and not _is_name_for_setattr(use, code):
                return True
        elif step.opname.count("LOAD_FAST") == 2 and step.argval[0] == own:
            return True
    return False


def _steps_of(code: CodeType) -> list[dis.Instruction]:
    return [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]


def _is_name_for_setattr(step: dis.Instruction, code: CodeType) -> bool:
    is_text = step.opname == "LOAD_CONST" and type(step.argval) is str
    return is_text and not {"setattr", "__setattr__"}.isdisjoint(code.co_names)


def _loads_method(step: dis.Instruction) -> bool:
    if sys.version_info >= (3, 12):
        return step.opname == "LOAD_ATTR" and bool((step.arg or 0) & 1)
    return step.opname == "LOAD_METHOD"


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
