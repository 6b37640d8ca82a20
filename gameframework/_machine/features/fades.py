"""Cross-fades: the weights of a machine's states for a while after a change."""

from __future__ import annotations

import enum
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import attrs

from ..._definition.chart import Node
from ..._definition.state import FsmState
from ..._errors import raise_collected
from ..._seconds import check_amount, threshold_of
from .. import tree
from ..extras import fade_time_of, own_extras
from ..faults import Errors, blame, check_alive, label
from ..lanes import retune

if TYPE_CHECKING:
    from ..fsm import Fsm


class StateStatus(enum.IntEnum):
    """What part a state plays in its machine now."""

    INACTIVE = enum.auto()
    """It plays none."""
    ENTERING = enum.auto()
    """Current, and fading in."""
    ACTIVE = enum.auto()
    """Current, at full weight."""
    LEAVING = enum.auto()
    """It has left, and is fading out."""
    PAUSED = enum.auto()
    """Covered on a stack, or inside a state that is."""

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        # By its public name, so that users' pickles outlive a move of this module.
        return resolve_name, (f"gameframework:StateStatus.{self.name}",)


@attrs.define(eq=False)
class Fade:
    target: type
    others: dict[type, float]
    """The weight that each other state had when it began. The target has the rest."""
    duration: float
    elapsed: float = 0.0

    @property
    def progress(self) -> float:
        return 1.0 if self.elapsed >= threshold_of(self.duration) else self.elapsed / self.duration

    def weights(self) -> dict[type, float]:
        remaining = 1.0 - self.progress
        weights = {cls: weight * remaining for cls, weight in self.others.items()}
        weights[self.target] = max(1.0 - sum(weights.values()), 0.0)
        return weights


def set_fade_time(fsm: Fsm[Any], seconds: float) -> None:
    check_alive(fsm, "set fade_time")
    seconds = check_amount(seconds, "fade_time", label(fsm))
    own_extras(fsm).fade_time = seconds
    retune(fsm)


def begin(fsm: Fsm[Any], source: FsmState[Any]) -> None:
    """Start to blend from the present weights to the state that has just become current."""
    duration = fsm._chart.nodes[type(source)].traits.fade_out_time
    if duration is None:
        duration = fade_time_of(fsm)
    fade, target = fsm._extras.fade, type(fsm._state)
    if (fade is None and not duration) or (type(source) is target and progress_of(fsm) is None):
        return
    others: dict[type, float] = {type(source): 1.0} if fade is None else fade.weights()
    others.pop(target, None)
    own_extras(fsm).fade = Fade(target, others, duration)


def advance(fsm: Fsm[Any], fade: Fade, dt: float) -> None:
    """Move the weights on, and tell every state in the blend, even if one raises."""
    fade.elapsed += dt
    if fade.progress == 1.0:
        fsm._extras.fade = None
        retune(fsm)
    if not fsm._chart.has_fade_hooks:
        return
    weights = fade.weights()
    if 0.0 in fade.others.values():  # they are told so once, below
        fade.others = {cls: weight for cls, weight in fade.others.items() if weight}
    errors: Errors = []
    for cls, weight in weights.items():
        node = fsm._chart.nodes.get(cls)
        if node is not None and fsm._node is not None and node.traits.has_fade:
            state = fsm._states[node.index]
            try:
                state.on_fade(fsm, weight)
            except BaseException as error:
                errors.append(blame(error, fsm, state, "on_fade"))
    if errors:
        raise_collected(errors)


def progress_of(fsm: Fsm[Any]) -> float | None:
    fade = fsm._extras.fade
    return None if fade is None or fade.progress == 1.0 else fade.progress


def weight_of(root: Fsm[Any], node: Node) -> float:
    if not root.is_running:
        return 0.0
    holder = tree.machine_of(root, node)
    if not tree.is_live(holder):
        return 0.0
    fade = holder._extras.fade
    return fade.weights().get(node.cls, 0.0) if fade else float(type(holder._state) is node.cls)


def status_of(root: Fsm[Any], node: Node) -> StateStatus:
    if not root.is_running:
        return StateStatus.INACTIVE
    holder = tree.machine_of(root, node)
    if type(holder._state) is node.cls:
        if not tree.is_live(holder):
            return StateStatus.PAUSED
        return StateStatus.ACTIVE if progress_of(holder) is None else StateStatus.ENTERING
    if any(type(entry.state) is node.cls for entry in holder._extras.stack):
        return StateStatus.PAUSED
    return StateStatus.LEAVING if weight_of(root, node) else StateStatus.INACTIVE
