"""A machine's description in a pickle: by name where it has one, and otherwise by value."""

from __future__ import annotations

import sys
from functools import reduce
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import attrs

from .._errors import SnapshotError
from .._pickling import FORMAT, blank
from .chart import Chart, chart_of
from .edges import compile_chart
from .spec import Spec, StateSpec
from .transition import Marker, Transition

if TYPE_CHECKING:
    from .blueprint import Blueprint


def is_importable(named: Any) -> bool:
    module = sys.modules.get(named.__module__)
    return (
        reduce(
            lambda scope, name: getattr(scope, name, None), named.__qualname__.split("."), module
        )
        is named
    )


def reduce_blueprint(blueprint: Blueprint[Any]) -> tuple[Any, ...]:
    if name := _name_of(blueprint):
        return resolve_name, (name,)
    spec = blueprint._spec
    data = {
        "format": FORMAT,
        "states": [each.factory for each in spec.states],
        "fade_time": spec.fade_time,
        "transitions": [_dump_transition(each, blueprint) for each in spec.transitions],
        "nested": [
            [cls, list(children), history] for cls, (children, history) in blueprint._nested.items()
        ],
    }
    return blank, ("Blueprint",), data


def _name_of(blueprint: Blueprint[Any]) -> str | None:
    # Its states' modules first, and __main__ last, which the next run may not have.
    likely = [each.cls.__module__ for each in blueprint._spec.states]
    for module in (*likely, *sorted(sys.modules, key=lambda name: (name == "__main__", name))):
        for name, value in list(getattr(sys.modules.get(module), "__dict__", {}).items()):
            if value is blueprint and name.isidentifier() and name != "_":
                return f"{module}:{name}"
    return None


def _dump_transition(transition: Transition, who: object) -> dict[str, Any]:
    for function in transition.when, transition.after:
        if "<" in getattr(function, "__qualname__", ""):
            raise SnapshotError(
                f"{who}: {transition} has a lambda or local function, which cannot be pickled. "
                "Declare it on a blueprint bound to a module-level name, or use a plain function."
            )
    fields = attrs.asdict(transition, recurse=False)
    markers = {name: each.name for name, each in fields.items() if isinstance(each, Marker)}
    return {"markers": markers} | {
        name: each for name, each in fields.items() if name not in markers
    }


def load_transition(data: dict[str, Any]) -> Transition:
    fields = {name: each for name, each in data.items() if name != "markers"}
    for name, marker in data["markers"].items():
        fields[name] = Marker[marker]
    return Transition(**fields)


@attrs.frozen(eq=False)
class PickledChart:
    """A chart as `load_chart` takes it. A copy shares it, and a pickle turns it into a dict."""

    chart: Chart

    def __deepcopy__(self, memo: object) -> PickledChart:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        spec = self.chart.spec
        blueprint: Any = spec.blueprint
        base = blueprint._freeze() if blueprint else chart_of(*self.chart.nodes)
        data = {
            "blueprint": blueprint,
            "classes": None if blueprint else list(self.chart.nodes),
            "edits": None if base is None or base.spec is spec else _dump_edits(spec, base.spec),
        }
        return dict, (list(data.items()),)


def _dump_edits(spec: Spec, base: Spec) -> dict[str, Any]:
    """An edited description. What it kept of `base` is given by its place there."""
    classes = [each.cls for each in base.states]
    states: list[Any] = []
    for each in spec.states:
        at = classes.index(each.cls) if each.cls in classes else None
        if at is None or len(each.regions) != len(base.states[at].regions):
            states.append(each.cls)
        else:
            states.append([at, list(map(_dump_edits, each.regions, base.states[at].regions))])
    return {
        "states": states,
        "default": [each.cls for each in spec.states].index(spec.default),
        "transitions": [
            base.transitions.index(each)
            if each in base.transitions
            else _dump_transition(each, "An edited Fsm")
            for each in spec.transitions
        ],
    }


def _load_edits(data: dict[str, Any], base: Spec) -> Spec:
    states: list[StateSpec] = []
    for each in data["states"]:
        if isinstance(each, type):
            added: Any = each
            states.append(StateSpec(added, added))
        else:
            kept: StateSpec = base.states[int(each[0])]
            states.append(
                attrs.evolve(kept, regions=tuple(map(_load_edits, each[1], kept.regions)))
            )
    transitions = [
        base.transitions[each] if isinstance(each, int) else load_transition(each)
        for each in data["transitions"]
    ]
    default = states[int(data["default"])].cls
    return attrs.evolve(base, states=tuple(states), default=default, transitions=tuple(transitions))


def load_chart(data: Any) -> Chart:
    if isinstance(data, PickledChart):
        return data.chart
    base: Any = data["blueprint"]._freeze() if data["blueprint"] else chart_of(*data["classes"])
    if data["edits"] is None:
        return base
    return compile_chart(_load_edits(data["edits"], base.spec), "A pickled Fsm")
