"""`Timer`, `fsm.timers` and `cooldown=`."""

import copy
import json
import pickle

import pytest

from gameframework import Blueprint, Fsm, FsmState, Timer, TransitionLoopError
from gameframework.saving import restore, snapshot
from gameframework.testing import Recorder
from tests.support import BAD_TIMES, Boom, Hero, always, fail, never, refused

RELOAD = Timer("reload", 1.0)
POISON = Timer("poison", 0.5, repeat=True)
HEARS = "on_enter on_update on_leave on_event"


class Idle(FsmState):
    heard = 0

    def on_event(self, fsm, event):
        self.heard += 1


IDLE = Blueprint(Idle)


def test_a_timer_is_sent_at_the_start_of_its_update_after_posted_events(trace, stage):
    fsm = stage.run(trace.state("A", HEARS))
    fsm.timers.start(RELOAD)
    assert stage.update(0.75) == ["A.update(0.75, 0.75)"]
    assert (fsm.timers.is_running(RELOAD), fsm.timers.remaining(RELOAD)) == (True, 0.25)

    fsm.post("news")
    assert stage.update(0.25) == [
        "A.event('news')",
        "A.event(Timer('reload'))",
        "A.update(0.25, 0.25)",
    ]
    assert (fsm.timers.is_running(RELOAD), fsm.timers.remaining(RELOAD)) == (False, 0.0)


def test_a_long_frame_sends_each_period_in_the_order_that_they_came_due(trace, stage):
    fsm = stage.run(trace.state("A", "on_event"))
    fsm.timers.start(RELOAD, 1.25)
    fsm.timers.start(POISON)
    names = ["poison", "poison", "reload", "poison"]
    assert stage.update(1.75) == [f"A.event(Timer({name!r}))" for name in names]
    assert fsm.timers.remaining(POISON) == 0.25


@pytest.mark.parametrize("rate", [24, 60, 60.1, 144])
def test_a_repeating_timer_never_drifts(stage, rate):
    fsm = stage.run(IDLE)
    fsm.timers.start(POISON, 0.1)
    stage.update(*[1 / rate] * round(rate * 100))
    assert fsm.current_state.heard == 1000


def test_a_timer_started_in_an_update_counts_from_the_next(trace, stage):
    fsm = stage.run(trace.state("A"))
    trace.once("A.update", lambda fsm: fsm.timers.start(RELOAD))
    stage.update(0.5)
    assert fsm.timers.remaining(RELOAD) == 1.0


def test_start_restarts_try_start_does_not_and_cancel_sends_nothing(trace, stage):
    timers = stage.run(trace.state("A", "on_event")).timers
    assert timers.try_start(RELOAD)
    stage.update(0.25)
    assert (timers.try_start(RELOAD, 9), timers.remaining(RELOAD)) == (False, 0.75)
    timers.start(Timer("reload", 2.0))
    assert timers.remaining(RELOAD) == 2.0
    timers.cancel(RELOAD)
    timers.cancel(RELOAD)
    assert stage.update(5.0) == []


def test_a_tree_shares_its_timers_which_run_on_the_roots_time_whatever_is_covered(trace, stage):
    Parent, Cover, Child = trace.states("Parent Cover Child", "on_event")
    blueprint = Blueprint(Parent, Cover)
    blueprint.nest(Parent, Blueprint(Child))
    fsm = stage.run(blueprint)
    (child,) = fsm.children
    fsm.time_scale, child.time_scale = 0.5, 8
    child.timers.start(RELOAD)
    assert stage.update(1.0) == []
    fsm.paused = True
    assert stage.update(9.0) == []
    fsm.paused = False
    fsm.push_state(Cover)
    assert stage.update(1.0) == ["Cover.event(Timer('reload'))"]


def test_transitions_and_scripts_take_a_timer(trace, stage):
    async def body(fsm):
        trace.add(repr(await fsm.wait_for(POISON)))

    A, B = trace.state("A", "on_leave"), trace.scripted("B", body, "on_enter")
    blueprint = Blueprint(A, B)
    blueprint.add_transition(A, B, on=RELOAD)
    fsm = stage.run(blueprint)
    fsm.timers.start(RELOAD)
    fsm.timers.start(POISON, 0.75)
    with Recorder(fsm) as recorder:
        assert stage.update(0.75) == []
        assert stage.update(0.25) == ["A.leave(False)", "B.enter", "B.run"]
    assert stage.update(0.5) == ["Timer('poison')", "B.end", "B.finally"]
    assert [change.cause.event for change in recorder.changes] == [RELOAD]
    assert "reload" in str(recorder)


