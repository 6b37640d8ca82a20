"""`pickle` and `copy.deepcopy` for a machine.

The game's own objects (owner, states, blackboard, events) are left to pickle itself, so that
references between them survive. The rest is the same versioned data as in a snapshot.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..._definition.chart import Chart, chart_of
from ..._definition.pickled import PickledChart, is_importable, load_chart
from ..._definition.state import FsmState
from ..._errors import SnapshotError
from ..._pickling import FORMAT, blank, check_format
from .. import tree
from ..extras import own_extras
from ..faults import label
from ..features.editing import claim
from .attributes import attributes_of
from .fields import Field
from .installing import install
from .naming import keys_of
from .reading import Reader
from .writing import Writer, check_at_rest

if TYPE_CHECKING:
    from ..fsm import Fsm

_WRITER = Writer(
    lambda value, place: value, lambda fsm, state, key: {}, lambda fsm, state, key: None
)


class _Original(dict[str, Any]):
    """The original's own objects. A pickle or deep copy makes a plain dict of new ones."""

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (), None, None, iter(self.items())


def reduce(fsm: Fsm[Any]) -> tuple[Any, ...]:
    # All goes in the state and none in the arguments, as an owner may hold its machine.
    root = fsm._root
    if fsm is not root and not root._is_destroyed:
        return blank, ("Fsm",), _Original(format=FORMAT, root=root)  # it fills in its children
    data = _Original(format=FORMAT, owner_type=root._owner_type, name=root._name)
    if not root._is_destroyed:
        check_at_rest(root)
        data.update(_WRITER.write(root))
        data["owner"], data["blackboard"] = root.owner, root._blackboard
        data["chart"], data["parts"] = PickledChart(root._chart), _parts_of(root)
    return blank, ("Fsm",), data


def _parts_of(fsm: Fsm[Any]) -> dict[str, Any]:
    keys = keys_of(fsm._chart)
    return {
        keys[type(state)]: {
            # A class from make_state may have no name to be found by, but then it has no data.
            "instance": state if is_importable(type(state)) or attributes_of(state) else None,
            "children": [[child, _parts_of(child)] for child in tree.children_of(fsm, type(state))],
        }
        for state in fsm._states
    }


def set_state(fsm: Fsm[Any], data: dict[str, Any]) -> None:
    if isinstance(data, _Original):
        raise SnapshotError(
            "A shallow copy of an Fsm would share its states with the original. Use copy.deepcopy."
        )
    check_format(data.get("format"), "The pickled Fsm's format")
    if "root" in data:
        return
    if "machine" not in data:
        fsm._assemble(object(), (), data["name"], data["owner_type"], chart_of(FsmState))
        return fsm._release()
    chart = load_chart(data["chart"])
    _rebuild(fsm, fsm, chart, data["parts"], data)
    if chart.is_edited:
        claim(fsm, chart)
    fsm._blackboard = data["blackboard"]
    fields = (Field(data[key], key, label(fsm)) for key in ("machine", "requests", "posted"))
    install(fsm, Reader(chart, lambda field: field.value).read(*fields), None)


def _rebuild(
    fsm: Fsm[Any], root: Fsm[Any], chart: Chart, parts: dict[str, Any], data: dict[str, Any]
) -> None:
    keys = keys_of(chart)
    states: list[FsmState[Any]] = []
    children: dict[type, tuple[Fsm[Any], ...]] = {}
    unbuilt: list[tuple[Fsm[Any], Chart, dict[str, Any]]] = []
    for (cls, node), factory in zip(chart.nodes.items(), chart.factories, strict=True):
        part = parts.get(keys[cls])
        if part is None:  # added to the blueprint since
            states.append(factory())
        else:
            states.append(object.__new__(cls) if part["instance"] is None else part["instance"])
        saved: Any = [] if part is None else part["children"]
        for slot, region in enumerate(node.regions):
            added: Any = blank("Fsm"), dict[str, Any]()
            child, child_parts = saved[slot] if slot < len(saved) else added
            children[cls] = (*children.get(cls, ()), child)
            unbuilt.append((child, region, child_parts))
    fsm._assemble(data["owner"], tuple(states), data["name"], data["owner_type"], chart, root)
    if children:
        own_extras(fsm).children = children
    for child, region, child_parts in unbuilt:
        _rebuild(child, root, region, child_parts, data)
        own_extras(child).parent = fsm
