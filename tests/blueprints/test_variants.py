"""`Blueprint.extend` and `Blueprint.remove_transition`."""

import copy
import pickle
from dataclasses import dataclass
from functools import partial

import pytest

from gameframework import ANY, POP, Blueprint, Fsm, FsmState, make_state
from gameframework.diagram import to_mermaid
from gameframework.saving import restore, snapshot
from tests.support import Hero, refused


@dataclass
class Idle(FsmState):
    patience: int = 1


class Chase(FsmState): ...


class Sprint(Chase): ...


class Swing(FsmState): ...


class Flee(FsmState): ...


class Alert(Idle): ...


class Hunt(Chase): ...


class Stalk(Chase): ...


class Dash(Sprint): ...


class Smash(Swing): ...


def guard(**options):
    arms = Blueprint(Swing)
    arms.add_transition(Swing, Chase, on="again")
    plan = Blueprint(Idle, Chase, Sprint, **options)
    plan.nest(Chase, arms, history=True)
    plan.add_transition(Idle, Chase, on="see")
    plan.add_transition(Chase, Idle, on="lose")
    plan.add_transition(ANY.excluding(Chase), Sprint, on="run")
    return plan


def walk(plan, *events):
    fsm = plan if isinstance(plan, Fsm) else Fsm(Hero(), plan)
    if not fsm.is_running:
        fsm.start()
    places = []
    for event in (None, *events):
        fsm.send(event)
        places.append("/".join(type(state).__name__ for state in fsm.active_states()))
    return " ".join(places)


EVENTS = "see", "again", "run", "lose", "run"
HUNTER = guard().extend(Alert, Hunt)
HUNTERS_WALK = "Alert Hunt/Swing Hunt/Swing Hunt/Swing Alert Sprint"


def test_a_subclass_takes_the_place_of_its_base_with_its_transitions_and_children():
    assert walk(HUNTER, *EVENTS) == HUNTERS_WALK


def test_it_takes_the_place_of_the_nearest_base():
    fsm = Fsm(Hero(), guard().extend(Flee, Dash))

    assert list(map(type, fsm.get_all_states())) == [Idle, Chase, Dash, Flee]


def test_a_base_of_several_states_is_no_source_and_the_error_says_what_is():
    with refused("FsmState could mean Idle, Sprint", "give a tuple"):
        Blueprint(Idle, Sprint).add_transition(FsmState, Idle, on="rest")


def test_the_base_class_means_its_successor_alone_though_it_has_other_subclasses():
    variant = guard().extend(Hunt)
    variant.add_transition(Chase, Sprint, on="hurry")
    fsm = Fsm(Hero(), variant)
    fsm.start(Chase)
    assert (fsm.is_in(Chase), type(fsm.get_state(Chase))) == (True, Hunt)

    assert (walk(fsm, "hurry"), fsm.is_in(Chase)) == ("Hunt/Swing Sprint", False)


def test_the_name_of_a_replaced_state_finds_its_successor():
    fsm = Fsm(Hero(), HUNTER.extend(Stalk))

    assert [fsm.find_state(name) for name in ("Chase", "Hunt", "Stalk")] == [Stalk] * 3


def test_a_state_that_has_the_name_is_found_before_a_successor_beside_it():
    namesake = make_state("Chase")

    assert Fsm(Hero(), guard().extend(Hunt).extend(namesake)).find_state("Chase") is namesake


def test_the_successor_is_found_before_a_nested_state_that_has_the_name():
    plan = guard()
    plan.nest(Idle, Blueprint(make_state("Chase")))

    found = [Fsm(Hero(), each).find_state("Chase") for each in (plan, plan.extend(Hunt))]
    assert found == [Chase, Hunt]


def test_the_successor_is_found_before_a_nested_state_of_the_base_class():
    plan = Blueprint(Chase, Idle)
    plan.nest(Chase, Blueprint(Idle))
    fsm = Fsm(Hero(), plan.extend(Alert))
    fsm.start()
    fsm.change_state(Idle)

    assert walk(fsm) == "Alert"


