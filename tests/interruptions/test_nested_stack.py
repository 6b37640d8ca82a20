import pytest

from gameframework import ANY, POP
from tests.support import Boom, always, destroy, fail, go, push, refused, stack_of

PAUSE = ["Aim.pause", "Stand.pause", "Fight.pause"]
RESUME = ["Fight.resume", "Stand.resume", "Aim.resume"]
LEAVE = ["Aim.leave(False)", "Stand.leave(False)", "Fight.leave(False)"]
STOP = ["Aim.leave(True)", "Stand.leave(True)", "Fight.leave(True)"]


def test_children_pause_first_stand_still_and_resume_last(trace, stage, t):
    fsm = stage.run(t.root)
    stage.update(1)
    fsm.push_state(t.Stun)
    assert (fsm.children, fsm.is_in(t.Aim)) == ((), False)
    assert [type(s) for s in fsm.active_states(covered=True)] == [t.Fight, t.Stand, t.Aim, t.Stun]
    assert stage.update(5) == [*PAUSE, "Stun.enter", "Stun.update(5, 5)"]
    fsm.pop_state()
    assert trace.take() == ["Stun.leave(False)", *RESUME]
    assert [child.current_state_time for child in fsm.children] == [1, 1]


def test_who_dies_while_stunned_does_not_go_back_to_attacking(trace, stage, t):
    t.root.add_transition(ANY, t.Dead, when=always, force=True)
    stage.run(t.root).push_state(t.Stun)
    trace.take()
    assert stage.update(1) == ["Stun.update(1, 1)", "Stun.leave(False)", *LEAVE, "Dead.enter"]


def test_a_child_can_push_over_its_parent_in_mid_frame(trace, stage, t):
    stage.run(t.root)
    trace.once("Stand.update", push(t.Stun))
    assert stage.update(1) == ["Fight.update(1, 1)", "Stand.update(1, 1)", *PAUSE, "Stun.enter"]


def test_the_root_pushes_and_pops_in_the_child_that_has_the_state(trace, stage, t):
    fsm = stage.run(t.root)
    fsm.push_state(t.Fire)
    assert [stack_of(each) for each in (fsm, *fsm.children)] == ["Fight", "Stand", "Aim Fire"]
    fsm.pop_state()
    assert trace.take() == ["Aim.pause", "Fire.enter", "Fire.leave(False)", "Aim.resume"]


def test_a_pop_that_could_mean_two_regions_is_refused(trace, stage, t):
    fsm = stage.run(t.root)
    fsm.push_state(t.Fire)
    fsm.push_state(t.Walk)
    trace.take()
    with refused("pop"):
        fsm.pop_state()
    assert trace.take() == []


def test_a_declared_pop_keeps_to_its_own_machine(stage, t):
    t.root.add_transition(ANY, POP, on="back")
    fsm = stage.run(t.root)
    fsm.push_state(t.Fire)
    assert (fsm.send("back"), fsm.is_in(t.Fire)) == (False, True)


def test_a_state_is_paused_once_under_two_covers(trace, stage, t):
    fsm = stage.run(t.root)
    fsm.push_state(t.Fire)
    trace.take()
    fsm.push_state(t.Stun)
    fsm.pop_state()
    assert trace.take() == [
        *["Fire.pause", "Stand.pause", "Fight.pause", "Stun.enter", "Stun.leave(False)"],
        *["Fight.resume", "Stand.resume", "Fire.resume"],
    ]


def test_history_remembers_the_bottom_of_a_stack(trace, stage, t):
    fsm = stage.run(t.root)
    fsm.change_state(t.Walk)
    fsm.push_state(t.Stand)
    fsm.change_state(t.Dead)
    trace.take()
    fsm.change_state(t.Fight)
    assert trace.take() == ["Dead.leave(False)", "Fight.enter", "Walk.enter", "Aim.enter"]


def test_a_change_to_a_covered_child_leaves_the_stack_and_enters_it_again(trace, stage, t):
    fsm = stage.run(t.root)
    fsm.push_state(t.Stun)
    trace.take()
    fsm.change_state(t.Fire)
    assert trace.take() == ["Stun.leave(False)", *LEAVE, "Fight.enter", "Stand.enter", "Fire.enter"]


def test_a_push_reaches_a_deep_target_unless_its_parent_is_covered(trace, stage, t):
    fsm = stage.run(t.root)
    fsm.change_state(t.Stun)
    trace.take()
    fsm.push_state(t.Fire)
    assert trace.take() == ["Stun.pause", "Fight.enter", "Stand.enter", "Fire.enter"]
    fsm.push_state(t.Dead)
    with refused("Fight"):
        fsm.push_state(t.Fire)
    assert stack_of(fsm) == "Stun Fight Dead"


def test_covered_children_take_no_events(trace, stage, t):
    t.arms.add_transition(t.Aim, t.Fire, on="shoot")
    fsm = stage.run(t.root)
    _, arms = fsm.children
    fsm.push_state(t.Stun)
    trace.take()
    assert (fsm.send("shoot"), arms.send("shoot"), trace.take()) == (False, False, [])


def test_a_state_covered_while_entering_starts_its_children_when_resumed(trace, stage, t):
    trace.once("Fight.enter", push(t.Stun))
    fsm = stage.make(t.root)
    fsm.start()
    assert trace.take() == ["Fight.enter", "Fight.pause", "Stun.enter"]
    fsm.pop_state()
    assert trace.take() == ["Stun.leave(False)", "Fight.resume", "Stand.enter", "Aim.enter"]


def test_a_region_that_had_not_started_when_covered_starts_on_resume(trace, stage, t):
    trace.once("Stand.enter", push(t.Stun))
    fsm = stage.make(t.root)
    fsm.start()
    assert trace.take() == [
        "Fight.enter",
        "Stand.enter",
        "Stand.pause",
        "Fight.pause",
        "Stun.enter",
    ]
    fsm.pop_state()
    assert trace.take() == ["Stun.leave(False)", "Fight.resume", "Stand.resume", "Aim.enter"]


@pytest.mark.parametrize("hook", PAUSE + RESUME)
def test_any_pause_or_resume_hook_may_destroy_or_change(trace, stage, t, hook):
    whole = [*PAUSE, "Stun.enter", "Stun.leave(False)", *RESUME]
    fsm = stage.run(t.root)
    for reaction, after in [(go(t.Dead), [*LEAVE, "Dead.enter"]), (destroy, STOP)]:
        fsm.reset()
        trace.take()
        trace.once(hook, reaction)
        fsm.push_state(t.Stun)
        if hook in RESUME:
            fsm.pop_state()
        assert trace.take() == whole[: whole.index(hook) + 1] + after


def test_a_child_that_raises_in_on_resume_does_not_stop_its_sibling(trace, stage, t):
    fsm = stage.run(t.root)
    fsm.push_state(t.Stun)
    trace.take()
    trace.once("Stand.resume", fail())
    with pytest.raises(Boom):
        fsm.pop_state()
    updates = [f"{name}.update(1, 1)" for name in ("Fight", "Stand", "Aim")]
    assert stage.update(1) == ["Stun.leave(False)", *RESUME, *updates]
