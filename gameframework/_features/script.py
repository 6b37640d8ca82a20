"""A state's `on_run` coroutine, and what it waits for."""

from __future__ import annotations

from collections.abc import Callable, Generator
from math import inf
from typing import Any

from .._clock import NEVER, ticks_to_wait
from .._definition.event_patterns import classes_in
from .._definition.transition import NO_EVENT


class Wait:
    """What a script awaits: a time, or else a predicate or an event with that time as timeout.

    It never changes, so scripts can share one.
    """

    __slots__ = ("call", "classes", "event", "future", "predicate", "seconds", "ticks", "when")

    def __init__(
        self,
        call: str,
        seconds: float,
        predicate: Callable[[], object] | None = None,
        event: object = NO_EVENT,
        when: Callable[[Any], object] | None = None,
        future: Any = None,
    ) -> None:
        self.call = call
        self.seconds = seconds
        self.ticks = NEVER if seconds == inf else ticks_to_wait(seconds)
        self.predicate = predicate
        self.event = event
        self.when = when  # which of those events it takes
        self.future = future  # one that will wake the machine when it is done
        self.classes = None if event is NO_EVENT else classes_in(event)

    def __await__(self) -> Generator[Wait, Any, Any]:
        try:
            return (yield self)
        except StopIteration as error:
            raise stray_stop_error() from error

    def __reduce__(self) -> Any:
        # A game may keep one. By default, a compiled class would not load.
        return Wait, (self.call, self.seconds, self.predicate, self.event, self.when, self.future)


def stray_stop_error() -> RuntimeError:
    """Python's own error. Compiled, a `StopIteration` in `__await__` would end the wait."""
    return RuntimeError("generator raised StopIteration")


class Script:
    """A running `on_run`. Its times are in ticks since its state was entered."""

    __slots__ = (
        "coroutine", "deadline", "depth", "due", "has_returned", "is_ended", "is_in_event",
        "is_running", "state", "steps", "unawaited", "wait",
    )  # fmt: skip

    def __init__(self, state: Any, has_returned: bool = False) -> None:
        self.state = state
        self.coroutine: Any = None
        self.wait: Wait | None = None
        self.unawaited: Wait | None = None
        self.deadline = NEVER  # when the wait runs out
        self.due = NEVER  # when it next needs a frame
        self.steps = 0  # how often it has run, to tell one wait from the next
        # These two tell its own code from the hooks that it triggers.
        self.depth = 0
        self.is_in_event = False
        self.is_running = False
        self.is_ended = False
        self.has_returned = has_returned

    def outcome(self) -> str | None:
        """How it ended, or None while it is under way."""
        if self.has_returned:
            return "returned"
        return "failed" if self.is_ended or (self.wait is None and not self.is_running) else None
