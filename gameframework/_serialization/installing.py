"""Puts parsed data into a machine."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from .._definition.chart import Firing, Node
from .._features.fade import Fade
from .._features.visit import NO_KWARGS, Entry, Visit
from .._runtime import (
    assembly,
    carrying,
    core,
    cues,
    fading,
    inbox,
    pacing,
    pending,
    scripts,
    timers,
    transitions,
    tree,
)
from .._runtime.errors import annotate
from .._runtime.execution import collect, run_change
from .._runtime.lifecycle import stop_tree
from .._runtime.machine import NO_TARGET, Machine, Request
from .._runtime.stack import pause_silently
from .._runtime.tracing import report_restore
from .attributes import set_attributes
from .parsed import ParsedMachine, ParsedRequest, ParsedTree, ParsedVisit
from .resetting import remove_overrides, reset_attributes


def install(root: Machine, parsed: ParsedTree, slots: dict[str, Any] | None) -> None:
    """Stop the machine and rebuild it, visit by visit, in the order that they were entered.

    `slots` are the blackboard's. Without them this is a copy, for which no hook runs.
    """
    rebuild = partial(_rebuild, parsed, slots)
    run_change(root, stop_tree, rebuild, NO_TARGET, (), NO_KWARGS, None)


def _rebuild(parsed: ParsedTree, slots: dict[str, Any] | None, root: Machine, *_: object) -> None:
    if root._is_destroyed:
        return
    runs_hooks = slots is not None
    if slots is not None and (slots or root._blackboard is not None):
        assembly.blackboard_of(root)._replace_all(slots)
    has_run = root._changes > 0 or root._previous is not None  # a copy has only the second
    _install_settings(root, parsed.machine, runs_hooks, has_run)
    inbox.replace(root, parsed.posted)
    if _install_stack(root, parsed.machine, runs_hooks) and parsed.requests:
        _install_requests(root, parsed.requests)
    report_restore(root)
    for machine in tree.active_machines(root):
        _open(machine, runs_hooks)


def _install_requests(root: Machine, requests: list[ParsedRequest]) -> None:
    """An `on_restore` may have removed a target, or made a later request that replaces one."""
    later = root._features.requests
    for each in reversed(requests):
        if tree.can_reach(root, each.entry.target) and not root._is_destroyed:
            asked, domain = (tree.machine_of(root, it.default) for it in (each.asked, each.domain))
            if not any(other.concerns(asked) or other.concerns(domain) for other in later):
                entry = _with_trigger(root, each)
                pending.add(Request(asked, domain, entry, each.mode), is_oldest=True)


def _with_trigger(root: Machine, request: ParsedRequest) -> Entry:
    entry = request.entry
    if request.transition is None or not tree.can_reach(root, request.transition[0].source):
        return entry
    edge, event = request.transition
    firing = Firing(edge, event, tree.machine_of(root, edge.source))
    return Entry(entry.target, entry.args, entry.kwargs, firing)


def _factory_of(node: Node) -> Callable[[], object] | None:
    """None if the game may have made the state itself."""
    chart = node.chart
    factory = chart.factories[node.index]
    is_given = factory is node.cls and (chart.spec.blueprint is None or chart.is_edited)
    return None if is_given else factory


def _install_settings(
    machine: Machine, parsed: ParsedMachine, runs_hooks: bool, has_run: bool
) -> None:
    core.set_history(machine, parsed.history)
    core.set_previous(machine, parsed.previous and machine._states[parsed.previous.index])
    fading.set_fade_time(machine, parsed.fade_time)
    pacing.set_pace(machine, parsed.pace)
    carrying.set_carry_time(machine, parsed.carry_time)
    if parsed.timers is not None:
        parsed.timers.shift(-machine._ticks)
    timers.replace(machine, parsed.timers)
    for key, node in machine._chart.nodes_by_key.items():
        state, values = machine._states[node.index], parsed.attributes.get(node.cls, NO_KWARGS)
        if runs_hooks and not node.traits.has_save:  # a state with on_save looks after its own
            if has_run:
                reset_attributes(state, values, _factory_of(node), key in parsed.state_keys)
            else:
                remove_overrides(state, values)
        if runs_hooks and values:
            set_attributes(state, values)
        if node.has_regions:
            for slot, child in enumerate(tree.children_of(machine, node.cls)):
                _install_settings(child, parsed.child(node.cls, slot), runs_hooks, has_run)


def _install_stack(machine: Machine, parsed: ParsedMachine, runs_hooks: bool) -> bool:
    """Return False if a hook changed state, which leaves the rest of this data out of date."""
    is_whole = True
    for each in parsed.stack:
        saved = each if each.node.cls in machine._chart.nodes else _stand_in(machine, parsed, each)
        if saved is None:
            continue
        node = machine._chart.nodes[saved.node.cls]
        if machine._visit is not None:
            pause_silently(machine)
            core.cover(machine, machine._visit)
        visit = _make_visit(machine, node, saved)
        previous = machine._previous
        core.activate(machine, node, (), NO_KWARGS, None, visit)
        if machine._root._is_destroyed:
            return False
        core.set_previous(machine, previous)
        _install_fade(machine, parsed.fade if saved is parsed.stack[-1] else None)
        if runs_hooks:
            _call_on_restore(machine, visit.state, saved.saved)
        for slot, child in enumerate(tree.children_of(machine, saved.node.cls)):
            if core.is_current(machine, visit) and child._state is None:
                is_whole &= _install_stack(child, parsed.child(saved.node.cls, slot), runs_hooks)
        if not core.is_current(machine, visit):
            return False
    return is_whole


def _stand_in(machine: Machine, parsed: ParsedMachine, removed: ParsedVisit) -> ParsedVisit | None:
    """For a state that an `on_restore` has removed: the default, unless it would be there twice."""
    default = machine._chart.default
    taken = [*map(type, tree.stack_of(machine)), *[saved.node.cls for saved in parsed.stack]]
    return None if default.cls in taken else ParsedVisit(default, removed.time)


def _install_fade(machine: Machine, fade: Fade | None) -> None:
    if fade is not None:
        fade.shift(machine._ticks)
        for cls in fade.others.keys() - machine._chart.nodes.keys():  # an on_restore removed it
            fade.forget(cls)
    fading.set_fade(machine, fade)


def _make_visit(machine: Machine, node: Node, saved: ParsedVisit) -> Visit:
    unopened = None if node.is_simple else saved.unopened or Entry(node)
    visit = Visit(machine._states[node.index], unopened, saved.entered_with, saved.time)
    for transition, seconds in saved.delays.items() if saved.delays else ():
        transitions.set_delay(visit, transition, seconds)
    for transition in saved.fired:
        transitions.mark_fired(visit, transition)
    if node.has_cues:
        cues.follow(node, visit, saved.cues, saved.time)
    if saved.script is not None and node.traits.has_script:
        scripts.load_ended(visit, saved.script == "returned")
    return visit


def _call_on_restore(machine: Machine, state: Any, saved: object) -> None:
    root = machine._root
    try:
        state.on_restore(machine, saved)
    except BaseException as error:
        collect(root, annotate(error, machine, state, "on_restore"))


def _open(machine: Machine, runs_hooks: bool) -> None:
    """Restart its script, and start new regions. A copy leaves that to its first event or turn."""
    visit, node = machine._visit, machine._node
    if visit is None or node is None or node.is_simple:
        return
    if runs_hooks or not core.has_more_to_start(machine, node, visit):
        core.open_visit(machine, visit, None)
