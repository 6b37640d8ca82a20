"""Brings batches up to date with their states' classes."""

from typing import Any

from .._errors import GameFrameworkError
from .._hosting.batches import Batch
from .._replacing.defaults import Defaults
from .._serialization.attributes import set_attributes
from ._journal import Journal
from ._live import live


class Batches:
    def __init__(self) -> None:
        self._batches = [each for each in live(Batch) if not getattr(each, "_is_shut_down", True)]
        self._finals = {state.__class__: bool(state.is_final) for state in self.states()}
        self._updates: list[tuple[object, dict[str, Any]]] = []

    def states(self) -> list[Any]:
        return [state for batch in self._batches for state in batch._roster.states]

    def plan(self, changed: set[type], defaults: Defaults, journal: Journal) -> None:
        for batch in self._batches:
            roster = batch._roster
            for state, cls in zip(roster.states, roster.classes, strict=True):
                if bool(cls.is_final) != self._finals[cls]:
                    raise GameFrameworkError(
                        f"{batch._label}: {cls.__name__}.is_final cannot be changed while the "
                        "game runs. Restart the game, or undo that change."
                    )
                self._updates.append((state, defaults.updates_for(state, cls, cls)))
            if not changed.isdisjoint(roster.classes):
                journal.set(batch, "_roster", roster.__class__(roster.states, roster.who))
                times = tuple([cls.fade_out_time for cls in roster.classes])
                journal.set(batch._fades, "_fade_out_times", times)

    def apply(self) -> None:
        for state, values in self._updates:
            set_attributes(state, values)
