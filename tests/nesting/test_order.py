import weakref

import pytest

from gameframework import Fsm, FsmDestroyedError
from tests.support import Boom, Hero, destroy, fail, go, refused

ENTER = ["Fight.enter", "Stand.enter", "Aim.enter"]
UPDATE = ["Fight.update(1, 1)", "Stand.update(1, 1)", "Aim.update(1, 1)"]
LEAVE = ["Aim.leave(False)", "Stand.leave(False)", "Fight.leave(False)"]
STOP = ["Aim.leave(True)", "Stand.leave(True)", "Fight.leave(True)"]


def test_parents_enter_and_update_first_and_leave_last(trace, t):
    fsm = Fsm(Hero(), t.root)
    fsm.start()
    fsm.update(1.0)
    fsm.change_state(t.Fight)
    fsm.stop()
    assert trace.take() == [*ENTER, *UPDATE, *LEAVE, *ENTER, *STOP]


def test_states_are_initialised_and_destroyed_depth_first(trace, tree):
    Fsm(Hero(), tree("on_init on_destroy").root).destroy()
    names = ["Fight", "Stand", "Walk", "Slow", "Fast", "Aim", "Fire", "Rest"]
    assert trace.take() == [f"{name}.{hook}" for hook in ("init", "destroy") for name in names]


def test_a_child_on_init_that_raises_undoes_the_rest(trace, tree, manager):
    trace.once("Walk.init", fail())
    with pytest.raises(Boom):
        manager.spawn(Hero(), tree("on_init on_destroy").root)
    assert trace.take() == [
        "Fight.init",
        "Stand.init",
        "Walk.init",
        "Fight.destroy",
        "Stand.destroy",
    ]
    assert manager.count == 0


def test_a_child_shares_owner_and_blackboard_and_is_not_listed(trace, t, manager):
    trace.once("Slow.enter", trace.add)
    fsm = manager.spawn(Hero(), t.root)
    fsm.change_state(t.Walk)
    legs, _ = fsm.children
    pace = trace.take()[-1]
    assert (legs.children, pace.parent, pace.root, fsm.parent, fsm.root) == (
        (pace,),
        legs,
        fsm,
        None,
        fsm,
    )
    assert pace.owner is fsm.owner
    assert pace.blackboard is fsm.blackboard
    assert list(manager) == [fsm]
    fsm.change_state(t.Rest)
    assert (fsm.children, legs.is_running) == ((), False)


def test_a_child_cannot_be_driven_by_hand(trace, t, manager):
    legs = trace.run(t.root).children[0]
    for call in (
        legs.start,
        legs.stop,
        legs.reset,
        lambda: legs.update(1),
        lambda: manager.adopt(legs),
    ):
        with refused("root"):
            call()
    assert trace.take() == []


def test_a_parents_transition_beats_its_childrens_update(trace, t):
    t.root.add_transition(t.Fight, t.Rest)
    trace.run(t.root).update(1.0)
    assert trace.take() == [UPDATE[0], *LEAVE, "Rest.enter"]


def test_each_region_fires_its_own_transition_in_one_frame(trace, t):
    t.legs.add_transition(t.Stand, t.Walk, after=1)
    t.arms.add_transition(t.Aim, t.Fire, after=1)
    trace.run(t.root).update(1.0)
    assert trace.take() == [
        *UPDATE[:2],
        "Stand.leave(False)",
        "Walk.enter",
        "Slow.enter",
        UPDATE[2],
        "Aim.leave(False)",
        "Fire.enter",
    ]


def test_no_region_is_updated_after_its_parent_reentered(trace, t):
    trace.once("Stand.update", go(t.Fight))
    trace.run(t.root).update(1.0)
    assert trace.take() == [*UPDATE[:2], *LEAVE, *ENTER]


@pytest.mark.parametrize("done", [1, 2], ids=["parent", "sibling"])
def test_a_state_entered_by_another_machines_hook_waits_a_frame(trace, t, done):
    trace.once(["Fight.update", "Stand.update"][done - 1], go(t.Fire))
    trace.run(t.root).update(1.0)
    assert trace.take() == [*UPDATE[:done], "Aim.leave(False)", "Fire.enter", *UPDATE[done:2]]


def test_a_visit_that_ends_in_on_enter_starts_no_child(trace, t, resting):
    trace.once("Fight.enter", go(t.Rest))
    resting.change_state(t.Fight)
    assert trace.take() == ["Rest.leave(False)", "Fight.enter", "Fight.leave(False)", "Rest.enter"]


def test_a_region_that_leaves_the_parent_on_enter_starts_no_sibling(trace, t, resting):
    trace.once("Stand.enter", go(t.Rest))
    resting.change_state(t.Fight)
    assert trace.take() == ["Rest.leave(False)", *ENTER[:2], *LEAVE[1:], "Rest.enter"]


@pytest.mark.parametrize("hook", ["Aim.leave", "Fight.leave", "Fight.enter", "Stand.enter"])
def test_a_change_completes_children_and_all_whatever_raises(trace, t, hook):
    fsm = trace.run(t.root)
    trace.once(hook, fail())
    with pytest.raises(Boom, match=hook.split(".")[0]):
        fsm.change_state(t.Fight)
    assert trace.take() == [*LEAVE, *ENTER]


def test_a_change_from_a_childs_on_leave_is_refused(trace, t):
    fsm = trace.run(t.root)
    trace.once("Aim.leave", go(t.Rest))
    with refused("on_leave"):
        fsm.change_state(t.Fire)
    assert trace.take() == ["Aim.leave(False)", "Fire.enter"]


def test_a_child_destroys_the_root_and_can_finish_its_hook(trace, t, manager):
    fsm = manager.spawn(7, t.root)
    legs = fsm.children[0]
    trace.once("Stand.update", lambda fsm: destroy(fsm) and trace.add(fsm.owner))
    manager.update(1.0)
    assert trace.take() == [*ENTER, *UPDATE[:2], *STOP, 7]
    assert (fsm.is_destroyed, legs.is_destroyed, manager.count) == (True, True, 0)
    with pytest.raises(FsmDestroyedError):
        _ = legs.owner


def test_a_destroyed_tree_frees_its_owner_without_the_collector(trace, t, no_collector):
    fsm = trace.run(t.root)
    children, owner = fsm.children, weakref.ref(fsm.owner)
    children[0].destroy()
    assert owner() is None
