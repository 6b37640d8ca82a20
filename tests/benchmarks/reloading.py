"""What watching files costs a frame, and how the cost of a reload grows."""

import gc
import math
import os
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from gameframework import FsmManager, GameFramework
from gameframework.reloading import HotReload, reload
from tests.reloading.project import project_in

from .actors import did_the_same, managed
from .harness import DT, MACHINES, Race, row

FILES, CROWD, FRAMES = 100, 1_000, 60

ENEMY = """
    class Idle(FsmState):
        def __init__(self):
            self.speed = 1
        def on_update(self, fsm, dt, real_dt):
            fsm.owner.x += self.speed * dt
    class Walk(Idle): ...
    class Run(Idle): ...
    GUARD = Blueprint(Idle, Walk, Run)
    GUARD.add_transition(Idle, Walk, after=1e6)
"""


def new_project(stack):
    return stack.enter_context(project_in(Path(stack.enter_context(TemporaryDirectory()))))


@row("Frame of 1,000 machines while `HotReload` watches 100 files", "its manager's alone", 1.05)
def watching():
    stack, rounds = ExitStack(), 41
    project = new_project(stack)
    for number in range(FILES):
        module = project.load(ENEMY, f"enemy_{number}")
        os.utime(module.__file__, (0, 0))  # a file that has just been saved is read as well
    game = stack.enter_context(GameFramework())
    watcher = game.add_module(HotReload())
    manager, machines = managed(count=CROWD, manager=game.get_module(FsmManager))

    def second_of(host):  # whole seconds, as most frames look at no file
        return lambda: [host.update(DT) for _ in range(FRAMES)]

    def check():
        with stack:
            seconds = 2 * rounds * FRAMES * DT
            has_run = all(math.isclose(fsm.owner.x, seconds) for fsm in machines)
            return has_run and len(watcher._files) >= FILES

    return Race(second_of(game), second_of(manager), check, FRAMES, rounds=rounds, takes_best=True)


def reloads(units, baseline_units, populate):
    """Race a reload of the machines that `populate(blueprint, manager, units)` makes."""
    stack, outcomes = ExitStack(), []
    project = new_project(stack)
    enemy, manager = project.load(ENEMY), FsmManager()
    machines, speeds = [], [1]

    def verify():
        outcomes.extend(fsm.current_state.speed == speeds[-1] for fsm in machines)

    def before_each(count):
        verify()
        for fsm in list(manager):
            fsm.destroy()
        machines[:] = populate(enemy.GUARD, manager, count)
        speeds.append(speeds[-1] + 1)
        project.edit(f"speed = {speeds[-2]}", f"speed = {speeds[-1]}")
        gc.collect()

    def check():
        with stack:
            verify()
            return all(outcomes)

    def work():
        reload(enemy)

    return Race(work, work, check, units, baseline_units, before_each, rounds=7, takes_best=True)


@row("Reload, for each of 10,000 machines", "the same with 1,000 machines", 1.5)
def growth():
    return reloads(MACHINES, CROWD, lambda guard, manager, count: managed(guard, count, manager)[1])


@row("Reload of 1,000 machines among 10,000 others", "the same with no others")
def bystanders():
    has_others = False

    def populate(guard, manager, count):
        nonlocal has_others
        has_others = not has_others  # the sides take turns, and ours is first
        managed(count=MACHINES if has_others else 0, manager=manager)
        return managed(guard, count, manager)[1]

    return reloads(CROWD, CROWD, populate)


@row("Frame after a reload", "the same code, never reloaded", 1.1)
def frame_afterwards():
    stack = ExitStack()
    project = new_project(stack)
    modules = [project.load(ENEMY, name) for name in ("enemy", "twin")]
    managers, crowds = (FsmManager(), FsmManager()), ([], [])
    for _ in range(CROWD):  # in turns, so that neither crowd gets the better part of the heap
        for module, manager, crowd in zip(modules, managers, crowds, strict=True):
            crowd += managed(module.GUARD, 1, manager)[1]
    project.reload("1e6", "2e6")

    def check():
        with stack:
            return did_the_same(*crowds)

    ours, baseline = managers
    return Race(lambda: ours.update(DT), lambda: baseline.update(DT), check, CROWD, rounds=301)
