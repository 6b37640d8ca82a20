"""Finds the state that a class or a name stands for."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from .._definition.chart import Node
from .._definition.hooks import name_of
from .._definition.state import FsmState
from .._errors import show
from .faults import refusal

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
    return _only(fsm, fsm._chart.matches(cls), cls.__name__)


def require(fsm: Fsm[Any], state: object) -> Node:
    node = find(fsm, state)
    if node is None:
        raise refusal(
            fsm,
            f"has no state {name_of(check_class(fsm, state))}. Its states are {_names(fsm)}. "
            "Add it to the states that the machine is made with.",
        )
    return node


def require_named(fsm: Fsm[Any], name: str) -> Node:
    named = [node for node in fsm._chart.nodes.values() if node.traits.name == name]
    node = _only(fsm, named, repr(name))
    if node is None:
        raise refusal(fsm, f"has no state named {show(name)}. Use one of {_names(fsm)}.")
    return node


def is_in(fsm: Fsm[Any], state: object) -> bool:
    matches = fsm._chart.matches(check_class(fsm, state))
    return fsm.is_running and any(node.cls is type(fsm._state) for node in matches)


def check_arguments(
    fsm: Fsm[Any], node: Node, args: tuple[object, ...], kwargs: Mapping[str, object]
) -> None:
    if mismatch := node.traits.enter.mismatch(args, kwargs):
        name = node.traits.name
        raise refusal(
            fsm,
            f"cannot enter {name}: {mismatch}. {name}.on_enter takes {node.traits.enter} after "
            f"fsm. Pass just that after the class, as in change_state({name}, ...) or "
            f"start({name}, ...).",
        )


def _only(fsm: Fsm[Any], matches: list[Node], asked: str) -> Node | None:
    if len(matches) > 1:
        raise refusal(fsm, f"{asked} could mean {_join(matches, ' or ')}. Name the exact class.")
    return matches[0] if matches else None


def _names(fsm: Fsm[Any]) -> str:
    return _join(fsm._chart.nodes.values(), ", ")


def _join(nodes: Iterable[Node], separator: str) -> str:
    return separator.join(node.traits.name for node in nodes)
