"""An edit takes away what it names, and leaves the rest as it was."""

import pytest

from gameframework import POP, Blueprint
from tests.support import VISIT, Boom, go, refused


def test_removing_a_transition_keeps_those_to_other_targets(trace, abc):
    A, B, C = abc
    fsm = trace.started(*abc)
    fsm.add_transition(A, B, on="go")
    fsm.add_transition(A, C, on="go")
    fsm.remove_transition(A, B)
    fsm.send("go")
    assert trace.take() == ["A.leave(False)", "C.enter"]


def test_removing_a_state_keeps_the_other_transitions_and_the_default(trace, abc):
    A, B, C = abc
    fsm = trace.started(*abc)
    fsm.default_state = C
    fsm.add_transition(A, C, on="push", push=True)
    fsm.add_transition(C, POP, on="pop")
    fsm.remove_state(B)
    assert (fsm.send("push"), fsm.send("pop"), fsm.default_state) == (True, True, C)
    assert trace.take() == ["C.enter", "C.leave(False)"]


def test_a_state_that_is_added_again_has_none_of_its_old_transitions(trace, abc):
    A, B, _ = abc
    fsm = trace.started(*abc)
    fsm.add_transition(B, A, on="back")
    fsm.remove_state(B)
    fsm.add_state(B())
    fsm.change_state(B)
    assert not fsm.send("back")


def test_removing_a_state_keeps_the_transitions_of_a_state_of_the_same_name_in_a_child(trace, abc):
    A, B, C = abc
    root, child = Blueprint(A, B), Blueprint(B, C)
    child.add_transition(B, C, on="go")
    root.nest(A, child)
    fsm = trace.run(root)
    fsm.remove_state(B)
    fsm.send("go")
    assert trace.take() == ["B.leave(False)", "C.enter"]


def test_a_transition_to_a_base_class_survives_while_one_subclass_does(trace, abc):
    A, B, Base = abc
    Near, Far = (trace.state(name, VISIT, base=Base) for name in ("Near", "Far"))
    Idle = trace.state("Idle", VISIT)
    root = Blueprint(A, B)
    root.nest(A, Blueprint(Idle, Near))
    root.nest(B, Blueprint(trace.state("Other"), Far))
    root.add_transition(A, Base, on="go")
    fsm = trace.run(root)
    fsm.remove_state(Far)
    fsm.send("go")
    assert trace.take() == ["Idle.leave(False)", "Near.enter"]


def test_the_children_of_a_removed_state_are_destroyed(trace, abc):
    A, B, C = abc
    root = Blueprint(A, B)
    root.nest(A, Blueprint(C))
    fsm = trace.run(root)
    (child,) = fsm.children
    fsm.change_state(B)
    fsm.remove_state(A)
    assert (child.is_destroyed, fsm.is_destroyed) == (True, False)


def test_an_edit_keeps_a_childs_history(trace, abc):
    A, B, C = abc
    D = trace.state("D", VISIT)
    root = Blueprint(A, B)
    root.nest(A, Blueprint(C, D), history=True)
    fsm = trace.run(root)
    fsm.change_state(D)
    fsm.change_state(B)
    fsm.add_transition(B, A, on="back")
    trace.take()
    fsm.send("back")
    assert trace.take() == ["B.leave(False)", "A.enter", "D.enter"]


@pytest.mark.parametrize("removed", ["a sibling", "a child's state", "a namesake"])
def test_a_request_outlives_the_removal_of(trace, removed):
    Top, Busy, Goal, Spare = trace.states("Top Busy Goal Spare", f"{VISIT} can_leave")
    root = Blueprint(Top, Spare)
    root.nest(Top, Blueprint(Busy, Goal, Spare), Blueprint(trace.state("Other"), Goal))
    fsm = trace.run(root)
    left, right = fsm.children
    asked, goal, editor, victim = {
        "a sibling": (left, Goal, left, Spare),
        "a child's state": (fsm, Spare, right, Goal),
        "a namesake": (left, Goal, right, Goal),
    }[removed]
    asked.request_state(goal)
    editor.remove_state(victim)
    assert asked.pending_state is goal


def test_the_on_init_of_an_added_state_cannot_change_state(trace, abc):
    fsm = trace.started(*abc)
    Late = trace.state("Late")
    trace.once("Late.init", go(abc[1]))
    with refused("on_init"):
        fsm.add_state(Late())
    assert trace.take() == ["Late.init"]


def test_an_added_state_may_destroy_the_machine_and_raise(trace, abc):
    def wreck(fsm):
        fsm.destroy()
        raise Boom

    fsm = trace.started(*abc)
    trace.once("Late.init", wreck)
    with pytest.raises(Boom):
        fsm.add_state(trace.state("Late", "on_init")())
    assert trace.take() == ["Late.init", "A.leave(True)"]
