"""The entities. They are ordinary classes: an owner needs no base class."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import ClassVar

from gameframework import Blackboard, Fsm


@dataclass(eq=False)
class Fighter:
    max_hp: ClassVar[float]
    damage: ClassVar[float]
    speed: ClassVar[float]

    position: complex  # A complex number is a ready-made 2D vector.
    squad: Blackboard
    enemies: list[Fighter] = field(repr=False)
    hp: float = field(init=False)
    fsm: Fsm[Fighter] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.hp = self.max_hp

    @property
    def is_alive(self) -> bool:
        return self.hp > 0

    def distance_to(self, other: Fighter) -> float:
        return abs(other.position - self.position)

    def nearest_enemy(self) -> Fighter | None:
        living = (enemy for enemy in self.enemies if enemy.is_alive)
        return min(living, key=self.distance_to, default=None)

    def walk_towards(self, other: Fighter, dt: float) -> None:
        if distance := self.distance_to(other):
            self.position += (other.position - self.position) * min(self.speed * dt / distance, 1)

    def take_hit(self, damage: float) -> None:
        self.hp -= damage
        if not self.is_alive:
            # Safe in mid-frame: if this machine's turn is still to come, the manager skips it.
            self.fsm.destroy()


class Guard(Fighter):
    max_hp = 100
    damage = 9
    speed = 4


class Monster(Fighter):
    max_hp = 80
    damage = 11
    speed = 5
