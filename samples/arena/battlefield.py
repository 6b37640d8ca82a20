"""A module of the game's own. The framework updates it every frame, after the machines."""

from dataclasses import dataclass, field
from random import Random

from gameframework import Blackboard, FsmManager, GameFrameworkModule

from .fighters import Fighter, Guard, Monster
from .states import Attack, Chase, Rest, Search

SQUADS = 40
SQUAD_SIZE = 5
RESERVES = 150


@dataclass
class Army:
    kind: type[Fighter]
    gate_x: float
    fighters: list[Fighter] = field(default_factory=list[Fighter])
    reserves: int = RESERVES
    fallen: int = 0


class Battlefield(GameFrameworkModule):
    """Places both armies, and replaces dead fighters while there are reserves."""

    priority = 0  # Below FsmManager's 1, so a dead fighter is replaced in the same frame.

    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.guards = Army(Guard, gate_x=-15)
        self.monsters = Army(Monster, gate_x=15)

    def deploy(self) -> None:
        for _ in range(SQUADS):
            for army in (self.guards, self.monsters):
                squad = Blackboard()
                y = self.random.uniform(-60, 60)
                for _ in range(SQUAD_SIZE):
                    self.enlist(army, squad, y)

    def enlist(self, army: Army, squad: Blackboard, y: float) -> None:
        enemy = self.monsters if army is self.guards else self.guards
        position = complex(army.gate_x + self.random.uniform(-5, 5), y + self.random.uniform(-2, 2))
        fighter = army.kind(position, squad, enemy.fighters)
        army.fighters.append(fighter)

        manager = self.framework.get_module(FsmManager)
        fighter.fsm = manager.spawn(fighter, Search(), Chase(), Attack(), Rest())
        fighter.fsm.blackboard.parent = squad

    def update(self, dt: float, real_dt: float) -> None:
        for army in (self.guards, self.monsters):
            for fallen in [fighter for fighter in army.fighters if not fighter.is_alive]:
                army.fighters.remove(fallen)
                army.fallen += 1
                if army.reserves:
                    army.reserves -= 1
                    self.enlist(army, fallen.squad, fallen.position.imag)
