"""Checks a call that changes state, and chooses the two steps that `run_change` takes for it."""

from __future__ import annotations

from typing import Any, Final

from .._definition.chart import Node
from .._definition.transition import CHANGE, PUSH, Mode
from .._features.visit import NO_KWARGS, Args, Entry, Kwargs, Trigger
from . import core, lookup, stack, tree
from .errors import check_unlocked, usage_error
from .execution import run_change
from .machine import NO_TARGET, Machine

# Compiled code looks an imported name, or a function used as a value, up at each use unless Final.
_CHANGE: Final = CHANGE
_PUSH: Final = PUSH
ACTIVATE: Final = core.activate
DEACTIVATE: Final = core.deactivate
_deactivate_top: Final = core.deactivate_top
_push: Final = stack.push
_uncover: Final = stack.uncover


def resolve(machine: Machine, state: Any, args: Args, kwargs: Kwargs) -> tuple[Machine, Node]:
    """Check a call that asks for a change. Return the machine that must change, and the target."""
    root = machine._root
    if root._is_locked or root._state is None:
        check_unlocked(machine, "change state")
        name = lookup.require(machine, state).traits.name
        raise usage_error(
            machine, f"cannot change to {name}: it is not running. Call start() first."
        )
    target = machine._chart.nodes.get(state) if type(state) is type else None
    if target is None:
        target = lookup.require(machine, state)
    return lookup.check_entry(machine, target, args, kwargs), target


def call(machine: Machine, state: object, args: Args, kwargs: Kwargs, mode: Mode) -> None:
    """`change_state`, `push_state` and `replace_state`."""
    domain, target = resolve(machine, state, args, kwargs)
    if (
        mode is not _CHANGE
        and domain._features.stack
        and (step := stack.covered_step(domain, target))
    ):
        raise usage_error(
            machine,
            f"cannot put {target.traits.name} on top: {step.traits.name} is already on the "
            "stack, covered. Pop back to it, or use change_state.",
        )
    change(domain, target, args, kwargs, None, mode)


def change(
    domain: Machine, target: Node, args: Args, kwargs: Kwargs, trigger: Trigger, mode: Mode
) -> None:
    """Make a change that has been checked."""
    if domain._state is None and domain._parent is not None:
        run_change(domain, None, _start_early, target, args, kwargs, trigger)
    elif mode is _CHANGE:
        run_change(domain, DEACTIVATE, ACTIVATE, target, args, kwargs, trigger)
    elif mode is _PUSH and type(domain._state) is not target.cls:
        run_change(domain, None, _push, target, args, kwargs, trigger)
    else:
        run_change(domain, _deactivate_top, ACTIVATE, target, args, kwargs, trigger)


def pop(machine: Machine, trigger: Trigger) -> None:
    root = machine._root
    if root._is_locked or root._is_destroyed:
        check_unlocked(machine, "pop a state")
    domain = root if machine is root and root._features.stack else stack.machine_to_pop(machine)
    target = domain._chart.nodes[type(domain._features.stack[-1].state)]
    run_change(domain, _deactivate_top, _uncover, target, (), NO_KWARGS, trigger)


def _start_early(
    child: Machine, target: Node, args: Args, kwargs: Kwargs, trigger: Trigger
) -> None:
    """A parent's `on_enter` or script has chosen the first state of one of its children."""
    parent = child._parent
    if parent is not None and parent._visit is not None:
        core.open_visit(parent, parent._visit, Entry(target, args, kwargs, trigger))


def catch_up(machine: Machine) -> None:
    """Start or resume what a visit was left without.

    A copy can run no hook when it is made, and Ctrl-C can cut a change short.
    """
    run_change(machine, None, _catch_up, NO_TARGET, (), NO_KWARGS, None)


def _catch_up(machine: Machine, target: Node, args: Args, kwargs: Kwargs, trigger: Trigger) -> None:
    visit = machine._visit
    if visit is not None and visit.is_paused:
        stack.resume_branch(machine, visit)
    elif visit is not None:
        core.open_visit(machine, visit, None)


def next_state(machine: Machine) -> Node | None:
    """The target of the change under way, for the hooks that run before it is entered."""
    root, visit = machine._root, machine._visit
    target = root._target
    if target is None or target is NO_TARGET or root._is_destroyed:
        return None
    if root._is_locked or (visit is not None and visit.is_paused and tree.is_live(machine)):
        return target
    entry = None if visit is None or visit.script is not None else visit.unopened
    if entry is None or entry.target.chart.level == machine._chart.level:
        return None
    return None if tree.is_active(root, entry.target) else entry.target
