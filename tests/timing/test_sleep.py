"""A managed machine with nothing to do is not visited, and nobody can tell but by the cost."""

import gc
import sys
import threading
import tracemalloc
import weakref
from concurrent.futures import Future

import pytest

from gameframework import ANY, DONE, Blueprint, Fsm, FsmManager, FsmState, Timer, at
from tests.support import VISIT, Boom, Hero, fail, go

DT = 1 / 60
QUIET = "on_enter on_leave"
LONG = Timer("long", 1000)


class Rest(FsmState):
    pass


class Roam(FsmState):
    pass


class Camp(FsmState):
    pass


class Work(FsmState):
    def on_update(self, fsm, dt, real_dt):
        pass


class Nap(FsmState):
    async def on_run(self, fsm):
        await fsm.wait(1000)


class Listen(FsmState):
    async def on_run(self, fsm):
        await fsm.wait_for("noise", timeout=1000)


class Cued(FsmState):
    @at(1000)
    def ring(self, fsm):
        pass


class Counting(FsmState):
    def on_enter(self, fsm):
        fsm.timers.start(LONG)


class Loading(FsmState):
    async def on_run(self, fsm):
        await fsm.wait_future(Future())


def timed(source=Rest, target=Roam, **options):
    blueprint = Blueprint(source, target)
    blueprint.add_transition(source, target, **options)
    return blueprint


def camping():
    blueprint = Blueprint(Camp)
    blueprint.nest(Camp, timed(after=1000), Blueprint(Nap))
    return blueprint


def run(manager, frames, dt=DT):
    for _ in range(frames):
        manager.update(dt)


def frames_until(manager, fsm, state):
    for frame in range(1, 1000):
        manager.update(DT)
        if fsm.is_in(state):
            return frame
    return None


def calls_in_a_frame(blueprint, count, prepare=lambda fsm: None):
    manager, events = FsmManager(), []
    for _ in range(count):
        prepare(manager.spawn(Hero(), blueprint))
    run(manager, 10)

    # Lines count too, since the frame loop can visit a machine without calling anything.
    def note(frame, event, arg):
        events.append(event)
        return note

    gc.collect()
    profiler, tracer = sys.getprofile(), sys.gettrace()
    sys.setprofile(note)
    sys.settrace(note)
    try:
        manager.update(DT)
    finally:
        sys.settrace(tracer)
        sys.setprofile(profiler)
    return len(events)


SLEEPERS = {
    "nothing": Blueprint(Rest),
    "a timer": timed(after=1000),
    "a drawn timer": timed(after=lambda fsm: 1000),
    "a guard behind a timer": timed(after=1000, when=lambda fsm: True),
    "an event": timed(on="noise"),
    "a script's wait": Blueprint(Nap),
    "a script's event": Blueprint(Listen),
    "a script's end": timed(Nap, on=DONE),
    "a cue": Blueprint(Cued),
    "a named timer": Blueprint(Counting),
    "a cooldown": timed(Counting, when=lambda fsm: True, cooldown=LONG),
    "a thread's future": Blueprint(Loading),
    "a cut": Blueprint(Cued, carry_time=True),
    "its children's timers": camping(),
}


@pytest.mark.parametrize("ahead", SLEEPERS)
def test_a_frame_costs_the_same_however_many_machines_wait_for(ahead):
    assert calls_in_a_frame(SLEEPERS[ahead], 200) == calls_in_a_frame(SLEEPERS[ahead], 100)


@pytest.mark.parametrize(
    "prepare",
    [
        pytest.param(lambda fsm: setattr(fsm, "paused", True), id="paused"),
        pytest.param(Fsm.stop, id="stopped"),
        pytest.param(go(Rest), id="no longer busy"),
    ],
)
def test_a_busy_machine_costs_nothing_once_it_is(prepare):
    blueprint = Blueprint(Work, Rest)
    assert calls_in_a_frame(blueprint, 200, prepare) == calls_in_a_frame(blueprint, 100, prepare)


@pytest.mark.parametrize("blueprint", [Blueprint(Work), timed(when=lambda fsm: False)])
def test_a_machine_with_an_update_or_a_guard_is_visited(blueprint):
    assert calls_in_a_frame(blueprint, 200) >= calls_in_a_frame(blueprint, 100) + 100


@pytest.mark.parametrize("hours", [0, 3, 1000])
@pytest.mark.parametrize("frames", [1, 2, 3, 30, 600])
def test_a_timer_fires_on_its_frame_however_old_the_game_is(manager, hours, frames):
    manager.spawn(Hero(), Rest())
    manager.update(hours * 3600.1)
    fsm = manager.spawn(Hero(), timed(after=frames / 60))
    assert frames_until(manager, fsm, Roam) == frames


def test_a_sleepers_time_grows_with_its_scale_and_stands_still_in_a_pause(manager):
    fsm = manager.spawn(Hero(), timed(after=1000))
    times = []
    for target, setting, value in [
        (fsm, "time_scale", 1),
        (fsm, "time_scale", 2),
        (fsm, "paused", True),
        (fsm, "paused", False),
        (manager, "paused", True),
    ]:
        setattr(target, setting, value)
        run(manager, 10, 0.5)
        times.append(fsm.current_state_time)
    assert times == [5, 15, 15, 25, 25]


def test_a_covered_timer_goes_on_from_where_it_stood(manager):
    fsm = manager.spawn(Hero(), timed(after=0.5))
    run(manager, 10)
    fsm.push_state(Roam)
    run(manager, 100)
    fsm.pop_state()
    assert frames_until(manager, fsm, Roam) == 20


