"""Births and deaths, sleeping machines, and how the costs grow with the crowd."""

import gc
import random

from gameframework import Blueprint, FsmManager, FsmState

from .actors import Actor, Idle, Run, Walk, hand_written, managed
from .harness import DT, MACHINES, Race, row, without_collector

LARGE = 100_000
AT_SMALL = "the same per machine at 10,000"


@row("Frame in which 20 die and 20 are born", "a frame in which none does", 1.3)
def churn():
    manager, machines = managed()
    draw = random.Random(1)
    replaced = []
    is_deadly = False

    def frame(deadly):
        # One crowd serves both sides: births and deaths scatter any Python heap over time.
        nonlocal is_deadly
        is_deadly = deadly
        manager.update(DT)

    class Reaper(FsmState[Actor]):
        def on_update(self, fsm, dt, real_dt):
            if not is_deadly:
                return
            for _ in range(20):
                at = draw.randrange(MACHINES)
                machines[at].destroy()
                machines[at] = manager.spawn(Actor(), Idle(), Walk(), Run())
            replaced.append(20)

    manager.spawn(Actor(), Reaper())
    return Race(
        lambda: frame(deadly=True),
        lambda: frame(deadly=False),
        lambda: sum(replaced) == 20 * 101 and manager.count == MACHINES + 1,
    )


@row("Frame of 1,000 busy beside 99,000 that wait on a timer", "the 1,000 alone", 1.2)
def sleepers():
    class Wait(FsmState[Actor]):
        pass

    waiting = Blueprint[Actor](Wait, Walk)
    waiting.add_transition(Wait, Walk, after=60.0)
    crowded = FsmManager()
    _, busy = managed(count=1_000, manager=crowded)
    _, asleep = managed(waiting, 99_000, crowded)
    alone, others = managed(count=1_000)
    for manager in crowded, alone:
        manager.update(DT)

    def check():
        did_the_same = busy[0].owner.x == others[0].owner.x
        crowded.update(60.0)
        return did_the_same and all(fsm.is_in(Walk) for fsm in asleep)

    return Race(lambda: crowded.update(DT), lambda: alone.update(DT), check, 1_000, rounds=1001)


def scaling(work, *, is_populated, survivors, rounds=5):
    """Race `work(manager, machines, count)` on a large crowd against a small one."""
    worlds, counts = {}, []

    def prepare(count):
        worlds.clear()
        gc.collect()
        worlds[count] = managed(count=count if is_populated else 0)
        worlds[count][0].update(DT)

    def run(count):
        manager, machines = worlds[count]
        work(manager, machines, count)
        counts.append(manager.count == survivors * count)

    return Race(
        lambda: run(LARGE),
        lambda: run(MACHINES),
        lambda: all(counts),
        LARGE,
        MACHINES,
        before_each=prepare,
        rounds=rounds,
    )


def spawn_many(manager, _, count):
    managed(count=count, manager=manager)


@row("`spawn` at 100,000", AT_SMALL, 2.0)
def spawn_at_scale():
    return scaling(spawn_many, is_populated=False, survivors=1)


@row("`spawn` at 100,000, with the collector off", AT_SMALL)
def spawn_at_scale_without_collector():
    return scaling(without_collector(spawn_many), is_populated=False, survivors=1)


@row("The hand-written class, made 100,000 times", AT_SMALL)
def hand_written_at_scale():
    def work(manager, machines, count):
        machines += hand_written(count)

    return scaling(work, is_populated=False, survivors=0)


@row("Frame at 100,000", AT_SMALL, 2.0)
def frame_at_scale():
    (large, many), (small, few) = managed(count=LARGE), managed()

    def check():
        return many[-1].owner.x == few[-1].owner.x > 0

    return Race(
        lambda: large.update(DT), lambda: small.update(DT), check, LARGE, MACHINES, rounds=41
    )


@row("`destroy` at 100,000", AT_SMALL, 2.0)
def destroy_at_scale():
    def destroy_all(manager, machines, _):
        for fsm in machines:
            fsm.destroy()
        manager.update(DT)

    return scaling(destroy_all, is_populated=True, survivors=0)


@row("`shutdown` at 100,000", AT_SMALL, 2.0)
def shutdown_at_scale():
    return scaling(lambda manager, *_: manager.shutdown(), is_populated=True, survivors=0)
