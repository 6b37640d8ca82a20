"""What `--inspect` adds. It needs the `inspector` extra."""

from gameframework.inspector import Inspector

from .session import Session


class WorldInspector(Inspector):
    def update(self, dt: float, real_dt: float) -> None:
        # Each world has a manager of its own, which is not a module, so the inspector must be told.
        self.watch(self.framework.get_module(Session).world.machines)
        super().update(dt, real_dt)
