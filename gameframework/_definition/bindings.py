"""The module-level names that a blueprint has, and which of them can be relied on later."""

import ast
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib import import_module
from pathlib import PurePath
from typing import Any, NamedTuple

from .source import syntax_of_file

MAIN = "__main__"


class Binding(NamedTuple):
    module: str
    name: str
    is_definition: bool
    """Whether the name defines the blueprint, unlike a variable, an alias or an import."""


def bindings_of(value: object, home: str, likely: Iterable[str]) -> list[Binding]:
    """The value's names, best first. `home` is the module that was running when it was made."""
    main = sys.modules.get(MAIN)
    home = MAIN if sys.modules.get(home) is main else home  # as for __mp_main__
    found: list[Binding] = []
    for module in dict.fromkeys([home, *likely, *sorted(sys.modules)]):
        if module == MAIN or sys.modules.get(module) is not main:
            found += _bindings_in(module, value, module == home)
        if any(each.is_definition and each.module != MAIN for each in found):
            break
    return sorted(found, key=lambda each: (not each.is_definition, each.module == MAIN))


def _bindings_in(module: str, value: object, is_home: bool) -> Iterator[Binding]:
    namespace: dict[str, Any] = getattr(sys.modules.get(module), "__dict__", {})
    for name, each in list(namespace.items()):
        if each is value and name.isidentifier() and name != "_":
            syntax = syntax_of_file(namespace.get("__file__") or "", namespace)
            made = {} if syntax is None else _made_by_one_call(syntax)
            is_made = made.get(name)
            if is_made is None and "*" in made and not is_home:  # a star import may have set it
                is_made = False
            # What other code put into a module is a definition only if the module never sets it.
            yield Binding(module, name, is_made is None or (is_made and is_home))


@lru_cache(maxsize=128)
def _made_by_one_call(module: ast.Module) -> dict[str, bool]:
    """For each global of a module: whether it is set once, to a call's result or a fixed entry."""
    variables: set[str] = set()
    stores = _count_stores(module.body, variables)
    for node in ast.walk(module):
        if isinstance(node, ast.Global):
            variables.update(node.names)
    made = {name: count == 1 for name, count in stores.items()}
    return made | dict.fromkeys(variables, False)


def _count_stores(statements: Iterable[ast.AST], variables: set[str]) -> Counter[str]:
    """How often one run sets each global to a call's result. The others go into `variables`."""
    stores: Counter[str] = Counter()
    made: set[ast.Name] = set()
    pending = list(statements)
    for node in pending:
        match node:
            case ast.Name(id=name) if node in made:
                stores[name] += 1
            case ast.Name(id=name, ctx=ast.Store()):
                variables.add(name)
            case ast.alias(name=name, asname=alias):
                variables.add(alias or name)
            case ast.Assign(targets=targets, value=value):
                made.update(name for target in targets for name in _given_calls(target, value))
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                made.update(_given_calls(target, value))
            case ast.If() | ast.Match() | ast.Try() | ast.TryStar():
                most: Counter[str] = Counter()
                for branch in _branches_of(node):
                    most |= _count_stores(branch, variables)
                stores += most
                continue
            case ast.AnnAssign() | ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                continue
            case _:
                pass
        pending += ast.iter_child_nodes(node)
    return stores


def _branches_of(node: ast.If | ast.Match | ast.Try | ast.TryStar) -> list[list[ast.AST]]:
    """What each way through the statement runs."""
    if isinstance(node, ast.Match):
        return [[node.subject, case] for case in node.cases]
    if isinstance(node, ast.Try | ast.TryStar):
        ways = [[*node.body, *node.orelse], *[[handler] for handler in node.handlers]]
        return [[*way, *node.finalbody] for way in ways]
    branches: list[list[ast.AST]] = [[node.test, *node.body]]
    # A loop, as a long chain of `elif` would be too deep for recursion.
    while len(node.orelse) == 1 and isinstance(following := node.orelse[0], ast.If):
        node = following
        branches.append([node.test, *node.body])
    return [*branches, [*node.orelse]]


def _given_calls(target: ast.expr, value: ast.expr) -> set[ast.Name]:
    match target, value:
        case _, ast.Call() | ast.Subscript(slice=ast.Constant()):
            names = [each for each in ast.walk(target) if isinstance(each, ast.Name)]
            return {each for each in names if type(each.ctx) is ast.Store}
        case _, ast.IfExp(body=body, orelse=orelse):
            return _given_calls(target, body) & _given_calls(target, orelse)
        case ast.Tuple(elts=targets), ast.Tuple(elts=values):
            return {it for pair in zip(targets, values, strict=False) for it in _given_calls(*pair)}
        case _:
            return set()


def program_name() -> str:
    """The name that another program would import the running one by, or "" if it has no file."""
    main = sys.modules.get(MAIN)
    spec, file = getattr(main, "__spec__", None), getattr(main, "__file__", "")
    return spec.name if spec else PurePath(file or "").stem


def look_up(binding: Binding, *, may_import: bool) -> object:
    """What the name stands for now, or None."""
    module = sys.modules.get(binding.module)
    if may_import and binding.module != MAIN:
        try:
            module = import_module(binding.module)
        except ModuleNotFoundError as error:
            if not f"{binding.module}.".startswith(f"{error.name}."):
                raise  # it is there, and cannot be imported
    return getattr(module, binding.name, None)
