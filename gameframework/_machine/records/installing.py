"""Puts a checked image into a machine."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING, Any

from .. import tree
from ..calls import LOCKED, settle
from ..change import begin_change
from ..entering import is_current, open_visit
from ..extras import Request, Visit, own_extras
from ..faults import Errors, blame
from ..features.observers import notify
from ..features.scripts import Script
from ..features.stack import cover, mark_paused
from ..lanes import is_observed, retune, retune_tree
from ..lifecycle import halt_tree
from ..route import Route
from .attributes import set_attributes
from .image import MachineImage, RequestImage, StayImage, TreeImage

if TYPE_CHECKING:
    from ..fsm import Fsm


def install(root: Fsm[Any], image: TreeImage, slots: dict[str, Any] | None) -> None:
    """Stop the machine and rebuild it, visit by visit, in the order that they were entered.

    `slots` are the blackboard's. Without them this is a copy, for which no hook runs.
    """
    runs_hooks = slots is not None
    depth, errors = begin_change(root, root._chart.default), Errors()
    try:
        root._depth |= LOCKED
        halt_tree(root, errors)
        if root._is_destroyed:
            return
        root._depth &= ~LOCKED
        if slots is not None and (slots or root._blackboard is not None):
            root.blackboard._values = slots
        _install_settings(root, image.machine, runs_hooks=runs_hooks)
        root._inbox = deque(image.posted) if image.posted else None
        if _install_stack(root, image.machine, errors, runs_hooks=runs_hooks):
            _install_requests(root, image.requests)
        for machine in tree.active_machines(root):
            _finish(machine, errors, runs_hooks=runs_hooks)
    finally:
        settle(root, depth, errors)


def _install_requests(root: Fsm[Any], images: list[RequestImage]) -> None:
    """An `on_restore` may have removed a target, or made a later request that replaces one."""
    later, saved = root._extras.requests, list[Request]()
    for image in images:
        if tree.can_reach(root, image.route.target):
            asked, pivot = (tree.machine_of(root, it.default) for it in (image.asked, image.pivot))
            if not any(each.concerns(asked) or each.concerns(pivot) for each in later):
                saved.append(Request(asked, pivot, image.route))
    if saved:
        own_extras(root).requests = (*saved, *later)
        retune_tree(root)


def _install_settings(fsm: Fsm[Any], image: MachineImage, *, runs_hooks: bool) -> None:
    extras = fsm._extras
    settings = image.history, image.fade_time, image.pace
    if settings != (extras.history, extras.fade_time, extras.pace):
        extras = own_extras(fsm)
        extras.history, extras.fade_time, extras.pace = settings
    fsm._previous = None if image.previous is None else fsm._states[image.previous.index]
    for state in fsm._states:
        values = image.attributes.get(type(state))  # None for a state added since the save
        if runs_hooks and values is not None and not fsm._chart.nodes[type(state)].traits.has_save:
            set_attributes(state, values)
        for slot, child in enumerate(tree.children_of(fsm, type(state))):
            _install_settings(child, image.child(type(state), slot), runs_hooks=runs_hooks)


def _install_stack(fsm: Fsm[Any], image: MachineImage, errors: Errors, *, runs_hooks: bool) -> bool:
    """Return False if a hook changed state, which leaves the rest of this image out of date."""
    is_whole = True
    for stay in image.stack:
        if fsm._state is not None:
            mark_paused(fsm)
            cover(fsm)
        if stay is image.stack[-1] and image.fade is not None:
            own_extras(fsm).fade = image.fade
        visit = _install_stay(fsm, stay, errors, runs_hooks=runs_hooks)
        for slot, child in enumerate(tree.children_of(fsm, stay.node.cls)):
            if is_current(fsm, visit) and child._state is None:
                child_image = image.child(stay.node.cls, slot)
                is_whole &= _install_stack(child, child_image, errors, runs_hooks=runs_hooks)
        if not is_current(fsm, visit):
            return False
    return is_whole


def _install_stay(fsm: Fsm[Any], stay: StayImage, errors: Errors, *, runs_hooks: bool) -> Visit:
    root = fsm._root
    visit = Visit(delays=stay.delays or None, arguments=stay.entered_with)
    if is_observed(root):
        root._depth |= LOCKED
        notify(fsm, None if fsm._state is None else type(fsm._state), stay.node.cls, None, errors)
        if root._is_destroyed:
            return visit
        root._depth &= ~LOCKED
    node = fsm._chart.nodes.get(stay.node.cls)
    if node is None:  # an earlier on_restore removed it
        node = fsm._chart.default
    state = fsm._states[node.index]
    if stay.script is not None and node.traits.has_script:
        visit.script = Script(fsm, state)
        visit.script.has_returned = stay.script == "returned"
    if not node.is_simple:
        visit.unopened = stay.unopened or Route(node)
    own_extras(fsm).visit = visit
    fsm._node, fsm._state, fsm._time, fsm._mark = node, state, stay.time, None
    retune(fsm)
    if runs_hooks:
        try:
            state.on_restore(fsm, stay.saved)
        except BaseException as error:
            errors.append(blame(error, fsm, state, "on_restore"))
    return visit


def _finish(fsm: Fsm[Any], errors: Errors, *, runs_hooks: bool) -> None:
    """Restart its script, and start new regions. A copy leaves that to its first update."""
    visit, node = fsm._extras.visit, fsm._node
    if visit is None or node is None:
        return
    has_script_to_start = node.traits.has_script and visit.script is None
    has_child_to_start = len(tree.running_children(fsm)) < len(node.regions)
    if runs_hooks or not (has_script_to_start or has_child_to_start):
        open_visit(fsm, visit, errors)
    if visit.is_empty and node.is_simple and fsm._extras.visit is visit:
        fsm._extras.visit = None  # back to the fast paths
    retune(fsm)
