"""Who is asked `can_leave`, in what order, and what becomes of requests in a tree."""

from types import SimpleNamespace

import pytest

from gameframework import Blueprint
from tests.support import Boom, always, fail, go, refused, stack_of


@pytest.fixture
def t(trace):
    """A running `Fight(Stand, Walk | Aim, Fire), Stun, Dead`. Each state refuses until told."""
    states = trace.states("Fight Stun Stand Walk Aim Fire", "on_enter can_leave")
    t = SimpleNamespace(**{cls.__name__: cls for cls in states})
    t.Dead = trace.state("Dead", "on_enter", is_final=True)
    root = Blueprint(t.Fight, t.Stun, t.Dead)
    root.nest(t.Fight, Blueprint(t.Stand, t.Walk), Blueprint(t.Aim, t.Fire))
    t.fsm = trace.run(root)
    t.legs, t.arms = t.fsm.children
    return t


def agree(trace, names):
    for name in names.split():
        trace.always(f"{name}.can_leave", always)
    trace.take()


def test_states_are_asked_from_the_innermost_until_one_refuses(trace, t):
    agree(trace, "Aim")
    t.fsm.request_state(t.Stun)
    assert trace.take() == ["Aim.can_leave", "Stand.can_leave"]


def test_an_error_ends_the_asking_and_the_request(trace, t):
    trace.once("Aim.can_leave", fail())
    with pytest.raises(Boom):
        t.fsm.request_state(t.Stun)
    assert (trace.take(), t.fsm.pending_state) == (["Aim.can_leave"], None)


def test_a_change_by_can_leave_ends_the_asking(trace, t):
    trace.once("Aim.can_leave", lambda fsm: fsm.change_state(t.Walk) or True)
    t.fsm.request_state(t.Stun)
    assert trace.take() == ["Aim.can_leave", "Walk.enter"]


def test_a_change_by_an_event_that_can_leave_sent_cancels_its_answer(trace, t):
    t.legs.add_transition(t.Stand, t.Walk, on="step", force=True)
    trace.once("Aim.can_leave", lambda fsm: fsm.send("step") or True)
    t.arms.request_state(t.Fire)
    assert trace.take() == ["Aim.can_leave", "Walk.enter", "Aim.can_leave"]


def test_a_request_that_can_leave_cancels_is_not_carried_out(trace, t):
    trace.once("Aim.can_leave", lambda fsm: fsm.cancel_request() or True)
    t.arms.request_state(t.Fire)
    assert trace.take() == ["Aim.can_leave"]


def test_each_region_keeps_a_request_of_its_own_and_tries_it_in_its_own_turn(trace, t):
    t.legs.request_state(t.Walk)
    assert t.arms.pending_state is None
    t.arms.request_state(t.Fire)
    agree(trace, "Stand")
    t.fsm.update(1)
    assert trace.take() == ["Stand.can_leave", "Walk.enter", "Aim.can_leave"]
    assert (t.legs.pending_state, t.arms.pending_state) == (None, t.Fire)


def test_a_later_request_of_the_same_machine_replaces_one_for_another_region(trace, t):
    t.fsm.request_state(t.Fire)
    t.fsm.request_state(t.Walk)
    assert (t.legs.pending_state, t.arms.pending_state) == (t.Walk, None)


def test_a_later_request_for_the_same_region_replaces_one_of_another_machine(trace, t):
    t.legs.request_state(t.Fire)
    t.fsm.request_state(t.Aim)
    assert (t.legs.pending_state, t.arms.pending_state) == (None, t.Aim)


def test_a_request_that_an_earlier_one_clears_is_not_tried(trace, t):
    t.legs.request_state(t.Walk)
    t.arms.request_state(t.Fire)
    agree(trace, "Stand")
    trace.once("Walk.enter", lambda _: t.arms.cancel_request())
    t.fsm.send("anything")
    assert trace.take() == ["Stand.can_leave", "Walk.enter"]


@pytest.mark.parametrize(("asked", "target"), [("fsm", "Walk"), ("legs", "Dead")])
def test_a_request_of_or_for_a_covered_child_is_frozen(trace, t, asked, target):
    getattr(t, asked).request_state(getattr(t, target))
    t.fsm.push_state(t.Stun)
    trace.take()
    t.fsm.send("anything")
    assert trace.take() == []


@pytest.mark.parametrize("verb", ["push_state", "change_state"])
def test_a_request_made_through_a_child_that_is_not_active_belongs_to_its_parent(trace, t, verb):
    getattr(t.fsm, verb)(t.Stun)
    t.legs.request_state(t.Dead)
    agree(trace, "Fight Stun Stand Aim")
    t.fsm.update(1)
    assert t.fsm.is_in(t.Dead)


def test_a_request_is_dropped_once_a_final_state_is_on_top(trace, t):
    t.fsm.request_state(t.Stun)
    t.fsm.push_state(t.Dead)
    t.fsm.update(1)
    assert (t.fsm.pending_state, stack_of(t.fsm)) == (None, "Fight Dead")


def test_a_final_state_takes_no_request_where_no_state_ever_refuses(trace):
    Dead, Alive = trace.state("Dead", is_final=True), trace.state("Alive")
    trace.started(Dead, Alive).request_state(Alive)
    assert trace.take() == []


