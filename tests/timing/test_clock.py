import pytest

from gameframework import Blueprint
from tests.support import BAD_TIMES, VISIT, Hero, refused


@pytest.fixture
def ab(trace):
    return trace.states("A B", f"{VISIT} on_event")


@pytest.fixture
def fsm(stage, ab):
    return stage.run(*ab)


@pytest.fixture
def family(trace, stage, ab):
    """A running parent and its child."""
    Top = trace.state("Top", VISIT)
    plan = Blueprint(Top)
    plan.nest(Top, Blueprint(*ab))
    fsm = stage.run(plan)
    return fsm, *fsm.children


def test_a_new_machine_runs_every_frame_at_full_speed(fsm):
    assert (fsm.paused, fsm.time_scale, fsm.update_interval) == (False, 1, 0)


def test_a_paused_machine_stands_still_but_takes_changes_and_events(stage, fsm, ab):
    stage.update(1)
    fsm.paused = True
    assert (stage.update(5), fsm.current_state_time) == ([], 1)
    fsm.send(1)
    fsm.change_state(ab[1])
    assert stage.update(5) == ["A.event(1)", "A.leave(False)", "B.enter"]
    fsm.paused = False
    assert (stage.update(2), fsm.current_state_time) == (["B.update(2, 2)"], 2)


def test_posted_events_wait_for_the_end_of_a_pause(stage, fsm):
    fsm.paused = True
    fsm.post(1)
    assert stage.update(1) == []
    fsm.paused = False
    assert stage.update(1) == ["A.event(1)", "A.update(1, 1)"]


@pytest.mark.parametrize("scale", [0, 0.5, 3])
def test_the_scale_changes_dt_and_not_real_dt(stage, fsm, scale):
    fsm.time_scale = scale
    assert (stage.update((1, 2)), fsm.current_state_time) == ([f"A.update({scale}, 2)"], scale)


def test_an_interval_sums_the_deltas(stage, fsm):
    fsm.update_interval = 1
    assert [stage.update((0.5, 1)) for _ in range(4)] == [[], ["A.update(1, 2)"]] * 2
    assert stage.update(5) == ["A.update(5, 5)"]


def test_thirty_frames_reach_an_interval_of_half_a_second(stage, fsm):
    fsm.update_interval = 0.5
    assert (stage.update(*[1 / 60] * 29), stage.update(1 / 60)) == ([], ["A.update(0.5, 0.5)"])


def test_ending_an_interval_loses_no_time(stage, fsm):
    fsm.update_interval = 10
    stage.update(1)
    fsm.update_interval = 0
    assert stage.update(1, 1) == ["A.update(2, 2)", "A.update(1, 1)"]


def test_an_interval_gathers_scaled_time_and_none_while_paused(stage, fsm):
    fsm.update_interval, fsm.time_scale, fsm.paused = 2, 2, True
    stage.update(5)
    fsm.paused = False
    assert stage.update(0.5, 0.5) == ["A.update(2, 1)"]


def test_a_restart_forgets_gathered_time(stage, fsm):
    fsm.update_interval = 2
    stage.update(1)
    fsm.reset()
    assert stage.update(1) == ["A.leave(True)", "A.enter"]


def test_settings_made_before_the_start_hold(stage, ab):
    fsm = stage.make(*ab)
    fsm.time_scale = 2
    fsm.start()
    assert stage.update(1) == ["A.enter", "A.update(2, 1)"]


def test_scales_multiply_down_the_tree(stage, family):
    parent, child = family
    parent.time_scale, child.time_scale = 2, 3
    assert stage.update(1) == ["Top.update(2, 1)", "A.update(6, 1)"]


def test_a_pause_acts_downwards_only(stage, family):
    parent, child = family
    parent.paused = True
    assert stage.update(1) == []
    parent.paused, child.paused = False, True
    assert stage.update(1) == ["Top.update(1, 1)"]


def test_a_child_may_update_less_often_than_its_parent(stage, family):
    family[1].update_interval = 2
    assert stage.update(1, 1) == ["Top.update(1, 1)", "Top.update(1, 1)", "A.update(2, 2)"]


def test_a_pause_applies_from_the_frame_in_which_another_machine_sets_it(crowd, manager):
    A = crowd.state("A", "on_update")
    first, second = (manager.create_fsm(Hero(), A(), name=name) for name in "xy")
    first.start()
    second.start()
    crowd.once("x A.update", lambda fsm: setattr(second, "paused", True))
    manager.update(1)
    assert (crowd.take(), second.current_state_time) == (["x A.update(1, 1)"], 0)


def test_a_paused_machine_still_checks_dt(stage, fsm):
    fsm.paused = True
    with refused("dt"):
        stage.update(-1)


@pytest.mark.parametrize("bad", [*BAD_TIMES, None])
@pytest.mark.parametrize("setting", ["time_scale", "update_interval"])
def test_a_bad_setting_is_refused(stage, fsm, setting, bad):
    with refused("Hero", setting):
        setattr(fsm, setting, bad)
    assert stage.update(1) == ["A.update(1, 1)"]
