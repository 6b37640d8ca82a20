"""Actions, variants, a game's own hooks and pygame's events."""

from functools import partial
from typing import Protocol, assert_type

import pygame

from gameframework import ANY, Blueprint, Fsm, FsmManager, FsmState, hook
from gameframework.batch import BatchState, FsmBatch
from gameframework.engines.pygame import codec, event_of, key_down
from gameframework.saving import Codec


class Actor:
    hp = 1


class Hero(Actor): ...


class Door: ...


class Hit:
    damage = 1


class Heal: ...


class Idle(FsmState[Actor]):
    def step(self, fsm: Fsm[Actor]) -> None: ...


class Scene(FsmState[Hero]):
    def on_enter(self, fsm: Fsm[Hero], speed: float = 1.0) -> None: ...

    @hook(while_paused=True, while_covered=True)
    def draw(self, fsm: Fsm[Hero], screen: pygame.Surface, *, alpha: float = 1.0) -> None: ...

    async def on_run(self, fsm: Fsm[Hero]) -> None:
        assert_type(await fsm.wait_for(key_down(pygame.K_a)), pygame.event.Event)


class Menu(Scene):
    def draw(self, fsm: Fsm[Hero], screen: pygame.Surface, *, alpha: float = 1.0) -> None:
        super().draw(fsm, screen, alpha=alpha)


class Open(FsmState[Door]):
    def swing(self, fsm: Fsm[Door]) -> None: ...


class Listener(Protocol):
    def listen(self, fsm: Fsm[Hero], sound: str) -> None: ...


class Graze(BatchState[Hero]): ...


class Flee(BatchState[Hero]): ...


def rest(fsm: Fsm[Actor]) -> None: ...
def hurt(fsm: Fsm[Hero], hit: Hit) -> None: ...
def aim(fsm: Fsm[Hero], event: pygame.event.Event) -> bool:
    return key_down(pygame.K_a) == event


def creak(fsm: Fsm[Door]) -> None: ...


def right(fsm: Fsm[Hero], manager: FsmManager, screen: pygame.Surface) -> None:
    plan = Blueprint[Hero](Idle, Scene, transitions_first=True)
    plan.add_transition(Idle, Scene, action=rest, immediate=True)
    plan.add_transition(Idle, Scene, on=Hit, action=hurt)
    plan.add_transition(Idle, Scene, on=Hit, action=lambda fsm, hit: fsm.owner.hp - hit.damage)
    plan.add_transition(ANY.excluding(Idle, Scene), Scene, on="go")
    plan.add_transition(Idle, Scene, on=key_down(pygame.K_a), when=aim, action=aim)
    plan.add_transition(
        Idle,
        Scene,
        on=event_of(pygame.MOUSEBUTTONDOWN, button=1),
        when=lambda fsm, event: event.pos[0] > fsm.owner.hp,
    )
    plan.nest(Scene, Blueprint[Hero](Idle), history="deep")
    assert_type(plan.extend(Menu, partial(Idle)), Blueprint[Hero])
    assert_type(plan.remove_transition(ANY.excluding(Idle), Scene), bool)
    assert_type(codec(), Codec)

    fsm.add_transition(ANY.excluding(Scene), Idle, on=key_down(pygame.K_a), action=aim)
    assert_type(fsm.next_state, type[FsmState[Hero]] | None)
    assert_type(fsm.is_in(Idle, Scene), bool)
    fsm.ensure_state(Scene, speed=2.0)
    fsm.call_hook(Idle.step)
    fsm.call_hook(Scene.draw, screen, alpha=0.5)
    fsm.call_hook(Listener.listen, "bang")
    manager.call_hook(Scene.draw, screen)
    manager.call_hook(Open.swing)


def right_in_a_batch(batch: FsmBatch[Hero]) -> None:
    batch.add_transition(ANY.excluding(Flee, Graze), Graze, after=1.0)


def wrong(
    plan: Blueprint[Hero], fsm: Fsm[Hero], manager: FsmManager, batch: FsmBatch[Hero]
) -> None:
    plan.add_transition(Idle, Scene, action=creak)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    plan.add_transition(Idle, Scene, action=hurt)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    plan.add_transition(Idle, Scene, on=Hit, action=rest)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType, reportCallIssue]
    plan.add_transition(Idle, Scene, on=Heal, action=hurt)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType, reportCallIssue]
    plan.add_transition(Idle, Scene, on=key_down(pygame.K_a), action=hurt)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType, reportCallIssue]
    fsm.add_transition(Idle, Scene, on=Heal, action=hurt)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType, reportCallIssue]
    plan.add_transition(ANY.excluding(Open), Scene)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    plan.nest(Scene, plan, history="shallow")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    plan.extend(Open)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    fsm.is_in(Idle, Open)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    fsm.ensure_state(Scene, speed="fast")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    fsm.call_hook(Open.swing)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    fsm.call_hook(Scene.draw)  # type: ignore[call-arg]  # pyright: ignore[reportCallIssue]
    fsm.call_hook(Scene.draw, "screen")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    manager.call_hook(Scene.draw, "screen")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    manager.call_hook(Idle.step, 1)  # type: ignore[call-arg]  # pyright: ignore[reportCallIssue]
    key_down("a")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    fsm.add_transition(Idle, Scene, on=key_down(1), when=lambda fsm, event: len(event.type))  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    batch.add_transition(Graze, Flee, immediate=True)  # type: ignore[call-arg]  # pyright: ignore[reportCallIssue]
