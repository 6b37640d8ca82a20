"""Changes that ask first, and wait for as long as a state refuses to leave."""

from __future__ import annotations

from .._definition.chart import Edge, Node
from .._definition.transition import CHANGE, PUSH, Mode
from .._features.visit import NO_KWARGS, Args, Entry, Kwargs, Trigger
from . import changes, core, lookup, pending, timers, tree
from .errors import annotate
from .execution import collect, forget_target, run_change, set_locked
from .machine import Machine, Request
from .stack import covered_step


def request_state(machine: Machine, state: object, args: Args, kwargs: Kwargs) -> None:
    if not tree.is_running(machine._root):
        lookup.check_class(machine, state)
        return
    domain, target = changes.resolve(machine, state, args, kwargs)
    if tree.is_final(domain):
        return
    if _may_refuse(domain) or machine._root._features.has_requests:
        _try(make_pending(machine, domain, Entry(target, args, kwargs), CHANGE))
    else:
        changes.change(domain, target, args, kwargs, None, CHANGE)


def make_pending(machine: Machine, domain: Machine, entry: Entry, mode: Mode) -> Request:
    asked = machine if machine._state is not None and tree.is_live(machine) else domain
    pending.drop(asked)
    pending.drop(domain)
    request = Request(asked, domain, entry, mode)
    pending.add(request)
    return request


def try_after_update(machine: Machine, node: Node, since: int) -> None:
    """Try the requests that would leave a machine, after a turn in that state began at `since`."""
    root = machine._root
    features = root._features
    is_plain = (
        node.is_simple and not node.traits.has_lock and machine is root and features.pace is None
    )
    # A plain state holds up no request, so a new one has only just been refused by its successor.
    if not is_plain or any(request.epoch <= since for request in features.requests):
        try_pending(root, machine)


def try_pending(root: Machine, updated: Machine | None) -> None:
    """Try the pending requests: all, or those that would leave the state just `updated`."""
    for request in root._features.requests:
        if (
            request in root._features.requests
            and (updated is None or tree.is_within(updated, request.domain))
            and tree.is_live(request.domain)
            and tree.is_live(request.asked)
        ):
            _try(request)


def _try(request: Request) -> None:
    root, entry, mode = request.domain._root, request.entry, request.mode
    domain = tree.domain_of(root, entry.target)
    edge: Edge | None = entry.trigger and entry.trigger.edge
    if (tree.is_final(domain) and not (edge and edge.is_internal)) or (
        mode is not CHANGE and covered_step(domain, entry.target)
    ):
        return pending.withdraw(request)
    try:
        is_agreed = all_agree(domain, mode, entry.target)
    except BaseException:
        pending.withdraw(request)  # otherwise it could fire long after the error
        raise
    if is_agreed and request in root._features.requests:
        pending.withdraw(request)
        if edge is not None and edge.cooldown and timers.is_running(root, edge.cooldown):
            return
        changes.change(domain, entry.target, entry.args, entry.kwargs, entry.trigger, mode)


def _may_refuse(domain: Machine) -> bool:
    """Whether a change in this machine could leave a state that has a `can_leave`."""
    node = domain._node
    if node is None or domain._features.stack:
        return domain._chart.has_locks
    return node.has_locks


def _states_to_ask(domain: Machine, mode: Mode, target: Node) -> list[tree.Stay]:
    """The states with a `can_leave` that a change would leave or cover, outermost first."""
    stays: list[tree.Stay] = []
    if mode is CHANGE and domain._features.stack:
        tree.add_covered_stays(stays, domain, True)
    only_covers = mode is PUSH and type(domain._state) is not target.cls
    tree.add_top_stays(stays, domain, not only_covers, False, True)
    return stays


def all_agree(domain: Machine, mode: Mode, target: Node) -> bool:
    """Ask each state that the change would leave or cover, innermost first.

    If a hook changes state meanwhile, the question is out of date and the answer is no.
    """
    root = domain._root
    if domain._state is None or not _may_refuse(domain):
        return True
    unasked = _states_to_ask(domain, mode, target)
    since = root._changes
    if unasked:
        run_change(root, None, _ask_each, target, (unasked,), NO_KWARGS, None)
        if root._features.tracer is not None and unasked and root._changes == since:
            root._features.tracer.on_refusal(root, unasked[-1].node, target)
    return not unasked and root._changes == since


def _ask_each(root: Machine, target: Node, args: Args, kwargs: Kwargs, trigger: Trigger) -> None:
    """Take each state that agrees off the end of the list in `args`."""
    unasked: list[tree.Stay] = args[0]
    since = root._changes
    forget_target(root)
    while unasked and _ask(root, unasked[-1]) and root._changes == since:
        unasked.pop()


def _ask(root: Machine, stay: tree.Stay) -> bool:
    machine = stay.machine
    time = machine._ticks - machine._entered
    try:
        if stay.is_covered:
            # It sees its own frozen time, so a lock on time does not run out under the cover.
            set_locked(root, True)
            core.set_time(machine, stay.time)
        return bool(stay.state.can_leave(machine))
    except BaseException as error:
        collect(root, annotate(error, machine, stay.state, "can_leave"))
        return False
    finally:
        if stay.is_covered and not root._is_destroyed:
            core.set_time(machine, time)
            set_locked(root, False)
