"""`Blueprint(transitions_first=True)`: decide, and then act."""

import pytest

from gameframework import POP, Blueprint, at
from tests.support import STACKED, VISIT, Boom, always, destroy, fail, go, never, refused


def first(*states, **options):
    return Blueprint(*states, transitions_first=True, **options)


def times_of(fsm):
    return [fsm.current_state_time, *(time for child in fsm.children for time in times_of(child))]


def test_cues_the_script_a_request_and_the_guards_come_before_on_update(trace, stage):
    async def script(fsm):
        await fsm.next_frame()

    cue = at(1)(lambda self, fsm: trace.add("cue"))
    A, B = trace.scripted("A", script, f"{VISIT} can_leave", cue=cue), trace.state("B", VISIT)
    plan = first(A, B)
    plan.add_transition(A, B, when=trace.guard("guard", False))
    trace.always("A.can_leave", never)
    stage.run(plan).request_state(B)
    trace.take()

    assert stage.update(1) == [
        "cue", "A.end", "A.finally", "A.can_leave", "guard?", "A.update(1, 1)",
    ]  # fmt: skip


def test_the_state_just_entered_acts_with_its_children_and_gains_no_time(trace, stage):
    A, B, Child = trace.states("A B Child", VISIT)
    plan = first(A, B)
    plan.nest(B, Blueprint(Child))
    plan.add_transition(A, B)
    plan.add_transition(B, A, when=trace.guard("back", False))
    fsm = stage.run(plan)

    assert stage.update(1) == [
        "A.leave(False)", "B.enter", "Child.enter", "B.update(1, 1)", "Child.update(1, 1)",
    ]  # fmt: skip
    assert times_of(fsm) == [0, 0]
    assert stage.update(1) == ["back?", "B.update(1, 1)", "Child.update(1, 1)"]
    assert times_of(fsm) == [1, 1]


def test_a_state_uncovered_in_the_frame_acts_and_neither_it_nor_its_children_gain_time(
    trace, stage
):
    A, Menu, Child = trace.states("A Menu Child", STACKED)
    plan = first(A, Menu)
    plan.nest(A, Blueprint(Child))
    plan.add_transition(Menu, POP)
    fsm = stage.run(plan)
    stage.update(2)
    fsm.push_state(Menu)

    assert stage.update(1)[-3:] == ["Child.resume", "A.update(1, 1)", "Child.update(1, 1)"]
    assert times_of(fsm) == [2, 2]


def test_a_change_from_on_update_brings_no_second_update(trace, stage):
    A, B, Child = trace.states("A B Child", VISIT)
    plan = first(A, B)
    plan.nest(B, Blueprint(Child))
    trace.once("A.update", go(B))
    stage.run(plan)

    assert stage.update(1) == ["A.update(1, 1)", "A.leave(False)", "B.enter", "Child.enter"]


@pytest.mark.parametrize("is_nested", [False, True])
def test_a_state_entered_by_a_posted_event_acts_in_that_frame(trace, stage, is_nested):
    A, B = trace.states("A B", VISIT)
    plan = inner = first(A, B)
    inner.add_transition(A, B, on=1)
    if is_nested:
        plan = Blueprint(Parent := trace.state("Parent", ""))
        plan.nest(Parent, inner)
    fsm = stage.run(plan)
    fsm.post(1)

    assert stage.update(1) == ["A.leave(False)", "B.enter", "B.update(1, 1)"]
    assert times_of(fsm)[-1] == 0


def test_a_state_entered_from_on_fade_acts_in_that_frame(trace, stage):
    A, B, C = trace.state("A", ""), trace.state("B", "on_fade"), trace.state("C", VISIT)
    stage.run(first(A, B, C, fade_time=4)).change_state(B)
    trace.once("B.fade", go(C))

    assert stage.update(1) == ["B.fade(0.25)", "C.enter", "C.update(1, 1)"]


def test_each_machine_of_a_tree_keeps_its_own_order(trace, stage):
    Parent, Eager, Plain = trace.states("Parent Eager Plain", "on_update")
    plans = Blueprint(Parent), first(Eager), Blueprint(Plain)
    for plan, state in zip(plans, (Parent, Eager, Plain), strict=True):
        plan.add_transition(state, state, when=trace.guard(state.__name__, False))
    plans[0].nest(Parent, *plans[1:])
    stage.run(plans[0])

    assert stage.update(1) == [
        "Parent.update(1, 1)", "Parent?", "Eager?", "Eager.update(1, 1)", "Plain.update(1, 1)",
        "Plain?",
    ]  # fmt: skip


@pytest.mark.parametrize("push", [False, True])
def test_a_child_that_leaves_or_covers_its_parent_does_not_act(trace, stage, push):
    A, B, Child, Beside = trace.states("A B Child Beside", "on_enter on_update")
    child = first(Child)
    child.add_transition(Child, B, push=push)
    plan = first(A, B)
    plan.nest(A, child, first(Beside))
    stage.run(plan)

    assert stage.update(1) == ["A.update(1, 1)", "B.enter"]


@pytest.mark.parametrize("reaction", [destroy, lambda fsm: setattr(fsm, "paused", True)])
def test_a_machine_that_is_destroyed_or_paused_on_the_way_does_not_act(trace, stage, reaction):
    A, B = trace.states("A B", "on_enter on_update")
    plan = first(A, B)
    plan.add_transition(A, B, when=always)
    trace.once("B.enter", reaction)
    stage.run(plan)

    assert stage.update(1) == ["B.enter"]


@pytest.mark.parametrize("carry_time", [False, True])
def test_every_frame_of_a_long_wait_has_one_update(trace, stage, carry_time):
    A, B = trace.states("A B", "on_update")
    plan = first(A, B, carry_time=carry_time)
    plan.add_transition(A, B, after=100)
    stage.run(plan)

    assert stage.update(*[1] * 200) == ["A.update(1, 1)"] * 99 + ["B.update(1, 1)"] * 101


def test_an_error_in_on_update_names_the_state_that_acted(trace, stage):
    A, B = trace.states("A B", VISIT)
    plan = first(A, B)
    plan.add_transition(A, B)
    trace.once("B.update", fail())
    stage.run(plan)

    with pytest.raises(Boom, match=r"Raised in B\.on_update"):
        stage.update(1)


def test_text_is_no_flag(trace):
    with refused("transitions_first"):
        Blueprint(trace.state("A"), transitions_first="no")


def test_a_child_that_its_parents_transition_enters_acts_but_gains_no_time(trace, abc):
    A, B, C = abc
    plan = Blueprint(A, transitions_first=True)
    plan.nest(A, Blueprint(B, C))
    plan.add_transition(A, C, after=1)
    (fsm := trace.run(plan)).update(1)

    assert trace.take() == ["B.leave(False)", "C.enter", "A.update(1, 1)", "C.update(1, 1)"]
    assert fsm.children[0].current_state_time == 0


def test_a_region_of_a_parent_that_another_region_enters_again_waits_for_the_next_frame(trace):
    Top, Left, Right = trace.states("Top Left Right", "on_update")
    plan = Blueprint(Top)
    plan.nest(Top, Blueprint(Left), Blueprint(Right, transitions_first=True))
    trace.once("Left.update", go(Top))
    trace.run(plan).update(1)

    assert trace.take() == ["Top.update(1, 1)", "Left.update(1, 1)"]
