"""The blueprint that every enemy shares."""

from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto

from gameframework import ANY, POP, Blueprint, Fsm, FsmState, at

from .body import Body
from .hero import Hero, Hit
from .level import BEATS

HIT_POINTS = 2
PATROL_SPEED, CHASE_SPEED, LUNGE_SPEED = 50.0, 130.0, 380.0
SIGHT, REACH = 240, 90
WIND_UP_SECONDS, LUNGE_SECONDS, RECOVER_SECONDS = 0.5, 0.2, 0.6
STUN_SECONDS, FADE_SECONDS = 1.5, 0.8


@dataclass
class Enemy(Body):
    _: KW_ONLY
    hero: Hero
    beat: int
    hp: int = HIT_POINTS

    def is_near_hero(self, distance: float) -> bool:
        return abs(self.hero.x - self.x) < distance and abs(self.hero.y - self.y) < 80

    def face_hero(self) -> None:
        self.facing = 1 if self.hero.x > self.x else -1

    def advance(self, speed: float, dt: float) -> None:
        self.vx = self.facing * speed
        self.slide(dt, BEATS[self.beat].left, BEATS[self.beat].right)


class Patrol(FsmState[Enemy]):
    def on_update(self, fsm: Fsm[Enemy], dt: float, real_dt: float) -> None:
        enemy = fsm.owner
        enemy.advance(PATROL_SPEED, dt)
        if not BEATS[enemy.beat].left < enemy.x < BEATS[enemy.beat].right:
            enemy.facing *= -1


class Chase(FsmState[Enemy]):
    def on_update(self, fsm: Fsm[Enemy], dt: float, real_dt: float) -> None:
        fsm.owner.face_hero()
        fsm.owner.advance(CHASE_SPEED, dt)


class Phase(Enum):
    WIND_UP = auto()
    LUNGE = auto()
    RECOVER = auto()


class Attack(FsmState[Enemy]):
    """The lunge uses cues and not a script, so that a save in the middle of it is exact."""

    phase = Phase.WIND_UP

    def on_enter(self, fsm: Fsm[Enemy]) -> None:
        self.phase = Phase.WIND_UP
        fsm.owner.face_hero()

    @at(WIND_UP_SECONDS)
    def lunge(self, fsm: Fsm[Enemy]) -> None:
        self.phase = Phase.LUNGE

    @at(WIND_UP_SECONDS + LUNGE_SECONDS)
    def recover(self, fsm: Fsm[Enemy]) -> None:
        self.phase = Phase.RECOVER

    def on_update(self, fsm: Fsm[Enemy], dt: float, real_dt: float) -> None:
        fsm.owner.advance(LUNGE_SPEED if self.phase is Phase.LUNGE else 0.0, dt)


class Stunned(FsmState[Enemy]):
    """Pushed, so that whatever it interrupts goes on afterwards, even in mid-attack."""

    def on_enter(self, fsm: Fsm[Enemy]) -> None:
        fsm.owner.hp -= 1


class Dead(FsmState[Enemy]):
    is_final = True

    def on_update(self, fsm: Fsm[Enemy], dt: float, real_dt: float) -> None:
        if fsm.current_state_time >= FADE_SECONDS:
            fsm.destroy()


def phase_of(fsm: Fsm[Enemy]) -> Phase | None:
    """How far its attack has come, if it is attacking now."""
    return state.phase if isinstance(state := fsm.current_state, Attack) else None


ENEMY = Blueprint[Enemy](Patrol, Chase, Attack, Stunned, Dead)
ENEMY.add_transition(Patrol, Chase, when=lambda fsm: fsm.owner.is_near_hero(SIGHT))
ENEMY.add_transition(Chase, Attack, when=lambda fsm: fsm.owner.is_near_hero(REACH))
ENEMY.add_transition(Chase, Patrol, after=1.0, when=lambda fsm: not fsm.owner.is_near_hero(SIGHT))
ENEMY.add_transition(Attack, Chase, after=WIND_UP_SECONDS + LUNGE_SECONDS + RECOVER_SECONDS)
ENEMY.add_transition(ANY, Stunned, on=Hit, push=True)
ENEMY.add_transition(Stunned, POP, after=STUN_SECONDS)
ENEMY.add_transition(ANY, Dead, when=lambda fsm: fsm.owner.hp <= 0)