def test_a_variant_of_a_variant_replaces_the_state_again():
    assert walk(HUNTER.extend(Stalk), "see", "again") == "Alert Stalk/Swing Stalk/Swing"


def test_a_partial_gives_a_state_new_arguments():
    fsm = Fsm(Hero(), guard().extend(partial(Idle, patience=9)))

    assert (fsm.get_state(Idle).patience, walk(fsm, "see")) == (9, "Idle Chase/Swing")


def test_the_options_are_kept():
    fsm = Fsm(Hero(), guard(fade_time=2, carry_time=True).extend(Flee))

    assert (fsm.fade_time, fsm.carry_time) == (2, True)


@pytest.mark.parametrize("is_frozen", [False, True])
def test_the_base_never_changes(is_frozen):
    base = guard()
    if is_frozen:
        Fsm(Hero(), base)
    before, variant = to_mermaid(base), base.extend(Hunt, Flee)
    variant.add_transition(Idle, Flee, on="see")
    variant.remove_transition(Idle, Chase)
    variant.nest(Chase, Blueprint(Smash))

    assert walk(variant, "see") == "Idle Flee"
    assert (to_mermaid(base), walk(base, "see")) == (before, "Idle Chase/Swing")


def test_a_variant_may_nest_other_children_once():
    variant = guard().extend()
    variant.nest(Chase, Blueprint(Swing).extend(Smash))

    with refused("already nested"):
        variant.nest(Chase, Blueprint(Flee))
    assert walk(variant, "see") == "Idle Chase/Smash"


class Parry(Idle): ...


class Riposte(Parry): ...


@pytest.mark.parametrize(
    ("states", "words"),
    [
        ([Smash], ["Swing is a nested state", "variant.nest(Parent, CHILD.extend(Smash))"]),
        ([Riposte], ["Parry is a nested state"]),
        ([Hunt, Stalk], ["both Hunt and Stalk would take the place of Chase", "Keep one"]),
        ([Flee, Flee], ["Flee twice"]),
        ([Flee()], ["Write Flee, not Flee()"]),
    ],
)
def test_what_has_no_place_is_refused(states, words):
    base = guard()
    base.nest(Sprint, Blueprint(Parry))

    with refused(*words):
        base.extend(*states)


def pickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("move", [copy.copy, copy.deepcopy, pickled])
def test_a_variant_is_copied_and_pickled(move):
    assert walk(move(guard().extend(Alert, Hunt)), *EVENTS) == HUNTERS_WALK


def through_snapshot(fsm):
    restore(twin := Fsm(Hero(), HUNTER), snapshot(fsm))
    return twin


@pytest.mark.parametrize("move", [copy.deepcopy, pickled, through_snapshot])
def test_its_machines_are_saved_and_copied(move):
    fsm = Fsm(Hero(), HUNTER)
    walk(fsm, "see")

    assert walk(move(fsm), "again", "lose") == "Hunt/Swing Hunt/Swing Alert"


def test_remove_transition_takes_all_between_the_two_and_says_whether_there_were_any():
    plan = guard()
    plan.add_transition((Idle, Sprint), Chase, on="hear")
    plan.add_transition(Sprint, POP, on="back")

    assert [plan.remove_transition(Idle, Chase) for _ in range(2)] == [True, False]
    assert (plan.remove_transition(Sprint, POP), plan.remove_transition(Idle, Sprint)) == (
        True,
        False,
    )
    assert walk(plan, "see", "hear", "run", "hear") == "Idle Idle Idle Sprint Chase/Swing"


def test_remove_transition_refuses_a_frozen_blueprint_and_an_unknown_state():
    plan = guard()
    with refused("Flee is not one of its own states"):
        plan.remove_transition(Flee, Idle)
    Fsm(Hero(), plan)
    with refused("frozen", "extend"):
        plan.remove_transition(Idle, Chase)
