"""One machine's part of a frame."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

from .._definition.chart import Node
from .._seconds import check_deltas
from .calls import check_is_root, settle
from .events import send_posted
from .extras import mark_of
from .faults import blame, blame_edge, refusal
from .transitions import fire, is_gate_open
from .tree import running_children

if TYPE_CHECKING:
    from .fsm import Fsm

_Turn: TypeAlias = "tuple[Fsm[Any], object, list[_Turn]]"


def update_alone(fsm: Fsm[Any], dt: float, real_dt: float | None) -> None:
    check_is_root(fsm, "update")
    if fsm._manager is not None:
        raise refusal(
            fsm,
            "its manager updates it, so this would be a second update. Update only the manager.",
        )
    if fsm._is_held or fsm._depth or fsm._is_handling_event:
        raise refusal(
            fsm, "cannot update from inside its own hook. Update it from the game's loop."
        )
    dt, real_dt = check_deltas(dt, real_dt, fsm)
    fsm._is_held = True
    try:
        update_tree(fsm, dt, real_dt)
    finally:
        fsm._is_held = False
        if fsm._is_unsettled:
            settle(fsm, 0, [])


def update_tree(root: Fsm[Any], dt: float, real_dt: float) -> None:
    """Send what was posted, then give a turn to each state that was active and still is."""
    node = root._node
    if node is None or root._depth:
        return
    if root._is_quiet and not root._inbox:
        return run_state(root, node, dt, real_dt)
    turn = _plan_turn(root)
    if root._inbox:
        send_posted(root, root._inbox)
    _take_turn(turn, dt, real_dt)


def _plan_turn(fsm: Fsm[Any]) -> _Turn:
    children = running_children(fsm) if fsm._extras.children else ()
    return fsm, mark_of(fsm), list(map(_plan_turn, children))


def _take_turn(turn: _Turn, dt: float, real_dt: float) -> None:
    fsm, mark, children = turn
    if fsm._mark is not mark or fsm._node is None:
        return
    run_state(fsm, fsm._node, dt, real_dt)
    for child in children:
        _take_turn(child, dt, real_dt)


def run_state(fsm: Fsm[Any], node: Node, dt: float, real_dt: float) -> None:
    """Let time pass in the current state, call its `on_update`, and poll its transitions."""
    mark = fsm._mark
    if mark is None:
        mark = mark_of(fsm)
    state: Any = fsm._state
    fsm._time = time = fsm._time + dt
    try:
        state.on_update(fsm, dt, real_dt)
    except BaseException as error:
        blame(error, fsm, state, "on_update")
        raise

    # Polling is written out here, as one more call would cost a tenth of such a frame.
    for edge in node.polled_edges:
        if fsm._mark is not mark:
            return
        if time < edge.not_before:
            continue
        when = edge.when
        try:
            if edge.is_gated and not is_gate_open(fsm, edge):
                continue
            if when is not None and not when(fsm):
                continue
        except BaseException as error:
            blame_edge(error, fsm, edge)
            raise
        if fsm._mark is mark and fire(fsm, edge, None):
            return
