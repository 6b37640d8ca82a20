"""A game that keeps playing wrong inputs and rewinding ends exactly as one that never did.

For a long run: `REWOUND_GAMES=2000 REWOUND_SEED=2000 pytest tests/laws/test_rewinding.py`.
"""

import gc
import json
import os
from collections import Counter, deque
from functools import partial
from random import Random

import pytest

from gameframework import Blackboard, Fsm, FsmManager, FsmState, GameFramework, ProcedureManager
from gameframework._runtime.tree import all_machines
from gameframework.saving import SnapshotError, checkpoint, rewind, snapshot

from .actions import Action
from .games import FEATURES, World, assert_same

COUNT, FIRST = int(os.environ.get("REWOUND_GAMES", "10")), int(os.environ.get("REWOUND_SEED", "0"))
MIXES = {
    "every feature": FEATURES,
    "no scripts": FEATURES - {"scripts"},
    "sleepers": FEATURES - {"scripts", "updates", "guards", "fades", "requests"},
    "whole games": FEATURES - {"scripts"} | {"whole game"},
    "paced crowds": {"timers", "pace", "population", "updates", "countdowns", "nesting"},
}


def change_with_shared_list(world, fsm, plan, state):
    world.dice.choice([fsm.change_state, fsm.request_state])(state, world.bag)


def stagger(world, fsm, plan, state):
    world.host.stagger_updates = world.dice.random() < 0.8


def observe(world, fsm, plan, state):
    source = world.dice.choice([fsm, world.host])
    tag = len(world.trace)
    world.cancels.append(source.observe(lambda change: world.record("saw", tag, str(change))))


def stop_observing(world, fsm, plan, state):
    if world.cancels:
        world.cancels.pop(world.dice.randrange(len(world.cancels)))()


def call_on_leave(world, fsm, plan, state):
    fsm.call_on_leave(partial(world.record, "callback", len(world.trace)))


def join_squad(world, fsm, plan, state):
    fsm.blackboard.parent = world.dice.choice([world.squad, world.squad, None])


def scale_game(world, fsm, plan, state):
    world.game.time_scale = world.dice.choice([0.0, 0.3, 1.0, 1.0, 2.0])
    world.host.ignores_time_scale = world.dice.random() < 0.3


def switch_procedure(world, fsm, plan, state):
    world.game.get_module(ProcedureManager).fsm.change_state(world.dice.choice([Menu, Level]))


MORE = change_with_shared_list, stagger, observe, stop_observing, call_on_leave, join_squad
OF_GAMES = scale_game, switch_procedure


class Menu(FsmState):
    def __init__(self, world):
        self.world, self.frames = world, 0

    def on_update(self, fsm, dt, real_dt):
        self.frames += 1
        self.world.record(type(self).__name__, self.frames, fsm.current_state_time)


class Level(Menu): ...


class Host(FsmManager):
    def on_checkpoint(self):
        world = self.world
        # Values, which the checkpoint winds back by itself. The trace is too long for that.
        return (
            partial(list, world.trace.copy()),
            world.dice,
            world.pawns,
            world.cancels,
            world.futures,
            world.squad,
        )

    def on_rewind(self, data):
        self.world.trace = data[0]()


