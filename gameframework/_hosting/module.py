"""The base class of a `GameFramework`'s modules."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._errors import GameFrameworkError

if TYPE_CHECKING:
    from .framework import GameFramework


class GameFrameworkModule:
    """A subsystem that is updated every frame. Subclass it; there is no `__init__` to call."""

    priority: int = 0
    """Modules with a higher priority are updated earlier and shut down later.

    It is read once, when the module is added.
    """

    _framework: GameFramework | None = None
    _outlives_rewind = False  # true of a tool, which is no part of the game that it watches

    @property
    def framework(self) -> GameFramework:
        """The `GameFramework` that this module belongs to.

        A module that `get_module` makes may already use this in its `__init__`.

        Raises:
            GameFrameworkError: The module has not been added to a game.
        """
        if self._framework is None:
            name = type(self).__name__
            raise GameFrameworkError(
                f"This {name} is not in a GameFramework. "
                f"Get it with game.get_module({name}), or pass it to game.add_module. "
                "If you make the module yourself, its __init__ cannot use `framework` yet."
            )
        return self._framework

    def update(self, dt: float, real_dt: float, /) -> None:
        """Called each frame, with the scaled and the unscaled seconds."""

    def _choose_dt(self, scaled: float, unscaled: float) -> float:
        return scaled

    def shutdown(self) -> None:
        """Called once, when the framework shuts down."""
