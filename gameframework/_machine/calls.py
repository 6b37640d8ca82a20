"""Brackets a call into a machine: how deep it is, what it forbids, and what follows it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._errors import raise_collected
from .extras import NO_EXTRAS, Extras
from .faults import Errors, check_alive, refusal
from .tree import all_machines

if TYPE_CHECKING:
    from .fsm import Fsm

LOCKED = 128
"""A bit of the root's `_depth`, above any real depth, that is set while changes are forbidden."""


def check_unlocked(fsm: Fsm[Any], action: str) -> None:
    check_alive(fsm, action)
    if fsm._root._depth >= LOCKED:
        raise refusal(
            fsm,
            f"cannot {action} from on_init, on_leave, on_destroy, on_save or an observer, or from "
            "anything else that runs while a state is being left, such as a script's `finally`. "
            "Do it in on_enter or on_update.",
        )


def check_is_root(fsm: Fsm[Any], action: str) -> None:
    check_alive(fsm, action)
    if fsm._root is not fsm:
        raise refusal(fsm, f"cannot {action}: its parent drives a child machine. Use fsm.root.")


def wake(root: Fsm[Any]) -> None:
    """Bring a sleeping machine's times up to date. Call it before reading or altering them."""
    if root._nap is not None:
        root._nap.wake()


def settle(root: Fsm[Any], depth: int, errors: Errors) -> None:
    """End a call that began at `depth`, and raise what its hooks raised.

    The outermost call also delivers the events that waited, and releases a destroyed machine.
    """
    root._depth = depth
    if root._is_unsettled and not depth and not root._is_handling_event:
        if root._extras.queue is not None:
            root._extras.queue.deliver(root, errors)
        root._is_unsettled = False
        if root._is_destroyed:
            release_when_idle(root)
    if errors:
        raise_collected(errors)


def release_when_idle(root: Fsm[Any]) -> None:
    """Let a destroyed machine drop its owner, unless a hook that may want it is still running."""
    manager = root._manager
    if root._is_held or root._depth or root._is_handling_event:
        root._is_unsettled = True
    elif manager is not None and manager._schedule.is_in_frame:
        manager._schedule.release_after_frame.append(root)
    else:
        if root._extras is not NO_EXTRAS:
            _drop_functions(root._extras)
        for machine in all_machines(root):
            machine._release()


def _drop_functions(extras: Extras) -> None:
    """Observers and guards may be the owner's methods, in objects that outlast the machine."""
    for observer in extras.observers:
        observer.callback = None
    for chart in extras.own_charts or ():
        chart.drop_transitions()
