"""Edits one machine while it runs, by giving it a tree of charts of its own.

An edit is compiled whole before it is installed, so one that is refused changes nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

import attrs

from ..._definition.chart import Chart, Node
from ..._definition.edges import compile_edits
from ..._definition.hooks import name_of
from ..._definition.spec import Spec, StateSpec
from ..._definition.state import FsmState
from ..._definition.transition import ANY, POP, Transition, declare, sources_in
from ..._errors import is_subclass, show
from .. import lookup, tree
from ..calls import LOCKED, check_unlocked, settle, wake
from ..extras import own_extras
from ..faults import Errors, blame, check_alive, label, refusal
from ..lanes import retune
from ..lifecycle import destroy_states
from .requests import withdraw

if TYPE_CHECKING:
    from ..fsm import Fsm


def add_transition(
    fsm: Fsm[Any], source: object, target: object, options: Mapping[str, Any]
) -> None:
    check_alive(fsm, "add a transition")
    who = label(fsm)
    _edit(fsm, fsm._chart.spec.with_transitions(declare(who, source, target, options), who))


def remove_transition(fsm: Fsm[Any], source: object, target: object) -> bool:
    check_alive(fsm, "remove a transition")
    chart = fsm._chart
    given = sources_in(source)
    sources = [ANY if each is ANY else chart.spec.own_state(each, label(fsm)) for each in given]
    targets = _targets(chart, POP if target is POP else lookup.require(fsm, target).cls)
    kept = tuple(
        each
        for each in chart.spec.transitions
        if each.source not in sources or _targets(chart, each.target) != targets
    )
    if len(kept) == len(chart.spec.transitions):
        return False
    _edit(fsm, attrs.evolve(chart.spec, transitions=kept))
    return True


def set_default(fsm: Fsm[Any], state: object) -> None:
    check_alive(fsm, "set its default state")
    spec = fsm._chart.spec
    _edit(fsm, attrs.evolve(spec, default=spec.own_state(state, label(fsm))))


def add_state(fsm: Fsm[Any], state: FsmState[Any]) -> None:
    check_alive(fsm, "add a state")
    cls, spec, root = type(state), fsm._chart.spec, fsm._root
    if not is_subclass(cls, FsmState):
        name = getattr(state, "__name__", "Idle") if is_subclass(state, FsmState) else "Idle"
        raise refusal(fsm, f"add_state got {show(state)}. Pass an instance, as in {name}().")
    if cls in fsm._chart.nodes:
        raise refusal(fsm, f"already has {name_of(cls)}. Remove it first, or make a subclass.")
    _edit(fsm, attrs.evolve(spec, states=(*spec.states, StateSpec(cls, cls))), added=state)
    depth, errors = root._depth, Errors()
    root._depth = depth | LOCKED
    try:
        state.on_init(fsm)
    except BaseException as error:
        errors.append(blame(error, fsm, state, "on_init"))
        if not root._is_destroyed:
            _drop(fsm, fsm._chart.nodes[cls])
    finally:
        settle(root, depth, errors)


def remove_state(fsm: Fsm[Any], state: object) -> None:
    check_alive(fsm, "remove a state")
    root, node = fsm._root, lookup.require(fsm, state)
    holder, name = tree.machine_of(root, node), node.traits.name
    check_unlocked(fsm, f"remove {name}")
    if any(type(each) is node.cls for each in tree.stack_of(holder)):
        raise refusal(
            fsm, f"cannot remove {name} while it is active or covered. Change state first."
        )
    if len(holder._states) == 1:
        raise refusal(fsm, f"cannot remove {name}, the only state. Add another first.")
    states = tree.branch_of(holder, holder._states[node.index])
    children = tree.children_of(holder, node.cls)
    machines = [machine for child in children for machine in tree.all_machines(child)]
    _drop(holder, node)
    for machine in machines:
        _cut_off(machine)
    depth, errors = root._depth, Errors()
    root._depth = depth | LOCKED
    try:
        destroy_states(states, errors)
        for machine in machines:
            machine._release()
    finally:
        settle(root, depth, errors)


def _cut_off(child: Fsm[Any]) -> None:
    """Make a removed state's child a destroyed machine of its own, as the tree has lost it."""
    child._name, child._blackboard = child._root._name, child.blackboard
    child._root, child._is_destroyed = child, True


def _drop(holder: Fsm[Any], node: Node) -> None:
    """Take out a state, and every transition in the tree that leaves it or leads into it."""
    spec = holder._chart.spec
    states = tuple(each for each in spec.states if each.cls is not node.cls)
    default = states[0].cls if spec.default is node.cls else spec.default

    def survives(chart: Chart, transition: Transition) -> bool:
        if chart is node.chart and transition.source is node.cls:
            return False
        targets = _targets(chart, transition.target)
        return not targets or not all(node in target.path for target in targets)

    _edit(holder, attrs.evolve(spec, states=states, default=default), keep=survives)
    if holder._extras.fade is not None:
        holder._extras.fade.others.pop(node.cls, None)
    for request in holder._root._extras.requests:
        steps = request.route.target.path[node.chart.level :][:1]
        if steps and steps[0].cls is node.cls and steps[0].chart.address == node.chart.address:
            withdraw(request)


def _targets(chart: Chart, target: object) -> list[Node]:
    return chart.candidates(target)[1] if isinstance(target, type) else []


def _edit(
    fsm: Fsm[Any],
    spec: Spec,
    *,
    added: FsmState[Any] | None = None,
    keep: Callable[[Chart, Transition], bool] = lambda chart, transition: True,
) -> None:
    chart = compile_edits(_rewrite(fsm._root._chart, fsm._chart, spec, keep), label(fsm))
    claim(fsm._root, chart)
    wake(fsm._root)
    if added is not None:
        fsm._states += (added,)
    _install(fsm._root, chart)


def _rewrite(
    chart: Chart, edited: Chart, spec: Spec, keep: Callable[[Chart, Transition], bool]
) -> Spec:
    """The description at and below `chart`, with `spec` in the place of `edited`."""
    source = spec if chart is edited else chart.spec
    states = list(source.states)
    for at, each in enumerate(states):
        if each.regions:
            regions = (_rewrite(it, edited, spec, keep) for it in chart.nodes[each.cls].regions)
            states[at] = attrs.evolve(each, regions=tuple(regions))
    transitions = [each for each in source.transitions if keep(chart, each)]
    return attrs.evolve(source, states=tuple(states), transitions=tuple(transitions))


def claim(root: Fsm[Any], chart: Chart) -> None:
    """Have an edited chart drop its guards when the machine lets go of its owner."""
    extras = own_extras(root)
    if extras.own_charts is None:
        extras.own_charts = WeakSet()
    extras.own_charts.add(chart)


def _install(fsm: Fsm[Any], chart: Chart) -> None:
    extras = fsm._extras
    fsm._chart = chart
    fsm._states = tuple(state for state in fsm._states if type(state) in chart.nodes)
    if fsm._node is not None:
        fsm._node = chart.nodes[fsm._node.cls]
    if extras.history is not None and extras.history.target.cls not in chart.nodes:
        extras.history = None
    if extras.children is not None:
        extras.children = {cls: each for cls, each in extras.children.items() if cls in chart.nodes}
        for cls, children in extras.children.items():
            for child, region in zip(children, chart.nodes[cls].regions, strict=True):
                _install(child, region)
    retune(fsm)
