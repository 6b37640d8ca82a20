"""Fades that are cut into, or whose states go away."""

from gameframework import Blueprint


def fading(trace):
    states = trace.states("A B C", "on_fade")
    return trace.run(Blueprint(*states, fade_time=4)), *states


def test_a_state_passed_through_within_one_frame_is_told_once_that_it_weighs_nothing(trace):
    fsm, _, B, C = fading(trace)
    fsm.change_state(B)
    fsm.change_state(C)
    fsm.update(1)
    fsm.update(1)
    assert trace.take() == [
        *["A.fade(0.75)", "B.fade(0)", "C.fade(0.25)"],
        *["A.fade(0.5)", "C.fade(0.5)"],
    ]


def test_a_state_that_on_fade_removes_is_not_told(trace):
    fsm, _, B, C = fading(trace)
    fsm.change_state(B)
    fsm.update(2)
    fsm.change_state(C)
    trace.take()
    trace.once("A.fade", lambda fsm: fsm.remove_state(B))
    fsm.update(2)
    assert trace.take() == ["A.fade(0.25)", "C.fade(0.5)"]


def test_a_state_passed_through_in_mid_fade_is_told_only_once(trace):
    fsm, A, B, C = fading(trace)
    fsm.change_state(B)
    fsm.update(2)
    fsm.change_state(C)
    fsm.change_state(A)
    trace.take()
    fsm.update(2)
    fsm.update(2)
    assert trace.take() == ["B.fade(0.25)", "C.fade(0)", "A.fade(0.75)", "B.fade(0)", "A.fade(1)"]


def test_a_state_with_an_update_fades_in(trace):
    A, B = trace.states("A B", "on_update")
    fsm = trace.run(Blueprint(A, B, fade_time=4))
    fsm.change_state(B)
    fsm.update(1)
    assert fsm.weight(B) == 0.25
