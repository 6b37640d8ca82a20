"""`StateStatus`, which machines and batches share."""

import enum
from pkgutil import resolve_name
from typing import Any


class StateStatus(enum.IntEnum):
    """The status of one state in its machine, as `fsm.status` returns it."""

    INACTIVE = enum.auto()
    """The state is not current, fading out or covered."""
    ENTERING = enum.auto()
    """The state is current, and is fading in."""
    ACTIVE = enum.auto()
    """The state is current, at full weight."""
    LEAVING = enum.auto()
    """The state has been left, and is fading out."""
    PAUSED = enum.auto()
    """The state is covered on a stack, or is inside a covered state."""

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        # By its public name, so that users' pickles outlive a move of this module.
        return resolve_name, (f"gameframework:StateStatus.{self.name}",)
