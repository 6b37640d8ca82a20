"""Captures for the runtime's own objects, which a checkpoint rewinds field by field.

This is the one exception to the rule that each field has one writer. It gives no field a new value:
between frames, it gives all of them at once the values that their writers gave them. The fields are
read from the classes and followed to what they hold, so a new field or class needs no line here.
"""

from __future__ import annotations

from functools import cache, partial
from itertools import cycle, repeat
from operator import attrgetter
from types import GetSetDescriptorType, MemberDescriptorType
from typing import Any

from .._blackboard import Blackboard
from .._definition.chart import Chart, Edge, Firing, Node
from .._definition.names import module_of
from .._definition.spec import Spec
from .._serialization.attributes import is_data
from ._contents import Captured, Step, flatten, of_slot, run_all

_PACKAGES = "gameframework._features.", "gameframework._hosting.", "gameframework._runtime."

# These fields are put back like any other, but what they refer to is not searched.
_NOT_FOLLOWED = {
    # The checkpoint has these already, or they never change.
    "Machine": {
        "_chart", "_guarded_edges", "_host", "_manager", "_node", "_node_at_wake", "_previous",
        "_root", "_state", "_states", "_steady_node", "_updated_state",
    },
    "Fsm": {"owner"},
    "Children": {"by_state", "shared_owner"},
    # Code is an entity, even if it is an object with an ==.
    "Observer": {"callback"},
    "Visit": {"callbacks", "state"},
    # A tracer is a debugger's. To hold the weak set's charts would keep each one for ever, from
    # checkpoint to checkpoint.
    "Features": {"edited_charts", "tracer"},
    "Host": {"tracer"},
}  # fmt: skip


def is_record(cls: Any) -> bool:
    is_ours = module_of(cls).startswith(_PACKAGES) and cls.__eq__ is object.__eq__
    return is_ours or cls is Firing or cls is Blackboard


@cache
def _fields_of(cls: type) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """Their names, and the places among those of the ones to follow."""
    fields = [
        (name, name not in _NOT_FOLLOWED.get(base.__name__, ()))
        for base in cls.__mro__
        for name, member in vars(base).copy().items()
        if isinstance(member, MemberDescriptorType | GetSetDescriptorType) and is_data(name)
        if name in vars(base).get("__mypyc_attrs__", [name])  # a compiled property looks the same
    ]
    names = tuple([name for name, _ in fields])
    return names, tuple([at for at, (_, is_followed) in enumerate(fields) if is_followed])


def of_records(records: list[Any]) -> Captured:
    cls: type = type(records[0])  # pyright: ignore[reportUnknownVariableType]
    names, followed = _fields_of(cls)
    if not names:
        return None, ()
    try:
        rows = map(attrgetter(*names), records)
        values = list(flatten(rows) if len(names) > 1 else rows)
    except AttributeError:  # a field that has no first value
        slots = [of_slot(getattr(cls, name), records) for name in names]
        return partial(_run_steps, [step for step, _ in slots]), flatten(
            [slots[at][1] for at in followed]
        )
    held = flatten([values[at :: len(names)] for at in followed])
    return partial(_put_back, records, names, values), held


def _put_back(records: list[Any], names: tuple[str, ...], values: list[object]) -> None:
    holders = flatten(map(repeat, records, repeat(len(names))))
    run_all(map(setattr, holders, cycle(names), values))


def _run_steps(steps: list[Step | None]) -> None:
    for step in filter(None, steps):
        step()


def of_edges(edges: list[Edge]) -> Captured:
    """A pending request may hold an edge of a chart that a later edit has replaced."""
    return None, [edge.source.chart.root for edge in edges]


def of_charts(charts: list[Chart]) -> Captured:
    """An edited chart drops its transitions when its machine is destroyed."""
    nodes = [node for chart in charts if chart.is_edited for node in chart.walk()]
    saved = [(node, node.chart.spec, node.polled_edges, node.event_edges) for node in nodes]
    return partial(_put_back_transitions, saved) if saved else None, ()


def _put_back_transitions(
    saved: list[tuple[Node, Spec, tuple[Edge, ...], tuple[Edge, ...]]],
) -> None:
    for node, spec, polled, on_events in [it for it in saved if it[0].chart.spec is not it[1]]:
        node.chart.spec = spec
        node.set_edges([*polled, *on_events])
