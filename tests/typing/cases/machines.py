"""Owners, states and enter arguments."""

from typing import assert_type

from gameframework import Fsm, FsmManager, FsmState


class Actor: ...


class Hero(Actor): ...


class Door: ...


class Idle(FsmState[Actor]):
    def on_update(self, machine: Fsm[Actor], dt: float, real_dt: float) -> None:
        return machine.change_state(Idle)


class Chase(FsmState[Hero]):
    def on_enter(self, fsm: Fsm[Hero], target: Actor, *, speed: float = 1.0) -> None:
        return self.change_state(fsm, Idle)


class Rest(FsmState[Hero]):
    def on_enter(self, fsm: Fsm[Hero]) -> None: ...


class Open(FsmState[Door]): ...


class Shut(FsmState[Door]):
    def on_enter(self, fsm: Fsm[Door]) -> None: ...


class Confused(FsmState[Hero]):
    def on_init(self, fsm: Fsm[Door]) -> None: ...  # type: ignore[override]  # pyright: ignore[reportIncompatibleMethodOverride]


def right(hero: Hero, manager: FsmManager) -> Fsm[Actor]:
    fsm = Fsm(hero, Idle(), Chase(), Rest())
    assert_type(fsm, Fsm[Hero])
    assert_type(fsm.owner, Hero)
    assert_type(fsm.get_state(Chase), Chase | None)
    fsm.start()
    fsm.start(Idle)
    fsm.start(Chase, hero)
    fsm.change_state(Rest)
    fsm.change_state(Chase, target=hero, speed=2)
    fsm.change_state(fsm.find_state("Chase"), hero)
    fsm.call_on_leave(lambda: None)
    fsm.is_in(Idle)
    fsm.update(0.5)
    assert_type(manager.spawn(hero, Idle(), Chase()), Fsm[Hero])
    assert_type(manager.create_fsm(hero, Idle(), Chase(), name="boss"), Fsm[Hero])
    assert_type(manager.adopt(fsm), Fsm[Hero])
    assert_type(manager.get_fsm(Hero, "boss"), Fsm[Hero] | None)
    for each in manager.get_all_fsms(Hero):
        assert_type(each, Fsm[Hero])
    manager.create_fsm(hero, Idle(), owner_type=Actor)
    manager.destroy_fsm(fsm)
    manager.destroy_fsm(Hero, "boss")
    manager.update(0.5)
    return fsm


def wrong_owner(hero: Hero, fsm: Fsm[Hero], actor: Fsm[Actor], manager: FsmManager) -> None:
    Fsm(hero, Open())  # type: ignore[misc]  # pyright: ignore[reportArgumentType]
    manager.spawn(hero, Idle(), Open())  # type: ignore[misc]  # pyright: ignore[reportArgumentType]
    manager.create_fsm(hero, Open())  # type: ignore[misc]  # pyright: ignore[reportArgumentType]
    fsm.change_state(Open)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType, reportCallIssue]
    fsm.change_state(Shut)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType, reportCallIssue]
    actor.change_state(Rest)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType, reportCallIssue]
    fsm.owner = hero  # type: ignore[misc]  # pyright: ignore[reportAttributeAccessIssue]


def wrong_arguments(hero: Hero, fsm: Fsm[Hero], state: Rest) -> None:
    fsm.change_state(Chase)  # type: ignore[call-arg]  # pyright: ignore[reportCallIssue]
    fsm.change_state(Chase, Door())  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    fsm.change_state(Chase, hero, sped=2)  # type: ignore[call-arg]  # pyright: ignore[reportCallIssue]
    fsm.change_state(Rest, hero)  # type: ignore[call-arg]  # pyright: ignore[reportCallIssue]
    fsm.start(Chase)  # type: ignore[call-overload]  # pyright: ignore[reportCallIssue]
    fsm.start(Chase, Door())  # type: ignore[call-overload]  # pyright: ignore[reportArgumentType]
    state.change_state(fsm, Chase)  # type: ignore[call-arg]  # pyright: ignore[reportCallIssue]


def wrong_kind(hero: Hero, fsm: Fsm[Hero]) -> None:
    fsm.change_state(Rest())  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType, reportCallIssue]
    fsm.change_state("Rest")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType, reportCallIssue]
    Fsm(hero, Rest)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
