"""What holds for every `attach`, on each real engine with its clock under the test's control."""

import copy
import gc
import random
import weakref
from functools import partial
from types import SimpleNamespace

import pytest

from gameframework import FsmManager, FsmState, GameFrameworkError, GameFrameworkModule, engines
from gameframework.saving import checkpoint, rewind
from tests.engines.support import Game
from tests.programs import run_python
from tests.requirements import need_module


@pytest.fixture
def pyglet():
    need_module("pyglet")
    from pyglet.clock import Clock

    now = 100.0
    clock = Clock(lambda: now)

    def frame(seconds):
        nonlocal now
        now += seconds
        clock.tick()

    return SimpleNamespace(
        attach=partial(engines.pyglet.attach, clock=clock), frame=frame, clock=clock
    )


@pytest.fixture(scope="module")
def base():
    need_module("panda3d")
    from direct.showbase.ShowBase import ShowBase
    from panda3d.core import load_prc_file_data

    load_prc_file_data("", "window-type none\naudio-library-name null")
    base = ShowBase()
    yield base
    base.destroy()


@pytest.fixture
def panda3d(base):
    base.clock.mode = base.clock.M_slave

    def frame(seconds):
        base.clock.dt = seconds
        base.task_mgr.step()

    yield SimpleNamespace(attach=engines.panda3d.attach, frame=frame, tasks=base.task_mgr)
    base.task_mgr.remove("gameframework")
    base.clock.mode = base.clock.M_normal


@pytest.fixture
def esper():
    need_module("esper")
    import esper

    esper.switch_world("first")
    yield SimpleNamespace(attach=engines.esper.attach, frame=esper.process, api=esper)
    esper.switch_world("default")
    for world in set(esper.list_worlds()) - {"default"}:
        esper.delete_world(world)


@pytest.fixture(params=["pyglet", "panda3d", "esper"])
def engine(request):
    return request.getfixturevalue(request.param)


def test_frames_are_in_seconds_and_a_stall_is_capped(engine, game):
    engine.attach(game)
    for seconds in 0.125, 3.0, 0.0625:
        engine.frame(seconds)
    assert game.frames == [(0.125, 0.125), (0.25, 3.0), (0.0625, 0.0625)]


@pytest.mark.parametrize(("cap", "dt"), [(0.5, 0.5), (None, 3.0)])
def test_the_cap_can_be_changed_or_removed(engine, game, cap, dt):
    engine.attach(game, max_delta=cap)
    engine.frame(3.0)
    assert game.frames == [(dt, 3.0)]


def test_detaching_twice_stops_that_game_alone(engine, game):
    detach = engine.attach(game)
    engine.attach(other := Game())
    engine.frame(0.125)
    detach()
    detach()
    engine.frame(0.125)
    assert (len(game.frames), len(other.frames), game.is_shut_down) == (1, 2, False)


@pytest.mark.parametrize("frames_while_ended", [0, 1])
def test_a_game_brought_back_is_updated_once_after_detach_and_attach(
    engine, game, frames_while_ended
):
    detach, point = engine.attach(game), checkpoint(game)
    game.shutdown()
    for _ in range(frames_while_ended):
        engine.frame(0.125)
    rewind(point)
    detach()
    engine.attach(game)
    engine.frame(0.125)
    assert game.frames == [(0.125, 0.125)]


def test_a_stale_detach_does_not_undo_attaching_again(engine, game):
    detach = engine.attach(game)
    detach()
    engine.attach(game)
    detach()
    engine.frame(0.125)
    assert game.frames == [(0.125, 0.125)]


def test_a_hook_can_detach(engine, game):
    game.each_frame = engine.attach(game)
    engine.attach(other := Game())
    engine.frame(0.125)
    engine.frame(0.125)
    assert (len(game.frames), len(other.frames)) == (1, 2)


def test_a_game_that_a_hook_attaches_is_first_updated_in_the_next_frame(engine, game):
    other = Game()
    game.each_frame = lambda: len(game.frames) == 1 and engine.attach(other)
    engine.attach(game)
    engine.frame(0.125)
    assert (len(game.frames), len(other.frames)) == (1, 0)
    engine.frame(0.125)
    assert (len(game.frames), len(other.frames)) == (2, 1)


