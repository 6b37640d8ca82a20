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
    """Update the game in each `esper.process(dt)` of the current world. Return what detaches it.

    Processors of higher `priority` run first. A `max_delta` of None is no cap. Detaching works
    from any world, and from inside `esper.process`.
    """
    who = "engines.esper.attach"
    link = Link(game, max_delta, who)
    check_order(priority, "priority", who)
    require("esper")
    from ._processor import links_in_current_world

    links = links_in_current_world(priority)
    links.append(link)
    link.on_detach = lambda: links.remove(link)
    return link.detach
