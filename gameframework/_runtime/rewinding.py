"""What a rewind does to machines, besides giving their fields their old values."""

from __future__ import annotations

from functools import partial

from .._features.script import Script
from .._features.tracer import Tracer
from . import core, observers, scripts, tracing
from .assembly import cut_off, release
from .execution import begin_edit, mark_destroyed, mark_removed, run_locked
from .machine import NO_FEATURES, Host, Machine, Observer
from .pacing import gets_every_turn
from .tree import all_machines, stays_in

Tools = tuple[tuple[Observer, ...], Tracer | None]
"""What a debugger has attached to a tree or a host. It stays as it is through a rewind."""


def tools_of(source: Machine | Host) -> Tools:
    return observers.tool_observers(source), tracing.tracer_of(source)


def set_tools(source: Machine | Host, tools: Tools) -> None:
    observers.set_tool_observers(source, tools[0])
    tracing.set_tracer(source, tools[1])


def scripts_under_way(root: Machine) -> list[tuple[Machine, Script]]:
    """In the order that a stop would close them."""
    found: list[tuple[Machine, Script]] = []
    if root._features is not NO_FEATURES:  # a tree that has started a script has its own
        for machine in all_machines(root):
            for visit in (*machine._features.stack, machine._visit):
                script = None if visit is None else visit.script
                if script is not None and script.outcome() is None:
                    found.append((machine, script))
    if len(found) > 1:
        order = [(id(stay.machine), id(stay.state)) for stay in stays_in(root, covered=True)]
        found.sort(key=lambda each: -order.index((id(each[0]), id(each[1].state))))
    return found


def close_scripts(root: Machine) -> None:
    run_locked(root, partial(_close, scripts_under_way(root)))


def _close(under_way: list[tuple[Machine, Script]], root: Machine) -> None:
    for machine, script in under_way:
        scripts.close(root, machine, script)


def renew_post_notice(root: Machine) -> None:
    """Another thread's post may have been kept without its notice, which would wake the tree."""
    if root._is_parked and gets_every_turn(root):  # or it wakes for its next update
        root._host.notice_post(root)


def discard(root: Machine) -> None:
    """Destroy a tree that has no script under way, without calling a hook or an observer."""
    begin_edit(root, "be discarded")
    mark_destroyed(root)
    for machine in all_machines(root):
        core.forget_state(machine)
    root._host.forget(root)
    release(root)


def discard_children(children: list[Machine]) -> None:
    """The same, for child machines that their tree is about to lose."""
    for child in children:
        cut_off(child)
        mark_removed(child)
        core.forget_state(child)
    for child in children:
        child._release()
