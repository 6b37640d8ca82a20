"""Nobody can tell that managed machines sleep: lone ones, updated every frame, do the same."""

import pytest

from .games import FEATURES, assert_same, play

MIXES = {
    "every feature": (FEATURES, range(70)),
    "sleepers alone": (FEATURES - {"updates", "guards", "fades", "requests"}, range(100, 150)),
    "game time": ({"timers", "countdowns", "cues", "carried time", "nesting", "pace"}, range(30)),
    "deciding first": (
        {"timers", "transitions first", "updates", "nesting", "junctions", "posts", "events"}
        | {"actions", "game hooks", "stack"},
        range(300, 330),
    ),
    "timers and errors": ({"timers", "errors", "hours", "population"}, range(200, 230)),
}


@pytest.mark.parametrize("mix", MIXES)
def test_managed_machines_have_the_trace_of_machines_updated_by_hand(mix):
    features, seeds = MIXES[mix]
    for seed in seeds:
        managed, by_hand = (play(seed, managed=each, features=features) for each in (True, False))
        assert_same(managed, by_hand, seed)
