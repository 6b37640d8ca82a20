"""A boss fight with phases, parallel legs and arms, history, and an attack on a cooldown.

Run it with `python -m samples.boss`.
"""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from gameframework import ANY, DONE, Blueprint, Fsm, FsmState, StateChange, Timer

HEAVY_DAMAGE = 25
RAGE_HP = 50
STOMP = Timer("stomp", 3.0)


@dataclass
class Boss:
    hp: int = 100
    is_crowded: bool = False


@dataclass(frozen=True)
class Hit:
    damage: int


@runtime_checkable
class Drawable(Protocol):
    def draw(self) -> str: ...


class Pose(FsmState[Boss]):
    """A state with something to show. The phases that hold other states have nothing."""

    def draw(self) -> str:
        return type(self).__name__.lower()


class Stalk(Pose): ...


class Circle(Pose): ...


class Stomp(Pose): ...


class Block(Pose): ...


class Swing(Pose): ...


class Roar(Pose): ...


class Charge(Pose): ...


class Spent(Pose):
    is_final = True


class Staggered(Pose): ...


class Dead(Pose):
    is_final = True


class Duel(FsmState[Boss]): ...


class Frenzy(FsmState[Boss]): ...


LEGS = Blueprint[Boss](Stalk, Circle, Stomp)
LEGS.add_transition((Stalk, Circle), Stomp, when=lambda fsm: fsm.owner.is_crowded, cooldown=STOMP)
LEGS.add_transition(Stomp, Stalk, after=1.0)
LEGS.add_transition(Stalk, Circle, after=2.0)
LEGS.add_transition(Circle, Stalk, after=2.0)

ARMS = Blueprint[Boss](Block, Swing)
ARMS.add_transition(Block, Swing, after=3.0)
ARMS.add_transition(Swing, Block, after=1.0)

RAMPAGE = Blueprint[Boss](Roar, Charge, Spent)
RAMPAGE.add_transition(Roar, Charge, after=1.0)
RAMPAGE.add_transition(Charge, Spent, after=1.0)

BOSS = Blueprint[Boss](Duel, Staggered, Frenzy, Dead)
BOSS.nest(Duel, LEGS, ARMS, history=True)
BOSS.nest(Frenzy, RAMPAGE)
BOSS.add_transition(Duel, Staggered, on=Hit, when=lambda fsm, hit: hit.damage >= HEAVY_DAMAGE)
BOSS.add_transition(Staggered, Duel, after=2.0)
BOSS.add_transition(Duel, Frenzy, when=lambda fsm: fsm.owner.hp <= RAGE_HP)
BOSS.add_transition(Frenzy, Staggered, on=DONE)
BOSS.add_transition(ANY, Dead, when=lambda fsm: fsm.owner.hp <= 0)

HITS_BY_SECOND = {2: Hit(10), 4: Hit(30), 8: Hit(15), 12: Hit(45)}


def announce_phase(change: StateChange) -> None:
    if change.fsm.parent is None and change.target is not None:
        print(f"{change.target.__name__} ({change.cause.kind})")


def poses_of(fsm: Fsm[Boss]) -> str:
    return " + ".join(state.draw() for state in fsm.active_states(Drawable))


def main() -> None:
    boss = Boss()
    fsm = Fsm(boss, BOSS)
    fsm.observe(announce_phase)
    fsm.start()

    for second in range(1, max(HITS_BY_SECOND) + 1):
        if hit := HITS_BY_SECOND.get(second):
            boss.hp -= hit.damage
            fsm.send(hit)
        fsm.update(1.0)
        print(f"{second:>4} s {boss.hp:>4} hp  {poses_of(fsm)}")


def stand_too_close() -> None:
    print("A second player stays at the boss's feet.")
    fsm = Fsm(Boss(is_crowded=True), BOSS)
    fsm.start()
    for second in range(1, 6):
        fsm.update(1.0)
        print(f"{second:>4} s  next stomp in {fsm.timers.remaining(STOMP):g} s  {poses_of(fsm)}")


if __name__ == "__main__":
    main()
    stand_too_close()
