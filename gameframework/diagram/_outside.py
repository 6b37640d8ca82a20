"""Looks through the game's loaded modules for calls that steer a machine from outside."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import attrs

from .._definition.names import is_library_module
from .._definition.source import syntax_of_file
from ._model import Model
from ._scan import VERBS, is_state
from ._scope import UNKNOWN, Named, Scope

STACKING_VERBS = ("push_state", "replace_state")
_STORING_METHODS = ("append", "extend", "insert", "setdefault", "update")


@attrs.define
class Outside:
    entered: list[type | Named] = attrs.Factory(list[type | Named])
    stacked: list[type | Named] = attrs.Factory(list[type | Named])
    """The states that may be pushed or swapped in."""
    added: list[type | Named] = attrs.Factory(list[type | Named])
    """The states that `add_state` is given."""
    may_add_any: bool = False
    """True if it is given a state whose class is known only at run time."""
    is_complete: bool = True
    """False if some call's target is known only at run time."""
    may_start_anywhere: bool = False
    """True if some first state is known only at run time."""


def look_outside(model: Model) -> Outside:
    """Which machine such a call is for cannot be known, so each counts as for this one."""
    outside = Outside()
    known_sites = {site for scan in model.scans.values() for site in scan.sites}
    declared = [each.target for node in model.scans for each in node.chart.spec.transitions]
    for namespace in _modules_that_know(model):
        syntax = syntax_of_file(namespace.get("__file__") or "", namespace)
        scope = Scope(ast.Pass(), namespace, {})
        nodes = list(ast.walk(syntax)) if syntax else []
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        stored = _states_stored_by(nodes, scope)
        outside.entered += stored
        outside.stacked += stored
        for node in nodes:
            match node:
                case ast.Call(ast.Attribute(_, verb), [first, *rest]) if verb in VERBS:
                    if node not in known_sites:
                        is_c_sharp = rest and not _states(first, scope)  # the machine comes first
                        target = rest[0] if is_c_sharp else first
                        outside.entered += _states(target, scope)
                        outside.stacked += _states(target, scope) if verb in STACKING_VERBS else ()
                        outside.is_complete &= all(map(is_state, scope.values_of(target)))
                case ast.Call(
                    ast.Attribute(_, "start" | "start_procedure") as member, [first, *_]
                ) | ast.Assign([ast.Attribute(_, "default_state") as member], first):
                    outside.entered += _states(first, scope)
                    if _is_of_a_machine(member):
                        values = scope.values_of(first)
                        outside.may_start_anywhere |= any(each is UNKNOWN for each in values)
                case ast.Call(ast.Attribute(_, "add_transition"), [_, target], options):
                    if any(each.arg in ("push", "replace", None) for each in options):
                        outside.stacked += _states(target, scope)
                    outside.entered += (s for s in _states(target, scope) if s not in declared)
                case ast.Call(ast.Attribute(_, "add_state"), [state]):
                    classes = _states(state.func, scope) if isinstance(state, ast.Call) else []
                    outside.added += classes
                    outside.may_add_any |= not (classes or isinstance(state, ast.Constant))
                case ast.Attribute(_, verb) if verb in VERBS and node not in called:
                    outside.is_complete = False  # handed on, as in partial(fsm.change_state, X)
                case _:
                    pass
    return outside


def _states_stored_by(nodes: list[ast.AST], scope: Scope) -> list[Any]:
    parts = [part for value in _values_stored_by(nodes) for part in _unpack(value)]
    values = (value for part in parts for value in scope.values_of(part))
    # Most are not states, and asking a proxy for its class would run the game's code.
    return [each for each in values if issubclass(type(each), type | Named) and is_state(each)]


def _unpack(value: ast.expr) -> list[ast.expr]:
    """The items of a collection that is written out, at any depth, or else the value itself."""
    match value:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items) | ast.Dict(_, items):
            return [part for item in items for part in _unpack(item)]
        case _:
            return [value]


def _values_stored_by(nodes: list[ast.AST]) -> Iterator[ast.expr]:
    """What is put in a table, an attribute or a global, from which a hook may take its target."""
    rebound = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    for node in nodes:
        match node:
            case ast.Call(ast.Attribute(_, method), [*_, value]) if method in _STORING_METHODS:
                yield value
            case (
                ast.Assign(value=value)
                | ast.AugAssign(value=value)
                | ast.AnnAssign(value=ast.expr() as value)
            ):
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                if any(
                    isinstance(each, ast.Subscript | ast.Attribute)
                    or (isinstance(each, ast.Name) and each.id in rebound)
                    for target in targets
                    for each in ast.walk(target)
                ):
                    yield value
            case _:
                pass


def _is_of_a_machine(member: ast.Attribute) -> bool:
    """Timers, sounds and animations have a `start` too, so that goes by the object's name."""
    holder = ast.unparse(member.value).rpartition(".")[2].lower()
    return member.attr != "start" or "fsm" in holder or "machine" in holder


def _states(node: ast.expr, scope: Scope) -> list[Any]:
    return [value for value in scope.values_of(node) if is_state(value)]


def _modules_that_know(model: Model) -> Iterator[dict[str, Any]]:
    """Those beside a state's module, and those that hold a state, a blueprint or their module."""
    homes = {node.cls.__module__ for node in model.scans}
    packages = {home.rpartition(".")[0] for home in homes} - {""}
    blueprints = [node.chart.spec.blueprint for node in model.scans]
    bound = homes | {home.partition(".")[0] for home in homes}  # `import game.states` binds `game`
    things: list[object] = [
        *(node.cls for node in model.scans),
        *(each for each in blueprints if each is not None),
        *(sys.modules[name] for name in bound if name in sys.modules),
    ]
    wanted = set(map(id, things))
    for name, module in list(sys.modules.items()):
        if type(module) is ModuleType and not is_library_module(name):
            namespace = vars(module)
            is_near = name in homes or name.rpartition(".")[0] in packages
            if is_near or not wanted.isdisjoint(map(id, list(namespace.values()))):
                yield namespace
