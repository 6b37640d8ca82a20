"""Compiles a module with a call after each definition, to swap what it made for what it had."""

import ast
from types import CodeType
from typing import TypeVar

N = TypeVar("N", ast.expr, ast.stmt)

KEEPER = "__reloading__"
"""The global through which the compiled code reaches its `Keeper`."""

# How a name is bound: by `class`, `def` or `name = call()`; by another assignment; or otherwise.
DEFINED, ASSIGNED, OTHER = range(3)


def compile_module(source: str, filename: str) -> CodeType:
    """Add `KEEPER.keep_class` round each class decorator, and the calls that keep names."""
    module = ast.parse(source, filename)
    _keep_names(module)
    return compile(ast.fix_missing_locations(module), filename, "exec", dont_inherit=True)


def _keep_names(scope: ast.Module | ast.ClassDef) -> None:
    """Keep each name after the last statement that binds it.

    Only then is its value the one that stands for the old value. Imports and loops define nothing.
    """
    bound = [_names_bound_by(statement) for statement in scope.body]
    last = {name: at for at, names in enumerate(bound) for name in names}
    body: list[ast.stmt] = []
    for at, statement in enumerate(scope.body):
        _decorate_classes(statement)
        body.append(statement)
        makers = _makers_in(statement)
        for name, kind in bound[at].items():
            if kind != OTHER and last[name] == at:
                if isinstance(scope, ast.Module):
                    body.append(_call_after(statement, "keep_name", name, kind))
                if name in makers:
                    body.append(_call_after(statement, "keep_marker", name, makers[name]))
    scope.body = body


def gives_up(source: str, old: str, new: str) -> bool:
    """Whether a module no longer binds the name `old`, except by `old = new`."""
    statements = [each for each in ast.parse(source).body if old in _names_bound_by(each)]
    return all(ast.unparse(each) == f"{old} = {new}" for each in statements)


def _names_bound_by(node: ast.AST) -> dict[str, int]:
    """In order, each with how it is bound."""
    match node:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            return {name: DEFINED}
        case ast.Assign([ast.Name(name)], ast.Call()) | ast.AnnAssign(
            ast.Name(name), _, ast.Call()
        ):
            return {name: DEFINED}
        case ast.Name(name, ast.Store()):
            return {name: ASSIGNED}
        case ast.alias(name, alias):
            return {alias or name: OTHER}
        case ast.Lambda() | ast.comprehension() | ast.AnnAssign(value=None):
            return {}
        case _:
            names: dict[str, int] = {}
            for child in ast.iter_child_nodes(node):
                names |= _names_bound_by(child)
            return dict.fromkeys(names, OTHER) if isinstance(node, ast.For | ast.While) else names


def _makers_in(statement: ast.stmt) -> dict[str, str]:
    """The names that are assigned a call's result, each with the last name of what is called."""
    match statement:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            pairs = list(zip(targets, values, strict=False))
        case ast.Assign([target], value) | ast.AnnAssign(target, _, value):
            pairs = [(target, value)]
        case _:
            return {}
    makers: dict[str, str] = {}
    for pair in pairs:
        match pair:
            case ast.Name(name), ast.Call(ast.Name(maker) | ast.Attribute(attr=maker)):
                makers[name] = maker
            case _:
                pass
    return makers


def _decorate_classes(node: ast.AST) -> None:
    if isinstance(node, ast.ClassDef):
        # Each decorator then gets the old class, and may record it.
        decorators: list[ast.expr] = []
        for each in node.decorator_list:
            decorators += ast.copy_location(_method("keep_class"), each), each
        node.decorator_list = [*decorators, _at_start_of(node, _method("keep_class"))]
        _keep_names(node)
    elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.expr):
        for child in ast.iter_child_nodes(node):
            _decorate_classes(child)


def _call_after(statement: ast.stmt, method: str, *args: str | int) -> ast.stmt:
    call = ast.Call(_method(method), [ast.Constant(each) for each in args], [])
    return _at_start_of(statement, ast.Expr(call))


def _method(name: str) -> ast.expr:
    return ast.Attribute(ast.Name(KEEPER, ast.Load()), name, ast.Load())


def _at_start_of(statement: ast.stmt, node: N) -> N:
    node.lineno = node.end_lineno = statement.lineno
    node.col_offset = node.end_col_offset = statement.col_offset
    return node
