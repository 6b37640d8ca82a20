"""The physics that the hero and the enemies share."""

from dataclasses import dataclass

from .level import GROUND, PLATFORMS, WIDTH

GRAVITY = 2000.0
RADIUS = 18


@dataclass
class Body:
    """`x` and `y` are the point between the feet, and `facing` is 1 for right or -1 for left."""

    x: float
    y: float
    vx: float = 0.0
    vy: float = 0.0
    facing: int = 1

    @property
    def is_grounded(self) -> bool:
        return self.vy == 0 and self.y == self.floor

    @property
    def floor(self) -> float:
        """The top of the nearest ledge under the body."""
        tops = (top for left, right, top in PLATFORMS if left <= self.x <= right and top >= self.y)
        return float(min(tops, default=GROUND.top))

    def slide(self, dt: float, left: float = RADIUS, right: float = WIDTH - RADIUS) -> None:
        self.x = float(min(max(self.x + self.vx * dt, left), right))

    def fall(self, dt: float) -> None:
        floor = self.floor
        self.vy += GRAVITY * dt
        self.y += self.vy * dt
        if self.y >= floor:
            self.y, self.vy = floor, 0.0

    def touches(self, other: "Body") -> bool:
        return abs(self.x - other.x) < 2 * RADIUS and abs(self.y - other.y) < 2 * RADIUS