def test_a_deferred_push_is_dropped_once_its_target_is_covered(trace, t):
    t.legs.add_state(trace.state("Hop")())
    t.legs.add_transition(t.Stand, t.Walk, on="go", push=True, defer=True)
    t.fsm.send("go")
    t.legs.push_state(t.Walk)
    t.legs.push_state(t.legs.find_state("Hop"))
    t.fsm.update(1)
    assert (t.legs.pending_state, stack_of(t.legs)) == (None, "Stand Walk Hop")


@pytest.mark.parametrize(
    ("target", "mode", "asked"),
    [
        ("Stun", "push", "Aim Walk Fight"),
        ("Stun", "replace", "Aim Walk Stand Fight"),
        ("Fight", "push", "Aim Walk Stand Fight"),
    ],
)
def test_a_childs_covered_state_is_asked_only_if_it_would_leave(trace, t, target, mode, asked):
    t.legs.push_state(t.Walk)
    t.fsm.add_transition(t.Fight, getattr(t, target), on="go", **{mode: True})
    agree(trace, "Aim Walk Stand")
    t.fsm.send("go")
    assert trace.take() == [f"{name}.can_leave" for name in asked.split()]


@pytest.fixture
def covered(trace, t):
    """Stand is covered with 1 s on its clock, by Walk, which has had 2 s and agrees to leave."""
    t.fsm.update(1)
    t.legs.push_state(t.Walk)
    t.fsm.update(2)
    agree(trace, "Walk")


def test_a_covered_state_is_asked_on_its_own_time(trace, t, covered):
    trace.once("Stand.can_leave", lambda fsm: trace.add(fsm.current_state_time))
    t.legs.request_state(t.Stand)
    assert trace.take() == ["Walk.can_leave", "Stand.can_leave", 1]
    assert t.legs.current_state_time == 2


def test_a_covered_state_cannot_change_state_when_asked(trace, t, covered):
    trace.once("Stand.can_leave", go(t.Dead))
    with refused("cannot change state"):
        t.legs.request_state(t.Stand)


def test_a_covered_state_may_destroy_the_machine_when_asked(trace, t, covered):
    trace.once("Stand.can_leave", lambda fsm: fsm.destroy())
    t.legs.request_state(t.Stand)
    assert (t.legs.is_destroyed, t.legs.current_state_time) == (True, 0)


def test_a_state_entered_by_can_leave_starts_its_time_at_zero(trace, t):
    t.fsm.update(1)
    trace.once("Aim.can_leave", go(t.Fire))
    t.arms.request_state(t.Fire)
    assert t.arms.current_state_time == 0


@pytest.mark.parametrize("defer", [False, True])
def test_a_refusing_can_leave_that_changes_state_takes_the_event_and_defers_nothing(
    trace, t, defer
):
    t.arms.add_transition(t.Aim, t.Dead, on="go", defer=defer)
    trace.once("Aim.can_leave", go(t.Fire))
    assert t.fsm.send("go")
    assert (trace.take(), t.arms.pending_state) == (["Aim.can_leave", "Fire.enter"], None)


def test_a_transition_that_can_leave_removes_is_not_taken(trace, t):
    t.arms.add_transition(t.Aim, t.Fire, on="go")
    trace.once("Aim.can_leave", lambda fsm: fsm.remove_transition(t.Aim, t.Fire))
    assert not t.fsm.send("go")
    assert trace.take() == ["Aim.can_leave"]


def test_a_covered_state_refuses_a_timer_of_the_state_above(trace):
    Busy = trace.state("Busy", "can_leave")
    Stun, Goal = trace.states("Stun Goal", "on_update")
    fsm = trace.started(Busy, Stun, Goal)
    fsm.push_state(Stun)
    fsm.add_transition(Stun, Goal, after=1)
    fsm.update(1)
    assert trace.take() == ["Stun.update(1, 1)", "Busy.can_leave"]


def test_a_parents_on_enter_can_request_its_first_child(trace, t):
    trace.once("Fight.enter", lambda fsm: fsm.request_state(t.Fire))
    t.fsm.change_state(t.Fight)
    assert trace.take() == ["Fight.enter", "Stand.enter", "Fire.enter"]


def test_a_request_from_a_parents_on_enter_asks_no_child(trace, t):
    trace.once("Fight.enter", lambda fsm: fsm.request_state(t.Stun))
    t.fsm.change_state(t.Fight)
    assert trace.take() == ["Fight.enter", "Fight.can_leave", "Stand.enter", "Aim.enter"]


def test_a_new_request_is_asked_once_though_on_update_removed_its_own_state(trace, stage):
    A, B = trace.state("A", "on_update"), trace.state("B", "can_leave")
    stage.run(A, B)
    trace.once(
        "A.update", lambda fsm: (fsm.change_state(B), fsm.remove_state(A), fsm.request_state(B))
    )
    assert stage.update(1) == ["A.update(1, 1)", "B.can_leave"]


def test_a_parent_may_change_state_after_a_covered_child_has_been_asked(trace):
    Top, Inner = trace.states("Top Inner", "can_leave")
    Cover, Asked, Chosen = trace.states("Cover Asked Chosen", "on_enter")
    plan = Blueprint(Top, Asked, Chosen)
    plan.nest(Top, Blueprint(Inner, Cover))
    fsm = trace.run(plan)
    fsm.push_state(Cover)
    trace.once("Inner.can_leave", always)
    trace.once("Top.can_leave", go(Chosen))
    fsm.request_state(Asked)

    assert trace.take() == ["Cover.enter", "Inner.can_leave", "Top.can_leave", "Chosen.enter"]
