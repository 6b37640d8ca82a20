"""Diagrams: one for each chart, made away from the game's thread. The page lights the states."""

from __future__ import annotations

import asyncio
import sys
from asyncio.subprocess import PIPE

from .._definition.chart import Chart
from ..diagram._dot import write_dot
from ..diagram._model import Model, _given_to
from ..diagram._scan import scan_state
from ._desk import Job
from ._scene import Scene

_MAX_DRAWINGS, _MAX_SECONDS = 64, 20.0

# A process and not a thread: Graphviz holds the interpreter's lock for as long as a layout takes.
_LAYOUT = """
import sys, pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
sys.stdout.buffer.write(graph.draw(format="svg", prog="dot"))
"""


class DrawingError(Exception):
    """Its message is for the page."""


def find_chart(scene: Scene, machine: int) -> Job[tuple[int, Chart] | None]:
    """A chart is never edited, so another thread may read it."""
    yield from ()
    fsm = scene.machine(machine)
    return None if fsm is None else (scene.charts.number_of(fsm._chart.spec), fsm._chart)


class Gallery:
    def __init__(self) -> None:
        self._drawings: dict[int, str] = {}
        self._one_at_a_time = asyncio.Lock()

    async def draw(self, number: int, chart: Chart) -> str:
        async with self._one_at_a_time:
            if number not in self._drawings:
                scans = {node: scan_state(node.cls, _given_to(node)) for node in chart.walk()}
                self._drawings[number] = await _lay_out(write_dot(Model(chart, scans)))
                if len(self._drawings) > _MAX_DRAWINGS:
                    del self._drawings[next(iter(self._drawings))]
            return self._drawings[number]


async def _lay_out(dot: str) -> str:
    if getattr(sys, "frozen", False):  # there, sys.executable is the game itself
        raise DrawingError("A frozen program cannot draw diagrams. Run the game from its source.")
    try:
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-c", _LAYOUT, stdin=PIPE, stdout=PIPE, stderr=PIPE
        )
    except OSError as error:
        raise DrawingError(f"Graphviz could not be started: {error}") from None
    try:
        svg, complaint = await asyncio.wait_for(process.communicate(dot.encode()), _MAX_SECONDS)
    except TimeoutError:
        raise DrawingError("This machine is too large to draw.") from None
    finally:
        if process.returncode is None:
            process.kill()
            await process.communicate()
    if process.returncode:
        reason = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        raise DrawingError(f"No diagram ({reason}). It needs: pip install pygraphviz")
    return svg[svg.index(b"<svg") :].decode()
