"""Changes that ask first, and wait for as long as a state refuses to leave."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..._definition.chart import Node
from ..._definition.state import FsmState
from ..._definition.transition import Mode
from .. import lookup, tree
from ..calls import LOCKED, settle, wake
from ..change import begin_change, change, resolve
from ..extras import Request, mark_of, own_extras
from ..faults import Errors, blame
from ..lanes import drop_requests, retune_tree
from ..route import Route
from .stack import covered_step

if TYPE_CHECKING:
    from ..fsm import Fsm


def request_state(
    fsm: Fsm[Any], state: object, args: tuple[object, ...], kwargs: Mapping[str, object]
) -> None:
    if not fsm._root.is_running:
        lookup.check_class(fsm, state)
        return
    pivot, route = resolve(fsm, state, args, kwargs)
    if is_final(pivot):
        return
    if fsm._root._chart.has_locks:
        _try(make_pending(fsm, pivot, route))
    else:
        change(pivot, route)


def make_pending(fsm: Fsm[Any], pivot: Fsm[Any], route: Route) -> Request:
    asked = fsm if fsm._state is not None and tree.is_live(fsm) else pivot
    wake(fsm._root)
    drop_requests(asked)
    drop_requests(pivot)
    request = Request(asked, pivot, route)
    own_extras(fsm._root).requests += (request,)
    retune_tree(fsm._root)
    return request


def pending_state(fsm: Fsm[Any]) -> type[FsmState[Any]] | None:
    for request in fsm._root._extras.requests:
        if request.concerns(fsm):
            return request.route.target.cls
    return None


def try_pending(root: Fsm[Any], updated: Fsm[Any] | None = None) -> None:
    """Try the pending requests: all, or those that would leave the state just `updated`."""
    for request in root._extras.requests:
        if (
            request in root._extras.requests
            and (updated is None or tree.is_within(updated, request.pivot))
            and tree.is_live(request.pivot)
            and tree.is_live(request.asked)
        ):
            _try(request)


def _try(request: Request) -> None:
    root, route = request.pivot._root, request.route
    pivot = tree.pivot_of(root, route.target)
    if is_final(pivot) or (route.mode is not Mode.CHANGE and covered_step(pivot, route.target)):
        return withdraw(request)
    try:
        is_agreed = all_agree(pivot, route.mode, route.target)
    except BaseException:
        withdraw(request)  # or it would wait out the error, and fire long after
        raise
    if is_agreed and request in root._extras.requests:
        withdraw(request)
        change(pivot, route)


def withdraw(request: Request) -> None:
    root = request.pivot._root
    if request in root._extras.requests:
        root._extras.requests = tuple(each for each in root._extras.requests if each is not request)
        retune_tree(root)


def is_final(fsm: Fsm[Any]) -> bool:
    return fsm._node is not None and fsm._node.traits.is_final


def all_agree(pivot: Fsm[Any], mode: Mode, target: Node) -> bool:
    """Ask each state that the change would leave or cover, innermost first.

    If a hook changes state meanwhile, the question is out of date and the answer is no.
    """
    root = pivot._root
    if not root._chart.has_locks or pivot._state is None:
        return True
    if mode is Mode.CHANGE:
        stays = tree.stays_in(pivot, covered=True)
    else:
        only_covers = mode is Mode.PUSH and type(pivot._state) is not target.cls
        stays = tree.top_stays_in(pivot, covered=not only_covers)
    asked = [stay for stay in stays if stay.machine._chart.nodes[type(stay.state)].traits.has_lock]
    if not asked:
        return True
    machines = tree.active_machines(root)
    marks = list(map(mark_of, machines))
    depth, errors = begin_change(root, target), Errors()
    try:
        is_agreed = all(
            _ask(stay, errors) and marks == [each._mark for each in machines]
            for stay in reversed(asked)
        )
    finally:
        settle(root, depth, errors)
    return is_agreed and marks == [each._mark for each in machines]


def _ask(stay: tree.Stay, errors: Errors) -> bool:
    machine, root = stay.machine, stay.machine._root
    depth, time = root._depth, machine._time
    if stay.is_covered:
        # It sees its own frozen time, so a lock on time does not run out under the cover.
        root._depth, machine._time = depth | LOCKED, stay.time
    try:
        return bool(stay.state.can_leave(machine))
    except BaseException as error:
        errors.append(blame(error, machine, stay.state, "can_leave"))
        return False
    finally:
        if stay.is_covered and not root._is_destroyed:
            root._depth, machine._time = depth, time
