"""Finds the syntax of a function or a module, where its source is at hand."""

import ast
import linecache
import warnings
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, TypeAlias

Definition: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


def syntax_of_file(filename: str, namespace: dict[str, Any]) -> ast.Module | None:
    """None where there is no source, as in a frozen game or at the prompt."""
    return _parse("".join(linecache.getlines(filename, namespace)))


@lru_cache(maxsize=128)
def _parse(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):  # importing it has already given them
            return ast.parse(source) if source else None
    except (SyntaxError, ValueError):
        return None


def syntax_of(function: FunctionType) -> Definition | None:
    code = function.__code__
    module = syntax_of_file(code.co_filename, function.__globals__)
    found = _definitions(module).get((code.co_name, code.co_firstlineno), []) if module else []
    if len(found) > 1:  # lambdas that share a line; of nested ones, the innermost comes last
        found = [each for each in found if _holds(each, code)]
    return found[-1] if found else None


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
    body = node.body if isinstance(node, ast.Lambda) else node
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    return all(
        start <= (line, column or 0) and (end_line, end_column) <= end
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and end_column
    )
