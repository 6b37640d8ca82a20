import weakref

import pytest

from gameframework import (
    Blueprint,
    Fsm,
    FsmManager,
    GameFramework,
    GameFrameworkError,
    GameFrameworkModule,
    ProcedureManager,
    make_state,
)
from gameframework.saving import checkpoint, rewind
from gameframework.testing import Recorder, run_for, run_until
from samples import boss
from tests.support import Hero

Idle, Walk, Fly = map(make_state, ["Idle", "Walk", "Fly"])
WALKER = Blueprint(Idle, Walk, Fly)
WALKER.add_transition(Idle, Walk, after=0.5)
WALKER.add_transition(Walk, Idle, on="halt")


class World(FsmManager): ...


@pytest.fixture(params=["alone", "managed", "manager", "game"])
def pair(request):
    """A running machine, and what a test hands to the helpers."""
    fsm, game = Fsm("owner", WALKER, name="a"), GameFramework()
    fsm.start()
    if request.param != "alone":
        game.get_module(World).adopt(fsm)
    return fsm, {"manager": fsm.manager, "game": game}.get(request.param, fsm)


def test_a_recorder_keeps_changes_with_their_causes_until_it_is_closed(pair):
    fsm, target = pair
    with Recorder(target) as recorder:
        run_for(target, 0.5)
        fsm.send("halt")
        fsm.stop()
    fsm.start()

    assert recorder.states == [Walk, Idle]
    assert [change.cause.kind for change in recorder.changes] == ["timer", "event", "call"]
    assert str(recorder).startswith("str.a: Idle -> Walk (after 0.5 s)\nstr.a: Walk -> Idle (on")


def test_a_recorder_keeps_only_the_last_changes_and_can_be_cleared():
    game = GameFramework()
    recorder = Recorder(game, limit=2)
    fsm = game.get_module(FsmManager).spawn("owner", WALKER)
    fsm.change_state(Walk)
    fsm.change_state(Fly)
    assert recorder.states == [Walk, Fly]

    recorder.clear()
    fsm.change_state(Idle)
    assert recorder.states == [Idle]


@pytest.mark.parametrize(
    ("seconds", "dt", "frames"), [(0, 0.1, 0), (0.5, 1 / 60, 30), (0.25, 0.1, 3), (2.1, 0.3, 7)]
)
def test_run_for_runs_the_fewest_whole_frames(seconds, dt, frames):
    deltas = []
    fsm = Fsm("owner", make_state("Count", on_update=lambda fsm, dt: deltas.append(dt))())
    fsm.start()

    run_for(fsm, seconds, dt=dt)

    assert deltas == [dt] * frames


def test_run_until_returns_the_time_taken_and_may_use_all_of_its_timeout(pair):
    fsm, target = pair

    assert run_until(target, lambda: fsm.is_in(Walk), timeout=0.5) == 0.5
    assert run_until(target, lambda given: given is target) == 0


def test_a_timeout_says_where_the_machine_is_and_how_it_got_there(pair):
    fsm, target = pair

    with pytest.raises(TimeoutError) as caught:
        run_until(target, lambda: fsm.is_in(Fly), timeout=2)

    assert isinstance(caught.value, GameFrameworkError)
    assert str(caught.value).splitlines() == [
        "run_until gave up on its condition after 2 s.",
        "str.a has been in Walk for 1.50 s, and came from Idle.",
        "The last changes:",
        "  0.50 s  str.a: Idle -> Walk (after 0.5 s)",
    ]


def test_a_timeout_names_nested_states_and_a_pause():
    fsm = Fsm(boss.Boss(), boss.BOSS)
    fsm.start(boss.Frenzy)
    fsm.paused = True

    with pytest.raises(TimeoutError) as caught:
        run_until(fsm.children[0], boss.Spent, timeout=1)

    assert str(caught.value).splitlines() == [
        "run_until gave up on Spent after 1 s.",
        "Boss has been in Frenzy for 0.00 s, and is paused.",
        "Boss/Frenzy has been in Roar for 0.00 s.",
        "No state changed during the run.",
    ]


def test_a_timeout_in_a_crowd_stays_short(manager):
    for owner in range(100):
        manager.spawn(owner, WALKER)

    with pytest.raises(TimeoutError, match="There are 90 more machines") as caught:
        run_until(manager, lambda: False, timeout=1)

    assert len(str(caught.value).splitlines()) == 23


def test_a_machine_that_is_destroyed_ends_the_run():
    fsm = Fsm("owner", make_state("Doomed", on_update=lambda fsm, dt: fsm.destroy())())
    fsm.start()

    with pytest.raises(TimeoutError, match=r"after 1 s, as the target has ended.\nstr is destr"):
        run_until(fsm, lambda: False, dt=1)
    run_for(fsm, 1)


@pytest.fixture
def procedures():
    procedures = GameFramework().get_module(ProcedureManager)
    procedures.initialize(WALKER)
    procedures.start_procedure()
    return procedures


def test_a_procedure_manager_is_run_through_its_game(procedures):
    run_for(procedures, 0.5)

    assert procedures.fsm.is_in(Walk)


@pytest.mark.parametrize("is_game", [True, False])
def test_run_until_waits_for_a_procedure_and_not_for_another_machine(procedures, is_game):
    game = procedures.framework
    game.get_module(FsmManager).spawn("owner", WALKER).time_scale = 5

    assert run_until(game if is_game else procedures, Walk) == 0.5


