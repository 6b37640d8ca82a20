"""Ways to walk a machine and the child machines below it."""

from __future__ import annotations

from typing import Any

from .._definition.chart import Node
from .._native import Ticks
from .machine import Machine, class_of


def children_of(machine: Machine, state_class: type) -> tuple[Machine, ...]:
    """The child machines of one of its states, running or not."""
    children = machine._children
    if children is None:
        return ()
    # `owner` is a plain slot, for speed, so this is where an assignment to it gets noticed.
    fsm: Any = machine
    if children.shared_owner is not fsm.owner:
        _share_owner(machine, fsm.owner)
    return children.by_state.get(state_class, ())


def _share_owner(machine: Machine, owner: object) -> None:
    for each in all_machines(machine):
        setattr(each, "owner", owner)  # noqa: B010 - the slot is Fsm's
        if each._children is not None:
            each._children.shared_owner = owner


def running_children(machine: Machine) -> list[Machine]:
    return [
        each for each in children_of(machine, class_of(machine._state)) if each._state is not None
    ]


def active_machines(machine: Machine) -> list[Machine]:
    """It and the running machines under its current state, in the order of entry."""
    found = [] if machine._state is None else [machine]
    if machine._children is not None:
        for child in children_of(machine, class_of(machine._state)):
            if child._children is not None:
                found += active_machines(child)
            elif child._state is not None:
                found.append(child)
    return found


def all_machines(machine: Machine) -> list[Machine]:
    found = [machine]
    if machine._children is not None:
        for children in machine._children.by_state.values():
            for child in children:
                found += all_machines(child)
    return found


def all_states(machine: Machine) -> list[tuple[Machine, Any]]:
    """Every state instance at or below it, with its machine, depth first."""
    return [pair for state in machine._states for pair in branch_of(machine, state)]


def branch_of(machine: Machine, state: Any) -> list[tuple[Machine, Any]]:
    found = [(machine, state)]
    for child in children_of(machine, class_of(state)):
        found += all_states(child)
    return found


def machines_towards(root: Machine, node: Node) -> list[tuple[Machine, Node]]:
    """Each step of a node's path, with its machine, for as far as edits have left the way open."""
    found: list[tuple[Machine, Node]] = []
    machine = root
    for step in node.path:
        if step.chart.parent is not None:
            children = children_of(machine, step.chart.parent.cls)
            if not children:  # the parent was removed, and added again as a plain state
                break
            machine = children[step.chart.slot]
        if step.cls not in machine._chart.nodes:
            break
        found.append((machine, step))
    return found


def can_reach(root: Machine, node: Node) -> bool:
    """Whether no edit has removed it, or a state above it."""
    return len(machines_towards(root, node)) == len(node.path)


def machine_of(root: Machine, node: Node) -> Machine:
    """The machine that holds `node`, running or not."""
    machine = root
    for state_class, slot in node.chart.address:
        machine = children_of(machine, state_class)[slot]
    return machine


def is_active(root: Machine, node: Node) -> bool:
    machine = domain_of(root, node)
    return machine._chart.level == node.chart.level and type(machine._state) is node.cls


def domain_of(root: Machine, node: Node) -> Machine:
    """The transition domain: the outermost machine whose state must change to reach `node`."""
    machine = root
    for state_class, slot in node.chart.address:
        if type(machine._state) is not state_class:
            break
        machine = children_of(machine, state_class)[slot]
    return machine


def is_live(machine: Machine) -> bool:
    """Whether every state above it is current, as opposed to covered or inactive."""
    while (parent := machine._parent) is not None:
        above = machine._chart.parent
        if above is None or type(parent._state) is not above.cls:
            return False
        machine = parent
    return True


def is_within(machine: Machine, ancestor: Machine) -> bool:
    each: Machine | None = machine
    while each is not None and each is not ancestor:
        each = each._parent
    return each is not None


def is_running(machine: Machine) -> bool:
    return machine._state is not None and not machine._root._is_destroyed


def is_final(machine: Machine) -> bool:
    return machine._node is not None and machine._node.traits.is_final


def stack_of(machine: Machine) -> tuple[Any, ...]:
    states = tuple([visit.state for visit in machine._features.stack])
    if machine._state is None or (states and states[-1] is machine._state):  # as in mid-push
        return states
    return (*states, machine._state)


def is_covered(machine: Machine, state_class: type) -> bool:
    for visit in machine._features.stack:  # noqa: SIM110 - any() would slow each push
        if type(visit.state) is state_class:
            return True
    return False


class Stay:
    """A state that has been entered and not left."""

    __slots__ = ("is_covered", "machine", "state", "time")

    def __init__(self, machine: Machine, state: Any, time: Ticks, is_covered: bool) -> None:
        self.machine = machine
        self.state = state
        self.time = time
        self.is_covered = is_covered

    @property
    def node(self) -> Node:
        return self.machine._chart.nodes[class_of(self.state)]


def stays_in(machine: Machine, *, covered: bool) -> list[Stay]:
    """The stays at and below it in order of entry, which with `covered` is from the bottom."""
    found: list[Stay] = []
    if covered:
        add_covered_stays(found, machine, False)
    add_top_stays(found, machine, covered, False, False)
    return found


def add_covered_stays(found: list[Stay], machine: Machine, only_locks: bool) -> None:
    """Add what this machine itself has covered, and all that is below those states."""
    for visit in machine._features.stack:
        if visit.state is not machine._state:
            node = machine._chart.nodes[type(visit.state)]
            if node.traits.has_lock or not only_locks:
                found.append(Stay(machine, visit.state, visit.time, True))
            _add_children(found, machine, node, True, True, only_locks)


def add_top_stays(
    found: list[Stay], machine: Machine, covered: bool, is_covered: bool, only_locks: bool
) -> None:
    """Add its current state and those below. With `covered`, also what is covered below.

    With `only_locks`, add only the states that have a `can_leave`.
    """
    state = machine._state
    if state is not None:
        node = machine._chart.nodes[type(state)]
        if node.traits.has_lock or not only_locks:
            found.append(Stay(machine, state, machine._ticks - machine._entered, is_covered))
        if node.has_regions:
            _add_children(found, machine, node, covered, is_covered, only_locks)


def _add_children(
    found: list[Stay],
    machine: Machine,
    node: Node,
    covered: bool,
    is_covered: bool,
    only_locks: bool,
) -> None:
    for child in children_of(machine, node.cls):
        if child._chart.has_locks or not only_locks:
            if covered and child._features.stack:
                add_covered_stays(found, child, only_locks)
            add_top_stays(found, child, covered, is_covered, only_locks)
