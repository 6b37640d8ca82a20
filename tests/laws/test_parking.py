"""In games where little happens, machines that are left alone do as those woken in every frame.

For a long run: `CALM_GAMES=2000 CALM_SEED=100 pytest tests/laws/test_parking.py`.
"""

import os

import pytest

from gameframework import FsmManager
from tests.support import wake

from .games import ByHand, World, assert_same

COUNT, FIRST = int(os.environ.get("CALM_GAMES", "25")), int(os.environ.get("CALM_SEED", "0"))


class CalmWorld(World):
    yes_odds = 0.02

    def __init__(self, seed, host, is_disturbed):
        super().__init__(seed, host)
        self._outside_odds, self._inside_odds = 0.05, 0.003
        self._is_disturbed = is_disturbed

    def update(self, dt):
        if self.dice.random() < 0.02:
            self.host.stagger_updates = self.dice.random() < 0.5
        for pawn in self.pawns if self._is_disturbed else ():
            if not pawn.fsm.is_destroyed:
                wake(pawn.fsm)
        super().update(dt)


def play(seed, host, is_disturbed):
    world = CalmWorld(seed, host(), is_disturbed)
    for _ in range(250):
        world.step()
    return world.finish()


@pytest.mark.parametrize("host", [ByHand, FsmManager])
def test_machines_that_are_left_alone_have_the_trace_of_those_that_are_woken(host):
    for seed in range(FIRST, FIRST + COUNT):
        assert_same(play(seed, host, False), play(seed, host, True), seed)
