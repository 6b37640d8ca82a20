"""Machines that move through a snapshot, a copy or a pickle at every step do as those that stay."""

import copy
import io
import json
import pickle
from collections import Counter

import pytest

from gameframework import Fsm, FsmManager
from gameframework.saving import SnapshotError, restore, snapshot

from .actions import Action
from .games import FEATURES, ByHand, World, assert_same


def change_with_argument(world, fsm, plan, state):
    fsm.change_state(state, (world.dice.randrange(9), 2.0))


def request_with_argument(world, fsm, plan, state):
    fsm.request_state(state, world.dice.randrange(9))


class WorldWithData(World):
    """Its states and blackboards keep data, and its trace has each machine's settings."""

    def __init__(self, *args):
        super().__init__(*args)
        self._actions += [
            Action(each, 2, None) for each in (change_with_argument, request_with_argument)
        ]
        self._weights += [2, 2]

    def meddle(self, pawn=None, fsm=None):
        if fsm is not None and fsm.is_running:
            state, board = fsm.current_state, fsm.blackboard
            state.hooks = getattr(state, "hooks", 0) + 1
            board["recent"] = (*board.get("recent", ())[-2:], fsm.current_state_name)
            self.record("data", state.hooks, board["recent"])
        super().meddle(pawn, fsm)

    def step(self):
        super().step()
        machines = [pawn.fsm for pawn in self.pawns if not pawn.fsm.is_destroyed]
        for fsm in machines:
            # A move forgets a previous state that an edit has removed.
            previous = None if "edits" in self.features else fsm.previous_state
            others = (getattr(each, "__name__", None) for each in (previous, fsm.pending_state))
            self.record("status", *others, fsm.fade_progress, fsm.fade_time, fsm.paused)
            machines += fsm.children


def through_json(pawn):
    data = json.loads(json.dumps(snapshot(pawn.fsm), allow_nan=False, sort_keys=True))
    fsm = Fsm(pawn, pawn.plan.blueprint)
    restore(fsm, data)
    return fsm


def onto_itself(pawn):
    restore(pawn.fsm, json.loads(json.dumps(snapshot(pawn.fsm))))
    return pawn.fsm


def through_deepcopy(pawn):
    return copy.deepcopy(pawn.fsm, {id(pawn): pawn})


def through_pickle(pawn):
    # The pawn stays, and a random plan's classes have no names that pickle could find.
    staying = {id(each): each for each in (pawn, pawn.plan.blueprint, *pawn.plan.states)}

    class Pickler(pickle.Pickler):
        def persistent_id(self, value):
            return id(value) if id(value) in staying else None

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, key):
            return staying[key]

    try:
        Pickler(file := io.BytesIO()).dump(pawn.fsm)
        return Unpickler(io.BytesIO(file.getvalue())).load()
    finally:
        staying.clear()  # only the collector frees the two classes


def move(pawn, way, tally):
    """Put another machine in the place of the pawn's, unless a script that is under way forbids."""
    old, host = pawn.fsm, pawn.world.host
    pawn.react = lambda *_: False  # the old machine's leaving is no part of the game
    try:
        pawn.fsm = way(pawn)
    except SnapshotError as error:
        if "is under way" not in str(error):
            raise
        tally["refused"] += 1
    else:
        tally["moved"] += 1
        if pawn.fsm is not old:
            old.destroy()
            if not isinstance(host, ByHand):
                host.adopt(pawn.fsm)
            elif old in host.machines:
                host.machines[host.machines.index(old)] = pawn.fsm
    finally:
        del pawn.react


def play(seed, host, features, way=None, tally=None, steps=40):
    world = WorldWithData(seed, host(), features)
    for _ in range(steps):
        for pawn in world.pawns if way else ():
            if not pawn.fsm.is_destroyed:
                move(pawn, way, tally)
        world.step()
    return world.finish()


def compare(way, host, seeds):
    features = FEATURES
    if way is through_json:
        features -= {"edits"}  # a snapshot holds none
    if host is FsmManager and way is not onto_itself:
        features -= {"scripts"}  # a machine that could not move would lose its place in the order
    tally = Counter()
    for seed in seeds:
        # A machine cannot move while its script is under way, so half of the games have none.
        used = features - {"scripts"} if seed % 2 else features
        assert_same(play(seed, host, used, way, tally), play(seed, host, used), seed)
    return tally


WAYS = [through_json, onto_itself, through_deepcopy, through_pickle]


@pytest.mark.parametrize("host", [ByHand, FsmManager])
@pytest.mark.parametrize("way", WAYS)
def test_machines_that_move_at_every_step_have_the_trace_of_those_that_stay(way, host):
    first = 100 * WAYS.index(way) + 50 * (host is ByHand)
    tally = compare(way, host, range(first, first + 12))
    assert tally["moved"] > 3 * tally["refused"]
