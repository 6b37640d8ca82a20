"""`pickle` and `copy.deepcopy` for a machine.

The game's own objects (owner, states, blackboard, events) are left to pickle itself, so that
references between them survive. The rest is the same versioned data as in a snapshot.
"""

from __future__ import annotations

import copyreg
import io
import pickle
from copy import deepcopy
from enum import Enum
from types import BuiltinFunctionType, FunctionType, NoneType
from typing import Any

import attrs

from .._definition.chart import Chart
from .._definition.names import full_name_of, is_importable
from .._definition.pickled import PickledChart, load_chart
from .._definition.timer import Timer
from .._errors import SnapshotError, unwrap_class
from .._fields import Field
from .._pickling import FORMAT, blank, check_format
from .._runtime import assembly, tree
from .._runtime.errors import label
from .._runtime.machine import BLANK_CHART, Machine, class_of
from .._runtime.parking import LONE_HOST
from .attributes import attributes_of, set_attributes, set_class, slots_of
from .format import migrate
from .installing import install
from .reading import Reader
from .writing import Writer, check_at_rest

_BUILT_IN = NoneType, bool, int, float, complex, str, bytes, tuple, list, dict, set, frozenset
_NAMED = type, FunctionType, BuiltinFunctionType, Enum, Timer
_COPYING_HOOKS = (
    "__new__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__deepcopy__",
    "__getattr__", "__del__",
)  # fmt: skip
_GENERATORS = "attr.", "dataclasses", "namedtuple_"  # as the `__module__` of their methods begins
_MOST_OBJECTS = 200  # too few to overflow the stack in a deep copy


class _TrialPickler(pickle.Pickler):
    """Takes only a little plain data. A class's own code might fail, or have side effects."""

    objects = 0

    def persistent_id(self, obj: object, /) -> None:
        self.objects += 1
        if self.objects > _MOST_OBJECTS or not _is_plain(type(obj)):
            raise pickle.PicklingError


def _is_plain(cls: Any) -> bool:
    if cls in _BUILT_IN or issubclass(cls, _NAMED):
        return True
    return cls not in copyreg.dispatch_table and all(
        hook is getattr(object, name, None)
        or str(getattr(hook, "__module__", "")).startswith(_GENERATORS)
        for name in _COPYING_HOOKS
        for hook in [getattr(cls, name, None)]
    )


class _CopyWriter(Writer):
    __slots__ = ()

    def can_hold(self, value: object) -> bool:
        try:
            _TrialPickler(file := io.BytesIO()).dump(value)
            pickle.loads(file.getvalue())  # fails if a set's member leads back to the set
        except Exception:
            return False
        return True


_WRITER = _CopyWriter()


class _Original(dict[str, Any]):
    """The original's own objects. A pickle or deep copy makes a plain dict of new ones."""

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (), None, None, iter(self.items())


@attrs.frozen(eq=False)
class _NotPickled:
    """A state whose class cannot be imported, as from `make_state`. A pickle has None for it."""

    state: object

    def __deepcopy__(self, memo: dict[int, Any]) -> object:
        return deepcopy(self.state, memo)

    def __reduce__(self) -> tuple[Any, ...]:
        return NoneType, ()


def reduce(machine: Machine) -> tuple[Any, ...]:
    # All goes in the state and none in the arguments, as an owner may hold its machine.
    root: Any = machine._root
    if machine is not root and not root._is_destroyed:
        return blank, ("Fsm",), _Original(format=FORMAT, root=root)  # it fills in its children
    owner_type = unwrap_class(machine._owner_type)
    data = _Original(format=FORMAT, owner_type=owner_type, name=_name_of(machine))
    if not root._is_destroyed:
        check_at_rest(root)
        data.update(_WRITER.write(root))
        data["owner"], data["blackboard"] = root.owner, root._blackboard
        data["chart"], data["parts"] = PickledChart(root._chart), _parts_of(root)
    return blank, ("Fsm",), data


