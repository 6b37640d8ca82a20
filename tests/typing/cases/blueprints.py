"""Blueprints, guards, events and nesting."""

from functools import partial
from typing import Any, Protocol, assert_type, runtime_checkable

from typing_extensions import TypeAliasType

from gameframework import ANY, DONE, Blueprint, Fsm, FsmManager, FsmState, make_state


class Actor:
    hp = 1


class Hero(Actor): ...


class Door: ...


class Hit:
    damage = 1


Contact = TypeAliasType("Contact", Hit | Door)


@runtime_checkable
class Drawable(Protocol):
    def draw(self) -> None: ...


class Idle(FsmState[Actor]): ...


class Fight(FsmState[Hero]):
    def on_event(self, fsm: Fsm[Hero], event: object) -> bool:
        return isinstance(event, Hit)


class Open(FsmState[Door]): ...


def right(hero: Hero, manager: FsmManager) -> None:
    plan = Blueprint[Hero](Idle, partial(Fight))
    plan.add_transition(Idle, Fight, when=lambda fsm: fsm.owner.hp > 0)
    plan.add_transition((Idle, Fight), Idle, after=lambda fsm: fsm.owner.hp)
    plan.add_transition(ANY, Idle, on=Hit, when=lambda fsm, hit: hit.damage > 1)
    plan.add_transition(ANY, Idle, on=Hit | Door, when=lambda fsm, event: event.damage > 1)
    plan.add_transition(ANY, Idle, on=Contact, when=lambda fsm, event: event.damage > 1)
    plan.add_transition(Idle, Fight, on="go", priority=1)
    plan.add_transition(Fight, Idle, on=DONE, when=lambda fsm: fsm.owner.hp > 0)
    plan.nest(Fight, Blueprint[Hero](Idle), history=True)
    fsm = assert_type(Fsm(hero, plan), Fsm[Hero])
    assert_type(manager.spawn(hero, plan), Fsm[Hero])
    assert_type(fsm.send(Hit()), bool)
    assert_type(fsm.children, tuple[Fsm[Hero], ...])
    assert_type(list(fsm.active_states(Drawable)), list[Drawable])
    fsm.add_transition(Idle, Fight, on=Hit, when=lambda fsm, hit: hit.damage > fsm.owner.hp)


def wrong(plan: Blueprint[Hero]) -> None:
    Blueprint[Hero](Open)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    plan.add_transition(Idle, Open)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    plan.add_transition(Open, Idle)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    plan.nest(Fight, Blueprint[Door](Open))  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    plan.add_transition(Idle, Fight, when=lambda fsm: fsm.owner.mana)  # type: ignore[attr-defined]  # pyright: ignore[reportAttributeAccessIssue, reportUnknownLambdaType, reportUnknownMemberType]
    plan.add_transition(Idle, Fight, on=Hit, when=lambda fsm, hit: hit.heal)  # type: ignore[attr-defined]  # pyright: ignore[reportAttributeAccessIssue, reportUnknownLambdaType, reportUnknownMemberType]


def heal(fsm: Fsm[Hero], dt: float) -> None: ...


def aim(fsm: Fsm[Hero], target: Door) -> None: ...


def right_states_from_functions() -> None:
    rest = make_state("Rest", on_update=lambda fsm, dt: fsm.owner.hp)
    roar = make_state("Roar", on_enter=lambda fsm: fsm.owner.hp, on_leave=lambda fsm: fsm.owner.hp)
    Blueprint[Hero](rest, roar, make_state("Aim", on_enter=aim))
    assert_type(make_state("Aim", on_enter=aim), type[FsmState[Any]])
    assert_type(make_state("Heal", on_update=heal), type[FsmState[Hero]])


def wrong_states_from_functions() -> None:
    Blueprint[Door](make_state("Heal", on_update=heal))  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    _: type[FsmState[Hero]] = make_state("Rest", on_update=lambda fsm, dt: fsm.owner.mana)  # type: ignore[attr-defined]  # pyright: ignore[reportAttributeAccessIssue, reportUnknownLambdaType, reportUnknownMemberType]
