"""`is_in` and `active_states`, as seen from any machine of a tree."""

import pytest

from gameframework import Blueprint, Fsm, StateStatus, make_state
from tests.support import VISIT


def test_a_child_is_in_its_own_state_its_parents_and_its_siblings(trace, t):
    legs, _ = trace.run(t.root).children
    asked = [t.Stand, t.Fight, t.Aim, t.Walk, t.Rest, trace.state("Stranger")]
    assert list(map(legs.is_in, asked)) == [True, True, True, False, False, False]


def test_a_child_answers_for_its_own_state_and_not_for_another_of_the_same_name(trace):
    Top, Idle, Busy = trace.states("Top Idle Busy")
    root = Blueprint(Top)
    root.nest(Top, Blueprint(Idle, Busy), Blueprint(Busy, Idle))
    assert [child.is_in(Busy) for child in trace.run(root).children] == [False, True]


def test_a_base_class_stands_for_its_subclasses_unless_it_is_a_state(trace):
    Top, Move = trace.states("Top Move")
    Fly = trace.state("Fly", VISIT, base=Move)
    root = Blueprint(Top)
    root.nest(Top, Blueprint(Fly))
    fsm = trace.run(root)
    assert fsm.is_in(Move)
    fsm.add_state(Move())
    assert not fsm.is_in(Move)


def test_a_covered_child_is_in_nothing_and_weighs_nothing(trace, t):
    fsm = trace.run(t.root)
    legs, _ = fsm.children
    fsm.push_state(t.Rest)
    assert (legs.is_in(t.Stand), legs.weight(t.Stand), [*legs.active_states()]) == (False, 0, [])
    assert [*legs.active_states(covered=True)] == [fsm.get_state(t.Stand)]


@pytest.mark.parametrize(
    ("verb", "target", "rest"), [("change_state", "Walk", ["Aim"]), ("push_state", "Rest", [])]
)
def test_a_state_that_leaves_or_is_covered_during_the_loop_is_skipped(trace, t, verb, target, rest):
    fsm = trace.run(t.root)
    states = fsm.active_states()
    next(states)
    getattr(fsm, verb)(getattr(t, target))
    assert [type(state).__name__ for state in states] == rest


def test_a_nested_state_of_a_destroyed_machine_is_inactive(trace, t):
    fsm = trace.run(t.root)
    fsm.destroy()
    assert (fsm.weight(t.Aim), fsm.status(t.Aim)) == (0, StateStatus.INACTIVE)


def test_a_parents_on_enter_sees_no_child_yet(trace, t, resting):
    seen = []
    trace.once("Fight.enter", lambda fsm: seen.extend([*fsm.children, *fsm.active_states()]))
    resting.change_state(t.Fight)
    assert seen == [resting.current_state]


def test_is_in_finds_a_class_that_is_both_a_state_and_nested_in_another():
    rest, fight, swing, block = map(make_state, ["Rest", "Fight", "Swing", "Block"])
    plan, moves = Blueprint(fight, rest), Blueprint(swing, block)
    moves.nest(swing, Blueprint(rest))
    plan.nest(fight, moves)
    (fsm := Fsm("Ada", plan)).start()
    answers = [fsm.is_in(rest)]
    for target in block, rest:
        fsm.change_state(target)
        answers.append(fsm.is_in(rest))
    assert answers == [True, False, True]


def test_a_covered_state_that_leaves_while_the_caller_loops_is_not_given(trace):
    A, B, C = trace.states("A B C", "")
    fsm = trace.started(A, B, C)
    fsm.push_state(B)
    states = fsm.active_states(covered=True)
    fsm.replace_state(C)

    assert list(map(type, states)) == [A]
