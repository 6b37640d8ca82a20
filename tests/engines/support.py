from gameframework import GameFramework, GameFrameworkModule


class Game(GameFramework):
    """A framework that lists the deltas its modules get, and calls `each_frame` after each."""

    def __init__(self):
        super().__init__()
        self.frames = []
        self.each_frame = lambda: None
        self.get_module(Probe)


class Probe(GameFrameworkModule):
    def update(self, dt, real_dt):
        self.framework.frames.append((dt, real_dt))
        self.framework.each_frame()
