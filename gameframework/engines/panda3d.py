"""The adapter for Panda3D's task manager."""

from collections.abc import Callable

from .._optional import require
from ._link import MAX_DELTA, Link
from ._order import check_order
from ._target import Updatable

__all__ = ["attach"]


def attach(
    game: Updatable, *, max_delta: float | None = MAX_DELTA, sort: int = 0
) -> Callable[[], None]:
    """Update the game in a task named "gameframework". Return a function that detaches it.

    Tasks run from low `sort` to high. The game runs after the other tasks with the same `sort`.
    ShowBase calls `accept` handlers at 0 and draws at 50. A `max_delta` of None is no cap.

    Raises:
        GameFrameworkError: The game has no `update(dt, real_dt)`, or another argument is invalid.
        ModuleNotFoundError: Panda3D is not installed.
    """
    who = "engines.panda3d.attach"
    link = Link(game, max_delta, who)
    sort = check_order(sort, "sort", who)
    require("panda3d")
    from direct.task.Task import cont, done
    from direct.task.TaskManagerGlobal import taskMgr
    from panda3d.core import ClockObject

    # Panda3D runs a new task in the present frame, unless that has gone past its sort.
    current = taskMgr.getCurrentTask()
    is_too_soon = current is not None and sort >= current.sort

    def run(_: object) -> int:
        nonlocal is_too_soon
        if is_too_soon:
            is_too_soon = False
            return cont
        # The task's own dt is how long it took to run, not the frame's time.
        clock = ClockObject.get_global_clock()
        capped, max_dt = clock.dt, clock.max_dt
        try:
            clock.max_dt = -1  # The clock applies its cap whenever dt is read.
            seconds = clock.dt
        finally:
            clock.max_dt = max_dt
        # If a task removes itself and then raises, Panda3D loses the error, even SystemExit.
        link.on_detach = lambda: None
        try:
            link.run_frame(seconds, engine_cap=capped)
        finally:
            link.on_detach = task.remove
        return cont if link.is_live() else done

    task = taskMgr.add(run, "gameframework", sort=sort, priority=-1)
    link.on_detach = task.remove
    return link.detach
