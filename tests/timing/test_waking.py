"""A managed machine wakes for whatever a lone one would have acted on, with its clocks right."""

from random import Random

import pytest

from gameframework import DONE, Blueprint, Fsm, FsmManager, FsmState
from tests.support import Hero, pause

DT = 1 / 8


class Rest(FsmState):
    pass


class Roam(FsmState):
    pass


class Camp(FsmState):
    pass


class Nap(FsmState):
    async def on_run(self, fsm):
        await fsm.wait(1)


def timed(source=Rest, **options):
    blueprint = Blueprint(source, Roam)
    blueprint.add_transition(source, Roam, **options)
    return blueprint


def run(stage, frames):
    return stage.update(*[DT] * frames)


def frames_until_roaming(stage, fsm):
    for frame in range(1, 100):
        stage.update(DT)
        if fsm.is_in(Roam):
            return frame
    return None


def test_a_childs_timer_fires_on_its_frame(stage):
    root = Blueprint(Camp)
    root.nest(Camp, timed(after=1))
    assert frames_until_roaming(stage, stage.run(root)) == 8


def test_a_covered_childs_time_stands_still(stage):
    root = Blueprint(Camp, Roam)
    root.nest(Camp, Blueprint(Rest))
    fsm = stage.run(root)
    (child,) = fsm.children
    run(stage, 8)
    fsm.push_state(Roam)
    run(stage, 40)
    assert child.current_state_time == 1


@pytest.mark.parametrize(
    ("setting", "value", "frames"),
    [
        ("time_scale", 2, 16),
        ("time_scale", 0.5, 64),
        ("time_scale", 8, 4),
        ("time_scale", 0, None),
        ("update_interval", 3, 48),
    ],
)
def test_a_timer_keeps_the_machines_pace(stage, setting, value, frames):
    fsm = stage.run(timed(after=4))
    setattr(fsm, setting, value)
    assert frames_until_roaming(stage, fsm) == frames


def test_a_short_timer_keeps_a_fast_pace(stage):
    fsm = stage.run(timed(after=1))
    fsm.time_scale = 2
    assert frames_until_roaming(stage, fsm) == 4


def test_time_in_state_grows_only_at_each_update_interval(stage):
    fsm = stage.run(Rest)
    fsm.update_interval = 1
    run(stage, 12)
    assert fsm.current_state_time == 1


def test_a_guard_is_still_polled_while_time_is_scaled_to_zero(trace, stage):
    fsm = stage.run(timed(after=0, when=trace.guard("ready", False)))
    fsm.time_scale = 0
    assert run(stage, 3) == ["ready?"] * 3


def test_a_predicate_is_tried_every_frame(trace, stage):
    stage.run(trace.scripted("A", lambda fsm: fsm.wait_until(trace.guard("ready", False)), ""))
    assert run(stage, 3) == ["ready?"] * 3


def test_a_delay_is_sampled_in_the_first_frame_of_a_state_that_a_timer_led_to(stage):
    blueprint = Blueprint(Camp, Rest, Roam)
    blueprint.add_transition(Camp, Rest, after=DT)
    blueprint.add_transition(Rest, Roam, after=lambda fsm: DT)
    assert frames_until_roaming(stage, stage.run(blueprint)) == 2


def test_done_with_a_delay_fires_after_the_script_has_long_returned(stage):
    assert frames_until_roaming(stage, stage.run(timed(Nap, on=DONE, after=2))) == 16


def test_an_event_transitions_delay_counts_the_time_slept(stage):
    fsm = stage.run(timed(on="noise", after=1))
    run(stage, 8)
    assert fsm.send("noise")


def test_an_event_posted_in_the_machines_own_turn_arrives_in_the_next(trace, stage):
    A = trace.state("A", "on_event")
    stage.run(A).post(1)
    trace.once("A.event", lambda fsm: fsm.post(2))
    assert run(stage, 2) == ["A.event(1)", "A.event(2)"]


def test_a_fade_between_idle_states_runs_to_its_end(stage):
    fsm = stage.run(Blueprint(Rest, Roam, fade_time=1))
    fsm.change_state(Roam)
    run(stage, 4)
    assert fsm.weight(Roam) == 0.5


def test_a_request_of_an_idle_state_is_tried_every_frame(trace, stage):
    fsm = stage.run(trace.state("A", "can_leave"), Roam)
    run(stage, 8)
    trace.always("A.can_leave", lambda fsm: fsm.current_state_time >= 2)
    fsm.request_state(Roam)
    assert frames_until_roaming(stage, fsm) == 8