def test_a_game_that_attaches_itself_again_is_updated_once_a_frame(engine, game):
    detachers = [engine.attach(game)]

    def attach_anew():
        if len(game.frames) < 10:
            detachers.pop()()
            detachers.append(engine.attach(game))

    game.each_frame = attach_anew
    for _ in range(3):
        engine.frame(0.125)
    assert len(game.frames) == 3


@pytest.mark.parametrize("ending", ["detach", "shutdown in a hook", "shutdown between frames"])
@pytest.mark.parametrize("wrap", [lambda game: game, engines.FixedStep], ids=["bare", "fixed"])
def test_the_engine_releases_a_game_that_has_ended(engine, ending, wrap):
    game = Game()
    detach, watch = engine.attach(wrap(game)), weakref.ref(game)
    del game
    gc.collect()
    if ending == "detach":
        detach()
    else:
        if ending == "shutdown in a hook":
            watch().each_frame = watch().shutdown
        else:
            watch().shutdown()
        engine.frame(0.125)
    gc.collect()
    assert watch() is None
    detach()


def test_a_hooks_error_reaches_the_engines_loop(engine, game):
    game.each_frame = lambda: 1 / 0
    engine.attach(game)
    with pytest.raises(ZeroDivisionError):
        engine.frame(0.125)


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_a_game_runs_on_after_an_error_that_the_loop_caught(engine, game, error):
    def fail():
        raise error

    game.each_frame = fail
    engine.attach(game)
    with pytest.raises(error):
        engine.frame(0.125)
    game.each_frame = lambda: None
    engine.frame(0.125)  # Panda3D spends this one on the rest of the broken frame.
    game.frames.clear()
    for _ in range(3):
        engine.frame(0.125)
    assert game.frames == [(0.125, 0.125)] * 3


def tick_unevenly(pyglet, rate, count):
    """Tick at that rate, with every tick but the first up to 2 ms off its beat."""
    rng, offset = random.Random(0), 0.0
    pyglet.frame(1 / rate)
    for _ in range(count - 1):
        previous, offset = offset, rng.uniform(-0.002, 0.002)
        pyglet.frame(1 / rate + offset - previous)


@pytest.mark.parametrize("rate", [30, 59, 60])
def test_pyglet_updates_once_a_tick_in_a_loop_that_is_no_faster_than_the_game(pyglet, game, rate):
    pyglet.attach(game)
    tick_unevenly(pyglet, rate, 180)
    assert len(game.frames) == 180


@pytest.mark.parametrize("rate", [62, 75, 90, 144])
def test_pyglet_keeps_the_games_rate_in_a_faster_loop(pyglet, game, rate):
    pyglet.attach(game)
    tick_unevenly(pyglet, rate, 3 * rate)
    assert len(game.frames) == pytest.approx(180, abs=2)


def test_pyglet_keeps_the_games_rate_in_a_loop_that_oversleeps(pyglet, game):
    pyglet.attach(game, fps=144)
    for _ in range(144):
        pyglet.frame(pyglet.clock.get_sleep_time(True) + 0.001)
    assert sum(dt for dt, _ in game.frames) == pytest.approx(1, abs=1 / 144)


def test_pyglet_sleeps_between_frames_and_permanently_after_shutdown(pyglet, game):
    pyglet.attach(game, fps=8)
    assert pyglet.clock.get_sleep_time(True) == 0.125
    for _ in range(4):
        pyglet.frame(0.0625)
    game.shutdown()
    pyglet.frame(0.125)
    assert game.frames == [(0.125, 0.125)] * 2
    assert pyglet.clock.get_sleep_time(True) is None


def test_pyglet_with_no_limit_updates_on_every_tick(pyglet, game):
    detach = pyglet.attach(game, fps=0)
    pyglet.frame(2**-10)
    detach()
    assert game.frames == [(2**-10, 2**-10)]
    assert pyglet.clock.get_sleep_time(True) is None


