"""A union of classes stands for an event of either."""

import sys
from typing import Literal, Union

import pytest
from typing_extensions import TypeAliasType

from gameframework import Blueprint, Fsm, FsmState, Timer
from gameframework.diagram import check, to_dot
from tests.support import Hero, refused


class Hit: ...


class Stun: ...


class Heal: ...


def aliased(statements):
    scope = dict(globals())
    exec(statements, scope)
    return scope["Damage"]


UNIONS = [
    Hit | Stun,
    Union[Hit, Stun],  # noqa: UP007
    TypeAliasType("Damage", Hit | Stun),
    TypeAliasType("Damage", TypeAliasType("Blow", Hit) | Stun),
    TypeAliasType("Blow", Hit) | Stun,
]
if sys.version_info >= (3, 12):
    UNIONS += [
        aliased("type Damage = Hit | Stun"),
        aliased("type Damage = Blow | Stun | Damage; type Blow = Hit"),
    ]
EITHER = pytest.mark.parametrize("either", UNIONS)


@EITHER
def test_a_transition_takes_an_event_of_either_class(trace, either):
    A = trace.state("A", "on_enter")
    blueprint = Blueprint(A)
    blueprint.add_transition(A, A, on=either)
    fsm = Fsm(Hero(), blueprint)
    fsm.start()
    assert [fsm.send(event) for event in (Hit(), Heal(), Stun())] == [True, False, True]
    assert trace.take() == ["A.enter"] * 3


@EITHER
def test_a_script_waits_for_an_event_of_either_class(either):
    taken = []

    class Listen(FsmState):
        async def on_run(self, fsm):
            while True:
                taken.append(type(await fsm.wait_for(either)))

    fsm = Fsm(Hero(), Listen())
    fsm.start()
    for event in Stun(), Heal(), Hit():
        fsm.send(event)
    fsm.destroy()
    assert taken == [Stun, Hit]


@pytest.mark.parametrize(
    ("pattern", "mend"),
    [
        ((Hit, Stun), "Hit | Stun"),
        (list[Hit], "plain"),
        (Hit | Literal["ow"], "plain"),
        ([Timer("burn", 1.0), Timer("chill", 1.0)], "choose with when="),
    ],
)
def test_a_pattern_that_would_never_match_is_refused(trace, pattern, mend):
    class Listen(FsmState):
        async def on_run(self, fsm):
            await fsm.wait_for(pattern)

    with refused("on=", mend):
        Blueprint(Listen).add_transition(Listen, Listen, on=pattern)
    with refused("wait_for", mend):
        Fsm(Hero(), Listen()).start()


def test_a_tuple_may_have_a_timer_as_one_of_its_parts(trace):
    A, B = trace.states("A B", "on_enter")
    blueprint = Blueprint(A, B)
    blueprint.add_transition(A, B, on=("cancel", Timer("burn", 1.0)))
    trace.run(blueprint).send(("cancel", Timer("burn", 1.0)))
    assert trace.take() == ["B.enter"]


def test_a_union_is_drawn_by_name_and_shadows_its_members(trace):
    A, B = trace.states("A B", "")
    blueprint = Blueprint(A, B)
    blueprint.add_transition(A, B, on=Hit | Stun)
    blueprint.add_transition(A, A, on=Hit)
    assert "on Hit | Stun" in to_dot(blueprint)
    assert [finding.kind for finding in check(blueprint)] == ["shadowed"]


@pytest.mark.parametrize("named", [Literal["hit"], list[Hit], "Hit | Stun"])
def test_an_alias_of_anything_but_classes_is_refused(trace, named):
    A = trace.state("A")
    with refused("Damage", "plain classes"):
        Blueprint(A).add_transition(A, A, on=TypeAliasType("Damage", named))


@pytest.mark.skipif(sys.version_info < (3, 12), reason="the type statement")
def test_an_alias_of_a_class_that_is_not_yet_defined_is_refused(trace):
    A = trace.state("A")
    with refused("Damage", "Define its classes first"):
        Blueprint(A).add_transition(A, A, on=aliased("type Damage = Hit | Later"))
