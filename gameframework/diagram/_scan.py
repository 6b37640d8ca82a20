"""Reads a state's hooks and cues, and the helpers that they call, for calls that change state."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from functools import partial
from inspect import getattr_static
from pathlib import PurePath
from types import FunctionType, MethodType
from typing import Any, cast

import attrs

from .._definition.bytecode import assigned_by, closure_of, codes_of
from .._definition.hooks import HOOK_PARAMETERS, overrides
from .._definition.source import Definition, syntax_of
from .._definition.state import FsmState
from .._definition.traits import traits_of
from .._errors import is_subclass
from ._game_hooks import game_hooks_of, may_be_unused
from ._scope import (
    MACHINE,
    OVERRIDDEN,
    UNKNOWN,
    Instance,
    MachineAt,
    Method,
    Named,
    Rest,
    Scope,
    Symbol,
    Values,
    attribute,
    machines_in,
)

VERBS = ("change_state", "ensure_state", "request_state", "push_state", "replace_state")
_MAX_DEPTH = 12
_UNSEEN: dict[str, Values] = {"*": [UNKNOWN]}
"""Among a call's keywords, if it may pass more than is known."""


@attrs.frozen
class Call:
    """A call that changes the state's own machine, or another of its tree."""

    machine: MachineAt
    verb: str
    target: type | Named | None
    """None for `pop_state`."""
    hook: str
    condition: ast.expr | None
    """The test of the nearest `if` around it."""
    place: str
    is_optional: bool
    """Whether its machine or target is in doubt, or the code tests for that or its own class."""


@attrs.define
class Scan:
    calls: list[Call] = attrs.Factory(list[Call])
    sites: set[ast.Call] = attrs.Factory(set[ast.Call])
    is_complete: bool = True
    """False if some source is missing, or some target is known only at run time."""
    unsure_hooks: set[str] = attrs.Factory(set[str])

    @property
    def sure_calls(self) -> list[Call]:
        return [call for call in self.calls if call.hook not in self.unsure_hooks]


def scan_state(cls: type, known: Mapping[str, object]) -> Scan:
    """`known` holds the attributes that the state's instance is known to have."""
    scan, state = Scan(), Instance(cls, known, _assigned_attributes(cls))
    hooks = [hook for hook in HOOK_PARAMETERS if overrides(cls, hook, FsmState)]
    cues = [cue.method for cue in traits_of(cls).cues]
    own = [hook for hook in game_hooks_of(cls) if hook not in cues]
    scan.unsure_hooks = {hook for hook in own if may_be_unused(cls, hook)}
    for hook in dict.fromkeys([*hooks, *cues, *own]):
        method = attribute(state, hook)[0]
        if _Reader(scan, hook).follow(method, [[MACHINE]], _UNSEEN, None, frozenset()) is None:
            scan.is_complete = False
    return scan


def is_state(value: object) -> bool:
    return type(value) is Named or is_subclass(value, FsmState)


@attrs.define
class _Reading:
    """One call of a function, however many ways lead to it."""

    values: object  # kept, so that their ids stay theirs
    asked: frozenset[object]  # the states that are tested for on every way so far
    least_depth: int = _MAX_DEPTH
    answers: frozenset[object] = frozenset()


