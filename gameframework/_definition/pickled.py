"""A machine's description in a pickle, by value. For a blueprint with a name, see `named.py`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

import attrs

from .._errors import SnapshotError
from .._pickling import FORMAT, blank
from .chart import Chart
from .chart_cache import chart_of
from .edges import compile_edits
from .hooks import name_of
from .names import by_name, match
from .spec import Spec, StateSpec
from .transition import FIELDS, Marker, Transition

if TYPE_CHECKING:
    from .blueprint import Blueprint

V = TypeVar("V")


def reduce_by_value(blueprint: Blueprint[Any]) -> tuple[Any, ...]:
    data = {
        "format": FORMAT,
        "states": [each.factory for each in blueprint._states.values()],
        "replaces": [each.replaces for each in blueprint._states.values()],
        **blueprint._options,
        "transitions": [_dump_transition(each, blueprint) for each in blueprint._transitions],
        "nested": [
            [cls, list(children), history] for cls, (children, history) in blueprint._nested.items()
        ],
    }
    return blank, ("Blueprint",), data


def _dump_transition(transition: Transition, who: object) -> dict[str, Any]:
    for function in transition.when, transition.after, transition.action:
        if "<" in getattr(function, "__qualname__", ""):
            raise SnapshotError(
                f"{who}: {transition} has a lambda or local function, which cannot be pickled. "
                "Declare it on a blueprint bound to a module-level name, or use a plain function."
            )
    fields = {name: getattr(transition, name) for name in FIELDS}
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
    """A chart as `load_chart` takes it. A copy keeps it, and a pickle turns it into a dict."""

    chart: Chart

    def __deepcopy__(self, memo: object) -> PickledChart:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        spec = self.chart.spec
        blueprint: Any = spec.blueprint
        base = blueprint._freeze() if blueprint else chart_of(self.chart.classes)
        data = {
            "blueprint": blueprint,
            "classes": None if blueprint else list(self.chart.nodes),
            "edits": None if base is None or base.spec is spec else _dump_edits(spec, base.spec),
        }
        return dict, (list(data.items()),)


def _named_states(spec: Spec) -> dict[str, StateSpec]:
    return by_name(spec.states, lambda each: name_of(each.cls))


def _ends_of(transition: Transition) -> str:
    ends = transition.source, transition.target
    return " -> ".join(end.name if isinstance(end, Marker) else name_of(end) for end in ends)


def _by_ends(spec: Spec) -> dict[str, list[Transition]]:
    found: dict[str, list[Transition]] = {}
    for each in spec.transitions:
        found.setdefault(_ends_of(each), []).append(each)
    return found


def _dump_edits(spec: Spec, base: Spec) -> dict[str, Any]:
    """An edited description. What it kept of `base` is given by its name there."""
    if spec.blueprint is not base.blueprint:  # a child that `replace_blueprint` has changed
        blueprint: Any = spec.blueprint
        return {"blueprint": blueprint, **_dump_edits(spec, blueprint._whole_spec())}
    base_states, base_transitions = _named_states(base), by_name(base.transitions, _ends_of)
    state_keys = {each.cls: key for key, each in base_states.items()}
    transition_keys = {each: key for key, each in base_transitions.items()}
    states: list[Any] = []
    for each in spec.states:
        key = state_keys.get(each.cls)
        if key is None or len(each.regions) != len(base_states[key].regions):
            states.append(each.cls)
        else:
            states.append([key, list(map(_dump_edits, each.regions, base_states[key].regions))])
    return {
        "states": states,
        "default": [each.cls for each in spec.states].index(spec.default),
        "transitions": [
            transition_keys.get(each) or _dump_transition(each, "An edited Fsm")
            for each in spec.transitions
        ],
        "conditions": {
            ends: [each.saved_condition for each in alike] for ends, alike in _by_ends(base).items()
        },
    }


def _as_named_then(base: Spec, conditions: dict[str, list[str]] | None) -> dict[str, Transition]:
    """Its transitions by their names in the pickle, though others may have been put before them."""
    if conditions is None:  # format 1 has only their order
        return by_name(base.transitions, _ends_of)
    now = _by_ends(base)
    pairs = [(ends, it) for ends in conditions for it in match(conditions[ends], now.get(ends, []))]
    return {key: it for key, (_, it) in by_name(pairs, lambda pair: pair[0]).items() if it}


def _kept(parts: dict[str, V], key: str) -> V:
    if key not in parts:
        raise SnapshotError(
            f"A pickled Fsm, edited while it ran, has {key}, which its blueprint has no longer. "
            "Put that back, or use snapshots for saves that must outlive such changes.",
            key,
        )
    return parts[key]


def _load_edits(data: dict[str, Any], base: Spec) -> Spec:
    if "blueprint" in data:
        data["blueprint"]._mark_frozen()
        base = data["blueprint"]._whole_spec()
    base_states = _named_states(base)
    base_transitions = _as_named_then(base, data.get("conditions"))
    states: list[StateSpec] = []
    for each in data["states"]:
        if isinstance(each, type):
            added: Any = each
            states.append(StateSpec(added, added))
        else:
            kept = _kept(base_states, each[0])
            regions = tuple(map(_load_edits, each[1], kept.regions))
            states.append(attrs.evolve(kept, regions=regions + kept.regions[len(regions) :]))
    transitions = [
        _kept(base_transitions, each) if isinstance(each, str) else load_transition(each)
        for each in data["transitions"]
    ]
    default = states[int(data["default"])].cls
    return attrs.evolve(base, states=tuple(states), default=default, transitions=tuple(transitions))


def load_chart(data: Any) -> Chart:
    if isinstance(data, PickledChart):
        return (
            compile_edits(data.chart.spec, "A copied Fsm") if data.chart.is_edited else data.chart
        )
    base: Any = (
        data["blueprint"]._freeze() if data["blueprint"] else chart_of(tuple(data["classes"]))
    )
    if data["edits"] is None:
        return base
    return compile_edits(_load_edits(data["edits"], base.spec), "A pickled Fsm")
