"""The world. A place on it is a complex number, so one array holds both coordinates."""

from functools import reduce

import numpy as np
from numpy.typing import NDArray

from gameframework import GameFrameworkModule
from gameframework.batch import Rows

SIZE = 100.0
ORBITS = np.array([18.0, 36.0], np.float32)
HUNTER_SPEED = 16.0


class Field(GameFrameworkModule):
    """Holds an entry per agent in each array, and moves the hunters in circles."""

    priority = 2  # the hunters move before the agents look

    def __init__(self, agents: int, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        x, y = self.random.uniform(-SIZE / 2, SIZE / 2, (2, agents))
        self.position = (x + 1j * y).astype(np.complex64)
        self.velocity = np.zeros(agents, np.complex64)
        self.angles = np.linspace(0, 2 * np.pi, len(ORBITS), endpoint=False, dtype=np.float32)

    def update(self, dt: float, real_dt: float) -> None:
        self.angles += HUNTER_SPEED / ORBITS * dt

    @property
    def hunters(self) -> NDArray[np.complex64]:
        return (ORBITS * np.exp(1j * self.angles)).astype(np.complex64)

    def away_from_hunters(self, rows: Rows) -> NDArray[np.complex64]:
        """For each agent, the step from the nearest hunter to it."""
        steps = np.subtract.outer(self.position[rows], self.hunters)
        return steps[np.arange(len(rows)), np.abs(steps).argmin(axis=1)]

    def is_near_a_hunter(self, rows: Rows, distance: float) -> NDArray[np.bool_]:
        position = self.position[rows]
        return reduce(np.minimum, (np.abs(position - hunter) for hunter in self.hunters)) < distance

    def move(self, rows: Rows, dt: float) -> None:
        self.position[rows] += self.velocity[rows] * dt
