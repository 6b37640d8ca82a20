"""Makes the states and child machines of a new machine, and explains why it cannot."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

from .._definition.blueprint import Blueprint
from .._definition.chart import Chart
from .._definition.state import FsmState
from .._errors import GameFrameworkError, is_subclass, show
from .extras import own_extras
from .faults import refusal

if TYPE_CHECKING:
    from .fsm import Fsm

_EXAMPLE = "as in Fsm(guard, Idle(), Chase())"


def check_key(owner_type: object, name: object) -> None:
    if not isinstance(owner_type, type):
        raise GameFrameworkError(
            f"An owner type cannot be {show(owner_type)}. "
            'Give the owner\'s class, as in owner_type=Guard or get_fsm(Guard, "boss").'
        )
    if not isinstance(name, str):
        raise GameFrameworkError(
            f"A machine for {owner_type.__name__} cannot be named {show(name)}. Give a string."
        )


def check_owner(fsm: Fsm[Any], owner: object) -> None:
    if owner is None:
        raise refusal(fsm, f"the owner is None. Pass the entity that it runs first, {_EXAMPLE}.")


def read_blueprint(fsm: Fsm[Any], states: Sequence[Any]) -> Chart:
    """The chart for arguments that are not plain state instances: one blueprint, or a mistake."""
    if len(states) == 1 and isinstance(cast("object", states[0]), Blueprint):
        blueprint: Blueprint[Any] = states[0]
        return blueprint._chart or blueprint._freeze()
    raise refusal(fsm, _explain(states))


def _explain(states: Sequence[object]) -> str:
    classes = [type(state) for state in states]
    if Blueprint in classes:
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


def make_children(fsm: Fsm[Any]) -> None:
    own_extras(fsm).children = {
        node.cls: tuple([_make_child(fsm, region) for region in node.regions])
        for node in fsm._chart.nodes.values()
        if node.regions
    }


def _make_child(parent: Fsm[Any], chart: Chart) -> Fsm[Any]:
    child = object.__new__(type(parent))
    child._assemble(parent.owner, (), parent._name, parent._owner_type, chart, parent._root)
    own_extras(child).parent = parent
    return child
