"""The stack, requests, fades and scripts."""

from typing import assert_type

from gameframework import ANY, POP, Blueprint, Fsm, FsmState, StateStatus


class Hero:
    hp = 1


class Hit: ...


class Stun(FsmState[Hero]):
    fade_out_time = 0.5

    def on_enter(self, fsm: Fsm[Hero], seconds: float) -> None: ...
    def on_pause(self, fsm: Fsm[Hero]) -> None: ...
    def on_resume(self, fsm: Fsm[Hero]) -> None: ...
    def on_fade(self, fsm: Fsm[Hero], weight: float) -> None: ...
    def can_leave(self, fsm: Fsm[Hero]) -> bool:
        return fsm.owner.hp > 0

    async def on_run(self, fsm: Fsm[Hero]) -> None:
        await fsm.wait(0.5)
        await fsm.next_frame()
        await fsm.wait_until(lambda fsm: fsm.owner.hp > 0, timeout=1)
        assert_type(await fsm.wait_for(Hit, timeout=1), Hit)
        await fsm.wait_for("parry")
        return fsm.pop_state()


def right(fsm: Fsm[Hero]) -> None:
    plan = Blueprint[Hero](Stun, fade_time=0.25)
    plan.add_transition(ANY, Stun, on=Hit, push=True, defer=True)
    plan.add_transition(Stun, POP, after=1, force=True)
    fsm.push_state(Stun, 1)
    fsm.replace_state(Stun, seconds=1)
    fsm.request_state(Stun, 1)
    fsm.paused = True
    fsm.time_scale = fsm.update_interval = fsm.fade_time = 0.5
    assert_type(fsm.weight(Stun), float)
    assert_type(fsm.status(Stun), StateStatus)
    assert_type(fsm.fade_progress, float | None)


async def wrong(fsm: Fsm[Hero], plan: Blueprint[Hero]) -> None:
    fsm.push_state(Stun)  # type: ignore[call-arg]  # pyright: ignore[reportCallIssue]
    fsm.replace_state(Stun, "1")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    fsm.request_state(Stun, 1, 2)  # type: ignore[call-arg]  # pyright: ignore[reportCallIssue]
    plan.add_transition(POP, Stun)  # type: ignore[call-overload]  # pyright: ignore[reportArgumentType]
    await fsm.wait("1")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
