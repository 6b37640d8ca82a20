"""One machine's part of a frame."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from .._seconds import check_deltas, is_amount
from .calls import check_is_root, settle
from .change import open_late
from .extras import mark_of
from .faults import blame, blame_edge, label, refusal
from .features import fades, pace
from .features.events import send_posted
from .features.requests import try_pending
from .features.transitions import fire, holds
from .tree import children_of

if TYPE_CHECKING:
    from .fsm import Fsm

# Serves as a mark (see mark_of) without making one: a state's turn never runs inside another.
_UNCHANGED = object()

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
    if real_dt is None and is_amount(dt):
        real_dt = dt
    else:
        dt, real_dt = check_deltas(dt, real_dt, label(fsm))
    fsm._is_held = True
    try:
        # With no manager to notice a post, the fast paths cannot be trusted while one waits.
        update_tree(fsm, dt, real_dt) if fsm._inbox else run_turns((fsm,), dt, real_dt)
    finally:
        fsm._is_held = False
        if fsm._is_unsettled:
            settle(fsm, 0, [])


def update_tree(root: Fsm[Any], dt: float, real_dt: float) -> None:
    """Give a turn to each state that was active when the update began, and still is."""
    if root._depth or root._is_handling_event:
        return  # the frame was called from one of this machine's own hooks
    _take_turn(_plan_turn(root), dt, real_dt)
    manager, node = root._manager, root._node
    may_idle = node is None or node.may_idle or root._extras.pace is not None
    # A held machine was adopted in the middle of its own update, and has no place in a frame yet.
    if may_idle and manager is not None and not (root._is_destroyed or root._is_held):
        manager._schedule.offer_sleep(root, dt)


def _plan_turn(fsm: Fsm[Any]) -> _Turn:
    node = fsm._node
    children = children_of(fsm, node.cls) if node is not None and node.regions else ()
    return fsm, fsm._mark or mark_of(fsm), list(map(_plan_turn, children)) if children else []


def _take_turn(turn: _Turn, dt: float, real_dt: float) -> None:
    fsm, mark, children = turn
    extras = fsm._extras
    if fsm._mark is not mark or fsm._node is None:
        return
    if extras.pace is not None:
        deltas = pace.admit(fsm, extras.pace, dt, real_dt)
        if deltas is None:
            return
        dt, real_dt = deltas
    if fsm._inbox:
        send_posted(fsm, fsm._inbox)
        if fsm._mark is not mark or fsm.paused:
            return
    if extras.fade is not None:
        fades.advance(fsm, extras.fade, dt)
        if fsm._mark is not mark:
            return
    visit = extras.visit
    if visit is not None and visit.unopened is not None:
        open_late(fsm, visit)
        if fsm._mark is not mark:
            return
    if visit is not None and visit.script is not None and (wait := visit.script.wait):
        wait.elapsed += dt
        wait.has_had_turn = True
    run_turns((fsm,), dt, real_dt, True)
    for child in children:
        if extras.pace is None or not extras.pace.paused:
            _take_turn(child, dt, real_dt)


def _after_on_update(fsm: Fsm[Any]) -> None:
    visit = fsm._extras.visit
    if visit is not None and visit.script is not None and fsm._mark is _UNCHANGED:
        visit.script.after_update()
    if fsm._root._extras.requests:
        try_pending(fsm._root, updated=fsm)


def run_turns(
    machines: Iterable[Fsm[Any]], dt: float, real_dt: float, is_within_tree: bool = False
) -> None:
    """For each machine: let time pass in its state, call `on_update`, and poll its transitions.

    This is the frame loop. It is one function because a call for each machine would cost a
    quarter of a frame. A machine that needs more first goes round by `update_tree`.
    """
    fsm: Any = None
    state: Any = None
    unchanged = _UNCHANGED
    try:
        for fsm in machines:
            state = fsm._inline_state
            if state is not None:
                fsm._time = fsm._time + dt
                state.on_update(fsm, dt, real_dt)
                continue
            node = fsm._node
            if node is not fsm._polled_node and not is_within_tree:
                update_tree(fsm, dt, real_dt)
                continue

            state = fsm._state
            fsm._mark = unchanged
            fsm._time = fsm._time + dt
            state.on_update(fsm, dt, real_dt)
            if is_within_tree:
                _after_on_update(fsm)
            for test, edge in node.polls:
                if fsm._mark is not unchanged:
                    break
                try:
                    if not (test(fsm) and (edge.has_only_guard or holds(fsm, edge))):
                        continue
                except BaseException as error:
                    blame_edge(error, fsm, edge)
                    raise
                if fsm._mark is unchanged and fire(fsm, edge, None):
                    break
    except BaseException as error:
        if state is not None:
            blame(error, fsm, state, "on_update")
        raise
