"""The esper processor that runs attached games. Importing this imports esper."""

from typing import cast

import esper

from .._errors import GameFrameworkError
from ._link import Link


class GameProcessor(esper.Processor):
    """Runs the games of one world and one priority.

    It stays in the world when it has none, since removing a processor during `esper.process` makes
    esper skip the next one.
    """

    def __init__(self) -> None:
        self.links: list[Link] = []

    def process(self, dt: object = None, *args: object, **kwargs: object) -> None:
        if dt is None and self.links:
            raise GameFrameworkError(
                "A game is attached to this esper world, and esper.process got no time. "
                "Pass the frame's seconds first, as in esper.process(dt)."
            )
        for link in tuple(self.links):
            link.run_frame(dt)


class Processors(esper.Processor):
    """A world's game processors by priority, kept in the world so that they go when it does."""

    def __init__(self) -> None:
        self.by_priority: dict[int, GameProcessor] = {}

    def process(self, *args: object, **kwargs: object) -> None:
        pass


def links_in_current_world(priority: int) -> list[Link]:
    """Return the list of games that the current world runs at that priority."""
    known = cast("Processors | None", esper.get_processor(Processors))
    if known is None:
        esper.add_processor(known := Processors())
    if priority not in known.by_priority:
        known.by_priority[priority] = GameProcessor()
        esper.add_processor(known.by_priority[priority], priority)
    return known.by_priority[priority].links
