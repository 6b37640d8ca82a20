"""Nobody can tell that hosted machines sleep: lone ones, updated every frame, do the same."""

import pytest

from .games import FEATURES, assert_same, play

MIXES = {
    "every feature": (FEATURES, range(70)),
    "sleepers alone": (FEATURES - {"updates", "guards", "fades", "requests"}, range(100, 150)),
    "timers and errors": ({"timers", "errors", "hours", "population"}, range(200, 230)),
}


@pytest.mark.parametrize("mix", MIXES)
def test_hosted_machines_have_the_trace_of_machines_updated_by_hand(mix):
    features, seeds = MIXES[mix]
    for seed in seeds:
        hosted, by_hand = (play(seed, hosted=each, features=features) for each in (True, False))
        assert_same(hosted, by_hand, seed)