@pytest.mark.parametrize("way", ["stop", "reset"])
def test_stopping_cancels_every_timer(stage, way):
    fsm = stage.run(IDLE)
    fsm.timers.start(POISON)
    getattr(fsm, way)()
    assert not fsm.timers.is_running(POISON)


def test_an_error_leaves_the_other_timers_for_the_next_update(trace, stage):
    fsm = stage.run(trace.state("A", "on_event"))
    fsm.timers.start(RELOAD, 0.5)
    fsm.timers.start(Timer("other", 0.75))
    trace.once("A.event", fail())
    with pytest.raises(Boom):
        stage.update(1.0)
    assert stage.update(0.0) == ["A.event(Timer('reload'))", "A.event(Timer('other'))"]


def test_a_cooldown_skips_its_transition_before_the_guard(trace, stage):
    A = trace.state("A", "on_enter")
    blueprint = Blueprint(A)
    blueprint.add_transition(A, A, when=trace.guard("ready", True), cooldown=RELOAD)
    fsm = stage.run(blueprint)
    with Recorder(fsm) as recorder:
        frames = [stage.update(1 / 64) for _ in range(130)]
    assert {at: lines for at, lines in enumerate(frames) if lines} == {
        at: ["ready?", "A.enter"] for at in (0, 64, 128)
    }
    assert "reload" in str(recorder)


def test_the_end_of_a_cooldown_reaches_a_child_that_has_nothing_else_to_do(trace, stage):
    Parent, Child = trace.state("Parent", "on_update"), trace.state("Child", "on_enter")
    inner = Blueprint(Child)
    inner.add_transition(Child, Child, when=always, cooldown=Timer("brief", 0.125))
    blueprint = Blueprint(Parent)
    blueprint.nest(Parent, inner)
    stage.run(blueprint)
    entered = [at for at in range(200) if "Child.enter" in stage.update(1 / 64)]
    assert entered == list(range(0, 200, 8))


def test_a_cooldown_starts_only_if_its_transition_fires(trace, stage):
    A, B = trace.states("A B", "can_leave")
    blueprint = Blueprint(A, B)
    blueprint.add_transition(A, B, on="go", cooldown=RELOAD)
    fsm = stage.run(blueprint)
    trace.once("A.can_leave", never)
    assert (fsm.send("go"), fsm.timers.is_running(RELOAD)) == (False, False)
    trace.once("A.can_leave", always)
    assert (fsm.send("go"), fsm.timers.is_running(RELOAD)) == (True, True)
    fsm.change_state(A)
    assert not fsm.send("go")


@pytest.mark.parametrize(("is_started_meanwhile", "end"), [(False, "B"), (True, "A")])
def test_a_deferred_transition_checks_its_cooldown_again(trace, stage, is_started_meanwhile, end):
    A, B = trace.states("A B", "can_leave")
    blueprint = Blueprint(A, B)
    blueprint.add_transition(A, B, on="go", cooldown=RELOAD, defer=True)
    fsm = stage.run(blueprint)
    fsm.send("go")
    assert (fsm.pending_state, fsm.timers.is_running(RELOAD)) == (B, False)
    if is_started_meanwhile:
        fsm.timers.start(RELOAD)
    trace.always("A.can_leave", always)
    stage.update(0.25)
    assert (fsm.current_state_name, fsm.pending_state) == (end, None)
    assert fsm.timers.is_running(RELOAD)


def through_json(fsm):
    loaded = Fsm(Hero(), IDLE)
    restore(loaded, json.loads(json.dumps(snapshot(fsm))))
    return loaded


@pytest.mark.parametrize(
    "move", [through_json, copy.deepcopy, lambda fsm: pickle.loads(pickle.dumps(fsm))]
)
@pytest.mark.parametrize("frames", [0, 1, 17, 40])
def test_timers_are_saved_exactly_at_any_frame(stage, move, frames):
    fsm = stage.run(IDLE)
    fsm.timers.start(RELOAD)
    fsm.timers.start(POISON, 0.3)
    stage.update(*[1 / 60.1] * frames)
    moved = move(fsm)

    def facts(each):
        return each.current_state.heard, *map(each.timers.remaining, (RELOAD, POISON))

    for _ in range(70):
        assert facts(moved) == facts(fsm)
        moved.update(1 / 60.1)
        stage.update(1 / 60.1)


def test_timers_are_equal_by_name():
    assert {RELOAD, Timer("reload", 5), pickle.loads(pickle.dumps(RELOAD))} == {RELOAD}
    assert RELOAD not in (POISON, "reload")


@pytest.mark.parametrize("seconds", BAD_TIMES)
def test_a_bad_time_is_refused_and_changes_nothing(stage, seconds):
    fsm = stage.run(IDLE)
    fsm.timers.start(RELOAD)
    for call in fsm.timers.start, fsm.timers.try_start, lambda _, time: Timer("reload", time):
        with refused("reload", "finite number"):
            call(RELOAD, seconds)
    assert fsm.timers.remaining(RELOAD) == 1.0


