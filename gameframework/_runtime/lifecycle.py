"""A machine's life: initialised, started, stopped and destroyed."""

from __future__ import annotations

from typing import Any, Final

from .._definition.chart import Node
from .._definition.hooks import name_of
from .._features.visit import NO_KWARGS, SHUTDOWN, Args, Kwargs, Trigger
from . import core, inbox, lookup, timers, tree
from .errors import annotate, check_is_root, check_unlocked, usage_error
from .execution import clear_queue, collect, mark_destroyed, run_change, run_locked
from .machine import NO_FEATURES, Machine, class_of

# For each tree that is being initialised, the states that are yet to get their on_init.
_awaiting_init: Final[dict[Machine, list[tuple[Machine, Any]]]] = {}


def initialise(root: Machine) -> None:
    """Run every `on_init`. If one raises, destroy the states before it, and the machine."""
    try:
        run_locked(root, _initialise)
    finally:
        _awaiting_init.pop(root, None)


def being_initialised(manager: object) -> list[Machine]:
    return [root for root in list(_awaiting_init) if root._manager is manager]


def _initialise(root: Machine) -> None:
    _awaiting_init[root] = waiting = tree.all_states(root)[::-1]
    while waiting and not root._is_destroyed:
        machine, state = waiting.pop()
        if not call_on_init(machine, state):
            waiting.append((machine, state))
            _tear_down(root)


def call_on_init(machine: Machine, state: Any) -> bool:
    """Return False if the hook raises. Its error is collected."""
    root = machine._root
    try:
        state.on_init(machine)
    except BaseException as error:
        collect(root, annotate(error, machine, state, "on_init"))
        return False
    return True


def expect_init(root: Machine, states: list[tuple[Machine, Any]]) -> None:
    """Say that a running tree has gained states. `initialise_added` must follow."""
    _awaiting_init.setdefault(root, [])[:0] = states[::-1]


def initialise_added(root: Machine) -> None:
    """Run their `on_init`. The tree keeps a state whose hook raises."""
    try:
        if not root._is_destroyed:
            run_locked(root, _initialise_added)
    finally:
        _awaiting_init.pop(root, None)


def _initialise_added(root: Machine) -> None:
    waiting = _awaiting_init.get(root, [])
    while waiting and not root._is_destroyed:
        call_on_init(*waiting.pop())


def start(root: Machine, state: object, args: Args, kwargs: Kwargs) -> None:
    check_is_root(root, "start")
    check_unlocked(root, "start")
    if root._state is not None:
        raise usage_error(
            root,
            f"cannot start: it is already running, in {name_of(class_of(root._state))}. "
            "Use change_state, or stop() it first.",
        )
    target = root._chart.default if state is None else lookup.require(root, state)
    lookup.check_entry(root, target, args, kwargs)
    start_in(root, target, args, kwargs)


def start_in(root: Machine, target: Node, args: Args, kwargs: Kwargs) -> None:
    """Make a start that has been checked."""
    if root._inbox is not None:  # another thread's post may have crossed with the stop
        inbox.replace(root, None)
    run_change(root, None, core.activate, target, args, kwargs, None)


def stop(root: Machine) -> None:
    check_is_root(root, "stop")
    check_unlocked(root, "stop")
    run_locked(root, stop_tree)


def stop_tree(root: Machine, trigger: Trigger = None) -> None:
    """Leave every state, and drop the timers and the events that wait."""
    core.stop(root, SHUTDOWN)
    if root._inbox is not None:
        inbox.replace(root, None)
    if root._features is not NO_FEATURES:
        clear_queue(root)
        timers.replace(root, None)


def reset(root: Machine) -> None:
    check_is_root(root, "reset")
    check_unlocked(root, "reset")
    target = root._chart.default
    lookup.check_entry(root, target, (), NO_KWARGS)
    run_change(root, _stop_and_forget, core.activate, target, (), NO_KWARGS, None)


def _stop_and_forget(root: Machine, trigger: Trigger) -> None:
    stop_tree(root)
    for machine in tree.all_machines(root):
        core.set_history(machine, None)


def destroy(root: Machine) -> None:
    if not root._is_destroyed:
        run_locked(root, _tear_down)


def _tear_down(root: Machine) -> None:
    if root._is_destroyed:
        return
    state, time = root._state, root._ticks - root._entered
    mark_destroyed(root)
    try:
        stop_tree(root)
        if root._chart.has_destroy:
            # As in C#, on_destroy sees the last state as current, and the machine in its manager.
            core.show_as_current(root, state, time)
            destroy_states(root, tree.all_states(root))
    finally:
        if root._state is not None:
            core.show_as_current(root, None, 0)
        root._host.forget(root)


def _without(
    states: list[tuple[Machine, Any]], others: list[tuple[Machine, Any]]
) -> list[tuple[Machine, Any]]:
    left_out = {(id(machine), id(state)) for machine, state in others}
    return [pair for pair in states if (id(pair[0]), id(pair[1])) not in left_out]


def destroy_states(root: Machine, states: list[tuple[Machine, Any]]) -> None:
    """A state that is yet to get its `on_init` gets neither hook."""
    if waiting := _awaiting_init.get(root):
        states, waiting[:] = _without(states, waiting), _without(waiting, states)
    for machine, state in states:
        try:
            state.on_destroy(machine)
        except BaseException as error:
            collect(root, annotate(error, machine, state, "on_destroy"))
