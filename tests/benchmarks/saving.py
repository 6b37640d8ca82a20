"""Checkpoints and snapshots of nested machines with timers and blackboards, against 0.1.0's."""

import base64
import io
import sys
import tempfile
from functools import cache, partial
from importlib import import_module, util
from pathlib import Path
from random import Random

import attrs
import numpy as np

import gameframework
from gameframework.batch import BatchState, FsmBatch
from gameframework.saving import checkpoint, restore, rewind, snapshot
from tests.release import extract, has_release

from .harness import Race, row, without_collector

ROWS, ROLLBACK = 1_000_000, 7
DT = 1 / 64  # exact in binary, so that both versions fire on the same frames


class Guard:
    pass


def make_blueprint(package):
    """`package` is `gameframework`, in either version."""

    class Patrol(package.FsmState):
        def on_enter(self, fsm):
            self.laps = getattr(self, "laps", 0) + 1

        def on_update(self, fsm, dt, real_dt):
            fsm.blackboard["x"] += dt

    class Rest(package.FsmState):
        pass

    class Combat(package.FsmState):
        pass

    class Aim(package.FsmState):
        pass

    class Fire(package.FsmState):
        def on_enter(self, fsm):
            fsm.blackboard["ammo"] -= 1

    class Reload(package.FsmState):
        def on_enter(self, fsm):
            fsm.blackboard["ammo"] = 6

    combat = package.Blueprint(Aim, Fire, Reload)
    combat.add_transition(Aim, Fire, after=0.25)
    combat.add_transition(Fire, Reload, when=lambda fsm: fsm.blackboard["ammo"] == 0)
    combat.add_transition(Fire, Aim, after=0.125)
    combat.add_transition(Reload, Aim, after=0.5)
    guard = package.Blueprint(Patrol, Combat, Rest)
    guard.nest(Combat, combat)
    guard.add_transition(Patrol, Combat, after=0.75)
    guard.add_transition(Combat, Rest, after=lambda fsm: fsm.blackboard["stamina"])
    guard.add_transition(Rest, Patrol, after=0.5)
    return guard


