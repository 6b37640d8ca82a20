"""The words on an arrow."""

import ast
import re
import textwrap
from types import FunctionType

from .._definition.callables import name_of_function
from .._definition.transition import Transition
from ._scan import Call
from ._source import syntax_of

_LINE_WIDTH = 32
_MAX_CODE = 70


def label_of_transition(transition: Transition) -> str:
    notes = [name for name in ("push", "replace", "force", "defer") if getattr(transition, name)]
    if transition.priority:
        notes.append(f"priority {transition.priority}")
    return transition.describe_condition(_function) + (f" ({', '.join(notes)})" if notes else "")


def label_of_call(call: Call) -> str:
    where = f"in {call.hook}" if call.condition is None else f"if {_code(call.condition)}"
    is_plain = call.verb in ("change_state", "pop_state")
    return where if is_plain else f"{where} ({call.verb.removesuffix('_state')})"


def lines_of(label: str) -> list[str]:
    return textwrap.wrap(printable(label), _LINE_WIDTH, break_long_words=False)


def printable(text: str) -> str:
    """Control characters are not legal in SVG, and a newline would end a Mermaid statement."""
    return "".join(each if each.isprintable() else " " for each in text)


def _function(function: object) -> str:
    name = name_of_function(function)
    if name != "<lambda>":
        return name
    syntax = syntax_of(function) if isinstance(function, FunctionType) else None
    return _code(syntax.body) if isinstance(syntax, ast.Lambda) else "(lambda)"


def _code(node: ast.expr) -> str:
    text = re.sub(r"(?<![\w.])(fsm\.owner|fsm|self)\.", "", ast.unparse(node))
    return text if len(text) <= _MAX_CODE else text[: _MAX_CODE - 3] + "..."
