"""`ANY.excluding` as a transition's source."""

import pickle

import pytest

from gameframework import ANY, DONE, POP, Blueprint, Fsm, FsmState
from tests.support import Hero, refused


class Idle(FsmState): ...


class Hurt(FsmState): ...


class Helpless(FsmState): ...


class Stunned(Helpless): ...


class Asleep(Helpless): ...


class Frozen(Helpless): ...


class Dozing(Idle): ...


STATES = Idle, Dozing, Stunned, Asleep, Hurt


def excluding(*states):
    plan = Blueprint(*STATES)
    plan.add_transition(ANY.excluding(*states), Hurt, on="hit")
    return plan


def immune(fsm):
    """The states that do not take a hit."""
    found = []
    for state in map(type, fsm.get_all_states()):
        fsm.start(state)
        found += [] if fsm.send("hit") else [state]
        fsm.stop()
    return found


@pytest.mark.parametrize(
    ("given", "skipped"),
    [
        ((Stunned, Hurt), [Stunned, Hurt]),
        ((Helpless,), [Stunned, Asleep]),
        ((Idle,), [Idle]),  # a state stands for itself alone
        ((), []),
    ],
)
def test_it_is_any_but_for_those_states(given, skipped):
    plan = excluding(*given)

    assert immune(Fsm(Hero(), pickle.loads(pickle.dumps(plan)))) == skipped
    assert immune(Fsm(Hero(), plan)) == skipped


def test_a_base_class_covers_the_states_that_come_later():
    plan = excluding(Helpless)
    edited = Fsm(Hero(), plan)
    edited.add_state(Frozen())

    assert immune(edited) == immune(Fsm(Hero(), plan.extend(Frozen))) == [Stunned, Asleep, Frozen]


def test_it_is_tried_before_a_named_source_and_does_not_reenter_when_polled(trace, stage):
    A, B, C = trace.states("A B C", "on_enter")
    plan = Blueprint(A, B, C)
    plan.add_transition(A, C)
    plan.add_transition(ANY.excluding(C), B)
    stage.run(plan)

    assert stage.update(1, 1) == ["B.enter"]


@pytest.mark.parametrize(
    ("source", "is_removed"),
    [(ANY, True), (ANY.excluding(Asleep, Stunned), True), (ANY.excluding(Asleep), False)],
)
def test_it_is_removed_by_any_or_by_the_same_states(source, is_removed):
    plan, fsm = excluding(Stunned, Asleep), Fsm(Hero(), excluding(Stunned, Asleep))

    assert plan.remove_transition(source, Hurt) is fsm.remove_transition(source, Hurt) is is_removed


def test_it_outlives_the_removal_of_a_state_that_it_names():
    fsm = Fsm(Hero(), excluding(Stunned, Asleep))
    fsm.remove_state(Stunned)

    assert immune(fsm) == [Asleep]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (ANY.excluding(Frozen), "Frozen is not one of its own states"),
        (ANY.excluding(Idle()), "Write Idle, not Idle()"),
        (ANY.excluding("Idle"), "without quotes"),
        (ANY.excluding((Idle, Hurt)), "where a state class is needed"),
        (ANY.excluding((Idle, Hurt)), "one by one"),
        ([Idle, Hurt], "several sources in a tuple"),
        ((Idle, ANY.excluding(Hurt)), "ANY by itself"),
    ],
)
def test_a_wrong_source_is_refused(source, words):
    with refused(words):
        Blueprint(*STATES).add_transition(source, Hurt)


def test_it_is_only_a_source_and_only_any_has_it():
    with refused("got ANY.excluding(Idle)", "ANY is only a source"):
        Blueprint(*STATES).add_transition(Idle, ANY.excluding(Idle))
    for marker in POP, DONE:
        with refused("Only ANY has excluding"):
            marker.excluding(Idle)
