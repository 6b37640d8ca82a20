"""The first half of a change: ending a visit, with all that belongs to it.

Each step is struck off before it runs. So a hook that destroys the machine in the middle has the
remaining steps run at once, and none runs twice.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .._definition.callables import check_function, check_runs_at_once
from .extras import BETWEEN_VISITS, own_visit
from .faults import Errors, blame, check_alive, label, refusal
from .features.observers import notify
from .lanes import drop_requests, is_observed, retune
from .route import Route, Trigger
from .tree import children_of

if TYPE_CHECKING:
    from .fsm import Fsm


def call_on_leave(fsm: Fsm[Any], callback: Callable[[], object]) -> None:
    check_alive(fsm, "call_on_leave")
    if fsm._state is None or fsm._mark is BETWEEN_VISITS:
        raise refusal(fsm, "there is no state to leave. Use call_on_leave in on_enter.")
    if not callable(callback):  # a full check of its signature would cost more than a change
        check_function(callback, (), f"{label(fsm)}: the callback of call_on_leave")
    check_runs_at_once(callback, "The callback of call_on_leave", "Give a plain function.")
    own_visit(fsm).on_leave += (callback,)
    retune(fsm)


def end_visit(fsm: Fsm[Any], is_shutdown: bool, trigger: Trigger, errors: Errors) -> None:
    """Stop the current state's children, close its script, then call `on_leave` and callbacks."""
    state: Any = fsm._state
    fsm._mark = None
    if fsm._node is not None and fsm._node.regions:
        for child in reversed(children_of(fsm, fsm._node.cls)):
            halt(child, is_shutdown, trigger, errors)
    visit = fsm._extras.visit
    if visit is not None and visit.script is not None:
        visit.script.close(errors)
    is_owed = fsm._node is not None
    fsm._node = None
    retune(fsm)
    if is_owed:
        try:
            state.on_leave(fsm, is_shutdown)
        except BaseException as error:
            errors.append(blame(error, fsm, state, "on_leave"))
    visit = fsm._extras.visit
    while visit is not None and visit.on_leave:
        callback, visit.on_leave = visit.on_leave[-1], visit.on_leave[:-1]
        try:
            callback()
        except BaseException as error:
            errors.append(blame(error, fsm, state, "call_on_leave"))
    if visit is not None:
        fsm._extras.visit = None


def uncover(fsm: Fsm[Any]) -> None:
    """Make the top of the stack current again, with no hook. The state above it has been left."""
    extras = fsm._extras
    entry, extras.stack = extras.stack[-1], extras.stack[:-1]
    fsm._node = fsm._chart.nodes[type(entry.state)]
    fsm._state, fsm._time, fsm._mark, extras.visit = entry.state, entry.time, None, entry.visit


def end_all_visits(fsm: Fsm[Any], is_shutdown: bool, trigger: Trigger, errors: Errors) -> None:
    """Leave the whole stack, from the top, and resume nothing."""
    top = fsm._state
    if fsm._root._extras.requests:
        drop_requests(fsm)
    end_visit(fsm, is_shutdown, trigger, errors)
    while fsm._extras.stack:
        uncover(fsm)
        end_visit(fsm, is_shutdown, trigger, errors)
        if fsm._state is not None:
            fsm._state = top  # the source of the change, for observers and fades


def halt(fsm: Fsm[Any], is_shutdown: bool, trigger: Trigger, errors: Errors) -> None:
    """Leave the current state for none."""
    state, extras = fsm._state, fsm._extras
    if state is None:
        return
    if fsm._chart.has_history:
        # The bottom of the stack, since what was pushed on it was only an interruption.
        stack = extras.stack
        bottom, visit = (stack[0].state, stack[0].visit) if stack else (state, extras.visit)
        extras.history = (visit and visit.arguments) or Route(fsm._chart.nodes[type(bottom)])
    end_all_visits(fsm, is_shutdown, trigger, errors)
    extras = fsm._extras
    if extras.fade is not None:
        extras.fade = None
    if extras.pace is not None:
        extras.pace.banked = extras.pace.banked_real = 0.0
    if fsm._state is not None:
        fsm._previous, fsm._state, fsm._time, fsm._mark = state, None, 0.0, None
        if is_observed(fsm._root):
            notify(fsm, type(state), None, trigger, errors)