class SharingWorld(World):
    """Its states and blackboards share values, and its trace shows all that a snapshot would."""

    known_features = FEATURES | {"whole game"}
    known_actions = (
        *World.known_actions,
        *(Action(act, 1.5, None) for act in MORE),
        *(Action(act, 1.5, "whole game") for act in OF_GAMES),
    )

    def __init__(self, seed, features):
        self.cancels, self.squad, self.bag = [], Blackboard(), []
        self.squad["bag"] = self.bag
        host = Host()
        host.world, host.stagger_updates = self, seed % 2 == 0
        self.game, self.subject = GameFramework(), host
        if "whole game" in features:
            self.subject = self.game
            self.game.add_module(host)
            procedures = self.game.get_module(ProcedureManager)
            procedures.initialize(Menu(self), Level(self))
            procedures.start_procedure()
        super().__init__(seed, host, features)

    def update(self, dt):
        self.subject.update(dt, 0.02)

    def record(self, *line):
        self.trace.append(repr(line))  # now, as a list in it may change

    def meddle(self, pawn=None, fsm=None):
        if fsm is not None and fsm.is_running:
            state, board = fsm.current_state, fsm.blackboard
            state.recent = getattr(state, "recent", deque(maxlen=2))
            state.recent.append(self.dice.randrange(9))
            board["hooks"] = board.get("hooks", 0) + 1
            if "bag" in board:
                board["bag"][:] = [*board["bag"][-1:], board["hooks"]]
            self.record("data", state.recent, board["hooks"], self.bag)
        super().meddle(pawn, fsm)

    def step(self):
        super().step()
        self.record("names", [fsm.name for fsm in self.host])
        if self.dice.random() < 0.1:  # not always, as it wakes every machine
            self.record_times()
            for fsm in self.host:
                try:
                    self.record(json.dumps(snapshot(fsm)))
                except SnapshotError as error:
                    self.record(str(error))


def runtime_objects(manager):
    """What each of the runtime's objects refers to, as the collector sees it."""
    packages = "_runtime", "_features", "_hosting", "_fsm", "_blackboard"
    found, waiting = {}, [manager._fsm_scheduler]
    for each in waiting:
        module = type(each).__module__.removeprefix("gameframework.")
        is_ours = module.startswith(packages) or type(each).__name__ == "Firing"
        if isinstance(each, Fsm) and each.is_destroyed:
            continue
        if (is_ours or type(each) in (list, tuple, dict, set, deque)) and id(each) not in found:
            parts = gc.get_referents(each)
            found[id(each)] = each, parts
            waiting += parts
    return found


def assert_same_objects(got, expected, seed):
    for key, (each, parts) in expected.items():
        assert set(map(id, got[key][1])) == set(map(id, parts)), (seed, each)


def machines_of(manager):
    return {each for root in manager for each in all_machines(root)}


def try_checkpoint(world, tally):
    try:
        point = checkpoint(world.subject)
    except SnapshotError as error:
        if "is under way" not in str(error):
            raise
        tally["refused"] += 1
        return None
    return point, runtime_objects(world.host)


def play_with_rewinds(seed, features, steps, tally):
    world, chance = SharingWorld(seed, features), Random(seed)
    points, step = {}, 0  # by step: all are of the true game, so it may jump back or ahead
    while step < steps:
        if chance.random() < 0.4 and (point := try_checkpoint(world, tally)):
            points[step] = point
        if points and chance.random() < 0.15:
            world.dice.seed(chance.random())
            for _ in range(chance.choice([0, 1, 3, 20])):
                world.step()
            before, present = machines_of(world.host), step
            step = chance.choice(sorted(points)[-4:])
            rewind(points[step][0])
            assert_same_objects(runtime_objects(world.host), points[step][1], seed)
            after = machines_of(world.host)
            assert all(fsm.is_destroyed for fsm in before - after)
            tally.update(
                rewound=1,
                ahead=step > present,
                revived=len(after - before),
                discarded=len(before - after),
            )
            if chance.random() < 0.8:
                continue
        world.step()
        step += 1
    return world.finish()


def play_straight(seed, features, steps):
    world = SharingWorld(seed, features)
    for _ in range(steps):
        world.step()
    return world.finish()


@pytest.mark.parametrize("mix", MIXES)
def test_a_game_that_rewinds_has_the_trace_of_one_played_straight(mix):
    first, tally = FIRST + 10_000 * list(MIXES).index(mix), Counter()
    for seed in range(first, first + COUNT):
        got = play_with_rewinds(seed, MIXES[mix], 60, tally)
        assert_same(got, play_straight(seed, MIXES[mix], 60), seed)  # as text, so to the last bit
    assert tally["rewound"] > 3 * COUNT
    assert min(tally["ahead"], tally["revived"], tally["discarded"]) > 0
