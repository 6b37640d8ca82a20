"""Reads what a function does with the result of another that it calls."""

import ast
import re
from collections.abc import Iterator
from types import FunctionType

from .source import Definition, syntax_of

_LABELS = {"__doc__", "__module__", "__name__", "__qualname__"}
_ONLY_DESCRIBE = {"bool", "print", "repr", "str", "type"}
_LOGS = re.compile(r"(?i)(.*[._])?(log|logger|logging|getLogger\(.*\))\.(debug|info|warning)")


def ignores_result(function: FunctionType, callee: str) -> bool:
    """Whether it calls `callee`, and at most returns or logs the result. False if in doubt."""
    definition = syntax_of(function)
    return definition is not None and _Body(definition).ignores_result(callee)


class _Body:
    def __init__(self, definition: Definition) -> None:
        self._definition = definition
        self._parents = {
            child: node for node in ast.walk(definition) for child in ast.iter_child_nodes(node)
        }
        for decorator in getattr(definition, "decorator_list", ()):  # such as wraps(callee)
            for node in ast.walk(decorator):
                self._parents.pop(node, None)
        self._followed: set[str] = set()

    def ignores_result(self, callee: str) -> bool:
        calls: list[ast.Call] = []
        for use in self._uses_of(callee):
            match self._parents[use]:
                case ast.Call(func=func) as call if func is use:
                    calls.append(call)
                case ast.Attribute(attr=attr) if attr in _LABELS:
                    pass
                case _ if not self._is_only_described(use):
                    return False
                case _:
                    pass
        return bool(calls) and all(map(self._is_ignored, calls))

    def _uses_of(self, name: str) -> Iterator[ast.AST]:
        for node in self._parents:
            is_read = isinstance(node, ast.Name | ast.Attribute) and type(node.ctx) is ast.Load
            if is_read and ast.unparse(node) == name:
                yield node

    def _is_ignored(self, value: ast.AST) -> bool:
        match parent := self._parents[value]:
            case ast.Expr():
                return True
            case ast.Return() | ast.Lambda():
                return self._function_around(value) is self._definition
            case ast.IfExp() | ast.BoolOp():
                return self._is_ignored(parent)
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                return self._is_variable_ignored(name)
            case _:
                return self._is_only_described(value)

    def _is_variable_ignored(self, name: str) -> bool:
        if name in self._followed:
            return True
        self._followed.add(name)
        is_local = not any(
            isinstance(node, ast.Global | ast.Nonlocal) and name in node.names
            for node in self._parents
        )
        return is_local and all(map(self._is_ignored, self._uses_of(name)))

    def _is_only_described(self, value: ast.AST) -> bool:
        match self._parents[value]:
            case ast.FormattedValue() | ast.If() | ast.Compare(ops=[ast.Is() | ast.IsNot()]):
                return True
            case ast.Call(func=func):
                return (name := ast.unparse(func)) in _ONLY_DESCRIBE or bool(_LOGS.fullmatch(name))
            case _:
                return False

    def _function_around(self, node: ast.AST) -> ast.AST:
        while not isinstance(node := self._parents[node], Definition):
            pass
        return node
