"""Finds the state that a class or a name stands for, as seen from one machine of a tree."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from .._definition.chart import Chart, Node, explain_ambiguity, prefer_active
from .._definition.hooks import name_of
from .._definition.state import FsmState
from .._definition.transition import POP
from .._errors import is_subclass, show
from . import tree
from .faults import refusal
from .route import Route

if TYPE_CHECKING:
    from .fsm import Fsm


def check_class(fsm: Fsm[Any], state: object) -> type:
    if isinstance(state, type):
        return state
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
    else:
        problem = f"got {show(state)} where a state class is needed. Pass one of {_names(fsm)}."
    raise refusal(fsm, problem)


def find(fsm: Fsm[Any], state: object) -> Node | None:
    cls = check_class(fsm, state)
    return fsm._chart.nodes.get(cls) or _choose(fsm, *fsm._chart.candidates(cls), cls.__name__)


def require(fsm: Fsm[Any], state: object) -> Node:
    node = (fsm._chart.nodes.get(state) if type(state) is type else None) or find(fsm, state)
    if node is None:
        cls = check_class(fsm, state)
        mend = "add it to the machine" if is_subclass(cls, FsmState) else "derive it from FsmState"
        raise refusal(
            fsm,
            f"has no state {name_of(cls)}. Its states are {_names(fsm)}. "
            f"Use one of those, or {mend}.",
        )
    return node


def require_named(fsm: Fsm[Any], name: str) -> Node:
    if type(name) is not str:
        raise refusal(fsm, f'find_state got {show(name)}. It takes a string, as in "Idle".')
    node = _choose(fsm, *fsm._chart.search(lambda node: node.traits.name == name), repr(name))
    if node is None:
        raise refusal(fsm, f"has no state named {show(name)}. Use one of {_names(fsm)}.")
    return node


def instance_of(fsm: Fsm[Any], state: object) -> Any:
    node = find(fsm, state)
    if node is None or not fsm._states:  # a released machine has let go of them
        return None
    if node.chart is fsm._chart:
        return fsm._states[node.index]
    if fsm._root._chart.parent is not None:  # remove_state has cut it off from the others
        return None
    return tree.machine_of(fsm._root, node)._states[node.index]


def is_in(fsm: Fsm[Any], state: object) -> bool:
    cls = check_class(fsm, state)
    root = fsm._root
    if not root.is_running:
        return False
    if fsm is root and type(fsm._state) is cls:
        return True
    scope, nodes = fsm._chart.candidates(cls)
    if not nodes:
        return False
    is_exact = nodes[0].cls is cls
    top = fsm
    while top._chart is not scope and top._extras.parent is not None:
        top = top._extras.parent
    if scope.parent is not None and not tree.is_active(root, scope.parent):
        return False
    active = [type(machine._state) for machine in tree.active_machines(top)]
    return cls in active if is_exact else any(cls in each.__mro__ for each in active)


def active_states(fsm: Fsm[Any], kind: Any, covered: bool) -> Iterator[Any]:
    try:
        isinstance(None, kind)
    except TypeError:
        raise refusal(
            fsm,
            f"active_states cannot filter by {show(kind)}. "
            "Pass a class, or a protocol marked @runtime_checkable.",
        ) from None
    stays = tree.stays_in(fsm, covered=covered) if fsm.is_running else []

    def is_still_there(stay: tree.Stay) -> bool:
        if covered:
            return any(state is stay.state for state in tree.stack_of(stay.machine))
        return stay.machine._state is stay.state and tree.is_live(stay.machine)

    # Lazily, so that a state which leaves while the caller loops is not handed out.
    return (stay.state for stay in stays if isinstance(stay.state, kind) and is_still_there(stay))


def plan_route(
    fsm: Fsm[Any], node: Node, args: tuple[object, ...], kwargs: Mapping[str, object]
) -> tuple[Fsm[Any], Route]:
    """Check that every state on the way to `node` can be entered; return the pivot and route."""
    if node.chart.parent is None and not kwargs and len(args) in node.traits.enter.counts:
        return fsm._root, Route(node, args)
    pivot = tree.pivot_of(fsm._root, node)
    for step in node.path[pivot._chart.level : -1]:
        if 0 not in step.traits.enter.counts:
            raise refusal(
                fsm,
                f"cannot reach {node.traits.name}: its parent's {step.traits.name}.on_enter needs "
                f"{step.traits.enter}. Change to {step.traits.name} first, or give them defaults.",
            )
    if mismatch := node.traits.enter.mismatch(args, kwargs):
        name = node.traits.name
        mend = (
            "Change the call or the hook so that they agree."
            if args or kwargs
            else f"Pass them, as in change_state({name}, ...), or start({name}, ...) after "
            "spawn(..., start=False)."
        )
        raise refusal(
            fsm,
            f"cannot enter {name}: {mismatch}. "
            f"After fsm, {name}.on_enter takes {node.traits.enter}. {mend}",
        )
    return pivot, Route(node, args, kwargs)


def _choose(fsm: Fsm[Any], scope: Chart, nodes: list[Node], asked: str) -> Node | None:
    if len(nodes) > 1:
        nodes = prefer_active(scope, nodes, lambda node: tree.is_active(fsm._root, node))
    if len(nodes) > 1:
        raise refusal(fsm, explain_ambiguity(asked, nodes))
    return nodes[0] if nodes else None


def _names(fsm: Fsm[Any]) -> str:
    return ", ".join(node.traits.name for node in fsm._chart.root.walk())
