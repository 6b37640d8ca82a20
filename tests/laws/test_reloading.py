"""Nobody can tell that an unchanged file was reloaded, at whichever steps of a game."""

from random import Random

import pytest

from gameframework import FsmManager
from gameframework.reloading import reload

from .games import ByHand, World
from .plan_files import plans_in


def play(seed, host, odds, make_plan):
    world, dice = World(seed, host, make_plan=make_plan), Random(seed)
    for _ in range(100):
        if dice.random() < odds:
            reload(*[plan.module for plan in world.plans])
        world.step()
    return world.finish()


@pytest.mark.parametrize(("host", "seeds"), [(FsmManager, range(20)), (ByHand, range(20, 30))])
def test_reloading_an_unchanged_file_changes_no_trace(host, seeds, tmp_path):
    with plans_in(tmp_path) as make_plan:
        for seed in seeds:
            got, expected = (play(seed, host(), odds, make_plan) for odds in (0.1, 0))
            assert got == expected, f"seed {seed}"
