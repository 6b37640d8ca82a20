"""Stacks of three, stacks in several machines of a tree, and pushes that hooks upset."""

import pytest

from gameframework import Fsm, GameFrameworkError, TransitionLoopError
from tests.support import go, push, refused, stack_of


@pytest.fixture
def tall(trace, abc):
    fsm = trace.started(*abc)
    fsm.push_state(abc[1])
    fsm.push_state(abc[2])
    trace.take()
    return fsm


def test_a_pop_takes_off_the_top_alone(trace, abc, tall):
    tall.pop_state()
    assert (stack_of(tall), tall.previous_state) == ("A B", abc[2])
    assert trace.take() == ["C.leave(False)", "B.resume"]


def test_a_change_leaves_every_state_and_comes_from_the_top(trace, abc, tall):
    tall.change_state(abc[1])
    assert tall.previous_state is abc[2]
    assert trace.take() == ["C.leave(False)", "B.leave(False)", "A.leave(False)", "B.enter"]


def test_a_covered_state_may_destroy_the_machine_as_it_leaves(trace, abc, tall):
    trace.once("B.leave", Fsm.destroy)
    tall.change_state(abc[0])
    assert tall.current_state is None
    assert trace.take() == ["C.leave(False)", "B.leave(False)", "A.leave(True)"]


def test_a_machine_pops_its_own_stack_before_a_childs(trace, t):
    fsm = trace.run(t.root)
    fsm.change_state(t.Stun)
    fsm.push_state(t.Fight)
    fsm.push_state(t.Walk)
    fsm.pop_state()
    assert stack_of(fsm) == "Stun"


def test_a_pop_is_refused_if_two_children_could_be_meant(trace, t):
    fsm = trace.run(t.root)
    fsm.push_state(t.Walk)
    fsm.push_state(t.Fire)
    with refused("cannot tell which"):
        fsm.pop_state()


def test_a_covered_child_cannot_pop(trace, t):
    fsm = trace.run(t.root)
    legs, _ = fsm.children
    legs.push_state(t.Walk)
    fsm.push_state(t.Stun)
    with pytest.raises(GameFrameworkError):
        legs.pop_state()
    assert stack_of(legs) == "Stand Walk"


def test_only_a_child_with_nothing_to_pop_is_pointed_to_its_parent(trace, t):
    fsm = trace.run(t.root)
    with refused("or use change_state."):
        fsm.pop_state()
    with refused("fsm.parent.pop_state()"):
        fsm.children[0].pop_state()


def test_a_push_whose_target_on_pause_removes_is_undone(trace, abc):
    fsm = trace.started(*abc)
    trace.once("A.pause", lambda fsm: fsm.remove_state(abc[1]))
    with refused("on_pause removed B"):
        fsm.push_state(abc[1])
    assert trace.take() == ["A.pause", "A.resume"]


def test_an_ordinary_transition_may_lead_to_a_covered_state(abc, tall):
    tall.add_transition(abc[2], abc[0], on="home")
    tall.send("home")
    assert stack_of(tall) == "A"


def test_an_observer_of_a_push_sees_the_covered_state_once(trace, abc):
    fsm, seen = trace.started(*abc), []
    fsm.observe(lambda _: seen.extend([stack_of(fsm), len([*fsm.active_states(covered=True)])]))
    fsm.push_state(abc[1])
    assert seen == ["A", 1]


def test_children_that_change_at_every_pause_are_stopped_and_still_resume(trace, t):
    fsm = trace.run(t.root)
    trace.always("Aim.pause", go(t.Aim))
    with refused("on_pause keeps changing", error=TransitionLoopError):
        fsm.push_state(t.Stun)
    trace.take()
    fsm.pop_state()
    assert trace.take() == ["Stun.leave(False)", "Fight.resume", "Stand.resume", "Aim.resume"]


@pytest.mark.parametrize("with_callback", [False, True])
def test_a_child_state_entered_by_the_parents_on_resume_does_not_resume(trace, t, with_callback):
    fsm = trace.run(t.root)
    fsm.push_state(t.Stun)
    trace.once("Fight.resume", go(t.Walk))
    if with_callback:
        trace.once("Walk.enter", lambda fsm: fsm.call_on_leave(list))
    trace.take()
    fsm.pop_state()
    assert trace.take() == [
        *["Stun.leave(False)", "Fight.resume"],
        *["Stand.leave(False)", "Walk.enter", "Aim.resume"],
    ]


def test_children_stay_paused_if_the_parents_on_resume_pushes_again(trace, t):
    fsm = trace.run(t.root)
    fsm.push_state(t.Stun)
    trace.once("Fight.resume", push(t.Dead))
    trace.take()
    fsm.pop_state()
    assert trace.take() == ["Stun.leave(False)", "Fight.resume", "Fight.pause", "Dead.enter"]


def test_a_frame_run_by_an_observer_of_a_push_passes_over_the_covered_state(trace, abc, manager):
    fsm = manager.adopt(trace.started(*abc))
    fsm.observe(lambda _: manager.update(1))
    fsm.push_state(abc[1])
    assert trace.take() == ["A.pause", "B.enter"]


def test_a_change_in_a_child_that_kept_changing_at_every_pause_ends_its_cover(trace, t):
    fsm = trace.run(t.root)
    _, arms = fsm.children
    trace.always("Aim.pause", go(t.Aim))
    with pytest.raises(TransitionLoopError):
        fsm.push_state(t.Stun)
    arms.change_state(t.Fire)
    assert (stack_of(fsm), fsm.is_in(t.Fire)) == ("Fight", True)
