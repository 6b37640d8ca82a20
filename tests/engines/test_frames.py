"""The two loops. They read real time, so the bounds here hold on a machine of any speed."""

import asyncio
import gc
import time
import weakref

import pytest

from gameframework import engines
from tests.engines.support import Game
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


def test_a_shutdown_in_the_body_ends_the_loop_and_lets_go(loop):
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
