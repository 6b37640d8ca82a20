"""Begins a machine's cross-fades, tells its states their weights, and reads them."""

from __future__ import annotations

from .._definition.chart import Node
from .._errors import raise_collected
from .._features.fade import Fade
from .._features.state_status import StateStatus
from .._native import Ticks
from . import clocks, tree
from .errors import annotate
from .machine import Machine, class_of, own_features


def fade_time_of(machine: Machine) -> float:
    own = machine._features.fade_time
    return machine._chart.spec.fade_time if own is None else own


def set_fade_time(machine: Machine, seconds: float | None) -> None:
    if seconds != machine._features.fade_time:
        features = own_features(machine)
        features.fade_time, features.may_fade = seconds, True


def set_fade(machine: Machine, fade: Fade | None) -> None:
    if fade is not machine._features.fade:
        features = own_features(machine)
        features.fade, features.may_fade = fade, True


def begin(machine: Machine, source: type) -> None:
    """Start to blend from the present weights to the state that has just become current."""
    duration = machine._chart.nodes[source].traits.fade_out_time
    if duration is None:
        duration = fade_time_of(machine)
    fade, target = machine._features.fade, class_of(machine._state)
    if (fade is None and not duration) or (source is target and progress_of(machine) is None):
        return
    others: dict[type, float] = {source: 1.0} if fade is None else fade.weights(machine._ticks)
    others.pop(target, None)
    set_fade(machine, Fade(target, others, duration, machine._ticks))


def advance(machine: Machine, fade: Fade, ticks: Ticks) -> bool:
    """Before the clock moves on by `ticks`. Return False if an `on_fade` changed state."""
    if fade.time_left(machine._ticks) <= ticks:
        set_fade(machine, None)
    if not machine._chart.has_fade_hooks:
        return True
    epoch = machine._epoch
    fade.shift(-ticks)  # the hooks see this frame's weights, and the last frame's time in state
    _call_hooks(machine, fade)
    if machine._epoch != epoch:
        return False
    fade.shift(ticks)
    return True


def _call_hooks(machine: Machine, fade: Fade) -> None:
    """Tell every state in the blend its weight, even if one raises."""
    weights = fade.weights(machine._ticks)
    for cls, weight in list(fade.others.items()):
        if not weight:  # it is told so once, below
            fade.forget(cls)
    errors: list[BaseException] = []
    for cls, weight in weights.items():
        node = machine._chart.nodes.get(cls)
        if node is not None and machine._node is not None and node.traits.has_fade:
            state = machine._states[node.index]
            try:
                state.on_fade(machine, weight)
            except BaseException as error:
                errors.append(annotate(error, machine, state, "on_fade"))
    if errors:
        raise_collected(errors)


def progress_of(machine: Machine) -> float | None:
    fade = machine._features.fade
    progress = 1.0 if fade is None else fade.progress(clocks.clock_of(machine))
    return None if progress == 1.0 else progress


def weights_of(machine: Machine) -> dict[type, float]:
    """The weights of the states in its fade, if it has one."""
    fade = machine._features.fade
    return {} if fade is None else fade.weights(clocks.clock_of(machine))


def weight_of(root: Machine, node: Node) -> float:
    if not tree.is_running(root):
        return 0.0
    holder = tree.machine_of(root, node)
    if not tree.is_live(holder):
        return 0.0
    return (weights_of(holder) or {class_of(holder._state): 1.0}).get(node.cls, 0.0)


def status_of(root: Machine, node: Node) -> StateStatus:
    if not tree.is_running(root):
        return StateStatus.INACTIVE
    holder = tree.machine_of(root, node)
    if type(holder._state) is node.cls:
        if not tree.is_live(holder):
            return StateStatus.PAUSED
        return StateStatus.ACTIVE if progress_of(holder) is None else StateStatus.ENTERING
    if tree.is_covered(holder, node.cls):
        return StateStatus.PAUSED
    return StateStatus.LEAVING if weight_of(root, node) else StateStatus.INACTIVE
