"""The properties of `Fsm` that games read most."""

from __future__ import annotations

from .._blackboard import Blackboard
from .._clock import SECONDS_PER_TICK, to_seconds
from .._native import mypyc_attr
from . import assembly, clocks
from .machine import Machine


@mypyc_attr(allow_interpreted_subclasses=True)
class MachineProperties(Machine):
    """A base of `Fsm`, so that the compiled build compiles these too.

    No public method may be here. Compiled, it would be a builtin once bound, which `deepcopy`,
    `WeakMethod` and event buses do not treat as a method.
    """

    __slots__ = ()

    @property
    def current_state_time(self) -> float:
        """Game seconds in the current state. It grows just before `on_update`."""
        if self._root._asleep_since is None and self._features.shown_time is None:
            ticks: int = self._ticks - self._entered  # as an int, mypyc converts it sooner
        else:
            ticks = clocks.shown_time(self)
        try:
            return SECONDS_PER_TICK * ticks
        except OverflowError:
            return to_seconds(ticks)

    @property
    def blackboard(self) -> Blackboard:
        """The values that the machine's states share."""
        board = self._root._blackboard
        return assembly.blackboard_of(self) if board is None else board
