"""`reload`: runs modules again and moves the machines over, all or nothing."""

from __future__ import annotations

import sys
from collections.abc import Generator, Hashable, Iterator
from contextlib import contextmanager, suppress
from importlib import invalidate_caches
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

import attrs

from .. import _reloads
from .._definition.chart import Chart
from .._definition.chart_cache import chart_of, forget_charts
from .._definition.edges import compile_edits, forget_event_types
from .._definition.names import is_library_module
from .._definition.source import set_running_source
from .._definition.subclasses import family_of
from .._definition.traits import forget_traits
from .._errors import GameFrameworkError, show
from .._replacing.matching import outline_of
from .._replacing.merging import merge
from .._replacing.replacement import Replacement
from .._runtime import lifecycle, tree
from .._runtime.errors import label
from .._runtime.machine import Machine, class_of
from ._batches import Batches
from ._blueprints import Blueprints, locate
from ._journal import Journal
from ._keeper import Keeper, classes_in
from ._live import live_roots


def reload(module: ModuleType, /, *others: ModuleType) -> None:
    """Run a module's file again, and make the running game use the new code.

    The module's classes, functions, blueprints, blackboards and managers stay the same objects.
    Give several modules if their changes only work together. If the file itself raises an error,
    that error is raised here, and no class, global, blueprint or machine has changed.

    Raises:
        GameFrameworkError: The module, or a change in it, cannot be reloaded. Nothing has changed.
        Exception: A hook of an added or removed state raised it. The reload is complete.
    """
    replace_code(list(map(check_module, (module, *others)))).run_hooks()


def check_module(module: object) -> ModuleType:
    if not isinstance(module, ModuleType):
        raise GameFrameworkError(
            f"Cannot reload {show(module)}. Pass a module, as in reload(enemy) after import enemy."
        )
    if file_of(module) is None:
        raise GameFrameworkError(f"Cannot reload {module.__name__}, as it has no .py file.")
    if is_library_module(module.__name__):
        raise GameFrameworkError(
            f"Cannot reload {module.__name__}. Pass one of the game's modules."
        )
    return module


def file_of(module: object) -> str | None:
    file = getattr(module, "__dict__", {}).get("__file__")
    return file if isinstance(file, str) and file.endswith((".py", ".pyw")) else None


def replace_code(modules: list[ModuleType]) -> Replacement:
    """Do all but run the hooks of added and removed states. If this raises, nothing has changed."""
    for module in modules:
        if module is sys.modules.get("__main__") or module.__name__ == "__main__":
            raise GameFrameworkError(
                f"Cannot reload __main__ ({file_of(module)}), as that would start the game again. "
                "Move its states and blueprints to a module that it imports."
            )
    with _exclusive():
        invalidate_caches()  # so that a file may import one that has just been made
        return _Transaction().run(modules)


@contextmanager
def _exclusive() -> Generator[None]:
    if _reloads.is_reloading:
        raise GameFrameworkError(
            "reload was called by a file that is being reloaded. Call it from the game's loop."
        )
    try:
        _reloads.is_reloading = True
        yield
    finally:
        _reloads.is_reloading = False


