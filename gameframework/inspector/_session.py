"""All that the inspector knows about the game. Only the game's thread may use it."""

from __future__ import annotations

from typing import Any

from .._definition.chart import Chart
from .._definition.spec import Spec
from .._fsm import Fsm
from .._hosting.framework import GameFramework
from .._reloads import reload_count
from ._clock import Clock
from ._handles import Handles
from ._recording import Recording
from ._sources import Sources
from ._timelines import Timelines
from ._traces import Traces
from ._values import Describer


class Session:
    def __init__(self, record: bool | None) -> None:
        self.clock = Clock()
        self.sources = Sources()
        self.describer = Describer()
        self.timelines = Timelines(self.clock, self.describer)
        self.recording = Recording(self.timelines, record)
        self.machines = Handles[Fsm[Any]]()
        self.traces = Traces(self.clock, self.describer, self.timelines)
        self.time_scale = 1.0
        self._charts = Handles[Spec]()
        self._reloads = reload_count()
        self._situation: object = None
        self._is_closed = False

    def prepare(self, game: GameFramework, is_page_open: bool) -> None:
        if self._reloads != reload_count():
            self._reloads = reload_count()
            self._charts.clear()
            self.traces.notice_reload()
        sources = self.sources
        sources.discover(game)
        size = sources.size()
        situation = size, sources.added, is_page_open
        if situation != self._situation and not self._is_closed:
            self._situation = situation
            self.recording.adjust(sources.of_machines(), size, is_page_open)
            for manager in sources.managers():
                self.traces.trace_errors(manager)
            self.traces.update(is_page_open)
        if is_page_open:
            self.time_scale = game.time_scale
            self.traces.update(is_page_open)

    def choose(self, fsm: Fsm[Any]) -> None:
        """The page is showing this machine."""
        if not self._is_closed:
            self.recording.choose(fsm)
            self.traces.choose(fsm)

    def number_of(self, chart: Chart) -> int:
        """It changes with an edit or a reload, so that the page then asks for the chart again."""
        return self._charts.number_of(chart.spec)

    def machine(self, number: int) -> Fsm[Any] | None:
        """The machine that the page knows by that number, unless it is destroyed."""
        reference = self.machines.find(number)
        fsm = None if reference is None else reference()
        return None if fsm is None or fsm.is_destroyed else fsm

    def status(self) -> dict[str, object]:
        return {
            "frame": self.clock.frame,
            "seconds": self.clock.seconds,
            "paused": self.clock.is_paused,
            "recording": self.recording.scope,
        }

    def close(self) -> None:
        self._is_closed = True
        self.recording.stop()
        self.timelines.clear()
        self.traces.close(self.sources.managers())
