"""Timers, cues and futures."""

import asyncio
from concurrent.futures import Future
from typing import assert_type

from gameframework import Blueprint, Fsm, FsmManager, FsmState, Timer, at, every

RELOAD = Timer("reload", 1.5)


class Hero:
    hp = 1


class Hit:
    damage = 1


class Punch(FsmState[Hero]):
    @at(5 / 60)
    def hit(self, fsm: Fsm[Hero]) -> None: ...

    @every(0.25)
    def puff(self, fsm: Fsm[Hero]) -> None:
        self.hit(fsm)

    @at(1)  # type: ignore[type-var]  # pyright: ignore[reportArgumentType, reportUntypedFunctionDecorator]
    def lacks_its_machine(self) -> None: ...


def is_hard(hit: Hit) -> bool:
    return hit.damage > 1


async def right(fsm: Fsm[Hero], path: Future[list[int]], task: asyncio.Task[str]) -> None:
    plan = Blueprint[Hero](Punch, carry_time=True)
    plan.add_transition(Punch, Punch, when=lambda fsm: fsm.owner.hp > 0, cooldown=RELOAD)
    plan.add_transition(Punch, Punch, on=RELOAD, when=lambda fsm, timer: timer.repeat)
    fsm.carry_time = FsmManager().ignores_time_scale = FsmManager().stagger_updates = True
    assert_type(fsm.timers.try_start(RELOAD, 2), bool)
    assert_type(fsm.timers.remaining(RELOAD), float)
    assert_type(await fsm.wait_for(RELOAD), Timer)
    assert_type(await fsm.wait_for(Hit, when=lambda hit: hit.damage > 1), Hit)
    assert_type(await fsm.wait_for(RELOAD, when=lambda timer: timer.repeat), Timer)
    assert_type(await fsm.wait_for(Hit, 1, when=is_hard), Hit)
    print((await fsm.wait_for(Hit | Timer)).anything)
    assert_type(await fsm.wait_future(path, timeout=1), list[int])
    assert_type(await fsm.wait_future(task, cancel=False), str)


async def wrong(fsm: Fsm[Hero], plan: Blueprint[Hero]) -> None:
    fsm.timers.start("reload")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    plan.add_transition(Punch, Punch, cooldown=1.5)  # type: ignore[call-overload]  # pyright: ignore[reportArgumentType]
    await fsm.wait_future(7)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
