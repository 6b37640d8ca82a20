"""Lets a script wait for a `concurrent.futures` or `asyncio` future."""

from __future__ import annotations

import sys
from collections.abc import Generator
from functools import partial
from typing import Any, Final
from weakref import WeakValueDictionary, ref

from .._errors import show
from .._features.script import Wait, stray_stop_error
from .._flags import check_flag
from .errors import label, usage_error
from .machine import Machine
from .scripts import begin_wait, check_timeout

# By the ids of a future and a root. An entry lasts as long as the future keeps its callback.
_callbacks: Final[WeakValueDictionary[tuple[int, int], Any]] = WeakValueDictionary()


class FutureWait:
    __slots__ = ("_cancels", "_future", "_wait")

    def __init__(self, wait: Wait, future: Any, cancels: bool) -> None:
        self._wait: Any = wait
        self._future: Any = future
        self._cancels = cancels

    def __await__(self) -> Generator[Wait, Any, Any]:
        try:
            yield self._wait
        except BaseException:  # the timeout, or the end of the visit
            if self._cancels and _can_cancel(self._future):
                self._future.cancel()
            raise
        try:
            return self._future.result()
        except BaseException as error:
            is_cancelled = self._future.cancelled() or _is_asyncio_cancellation(error)
            # Its traceback holds this frame, and that cycle would keep the owner.
            self._wait.predicate = self._wait.future = None  # the callers' frames hold the wait
            self._future = self._wait = None
            if is_cancelled:
                from concurrent.futures import CancelledError  # asyncio's own is no Exception

                raise CancelledError("the future that the script awaited was cancelled") from None
            if isinstance(error, StopIteration):
                raise stray_stop_error() from error
            raise


def _can_cancel(future: Any) -> bool:
    """Cancelling a failed task stops asyncio from reporting it, and a closed loop would raise."""
    return not (future.done() or (hasattr(future, "get_loop") and future.get_loop().is_closed()))


def _is_asyncio_cancellation(error: BaseException) -> bool:
    """A `gather` whose task was cancelled fails with this, but does not count as cancelled."""
    asyncio = sys.modules.get("asyncio")
    return asyncio is not None and isinstance(error, asyncio.CancelledError)


def wait_future(machine: Machine, future: Any, timeout: object, cancel: object) -> FutureWait:
    # Neither module is imported for this: a game that has one of their futures has done so.
    threads, asyncio = sys.modules.get("concurrent.futures"), sys.modules.get("asyncio")
    is_concurrent = threads is not None and isinstance(future, threads.Future)
    if not (is_concurrent or (asyncio is not None and asyncio.isfuture(future))):
        raise usage_error(
            machine,
            f"wait_future got {show(future)}. "
            "Give a future or a task, as from executor.submit(...) or asyncio.create_task(...). "
            "For an engine's own, such as Panda3D's, use wait_until(future.done).",
        )
    cancels = cancel is True or check_flag(cancel, "cancel", label(machine))
    # asyncio runs callbacks some time after the fact, so its futures are polled in every frame.
    waking = future if is_concurrent else None
    wait = Wait("wait_future", check_timeout(machine, timeout), future.done, future=waking)
    begin_wait(machine, wait)
    if is_concurrent:
        _watch(future, machine._root)
    return FutureWait(wait, future, cancels)


def _watch(future: Any, root: Machine) -> None:
    """A callback cannot be removed, so a script that waits again and again must not add more."""
    key = id(future), id(root)
    known = _callbacks.get(key)
    if known is None or known.args[0]() is not root:
        _callbacks[key] = callback = partial(_wake, ref(root))
        future.add_done_callback(callback)


def _wake(reference: ref[Machine], future: object) -> None:
    root = reference()
    if root is not None:
        root._host.notice_post(root)
