"""Calls one of a game's own hooks on the states of many machines."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from .._definition.chart import Node
from .._definition.game_hooks import find_hook
from .._features.visit import Args, Kwargs, Visit
from .clocks import call_depth
from .errors import annotate
from .machine import NO_FEATURES, Machine, class_of, own_features
from .tree import children_of, is_live

Dispatch = tuple[Callable[..., object] | None, bool]
"""What to call in a state, if anything, and whether that state has regions."""


class HookCall:
    """One `call_hook`. It looks the method up once for each state class."""

    __slots__ = ("args", "dispatch", "kwargs", "method", "since")

    def __init__(self, method: Any, args: Args, kwargs: Kwargs) -> None:
        self.method = method
        self.args = args
        self.kwargs = kwargs
        # For each state, by `is_paused + 2 * is_covered`.
        self.dispatch: tuple[dict[Node | None, Dispatch], ...] = {}, {}, {}, {}
        # For each tree that may have changed during the call, its count of changes before that.
        self.since: dict[Machine, int] = {}

    def notice(self, change: Any) -> None:
        """An observer for a manager, which is much quicker than reading every tree's count."""
        root: Machine = change.fsm._root
        self.since.setdefault(root, root._changes)

    def is_new(self, machine: Machine, visit: Visit | None) -> bool:
        """Whether that stay in a state began, or was uncovered, during the call."""
        began = visit.active_since if visit is not None and visit.is_paused else machine._epoch
        return began > self.since.get(machine._root, began)

    def find(self, node: Node | None, is_paused: bool, is_covered: bool) -> Dispatch:
        known = self.dispatch[is_paused + 2 * is_covered]
        if node not in known:
            hook = None if node is None else find_hook(node.traits, self.method)
            function = None if hook is None else hook.function_if(is_paused, is_covered)
            known[node] = function, node is not None and node.has_regions
        return known[node]

    def annotate(self, error: BaseException, machine: Machine, state: object) -> None:
        annotate(error, machine, state, getattr(self.method, "__name__", "a hook"))


def call_hook_on(
    call: HookCall, machines: Iterable[Machine], is_paused: bool, is_covered: bool
) -> None:
    """Call the hook at and below each machine, in the order of `active_states`."""
    dispatch, since = call.dispatch[is_paused + 2 * is_covered], call.since
    args, kwargs = call.args, call.kwargs
    has_one_argument = len(args) == 1 and not kwargs
    argument = args[0] if has_one_argument else None
    node: Any = None
    function, has_regions = None, False
    for machine in machines:
        if machine._features is not NO_FEATURES or (
            since and since.get(machine._root) != machine._root._changes
        ):
            pace = machine._features.pace
            if since and machine._parent is not None and not (is_covered or is_live(machine)):
                call_hook_on(call, (machine,), is_paused, True)  # a hook has covered it
                continue
            if pace is not None and pace.paused and not is_paused:
                call_hook_on(call, (machine,), True, is_covered)
                continue
            for visit in machine._features.stack:
                _call_covered(call, machine, visit, is_paused)
            if since and call.is_new(machine, machine._visit):
                continue
        if machine._node is not node:
            node = machine._node
            function, has_regions = dispatch.get(node) or call.find(node, is_paused, is_covered)
        if function is not None:
            state = machine._state
            try:
                if has_one_argument:  # much quicker than unpacking
                    function(state, machine, argument)
                else:
                    function(state, machine, *args, **kwargs)
            except BaseException as error:
                call.annotate(error, machine, state)
                raise
        if has_regions and node is not None:
            _call_children(call, machine, node, is_paused, is_covered)


def _call_children(
    call: HookCall, machine: Machine, node: Node, is_paused: bool, is_covered: bool
) -> None:
    pace = machine._features.pace  # its hook may have paused it
    is_paused = is_paused or (pace is not None and pace.paused)
    call_hook_on(call, children_of(machine, node.cls), is_paused, is_covered)


def _call_covered(call: HookCall, machine: Machine, visit: Visit, is_paused: bool) -> None:
    if visit not in machine._features.stack or call.is_new(machine, visit):
        return
    root, node = machine._root, machine._chart.nodes[class_of(visit.state)]
    function, has_regions = call.find(node, is_paused, True)
    if function is not None:
        features = own_features(machine)
        outer = features.shown_time
        try:
            features.shown_time = visit.time, machine._epoch, call_depth(root)
            function(visit.state, machine, *call.args, **call.kwargs)
        except BaseException as error:
            call.annotate(error, machine, visit.state)
            raise
        finally:
            features.shown_time = outer
    if has_regions and visit in machine._features.stack:
        _call_children(call, machine, node, is_paused, True)
