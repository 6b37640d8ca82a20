"""Ways to walk a machine and the child machines below it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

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
    """Each step of a node's path, with the machine that holds it."""
    machine = root
    for step in node.path:
        if step.chart.parent is not None:
            machine = children_of(machine, step.chart.parent.cls)[step.chart.slot]
        yield machine, step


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


def is_within(fsm: Fsm[Any], ancestor: Fsm[Any]) -> bool:
    machine: Fsm[Any] | None = fsm
    while machine is not None and machine is not ancestor:
        machine = machine._extras.parent
    return machine is not None
