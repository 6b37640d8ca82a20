"""Runs a module's new source in its old namespace, and keeps its objects' identity."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any, cast
from weakref import proxy

from .._blackboard import Blackboard
from .._definition.blueprint import Blueprint, is_blueprint
from .._definition.chart_cache import forget_charts
from .._definition.hooks import name_of
from .._definition.state import FsmState
from .._definition.subclasses import family_of
from .._definition.timer import Timer
from .._definition.traits import forget_traits
from .._errors import unwrap_class
from .._hosting.framework import GameFramework
from .._hosting.module import GameFrameworkModule
from .._serialization.attributes import attributes_of, is_data
from ._blueprints import Blueprints
from ._classes import bases_of, obstacle_to_update, update_class
from ._functions import can_update_function, update_function
from ._journal import Journal
from ._syntax import DEFINED, KEEPER, compile_module, gives_up


class Keeper:
    """One run of one module. `changed` gathers the classes that it updates, with subclasses."""

    def __init__(
        self, module: ModuleType, journal: Journal, blueprints: Blueprints, changed: set[type]
    ) -> None:
        self._name, self._namespace = module.__name__, vars(module)
        self._journal, self._blueprints, self._changed = journal, blueprints, changed
        self._before = dict(self._namespace)
        self._classes = {cls.__qualname__: cls for cls in classes_in(module)}
        self._source = ""
        self._earlier_states = set(family_of(FsmState))
        self._kept: dict[int, object] = {}  # an old object stands for only one new one
        self._boards: list[tuple[Blackboard, dict[str, Any]]] = []

    def run(self, source: str, filename: str) -> None:
        code, namespace = compile_module(source, filename), self._namespace
        self._source = source
        self._journal.save_dict(namespace)
        # As in a first import, a name that the file no longer defines is an error at its top level.
        for name in self._before:
            if is_data(name) and f"{self._name}.{name}" not in sys.modules:
                del namespace[name]
        # Weakly, as attrs copies a module's globals, and would keep every earlier run alive.
        namespace[KEEPER] = proxy(self)
        exec(code, namespace)
        del namespace[KEEPER]
        for name, value in self._before.items():  # old code that is still running may need them
            namespace.setdefault(name, value)
        for board, values in self._boards:
            board._values.update(values)

    def keep_class(self, new: Any) -> object:
        """Update the old class now, unless a decorator has yet to give the new one its shape."""
        if not isinstance(new, type) or new.__module__ != self._name:
            return new
        old = self._classes.get(new.__qualname__) or self._renamed_to(new)
        if old is None or bases_of(old) != bases_of(new) or obstacle_to_update(old, new):
            return new
        if old.__qualname__ != new.__qualname__:
            self._rename(old, new.__name__)
        return self._keep_class(old, new)

    def _renamed_to(self, new: type) -> type | None:
        """The one top-level state with the same state name that the file no longer defines."""
        if not hasattr(new, "on_enter"):  # as a batch's states have too, whose base needs NumPy
            return None
        alike = [
            old
            for name, old in self._classes.items()
            if name_of(old) == name_of(new) and "." not in name + new.__qualname__
            if gives_up(self._source, name, new.__name__)
        ]
        return alike[0] if len(alike) == 1 else None

    def _rename(self, old: type, name: str) -> None:
        """Its methods and inner classes too, as they are matched by their qualified names."""
        before = old.__qualname__
        self._journal.set(old, "__name__", name)
        for key in [each for each in self._classes if each.partition(".")[0] == before]:
            cls = self._classes[name + key.removeprefix(before)] = self._classes.pop(key)
            methods = [each for each in vars(cls).values() if type(each) is FunctionType]
            for each in cls, *methods:
                head, dot, rest = each.__qualname__.partition(".")
                if head == before:
                    self._journal.set(each, "__qualname__", name + dot + rest)

    def keep_name(self, name: str, kind: int) -> None:
        namespace = self._namespace
        if name in namespace and name in self._before:
            new = namespace[name]
            # If a list or a blueprint has the new class already, the name must agree with that.
            is_class = isinstance(new, type) and new is not self._before[name]
            if is_class and (kind != DEFINED or self._blueprints.has_state(new)):
                return
            if (kept := self._keep(self._before[name], new)) is not new:
                namespace.update({key: kept for key, value in namespace.items() if value is new})

    def keep_marker(self, name: str, maker: str) -> None:
        """After `name = maker(...)`. If that is its class, nothing else holds the new one yet."""
        namespace = sys._getframe(1).f_locals  # the module's, or that of a class's body
        old_class = self._classes.get(namespace.get("__qualname__", ""), object)
        before = self._before if namespace is self._namespace else vars(old_class)
        old, new = before.get(name), namespace.get(name)
        is_its_class = type(new).__name__ == maker or (maker == "Sentinel" and _is_sentinel(new))
        is_free = is_its_class and id(old) not in self._kept
        if is_free and _are_interchangeable(old, new):
            self._journal.save_dict(getattr(old, "__dict__", {}))
            self._kept[id(old)] = namespace[name] = old

    def _keep(self, old: object, new: object) -> object:
        if old is new or id(new) in self._kept:
            return new
        if isinstance(old, type) and isinstance(new, type):
            classes = unwrap_class(old), unwrap_class(new)
            if classes[0] is classes[1] or not self._is_successor(*classes):
                return new
            self._keep_class(*classes)
            return old
        if id(old) in self._kept or type(old) is not type(new):
            return new
        if is_blueprint(old):
            is_kept = self._blueprints.keep(
                old := cast("Blueprint[Any]", old), cast("Any", new), self._name
            )
        elif isinstance(old, Blackboard):
            is_kept = self._keep_board(old, cast("Blackboard", new))
        elif isinstance(old, GameFramework | GameFrameworkModule):
            is_kept = not self._is_named_elsewhere(new)
        else:
            return self._keep_function(old, new)
        if is_kept:
            self._kept[id(old)] = old
        return cast("object", old) if is_kept else new

    def _is_named_elsewhere(self, new: object) -> bool:
        """Whether the name is only an alias, for an object that this run did not make."""
        modules = [each for each in self._namespace.values() if isinstance(each, ModuleType)]
        scopes = [self._before, *(vars(each) for each in modules if each.__name__ != self._name)]
        return any(value is new for scope in scopes for value in scope.values())

    def _is_successor(self, old: type, new: type) -> bool:
        if (old.__module__, old.__qualname__) != (new.__module__, new.__qualname__):
            return False
        if self._classes.get(old.__qualname__) is old:
            return True
        # A state that a function makes, in this module or another.
        is_new_state = issubclass(new, FsmState) and new not in self._earlier_states
        return is_new_state and id(old) not in self._kept

    def _keep_class(self, old: type, new: type) -> type:
        if old is not new:
            self._kept[id(old)] = old
            family = set(family_of(old))
            self._changed |= family
            update_class(old, new, self._keep_member, self._journal)
            forget_traits(family)
            forget_charts(family)
        return old

    def _keep_member(self, old: Any, new: Any) -> object:
        if isinstance(old, staticmethod | classmethod) and type(old) is type(new):  # pyright: ignore
            inner: Any = cast("Any", old).__func__
            return cast("object", old) if self._keep(inner, new.__func__) is inner else new
        is_kept = isinstance(old, FunctionType | type | Blueprint)
        return self._keep(cast("object", old), new) if is_kept else new

    def _keep_function(self, old: Any, new: Any) -> object:
        if type(old) is FunctionType:  # isinstance would believe a proxy
            is_own = old.__module__ == new.__module__ == self._name
            if is_own and old.__qualname__ == new.__qualname__ and can_update_function(old, new):
                self._kept[id(old)] = old
                update_function(old, new, self._journal)
                return old
        elif hasattr(old.__class__, "cache_clear"):  # functools.cache, which importers may hold
            self._keep(old.__wrapped__, new.__wrapped__)
            old.cache_clear()
        return new

    def _keep_board(self, old: Blackboard, new: Blackboard) -> bool:
        """Its slots keep their values, and it gains those that the file now sets."""
        if self._is_named_elsewhere(new):
            return False
        self._journal.save_dict(old._values)
        self._boards.append((old, dict(old._values)))
        old._values.update(new._values)
        self._journal.set(old, "parent", new.parent or old.parent)
        return True


def _are_interchangeable(old: object, new: object) -> bool:
    """Whether only `is` can tell them apart, as with two events that are each an `object()`."""
    cls = type(old)
    if cls is not type(new):
        return False
    if isinstance(old, Timer) and isinstance(new, Timer):
        return old._has_same_settings(new)
    if _is_sentinel(old):
        return repr(old) == repr(new)
    is_bare = cls.__new__ is object.__new__ and cls.__init__ is object.__init__
    return is_bare and not attributes_of(old)


def _is_sentinel(value: object) -> bool:
    cls = type(value)
    return cls.__name__.lower() == "sentinel" and cls.__module__ in (
        "builtins",
        "typing_extensions",
    )


def classes_in(module: ModuleType) -> Iterator[type]:
    """Those that it defines by name, at its top level or in another class."""
    scopes: list[tuple[object, str]] = [(module, "")]
    for scope, prefix in scopes:
        for name, value in list(vars(scope).items()):
            is_own = isinstance(value, type) and value.__module__ == module.__name__
            if is_own and value.__qualname__ == prefix + name:
                scopes.append((value, f"{prefix}{name}."))
                yield unwrap_class(value)