def _name_of(machine: Machine) -> str | int:
    return machine._name if machine._parent is None else machine._root._name


def _parts_of(machine: Machine) -> dict[str, Any]:
    parts: dict[str, Any] = {}
    for state in machine._states:
        cls: type = class_of(state)
        children = [[child, _parts_of(child)] for child in tree.children_of(machine, cls)]
        part = parts[machine._chart.keys[cls]] = {"instance": state, "children": children}
        if _has_empty_field(state) and not _can_copy_itself(state):
            part |= {"instance": None, "attributes": attributes_of(state)}
        elif not (is_importable(cls) or attributes_of(state)):
            part["instance"] = _NotPickled(state)
    return parts


def _has_empty_field(state: object) -> bool:
    """attrs cannot copy or pickle an instance that has one in a slot."""
    cls = type(state)
    return attrs.has(cls) and any(
        each.name in slots_of(cls) and not hasattr(state, each.name) for each in attrs.fields(cls)
    )


def _can_copy_itself(state: object) -> bool:
    """A `__getstate__` or `__deepcopy__` of the game's own may allow for an empty field."""
    try:
        state.__reduce_ex__(4)
    except AttributeError:
        return hasattr(state, "__deepcopy__")
    return True


def set_state(machine: Machine, data: dict[str, Any]) -> None:
    if isinstance(data, _Original):
        raise SnapshotError(
            "A shallow copy of an Fsm would share its states with the original. Use copy.deepcopy."
        )
    place = "The pickled Fsm's format"
    check_format(data.get("format"), place)
    if "root" in data:
        return
    identity = data["name"], data["owner_type"], LONE_HOST
    if "machine" not in data:
        assembly.set_up_root(machine, object(), BLANK_CHART, (), *identity)
        return assembly.release(machine)
    chart = load_chart(data["chart"])
    states = _states_from(chart, data["parts"])
    assembly.set_up_root(machine, data["owner"], chart, states, *identity)
    _rebuild_children(machine, data["parts"])
    if chart.is_edited:
        assembly.claim_chart(machine, chart)
    assembly.set_blackboard(machine, data["blackboard"])
    whole = migrate(Field(data, "pickle", label(machine)), data["format"], place)
    reader = Reader(chart, lambda holder, key, value: value, {}, is_pickle=True)
    install(machine, reader.read(whole), None)


def _states_from(chart: Chart, parts: dict[str, Any]) -> tuple[Any, ...]:
    states: list[object] = []
    for (key, node), factory in zip(chart.nodes_by_key.items(), chart.factories, strict=True):
        part = parts.get(key)
        if part is None:  # added to the blueprint since
            states.append(factory())
        elif part["instance"] is None:
            states.append(object.__new__(node.cls))
            set_attributes(states[-1], part.get("attributes", {}))
        else:
            states.append(_as_instance_of(node.cls, part["instance"], key))
    return tuple(states)


def _as_instance_of(cls: type, state: object, name: str) -> object:
    """The blueprint may have given the name to another class, since the pickle was made."""
    if type(state) is not cls:
        try:
            set_class(state, cls)
        except TypeError:
            raise SnapshotError(
                f"The pickled state {name} is of the class {full_name_of(type(state))}. It cannot "
                f"become the blueprint's {full_name_of(cls)}, as their __slots__ differ. "
                "Give both the same."
            ) from None
    return state


def _rebuild_children(parent: Machine, parts: dict[str, Any]) -> None:
    by_state: dict[type, tuple[Machine, ...]] = {}
    for key, node in parent._chart.nodes_by_key.items():
        saved: Any = parts[key]["children"] if key in parts else []
        for slot, chart in enumerate(node.regions):
            added: Any = blank("Fsm"), dict[str, Any]()
            child, child_parts = saved[slot] if slot < len(saved) else added
            assembly.set_up_child(child, parent, chart, _states_from(chart, child_parts))
            _rebuild_children(child, child_parts)
            by_state[node.cls] = (*by_state.get(node.cls, ()), child)
    assembly.set_children(parent, by_state)
