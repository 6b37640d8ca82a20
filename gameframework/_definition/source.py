"""Finds the syntax tree of a function or a module, if its source is available."""

import ast
import linecache
import re
import time
import warnings
from collections.abc import Iterator
from functools import lru_cache
from os import stat
from os.path import isfile
from sys import is_finalizing
from threading import RLock
from types import CodeType, FunctionType
from typing import Any, TypeAlias

from .bytecode import codes_within, without_positions, words_in

Definition: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

_MAX_CODE = 70
_STARTED_AT = time.time()

# Two threads inside `catch_warnings` would restore each other's filters.
_parsing = RLock()

# With live editing, a file may hold other code than that which the game runs.
_running: dict[str, str] = {}


def syntax_of_file(filename: str, namespace: dict[str, Any]) -> ast.Module | None:
    """None where there is no source, as in a frozen game or at the prompt."""
    if is_finalizing():  # linecache and ast import as they run, which fails while Python exits
        return None
    return _parse(_running.get(filename) or "".join(linecache.getlines(filename, namespace)))


def running_source(filename: str, first_seen: str) -> str:
    """What the file's code was compiled from: `first_seen`, unless it is known already."""
    return _running.setdefault(filename, first_seen)


def set_running_source(filename: str, source: str | None) -> str | None:
    """Say what the file's code was compiled from. Return what was said before."""
    before = _running.pop(filename, None)
    if source is not None:
        _running[filename] = source
    linecache.cache.pop(filename, None)
    _parse.cache_clear()
    _definitions.cache_clear()
    _lambdas_in.cache_clear()
    return before


@lru_cache(maxsize=128)
def _parse(source: str) -> ast.Module | None:
    try:
        with _parsing, warnings.catch_warnings(action="ignore"):  # its import has given them
            return ast.parse(source) if source else None
    except (SyntaxError, ValueError):
        return None


def syntax_of(function: FunctionType) -> Definition | None:
    code = function.__code__
    module = syntax_of_file(code.co_filename, function.__globals__)
    if module and code.co_name == "<lambda>" and type(function) is FunctionType:
        code = _same_lambda_in(module, code)
    if module is None or code is None:
        return None
    found = _definitions(module).get((code.co_name, code.co_firstlineno), [])
    if len(found) > 1:  # lambdas that share a line; of nested ones, the innermost comes last
        found = [each for each in found if _holds(each, code)]
    return found[-1] if found else None


def _same_lambda_in(module: ast.Module, code: CodeType) -> CodeType | None:
    """In a file that was saved while the game ran, a line does not identify a lambda."""
    # Otherwise the line is safer: a notebook's cell, or the cache that an earlier patch release of
    # Python has left, has other bytecode for the same text.
    lambdas = _lambdas_in(module) if _is_edited(code.co_filename) else None
    if lambdas is None or code in (alike := lambdas.get(without_positions(code), [])):
        return code
    return min(alike, key=lambda each: abs(each.co_firstlineno - code.co_firstlineno), default=None)


def _is_edited(filename: str) -> bool:
    """A backup that is put back keeps its old mtime, but gets a new ctime, except on Windows."""
    info = stat(filename) if isfile(filename) else None
    return info is not None and max(info.st_mtime, info.st_ctime) >= _STARTED_AT


@lru_cache(maxsize=128)
def _lambdas_in(module: ast.Module) -> dict[CodeType, list[CodeType]] | None:
    """Their code, by what it is without positions. None if the module does not compile."""
    try:
        with _parsing, warnings.catch_warnings(action="ignore"):
            compiled = compile(module, "<source>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError):
        return None
    found: dict[CodeType, list[CodeType]] = {}
    for code in codes_within(compiled):
        if code.co_name == "<lambda>":
            found.setdefault(without_positions(code), []).append(code)
    return found


@lru_cache(maxsize=128)
def _definitions(module: ast.Module) -> dict[tuple[str, int], list[Definition]]:
    """Its functions, by the name and first line that their code objects have."""
    found: dict[tuple[str, int], list[Definition]] = {}
    for node in ast.walk(module):
        if isinstance(node, ast.Lambda):
            found.setdefault(("<lambda>", node.lineno), []).append(node)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            found[node.name, (node.decorator_list or [node])[0].lineno] = [node]
    return found


def _holds(node: Definition, code: CodeType) -> bool:
    body: Any = node.body if isinstance(node, ast.Lambda) else node
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    inside = [
        start <= (line, column or 0) and (end_line, end_column) <= end
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and end_column
    ]
    if not inside:  # Python 3.12 gives no position to a body that is only a constant
        compiled = compile(ast.Expression(body), "<lambda>", "eval")
        return not compiled.co_names and repr(compiled.co_consts[-1:]) == repr(code.co_consts[-1:])
    return all(inside)


@lru_cache(maxsize=128)
def reassigned_around(module: ast.Module, line: int) -> set[str]:
    """The variables of the functions around a line that may be assigned after it has run."""
    outer = [
        node
        for node in ast.walk(module)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        and node.lineno < line <= (node.end_lineno or 0)
    ]
    names: set[str] = set()
    for function in outer:  # from the outermost, whose variables the next one's may hide
        assigned = list(_assignments_in(function))
        names -= {name for name, _ in assigned}
        names |= {name for name, at in assigned if at > line}
        for node in ast.walk(function):
            names.update(node.names if isinstance(node, ast.Nonlocal) else ())
    return names


def _assignments_in(scope: ast.AST) -> Iterator[tuple[str, int]]:
    """Each name and line at which a function's own variables get a value."""
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, ast.arg):
            yield node.arg, node.lineno
        elif isinstance(node, ast.Name) and type(node.ctx) is ast.Store:
            yield node.id, node.lineno
        elif not isinstance(node, Definition | ast.ClassDef | ast.comprehension):
            yield from _assignments_in(node)


def label_of_lambda(function: object, is_for_save: bool) -> str:
    """A lambda's body. With no source it is `(lambda)`, to which a save adds what the code uses."""
    if not isinstance(function, FunctionType):
        return "(lambda)"
    if isinstance(syntax := syntax_of(function), ast.Lambda):
        return label_of_code(syntax.body)
    return f"(lambda {words_in(function.__code__, constants=True)})" if is_for_save else "(lambda)"


def label_of_code(node: ast.expr) -> str:
    """An expression on one short line, without the `fsm.owner.` that most begin with."""
    text = re.sub(r"(?<![\w.])(fsm\.owner|fsm|self)\.", "", ast.unparse(node))
    return text if len(text) <= _MAX_CODE else text[: _MAX_CODE - 3] + "..."
