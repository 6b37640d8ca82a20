"""Saved data that has been checked against one machine, and is ready to be installed in it."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import Literal

import attrs

from .._definition.chart import Chart, Edge, Node
from .._definition.cues import CueRecord
from .._definition.transition import Mode, Transition
from .._features.countdowns import Countdowns
from .._features.fade import Fade
from .._features.pace import Pace
from .._features.visit import Entry


@attrs.define
class ParsedVisit:
    node: Node
    time: int
    delays: dict[Transition, float] | None = None
    fired: Sequence[Transition] = ()
    cues: Sequence[CueRecord] = ()
    script: Literal["returned", "failed"] | None = None
    entered_with: Entry | None = None
    unopened: Entry | None = None
    saved: object = None


@attrs.define
class ParsedMachine:
    stack: list[ParsedVisit]
    attributes: dict[type, dict[str, object]]
    children: dict[type, list[ParsedMachine]]
    previous: Node | None = None
    history: Entry | None = None
    fade_time: float | None = None
    fade: Fade | None = None
    pace: Pace | None = None
    carry_time: bool | None = None
    timers: Countdowns | None = None
    state_keys: Container[str | None] = ()  # of all the states in the save, as they are named now

    def child(self, state_class: type, slot: int) -> ParsedMachine:
        """An empty one stands for a region that has been added since the save."""
        saved = self.children.get(state_class, [])
        return saved[slot] if slot < len(saved) else ParsedMachine([], {}, {})


@attrs.define
class ParsedRequest:
    asked: Chart
    domain: Chart
    entry: Entry
    mode: Mode
    transition: tuple[Edge, object] | None
    """The deferred transition behind it, with its event."""


@attrs.define
class ParsedTree:
    machine: ParsedMachine
    requests: list[ParsedRequest]
    posted: list[object]
