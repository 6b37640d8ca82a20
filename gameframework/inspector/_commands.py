"""What the page can do to the game. Each returns what went wrong, or None."""

from __future__ import annotations

from itertools import islice

from .._errors import GameFrameworkError
from .._machine import change, lookup
from .._machine.features import observers
from ._clock import Clock
from ._desk import LOG, Job
from ._scene import Scene
from ._values import clip

CLOCK_COMMANDS = {"pause": Clock.pause, "resume": Clock.resume, "step": Clock.step}


def drive_clock(scene: Scene, command: str) -> Job[str | None]:
    yield from ()
    CLOCK_COMMANDS[command](scene.clock)


def force_state(scene: Scene, machine: int, chart: int, state: int) -> Job[str | None]:
    """As `change_state`, or `start`. The state is given by its place in a walk of the chart."""
    yield from ()
    fsm = scene.machine(machine)
    if fsm is None:
        return "That machine has been destroyed."
    node = next(islice(fsm._chart.walk(), state, None), None)
    if node is None or scene.charts.number_of(fsm._chart.spec) != chart:
        return "That machine's states have changed. Choose again."
    try:
        pivot, route = lookup.plan_route(fsm, node, (), {})
    except GameFrameworkError as error:
        return str(error)
    scene.timelines.forcing = str(observers.describe(None))
    try:
        if fsm.is_running:
            change.change(pivot, route)  # by node, since one class may be in several regions
        else:
            fsm.start(node.cls)
    except Exception as error:
        LOG.exception("Forcing %s into %s raised.", fsm.full_name, node.traits.name)
        return clip(f"Forcing {node.traits.name} raised {scene.describer.describe(error)}.")
    finally:
        scene.timelines.forcing = None
    return None
