"""What a function's bytecode says about the names that it uses."""

import __future__

import dis
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from inspect import isfunction, unwrap
from types import CodeType, FunctionType, GetSetDescriptorType, MemberDescriptorType
from typing import Any

_LOADS_CONSTANT = "LOAD_CONST", "LOAD_SMALL_INT", "RETURN_CONST"


def is_function(value: object) -> bool:
    """Like `inspect.isfunction`, but also true of a function that Cython has compiled."""
    return isfunction(value) or _is_compiled(value)


def _is_compiled(value: object) -> bool:
    """Whether it is a function from Cython or Nuitka, whose `__code__` is only a placeholder."""
    kind = type(value)
    has_code = type(getattr(kind, "__code__", None)) in (GetSetDescriptorType, MemberDescriptorType)
    return has_code and kind is not FunctionType and hasattr(kind, "__get__")


def _functions_of(member: Any) -> list[Any]:
    """A method and the function that it wraps, or a property's methods."""
    if isinstance(member, property):
        return _functions_of(member.fget) + _functions_of(member.fset)
    return list(filter(is_function, (member, unwrap(member)))) if is_function(member) else []


def closure_of(function: FunctionType) -> dict[str, object]:
    """The variables that it has captured, but for those that have no value yet."""
    values: dict[str, object] = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):
            values[name] = cell.cell_contents
    return values


def codes_of(member: object) -> list[CodeType]:
    """The code of a method or a property, as far as it can be read."""
    codes = [each.__code__ for each in _functions_of(member) if not _is_compiled(each)]
    return [each for each in codes if type(each) is CodeType]  # a mock's is another mock


def has_compiled_code(member: object) -> bool:
    """Whether a method or a property runs code that `codes_of` cannot give."""
    return any(map(_is_compiled, _functions_of(member)))


@lru_cache(maxsize=256)
def assigned_by(code: CodeType) -> frozenset[str]:
    """The attributes that it assigns to, on any object."""
    steps = dis.get_instructions(code)
    return frozenset([step.argval for step in steps if step.opname == "STORE_ATTR"])


def codes_within(code: CodeType) -> list[CodeType]:
    """It, and the code of each function, class and generator inside it."""
    codes = [code]
    for outer in codes:
        codes += [each for each in outer.co_consts if type(each) is CodeType]
    return codes


def without_positions(code: CodeType) -> CodeType:
    """A copy that is equal for the same function, wherever it stands in its file."""
    constants = [without_positions(it) if type(it) is CodeType else it for it in code.co_consts]
    flags = code.co_flags & ~__future__.annotations.compiler_flag  # which `exec` passes on
    return code.replace(
        co_firstlineno=1, co_linetable=b"", co_consts=tuple(constants), co_flags=flags
    )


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
