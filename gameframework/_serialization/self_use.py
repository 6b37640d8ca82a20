"""What one method's bytecode shows that it does to `self`."""

import dis
import sys
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from types import CodeType
from typing import Any, NamedTuple

from .._definition.bytecode import assigned_by, codes_within

# What may follow the load of an object whose attribute is used. COPY begins a `+=`.
_USES_ATTRIBUTE = "LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR", "STORE_ATTR", "DELETE_ATTR", "COPY"
_ONLY_LOOK = "type", "isinstance", "hasattr", "id", "repr", "str", "print"
_SETATTR = frozenset({"setattr", "__setattr__"})
_NEVER_GOES_ON = "RETURN_", "RAISE_", "RERAISE", "JUMP_FORWARD", "JUMP_BACKWARD"

_Facts = frozenset[tuple[str, str]]
"""Each is a field of `SureUse`, and a name in it."""


class PossibleUse(NamedTuple):
    assigned: frozenset[str]
    """The attributes that it assigns to, on any object."""
    named: frozenset[str]
    is_unclear: bool
    """Whether it can set attributes without naming them, as by passing `self` on."""


class SureUse(NamedTuple):
    assigned: frozenset[str]
    """The attributes that it assigns to on `self`: with `=`, `+=` and so on, or `setattr`."""
    called: frozenset[str]
    """The methods that it calls with `self.name(...)`."""
    named: frozenset[str]


@lru_cache(maxsize=256)
def possible_use_by(code: CodeType) -> PossibleUse:
    """What a method may do, with the functions and comprehensions inside it."""
    codes = codes_within(code)
    assigned = frozenset[str]().union(*map(assigned_by, codes))
    named = assigned.union(*[each.co_names for each in codes])
    is_unclear = not code.co_argcount or not named.isdisjoint(("__dict__", *_SETATTR))
    return PossibleUse(
        assigned, named, is_unclear or any(_passes_on(each, code.co_varnames[0]) for each in codes)
    )


@lru_cache(maxsize=256)
def sure_use_by(code: CodeType) -> SureUse:
    """What a method does on every path to a return. Nothing in a `try` or a `with` counts."""
    steps = _steps_of(code)
    offsets = [step.offset for step in steps]
    table: list[Any] = vars(dis.Bytecode(code))["exception_entries"]
    known: dict[int, _Facts] = {}
    pending: list[tuple[int, _Facts]] = [(0, frozenset())]
    while pending:
        at, facts = pending.pop()
        if at in known and known[at] <= facts:
            continue
        known[at] = facts = facts & known.get(at, facts)
        step = steps[at]
        targets = [each.target for each in table if each.start <= step.offset < each.end]
        if not targets:
            facts = facts.union(_facts_at(steps, at, code))
        if step.opcode in dis.hasjrel:
            targets.append(step.argval)
        pending += [(bisect_left(offsets, it), facts) for it in targets]
        if not step.opname.startswith(_NEVER_GOES_ON):
            pending.append((at + 1, facts))
    ends = [facts for at, facts in known.items() if steps[at].opname.startswith("RETURN_")]
    sure = ends[0].intersection(*ends) if ends else ()
    return SureUse(*[frozenset(name for it, name in sure if it == key) for key in SureUse._fields])


def _facts_at(steps: list[dis.Instruction], at: int, code: CodeType) -> Iterator[tuple[str, str]]:
    if steps[at].opcode in dis.hasname:
        yield "named", steps[at].argval
    if _local_loaded_by(steps[at]) in code.co_varnames[:1]:
        use = steps[at + 1]
        if use.opname == "STORE_ATTR" or _is_name_for_setattr(use, code):
            yield "assigned", use.argval
        elif use.opname == "COPY" and steps[at + 2].opname == "LOAD_ATTR":
            yield "assigned", steps[at + 2].argval
        elif _loads_method(use):
            yield "called", use.argval


def _passes_on(code: CodeType, own: str) -> bool:
    is_shared = own in code.co_cellvars + code.co_freevars
    for (before, step), (_, use) in pairwise(pairwise(_steps_of(code))):
        if before.opname == "LOAD_GLOBAL" and before.argval in _ONLY_LOOK:
            continue
        if is_shared and step.opname != "LOAD_DEREF":
            continue  # from Python 3.13, a cell is passed to an inner function as a local is
        if _local_loaded_by(step) == own:
            if use.opname not in _USES_ATTRIBUTE:
                return True
        elif step.opname.count("LOAD_FAST") == 2 and step.argval[0] == own:
            return True
    return False


def _steps_of(code: CodeType) -> list[dis.Instruction]:
    return [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]


def _local_loaded_by(step: dis.Instruction) -> str | None:
    if "LOAD_FAST" not in step.opname and step.opname != "LOAD_DEREF":
        return None
    # From Python 3.13, one instruction can name two variables.
    return step.argval if isinstance(step.argval, str) else step.argval[-1]


def _is_name_for_setattr(step: dis.Instruction, code: CodeType) -> bool:
    is_text = step.opname == "LOAD_CONST" and type(step.argval) is str
    return is_text and not _SETATTR.isdisjoint(code.co_names)


def _loads_method(step: dis.Instruction) -> bool:
    if sys.version_info >= (3, 12):
        return step.opname == "LOAD_ATTR" and bool((step.arg or 0) & 1)
    return step.opname == "LOAD_METHOD"
