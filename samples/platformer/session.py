"""What outlives a procedure: the current world, its save file and the last message."""

from pathlib import Path

from gameframework import GameFrameworkModule
from gameframework.engines import FixedStep

from . import savefile
from .world import World

STEP_SECONDS = 1 / 120


class Session(GameFrameworkModule):
    def __init__(self, save_path: Path) -> None:
        self.save_path = save_path
        self.notice = ""
        self.notice_seconds = 0.0
        self.world = World.new()
        self.physics = self._physics()

    def switch_to(self, world: World) -> None:
        self.world.machines.shutdown()
        self.world = world
        self.physics = self._physics()

    def save(self) -> None:
        if self.world.hero.owner.hearts <= 0:
            return self._tell("Too late to save.")
        try:
            savefile.save(self.world, self.save_path)
        except savefile.SaveFileError as error:
            return self._tell(f"Cannot save. {error}")
        self._tell("Saved.")

    def load(self) -> bool:
        """Return whether it worked. If not, all that has changed is the notice."""
        try:
            self.switch_to(savefile.load(self.save_path))
        except savefile.SaveFileError as error:
            self._tell(f"Cannot load. {error}")
            return False
        self._tell("Loaded.")
        return True

    def update(self, dt: float, real_dt: float) -> None:
        self.notice_seconds -= real_dt
        if self.notice_seconds <= 0:
            self.notice = ""

    def shutdown(self) -> None:
        self.world.machines.shutdown()

    def _physics(self) -> FixedStep:
        # Equal steps make a jump as high on a slow computer as on a fast one.
        return FixedStep(self.world, step=STEP_SECONDS, max_steps=12)

    def _tell(self, notice: str) -> None:
        self.notice = notice
        self.notice_seconds = 1.5 + len(notice) / 20  # time enough to read it