def test_other_bad_input_is_refused(stage):
    timers = stage.run(IDLE).timers
    for call in timers.start, timers.try_start, timers.cancel, timers.is_running, timers.remaining:
        with refused("Give a Timer"):
            call("reload")
    with refused("more than 0"):
        Timer("t", 0, repeat=True)
    with refused("more than 0"):
        timers.start(POISON, 0)
    with refused("Give text"):
        Timer(1.5, 1.5)
    with refused("repeat"):
        Timer("t", 1, repeat="no")
    with refused("poison", "repeat"):
        Blueprint(Idle).add_transition(Idle, Idle, on="go", cooldown=POISON)
    with refused("Timer"):
        Blueprint(Idle).add_transition(Idle, Idle, on="go", cooldown=1.5)


@pytest.mark.parametrize("carry_time", [False, True])
def test_a_huge_frame_against_a_tiny_period_raises_and_the_game_can_go_on(stage, carry_time):
    fsm = stage.run(IDLE)
    fsm.carry_time = carry_time
    fsm.timers.start(POISON, 1e-6)
    with refused("10,000", error=TransitionLoopError):
        stage.update(1e9)
    heard = fsm.current_state.heard
    stage.update(1e-5)
    assert fsm.current_state.heard - heard in (9, 10, 11)


@pytest.mark.parametrize("carry_time", [False, True])
def test_timers_that_end_together_come_in_the_order_that_they_were_started(
    trace, stage, carry_time
):
    fsm = stage.run(trace.state("Poisoned", "on_event"))
    fsm.carry_time = carry_time
    fsm.timers.start(Timer("tick", 1.0, repeat=True))
    fsm.timers.start(Timer("cure", 2.0))
    assert stage.update(*[1 / 60] * 120) == [
        f"Poisoned.event(Timer('{name}'))" for name in ("tick", "tick", "cure")
    ]


def test_a_timer_of_no_length_that_its_own_event_starts_comes_once_in_each_update(trace, stage):
    def on_event(state, fsm, event):
        trace.add("event")
        fsm.timers.start(event, 0)

    stage.run(trace.state("A", "on_update", on_event=on_event)).timers.start(RELOAD, 0)
    for dt in 0.5, 0, 0.5:
        assert stage.update(dt) == ["event", f"A.update({dt}, {dt})"]


def test_a_cooldown_of_no_length_lets_each_updates_posted_event_through(trace, stage):
    blueprint = Blueprint(A := trace.state("A", "on_enter"))
    blueprint.add_transition(A, A, on="fire", cooldown=Timer("none", 0))
    fsm = stage.run(blueprint)
    for _ in range(3):
        fsm.post("fire")
        assert stage.update(0.5) == ["A.enter"]


def test_a_timer_that_is_started_again_comes_last_of_those_with_equal_times(trace):
    fsm = trace.started(trace.state("A", "on_event"))
    first, second = Timer("first", 1), Timer("second", 1)
    for timer in first, second, first:
        fsm.timers.start(timer)
    fsm.update(1)
    assert trace.take() == [f"A.event({second!r})", f"A.event({first!r})"]


def test_an_overrun_drops_only_the_periods_that_repeating_timers_missed(trace):
    fsm = trace.started(trace.state("A", ""))
    once, slow = Timer("once", 0.75), Timer("slow", 4, repeat=True)
    for timer in Timer("fast", 2**-16, repeat=True), once, slow:
        fsm.timers.start(timer)
    with pytest.raises(TransitionLoopError):
        fsm.update(1)
    assert [(fsm.timers.is_running(it), fsm.timers.remaining(it)) for it in (once, slow)] == [
        (True, 0),
        (True, 3),
    ]


@pytest.mark.parametrize(("carry_time", "seconds"), [(False, 0.98), (True, 0.999)])
def test_a_shorter_cooldown_blocks_no_tick_of_a_repeating_timer(carry_time, seconds):
    class Shoot(FsmState):
        def on_enter(self, fsm):
            fsm.owner.append("shot")

    tick, plan = Timer("tick", 1, repeat=True), Blueprint(Shoot, carry_time=carry_time)
    plan.add_transition(Shoot, Shoot, on=tick, cooldown=Timer("reload", seconds))
    fsm = Fsm([], plan)
    fsm.start()
    fsm.timers.start(tick)
    for dt in (0.016, 0.017, 0.0175) * 400:  # 20.2 s
        fsm.update(dt)
    assert fsm.owner == ["shot"] * 21
