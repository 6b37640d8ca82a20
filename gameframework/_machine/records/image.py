"""Saved data that has been checked against one machine, and is ready to be installed in it."""

from __future__ import annotations

from typing import Literal

import attrs

from ..._definition.chart import Chart, Node
from ..._definition.transition import Transition
from ..features.fades import Fade
from ..features.pace import Pace
from ..route import Route


@attrs.frozen
class StayImage:
    node: Node
    time: float
    delays: dict[Transition, float]
    script: Literal["returned", "failed"] | None
    entered_with: Route | None
    unopened: Route | None
    saved: object


@attrs.frozen
class MachineImage:
    stack: list[StayImage] = attrs.Factory(list[StayImage])
    previous: Node | None = None
    history: Route | None = None
    fade_time: float | None = None
    fade: Fade | None = None
    pace: Pace | None = None
    attributes: dict[type, dict[str, object]] = attrs.Factory(dict[type, dict[str, object]])
    children: dict[type, list[MachineImage]] = attrs.Factory(lambda: {})

    def child(self, state_class: type, slot: int) -> MachineImage:
        """An empty image stands for a region that has been added since the save."""
        saved = self.children.get(state_class, [])
        return saved[slot] if slot < len(saved) else MachineImage()


@attrs.frozen
class RequestImage:
    asked: Chart
    pivot: Chart
    route: Route


@attrs.frozen
class TreeImage:
    machine: MachineImage
    requests: list[RequestImage]
    posted: list[object]
