"""Edits one machine while it runs, by giving it a tree of charts of its own.

An edit is compiled whole before it is installed, so one that is refused changes nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import attrs

from .._definition.chart import Chart, Node
from .._definition.edges import compile_edits, targets_of, without_transitions
from .._definition.hooks import name_of
from .._definition.spec import Spec, StateSpec
from .._definition.state import FsmState
from .._definition.transition import POP, Transition, declare
from .._errors import is_subclass, show
from . import assembly, core, lookup, pending, tree
from .errors import check_unlocked, label, usage_error
from .execution import begin_edit, mark_removed, run_locked
from .lifecycle import call_on_init, destroy_states
from .machine import Machine, class_of


def add_transition(
    machine: Machine, source: object, target: object, options: Mapping[str, Any]
) -> None:
    begin_edit(machine, "add a transition")
    who = label(machine)
    _edit(machine, machine._chart.spec.with_transitions(declare(who, source, target, options), who))


def remove_transition(machine: Machine, source: object, target: object) -> bool:
    begin_edit(machine, "remove a transition")
    chart = machine._chart
    cls = POP if target is POP else lookup.require(machine, target).cls
    kept = without_transitions(chart, source, cls, label(machine))
    if len(kept) == len(chart.spec.transitions):
        return False
    _edit(machine, attrs.evolve(chart.spec, transitions=kept))
    return True


def set_default(machine: Machine, state: object) -> None:
    begin_edit(machine, "set its default state")
    spec = machine._chart.spec
    _edit(machine, attrs.evolve(spec, default=spec.own_state(state, label(machine))))


def add_state(machine: Machine, state: Any) -> None:
    begin_edit(machine, "add a state")
    cls, spec = class_of(state), machine._chart.spec
    if not is_subclass(cls, FsmState):
        name = getattr(state, "__name__", "Idle") if is_subclass(state, FsmState) else "Idle"
        raise usage_error(
            machine, f"add_state got {show(state)}. Pass an instance, as in {name}()."
        )
    if cls in machine._chart.nodes:
        raise usage_error(
            machine, f"already has {name_of(cls)}. Remove it first, or make a subclass."
        )
    _edit(machine, attrs.evolve(spec, states=(*spec.states, StateSpec(cls, cls))), added=state)
    run_locked(machine, partial(_initialise, state))


def _initialise(state: Any, machine: Machine) -> None:
    if not call_on_init(machine, state) and not machine._root._is_destroyed:
        _drop(machine, machine._chart.nodes[class_of(state)])


def remove_state(machine: Machine, state: object) -> None:
    begin_edit(machine, "remove a state")
    root, node = machine._root, lookup.require(machine, state)
    holder, name = tree.machine_of(root, node), node.traits.name
    check_unlocked(machine, f"remove {name}")
    if any(type(each) is node.cls for each in tree.stack_of(holder)):
        raise usage_error(
            machine, f"cannot remove {name} while it is active or covered. Change state first."
        )
    if len(holder._states) == 1:
        raise usage_error(machine, f"cannot remove {name}, the only state. Add another first.")
    states = tree.branch_of(holder, holder._states[node.index])
    children = tree.children_of(holder, node.cls)
    removed = [each for child in children for each in tree.all_machines(child)]
    _drop(holder, node)
    destroy_removed(root, states, removed)


def destroy_removed(
    root: Machine, states: list[tuple[Machine, Any]], removed: list[Machine]
) -> None:
    """Destroy the states and child machines that a tree no longer has."""
    for each in removed:
        assembly.cut_off(each)
        mark_removed(each)
    run_locked(root, partial(_destroy, states, removed))


def _destroy(states: list[tuple[Machine, Any]], removed: list[Machine], root: Machine) -> None:
    destroy_states(root, states)
    for machine in removed:
        machine._release()


def _drop(holder: Machine, node: Node) -> None:
    """Take out a state, and every transition in the tree that leaves it or leads into it."""
    spec = holder._chart.spec
    states = tuple(each for each in spec.states if each.cls is not node.cls)
    default = states[0].cls if spec.default is node.cls else spec.default

    def survives(chart: Chart, transition: Transition) -> bool:
        if chart is node.chart and transition.source is node.cls:
            return False
        targets = targets_of(chart, transition.target)
        return not targets or not all(node in target.path for target in targets)

    _edit(holder, attrs.evolve(spec, states=states, default=default), keep=survives)
    if holder._features.fade is not None:
        holder._features.fade.forget(node.cls)
    for request in holder._root._features.requests:
        steps = request.entry.target.path[node.chart.level :][:1]
        if steps and steps[0].cls is node.cls and steps[0].chart.address == node.chart.address:
            pending.withdraw(request)


def _edit(
    machine: Machine,
    spec: Spec,
    *,
    added: Any = None,
    keep: Callable[[Chart, Transition], bool] = lambda chart, transition: True,
) -> None:
    chart = compile_edits(
        _rewrite(machine._root._chart, machine._chart, spec, keep), label(machine)
    )
    assembly.claim_chart(machine._root, chart)
    if added is not None:
        assembly.set_chart(machine, machine._chart, (*machine._states, added))
    _install(machine._root, chart)


def _rewrite(
    chart: Chart, edited: Chart, spec: Spec, keep: Callable[[Chart, Transition], bool]
) -> Spec:
    """The description at and below `chart`, with `spec` in the place of `edited`."""
    source = spec if chart is edited else chart.spec
    states = list(source.states)
    for at, each in enumerate(states):
        if each.regions:
            regions = [_rewrite(it, edited, spec, keep) for it in chart.nodes[each.cls].regions]
            states[at] = attrs.evolve(each, regions=tuple(regions))
    transitions = [each for each in source.transitions if keep(chart, each)]
    return attrs.evolve(source, states=tuple(states), transitions=tuple(transitions))


def _install(machine: Machine, chart: Chart) -> None:
    states = tuple([state for state in machine._states if class_of(state) in chart.nodes])
    by_state = {
        cls: tree.children_of(machine, cls) for cls, node in chart.nodes.items() if node.regions
    }
    assembly.set_chart(machine, chart, states)
    assembly.set_children(machine, by_state)
    core.follow_chart(machine)
    for cls, children in by_state.items():
        for child, region in zip(children, chart.nodes[cls].regions, strict=True):
            _install(child, region)
