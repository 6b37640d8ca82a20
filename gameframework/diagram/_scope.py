"""Works out what an expression may stand for, without calling any of the game's functions."""

from __future__ import annotations

import ast
import enum
import sys
import types
from collections.abc import Iterable, Mapping
from functools import lru_cache
from inspect import getattr_static
from types import FunctionType, ModuleType
from typing import Any, TypeAlias, cast

import attrs

from .._errors import is_subclass
from .._mappings import FROZENDICT


class Symbol(enum.Enum):
    UNKNOWN = enum.auto()
    OVERRIDDEN = enum.auto()
    """Unknown too. It stands beside a parameter's default that the caller may not use."""


@attrs.frozen
class MachineAt:
    """The machine that the hook was given, or another of its tree."""

    route: tuple[str | int, ...]
    """The steps to it, as in `("parent", "children")`. A number is one child, "child" is any."""


# One object for each route, since values are told apart by their ids.
_machine_at = lru_cache(maxsize=256)(MachineAt)


@attrs.frozen
class Named:
    """What `find_state` returns for this name."""

    name: str


@attrs.frozen(eq=False)
class Instance:
    """A state's `self`."""

    cls: type
    known: Mapping[str, object]
    """The attributes that this machine is known to give it."""
    assigned: frozenset[str]
    """The attributes that its methods set, so that the class does not determine their values."""


@attrs.frozen
class Method:
    function: FunctionType
    bound_to: object


@attrs.frozen(eq=False)
class Rest:
    """What a `*args` parameter holds."""

    arguments: list[Values]


Values: TypeAlias = list[object]
"""All that an expression may be. It includes `UNKNOWN` if there may be more."""

MACHINE, UNKNOWN, OVERRIDDEN = _machine_at(()), Symbol.UNKNOWN, Symbol.OVERRIDDEN

_TABLES: tuple[type, ...] = dict, *FROZENDICT  # reading any other may run the game's code


def machines_in(values: Iterable[object]) -> list[MachineAt]:
    return [value for value in values if type(value) is MachineAt]


class Scope:
    """The names of one function or module. A variable may be anything ever assigned to it."""

    def __init__(
        self,
        body: ast.AST,
        outer: Mapping[str, object],
        parameters: Mapping[str, Values],
        function: FunctionType | None = None,
    ) -> None:
        self._outer = outer
        self._parameters = parameters
        self._under_way: set[str] = set()
        self._assigned: dict[str, list[ast.expr | None]] = {}
        sources: dict[ast.AST, ast.expr | None] = {}
        for node in ast.walk(body):
            match node:
                case ast.Assign(targets, value):
                    sources |= dict.fromkeys(targets, value)
                case ast.AnnAssign(target, value=value) | ast.NamedExpr(target, value):
                    sources[target] = value
                case ast.Name(name, ast.Store()):
                    self._assigned.setdefault(name, []).append(sources.get(node))
                case ast.arg(name) if name not in parameters:
                    self._assigned.setdefault(name, []).append(None)
                case ast.MatchAs(name=str(name)):
                    self._assigned.setdefault(name, []).append(None)
                case _:
                    pass
        self._class_name = "" if function is None else _class_name_of(function)
        if function is not None:
            self._outer = {**outer, **_imports_in(body, function)}

    def values_of(self, node: ast.expr | None) -> Values:
        match node:
            case ast.Constant(value):
                return [value]
            case ast.Name(name):
                return self._variable(name)
            case ast.Attribute(ast.Call(ast.Name("super"), arguments), name):
                return self._inherited(name, arguments[:1])
            case ast.Attribute(holder, name):
                if self._class_name and name.startswith("__") and not name.endswith("__"):
                    name = f"_{self._class_name.lstrip('_')}{name}"
                return [each for one in self.values_of(holder) for each in attribute(one, name)]
            case ast.IfExp(_, first, second):
                return self.values_of(first) + self.values_of(second)
            case ast.BoolOp(_, options):
                return [each for option in options for each in self.values_of(option)]
            case ast.NamedExpr(_, value):
                return self.values_of(value)
            case ast.Subscript(table, key) | ast.Call(ast.Attribute(table, "get"), [key]):
                return self._members(table, key.value if isinstance(key, ast.Constant) else UNKNOWN)
            case ast.Call(ast.Attribute(_, "choice") | ast.Name("choice"), [table]):
                return self._members(table)
            case ast.Call(ast.Attribute(_, "find_state"), [name]):
                return [Named(n) if type(n) is str else UNKNOWN for n in self.values_of(name)]
            case ast.Call(ast.Name("type"), [value]):
                return [_class_of(each) for each in self.values_of(value)]
            case _:
                return [UNKNOWN]

    def arguments_of(self, call: ast.Call) -> list[Values]:
        """Its positional arguments, as far as their places are known."""
        found: list[Values] = []
        for argument in call.args:
            if not isinstance(argument, ast.Starred):
                found.append(self.values_of(argument))
            elif isinstance(rest := self.values_of(argument.value)[0], Rest):
                found += rest.arguments
            else:
                break
        return found

    def _variable(self, name: str) -> Values:
        if name not in self._assigned and name not in self._parameters:
            return [_resolved(self._outer.get(name, UNKNOWN))]
        if name in self._under_way:
            return [UNKNOWN]
        self._under_way.add(name)
        values = [each for node in self._assigned.get(name, ()) for each in self.values_of(node)]
        self._under_way.remove(name)
        return [*self._parameters.get(name, ()), *values]

    def _members(self, table: ast.expr, key: object = UNKNOWN) -> Values:
        if isinstance(table, ast.List | ast.Tuple | ast.Dict):
            nodes = table.values if isinstance(table, ast.Dict) else table.elts
            return [each for node in nodes for each in self.values_of(node)] or [UNKNOWN]
        found: Values = []
        for value in self.values_of(table):
            if type(value) in (*_TABLES, list, tuple):
                found += _held_in(value, key) or [UNKNOWN]
            elif type(value) is not MachineAt:
                found.append(UNKNOWN)
            elif value.route[-1:] == ("children",):  # after a slice, an index no longer tells which
                found.append(_machine_at((*value.route[:-1], key if type(key) is int else "child")))
            else:
                found.append(value)
        return found

    def _inherited(self, name: str, given: list[ast.expr]) -> Values:
        state = next(iter(self._parameters.values()), [UNKNOWN])[0]
        if isinstance(state, Instance):
            named = [it for node in given for it in self.values_of(node) if is_subclass(it, object)]
            here: Any = named[0] if named else self._outer.get("__class__")
            ancestry = state.cls.__mro__
            later = ancestry[ancestry.index(here) + 1 :] if here in ancestry else ()
            for ancestor in later:
                if name in vars(ancestor):
                    return [_bind(vars(ancestor)[name], state, state.cls)]
        return [UNKNOWN]


