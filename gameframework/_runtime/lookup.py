"""Finds the state that a class or a name stands for, as seen from one machine of a tree."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from inspect import isclass
from typing import Any

from .._definition.chart import Chart, Node, explain_absence, explain_ambiguity, prefer_active
from .._definition.state import FsmState
from .._definition.transition import POP
from .._errors import show, unwrap_class
from .._features.visit import Args, Kwargs
from .._flags import check_flag
from . import tree
from .errors import label, usage_error
from .machine import Machine, class_of


def check_class(machine: Machine, state: object) -> type:
    if isinstance(state, type):
        return state
    if isclass(state):  # a proxy of a class, as wrapt makes, which compiled isinstance refuses
        return unwrap_class(state)
    name = type(state).__name__
    if isinstance(state, FsmState):
        problem = (
            f"got an instance of {name} where its class is needed. Write {name}, not {name}()."
        )
    elif state is POP:
        problem = "got POP, which is only a target for add_transition. Call fsm.pop_state()."
    elif isinstance(state, str):
        problem = (
            f"got the string {state!r} where a state class is needed. "
            f"Pass the class itself, or fsm.find_state({state!r})."
        )
    elif type(state) in (list, tuple, set):
        problem = (
            f"got a {name} where a state class is needed. Pass one of {_names(machine)}. "
            "To ask about several, write is_in(A, B), or is_in(*states)."
        )
    else:
        problem = f"got {show(state)} where a state class is needed. Pass one of {_names(machine)}."
    raise usage_error(machine, problem)


def find(machine: Machine, state: object) -> Node | None:
    cls = check_class(machine, state)
    node = machine._chart.nodes.get(cls)
    if node is not None:
        return node
    scope, nodes = machine._chart.candidates(cls)
    return nodes[0] if len(nodes) == 1 else _choose(machine, scope, nodes, cls.__name__)


def require(machine: Machine, state: object) -> Node:
    node = find(machine, state)
    if node is None:
        cls = check_class(machine, state)
        problem = explain_absence(cls, machine._chart)
        if machine._owner_type is cls and issubclass(cls, FsmState):
            problem += f" Its owner is a {cls.__name__}. In Fsm and spawn, the owner comes first."
        raise usage_error(machine, problem)
    return node


def require_named(machine: Machine, name: object) -> Node:
    if type(name) is not str:
        raise usage_error(machine, f'find_state got {show(name)}. It takes a string, as in "Idle".')
    node = _choose(machine, *machine._chart.named(name), repr(name))
    if node is None:
        raise usage_error(
            machine, f"has no state named {show(name)}. Use one of {_names(machine)}."
        )
    return node


def instance_of(machine: Machine, state: object) -> Any:
    node = find(machine, state)
    if node is None or not machine._states:  # a released machine has let go of them
        return None
    if node.chart is machine._chart:
        return machine._states[node.index]
    if machine._root._chart.level:  # remove_state has cut it off from the others
        return None
    return tree.machine_of(machine._root, node)._states[node.index]


def is_in(machine: Machine, state: object) -> bool:
    cls = state if isinstance(state, type) else check_class(machine, state)
    root, chart = machine._root, machine._chart
    if root._state is None or root._is_destroyed:
        return False
    scope, classes, parents = chart.known_matches.get(cls) or chart.matches_of(cls)
    while machine._chart is not scope and machine._parent is not None:
        machine = machine._parent
    if machine is not root and not tree.is_live(machine):
        return False
    return type(machine._state) in classes or (
        type(machine._state) in parents and _is_below(machine, classes, parents)
    )


def _is_below(machine: Machine, classes: set[type], parents: set[type]) -> bool:
    """Whether a state of one of these classes is active under the machine's current state."""
    for child in tree.children_of(machine, class_of(machine._state)):
        if type(child._state) in classes or (
            type(child._state) in parents and _is_below(child, classes, parents)
        ):
            return True
    return False


def active_states(machine: Machine, kind: Any, flag: object) -> Iterator[Any]:
    covered = flag if isinstance(flag, bool) else check_flag(flag, "covered", label(machine))
    try:
        isinstance(None, kind)
    except TypeError:
        raise usage_error(
            machine,
            f"active_states cannot filter by {show(kind)}. "
            "Pass a class, or a protocol marked @runtime_checkable.",
        ) from None
    stays = tree.stays_in(machine, covered=covered) if tree.is_running(machine) else []
    return _still_there([stay for stay in stays if isinstance(stay.state, kind)], covered)


def _still_there(stays: list[tree.Stay], covered: bool) -> Iterator[Any]:
    """Lazily, so that a state which leaves while the caller loops is not handed out."""
    for stay in stays:
        machine = stay.machine
        if covered:
            if any(state is stay.state for state in tree.stack_of(machine)):
                yield stay.state
        elif machine._state is stay.state and tree.is_live(machine):
            yield stay.state


def check_entry(machine: Machine, target: Node, args: Args, kwargs: Kwargs) -> Machine:
    """Check that every state on the way to `target` can be entered, and return the domain."""
    domain, traits = machine._root, target.traits
    if target.chart.level:
        domain = tree.domain_of(domain, target)
        for step in target.path[domain._chart.level : -1]:
            if 0 not in step.traits.enter.counts:
                name = step.traits.name
                raise usage_error(
                    machine,
                    f"cannot reach {traits.name}: its parent's {name}.on_enter needs "
                    f"{step.traits.enter}. Change to {name} first, or give them defaults.",
                )
    shape = (len(args), *kwargs) if kwargs else len(args)
    if shape not in traits.accepted_calls and (mismatch := traits.check_call(shape, args, kwargs)):
        name = traits.name
        fix = (
            "Change the call or the hook so that they agree."
            if args or kwargs
            else f"Pass them, as in change_state({name}, ...), or start({name}, ...) after "
            "spawn(..., start=False)."
        )
        raise usage_error(
            machine,
            f"cannot enter {name}: {mismatch}. "
            f"After fsm, {name}.on_enter takes {traits.enter}. {fix}",
        )
    return domain


def _choose(machine: Machine, scope: Chart, nodes: list[Node], asked: str) -> Node | None:
    if len(nodes) > 1:
        nodes = prefer_active(scope, nodes, partial(tree.is_active, machine._root))
    if len(nodes) > 1:
        raise usage_error(machine, explain_ambiguity(asked, nodes))
    return nodes[0] if nodes else None


def _names(machine: Machine) -> str:
    return ", ".join(node.traits.name for node in machine._chart.root.walk())
