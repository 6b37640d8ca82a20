"""What belongs to one stay in a state, and how it was entered."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from .._definition.chart import Node
from .._definition.transition import Transition
from .._native import Ticks
from .script import Script

Args = tuple[Any, ...]
Kwargs = dict[str, object]

NO_KWARGS: Final[Kwargs] = {}

Trigger = Any
"""What caused a change: a `Firing`, None for a call, or `SHUTDOWN` for a call to stop."""

SHUTDOWN: Final = object()


class Entry:
    """A checked call to enter a state, kept for later."""

    __slots__ = ("args", "kwargs", "target", "trigger")

    def __init__(
        self, target: Node, args: Args = (), kwargs: Kwargs = NO_KWARGS, trigger: Trigger = None
    ) -> None:
        self.target = target  # at any depth; an edit may outdate it, so it is only an address
        self.args = args
        self.kwargs = kwargs
        self.trigger = trigger


class Visit:
    """A state with children, a script or cues always has one. Others get one when they need it."""

    __slots__ = (
        "active_since", "arguments", "callbacks", "cue_runs", "delays", "fired", "is_paused",
        "next_cue", "script", "state", "time", "unopened",
    )  # fmt: skip

    def __init__(
        self,
        state: Any,
        unopened: Entry | None = None,
        arguments: Entry | None = None,
        time: Ticks = 0,
    ) -> None:
        self.state = state
        self.unopened = unopened  # its entry, until its script and children have started
        self.arguments = arguments  # its entry, if history will need the arguments
        self.time = time  # in ticks, while it is covered
        self.active_since = 0  # its machine's epoch before it was last paused
        self.is_paused = False
        self.callbacks: tuple[Callable[[], object], ...] = ()
        self.script: Script | None = None
        # What each function given as `after` returned: the seconds, and the ticks to wait.
        self.delays: dict[Transition, tuple[float, Ticks]] | None = None
        self.fired: tuple[Transition, ...] = ()  # those that fire once in a visit, and have
        self.cue_runs: dict[str, int] | None = None  # how often each cue has run
        self.next_cue: Ticks = 0  # none is due before this time in state
