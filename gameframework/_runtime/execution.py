"""The ways into a machine. Each wakes it if need be, and runs to completion.

A hook that raises during a change does not stop the change: its error is collected, and raised when
the call ends. An event that is sent during a change or another event is queued until then.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import Final

from .._definition.chart import Node
from .._errors import add_note, raise_collected, show
from .._features.visit import Args, Kwargs, Trigger
from .assembly import release
from .errors import check_alive, class_as_event_error, label
from .loops import MAX_CHAINED_EVENTS, check_for_loop, event_loop_error
from .machine import Machine, own_features

Leave = Callable[[Machine, Trigger], None]
Enter = Callable[[Machine, Node, Args, Kwargs, Trigger], None]
Offer = Callable[[Machine, object], bool]

# Compiled code looks a builtin up by name at each use, unless it is Final.
_issubclass: Final = issubclass


def run_change(
    machine: Machine,
    leave: Leave | None,
    enter: Enter,
    target: Node,
    args: Args,
    kwargs: Kwargs,
    trigger: Trigger,
) -> None:
    """Change state: `leave` with further changes locked out, and then `enter`.

    The caller has checked the call, and that the machine is not locked.
    """
    root = machine._root
    if root._is_parked:
        root._host.wake(root)
    depth = root._depth
    if depth > 1:
        check_for_loop(root, target, depth)
    outer_target = root._target
    try:
        root._depth = depth + 1
        root._target = target
        if leave is not None:
            root._is_locked = True
            leave(machine, trigger)
            root._is_locked = False
            leave = None  # it is done: the lock cannot tell, as observers and actions take it too
        enter(machine, target, args, kwargs, trigger)
    except BaseException as error:
        # Not a hook's, but Ctrl-C or a full stack. Do not leave the machine between two states.
        collect(root, error)
        if leave is not None and root._is_locked:
            leave(machine, trigger)
        root._is_locked = False
        if machine._node is None:
            enter(machine, target, args, kwargs, trigger)
    finally:
        root._is_locked = False
        root._target = outer_target
        root._depth = depth
        if root._is_unfinished:
            finish(root, [])


def run_locked(machine: Machine, step: Callable[[Machine], object]) -> None:
    """Run hooks that may not change state, such as `on_init` and `on_destroy`."""
    root = machine._root
    if root._is_parked:
        root._host.wake(root)
    depth, was_locked, outer_target = root._depth, root._is_locked, root._target
    try:
        root._depth = depth + 1
        root._target = None
        root._is_locked = True
        step(machine)
    except BaseException as error:
        collect(root, error)
    finally:
        root._is_locked = was_locked
        root._target = outer_target
        root._depth = depth
        if root._is_unfinished:
            finish(root, [])


def make_send(offer: Offer) -> Offer:
    """Make `events.send`. It needs `offer`, which is in a higher module and cannot be imported."""

    def send(machine: Machine, event: object, /) -> bool:
        """Offer an event now if the machine is free, and else queue it. This wakes nothing."""
        root = machine._root
        if _issubclass(type(event), type):  # quicker than isinstance
            raise class_as_event_error(event, label(root))
        if root._depth > 0 or root._is_handling_event:
            _enqueue(root, offer, event)
            return False
        try:
            root._is_handling_event = True
            is_taken = offer(root, event)
            root._is_handling_event = False
        except BaseException as error:
            root._is_handling_event = False
            finish(root, [error])
            raise
        if root._is_unfinished:
            finish(root, [])
        return is_taken

    return send


def begin_edit(machine: Machine, action: str) -> None:
    """Call this before altering a machine in any other way."""
    root = machine._root
    check_alive(machine, action)
    if root._is_parked:
        root._host.wake(root)


def set_locked(root: Machine, is_locked: bool) -> None:
    """Lock or unlock part of a call. The end of the call restores the lock as it was."""
    root._is_locked = is_locked


def forget_target(root: Machine) -> None:
    """Say that the present call only asks about its target. The end of the call undoes this."""
    root._target = None


def collect(root: Machine, error: BaseException) -> None:
    """Keep an error, to raise it when the present call ends."""
    own_features(root).errors += ((root._depth, error),)
    root._is_unfinished = True


def mark_destroyed(root: Machine) -> None:
    root._is_destroyed = root._is_unfinished = True


def mark_removed(child: Machine) -> None:
    """Destroy a removed state's child. What removes it releases it, after every `on_destroy`."""
    child._is_destroyed = True


def finish(root: Machine, errors: list[BaseException]) -> None:
    """End a call, and raise `errors` and what its hooks raised.

    The outermost call also delivers the queued events, and releases a destroyed machine.
    """
    features = root._features
    if features.errors:
        errors[:0] = [error for depth, error in features.errors if depth > root._depth]
        features.errors = tuple([each for each in features.errors if each[0] <= root._depth])
    if not (root._depth or root._is_handling_event):
        if features.queue:
            _deliver(root, features.queue, errors)
        root._is_unfinished = root._is_destroyed and root._is_held
        # A hook that is still running may want the owner.
        if root._is_destroyed and not (root._is_held or root._host.postpone_release(root)):
            release(root)
    if errors:
        raise_collected(errors)


def _enqueue(root: Machine, offer: Offer, event: object) -> None:
    if not root._is_destroyed:
        features = own_features(root)
        if features.queue is None:
            features.queue = deque()
        features.queue.append((offer, event))
        root._is_unfinished = True


def clear_queue(root: Machine) -> None:
    if root._features.queue is not None:
        root._features.queue.clear()


def _deliver(
    root: Machine, queue: deque[tuple[Offer, object]], errors: list[BaseException]
) -> None:
    """Offer each in turn. After an error, drop the rest, which would go stale."""
    allowed = len(queue) + MAX_CHAINED_EVENTS
    offered: deque[object] = deque(maxlen=40)
    try:
        root._is_handling_event = True
        while queue and not errors and root._node is not None:
            if not allowed:
                raise event_loop_error(root, offered)
            allowed -= 1
            offer, event = queue.popleft()
            offered.append(event)
            offer(root, event)
    except BaseException as error:
        errors.append(error)
    root._is_handling_event = False
    root._features.queue = None
    if errors and queue:
        dropped = show([event for _, event in queue])
        add_note(errors[0], f"{label(root)} dropped its waiting events: {dropped}.")