class _Transaction:
    def __init__(self) -> None:
        self._journal, self._replacement, self._batches = Journal(), Replacement(), Batches()
        self._roots = live_roots()
        self._samples = {root._chart: root for root in self._roots}
        in_use = (node.chart.spec.blueprint for chart in self._samples for node in chart.walk())
        self._blueprints = Blueprints(self._journal, in_use)
        self._changed: set[type] = set()

    def run(self, modules: list[ModuleType]) -> Replacement:
        try:
            self._run_modules(modules)
            self._blueprints.compile(self._changed)
            self._plan_machines()
            self._batches.plan(self._changed, self._replacement.defaults, self._journal)
        except BaseException:
            self._roll_back()
            raise
        self._batches.apply()
        self._replacement.apply()
        return self._replacement

    def _run_modules(self, modules: list[ModuleType]) -> None:
        # A module comes after those that it imports, in sys.modules.
        order = {name: at for at, name in enumerate(list(sys.modules))}
        waiting, done = {each.__name__: each for each in modules}, set[str]()
        while waiting:
            self._remember_defaults(set(waiting))  # all now, as one may read another's values
            module = waiting.pop(min(waiting, key=lambda name: order.get(name, len(order))))
            done.add(module.__name__)
            fields = {cls: _fields_of(cls) for cls in classes_in(module)}
            self._run_module(module, waiting)
            for cls in fields:
                if _fields_of(cls) != fields[cls]:
                    waiting |= {
                        it.__name__: it
                        for it in _modules_of_subclasses(cls)
                        if it.__name__ not in done
                    }

    def _run_module(self, module: ModuleType, to_come: dict[str, ModuleType]) -> None:
        file = file_of(module) or ""
        source = read_source(file)
        self._journal.on_undo(set_running_source, file, set_running_source(file, source))
        self._blueprints.before_run(module.__name__)
        Keeper(module, self._journal, self._blueprints, self._changed).run(source, file)
        self._blueprints.after_run(module.__name__, to_come)

    def _remember_defaults(self, modules: set[str]) -> None:
        states: list[tuple[Any, Any]] = [(class_of(it), it) for it in self._batches.states()]
        for root in self._samples.values():
            for machine in tree.all_machines(root):
                states += zip(machine._chart.factories, machine._states, strict=True)
        for factory, state in states:
            if any(base.__module__ in modules for base in class_of(state).__mro__):
                self._replacement.defaults.remember(factory, state)

    def _plan_machines(self) -> None:
        charts: dict[Chart, Chart | None] = {}
        for root in live_roots():
            old = root._chart
            try:
                if old not in charts:
                    forget_event_types(old)
                    charts[old] = self._new_chart(root)
                if (chart := charts[old]) is not None:
                    self._replacement.add(root, chart)
            except GameFrameworkError as error:
                blueprint: Any = old.spec.blueprint
                if blueprint is not None:
                    locate(error, blueprint)
                raise

    def _new_chart(self, root: Machine) -> Chart | None:
        old = root._chart
        recompiled = self._blueprints.recompiled_in(old)
        if not (recompiled or any(node.cls in self._changed for node in old.walk())):
            return None
        if not old.is_edited:
            blueprint: Any = old.spec.blueprint
            return blueprint._freeze() if blueprint else chart_of(old.classes)
        # Always a new object, by which the inspector knows to draw it again.
        spec = merge(old.spec, *map(self._blueprints.match_of, recompiled))
        return compile_edits(spec, label(root))

    def _roll_back(self) -> None:
        earlier = set(self._roots)
        try:
            for root in live_roots():
                if root not in earlier:  # the file's top level made it
                    with suppress(Exception):  # its code is broken, and that is being reported
                        lifecycle.destroy(root)
        finally:
            self._journal.undo()
            forget_traits(self._changed)
            forget_charts(self._changed)


def read_source(file: str) -> str:
    data = Path(file).read_bytes()
    try:
        return decode_source(data)
    except (SyntaxError, UnicodeDecodeError) as error:
        raise GameFrameworkError(f"{file} cannot be read: {error}. Save it as UTF-8.") from None


def _fields_of(cls: Any) -> list[Hashable]:
    """An outline of a dataclass's or attrs class's fields."""
    parts: list[object] = []
    for field in getattr(cls, "__dataclass_fields__", {}).values():
        parts += field.name, field.default, field.default_factory
    for field in attrs.fields(cls) if attrs.has(cls) else ():
        parts += field.name, getattr(field.default, "factory", field.default)
    return [part if isinstance(part, int | float | str) else outline_of(part) for part in parts]


def _modules_of_subclasses(cls: type) -> Iterator[ModuleType]:
    """The modules to run again, since a class there has copied these fields into its `__init__`."""
    for subclass in family_of(cls):
        module = sys.modules.get(subclass.__module__)
        has_copy = not vars(subclass).keys().isdisjoint(["__dataclass_fields__", "__attrs_attrs__"])
        if has_copy and module and file_of(module) and module is not sys.modules.get("__main__"):
            yield module