def test_a_machine_in_a_game_is_run_with_the_other_modules():
    class Wind(GameFrameworkModule):
        def update(self, dt, real_dt):
            fsm.change_state(Fly)

    game = GameFramework()
    game.get_module(Wind)
    fsm = game.get_module(FsmManager).spawn("owner", WALKER)

    assert run_until(fsm, Fly, dt=0.25) == 0.25


@pytest.mark.parametrize("is_nested", [False, True])
@pytest.mark.parametrize("is_managed", [False, True])
@pytest.mark.parametrize("leave", [Fsm.destroy, lambda fsm: fsm.change_state(Idle)])
def test_a_state_that_is_left_at_once_counts_as_reached(manager, leave, is_managed, is_nested):
    dead = make_state("Dead", on_enter=leave)
    blueprint = Blueprint(Idle, Walk if is_nested else dead)
    if is_nested:
        blueprint.nest(Walk, Blueprint(dead))
    blueprint.add_transition(Idle, Walk if is_nested else dead, after=0.5)
    fsm = (manager.create_fsm if is_managed else Fsm)("owner", blueprint)
    fsm.start()

    assert run_until(fsm, dead) == 0.5


def test_a_timeout_names_a_time_scale_of_0():
    fsm = GameFramework(time_scale=0).get_module(FsmManager).spawn("owner", WALKER)
    fsm.time_scale = 0

    with pytest.raises(TimeoutError) as caught:
        run_until(fsm, Walk, timeout=1)

    assert str(caught.value).splitlines()[1:3] == [
        "The game has a time_scale of 0.",
        f"{fsm.full_name} has been in Idle for 0.00 s, and has a time_scale of 0.",
    ]


def test_a_timeout_says_if_the_machine_lacks_the_state():
    fsm = Fsm("owner", Idle(), Walk())
    fsm.start()
    for state, line in (
        (Walk, "str has been in Idle for 0.00 s."),
        (Fly, "str has no state Fly. Add it, or wait for another."),
    ):
        with pytest.raises(TimeoutError) as caught:
            run_until(fsm, state, timeout=0)
        assert str(caught.value).splitlines()[1] == line


@pytest.mark.parametrize(
    ("call", "problem"),
    [
        (lambda game: Recorder(WALKER), "cannot watch"),
        (lambda game: Recorder(game, limit=0), "limit is 0"),
        (lambda game: run_for(WALKER, 1), "cannot update"),
        (lambda game: run_for(game, -1), "seconds is -1"),
        (lambda game: run_for(game, 1, dt=0), "dt is 0"),
        (lambda game: run_for(ProcedureManager(), 1), "not in a GameFramework"),
        (lambda game: run_until(game, True), "not a function"),
        (lambda game: run_until(game, Walk), "which machine should be in Walk"),
        (lambda game: run_until(game, lambda: True, timeout=None), "timeout is None"),
        (lambda game: run_until(game, Hero), "got the class Hero, which is not an FsmState"),
    ],
)
def test_bad_input_is_refused(call, problem):
    with pytest.raises(GameFrameworkError, match=problem):
        call(GameFramework())


@pytest.mark.parametrize("watches_manager", [False, True])
def test_a_rewind_neither_opens_nor_closes_a_recorder(trace, manager, watches_manager):
    A, B = trace.states("A B")
    fsm = manager.spawn(Hero(), A(), B())
    watched = manager if watches_manager else fsm
    with Recorder(watched) as closed:
        point = checkpoint(manager)
    with Recorder(watched) as opened:
        fsm.change_state(B)
        rewind(point)
        fsm.change_state(A)
    assert (closed.states, opened.states) == ([], [B, A])


def test_a_recorder_goes_on_with_a_machine_that_a_rewind_brings_back(trace):
    A, B = trace.states("A B")
    fsm = trace.started(A, B)
    closed = Recorder(fsm)
    point = checkpoint(fsm)
    with Recorder(fsm) as opened:
        fsm.destroy()
        closed.close()
        rewind(point)
        fsm.change_state(B)
    assert (closed.states, opened.states) == ([], [B])


def test_a_recorder_that_was_never_closed_keeps_no_owner_alive(no_collector):
    plan = Blueprint(Idle, Walk)
    plan.add_transition(Idle, Walk, on=Hero)
    fsm = Fsm(Hero(), plan)
    recorder, owner = Recorder(fsm), weakref.ref(fsm.owner)
    fsm.start()
    fsm.send(fsm.owner)
    fsm.destroy()
    assert recorder.states == [Idle, Walk]
    del recorder
    assert owner() is None


def test_run_until_sees_a_brief_state_after_a_rewind():
    class Rollback(GameFramework):
        frames = 0

        def update(self, dt, real_dt=None):
            self.frames += 1
            if self.frames == 2:
                rewind(point)
            if self.frames == 3:
                fsm.change_state(Fly)
                fsm.change_state(Idle)
            super().update(dt, real_dt)

    fsm = Rollback().get_module(FsmManager).spawn(Hero(), Idle(), Fly())
    point = checkpoint(fsm.manager)
    assert run_until(fsm, Fly, dt=0.25) == 0.75
