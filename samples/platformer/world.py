"""One round of the game: who is in it, and what happens when they meet."""

from collections.abc import Iterable
from math import dist
from typing import Self

from gameframework import Fsm, FsmManager

from . import enemy, hero
from .body import RADIUS
from .enemy import ENEMY, Enemy, Phase, phase_of
from .hero import HERO, Bounce, Hero, Hit
from .level import BEATS, GEMS, GROUND, HERO_START


class World:
    """Each world has its own manager, so a loaded one can be built beside the running one."""

    def __init__(self, player: Hero, enemies: Iterable[Enemy], gems: Iterable[int]) -> None:
        """Make the machines unstarted, ready for either `start` or `restore`."""
        self.machines = FsmManager()
        self.hero = self.machines.spawn(player, HERO, start=False)
        for each in enemies:
            self.machines.spawn(each, ENEMY, start=False)
        self.gems = set(gems)

    @classmethod
    def new(cls) -> Self:
        player = Hero(float(HERO_START), float(GROUND.top))
        enemies = [
            Enemy((left + right) / 2, float(top), hero=player, beat=beat)
            for beat, (left, right, top) in enumerate(BEATS)
        ]
        world = cls(player, enemies, range(len(GEMS)))
        for fsm in world.machines:
            fsm.start()
        return world

    @property
    def enemies(self) -> list[Fsm[Enemy]]:
        return self.machines.get_all_fsms(Enemy)

    @property
    def is_lost(self) -> bool:
        return self.hero.is_in(hero.Dead)

    @property
    def is_won(self) -> bool:
        return not self.enemies

    def update(self, dt: float, real_dt: float | None = None) -> None:
        self.machines.update(dt, real_dt)
        player = self.hero.owner
        chest = player.x, player.y - RADIUS
        self.gems = {gem for gem in self.gems if dist(GEMS[gem], chest) > 2 * RADIUS}
        for fsm in self.enemies:
            if player.touches(fsm.owner) and not fsm.is_in(enemy.Dead):
                self._clash(fsm)

    def _clash(self, foe: Fsm[Enemy]) -> None:
        player = self.hero.owner
        is_stomp = player.y < foe.owner.y - RADIUS and self.hero.send(Bounce())
        is_ram = self.hero.is_in(hero.Dash) and not foe.is_in(enemy.Stunned)
        if is_stomp or is_ram:
            foe.send(Hit(player.facing))
        elif phase_of(foe) is Phase.LUNGE:
            self.hero.send(Hit(foe.owner.facing))
