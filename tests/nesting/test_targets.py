from typing import Protocol, runtime_checkable

import pytest

from gameframework import ANY, DONE, Blueprint, TransitionLoopError
from tests.support import go, refused


def active(fsm):
    return " ".join(type(state).__name__ for state in fsm.active_states())


def test_no_default_is_entered_on_the_way_to_a_deep_target(trace, t, resting):
    resting.change_state(t.Fast, 3)
    assert trace.take() == [
        "Rest.leave(False)",
        "Fight.enter",
        "Walk.enter",
        "Fast.enter(3)",
        "Aim.enter",
    ]
    assert active(resting) == "Fight Walk Fast Aim"
    assert [resting.is_in(cls) for cls in (t.Fight, t.Fast, t.Slow)] == [True, True, False]


def test_a_parent_picks_its_first_child(trace, t, resting):
    trace.once("Fight.enter", lambda fsm: (fsm.change_state(t.Walk), trace.add("picked")))
    resting.change_state(t.Fight)
    assert trace.take()[1:] == ["Fight.enter", "Walk.enter", "Slow.enter", "picked", "Aim.enter"]


def test_picking_in_a_later_region_starts_the_earlier_first(trace, t, resting):
    trace.once("Fight.enter", go(t.Fire))
    resting.change_state(t.Fight)
    assert trace.take()[1:] == ["Fight.enter", "Stand.enter", "Fire.enter"]


def test_a_declared_transition_crosses_regions_without_reentering_the_parent(trace, t):
    t.arms.add_transition(t.Aim, t.Fast, on=1, pass_event=True)
    trace.run(t.root).send(1)
    assert trace.take() == [
        "Stand.event(1)",
        "Aim.event(1)",
        "Stand.leave(False)",
        "Walk.enter",
        "Fast.enter(1)",
    ]


def test_a_polled_any_keeps_a_deep_target_that_is_already_active(trace, tree):
    t = tree("on_enter on_leave")
    t.root.add_transition(ANY, t.Aim, when=lambda fsm: True)
    trace.run(t.root).update(1)
    assert trace.take() == []


def test_an_inactive_child_acts_on_the_tree(trace, t):
    fsm = trace.run(t.root)
    legs = fsm.children[0]
    fsm.change_state(t.Rest)
    legs.change_state(t.Walk)
    assert (fsm.is_in(t.Slow), fsm.is_in(t.Aim)) == (True, True)


def test_lookups_reach_across_levels(trace, t):
    arms = trace.run(t.root).children[1]
    assert arms.has_state(t.Rest)
    assert type(arms.get_state(t.Fast)) is t.Fast
    assert arms.find_state("Slow") is t.Slow


def test_an_active_branch_is_searched_before_the_others(trace):
    A, B, C, X, Y = trace.states("A B C X Y", "")
    plan, child = Blueprint(A, B, C), Blueprint(X, Y)
    plan.nest(A, child)
    plan.nest(B, child)
    fsm = trace.run(plan)
    for parent in (B, A):
        fsm.change_state(parent)
        fsm.change_state(Y)
        assert active(fsm) == f"{parent.__name__} Y"
    fsm.change_state(C)
    with refused("Y"):
        fsm.change_state(Y)
    assert active(fsm) == "C"


def test_identical_regions_each_find_their_own_state(trace):
    A, X, Y = trace.states("A X Y", "")
    plan, child = Blueprint(A), Blueprint(X, Y)
    plan.nest(A, child, child)
    fsm = trace.run(plan)
    with refused("Y"):
        fsm.change_state(Y)
    fsm.children[1].change_state(Y)
    assert active(fsm) == "A X Y"


def test_an_exact_class_anywhere_beats_a_stand_in(trace):
    A, Move = trace.states("A Move", "")
    plan = Blueprint(A, trace.state("Fly", "", base=Move))
    plan.nest(A, Blueprint(trace.state("X", ""), Move))
    fsm = trace.run(plan)
    fsm.change_state(Move)
    assert active(fsm) == "A Move"


def test_a_loop_across_levels_is_named(trace, t, resting):
    trace.always("Stand.enter", go(t.Fight))
    with refused("Fight", error=TransitionLoopError):
        resting.change_state(t.Fight)


def test_active_states_filters_by_class_or_protocol(trace):
    @runtime_checkable
    class Drawable(Protocol):
        def draw(self): ...

    A, B, C = trace.state("A", "draw"), trace.state("B", ""), trace.state("C", "draw")
    plan = Blueprint(A)
    plan.nest(A, Blueprint(B), Blueprint(C))
    fsm = trace.run(plan)
    assert [type(state) for state in fsm.active_states(Drawable)] == [A, C]
    assert list(fsm.active_states(B)) == [fsm.get_state(B)]
    fsm.stop()
    assert active(fsm) == ""