def make_crowd(package, count):
    """A manager whose machines are spread over all the states."""
    blueprint, manager, dice = make_blueprint(package), package.FsmManager(), Random(1)
    for frame in range(400):
        for _ in range(count // 200 if frame < 200 else 0):
            fsm = manager.spawn(Guard(), blueprint, start=False)
            board = fsm.blackboard
            board["x"], board["ammo"], board["stamina"] = 0.0, 6, dice.randint(8, 24) / 8
            board["route"] = [dice.randrange(99) for _ in range(3)]
            fsm.start()
        manager.update(DT)
    return manager


@cache
def release():
    """The package as it was released, with its `saving`, under another name."""
    with tempfile.TemporaryDirectory() as folder:
        extract(folder, "gameframework")
        spec = util.spec_from_file_location("released", Path(folder, "gameframework/__init__.py"))
        package = sys.modules[spec.name] = util.module_from_spec(spec)
        spec.loader.exec_module(package)
        import_module(".saving", spec.name)
    return package


def describe(manager):
    return [
        (
            fsm.current_state_time,
            [type(it).__name__ for it in fsm.active_states()],
            fsm.blackboard["x"],
        )
        for fsm in manager
    ]


def play(*managers):
    for manager in managers * ROLLBACK:
        manager.update(DT)


def snapshots(save, manager):
    return [save(fsm) for fsm in manager]


def restore_all(load, manager, saved):
    for fsm, data in zip(manager, saved, strict=True):
        load(fsm, data)


def race(count, keep, go_back, times_going_back):
    """Frames are played before each round, so that there is always something to undo."""
    ours, theirs = make_crowd(gameframework, count), make_crowd(release(), count)
    old_keep = partial(snapshots, release().saving.snapshot)
    old_go_back = partial(restore_all, release().saving.restore)
    start, kept, old_kept = describe(ours), keep(ours), old_keep(theirs)
    going_back = partial(go_back, ours, kept), partial(old_go_back, theirs, old_kept)

    def did_the_same():
        for each in going_back:
            each()
        return describe(ours) == describe(theirs) == start

    sides = going_back if times_going_back else (partial(keep, ours), partial(old_keep, theirs))
    return Race(*sides, did_the_same, count, before_each=lambda _: play(ours, theirs), rounds=21)


CHECKPOINTS = checkpoint, lambda manager, point: rewind(point)
SNAPSHOTS = partial(snapshots, snapshot), partial(restore_all, restore)

for size in (200, 2000) if has_release() else ():
    for call, ways, baseline, limit in [
        ("checkpoint", CHECKPOINTS, "snapshot", 0.25),
        ("rewind", CHECKPOINTS, "restore", 0.04),
        ("snapshot", SNAPSHOTS, "snapshot", 0.33),
        ("restore", SNAPSHOTS, "restore", 0.33),
    ]:
        row(f"`{call}` of {size:,} nested machines", f"0.1.0's `{baseline}` of each", limit)(
            partial(race, size, *ways, baseline == "restore")
        )


def snapshots_without_collector():
    both = race(2000, *SNAPSHOTS, times_going_back=False)
    ours, baseline = without_collector(both.ours), without_collector(both.baseline)
    return attrs.evolve(both, ours=ours, baseline=baseline)


def snapshots_as_literals():
    """The least that a snapshot can cost: its dicts and lists are made, and no machine is read."""
    both = race(2000, *SNAPSHOTS, times_going_back=False)
    literals = [eval(f"lambda: {data!r}") for data in both.ours()]

    def build():
        return [make() for make in literals]

    return attrs.evolve(both, ours=build, check=lambda: both.check() and build() == both.ours())


if has_release():
    row("Only making the dicts of those 2,000 snapshots", "0.1.0's `snapshot` of each")(
        snapshots_as_literals
    )
    row(
        "`snapshot` of 2,000 nested machines, with the collector off", "0.1.0's `snapshot` of each"
    )(snapshots_without_collector)


def rollback(takes_checkpoints):
    ours, plain = make_crowd(gameframework, 200), make_crowd(gameframework, 200)
    point, start = checkpoint(ours), checkpoint(plain)

    def roll_back():
        rewind(point)
        for _ in range(ROLLBACK):
            if takes_checkpoints:
                checkpoint(ours)
            ours.update(DT)

    def did_the_same():
        rewind(start)
        play(plain)
        return describe(ours) == describe(plain)

    return Race(roll_back, partial(play, plain), did_the_same, units=1)


for words, takes_checkpoints in ("", False), (", with a checkpoint before each", True):
    row(f"`rewind` and replay of seven frames of 200 nested machines{words}", "the frames alone")(
        partial(rollback, takes_checkpoints)
    )


@row("`snapshot` of 1,000,000 rows in a batch, per 1,000 rows", "`np.save`, then base64", 3.0)
def batch_snapshot():
    class Idle(BatchState): ...

    class Walk(BatchState): ...

    batch, loaded = (FsmBatch(Guard(), Idle(), Walk(), capacity=ROWS) for _ in range(2))
    batch.spawn(ROWS)
    for start in range(5):
        batch.change_state(np.arange(start, ROWS, 7), Walk)
        batch.update(DT)

    def save(array):
        np.save(file := io.BytesIO(), array)
        return base64.b64encode(file.getbuffer()).decode("ascii")

    def save_all(batch):
        return [save(each) for each in (batch.tags, batch.times, batch.targets)]

    def did_the_same():
        restore(loaded, snapshot(batch))
        return save_all(loaded) == save_all(batch)

    sides = partial(snapshot, batch), partial(save_all, batch)
    return Race(*sides, did_the_same, ROWS // 1000, rounds=21)
