"""The second half of a change: beginning a visit, and starting its script and children."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .calls import LOCKED
from .extras import Visit, own_extras
from .faults import Errors, blame_entry
from .features import fades
from .features.observers import notify
from .features.scripts import Script
from .lanes import is_observed, retune
from .route import Route
from .tree import children_of, is_live

if TYPE_CHECKING:
    from .fsm import Fsm


def begin_visit(fsm: Fsm[Any], route: Route, errors: Errors) -> None:
    """Enter this machine's step of the route. Its last state, if any, has been left."""
    root, source = fsm._root, fsm._state
    step = route.target.path[fsm._chart.level]
    if is_observed(root) and not root._is_destroyed:
        root._depth |= LOCKED
        notify(fsm, None if source is None else type(source), step.cls, route.trigger, errors)
    if root._is_destroyed:
        return
    root._depth &= ~LOCKED
    fsm._node = node = fsm._chart.nodes[step.cls]
    fsm._state = state = fsm._states[node.index]
    fsm._previous, fsm._time, fsm._mark = source, 0.0, None
    if source is not None:
        fades.begin(fsm, source)
    is_target = step is route.target
    has_arguments = is_target and (route.args or route.kwargs)
    visit = None
    if not node.is_simple or (has_arguments and fsm._chart.has_history):
        arguments = Route(step, route.args, route.kwargs) if has_arguments else None
        visit = own_extras(fsm).visit = Visit(
            unopened=route, arguments=arguments if fsm._chart.has_history else None
        )
    retune(fsm)
    try:
        if has_arguments:
            state.on_enter(fsm, *route.args, **route.kwargs)
        else:
            state.on_enter(fsm)
    except BaseException as error:
        errors.append(blame_entry(error, fsm, state))
    if visit is not None:
        open_visit(fsm, visit, errors)


def open_visit(fsm: Fsm[Any], visit: Visit, errors: Errors, pick: Route | None = None) -> None:
    """Start the script, then the children not yet running, for as long as the visit lasts.

    With `pick`, a hook has changed to a state of such a child: start no further than that one.
    """
    node = fsm._node
    if node is None or not is_current(fsm, visit):
        return
    if node.traits.has_script and visit.script is None and pick is None:
        visit.script = Script(fsm, fsm._states[node.index])
        try:
            visit.script.resume()
        except BaseException as error:
            errors.append(error)
    level = fsm._chart.level + 1
    for child in children_of(fsm, node.cls):
        aim = visit.unopened
        if aim is None or not is_current(fsm, visit):
            return
        is_picked = pick is not None and _leads_through(pick, child, level)
        if child._state is None:
            begin_visit(
                child, pick if pick and is_picked else _route_into(child, aim, level), errors
            )
        if is_picked:
            return
    if is_current(fsm, visit):
        visit.unopened = None


def is_current(fsm: Fsm[Any], visit: Visit) -> bool:
    return fsm._extras.visit is visit and is_live(fsm)


def _leads_through(route: Route, child: Fsm[Any], level: int) -> bool:
    path = route.target.path
    return (
        len(path) > level
        and path[level].chart.slot == child._chart.slot
        and path[level].cls in child._chart.nodes  # unless an edit has just removed it
    )


def _route_into(child: Fsm[Any], aim: Route, level: int) -> Route:
    if _leads_through(aim, child, level):
        return aim
    last = child._extras.history
    if last is not None:
        return Route(last.target, last.args, last.kwargs, aim.trigger)
    return Route(child._chart.default, trigger=aim.trigger)
