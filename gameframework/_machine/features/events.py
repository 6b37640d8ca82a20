"""Sends events through a tree of machines, now or once it is free."""

from __future__ import annotations

import threading
from collections import deque
from typing import TYPE_CHECKING, Any

from ..._errors import GameFrameworkError, TransitionLoopError, find_cycle, show
from .. import tree
from ..calls import settle, wake
from ..extras import mark_of, own_extras, script_of
from ..faults import Errors, add_note, blame, label
from ..lanes import retune_tree
from .requests import try_pending
from .transitions import offer_to_edges

if TYPE_CHECKING:
    from ..fsm import Fsm

MAX_CHAINED_EVENTS = 10_000

_making_inbox = threading.Lock()


def check_event(event: object, who: object) -> None:
    if isinstance(event, type):
        name = event.__name__
        raise GameFrameworkError(
            f"{who}: got the class {name} as an event. Write {name}(), not {name}."
        )


def send(root: Fsm[Any], event: object) -> bool:
    if isinstance(event, type):
        check_event(event, label(root))
    if root._depth or root._is_handling_event:
        _make_wait(root, event)
        return False
    if root._node is None:
        return False
    if root._nap is not None:
        root._nap.wake()
    root._is_handling_event = True
    try:
        is_taken = _offer(root, event)
        if root._extras.requests:
            try_pending(root)
    except BaseException as error:
        root._is_handling_event = False
        settle(root, 0, [error])
        raise
    root._is_handling_event = False
    if root._is_unsettled:
        settle(root, 0, [])
    return is_taken


def _offer(fsm: Fsm[Any], event: object) -> bool:
    """Offer it to the innermost states first. Return whether it was taken at or below `fsm`."""
    node: Any = fsm._node
    if node.regions:
        mark, is_taken = mark_of(fsm), False
        for child in tree.children_of(fsm, node.cls):
            if child._node is not None and _offer(child, event):
                is_taken = True
            if fsm._mark is not mark:
                return True
        if is_taken:
            return True
    if node.traits.has_event and _offer_to_hook(fsm, event):
        return True
    if node.traits.has_script:
        script = script_of(fsm)
        if script is not None and script.wait is not None and script.wait.matches(event):
            script.resume(event)
            return True
    node = fsm._node  # a hook may have edited the machine
    return offer_to_edges(fsm, node.event_edges, event)


def _offer_to_hook(fsm: Fsm[Any], event: object) -> bool:
    state: Any = fsm._state
    root = fsm._root
    machines = tree.active_machines(root) if root._extras.children else (root,)
    marks = [mark_of(machine) for machine in machines]
    try:
        if state.on_event(fsm, event):
            return True
    except BaseException as error:
        blame(error, fsm, state, "on_event")
        raise
    return marks != [machine._mark for machine in machines]


def _make_wait(root: Fsm[Any], event: object) -> None:
    if not root._is_destroyed:
        extras = own_extras(root)
        if extras.queue is None:
            extras.queue = EventQueue()
        extras.queue.waiting.append(event)
        root._is_unsettled = True


class EventQueue:
    """Events that were sent while the machine was changing state or handling another."""

    __slots__ = ("waiting",)

    def __init__(self) -> None:
        self.waiting: deque[object] = deque()

    def deliver(self, root: Fsm[Any], errors: Errors) -> None:
        """Offer each in turn. After an error, drop the rest, which would go stale."""
        allowed = len(self.waiting) + MAX_CHAINED_EVENTS
        offered: deque[object] = deque(maxlen=40)
        wake(root)
        root._is_handling_event = True
        try:
            while self.waiting and not errors and root._node is not None:
                if not allowed:
                    raise _endless_exchange(root, offered)
                allowed -= 1
                offered.append(self.waiting.popleft())
                _offer(root, offered[-1])
                try_pending(root)
        except BaseException as error:
            errors.append(error)
        root._is_handling_event = False
        root._extras.queue = None
        if errors and self.waiting:
            add_note(
                errors[0], f"{label(root)} dropped its waiting events: {show(list(self.waiting))}."
            )


def _endless_exchange(root: Fsm[Any], offered: deque[object]) -> TransitionLoopError:
    is_plain = (str, int)
    cycle = find_cycle(
        [show(each) if isinstance(each, is_plain) else type(each).__name__ for each in offered]
    )
    return TransitionLoopError(
        f"{label(root)}: events keep setting each other off: {' -> '.join((*cycle, cycle[0]))}. "
        "Use fsm.post for one of them, which waits for the next frame.",
        cycle,
    )


def post(root: Fsm[Any], event: object) -> None:
    """Any thread may call this, so it touches nothing but two deques."""
    if isinstance(event, type):
        check_event(event, label(root))
    if root._is_destroyed or (root._state is None and not root._depth):
        return
    with _making_inbox:
        if root._inbox is None:
            root._inbox = deque()
        root._inbox.append(event)
    manager = root._manager
    if manager is not None:
        manager._schedule.notice_post(root)


def send_posted(root: Fsm[Any], inbox: deque[object]) -> None:
    """Send what had been posted when this update began."""
    try:
        for _ in range(len(inbox)):
            if root._inbox is inbox:  # a stop discards the inbox
                send(root, inbox.popleft())
    finally:
        retune_tree(root)
