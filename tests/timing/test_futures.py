"""`wait_future`, on real threads and real asyncio tasks, and `wait_for(..., when=)`."""

import asyncio
import gc
import weakref
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from threading import Event

import pytest

from gameframework import Fsm
from tests.support import BAD_TIMES, Boom, Hero, fail, refused

FRAMES = [1 / 64] * 100


def waiting(trace, future, hooks="", **options):
    async def body(fsm):
        try:
            trace.add(f"got {await fsm.wait_future(future, **options)}")
        except (Boom, TimeoutError) as error:
            trace.add(type(error).__name__)

    return trace.scripted("A", body, hooks)


@pytest.mark.parametrize(("work", "line"), [(lambda: 7, "got 7"), (fail(), "Boom")])
def test_a_threads_result_or_error_comes_in_the_next_update(trace, stage, work, line):
    gate = Event()
    with ThreadPoolExecutor() as pool:
        try:
            stage.run(waiting(trace, pool.submit(lambda: gate.wait() and work())))
            assert stage.update(*FRAMES) == []
        finally:
            gate.set()
    assert trace.take() == []
    assert stage.update(0.0) == [line, "A.end", "A.finally"]


@pytest.mark.parametrize(("work", "line"), [(lambda: 7, "got 7"), (fail(), "Boom")])
def test_a_tasks_result_or_error_comes_in_the_next_update(trace, stage, work, line):
    async def job(gate):
        await gate.wait()
        return work()

    async def main():
        gate = asyncio.Event()
        task = asyncio.create_task(job(gate))
        stage.run(waiting(trace, task))
        assert stage.update(*FRAMES) == []
        gate.set()
        while not task.done():
            await asyncio.sleep(0)
        return stage.update(0.0)

    assert asyncio.run(main()) == [line, "A.end", "A.finally"]


def test_a_future_that_is_done_already_still_takes_an_update(trace, stage):
    (future := Future()).set_result(7)
    stage.run(waiting(trace, future, "on_update"))
    assert stage.update(1) == ["A.update(1, 1)", "got 7", "A.end", "A.finally"]


def test_the_result_keeps_under_a_cover(trace, stage):
    B = trace.state("B", "")
    fsm = stage.run(waiting(trace, future := Future()), B)
    fsm.push_state(B)
    future.set_result(7)
    assert stage.update(*FRAMES) == []
    fsm.pop_state()
    assert stage.update(0.0) == ["got 7", "A.end", "A.finally"]


@pytest.mark.parametrize("cancel", [True, False])
@pytest.mark.parametrize("end", ["timeout", "stop", "destroy"])
def test_leaving_or_the_timeout_cancels_unless_told_not_to(trace, stage, end, cancel):
    fsm = stage.run(waiting(trace, future := Future(), timeout=1.0, cancel=cancel))
    if end == "timeout":
        assert stage.update(*FRAMES[:63]) == []
        assert stage.update(1 / 64) == ["TimeoutError", "A.end", "A.finally"]
    else:
        getattr(fsm, end)()
    assert future.cancelled() == cancel


def test_leaving_cancels_a_task(trace, stage):
    async def main():
        task = asyncio.create_task(asyncio.sleep(60))
        stage.run(waiting(trace, task)).stop()
        await asyncio.wait([task])
        return task.cancelled()

    assert asyncio.run(main())


@pytest.mark.parametrize("kind", ["thread", "task", "gather"])
def test_a_future_cancelled_elsewhere_raises_what_an_error_handler_can_take(trace, manager, kind):
    errors = []
    manager.error_handler = lambda fsm, error: errors.append(type(error))

    async def main():
        future = Future() if kind == "thread" else asyncio.create_task(asyncio.sleep(60))
        manager.spawn(
            Hero(), waiting(trace, asyncio.gather(future) if kind == "gather" else future)()
        )
        future.cancel()
        for _ in range(3):
            await asyncio.sleep(0)
        manager.update(0.1, 0.1)

    asyncio.run(main())
    assert errors == [CancelledError]


def test_a_machine_can_stop_after_the_loop_of_its_future_has_closed(trace, stage):
    async def main():
        return stage.run(waiting(trace, asyncio.wrap_future(Future()), "on_leave"))

    asyncio.run(main()).stop()
    assert trace.take() == ["A.finally", "A.leave(True)"]


