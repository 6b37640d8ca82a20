"""Activates and deactivates states. Every change of state is made of these two steps.

Any hook may change state, destroy the machine or raise. So each step of leaving is marked done
before it runs: a `destroy` in the middle then runs the rest at once, and none runs twice.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from .._definition.callables import check_function, check_runs_at_once
from .._definition.chart import Firing, Node
from .._definition.signatures import takes
from .._features.visit import NO_KWARGS, SHUTDOWN, Args, Entry, Kwargs, Trigger, Visit
from .._native import Ticks
from . import fading, pending, scripts, timers
from .errors import annotate, annotate_action, annotate_entry, check_alive, label, usage_error
from .execution import collect, set_locked
from .machine import NO_FEATURES, Machine, class_of, own_features
from .observers import notify
from .tree import all_machines, children_of, is_live

_BETWEEN_VISITS: Final = 1 << 60
"""A machine's epoch while observers hear of its change."""


def activate(
    machine: Machine,
    target: Node,
    args: Args,
    kwargs: Kwargs,
    trigger: Trigger,
    visit: Visit | None = None,
) -> None:
    """Make current this machine's state on the way to `target`, which may lie deeper.

    A new visit gets `on_enter`, and then its script and children start. A `visit` that is given,
    from the stack or from a save, goes on where it was, and the caller runs its hook.
    """
    root = machine._root
    source: object = machine._state
    if root._is_destroyed:
        return
    if root._features.observers is not None or root._host.observers is not None:
        machine._epoch = _BETWEEN_VISITS
        step = target.path[machine._chart.level]
        notify(machine, None if source is None else type(source), step.cls, trigger)
        if root._is_destroyed:
            return
    if trigger is not None and trigger.machine is not None:
        machine._epoch = _BETWEEN_VISITS
        _run_action(root, trigger)
        if root._is_destroyed:
            return
    node = target
    chart = machine._chart
    if node.chart is not chart:  # it lies deeper, or a hook has edited the machine
        node = chart.nodes[target.path[chart.level].cls]
    state, is_new = machine._states[node.index], visit is None
    if visit is not None:
        _take_up(machine, visit)
    else:
        if node.needs_visit or node is not target:
            entry = Entry(target, args, kwargs, trigger)
            if target.chart.level != chart.level:
                args, kwargs = (), NO_KWARGS
            keeps_arguments = chart.keeps_history and (args or kwargs)
            arguments = Entry(node, args, kwargs) if keeps_arguments else None
            machine._visit = visit = Visit(state, None if node.is_simple else entry, arguments)
        machine._entered = machine._ticks
    # No call comes between these, so Ctrl-C cannot leave a state half current.
    machine._node = node
    machine._state = state
    machine._previous = source
    machine._epoch = root._changes = root._changes + 1
    if (chart.has_fades or machine._features.may_fade) and source is not None:
        fading.begin(machine, type(source))
    if not is_new:
        return
    try:
        if not (args or kwargs):
            state.on_enter(machine)
        elif len(args) == 1 and not kwargs:  # much quicker than unpacking
            state.on_enter(machine, args[0])
        elif not args:
            state.on_enter(machine, **kwargs)
        else:
            state.on_enter(machine, *args, **kwargs)
    except BaseException as error:
        collect(root, annotate_entry(error, machine, state))
    if visit is not None:
        if node.immediate_edges and is_current(machine, visit):
            machine._try_immediate_transitions()
        open_visit(machine, visit, None)


def _run_action(root: Machine, firing: Firing) -> None:
    """Now that the change is certain, start the transition's cooldown and call its action."""
    machine, firing.machine = firing.machine, None
    edge = firing.edge
    if edge.cooldown is not None:
        timers.start(root, edge.cooldown, edge.cooldown.seconds)
    action = edge.transition.action
    if action is not None:
        set_locked(root, True)
        try:
            action(machine) if edge.is_polled else action(machine, firing.event)
        except BaseException as error:
            collect(root, annotate_action(error, machine, edge))
        set_locked(root, False)


def deactivate(machine: Machine, trigger: Trigger, keeps_stack: bool = False) -> None:
    """Leave the current state and, unless `keeps_stack`, those that it covers.

    Its children stop and its script closes; then come `on_leave` and the callbacks. The state
    stays in `_state`, as the source of the change, until `activate` or `stop` replaces it.
    """
    root = machine._root
    state = machine._state
    if root._features.has_requests and not keeps_stack:
        pending.drop(machine)
    if machine._visit is not None:
        _close_visit(machine, trigger)
    if machine._node is not None:
        machine._node = None
        try:
            state.on_leave(machine, trigger is SHUTDOWN)
        except BaseException as error:
            collect(root, annotate(error, machine, state, "on_leave"))
    if machine._visit is not None:
        if machine._visit.callbacks:
            _run_callbacks(machine, machine._visit)
        machine._visit = None
    if machine._features is not NO_FEATURES and not keeps_stack and machine._features.stack:
        _deactivate_covered(machine, trigger)