def test_pyglet_refuses_what_is_not_a_clock(pyglet, game):
    with pytest.raises(GameFrameworkError, match="clock is 'wall'"):
        pyglet.attach(game, clock="wall")


def test_panda3d_has_its_task_at_the_given_sort_until_shutdown(panda3d, game):
    panda3d.attach(game, sort=7)
    assert [task.sort for task in panda3d.tasks.getTasksNamed("gameframework")] == [7]
    game.each_frame = game.shutdown
    panda3d.frame(0.125)
    assert not panda3d.tasks.hasTaskNamed("gameframework")


def test_panda3d_passes_the_frames_time_and_not_the_tasks(panda3d, base, game):
    base.clock.mode = base.clock.M_non_real_time
    base.clock.dt = 0.125
    base.task_mgr.step()
    panda3d.attach(game)
    for _ in range(3):
        base.task_mgr.step()
    assert game.frames == [pytest.approx((0.125, 0.125))] * 3


def test_panda3ds_own_cap_limits_dt_and_not_real_dt(panda3d, base, game):
    panda3d.attach(game)
    base.clock.max_dt = 0.0625
    try:
        panda3d.frame(3.0)
        assert (game.frames, base.clock.max_dt) == ([(0.0625, 3.0)], 0.0625)
    finally:
        base.clock.max_dt = -1


@pytest.mark.parametrize("sort", [-1, 0, 1])
def test_a_game_that_a_panda3d_task_attaches_starts_next_frame_though_the_clock_goes_back(
    panda3d, base, game, sort
):
    def start_level(task):
        panda3d.attach(game, sort=sort)
        base.clock.frame_time -= 100

    base.task_mgr.add(start_level, "start")
    counts = []
    for _ in range(3):
        panda3d.frame(0.125)
        counts.append(len(game.frames))
    assert counts == [0, 1, 2]


@pytest.mark.parametrize("error", [ValueError, SystemExit])
@pytest.mark.parametrize("ending", ["detach", "shutdown"])
def test_an_error_in_the_games_last_frame_ends_panda3ds_frame(panda3d, game, error, ending):
    def end_and_fail():
        detach() if ending == "detach" else game.shutdown()
        raise error

    game.each_frame, later = end_and_fail, []
    detach = panda3d.attach(game)
    task = panda3d.tasks.add(lambda task: later.append("ran") or task.cont, "later", sort=1)
    try:
        with pytest.raises(error):
            panda3d.frame(0.125)
        assert later == []
        for _ in range(2):
            panda3d.frame(0.125)
    finally:
        task.remove()
    assert game.frames == [(0.125, 0.125)]
    assert not panda3d.tasks.hasTaskNamed("gameframework")


ATTACHED_BEFORE_SHOWBASE = """
from direct.showbase.ShowBase import ShowBase
from panda3d.core import Event, EventQueue, load_prc_file_data
from gameframework import engines
from tests.engines.support import Game

game = Game()
game.each_frame = lambda: print("update")
engines.panda3d.attach(game)
load_prc_file_data("", "window-type none\\naudio-library-name null")
base = ShowBase()
base.accept("space", print, ["input"])
base.task_mgr.add(lambda task: print("later") or task.cont, "later", sort=1)
for _ in range(2):
    EventQueue.get_global_event_queue().queue_event(Event("space"))
    base.task_mgr.step()
"""


def test_panda3d_handles_input_first_for_a_game_attached_before_showbase():
    order = run_python("-c", ATTACHED_BEFORE_SHOWBASE, needs=["panda3d"]).split()
    assert order == ["input", "update", "later"] * 2


@pytest.mark.parametrize("priority", [-1, 0, 1, 2])
@pytest.mark.parametrize("caller", ["hook", "processor"])
def test_esper_repeats_and_skips_nothing_when_a_game_is_attached_in_a_frame(
    esper, game, priority, caller
):
    order, other = [], Game()

    def run(name):
        order.append(name)
        if name == caller and len(order) <= 2:
            esper.attach(other, priority=priority)

    class Move(esper.api.Processor):
        def process(self, dt):
            run("processor")

    esper.attach(game, priority=1)
    esper.api.add_processor(Move())
    game.each_frame = lambda: run("hook")
    esper.frame(0.125)
    esper.frame(0.125)
    assert (order, len(other.frames)) == (["hook", "processor"] * 2, 1)


