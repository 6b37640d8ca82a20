"""Plain machines."""

import gc
import math
import tracemalloc

from gameframework import FsmManager

from .actors import (
    Actor,
    HandIdle,
    HandMachine,
    HandRun,
    HandWalk,
    Idle,
    Run,
    Walk,
    did_the_same,
    hand_written,
    managed,
)
from .harness import DT, MACHINES, Race, row

MEMORY_LIMIT = 750


def bare_loop(machines):
    pairs = [(fsm, fsm.current_state) for fsm in machines]

    def frame(dt=DT):
        for fsm, state in pairs:
            state.on_update(fsm, dt, dt)

    return frame


def change_there_and_back(machines, there=Walk, back=Idle):
    def work():
        for machine in machines:
            machine.change_state(there)
            machine.change_state(back)

    return work


def each_side_ran_half(machines):
    """Both sides moved the actors, but only ours made time in state grow."""
    return all(
        math.isclose(fsm.owner.x, 2 * fsm.current_state_time) and fsm.owner.x for fsm in machines
    )


@row("Frame of plain machines", "a bare loop calling `on_update`", 1.3)
def frame():
    manager, machines = managed()
    return Race(
        lambda: manager.update(DT),
        bare_loop(machines),
        lambda: each_side_ran_half(machines),
        rounds=301,
    )


@row("A bare loop that also keeps time in state", "a bare loop calling `on_update`")
def bare_loop_with_time():
    machines = hand_written()
    pairs = [(machine, machine.state) for machine in machines]

    def with_time(dt=DT):
        for machine, state in pairs:
            machine.time += dt
            state.on_update(machine, dt, dt)

    def without(dt=DT):
        for machine, state in pairs:
            state.on_update(machine, dt, dt)

    def check():
        return all(math.isclose(each.owner.x, 2 * each.time) for each in machines)

    return Race(with_time, without, check, rounds=301)


@row("`change_state`", "a plain class that guards nothing", 2.4)
def change_state():
    _, ours = managed()
    theirs = hand_written()
    # Code of its own for each side, for the reason given in `unshared`.

    def baseline():
        for machine in theirs:
            machine.change_state(HandWalk)
            machine.change_state(HandIdle)

    return Race(
        change_there_and_back(ours), baseline, lambda: did_the_same(ours, theirs), 2 * MACHINES
    )


def spawn_race(spawn_all):
    actors = [Actor() for _ in range(MACHINES)]
    kept = []

    def ours():
        kept.append(FsmManager())
        spawn_all(kept[0], actors)

    def baseline():
        filed = {}
        kept.append(filed)
        for number, actor in enumerate(actors):
            filed[number] = HandMachine(actor, HandIdle(), HandWalk(), HandRun())

    def clear(_):
        kept.clear()
        gc.collect()

    rounds = 41
    return Race(
        ours,
        baseline,
        lambda: all(actor.entered == 2 * rounds for actor in actors),
        before_each=clear,
        rounds=rounds,
    )


@row("`spawn` from instances", "making that class and filing it in a dict", 1.5)
def spawn():
    def spawn_all(manager, actors):
        for actor in actors:
            manager.spawn(actor, Idle(), Walk(), Run())

    return spawn_race(spawn_all)


def bytes_per_machine():
    """All that a running machine allocates: itself, its three states and its manager's entries."""
    actors = [Actor() for _ in range(MACHINES)]
    manager = FsmManager()
    gc.collect()
    tracemalloc.start()
    for actor in actors:
        manager.spawn(actor, Idle(), Walk(), Run())
    manager.update(DT)
    allocated, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return allocated / manager.count - (0.0).__sizeof__()  # the actor's own x is not ours
