"""Updates blueprints in place: those that a module defines, and those that are built on them."""

from __future__ import annotations

import sys
from collections.abc import Callable, Container, Iterable
from copy import copy
from typing import Any

from .._definition.blueprint import Blueprint, Call
from .._definition.chart import Chart
from .._definition.edges import compile_chart, forget_event_types
from .._errors import GameFrameworkError, add_note
from .._replacing.matching import Match
from ._journal import Journal
from ._live import live

_Contents = dict[str, Any]


class Blueprints:
    def __init__(self, journal: Journal, in_use: Iterable[Any]) -> None:
        self._before: dict[Blueprint[Any], _Contents] = {
            each: _contents_of(each) for each in live(Blueprint)
        }
        for blueprint, contents in self._before.items():
            journal.on_undo(_set_contents, blueprint, contents)
        # With their old descriptions. One that is only ever nested has no chart to keep that.
        self._in_use = {each: each._whole_spec() for each in set(in_use) if each is not None}
        self._changed: set[Blueprint[Any]] = set()
        self._recompiled: set[Blueprint[Any]] = set()
        self._kept: dict[
            Blueprint[Any], Blueprint[Any]
        ] = {}  # in this module's run, by the new one
        # One that is not used yet is checked too, or it would raise when it first is.
        self._valid = {
            each for each in self._before if each._chart or (_is_named(each) and _is_valid(each))
        }

    def recompiled_in(self, chart: Chart) -> set[Blueprint[Any]]:
        """At any level, since `replace_blueprint` may have nested one that the root's lacks."""
        return self._recompiled & {node.chart.spec.blueprint for node in chart.walk()}

    def match_of(self, blueprint: Blueprint[Any]) -> Match:
        """Its descriptions before and after the reload."""
        new = blueprint._chart.spec if blueprint._chart else blueprint._whole_spec()
        chart = self._before[blueprint]["_chart"] if blueprint in self._before else None
        return Match(chart.spec if chart else self._in_use.get(blueprint, new), new)

    def has_state(self, cls: type) -> bool:
        return any(cls in each._states for each in live(Blueprint))

    def before_run(self, module: str) -> None:
        """Undo what the module declared on other modules' blueprints. It will declare it again."""
        for blueprint in self._before:
            calls = [each for each in blueprint._calls if each.module != module]
            if blueprint._home != module and len(calls) < len(blueprint._calls):
                self._attempt(blueprint, lambda it, calls=calls: self._rebuild(it, calls))

    def keep(self, old: Blueprint[Any], new: Blueprint[Any], module: str) -> bool:
        """Give the old blueprint the new one's contents, if the module defines both."""
        if new in self._before or old not in self._before or not old._home == new._home == module:
            return False
        if new._origin[0] is old:
            return False
        self._kept[new] = old
        self._become(old, new)
        return True

    def after_run(self, module: str, to_come: Container[str]) -> None:
        """Repeat what other modules declared, and rebuild the variants that `extend` made."""
        kept, self._kept = self._kept, {}
        for old in kept.values():
            old._nested = {
                cls: (tuple([kept.get(child, child) for child in children]), history)
                for cls, (children, history) in old._nested.items()
            }
            base, states = old._origin
            old._origin = base and kept.get(base, base), states
            calls: list[Call] = self._before[old]["_calls"]
            calls = [each for each in calls if each.module != module and each.module not in to_come]
            self._attempt(old, lambda it, calls=calls: _replay(it, calls))
        for new, old in kept.items():  # the module may have stored the new one somewhere
            self._rebuild(new, [], (old, ()))
        bases = set(kept.values()) | {each for each in self._changed if each._home != module}
        variants = [each for each in self._before if each not in kept.values()]
        while due := [each for each in variants if each._origin[0] in bases]:
            variants = [each for each in variants if each not in due]
            # A variant of a variant waits for it.
            variants += [each for each in due if each._origin[0] in due]
            for each in due:
                if each._origin[0] not in due:
                    bases.add(each)
                    if not (each._home in to_come and _is_named(each)):
                        self._attempt(each, lambda it: self._rebuild(it, it._calls))

    def compile(self, classes: set[type]) -> None:
        """Give a new chart to each blueprint that is changed, or has a changed class or child."""
        blueprints = live(Blueprint)
        nested = {child for each in blueprints for child in list(each._family())[1:]}
        for blueprint in blueprints:
            if blueprint._chart is not None:
                forget_event_types(blueprint._chart)
            contents = self._before.get(blueprint) or _contents_of(blueprint)
            if any(
                member in self._changed or not classes.isdisjoint(member._states)
                for member in blueprint._family()
            ):
                is_used = contents["_chart"] is not None or blueprint._chart is not None
                _set_contents(blueprint, {"_chart": None})
                self._recompiled.add(blueprint)
                if is_used:
                    self._attempt(blueprint, Blueprint[Any]._freeze)
                elif blueprint in self._valid and blueprint not in nested:
                    self._attempt(blueprint, _check)
                if contents["_is_frozen"]:
                    blueprint._mark_frozen()

    def _attempt(self, blueprint: Blueprint[Any], step: Callable[[Blueprint[Any]], object]) -> None:
        """Ignore errors in a blueprint with no name or machine: it may be from an earlier run."""
        try:
            step(blueprint)
        except GameFrameworkError as error:
            if blueprint in self._in_use or _is_named(blueprint):
                locate(error, blueprint)
                raise

    def _rebuild(self, blueprint: Blueprint[Any], calls: list[Call], origin: Any = None) -> None:
        base, states = origin or blueprint._origin
        twin = base.extend(*states) if base else Blueprint[Any](*states, **blueprint._options)
        _replay(twin, calls)
        twin._home, twin._line = blueprint._home, blueprint._line
        self._become(blueprint, twin)

    def _become(self, old: Blueprint[Any], new: Blueprint[Any]) -> None:
        _set_contents(old, _contents_of(new) | {"_chart": None, "_is_frozen": False})
        self._changed.add(old)


def locate(error: BaseException, blueprint: Blueprint[Any]) -> None:
    file = getattr(sys.modules.get(blueprint._home), "__file__", blueprint._home)
    add_note(error, f'The blueprint is made in "{file}", line {blueprint._line}.')


def _replay(blueprint: Blueprint[Any], calls: list[Call]) -> None:
    if calls:
        earlier = list(blueprint._calls)
        _set_contents(blueprint, {"_chart": None, "_is_frozen": False})
        for call in calls:
            getattr(blueprint, call.method)(*call.args, **call.keywords)
        blueprint._calls = earlier + calls


def _contents_of(blueprint: Blueprint[Any]) -> _Contents:
    names = [name for name in Blueprint.__slots__ if name != "__weakref__"]
    contents = {name: getattr(blueprint, name) for name in names}
    return {
        name: copy(it) if type(it) in (list, dict, set) else it for name, it in contents.items()
    }


def _set_contents(blueprint: Blueprint[Any], contents: _Contents) -> None:
    for name, value in contents.items():
        setattr(blueprint, name, value)


def _is_named(blueprint: Blueprint[Any]) -> bool:
    namespace = getattr(sys.modules.get(blueprint._home), "__dict__", {})
    return any(value is blueprint for value in namespace.values())


def _check(blueprint: Blueprint[Any]) -> None:
    compile_chart(blueprint._whole_spec(), blueprint)


def _is_valid(blueprint: Blueprint[Any]) -> bool:
    try:
        _check(blueprint)
    except GameFrameworkError:
        return False
    return True
