"""`StateChange`: what an observer is told."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import attrs

from .._definition.cause import Cause
from .._definition.hooks import name_of
from .._definition.state import FsmState

if TYPE_CHECKING:
    from .._fsm import Fsm


@attrs.frozen
class StateChange:
    """One change of state, as an observer gets it, between `on_leave` and `on_enter`."""

    fsm: Fsm[Any]
    """The machine, or child machine, that changes."""
    source: type[FsmState[Any]] | None
    """The class of the old state, or None for a start."""
    target: type[FsmState[Any]] | None
    """The class of the new state, or None for a stop."""
    cause: Cause
    """Why the state changed."""

    def __str__(self) -> str:
        source = name_of(self.source) if self.source else "(start)"
        target = name_of(self.target) if self.target else "(stop)"
        return f"{self.fsm.full_name}: {source} -> {target} ({self.cause})"


class UnfrozenChange(StateChange):
    """Filling in one of these takes a third of the time of a frozen class's `__init__`."""

    __slots__ = ()
    __init__: Any = object.__init__
    __setattr__: Any = object.__setattr__
    __delattr__: Any = object.__delattr__  # or Python would still look `__setattr__` up each time
