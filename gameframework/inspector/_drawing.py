"""Diagrams: one for each chart, made outside the game's thread. The page highlights states."""

from __future__ import annotations

import asyncio
import sys
from subprocess import PIPE, Popen

from .._definition.chart import Chart
from .._runtime import view
from ..diagram._dot import write_dot
from ..diagram._model import Model, scan_chart
from ._jobs import Job
from ._session import Session

_MAX_DRAWINGS, _MAX_SECONDS = 64, 20.0

# A process and not a thread: Graphviz holds the interpreter's lock for as long as a layout takes.
_LAYOUT = """
import sys
sys.path[:] = sys.argv[1:]
import pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
sys.stdout.buffer.write(graph.draw(format="svg", prog="dot"))
"""


class DrawingError(Exception):
    """Its message is for the page."""


def find_chart(session: Session, machine: int) -> Job[tuple[int, Chart] | None]:
    """A chart is never edited, so another thread may read it."""
    yield from ()
    fsm = session.machine(machine)
    return None if fsm is None else (session.number_of(view.chart_of(fsm)), view.chart_of(fsm))


class DiagramCache:
    def __init__(self) -> None:
        self._drawings: dict[int, str] = {}
        self._lock = asyncio.Lock()

    async def draw(self, number: int, chart: Chart) -> str:
        async with self._lock:
            if number not in self._drawings:
                self._drawings[number] = await _lay_out(write_dot(Model(chart, scan_chart(chart))))
                if len(self._drawings) > _MAX_DRAWINGS:
                    del self._drawings[next(iter(self._drawings))]
            return self._drawings[number]


async def _lay_out(dot: str) -> str:
    if getattr(sys, "frozen", False):  # there, sys.executable is the game itself
        raise DrawingError("A frozen program cannot draw diagrams. Run the game from its source.")
    command = [sys.executable, "-P", "-c", _LAYOUT, *map(str, sys.path)]
    try:
        process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    except OSError as error:
        raise DrawingError(f"Graphviz could not be started: {error}") from None
    # In a thread and shielded, so that the process is reaped even if the server stops meanwhile.
    output = asyncio.get_running_loop().run_in_executor(None, process.communicate, dot.encode())
    try:
        svg, stderr = await asyncio.wait_for(asyncio.shield(output), _MAX_SECONDS)
    except TimeoutError:
        raise DrawingError("This machine is too large to draw.") from None
    finally:
        process.kill()
    if process.returncode:
        reason = stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise DrawingError(f"No diagram ({reason}). It needs: pip install pygraphviz")
    return svg[svg.index(b"<svg") :].decode()
