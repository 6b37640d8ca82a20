"""Why each declared transition has not fired. No guard or hook of the game is run to find out."""

from __future__ import annotations

from typing import Any

from .._definition.chart import Node
from .._definition.edges import Edge
from .._definition.hooks import name_of
from .._definition.transition import ANY, DONE, Mode
from .._machine import tree
from .._machine.features.requests import is_final
from .._machine.features.stack import covered_step
from .._machine.features.transitions import drawn_delay, is_done
from .._machine.fsm import Fsm
from .._seconds import threshold_of
from ._guards import code_of, with_source


def explain_transitions(fsm: Fsm[Any], node: Node) -> list[dict[str, object]]:
    """For one running machine of a tree: its current state's transitions, in order of trial."""
    explained: list[dict[str, object]] = []
    may_be_shadowed = False
    for edge in node.polled_edges + node.event_edges:
        transition = edge.transition
        reason, progress = _reason(fsm, edge, may_be_shadowed and transition.is_polled)
        may_be_shadowed |= _passes_in_place(fsm, edge)
        how = "push " if transition.push else "swap for " if transition.replace else ""
        explained.append(
            {
                "target": "pop" if edge.target is None else how + edge.target.traits.name,
                "condition": with_source(transition.condition, code_of(edge.when)),
                "reason": reason,
                "progress": progress,
            }
        )
    return explained


def _reason(fsm: Fsm[Any], edge: Edge, may_be_shadowed: bool) -> tuple[str, float | None]:
    """The reason, and how far its timer has come if that is the reason."""
    if obstacle := _obstacle(fsm, edge):
        return obstacle, None
    transition, time = edge.transition, fsm.current_state_time
    delay = drawn_delay(fsm, transition) if callable(transition.after) else transition.after
    if delay is not None and time < threshold_of(delay):
        return f"Its timer has {delay - time:.2f} s to go.", time / delay
    if edge.on is DONE and not is_done(fsm):
        parts = ["its script to return"] * edge.source.traits.has_script
        parts += ["its children to reach final states"] * bool(edge.source.regions)
        return f"The state is waiting for {' or '.join(parts)}.", None
    if transition.is_polled and not time:
        return "No time has passed in this state yet.", None
    suspects = ["its event has not come"] * (not transition.is_polled)
    if edge.when is not None:
        suspects.append("its guard was false")
    if not transition.force:
        suspects += [f"{name}.can_leave refused" for name in _locks(fsm, edge)]
    if may_be_shadowed:
        suspects.append("an ANY transition above it passed first")
    text = ", or ".join(suspects) or "it is due at the machine's next update"
    return f"{text[0].upper()}{text[1:]}.", None


def _obstacle(fsm: Fsm[Any], edge: Edge) -> str | None:
    """What rules it out, whatever its conditions say."""
    if edge.transition.is_polled and (pause := pause_of(fsm)):
        return f"It is not tried: {pause}."
    if edge.target is None:
        return None if fsm._extras.stack else "There is no state under this one to pop back to."
    if _passes_in_place(fsm, edge):
        return "Its target is already active. While it holds, those below it are not tried."
    pivot = tree.pivot_of(fsm._root, edge.target)
    if is_final(pivot):
        return f"{pivot.current_state_name} is final, and it would have to leave."
    if edge.transition.mode is not Mode.CHANGE and covered_step(pivot, edge.target):
        return "Its target is already on the stack, covered."
    return None


def pause_of(fsm: Fsm[Any]) -> str | None:
    if fsm.manager is not None and fsm.manager.paused:
        return "its manager is paused"
    machine: Fsm[Any] | None = fsm
    while machine is not None and not machine.paused:
        machine = machine.parent
    return None if machine is None else "the machine is paused"


def _passes_in_place(fsm: Fsm[Any], edge: Edge) -> bool:
    is_polled_any = edge.transition.source is ANY and edge.transition.is_polled
    return is_polled_any and edge.target is not None and tree.is_active(fsm._root, edge.target)


def _locks(fsm: Fsm[Any], edge: Edge) -> list[str]:
    """The states with a `can_leave` that it would have to ask."""
    pivot = fsm if edge.target is None else tree.pivot_of(fsm._root, edge.target)
    if edge.transition.mode is Mode.CHANGE:
        stays = tree.stays_in(pivot, covered=True)
    else:
        stays = tree.top_stays_in(pivot, covered=edge.transition.mode is not Mode.PUSH)
    return [
        name_of(type(stay.state))
        for stay in stays
        if stay.machine._chart.nodes[type(stay.state)].traits.has_lock
    ]