def _held_in(table: Any, key: object) -> Values:
    """What is under a constant key, or else everything. A game may reorder a list."""
    is_dict, is_list = type(table) in _TABLES, type(table) is list
    values: Values = list(table.values() if is_dict else table)
    if is_list:
        return values
    pairs: Iterable[tuple[object, object]] = table.items() if is_dict else enumerate(values)
    return [value for each, value in pairs if type(each) is type(key) and each == key] or values


def attribute(holder: object, name: str) -> Values:
    if type(holder) is MachineAt:
        is_machine = name in ("parent", "root", "children")
        return [_machine_at((*holder.route, name)) if is_machine else UNKNOWN]
    if type(holder) is Instance:
        if name in holder.known:
            return [holder.known[name], UNKNOWN]
        if name in holder.assigned:
            return [UNKNOWN]
        return [_bind(getattr_static(holder.cls, name, UNKNOWN), holder, holder.cls)]
    if issubclass(type(holder), type | ModuleType):
        return [_bind(getattr_static(holder, name, UNKNOWN), None, holder)]
    return [UNKNOWN]


def _bind(value: object, state: Instance | None, cls: object) -> object:
    if type(value) is FunctionType:
        return value if state is None else Method(value, state)
    if type(value) in (staticmethod, classmethod):
        function = cast("Any", value).__func__
        return Method(function, cls) if type(value) is classmethod else function
    return _resolved(value)


def _resolved(value: Any) -> object:
    """What a name from Python 3.15's `lazy import` will be. That may import its module."""
    if type(value) is not getattr(types, "LazyImportType", None):
        return value
    try:
        return value.resolve()
    except Exception:  # the game raises it, if it ever uses the name
        return UNKNOWN


def _class_name_of(function: FunctionType) -> str:
    """The class that it is written in, after which Python names its private attributes."""
    return function.__code__.co_qualname.rpartition(".")[0].rpartition(".")[2]


def _class_of(value: object) -> object:
    return value.cls if type(value) is Instance else UNKNOWN


def _imports_in(body: ast.AST, function: FunctionType) -> dict[str, object]:
    """What a function imports for itself, which is a usual way round a circular import."""
    found: dict[str, object] = {}
    for node in ast.walk(body):
        if isinstance(node, ast.ImportFrom):
            package = function.__globals__.get("__package__") or ""
            base = package.rsplit(".", node.level - 1)[0] if node.level else ""
            module = sys.modules.get(".".join(filter(None, (base, node.module))))
            for alias in node.names:
                found[alias.asname or alias.name] = attribute(module, alias.name)[0]
    return found
