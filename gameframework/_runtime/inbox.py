"""Events that were posted, and wait for the next update."""

from __future__ import annotations

from collections import deque
from threading import RLock
from typing import Final

from .machine import Machine

# Re-entrant, since a signal handler may post while the same thread is posting.
_making_inbox: Final = RLock()


def post(root: Machine, event: object) -> None:
    """Any thread or signal handler may call this."""
    if root._is_destroyed or (root._state is None and not root._depth):
        return
    inbox = root._inbox
    if inbox is None:
        made: deque[object] = deque()
        with _making_inbox:
            inbox = root._inbox
            if inbox is None:
                root._inbox = inbox = made
    inbox.append(event)
    root._host.notice_post(root)


def replace(root: Machine, events: list[object] | None) -> None:
    root._inbox = deque(events) if events else None
