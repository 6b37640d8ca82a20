"""The two loops. They read real time, so the bounds here hold on a machine of any speed."""

import asyncio
import gc
import time
import weakref

import pytest

from gameframework import GameFrameworkError, engines
from gameframework.engines._timing import Pacer
from tests.engines.support import Game
from tests.programs import run_python
from tests.requirements import need_module


@pytest.fixture(params=["pygame", "asyncio"])
def loop(request):
    """Open an engine's `frames`, as an iterator of what it yields."""
    if request.param == "pygame":
        need_module("pygame")
        yield engines.pygame.frames
        return

    with asyncio.Runner() as runner:

        def frames(*args, **kwargs):
            source = engines.asyncio.frames(*args, **kwargs)

            async def one_frame():
                return await anext(source, None)

            return iter(lambda: runner.run(one_frame()), None)

        yield frames


def test_frames_are_paced_and_in_seconds(loop, game):
    start, frames = time.perf_counter(), loop(game, 50, max_delta=None)
    yielded = [next(frames) for _ in range(5)]
    assert game.frames == [(dt, dt) for dt in yielded]
    assert 0.07 < sum(yielded) <= time.perf_counter() - start


def test_time_passes_in_frames_shorter_than_a_millisecond(loop, game):
    frames = loop(game, 0)
    assert min(next(frames) for _ in range(200)) > 0


def test_a_stall_is_capped_and_real_dt_keeps_it(loop, game):
    frames = loop(game)
    next(frames)
    time.sleep(0.3)
    assert next(frames) == game.frames[1][0] == 0.25
    assert game.frames[1][1] >= 0.3


def test_the_body_does_not_run_after_a_hook_shuts_down(loop, game):
    game.each_frame = lambda: len(game.frames) == 3 and game.shutdown()
    assert (len(list(loop(game, 0))), len(game.frames)) == (2, 3)


def test_a_shutdown_in_the_body_ends_the_loop_and_releases_the_game(loop):
    game = Game()
    frames, watch = loop(engines.FixedStep(game), 0), weakref.ref(game)
    next(frames)
    game.shutdown()
    del game
    assert list(frames) == []
    gc.collect()
    assert watch() is None


def test_leaving_the_loop_leaves_the_game_ready_for_another(loop, game):
    for _ in range(2):
        for _ in loop(game, 0):
            break
    assert (len(game.frames), game.is_shut_down) == (2, False)


def test_a_hooks_error_leaves_the_loop(loop, game):
    game.each_frame = lambda: 1 / 0
    with pytest.raises(ZeroDivisionError):
        next(loop(game))


def test_other_tasks_run_before_every_asyncio_frame_even_with_no_limit(game):
    order = []

    async def neighbour():
        while len(order) < 4:
            order.append("task")
            await asyncio.sleep(0)
        game.shutdown()

    async def main():
        task = asyncio.create_task(neighbour())
        async for _ in engines.asyncio.frames(game, 0):
            order.append("frame")
        await task

    asyncio.run(main())
    assert order == ["task", "frame", "task", "frame"]


@pytest.mark.parametrize("fps", [144, 1500])
def test_frames_come_no_faster_than_asked(loop, game, fps):
    frames = loop(game, fps, max_delta=None)
    assert sum(next(frames) for _ in range(30)) > 29.5 / fps


def test_oversleeping_does_not_lower_the_rate_and_a_stall_brings_no_burst():
    pacer, now = Pacer(1 / 144, 0.0), 0.0
    for _ in range(144):
        now += pacer.advance(now) + 0.002
    assert now == pytest.approx(1.002)
    assert [pacer.advance(5.0), pacer.advance(5.0)] == [0, pytest.approx(1 / 144)]


def test_a_frame_reads_input_then_updates_then_draws(loop, game):
    order = []
    game.each_frame = lambda: order.append("update")
    frames = loop(game, 0, read_input=lambda: order.append("input"))
    for _ in range(2):
        next(frames)
        order.append("draw")
    assert order == ["input", "update", "draw"] * 2


def test_a_shutdown_while_reading_input_ends_the_loop_before_the_update(loop, game):
    assert (list(loop(game, 0, read_input=game.shutdown)), game.frames) == ([], [])


@pytest.mark.parametrize("read_input", ["keys", lambda event: None, asyncio.Event().wait])
def test_input_is_read_by_a_plain_function_of_no_arguments(loop, game, read_input):
    with pytest.raises(GameFrameworkError, match=r"read_input .* Give a plain function"):
        loop(game, read_input=read_input)


KEY_PRESS = """
import pygame
from gameframework import Blueprint, Fsm, engines, make_state

Idle, Jump = make_state("Idle"), make_state("Jump")
plan = Blueprint(Idle, Jump)
plan.add_transition(Idle, Jump, when=lambda fsm: pygame.K_SPACE in fsm.owner)
hero = Fsm(set(), plan)
hero.start()

def read_input():
    hero.owner.update(event.key for event in pygame.event.get(pygame.KEYDOWN))

pygame.display.init()
for _ in zip(range(2), engines.pygame.frames(hero, read_input=read_input)):
    print(hero.current_state_name)
    pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_SPACE))
"""


def test_a_pygame_key_shows_in_the_next_picture():
    assert run_python("-c", KEY_PRESS, needs=["pygame"]).split() == ["Idle", "Jump"]


def test_pygames_ticks_run_in_a_game_that_does_not_call_init():
    program = """
import time, pygame
from gameframework import GameFramework, engines
next(engines.pygame.frames(GameFramework()))
time.sleep(0.01)
print(pygame.time.get_ticks() > 0)
"""
    assert run_python("-c", program, needs=["pygame"]).split()[-1] == "True"
