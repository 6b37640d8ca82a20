"""The base class of what a `GameFramework` hosts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._errors import GameFrameworkError

if TYPE_CHECKING:
    from .framework import GameFramework


class GameFrameworkModule:
    """A subsystem that is updated every frame. Subclass it; there is no `__init__` to call."""

    priority: int = 0
    """Higher is updated earlier and shut down later. It is read once, on arrival."""

    _framework: GameFramework | None = None

    @property
    def framework(self) -> GameFramework:
        """Its host. A module that `get_module` makes may use this in its `__init__`."""
        if self._framework is None:
            name = type(self).__name__
            raise GameFrameworkError(
                f"This {name} is not in a GameFramework. "
                f"Get it with game.get_module({name}), or pass it to game.add_module."
            )
        return self._framework

    def update(self, dt: float, real_dt: float, /) -> None:
        """Called each frame, with the scaled and the unscaled seconds."""

    def shutdown(self) -> None:
        """Called once, when the framework shuts down."""