def deactivate_top(machine: Machine, trigger: Trigger) -> None:
    deactivate(machine, trigger, True)


def stop(machine: Machine, trigger: Trigger) -> None:
    """Leave the current state for none."""
    state = machine._state
    if state is None:
        return
    if machine._chart.has_history:
        _record_history(machine, machine._chart.has_deep_history)
    deactivate(machine, trigger)
    features = machine._features
    if features is not NO_FEATURES:
        if features.fade is not None:
            fading.set_fade(machine, None)
        if features.pace is not None:
            features.pace.start_over()
    if machine._state is not None:
        root = machine._root
        machine._previous = state
        machine._state = None
        machine._entered = machine._ticks
        machine._epoch = root._changes = root._changes + 1
        if root._features.observers is not None or root._host.observers is not None:
            notify(machine, class_of(state), None, trigger)


def open_visit(machine: Machine, visit: Visit, chosen: Entry | None) -> None:
    """Start the script, then the children not yet running, for as long as the visit lasts.

    With `chosen`, a hook has changed to a state of such a child: start no further than that one.
    """
    node = machine._node
    if node is None or not is_current(machine, visit):
        return
    if node.traits.has_script and visit.script is None and chosen is None:
        scripts.start(machine, visit)
    for child in children_of(machine, node.cls):
        entry = visit.unopened
        if entry is None or not is_current(machine, visit):
            return
        if chosen is not None and _leads_through(chosen.target, child):
            return _start_child(child, chosen)
        _start_child(child, entry)
    if is_current(machine, visit):
        visit.unopened = None


def has_more_to_start(machine: Machine, node: Node, visit: Visit) -> bool:
    """Whether a visit to `node` has a script or a child that is yet to start."""
    if node.traits.has_script and visit.script is None:
        return True
    return any(child._state is None for child in children_of(machine, node.cls))


def _start_child(child: Machine, entry: Entry) -> None:
    """Enter the state on the way to the entry's target, or else its last or its default one."""
    if child._state is not None:
        return
    last = child._features.history
    if last is not None and not child._chart.has_history:
        set_history(child, None)  # a deep history above left it, for one use
    if entry.target.chart.level > 0 and _leads_through(entry.target, child):
        activate(child, entry.target, entry.args, entry.kwargs, entry.trigger)
    elif last is None:
        activate(child, child._chart.default, (), NO_KWARGS, entry.trigger)
    else:
        activate(child, last.target, last.args, last.kwargs, entry.trigger)
    if last is not None and child._chart.has_deep_history:
        _forget_unused_history(child)


def _forget_unused_history(child: Machine) -> None:
    """The levels below a deep history resume with it, but not when entered later from within."""
    # If a hook has left or covered it on the way in, they are yet to resume.
    if child._state is not None and is_live(child) and not child._features.stack:
        for each in all_machines(child):
            if not each._chart.has_history:
                set_history(each, None)


def _leads_through(target: Node, child: Machine) -> bool:
    chart = child._chart
    if target.chart.level < chart.level:
        return False
    step = target.path[chart.level]
    return step.chart.slot == chart.slot and step.cls in chart.nodes  # an edit may have removed it


def is_current(machine: Machine, visit: Visit) -> bool:
    return machine._visit is visit and (machine._parent is None or is_live(machine))


def _close_visit(machine: Machine, trigger: Trigger) -> None:
    node = machine._node
    if node is not None and node.has_regions:
        for child in children_of(machine, node.cls)[::-1]:
            stop(child, trigger)
    visit = machine._visit
    if visit is not None and visit.script is not None:
        scripts.close(machine._root, machine, visit.script)


def _run_callbacks(machine: Machine, visit: Visit) -> None:
    while visit.callbacks:
        callback, visit.callbacks = visit.callbacks[-1], visit.callbacks[:-1]
        try:
            callback()
        except BaseException as error:
            collect(machine._root, annotate(error, machine, visit.state, "call_on_leave"))


def own_visit(machine: Machine) -> Visit:
    visit = machine._visit
    if visit is None:
        machine._visit = visit = Visit(machine._state)
    return visit


