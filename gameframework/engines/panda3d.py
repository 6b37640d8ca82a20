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
    """Update the game in a task named "gameframework". Return the function that detaches it.

    Tasks run from low `sort` to high: ShowBase reads input at -50 and draws at 50. A `max_delta`
    of None is no cap.
    """
    who = "engines.panda3d.attach"
    link = Link(game, max_delta, who)
    check_order(sort, "sort", who)
    require("panda3d")
    from direct.task.Task import cont
    from direct.task.TaskManagerGlobal import taskMgr
    from panda3d.core import ClockObject

    def run(_: object) -> int:
        # The task's own dt is how long it took to run, not the frame's time.
        link.run_frame(ClockObject.get_global_clock().dt)
        return cont

    link.on_detach = taskMgr.add(run, "gameframework", sort=sort).remove
    return link.detach
