import pytest

from gameframework import ANY, Blueprint, Fsm, FsmDestroyedError
from tests.support import Boom, Hero, destroy, fail, go, refused


def test_an_edit_touches_neither_siblings_nor_the_blueprint(abc, manager):
    A, B, C = abc
    plan = Blueprint(*abc)
    plan.add_transition(A, B)
    machines = [manager.spawn(Hero(), plan) for _ in range(4)]
    machines[0].add_transition(A, C, priority=1)
    machines[1].remove_transition(A, B)
    machines[2].remove_state(B)
    machines.append(manager.spawn(Hero(), plan))
    manager.update(1)
    assert [fsm.current_state_name for fsm in machines] == list("CAABB")


def test_a_plain_managed_machine_takes_a_transition_added_between_frames(abc, manager):
    A, B, _ = abc
    edited, plain = (manager.spawn(Hero(), A(), B()) for _ in range(2))
    manager.update(1)
    edited.add_transition(A, B, after=2)
    manager.update(1)
    assert (edited.current_state_name, plain.current_state_name) == ("B", "A")


def test_removing_takes_every_edge_between_two_states_and_no_other(trace, abc):
    A, B, C = abc
    fsm = trace.started(*abc)
    fsm.add_transition((A, C), B)
    fsm.add_transition(A, B, on="go")
    fsm.add_transition(ANY, B, on="any")
    assert [fsm.remove_transition(A, B) for _ in range(2)] == [True, False]
    assert fsm.remove_transition(ANY, B) is True
    fsm.update(1)
    assert [fsm.send("go"), fsm.send("any"), fsm.is_in(A)] == [False, False, True]
    fsm.change_state(C)
    fsm.update(1)
    assert fsm.is_in(B)


def test_an_edit_keeps_the_delay_sampled_for_this_visit(trace, abc):
    A, B, C = abc
    delays = [2, 99]
    fsm = trace.started(*abc)
    fsm.add_transition(A, B, after=lambda fsm: delays.pop(0))
    fsm.update(1)
    fsm.add_transition(A, C, after=5, priority=1)
    fsm.update(1)
    assert (fsm.current_state_name, delays) == ("B", [99])


def test_a_transition_removed_by_on_update_does_not_fire(trace, abc, manager):
    A, B, _ = abc
    fsm = manager.spawn(Hero(), A(), B())
    fsm.add_transition(A, B)
    trace.once("A.update", lambda fsm: fsm.remove_transition(A, B))
    manager.update(1)
    assert fsm.is_in(A)


def test_a_state_removed_by_its_guard_is_not_entered(trace, abc):
    A, B, _ = abc
    fsm = trace.started(*abc)
    fsm.add_transition(A, B, when=lambda fsm: fsm.remove_state(B) or True)
    fsm.update(1.0)
    assert trace.take() == ["A.update(1, 1)"]


def test_an_added_state_is_initialised_obeys_any_and_is_destroyed_last(trace):
    A, B = trace.states("A B")
    fsm = trace.started(A)
    fsm.add_transition(ANY, A, on="home")
    fsm.add_state(B())
    fsm.change_state(B)
    assert (fsm.send("home"), fsm.state_count) == (True, 2)
    fsm.destroy()
    assert trace.take() == [
        "B.init",
        "A.leave(False)",
        "B.enter",
        "B.leave(False)",
        "A.enter",
        "A.leave(True)",
        "A.destroy",
        "B.destroy",
    ]


def test_a_removed_state_is_destroyed_once_and_takes_its_transitions(trace):
    A, B = trace.states("A B")
    fsm = trace.started(A, B)
    fsm.add_transition(A, B)
    fsm.remove_state(B)
    with refused("B"):
        fsm.change_state(B)
    fsm.add_state(B())
    fsm.update(1.0)
    fsm.destroy()
    assert trace.take() == [
        "B.destroy",
        "B.init",
        "A.update(1, 1)",
        "A.leave(True)",
        "A.destroy",
        "B.destroy",
    ]


def test_the_default_can_be_set_and_falls_to_the_first_remaining_state(trace, abc):
    A, B, C = abc
    fsm, sibling = trace.started(*abc), trace.started(*abc)
    fsm.default_state = C
    fsm.reset()
    assert (fsm.current_state_name, fsm.default_state, sibling.default_state) == ("C", C, A)
    fsm.change_state(B)
    fsm.remove_state(C)
    assert fsm.default_state is A


def test_wrong_edits_are_refused_before_anything_changes(trace):
    A, B, C = trace.states("A B C")
    fsm = trace.started(A, B)
    with refused("A"):
        fsm.remove_state(A)
    with refused("B"):
        fsm.add_state(B())
    with refused("class C", "instance"):
        fsm.add_state(C)
    with refused("C"):
        fsm.default_state = C
    assert (trace.take(), fsm.state_count, fsm.default_state) == ([], 2, A)


def test_the_only_state_cannot_be_removed(abc):
    with refused("A"):
        Fsm(Hero(), abc[0]()).remove_state(abc[0])


def test_a_state_cannot_be_removed_on_the_way_into_it(trace):
    A, B = trace.states("A B")
    fsm = trace.started(A, B)
    trace.once("A.leave", lambda fsm: fsm.remove_state(B))
    with refused("remove", "on_leave"):
        fsm.change_state(B)
    assert trace.take() == ["A.leave(False)", "B.enter"]


def test_a_state_whose_on_init_raises_is_not_added(trace):
    A, B = trace.states("A B")
    fsm = trace.started(A)
    trace.once("B.init", fail())
    with pytest.raises(Boom):
        fsm.add_state(B())
    assert not fsm.has_state(B)
    fsm.destroy()
    assert trace.take() == ["B.init", "A.leave(True)", "A.destroy"]


def test_an_added_state_may_destroy_the_machine_from_on_init(trace):
    A, B = trace.states("A B")
    fsm = trace.started(A)
    trace.once("B.init", destroy)
    fsm.add_state(B())
    assert trace.take() == ["B.init", "A.leave(True)", "A.destroy", "B.destroy"]


def test_a_removed_state_may_not_change_state_from_on_destroy(trace):
    A, B = trace.states("A B")
    fsm = trace.started(A, B)
    trace.once("B.destroy", go(A))
    with refused("on_destroy"):
        fsm.remove_state(B)
    assert (trace.take(), fsm.has_state(B)) == (["B.destroy"], False)


def test_a_destroyed_machine_cannot_be_edited(trace, abc):
    A, B, C = abc
    fsm = trace.started(A, B)
    fsm.destroy()
    with pytest.raises(FsmDestroyedError):
        fsm.add_state(C())
    with pytest.raises(FsmDestroyedError):
        fsm.add_transition(A, B)


def test_a_transition_that_on_event_adds_is_offered_that_event(trace):
    A, B = trace.states("A B", "on_enter on_event")
    trace.once("A.event", lambda fsm: fsm.add_transition(A, B, on="go") and None)

    assert trace.started(A, B).send("go")
    assert trace.take() == ["A.event('go')", "B.enter"]