def call_on_leave(machine: Machine, callback: Callable[[], object]) -> None:
    check_alive(machine, "call_on_leave")
    if machine._state is None or machine._epoch == _BETWEEN_VISITS:
        raise usage_error(machine, "there is no state to leave. Use call_on_leave in on_enter.")
    # A full check of its signature would cost more than a change.
    if not (callable(callback) and takes(callback, 0, True)):
        check_function(callback, (), f"{label(machine)}: the callback of call_on_leave")
    check_runs_at_once(callback, "The callback of call_on_leave", "Give a plain function.")
    own_visit(machine).callbacks += (callback,)


# The stack. `stack` decides the order of these steps.


def pause(machine: Machine, visit: Visit, runs_hook: bool = True) -> int:
    """Pause the current visit unless it is paused. Return how many changes that counts as."""
    if visit.is_paused:
        return 0
    root = machine._root
    visit.is_paused = True
    visit.active_since = machine._epoch
    machine._epoch = root._changes = root._changes + 1
    if runs_hook:
        state = visit.state
        try:
            state.on_pause(machine)
        except BaseException as error:
            collect(root, annotate(error, machine, state, "on_pause"))
    return 1


def resume(machine: Machine, visit: Visit) -> None:
    if visit.is_paused:
        root = machine._root
        visit.is_paused = False
        try:
            visit.state.on_resume(machine)
        except BaseException as error:
            collect(root, annotate(error, machine, visit.state, "on_resume"))


def cover(machine: Machine, visit: Visit) -> None:
    """Move the current visit onto the stack. Another must be activated at once."""
    visit.time = machine._ticks - machine._entered
    own_features(machine).stack += (visit,)
    machine._visit = machine._node = None


def _take_up(machine: Machine, visit: Visit) -> None:
    features = machine._features
    if features.stack and features.stack[-1] is visit:
        features.stack = features.stack[:-1]
    machine._visit = visit
    machine._entered = machine._ticks - visit.time


def _deactivate_covered(machine: Machine, trigger: Trigger) -> None:
    top = machine._state
    while machine._features.stack:
        # Its hooks see it as current, but it is not resumed and observers hear nothing of it.
        visit = machine._features.stack[-1]
        _take_up(machine, visit)
        machine._state, machine._node = visit.state, machine._chart.nodes[class_of(visit.state)]
        deactivate(machine, trigger, True)
        if machine._state is not None:
            machine._state = top


# What other modules need changed in the fields that this one owns.


def _record_history(machine: Machine, is_deep: bool) -> None:
    # The bottom of the stack, since what was pushed on it was only an interruption.
    stack = machine._features.stack
    visit = stack[0] if stack else machine._visit
    cls = class_of(machine._state if visit is None else visit.state)
    node, entry = machine._chart.nodes[cls], None if visit is None else visit.arguments
    if entry is None and 0 not in node.accepted_calls:
        return set_history(machine, None)  # it was entered under older code, which kept none
    set_history(machine, entry or Entry(node))
    if is_deep:
        for child in children_of(machine, cls):
            if child._state is not None:
                _record_history(child, True)


def set_history(machine: Machine, history: Entry | None) -> None:
    if history is not machine._features.history:
        own_features(machine).history = history


def set_entries(visit: Visit, unopened: Entry | None, arguments: Entry | None) -> None:
    visit.unopened, visit.arguments = unopened, arguments


def set_previous(machine: Machine, state: Any) -> None:
    machine._previous = state


def set_time(machine: Machine, ticks: Ticks) -> None:
    machine._entered = machine._ticks - ticks


def show_as_current(machine: Machine, state: Any, ticks: Ticks) -> None:
    """Have `current_state` and its time read so, on a machine that has stopped."""
    machine._state = state
    set_time(machine, ticks)


def forget_state(machine: Machine) -> None:
    """Be in no state, without leaving one."""
    machine._node = machine._visit = None
    show_as_current(machine, None, 0)


def follow_chart(machine: Machine) -> None:
    """Find the current state in the chart that an edit has just given the machine."""
    nodes, history = machine._chart.nodes, machine._features.history
    if machine._node is not None:
        machine._node = nodes[class_of(machine._state)]
    for visit in (*machine._features.stack, machine._visit):
        if visit is not None and visit.script is not None and visit.script.outcome() is None:
            # So that it gets to its end, even if a reload has taken on_run away.
            nodes[class_of(visit.state)].has_script = True
    if history is not None and history.target.cls not in nodes:
        set_history(machine, None)
