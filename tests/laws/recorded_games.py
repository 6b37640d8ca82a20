"""Plays random games on whichever package is importable, and pickles the traces.

Usage: python recorded_games.py FIRST_SEED COUNT OUTPUT [SAVES]

`tests` may be ours or the release's own. With SAVES, an earlier OUTPUT, machines are loaded from
what that run saved.
"""

import io
import json
import pickle
import sys
from collections import Counter, deque

from gameframework import Fsm, FsmManager
from gameframework.saving import SnapshotError, restore, snapshot
from tests.laws import games, test_saving

try:
    from tests.laws.fault_injection import FEATURES, FaultyWorld

    MANAGED = "managed"
except ModuleNotFoundError:  # the release's names
    from tests.laws.mischief import FEATURES
    from tests.laws.mischief import Riot as FaultyWorld

    MANAGED = "hosted"

HOSTS = FsmManager, games.ByHand


def play_plain(seed, saves):
    return games.play(seed, **{MANAGED: seed % 2 == 0})


def play_with_faults(seed, saves):
    # The manual leaves open what a frame that is run from a hook does to that hook's machine.
    features = FEATURES - {"frames from hooks"}
    if seed % 2:
        features -= {"host's observers", "host's hooks"}
    world = FaultyWorld(seed, HOSTS[seed % 2](), features)
    for _ in range(100):
        world.step()
        world.check()
    world.finish()
    world.is_over = True
    return list(world.trace)


def play_from_snapshots(seed, saves):
    def move(pawn):
        fsm = Fsm(pawn, pawn.plan.blueprint)
        restore(fsm, json.loads(saves.exchange(lambda: json.dumps(snapshot(pawn.fsm)))))
        return fsm

    features = games.FEATURES - {"edits"}
    return test_saving.play(seed, HOSTS[seed % 2], features, move, Counter(), steps=15)


def play_from_pickles(seed, saves):
    def move(pawn):
        staying = [pawn, pawn.plan.blueprint, *pawn.plan.states]
        places = {id(each): at for at, each in enumerate(staying)}

        class Pickler(pickle.Pickler):
            def persistent_id(self, value):
                return places.get(id(value))

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, at):
                return staying[at]

        def dump():
            Pickler(file := io.BytesIO()).dump(pawn.fsm)
            return file.getvalue()

        return Unpickler(io.BytesIO(saves.exchange(dump))).load()

    return test_saving.play(seed, HOSTS[seed % 2], games.FEATURES, move, Counter(), steps=15)


class Saves:
    """Hands out another run's saves, in order, in place of this run's own."""

    def __init__(self, given):
        self.given, self.made = deque(given), []

    def exchange(self, save):
        self.made.append(save())
        return self.given.popleft() if self.given else self.made[-1]


def main(first, count, output, earlier=None):
    given, results = {}, {}
    if earlier:
        with open(earlier, "rb") as file:
            given = pickle.load(file)
    for play in play_plain, play_with_faults, play_from_snapshots, play_from_pickles:
        for seed in range(int(first), int(first) + int(count)):
            key = play.__name__, seed
            saves = Saves(given[key][1] if given else ())
            try:
                trace = play(seed, saves)
            except (AssertionError, SnapshotError) as error:
                trace = [("failed", str(error))]
            results[key] = list(map(repr, trace)), saves.made
    with open(output, "wb") as file:
        pickle.dump(results, file)


if __name__ == "__main__":
    main(*sys.argv[1:])
