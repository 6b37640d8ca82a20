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
    """Add `KEEPER.keep_class` round each class decorator, and `KEEPER.keep_name` calls.

    A name is kept after the last statement that binds it, since only then is its value the one that
    stands for the old value. Imports and loops define nothing.
    """
    module = ast.parse(source, filename)
    bound = [_names_bound_by(statement) for statement in module.body]
    last = {name: at for at, names in enumerate(bound) for name in names}
    body: list[ast.stmt] = []
    for at, statement in enumerate(module.body):
        _decorate_classes(statement)
        body.append(statement)
        for name, kind in bound[at].items():
            if kind != OTHER and last[name] == at:
                body.append(_call_after(statement, "keep_name", name, kind))
                if kind == DEFINED and (maker := _maker_in(statement)):
                    body.append(_call_after(statement, "keep_marker", name, maker))
    module.body = body
    return compile(ast.fix_missing_locations(module), filename, "exec", dont_inherit=True)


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


def _maker_in(statement: ast.stmt) -> str | None:
    """The last name of what an assignment calls."""
    match getattr(statement, "value", None):
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
        case _:
            return None


def _decorate_classes(node: ast.AST) -> None:
    if isinstance(node, ast.ClassDef):
        # Each decorator then gets the old class, and may record it.
        decorators: list[ast.expr] = []
        for each in node.decorator_list:
            decorators += ast.copy_location(_method("keep_class"), each), each
        node.decorator_list = [*decorators, _at_start_of(node, _method("keep_class"))]
    if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.expr):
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