@attrs.define
class _Reader:
    scan: Scan
    hook: str
    under_way: list[FunctionType] = attrs.Factory(list[FunctionType])
    done: dict[object, _Reading] = attrs.Factory(dict[object, _Reading])

    def follow(
        self,
        callee: Any,
        arguments: list[Values],
        keywords: dict[str, Values],
        condition: ast.expr | None,
        asked: frozenset[object],
    ) -> frozenset[object] | None:
        """Read a function if it is handed the state or the machine.

        `asked` has the states that its callers test for. Return the states whose presence its
        result may tell of, or None if it is no function.
        """
        kind = type(cast("object", callee))
        if kind is Method:
            return self.follow(
                callee.function, [[callee.bound_to], *arguments], keywords, condition, asked
            )
        if kind is MethodType:
            return self.follow(callee.__func__, [[UNKNOWN], *arguments], keywords, condition, asked)
        if kind is partial:
            given: dict[str, Values] = {name: [value] for name, value in callee.keywords.items()}
            first: list[Values] = [[value] for value in callee.args]
            return self.follow(callee.func, first + arguments, given | keywords, condition, asked)
        if kind is not FunctionType:
            return None
        handed = [value for values in (*arguments, *keywords.values()) for value in values]
        if not any(type(value) in (MachineAt, Instance) for value in handed):
            return frozenset()
        ids = [tuple(map(id, values)) for values in (*arguments, *keywords.values())]
        key, depth = (callee, condition, *keywords, *ids), len(self.under_way)
        known = self.done.setdefault(key, _Reading(handed, asked))
        # Only a way that is shorter or less guarded can show more. There may be millions of others.
        is_new = depth < known.least_depth or (depth < _MAX_DEPTH and not known.asked <= asked)
        if is_new and self.under_way.count(callee) < 2:
            known.least_depth = min(depth, known.least_depth)
            known.asked &= asked
            self.under_way.append(callee)
            known.answers = self._read(callee, arguments, keywords, condition, known.asked)
            self.under_way.pop()
        return known.answers

    def _read(
        self,
        function: FunctionType,
        arguments: list[Values],
        keywords: dict[str, Values],
        outer_condition: ast.expr | None,
        outer_asked: frozenset[object],
    ) -> frozenset[object]:
        body = syntax_of(function)
        if body is None:
            self.scan.is_complete = False
            # A generated wrapper, such as beartype's, passes its arguments on.
            wrapped = getattr(function, "__wrapped__", None)
            return (
                self.follow(wrapped, arguments, keywords, outer_condition, outer_asked)
                or frozenset()
            )
        parameters = _bind_parameters(function, body, arguments, keywords)
        scope = Scope(body, names_around(function), parameters, function)
        calls = list(_calls_in(body, outer_condition))
        asked = [value for call, _ in calls for value in _asked_about(call, scope)]
        is_selective = any(type(value) is Instance for value in asked)
        tested = frozenset(filter(is_state, asked))
        unused = {each.value for each in ast.walk(body) if isinstance(each, ast.Expr)}
        for call, condition in calls:
            covered = outer_asked | tested
            given = scope.arguments_of(call)
            receivers, verb, targets = _change_made_by(call, given, scope)
            machines = machines_in(receivers)
            if not machines:
                named = {
                    each.arg: scope.values_of(each.value) for each in call.keywords if each.arg
                }
                if len(named) < len(call.keywords) or ast.Starred in map(type, call.args):
                    named |= _UNSEEN
                for callee in scope.values_of(call.func):
                    tested_there = self.follow(callee, given, named, condition, covered)
                    if tested_there and call not in unused:  # its result may be that test's
                        tested |= tested_there
                continue
            self.scan.sites.add(call)
            place = f"{PurePath(function.__code__.co_filename).name}:{call.lineno}"
            is_unsure = (
                is_selective
                or Symbol in map(type, receivers)
                or any(each is OVERRIDDEN for each in targets)
            )
            for target in targets:
                if is_state(target) or verb == "pop_state":
                    is_optional = is_unsure or target in covered
                    self.scan.calls += [
                        Call(machine, verb, target, self.hook, condition, place, is_optional)
                        for machine in dict.fromkeys(machines)
                    ]
                elif target is not None or len(targets) == 1:  # a lone None is set later
                    self.scan.is_complete = False
        # The result of a function that changes state tells whether it did.
        return tested if self.scan.sites.isdisjoint(call for call, _ in calls) else frozenset()


def _change_made_by(
    call: ast.Call, given: list[Values], scope: Scope
) -> tuple[Values, str, list[Any]]:
    """What it may be called on, the verb and the possible targets, if it changes this tree."""
    if isinstance(call.func, ast.Attribute) and (verb := call.func.attr) in (*VERBS, "pop_state"):
        if machines_in(values := scope.values_of(call.func.value)):
            return values, verb, [None] if verb == "pop_state" else next(iter(given), [UNKNOWN])
        callee = scope.values_of(call.func)[0]
        is_ours = type(callee) is Method and callee.function is vars(FsmState)["change_state"]
        if is_ours and len(given) > 1:
            return given[0], verb, given[1]
    return [], "", []


def _asked_about(call: ast.Call, scope: Scope) -> Values:
    match call:
        case ast.Call(ast.Attribute(_, "has_state" | "get_state") | ast.Name("isinstance"), args):
            return scope.values_of(args[0]) if args else []
        case _:
            return []


def _calls_in(
    node: ast.AST, condition: ast.expr | None
) -> Iterator[tuple[ast.Call, ast.expr | None]]:
    if isinstance(node, ast.Call):
        yield node, condition
    for child in ast.iter_child_nodes(node):
        inner = node.test if isinstance(node, ast.If) and child in node.body else condition
        yield from _calls_in(child, inner)


def _bind_parameters(
    function: FunctionType, body: Definition, arguments: list[Values], keywords: dict[str, Values]
) -> dict[str, Values]:
    names = [each.arg for each in (*body.args.posonlyargs, *body.args.args)]
    bound: dict[str, Values] = {name: [UNKNOWN] for name in names}
    bound |= {each.arg: [UNKNOWN] for each in body.args.kwonlyargs}
    defaults = dict(zip(names[::-1], (function.__defaults__ or ())[::-1], strict=False))
    # Some other caller may be out of sight, so a default is never the only value.
    other = OVERRIDDEN if _UNSEEN.keys() <= keywords.keys() else UNKNOWN
    bound |= {
        name: [it, other] for name, it in (defaults | (function.__kwdefaults__ or {})).items()
    }
    bound |= zip(names, arguments, strict=False)
    bound |= {name: values for name, values in keywords.items() if name in bound}
    if body.args.vararg:
        bound[body.args.vararg.arg] = [Rest(arguments[len(names) :])]
    return bound


def names_around(function: FunctionType) -> dict[str, object]:
    unset = dict.fromkeys(function.__code__.co_freevars, UNKNOWN)
    return {**function.__globals__, **unset, **closure_of(function)}


def _assigned_attributes(cls: type) -> frozenset[str]:
    members = [value for each in cls.__mro__ for value in vars(each).values()]
    names = {name for each in members for code in codes_of(each) for name in assigned_by(code)}
    # A frozen dataclass sets its fields some other way.
    return frozenset(names.union(getattr_static(cls, "__dataclass_fields__", ())))