@pytest.mark.parametrize(
    ("history", "entries"),
    [
        (True, ["Walk.enter", "Slow.enter", "Fire.enter(3)"]),
        (False, ["Stand.enter", "Aim.enter"]),
    ],
)
def test_history_resumes_one_level_with_its_arguments_until_reset(trace, tree, history, entries):
    t = tree(history=history)
    fsm = trace.run(t.root)
    fsm.change_state(t.Fast)
    fsm.change_state(t.Fire, 3)
    fsm.change_state(t.Rest)
    trace.take()
    fsm.change_state(t.Fight)
    assert trace.take() == ["Rest.leave(False)", "Fight.enter", *entries]
    fsm.reset()
    assert active(fsm) == "Fight Stand Aim"


def test_a_deep_target_beats_history_in_its_own_region_alone(trace, tree):
    t = tree(history=True)
    fsm = trace.run(t.root)
    for target in (t.Walk, t.Fire, t.Rest, t.Stand):
        fsm.change_state(target)
    assert active(fsm) == "Fight Stand Fire"


def test_history_forgets_a_removed_state_and_siblings_keep_it(trace, tree):
    t = tree(history=True)
    fsm, sibling = trace.run(t.root), trace.run(t.root)
    arms = fsm.children[1]
    fsm.change_state(t.Fire)
    fsm.change_state(t.Rest)
    arms.remove_state(t.Fire)
    fsm.change_state(t.Fight)
    assert (active(fsm), fsm.has_state(t.Fire)) == ("Fight Stand Aim", False)
    assert sibling.has_state(t.Fire)


def test_removing_a_parent_takes_its_children_and_the_transitions_into_them(trace, tree):
    t = tree("on_destroy")
    t.root.add_transition(t.Fight, t.Fast, on=1)
    fsm = trace.run(t.root)
    fsm.children[0].remove_state(t.Walk)
    assert trace.take() == ["Walk.destroy", "Slow.destroy", "Fast.destroy"]
    assert (fsm.send(1), fsm.has_state(t.Fast)) == (False, False)


def test_done_is_polled_once_every_region_is_final(trace):
    A, B, X, Y = trace.states("A B X Y", "")
    EndX, EndY = (trace.state(name, "", is_final=True) for name in ("EndX", "EndY"))
    plan = Blueprint(A, B)
    plan.nest(A, Blueprint(X, EndX), Blueprint(Y, EndY))
    plan.add_transition(A, B, on=DONE, when=trace.guard("done", True))
    fsm = trace.run(plan)
    fsm.change_state(EndX)
    fsm.update(1)
    fsm.change_state(EndY)
    assert (active(fsm), trace.take()) == ("A EndX EndY", [])
    fsm.observe(lambda change: change.target and trace.add(change.cause.kind))
    fsm.update(1)
    assert (active(fsm), trace.take()) == ("B", ["done?", "done"])


def test_a_removed_parents_children_are_destroyed_machines_in_their_on_destroy(trace, tree):
    t = tree("on_destroy")
    fsm = trace.run(t.root)
    fsm.change_state(t.Rest)
    fsm.set_data("hp", 3)

    def look_around(child):
        assert (child.is_destroyed, child.owner, child.get_data("hp")) == (True, fsm.owner, 3)
        assert (type(child.get_state(t.Fire)), child.get_state(t.Slow)) == (t.Fire, None)
        assert (child.is_in(t.Slow), child.weight(t.Slow)) == (False, 0)
        with refused("destroyed"):
            child.remove_transition(t.Aim, t.Fire)
        trace.add("looked")

    trace.once("Fire.destroy", look_around)
    fsm.remove_state(t.Fight)
    assert (trace.take()[-2:], active(fsm)) == (["Fire.destroy", "looked"], "Rest")


@pytest.mark.parametrize("call", ["send", "post", "destroy"])
def test_a_removed_child_keeps_its_owner_whatever_its_on_destroy_calls(trace, tree, call):
    t = tree("on_destroy")
    fsm = trace.run(t.root)
    fsm.change_state(t.Rest)
    trace.once("Aim.destroy", lambda child: getattr(child, call)(*["bye"] * (call != "destroy")))
    trace.once("Fire.destroy", lambda child: trace.add(child.owner is fsm.owner))
    fsm.remove_state(t.Fight)
    assert trace.take()[-3:] == ["Aim.destroy", "Fire.destroy", True]


def test_a_hooks_error_has_no_context_of_ours_when_the_target_is_on_another_level(trace, tree):
    t = tree("on_enter")
    fsm = trace.run(t.root)
    trace.once("Fire.enter", lambda child: 1 / 0)
    with pytest.raises(ZeroDivisionError) as caught:
        fsm.change_state(t.Fire)
    assert caught.value.__context__ is None
