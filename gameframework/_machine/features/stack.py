"""The pushdown stack: covering a state with another, and uncovering it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..._definition.chart import Node
from ..._errors import TransitionLoopError
from .. import tree
from ..calls import LOCKED
from ..entering import begin_visit, is_current, open_visit
from ..extras import Covered, Visit, own_extras, own_visit
from ..faults import Errors, blame, label, refusal
from ..lanes import is_observed, retune
from ..leaving import end_visit, uncover
from ..loops import MAX_NESTED_CHANGES
from ..route import Route, Trigger
from . import fades
from .observers import notify

if TYPE_CHECKING:
    from ..fsm import Fsm


def is_covered(fsm: Fsm[Any], state_class: type) -> bool:
    return any(type(entry.state) is state_class for entry in fsm._extras.stack)


def covered_step(pivot: Fsm[Any], target: Node) -> Node | None:
    """The state on the way to `target` that is on the stack, and so cannot be put on top."""
    step = target.path[pivot._chart.level]
    return step if is_covered(pivot, step.cls) else None


def machine_to_pop(fsm: Fsm[Any]) -> Fsm[Any]:
    stacked = [each for each in tree.active_machines(fsm) if each._extras.stack]
    if stacked and tree.is_live(fsm) and (stacked[0] is fsm or len(stacked) == 1):
        return stacked[0]
    if stacked:
        raise refusal(fsm, "cannot tell which state to pop. Call it on the machine that pushed.")
    if fsm._state is None:
        raise refusal(fsm, "cannot pop a state: it is not running. Call start() first.")
    mend = "" if fsm._extras.parent is None else ", or fsm.parent.pop_state() to pop its parent"
    raise refusal(
        fsm,
        f"cannot pop {fsm.current_state_name}, the last state on its stack. "
        f"Pop only after a push_state, or use change_state{mend}.",
    )


def push(fsm: Fsm[Any], route: Route, errors: Errors) -> None:
    visit = own_visit(fsm)
    _pause_branch(fsm, visit, errors)
    if not is_current(fsm, visit):
        return  # an on_pause made a change of its own, and the later change wins
    step = route.target.path[fsm._chart.level]
    if step.cls not in fsm._chart.nodes:
        errors.append(refusal(fsm, f"on_pause removed {step.traits.name}, which was being pushed."))
        return _resume_branch(fsm, errors)
    cover(fsm)
    begin_visit(fsm, route, errors)


def cover(fsm: Fsm[Any]) -> None:
    """Move the current visit onto the stack, with no hook. Another must begin at once."""
    state: Any = fsm._state
    entry, extras = Covered(state, fsm._time, own_visit(fsm)), own_extras(fsm)
    extras.stack += (entry,)
    extras.visit = fsm._node = None
    retune(fsm)


def mark_paused(top: Fsm[Any]) -> None:
    """Count every state at and below it as paused, with no hook."""
    for machine in tree.active_machines(top):
        own_visit(machine).is_paused = True
        retune(machine)


def pop(fsm: Fsm[Any], trigger: Trigger, errors: Errors) -> None:
    root, source, target = fsm._root, tree.stack_of(fsm)[-1], fsm._extras.stack[-1].state
    root._depth |= LOCKED
    end_visit(fsm, False, trigger, errors)
    if is_observed(root) and not root._is_destroyed:
        notify(fsm, type(source), type(target), trigger, errors)
    if root._is_destroyed:
        return
    root._depth &= ~LOCKED
    uncover(fsm)
    fsm._previous = source
    fades.begin(fsm, source)
    _resume_branch(fsm, errors)


def _is_paused(fsm: Fsm[Any]) -> bool:
    visit = fsm._extras.visit
    return visit is not None and visit.is_paused


def _pause_branch(top: Fsm[Any], visit: Visit, errors: Errors) -> None:
    # In rounds, since an on_pause may change a child to a state that must then pause too.
    for _ in range(MAX_NESTED_CHANGES):
        waiting = [each for each in reversed(tree.active_machines(top)) if not _is_paused(each)]
        if not waiting:
            return
        for machine in waiting:
            state = machine._state
            if state is not None and tree.is_live(machine) and not _is_paused(machine):
                own_visit(machine).is_paused = True
                machine._mark = None
                retune(machine)
                try:
                    state.on_pause(machine)
                except BaseException as error:
                    errors.append(blame(error, machine, state, "on_pause"))
            if not is_current(top, visit):
                return
    errors.append(
        TransitionLoopError(
            f"{label(top)}: on_pause keeps changing to states that must pause in their turn. "
            "Make that change from on_resume."
        )
    )
    mark_paused(top)


def _resume_branch(top: Fsm[Any], errors: Errors) -> None:
    machines = tree.active_machines(top)
    for machine in machines:
        state, visit = machine._state, machine._extras.visit
        if state is not None and visit is not None and visit.is_paused and tree.is_live(machine):
            visit.is_paused = False
            if visit.is_empty:
                machine._extras.visit = None  # back to the fast paths
            retune(machine)
            try:
                state.on_resume(machine)
            except BaseException as error:
                errors.append(blame(error, machine, state, "on_resume"))
    # A state that was covered inside its own on_enter has yet to start its script and children.
    for machine in reversed(machines):
        visit = machine._extras.visit
        if visit is not None and visit.unopened is not None:
            open_visit(machine, visit, errors)
