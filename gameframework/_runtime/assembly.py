"""Builds a tree of machines, alters its structure, and takes it apart."""

from __future__ import annotations

from collections.abc import Sequence
from inspect import isclass
from typing import Any
from weakref import WeakSet

from .. import _reloads
from .._blackboard import Blackboard
from .._definition.blueprint import is_blueprint
from .._definition.chart import Chart
from .._definition.chart_cache import chart_of
from .._definition.state import FsmState
from .._errors import GameFrameworkError, is_subclass, show
from .errors import join_name, root_name
from .machine import (
    NO_HOST,
    RELEASED,
    Children,
    Host,
    Machine,
    OwnerType,
    end_observers,
    own_features,
)
from .tree import all_machines

_EXAMPLE = "as in Fsm(guard, Idle(), Chase())"


def check_key(owner_type: OwnerType, name: object) -> None:
    # isinstance spares the usual case a call, but when compiled it refuses a proxy of a class.
    if not isinstance(owner_type, type) and not isclass(owner_type):
        raise GameFrameworkError(
            f"An owner type cannot be {show(owner_type)}. "
            'Give the owner\'s class, as in owner_type=Guard or get_fsm(Guard, "boss").'
        )
    if not isinstance(name, str):
        raise GameFrameworkError(
            f"A machine for {owner_type.__name__} cannot be named {show(name)}. Give a string."
        )


def assemble(
    machine: Any,
    owner: object,
    states: tuple[Any, ...],
    name: str | int,
    owner_type: OwnerType,
    host: Host,
    manager: object,
) -> None:
    """Fill in a blank `Fsm` from the arguments of its constructor: states, or one blueprint."""
    chart: Chart | None
    if owner is None:
        chart = None
    elif len(states) == 1 and is_blueprint(states[0]):
        chart = frozen = states[0]._freeze()
        made: list[object] = []
        for make in frozen.factories:  # before Python 3.12, a comprehension costs a call
            made.append(make())
        states = tuple(made)
    else:
        chart = chart_of((*map(type, states),))
    if chart is None:
        who = join_name(owner_type, name if isinstance(name, str) else f"#{name}")
        raise GameFrameworkError(f"Fsm '{who}': {_explain(owner, states)}")
    set_up_root(machine, owner, chart, states, name, owner_type, host, manager)
    if chart.has_regions:
        _make_children(machine)


def _explain(owner: object, states: Sequence[object]) -> str:
    if owner is None:
        return f"the owner is None. Pass the entity that it runs first, {_EXAMPLE}."
    if is_blueprint(owner):
        return "got a blueprint as its owner. The owner comes first, as in Fsm(guard, blueprint)."
    classes = [type(state) for state in states]
    if any(map(is_blueprint, states)):
        return "got a blueprint and more besides. Pass it alone, and put every state in it."
    for state, cls in zip(states, classes, strict=True):
        if is_subclass(state, FsmState):
            name = getattr(state, "__name__", "")
            return f"got the class {name} where an instance is needed. Write {name}()."
        if not is_subclass(cls, FsmState):
            return (
                f"{show(state)} is not a state. "
                f"Pass instances of FsmState subclasses one by one, {_EXAMPLE}."
            )
        if classes.count(cls) > 1:
            return (
                f"got two {cls.__name__} states. States are told apart by class: "
                "drop one, or make a subclass for it."
            )
    return f"has no states. Pass the owner and then at least one, {_EXAMPLE}."


def _make_children(parent: Machine) -> None:
    by_state: dict[type, tuple[Machine, ...]] = {}
    for node in parent._chart.nodes.values():
        for chart in node.regions:
            by_state[node.cls] = (*by_state.get(node.cls, ()), make_child(parent, chart))
    set_children(parent, by_state)


def make_child(parent: Machine, chart: Chart) -> Machine:
    """A new machine, with new states, that the parent does not know of yet."""
    child = type(parent).__new__(type(parent))
    set_up_child(child, parent, chart, tuple([make() for make in chart.factories]))
    if chart.has_regions:
        _make_children(child)
    return child


def set_up_root(
    root: Machine,
    owner: object,
    chart: Chart,
    states: tuple[Any, ...],
    name: str | int,
    owner_type: OwnerType,
    host: Host,
    manager: object = None,
) -> None:
    fsm: Any = root  # the slot is Fsm's
    fsm.owner = owner
    root._set_up(chart, states, name, owner_type, None, host, manager)
    if manager is None:  # a manager is tracked in its machines' place
        _reloads.track(root)


def set_up_child(child: Any, parent: Any, chart: Chart, states: tuple[Any, ...]) -> None:
    child.owner = parent.owner
    child._set_up(chart, states, parent._name, parent._owner_type, parent, NO_HOST, None)


def set_children(parent: Any, by_state: dict[type, tuple[Machine, ...]]) -> None:
    parent._children = Children(by_state, parent.owner) if by_state else None


def set_host(root: Machine, host: Host, manager: object, name: str | int) -> None:
    root._host, root._manager, root._name = host, manager, name


def blackboard_of(machine: Machine) -> Blackboard:
    root = machine._root
    if root._blackboard is None:
        root._blackboard = Blackboard()
    return root._blackboard


def set_blackboard(root: Machine, blackboard: Blackboard | None) -> None:
    root._blackboard = blackboard


def set_chart(machine: Machine, chart: Chart, states: tuple[Any, ...]) -> None:
    machine._chart, machine._states = chart, states


def claim_chart(root: Machine, chart: Chart) -> None:
    """Make an edited chart drop its guards when the machine is released."""
    features = own_features(root)
    if features.edited_charts is None:
        features.edited_charts = WeakSet()
    features.edited_charts.add(chart)


def cut_off(child: Machine) -> None:
    """Make a removed state's child the root of a tree of its own."""
    child._name, child._blackboard = root_name(child), blackboard_of(child)
    child._root, child._parent = child, None


def release(root: Machine) -> None:
    """Make a destroyed tree drop its owner, and everything that might refer to the owner."""
    if root._root is RELEASED:
        return
    observers = root._features.observers
    if root._features.edited_charts is not None:
        for chart in root._features.edited_charts:
            chart.drop_transitions()
    if root._children is not None:
        for machine in all_machines(root)[1:]:
            machine._name = root._name
            machine._release()
    root._release()
    if observers is not None:
        end_observers(root, observers)
