"""The hero's machine. States move the body, and the table at the end says what follows what."""

from dataclasses import dataclass

import pygame

from gameframework import Blueprint, Fsm, FsmState
from gameframework.engines.pygame import key_down

from .body import Body

HEARTS = 3
WALK_SPEED, DASH_SPEED, JUMP_SPEED = 240.0, 600.0, 720.0
DASH_SECONDS, HURT_SECONDS = 0.25, 0.4


@dataclass
class Hero(Body):
    hearts: int = HEARTS
    air_speed: float = WALK_SPEED
    steering: int = 0

    def steer(self, speed: float) -> None:
        self.vx = self.steering * speed
        self.facing = self.steering or self.facing


@dataclass(frozen=True)
class Hit:
    """A blow, which knocks back to the right (1) or to the left (-1)."""

    direction: int


class Bounce:
    """The hero has landed on an enemy."""


class OnFoot(FsmState[Hero]):
    def on_update(self, fsm: Fsm[Hero], dt: float, real_dt: float) -> None:
        fsm.owner.steer(WALK_SPEED)
        fsm.owner.slide(dt)


class Idle(OnFoot): ...


class Walk(OnFoot): ...


class Dash(FsmState[Hero]):
    def on_enter(self, fsm: Fsm[Hero]) -> None:
        hero = fsm.owner
        hero.facing = hero.steering or hero.facing
        hero.vx = hero.facing * DASH_SPEED

    def on_update(self, fsm: Fsm[Hero], dt: float, real_dt: float) -> None:
        fsm.owner.slide(dt)


class InAir(FsmState[Hero]):
    def on_update(self, fsm: Fsm[Hero], dt: float, real_dt: float) -> None:
        hero = fsm.owner
        # A jump out of a dash keeps its momentum even with no key held.
        if hero.steering or hero.air_speed == WALK_SPEED:
            hero.steer(hero.air_speed)
        hero.slide(dt)
        hero.fall(dt)


class Jump(InAir):
    def on_enter(self, fsm: Fsm[Hero]) -> None:
        # Loading does not replay on_enter, so a game saved in mid-jump gets no second push.
        fsm.owner.vy = -JUMP_SPEED
        fsm.owner.air_speed = DASH_SPEED if fsm.previous_state is Dash else WALK_SPEED


class Fall(InAir):
    def on_enter(self, fsm: Fsm[Hero]) -> None:
        if fsm.previous_state is not Jump:
            fsm.owner.air_speed = WALK_SPEED


class Hurt(FsmState[Hero]):
    def on_enter(self, fsm: Fsm[Hero], hit: Hit) -> None:
        hero = fsm.owner
        hero.hearts -= 1
        hero.vx, hero.vy = hit.direction * WALK_SPEED, -JUMP_SPEED / 2

    def on_update(self, fsm: Fsm[Hero], dt: float, real_dt: float) -> None:
        fsm.owner.slide(dt)
        fsm.owner.fall(dt)


class Dead(FsmState[Hero]):
    is_final = True

    def on_update(self, fsm: Fsm[Hero], dt: float, real_dt: float) -> None:
        fsm.owner.fall(dt)


HERO = Blueprint[Hero](Idle, Walk, Dash, Jump, Fall, Hurt, Dead)
HERO.add_transition((Idle, Walk), Fall, when=lambda fsm: not fsm.owner.is_grounded)
HERO.add_transition(Idle, Walk, when=lambda fsm: fsm.owner.steering)
HERO.add_transition(Walk, Idle, when=lambda fsm: not fsm.owner.steering)
HERO.add_transition((Idle, Walk), Dash, on=key_down(pygame.K_u))
HERO.add_transition((Idle, Walk, Dash), Jump, on=key_down(pygame.K_k))
HERO.add_transition(Dash, Idle, after=DASH_SECONDS, when=lambda fsm: fsm.owner.is_grounded)
HERO.add_transition(Dash, Fall, after=DASH_SECONDS)
HERO.add_transition(Jump, Fall, when=lambda fsm: fsm.owner.vy >= 0)
HERO.add_transition(Fall, Idle, when=lambda fsm: fsm.owner.is_grounded)
HERO.add_transition(Fall, Jump, on=Bounce)
HERO.add_transition((Idle, Walk, Jump, Fall), Hurt, on=Hit, pass_event=True)
HERO.add_transition(Hurt, Dead, after=HURT_SECONDS, when=lambda fsm: fsm.owner.hearts <= 0)
HERO.add_transition(Hurt, Idle, after=HURT_SECONDS, when=lambda fsm: fsm.owner.is_grounded)
HERO.add_transition(Hurt, Fall, after=HURT_SECONDS)