def test_asyncio_still_reports_a_failure_that_the_script_never_got(trace, manager):
    reports = []

    async def main():
        loop = asyncio.get_running_loop()
        loop.set_exception_handler(lambda loop, report: reports.append(type(report["exception"])))
        futures = [loop.create_future()]
        futures[0].set_exception(Boom())
        manager.spawn(Hero(), trace.scripted("A", lambda fsm: fsm.wait_future(futures.pop()))())
        manager.shutdown()
        gc.collect()

    asyncio.run(main())
    assert reports == [Boom]


def test_a_task_with_no_running_loop_says_what_it_needs(trace, stage):
    work = asyncio.sleep(1)
    script = trace.scripted("A", lambda fsm: fsm.wait_future(asyncio.create_task(work)))
    with refused("To give wait_future an asyncio task, run the game inside asyncio's loop"):
        stage.run(script)
    work.close()


def test_a_future_that_runs_on_keeps_no_owner_alive(trace, no_collector):
    fsm = Fsm(Hero(), waiting(trace, future := Future(), cancel=False)())
    fsm.start()
    owner = weakref.ref(fsm.owner)
    fsm.destroy()
    assert owner() is None
    future.set_result(7)


def test_a_futures_error_keeps_no_owner_alive(trace, no_collector):
    futures = [Future()]
    futures[0].set_exception(Boom())

    async def body(fsm):
        hero = fsm.owner
        with suppress(Boom):
            hero.path = await fsm.wait_future(futures.pop())

    fsm = trace.started(trace.scripted("A", body))
    owner = weakref.ref(fsm.owner)
    fsm.update(1)
    fsm.destroy()
    assert owner() is None


def test_bad_input_is_refused_and_cancels_nothing(trace, stage):
    async def work(): ...

    coroutine, future = work(), Future()
    for thing in coroutine, work, 7, None:
        with refused("Give a future or a task"):
            stage.run(waiting(trace, thing)).destroy()
        stage._fsm.destroy()
    coroutine.close()
    for options in [*({"timeout": each} for each in BAD_TIMES), {"cancel": "no"}]:
        with refused(*options):
            stage.run(waiting(trace, future, **options))
        stage._fsm.destroy()
    with refused("works only in"):
        stage.run(trace.state("B")).wait_future(future)
    assert not future.cancelled()


def test_wait_for_takes_only_an_event_that_its_test_accepts(trace, stage):
    async def body(fsm):
        trace.add(f"got {await fsm.wait_for(int, when=lambda number: number > 5)}")

    fsm = stage.run(trace.scripted("A", body, ""))
    assert [fsm.send(each) for each in ("text", 3, 8)] == [False, False, True]
    assert trace.take() == ["got 8", "A.end", "A.finally"]


def test_an_error_in_that_test_is_raised_in_the_script(trace, stage):
    async def body(fsm):
        with refused("when"):
            fsm.wait_for(int, when=lambda: True)
        with pytest.raises(Boom):
            await fsm.wait_for(int, when=fail())

    stage.run(trace.scripted("A", body, "")).send(3)
    assert trace.take() == ["A.end", "A.finally"]


def test_a_future_that_fails_with_stop_iteration_does_not_pass_for_a_result(trace, stage):
    (future := Future()).set_exception(StopIteration())
    stage.run(trace.scripted("A", lambda fsm: fsm.wait_future(future), ""))
    with pytest.raises(RuntimeError, match="StopIteration"):
        stage.update(1.0)
    assert trace.take() == ["A.finally"]


def test_a_script_that_waits_again_and_again_adds_one_callback(trace, stage):
    class Counted(Future):
        __hash__ = None

        def add_done_callback(self, callback):
            trace.add("callback")
            super().add_done_callback(callback)

    async def body(fsm):
        while not future.done():
            with suppress(TimeoutError):
                await fsm.wait_future(future, timeout=20, cancel=False)

    future = Counted()
    stage.make(trace.scripted("A", body, "")).start()
    assert stage.update(*[1.0] * 90) == ["A.run", "callback"]
    future.set_result(None)
    assert stage.update(1.0) == ["A.end", "A.finally"]
