"""The stack, fades and scripts."""

from gameframework import Blueprint, FsmManager, FsmState

from .actors import Actor, Idle, Run, Walk, did_the_same, hosted
from .core import change_there_and_back
from .harness import DT, MACHINES, Race, row

PLAIN_FRAME = "a frame of plain machines"


def against_plain_frame(manager, ours, is_as_meant):
    plain_manager, plain = hosted()

    def check():
        return all(map(is_as_meant, ours)) and ours[0].owner.x == plain[0].owner.x > 0

    return Race(lambda: manager.update(DT), lambda: plain_manager.update(DT), check, rounds=41)


def fading(seconds):
    manager, machines = hosted(Blueprint[Actor](Idle, Walk, Run, fade_time=seconds))
    for fsm in machines:
        fsm.change_state(Walk)
    return manager, machines


@row("Frame in mid-fade", PLAIN_FRAME)
def fade():
    return against_plain_frame(*fading(1000.0), lambda fsm: 0 < fsm.weight(Walk) < 1)


@row("Frame after the fade is over", PLAIN_FRAME)
def after_fade():
    return against_plain_frame(*fading(DT), lambda fsm: fsm.weight(Walk) == 1)


@row("Frame with `on_update` and a waiting script", PLAIN_FRAME)
def script():
    class Scripted(Idle):
        async def on_run(self, fsm):
            await fsm.wait(1000.0)

    return against_plain_frame(*hosted(Blueprint[Actor](Scripted)), lambda fsm: fsm.is_running)


@row("Frame after the script is over", PLAIN_FRAME)
def after_script():
    class Scripted(Idle):
        async def on_run(self, fsm):
            await fsm.next_frame()
            fsm.owner.hp = 0

    return against_plain_frame(*hosted(Blueprint[Actor](Scripted)), lambda fsm: not fsm.owner.hp)


@row("`push_state` or `pop_state`", "a flat `change_state`")
def push_and_pop():
    class Base(FsmState[Actor]):
        def on_enter(self, fsm):
            fsm.owner.entered += 1

        def on_pause(self, fsm):
            fsm.owner.left += 1

        on_resume = on_enter

    manager = FsmManager()
    ours = [manager.spawn(Actor(), Base(), Walk(), Run()) for _ in range(MACHINES)]
    _, flat = hosted()

    def work():
        for fsm in ours:
            fsm.push_state(Walk)
            fsm.pop_state()

    return Race(
        work, change_there_and_back(flat), lambda: did_the_same(ours, flat), 2 * MACHINES, rounds=21
    )
