"""The adapter for esper's processors."""

from collections.abc import Callable

from .._optional import require
from ._link import MAX_DELTA, Link
from ._order import check_order
from ._target import Updatable

__all__ = ["attach"]


def attach(
    game: Updatable, *, max_delta: float | None = MAX_DELTA, priority: int = 0
) -> Callable[[], None]:
    """Update the game in each `esper.process(dt)` of the current world.

    Return a function that detaches the game. It works from any world, and from inside
    `esper.process`. Processors of higher `priority` run first. A `max_delta` of None is no cap.

    Raises:
        GameFrameworkError: The game has no `update(dt, real_dt)`, or another argument is invalid.
        ModuleNotFoundError: esper is not installed.
    """
    who = "engines.esper.attach"
    link = Link(game, max_delta, who)
    priority = check_order(priority, "priority", who)
    require("esper")
    from ._processor import add_to_current_world

    add_to_current_world(link, priority)
    return link.detach
