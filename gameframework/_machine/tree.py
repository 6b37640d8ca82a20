"""Ways to walk a machine and the child machines below it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from .._definition.chart import Node
    from .._definition.state import FsmState
    from .fsm import Fsm


def children_of(fsm: Fsm[Any], state_class: type) -> tuple[Fsm[Any], ...]:
    """The child machines of one of its states, running or not."""
    children = fsm._extras.children
    return children.get(state_class, ()) if children else ()


def running_children(fsm: Fsm[Any]) -> list[Fsm[Any]]:
    return [child for child in children_of(fsm, type(fsm._state)) if child._state is not None]


def active_machines(fsm: Fsm[Any]) -> list[Fsm[Any]]:
    """It and the running machines under its current state, in the order of entry."""
    found = [fsm] if fsm._state is not None else []
    for child in children_of(fsm, type(fsm._state)):
        found += active_machines(child)
    return found


def all_machines(fsm: Fsm[Any]) -> list[Fsm[Any]]:
    found = [fsm]
    for children in (fsm._extras.children or {}).values():
        for child in children:
            found += all_machines(child)
    return found


def all_states(fsm: Fsm[Any]) -> list[tuple[Fsm[Any], FsmState[Any]]]:
    """Every state instance at or below it, with its machine, depth first."""
    return [pair for state in fsm._states for pair in branch_of(fsm, state)]


def branch_of(fsm: Fsm[Any], state: FsmState[Any]) -> list[tuple[Fsm[Any], FsmState[Any]]]:
    found = [(fsm, state)]
    for child in children_of(fsm, type(state)):
        found += all_states(child)
    return found


def machines_towards(root: Fsm[Any], node: Node) -> Iterator[tuple[Fsm[Any], Node]]:
    """Each step of a node's path, with its machine, for as far as edits have left the way open."""
    machine = root
    for step in node.path:
        if step.chart.parent is not None:
            children = children_of(machine, step.chart.parent.cls)
            if not children:  # the parent was removed, and added again as a plain state
                return
            machine = children[step.chart.slot]
        if step.cls not in machine._chart.nodes:
            return
        yield machine, step


def can_reach(root: Fsm[Any], node: Node) -> bool:
    """Whether no edit has removed it, or a state above it."""
    return len(list(machines_towards(root, node))) == len(node.path)


def machine_of(root: Fsm[Any], node: Node) -> Fsm[Any]:
    """The machine that holds `node`, running or not."""
    machine: Any = root
    for state_class, slot in node.chart.address:
        machine = machine._extras.children[state_class][slot]
    return machine


def is_active(root: Fsm[Any], node: Node) -> bool:
    return all(type(machine._state) is step.cls for machine, step in machines_towards(root, node))


def pivot_of(root: Fsm[Any], node: Node) -> Fsm[Any]:
    """The outermost machine whose state must change to reach `node`."""
    if node.chart.parent is None:
        return root
    return next(
        machine
        for machine, step in machines_towards(root, node)
        if step is node or type(machine._state) is not step.cls
    )


def is_live(fsm: Fsm[Any]) -> bool:
    """Whether every state above it is current, as opposed to covered or inactive."""
    while (parent := fsm._extras.parent) is not None:
        if fsm._chart.parent is None or type(parent._state) is not fsm._chart.parent.cls:
            return False
        fsm = parent
    return True


class Stay(NamedTuple):
    """A state that has been entered and not left."""

    machine: Fsm[Any]
    state: FsmState[Any]
    time: float
    is_covered: bool


def stack_of(fsm: Fsm[Any]) -> tuple[FsmState[Any], ...]:
    states = tuple(entry.state for entry in fsm._extras.stack)
    if fsm._state is None or (states and states[-1] is fsm._state):  # as it is, in mid-push
        return states
    return (*states, fsm._state)


def stays_in(fsm: Fsm[Any], *, covered: bool, is_covered: bool = False) -> list[Stay]:
    """The stays at and below it in order of entry, which with `covered` is from the bottom."""
    found: list[Stay] = []
    for entry in fsm._extras.stack if covered else ():
        if entry.state is not fsm._state:
            found += _with_children(Stay(fsm, entry.state, entry.time, True), covered)
    return found + top_stays_in(fsm, covered=covered, is_covered=is_covered)


def top_stays_in(fsm: Fsm[Any], *, covered: bool, is_covered: bool = False) -> list[Stay]:
    """As `stays_in`, without what this machine itself has covered."""
    if fsm._state is None:
        return []
    return _with_children(Stay(fsm, fsm._state, fsm._time, is_covered), covered)


def _with_children(stay: Stay, covered: bool) -> list[Stay]:
    found = [stay]
    for child in children_of(stay.machine, type(stay.state)):
        found += stays_in(child, covered=covered, is_covered=stay.is_covered)
    return found


def is_within(fsm: Fsm[Any], ancestor: Fsm[Any]) -> bool:
    machine: Fsm[Any] | None = fsm
    while machine is not None and machine is not ancestor:
        machine = machine._extras.parent
    return machine is not None