@pytest.mark.parametrize("priority", [0, -1])
def test_esper_updates_no_more_of_a_worlds_games_once_a_hook_has_left_it(esper, game, priority):
    esper.attach(game)
    esper.attach(other := Game(), priority=priority)
    game.each_frame = lambda: esper.api.switch_world("second")
    esper.frame(0.125)
    assert other.frames == []
    game.each_frame = lambda: None
    esper.api.switch_world("first")
    esper.frame(0.125)
    assert other.frames == [(0.125, 0.125)]


def test_esper_keeps_its_order_and_skips_no_processor_when_a_game_ends(esper, game):
    order = []

    class Draw(esper.api.Processor):
        def process(self, dt, screen):
            order.append(screen)

    esper.api.add_processor(Draw(), priority=1)
    esper.attach(game, priority=2)
    game.each_frame = lambda: (order.append("game"), game.shutdown())
    esper.frame(0.125, "first")
    esper.frame(dt=0.125, screen="second")
    assert order == ["game", "first", "second"]


def test_esper_runs_a_game_in_its_own_world_and_detaches_from_any(esper, game):
    detach = esper.attach(game)
    esper.frame(0.125)
    esper.api.switch_world("second")
    esper.attach(other := Game())
    esper.frame(0.25)
    detach()
    esper.frame(0.25)
    esper.api.switch_world("first")
    esper.frame(0.125)
    assert (game.frames, other.frames) == ([(0.125, 0.125)], [(0.25, 0.25)] * 2)


def test_esper_entities_that_repeat_across_worlds_own_a_machine_each(esper, game):
    class Idle(FsmState[int]): ...

    machines = []
    for world in "first", "second":
        esper.api.switch_world(world)
        machines.append(game.get_module(FsmManager).spawn(esper.api.create_entity(), Idle()))
    esper.attach(game)
    esper.frame(0.125)
    assert [(fsm.owner, fsm.current_state_time) for fsm in machines] == [(1, 0.125)] * 2


def test_a_module_can_rebuild_espers_entities_after_a_rewind(esper, game):
    class Burn(FsmState):
        def on_update(self, fsm, dt, real_dt):
            burnt.append((fsm.owner, esper.api.component_for_entity(fsm.owner, str)))
            esper.api.delete_entity(fsm.owner)
            fsm.destroy()

    class Entities(GameFrameworkModule):
        def on_checkpoint(self):
            return [(fsm, esper.api.components_for_entity(fsm.owner)) for fsm in manager]

        def on_rewind(self, data):
            for fsm, components in data:
                fsm.owner = esper.api.create_entity(*components)

    burnt, manager = [], game.get_module(FsmManager)
    game.get_module(Entities)
    manager.spawn(esper.api.create_entity("wood"), Burn())
    esper.attach(game)
    point = checkpoint(game)
    for _ in range(2):
        esper.frame(0.125)
        rewind(point)
    assert burnt == [(1, "wood"), (2, "wood")]


def test_esper_asks_for_the_time_only_while_a_game_is_attached(esper, game):
    detach = esper.attach(game)
    with pytest.raises(GameFrameworkError, match=r"esper.process\(dt\)"):
        esper.frame()
    with pytest.raises(GameFrameworkError, match="is inf"):
        esper.frame(float("inf"))
    detach()
    esper.frame()
    assert game.frames == []


def test_a_copy_of_pyglets_detach_function_does_not_take_the_clock_along(pyglet):
    class Music:
        def __deepcopy__(self, memo):
            raise TypeError("it holds a device")

        def stream(self, dt): ...

    pyglet.clock.schedule((music := Music()).stream)
    detach = pyglet.attach(game := Game(), 0)
    copy.deepcopy(detach)
    pyglet.frame(0.125)
    assert len(game.frames) == 1
    pyglet.clock.unschedule(music.stream)
