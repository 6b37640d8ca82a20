"""`carry_time` in a tree that is paused, or that has an update interval."""

from gameframework import Blueprint, at, every
from tests.support import pause

from .test_carry_time import cycle


def above(trace, child, **members):
    blueprint = Blueprint(Parent := trace.state("Parent", "", **members), carry_time=True)
    blueprint.nest(Parent, child)
    return blueprint


def test_a_root_that_is_paused_at_a_cut_loses_the_rest_of_the_frame(trace, stage):
    fsm = stage.run(cycle(trace, 0.25, "on_enter"))
    trace.once("B.enter", pause)
    assert (stage.update(1), fsm.current_state_time) == (["B.enter"], 0)


def test_a_child_that_is_paused_at_a_cut_stands_still_while_its_parent_goes_on(trace, stage):
    fsm = stage.run(above(trace, cycle(trace, 0.25, "on_enter")))
    trace.once("B.enter", pause)
    assert stage.update(1, 1) == ["B.enter"]
    assert (fsm.current_state_time, fsm.children[0].current_state_time) == (2, 0)


def test_a_paused_child_gets_no_time_from_its_parents_cuts(trace, stage):
    fsm = stage.run(
        above(trace, cycle(trace, 0.25, "on_enter"), cue=every(0.5)(lambda self, fsm: None))
    )
    pause(fsm.children[0])
    assert (stage.update(1), fsm.children[0].current_state_time) == ([], 0)


def test_a_child_that_its_parent_pauses_at_its_moment_does_not_act_then(trace, stage):
    cue = at(0.25)(lambda self, fsm: pause(fsm.children[0]))
    stage.run(above(trace, cycle(trace, 0.25, "on_enter"), cue=cue))
    assert stage.update(1) == []


def test_a_child_with_an_interval_keeps_exact_time_and_is_updated_less_often(trace, stage):
    (child,) = stage.run(above(trace, cycle(trace, 0.25, "on_enter on_update"))).children
    child.update_interval = 0.375
    assert (stage.update(0.125), child.current_state_time) == ([], 0.125)
    assert stage.update(0.125) == ["B.enter"]
    assert (stage.update(0.125), child.current_state_time) == (["B.update(0.375, 0.375)"], 0.125)


def test_an_idle_child_with_a_long_interval_still_changes_on_time(trace, stage):
    (child,) = stage.run(above(trace, cycle(trace, 0.25, "on_enter"))).children
    child.update_interval = 10
    assert [at for at in range(1, 65) if stage.update(1 / 64)] == [16, 32, 48, 64]
