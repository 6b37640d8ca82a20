"""The esper processor that runs attached games. Importing this imports esper."""

import esper

from .._errors import GameFrameworkError
from ._link import Link


class GameProcessor(esper.Processor):
    """Runs the games of one world and one priority.

    It stays in the world when they have all been detached, which may happen from another world.
    """

    def __init__(self, links: tuple[Link, ...], priority: int) -> None:
        self.links = links
        self.priority = priority
        self._world = esper.current_world

    def process(self, dt: object = None, *args: object, **kwargs: object) -> None:
        for link in self.links:
            # esper goes on with a world's processors after one of them has switched worlds.
            if link.is_live() and esper.current_world == self._world:
                if dt is None:
                    raise GameFrameworkError(
                        "A game is attached to this esper world, and esper.process got no time. "
                        "Pass the frame's seconds first, as in esper.process(dt)."
                    )
                link.run_frame(dt)


def add_to_current_world(link: Link, priority: int) -> None:
    """Run the link in each `esper.process` that begins from now on."""
    # add_processor sorts the list in place, which makes a running `process` repeat a processor.
    # esper has no public way round that, so leave the old list, and all in it, as they are.
    processors = esper._processors = list(esper._processors)
    for index, old in enumerate(processors):
        if isinstance(old, GameProcessor) and old.priority == priority:
            processors[index] = GameProcessor((*filter(Link.is_live, old.links), link), priority)
            return
    esper.add_processor(GameProcessor((link,), priority), priority)