@pytest.mark.parametrize("end", [Fsm.stop, Fsm.destroy])
def test_the_last_on_leave_sees_the_time_slept(trace, stage, end):
    fsm = stage.run(trace.state("A", "on_leave"))
    run(stage, 8)
    trace.once("A.leave", lambda fsm: trace.add(fsm.current_state_time))
    end(fsm)
    assert trace.take() == ["A.leave(True)", 1]


def test_a_machine_that_was_stopped_for_a_while_starts_from_the_beginning(stage):
    fsm = stage.run(timed(after=1))
    fsm.stop()
    run(stage, 40)
    assert fsm.current_state_time == 0
    fsm.start()
    assert frames_until_roaming(stage, fsm) == 8


def test_a_pause_by_a_posted_event_stops_the_rest_of_the_turn(trace, stage):
    stage.run(trace.state("A", "on_event on_update")).post(1)
    trace.once("A.event", pause)
    assert stage.update(1) == ["A.event(1)"]


def test_a_pause_by_on_update_reaches_the_children_in_that_frame(trace, stage):
    A, B = trace.states("A B")
    root = Blueprint(A)
    root.nest(A, Blueprint(B))
    stage.run(root)
    trace.once("A.update", pause)
    assert stage.update(1) == ["A.update(1, 1)"]


def test_an_event_posted_in_mid_frame_reaches_a_machine_whose_turn_is_ahead(trace, manager):
    manager.spawn(Hero(), trace.state("A", "on_update")())
    later = manager.spawn(Hero(), trace.state("B", "on_event")())
    manager.update(1)
    trace.once("A.update", lambda _: later.post(1))
    trace.take()
    manager.update(1)
    assert trace.take() == ["A.update(1, 1)", "B.event(1)"]


@pytest.mark.parametrize("busy", [0, 100])
@pytest.mark.parametrize("seed", range(3))
def test_in_a_changing_crowd_each_machine_acts_on_its_frame_and_in_its_place(busy, seed):
    random, manager, acted = Random(seed), FsmManager(), []

    class Work(FsmState):
        def on_update(self, fsm, dt, real_dt):
            acted.append(fsm)

    class Doze(FsmState):
        async def on_run(self, fsm):
            while True:
                frames = random.randrange(1, 40)
                due[fsm] = frame + frames
                await fsm.wait(frames)
                acted.append(fsm)

    frame, due = 0, {}
    states = [Work] * busy + [Doze] * 20
    random.shuffle(states)
    for state in states:
        manager.spawn(Hero(), state())
    for frame in range(1, 120):
        expected = [fsm for fsm in manager if due.get(fsm, frame) == frame]
        manager.update(1)
        assert acted == expected, frame
        acted.clear()
        victim = random.choice(list(manager))
        if frame % 3:
            random.choice([fsm for fsm in manager if fsm in due]).reset()
        else:
            manager.spawn(Hero(), type(victim.current_state)())
            victim.destroy()


def test_the_last_machine_of_a_crowd_can_be_destroyed_in_its_sleep(trace, manager):
    Work = trace.state("Work", "on_update")
    for _ in range(100):
        manager.spawn(Hero(), Work())
    last = manager.spawn(Hero(), Rest())
    manager.update(1)
    last.destroy()
    trace.take()
    manager.update(1)
    assert trace.take() == ["Work.update(1, 1)"] * 100


def test_a_busy_child_keeps_an_idle_parent_awake(trace, stage):
    root = Blueprint(Camp)
    root.nest(Camp, Blueprint(trace.state("Work", "on_update")))
    stage.run(root)
    assert stage.update(1, 2, 3) == ["Work.update(1, 1)", "Work.update(2, 2)", "Work.update(3, 3)"]


def test_sleepers_wake_on_their_frames_beside_one_that_keeps_starting_its_delay_again(
    trace, manager
):
    A, B = trace.state("A", ""), trace.state("B", "")
    plan = Blueprint(A, B)
    plan.add_transition(A, B, after=lambda fsm: fsm.owner)
    *sleepers, restless = [manager.spawn(seconds, plan) for seconds in (900, 700, 800, 5000)]
    for frame in range(1, 901):
        manager.update(1)
        if frame % 20 == 0:
            restless.change_state(A)
        assert [fsm.is_in(B) for fsm in sleepers] == [frame >= fsm.owner for fsm in sleepers]
