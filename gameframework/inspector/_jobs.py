"""Where the server's thread leaves work for the game's thread."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from math import inf
from time import perf_counter
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")

Job: TypeAlias = Generator[None, None, T]
"""Work for the game's thread. At each `yield` it may be put off until the next frame."""

LOG = logging.getLogger("gameframework.inspector")

_MAX_JOBS = 64
_LEAST_SECONDS, _MOST_SECONDS, _SHARE_OF_FRAME = 0.003, 0.008, 0.15
_RELOAD_SECONDS = 2.0  # a page counts as open for this long after it goes, to outlast a reload


class BusyError(Exception):
    """Too many jobs are waiting."""


class JobQueue:
    def __init__(self) -> None:
        self._jobs: deque[tuple[Job[Any], Future[Any]]] = deque()
        self._pages = 0
        self._last_contact = -inf
        self._is_closed = False

    @property
    def is_page_open(self) -> bool:
        if self._is_closed:
            return False
        return bool(self._pages or self._jobs) or (
            perf_counter() - self._last_contact < _RELOAD_SECONDS
        )

    def count_page(self, change: int) -> None:
        self._last_contact = perf_counter()
        self._pages += change

    def submit(self, job: Job[T]) -> Future[T]:
        """Leave a job. If its future is cancelled, the rest of the job is never run."""
        if len(self._jobs) >= _MAX_JOBS:
            raise BusyError
        self._last_contact = perf_counter()
        future: Future[T] = Future()
        self._jobs.append((job, future))
        return future

    def work(self, frame_seconds: float) -> None:
        """Advance the jobs in turn, until they are done or this frame's allowance is spent."""
        jobs = self._jobs
        if not jobs:
            return
        allowance = min(max(frame_seconds * _SHARE_OF_FRAME, _LEAST_SECONDS), _MOST_SECONDS)
        deadline = perf_counter() + allowance
        while jobs and perf_counter() < deadline:
            job, future = jobs.popleft()
            with suppress(InvalidStateError):  # the browser left in the meantime
                if not future.cancelled() and _advance(job, future):
                    jobs.append((job, future))

    def close(self) -> None:
        self._is_closed = True
        self._jobs.clear()


def _advance(job: Job[T], future: Future[T]) -> bool:
    """Run one step, and say whether there is more."""
    try:
        next(job)
    except StopIteration as end:
        future.set_result(end.value)
    except Exception as error:
        LOG.exception("The inspector could not answer its page.")
        future.set_exception(RuntimeError(type(error).__name__))  # no traceback, so no machines
    else:
        return True
    return False