def test_a_timer_added_to_a_sleeper_counts_the_time_it_has_slept(manager):
    fsm = manager.spawn(Hero(), Rest(), Roam())
    run(manager, 20)
    fsm.add_transition(ANY, Roam, after=0.5)
    assert frames_until(manager, fsm, Roam) == 10


def test_a_post_from_another_thread_reaches_a_sleeper_in_the_next_frame(manager):
    fsm = manager.spawn(Hero(), timed(on="noise"))
    run(manager, 10)
    thread = threading.Thread(target=fsm.post, args=["noise"])
    thread.start()
    thread.join()
    assert frames_until(manager, fsm, Roam) == 1


@pytest.fixture
def line(crowd, manager):
    """Two machines, asleep for 5 s on a timer of 8 s, with a busy one between them."""
    asleep, busy = crowd.state("Asleep", QUIET), crowd.state("Busy", VISIT)
    blueprint = timed(asleep, busy, after=8)
    machines = [manager.create_fsm(Hero(), blueprint, name=name) for name in ("a", "b", "c")]
    for fsm, state in zip(machines, [asleep, busy, asleep], strict=True):
        fsm.start(state)
    run(manager, 5, 1.0)
    crowd.take()
    return machines[0], machines[2]


def test_sleepers_wake_in_their_place_in_the_order(crowd, manager, line):
    run(manager, 4, 1.0)
    assert crowd.take() == [
        *["b Busy.update(1, 1)"] * 2,
        *["a Asleep.leave(False)", "a Busy.enter", "b Busy.update(1, 1)"],
        *["c Asleep.leave(False)", "c Busy.enter"],
        *["a Busy.update(1, 1)", "b Busy.update(1, 1)", "c Busy.update(1, 1)"],
    ]


def test_a_machine_woken_in_mid_frame_is_updated_only_if_its_turn_is_ahead(crowd, manager, line):
    def wake_both(fsm):
        for other in line:
            other.change_state(type(fsm.current_state))

    crowd.once("b Busy.update", wake_both)
    manager.update(1.0)
    assert crowd.take() == [
        "b Busy.update(1, 1)",
        *["a Asleep.leave(False)", "a Busy.enter", "c Asleep.leave(False)", "c Busy.enter"],
        "c Busy.update(1, 1)",
    ]


def test_in_mid_frame_a_sleepers_time_has_grown_only_if_its_turn_has_passed(crowd, manager, line):
    times = []
    crowd.once("b Busy.update", lambda fsm: times.extend(o.current_state_time for o in line))
    manager.update(1.0)
    assert times == [6, 5]


def test_a_frame_cut_short_does_not_count_for_the_sleepers_after_the_error(crowd, manager, line):
    crowd.once("b Busy.update", fail())
    with pytest.raises(Boom):
        manager.update(1.0)
    assert [fsm.current_state_time for fsm in line] == [6, 5]
    run(manager, 2, 1.0)
    assert [fsm.current_state_name for fsm in line] == ["Busy", "Asleep"]


def test_a_destroyed_sleeper_is_not_kept_by_its_timer(manager):
    fsm = manager.spawn(Hero(), timed(after=1000))
    run(manager, 10)
    owner = weakref.ref(fsm.owner)
    fsm.destroy()
    assert owner() is None


def growth_in_bytes(work):
    """How much more memory is held after five more calls of `work` than after the first."""
    tracemalloc.start()
    try:
        work()
        gc.collect()
        before, _ = tracemalloc.get_traced_memory()
        for _ in range(5):
            work()
        gc.collect()
        return tracemalloc.get_traced_memory()[0] - before
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("frames_between", [0, 1, 4])
@pytest.mark.parametrize("ahead", ["a timer", "a script's wait"])
def test_cancelled_timers_do_not_pile_up(manager, ahead, frames_between):
    machines = [manager.spawn(Hero(), SLEEPERS[ahead]) for _ in range(20)]
    manager.spawn(Hero(), timed(after=500))  # an earlier timer, which hides those behind it
    run(manager, 5)

    def change_1000_times():
        for _ in range(50):
            for fsm in machines:
                fsm.change_state(fsm.default_state)
            run(manager, frames_between)

    assert growth_in_bytes(change_1000_times) < 20_000


def test_the_timers_of_destroyed_machines_do_not_pile_up(manager):
    manager.spawn(Hero(), timed(after=500))

    def live_and_die_1000_times():
        for _ in range(50):
            machines = [manager.spawn(Hero(), SLEEPERS["a timer"]) for _ in range(20)]
            run(manager, 4)
            for fsm in machines:
                fsm.destroy()

    assert growth_in_bytes(live_and_die_1000_times) < 20_000


def test_a_falsy_predicate_keeps_its_machine_awake(trace, manager):
    class Gate(list):
        def __call__(self):
            return bool(self)

    gate = Gate()
    manager.spawn(Hero(), trace.scripted("A", lambda fsm: fsm.wait_until(gate), "")())
    manager.update(DT)
    gate.append("key")
    manager.update(DT)
    assert trace.take() == ["A.run", "A.end", "A.finally"]


def test_a_machine_adopted_in_its_own_update_within_a_frame_keeps_true_time(trace, manager):
    Driver, Stray = trace.states("Driver Stray", "on_update")
    stray = Fsm(Hero(), Stray(), Rest())
    stray.start()
    times = []

    def drive(_):
        stray.update(1)
        times.append(stray.current_state_time)

    trace.once("Driver.update", drive)
    trace.once("Stray.update", lambda fsm: manager.adopt(fsm).change_state(Rest))
    manager.spawn(Hero(), Driver())
    stray.time_scale = 2
    manager.update(1)
    manager.update(1)
    assert [*times, stray.current_state_time] == [0, 2]
