"""The pushdown stack: covering a state with another, and uncovering it."""

from __future__ import annotations

from .._definition.chart import Node
from .._definition.hooks import name_of
from .._errors import TransitionLoopError
from .._features.visit import Args, Kwargs, Trigger, Visit
from .._recursion import MAX_NESTED_CHANGES
from . import core, tree
from .errors import label, usage_error
from .execution import collect
from .machine import Machine, class_of


def covered_step(domain: Machine, target: Node) -> Node | None:
    """The state on the way to `target` that is on the stack, and so cannot be put on top."""
    step = target.path[domain._chart.level]
    return step if tree.is_covered(domain, step.cls) else None


def machine_to_pop(machine: Machine) -> Machine:
    """The machine itself if it has a stack, or else the only one below it that has."""
    is_live = tree.is_live(machine)
    if is_live and machine._features.stack:
        return machine
    stacked = [each for each in tree.active_machines(machine) if each._features.stack]
    if is_live and len(stacked) == 1:
        return stacked[0]
    if stacked:
        problem = "cannot tell which state to pop. Call it on the machine that pushed."
    elif machine._state is None:
        problem = "cannot pop a state: it is not running. Call start() first."
    else:
        fix = "" if machine._parent is None else ", or fsm.parent.pop_state() to pop its parent"
        problem = (
            f"cannot pop {name_of(class_of(machine._state))}, the last state on its stack. "
            f"Pop only after a push_state, or use change_state{fix}."
        )
    raise usage_error(machine, problem)


def push(machine: Machine, target: Node, args: Args, kwargs: Kwargs, trigger: Trigger) -> None:
    """Pause the current state and all below it, cover it, and enter `target`."""
    if machine._node is not None:
        visit = machine._visit or core.own_visit(machine)
        if not _pause_branch(machine, visit):
            return  # an on_pause made a change of its own, and the later change wins
        chart = machine._chart
        if target.chart is not chart and (step := target.path[chart.level]).cls not in chart.nodes:
            problem = f"on_pause removed {step.traits.name}, which was being pushed."
            collect(machine._root, usage_error(machine, problem))
            return resume_branch(machine, visit)
        core.cover(machine, visit)
    core.activate(machine, target, args, kwargs, trigger)


def uncover(machine: Machine, target: Node, args: Args, kwargs: Kwargs, trigger: Trigger) -> None:
    """The second half of a pop."""
    if not machine._root._is_destroyed:
        visit = machine._features.stack[-1]
        core.activate(machine, target, args, kwargs, trigger, visit)
        resume_branch(machine, visit)


def _pause_branch(top: Machine, visit: Visit) -> bool:
    """Pause from the innermost state out. Return whether `visit` is still current."""
    # In rounds, since an on_pause may change to states that must then pause too.
    root, rounds = top._root, 0
    while rounds < MAX_NESTED_CHANGES:
        count = root._changes
        if top._children is not None:
            for machine in tree.active_machines(top)[:0:-1]:
                if machine._state is not None and tree.is_live(machine):
                    count += core.pause(machine, core.own_visit(machine))
                    if not core.is_current(top, visit):
                        return False
        count += core.pause(top, visit)
        if root._changes == count:
            return True
        if not core.is_current(top, visit):
            return False
        rounds += 1
    message = (
        f"{label(top)}: on_pause keeps changing to states that must pause in their turn. "
        "Make that change from on_resume."
    )
    collect(root, TransitionLoopError(message))
    pause_silently(top)
    return True


def pause_silently(top: Machine) -> None:
    """Count every state at and below it as paused, with no hook."""
    for machine in tree.active_machines(top):
        core.pause(machine, core.own_visit(machine), runs_hook=False)


def resume_branch(top: Machine, visit: Visit) -> None:
    """Resume from the outermost state in."""
    below = () if top._children is None else tree.active_machines(top)[1:]
    if top._visit is visit:  # unless an observer has destroyed it
        core.resume(top, visit)
    for machine in below:
        if machine._visit is not None and tree.is_live(machine):
            core.resume(machine, machine._visit)
    # A state that was covered inside its own on_enter has yet to start its script and children.
    if below or visit.unopened is not None:
        for machine in (*below[::-1], top):
            if machine._visit is not None and machine._visit.unopened is not None:
                core.open_visit(machine, machine._visit, None)
