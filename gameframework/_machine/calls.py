"""Brackets a call into a machine: how deep it is, what it forbids, and what follows it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._errors import raise_collected
from .faults import Errors, check_alive, refusal

if TYPE_CHECKING:
    from .fsm import Fsm

LOCKED = 128
"""Added to `_depth` while changes are forbidden. It is above any real depth."""


def check_unlocked(fsm: Fsm[Any], action: str) -> None:
    check_alive(fsm, action)
    if fsm._root._depth >= LOCKED:
        raise refusal(
            fsm,
            f"cannot {action} from on_init or on_leave, or from anything else that runs while a "
            "state is being left. Do it in on_enter or on_update.",
        )


def settle(root: Fsm[Any], depth: int, errors: Errors) -> None:
    """End a call that began at `depth`, and raise what its hooks raised."""
    root._depth = depth
    if root._is_destroyed:
        release_when_idle(root)
    if errors:
        raise_collected(errors)


def release_when_idle(root: Fsm[Any]) -> None:
    """Let a destroyed machine drop its owner, unless a hook that may want it is still running."""
    if root._depth or root._is_held:
        return
    manager = root._manager
    if manager is not None and manager._schedule.is_in_frame:
        manager._schedule.release_after_frame.append(root)
    else:
        root._release()
