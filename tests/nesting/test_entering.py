"""What starts on the way into a nested state, and when."""

from gameframework import ANY, Blueprint, FsmDestroyedError
from tests.support import STACKED, VISIT, go, push, refused


def test_a_change_with_arguments_starts_the_targets_children(trace, t, resting):
    resting.change_state(t.Fight, 7)
    assert trace.take() == ["Rest.leave(False)", "Fight.enter(7)", "Stand.enter", "Aim.enter"]


def test_history_keeps_the_arguments_of_a_change_within_the_child(trace, tree):
    t = tree(history=True)
    fsm = trace.run(t.root)
    fsm.children[1].change_state(t.Fire, 7)
    fsm.change_state(t.Rest)
    trace.take()
    fsm.change_state(t.Fight)
    assert trace.take() == ["Rest.leave(False)", "Fight.enter", "Stand.enter", "Fire.enter(7)"]


def test_a_destroyed_machine_refuses_a_change_to_a_nested_state(t, resting):
    resting.destroy()
    with refused(error=FsmDestroyedError):
        resting.change_state(t.Fire)


def test_a_script_starts_after_on_enter_even_if_that_picks_a_child(trace):
    Rest, First, Second = trace.states("Rest First Second", VISIT)
    Top = trace.scripted("Top", lambda fsm: fsm.wait(1))
    root = Blueprint(Rest, Top)
    root.nest(Top, Blueprint(First, Second))
    fsm = trace.run(root)
    trace.once("Top.enter", go(Second))
    fsm.change_state(Top)
    assert trace.take() == ["Rest.leave(False)", "Top.enter", "Second.enter", "Top.run"]


def test_a_child_that_covers_its_parent_on_entry_starts_its_own_children_on_resuming(trace, tree):
    t = tree(STACKED)
    fsm = trace.run(t.root)
    trace.once("Walk.enter", push(t.Rest))
    fsm.change_state(t.Walk)
    assert trace.take() == [
        *["Stand.leave(False)", "Walk.enter"],
        *["Aim.pause", "Walk.pause", "Fight.pause", "Rest.enter"],
    ]
    fsm.pop_state()
    assert trace.take() == [
        *["Rest.leave(False)", "Fight.resume", "Walk.resume", "Aim.resume"],
        "Slow.enter",
    ]


def test_a_deep_target_affects_only_its_own_region(trace):
    Rest, Top, Left, Right, Shared, Deep = trace.states("Rest Top Left Right Shared Deep", VISIT)
    root, right = Blueprint(Rest, Top), Blueprint(Right, Shared)
    right.nest(Shared, Blueprint(Deep))
    root.nest(Top, Blueprint(Left, Shared), right)
    trace.run(root).change_state(Deep)
    assert trace.take() == [
        *["Rest.leave(False)", "Top.enter"],
        *["Left.enter", "Shared.enter", "Deep.enter"],
    ]


def test_a_child_starts_in_its_default_if_the_parent_removes_the_target(trace, t, resting):
    trace.once("Fight.enter", lambda fsm: fsm.remove_state(t.Fire))
    resting.change_state(t.Fire)
    assert trace.take() == ["Rest.leave(False)", "Fight.enter", "Stand.enter", "Aim.enter"]


def test_a_child_takes_an_event_by_changing_a_sibling_region(trace, t):
    fsm = trace.run(t.root)
    trace.once("Aim.event", go(t.Walk))
    assert fsm.send(1)
    assert trace.take() == [
        *["Stand.event(1)", "Aim.event(1)"],
        *["Stand.leave(False)", "Walk.enter", "Slow.enter"],
    ]


def test_a_visit_that_ends_before_its_children_start_leaves_their_history_alone(trace, tree):
    t = tree(history=True)
    fsm = trace.run(t.root)
    fsm.change_state(t.Fire)
    trace.once("Fight.enter", go(t.Rest))
    fsm.change_state(t.Fight)
    trace.take()
    fsm.change_state(t.Fight)
    assert trace.take() == ["Rest.leave(False)", "Fight.enter", "Stand.enter", "Fire.enter"]


def test_a_child_cannot_be_started_by_hand(trace, t):
    fsm = trace.run(t.root)
    legs, _ = fsm.children
    fsm.change_state(t.Rest)
    with refused("Hero/Fight[0]", "its parent drives"):
        legs.start()


def test_what_a_cover_put_off_starts_in_the_usual_order(trace, t, resting):
    trace.once("Walk.enter", push(t.Rest))
    resting.change_state(t.Walk)
    trace.take()
    resting.pop_state()
    assert trace.take() == ["Rest.leave(False)", "Slow.enter", "Aim.enter"]


def test_a_state_that_a_siblings_on_pause_ends_does_not_pause(trace, tree):
    t = tree(STACKED)
    fsm = trace.run(t.root)
    fsm.change_state(t.Walk)
    trace.once("Aim.pause", go(t.Stand))
    trace.take()
    fsm.push_state(t.Rest)
    assert trace.take() == [
        *["Aim.pause", "Slow.leave(False)", "Walk.leave(False)", "Stand.enter"],
        *["Stand.pause", "Fight.pause", "Rest.enter"],
    ]


def test_a_change_with_arguments_to_the_current_nested_state_re_enters_it(trace, t):
    trace.run(t.root).change_state(t.Aim, 7)
    assert trace.take() == ["Aim.leave(False)", "Aim.enter(7)"]


def test_a_polled_transition_from_any_reaches_a_child_of_the_current_state(trace, tree):
    t = tree("on_enter")
    t.root.add_transition(ANY, t.Fire, after=1)
    trace.run(t.root).update(1)
    assert trace.take() == ["Fire.enter"]


def test_a_transition_cannot_move_a_sibling_region_out_of_its_final_state(trace):
    Top, Watch, Alive = trace.states("Top Watch Alive")
    root, left = Blueprint(Top), Blueprint(Watch)
    left.add_transition(Watch, Alive, on="revive")
    root.nest(Top, left, Blueprint(trace.state("Dead", is_final=True), Alive))
    assert not trace.run(root).send("revive")


def test_picking_a_child_in_the_second_region_starts_the_first_before_it(trace, t, resting):
    trace.once("Fight.enter", go(t.Fire))
    resting.change_state(t.Fight)
    assert trace.take() == ["Rest.leave(False)", "Fight.enter", "Stand.enter", "Fire.enter"]
