"""Hypothesis plays random games, and sets traps in their hooks. Every law must hold throughout.

For a long run, which prints its count of steps:
`LAW_GAMES=2000 LAW_SEED=1 pytest -s tests/laws/test_random_calls.py`.
"""

import gc
import os
from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from gameframework import FsmManager

from .fault_injection import ACTIONS_BY_NAME, FEATURES, HOOKS, FaultyWorld
from .games import ByHand, assert_same
from .test_saving import WAYS, move

GAMES, SEED = int(os.environ.get("LAW_GAMES", "12")), int(os.environ.get("LAW_SEED", "0"))
ACTION_NAMES = st.sampled_from(sorted(ACTIONS_BY_NAME))


class Managed(RuleBasedStateMachine):
    """One game in a manager. A subclass plays it twice, and the traces must agree."""

    hosts = (FsmManager,)
    features = FEATURES

    def __init__(self, tally):
        super().__init__()
        self.tally, self.worlds = tally, []

    @initialize(number=st.integers(0, 2**32))
    def begin(self, number):
        gc.disable()
        self.number = number
        self.worlds = [FaultyWorld(number, host(), self.features) for host in self.hosts]

    def take_step(self, act):
        self.tally["steps"] += 1
        for world in self.worlds:
            act(world)
            world.check()

    def find_action(self, name):
        action = ACTIONS_BY_NAME[name]
        return action.act if action.feature in {None, *self.worlds[0].features} else None

    @rule(dt=st.sampled_from([0.0, 1 / 60, 0.1, 0.25, 1.0]))
    def run_a_frame(self, dt):
        self.take_step(lambda world: world.frame(dt))

    @rule(action=ACTION_NAMES)
    def call_from_outside(self, action):
        self.take_step(lambda world: world.call(self.find_action(action)))

    @rule(hook=st.sampled_from(HOOKS), action=ACTION_NAMES)
    def call_from_a_hook(self, hook, action):
        for world in self.worlds:
            world.traps.setdefault(hook, []).append(self.find_action(action))
        self.take_step(FaultyWorld.step)

    @rule(steps=st.sampled_from([1, 10, 30]))
    def play_on(self, steps):
        for _ in range(steps):
            self.take_step(FaultyWorld.step)

    @invariant()
    def the_frame_after_an_error_works(self):
        if self.worlds[0].has_failed:
            self.take_step(FaultyWorld.calm_frame)

    @invariant()
    def the_traces_agree(self):
        for other in self.worlds[1:]:
            assert_same(self.worlds[0].trace, other.trace, self.number)
        for world in self.worlds:
            del world.trace[:-40]

    def teardown(self):
        try:
            for world in self.worlds:
                assert world.count_survivors() == 0
        finally:
            for world in self.worlds:
                world.is_over = True
            gc.enable()


class ManagedAndAlone(Managed):
    hosts = FsmManager, ByHand
    features = FEATURES - {"host's observers", "host's hooks", "frames from hooks"}


class RestoredAndNeverSaved(Managed):
    hosts = ByHand, ByHand
    # A save holds no code, and a move would leave these behind or restart them.
    features = ManagedAndAlone.features - {"callbacks", "observers", "restarts", "handles", "edits"}

    @rule(way=st.sampled_from(WAYS))
    def move_every_machine(self, way):
        for pawn in self.worlds[0].pawns:
            if not pawn.fsm.is_destroyed:
                move(pawn, way, self.tally)
        self.take_step(FaultyWorld.step)


@pytest.mark.parametrize("machine", [Managed, ManagedAndAlone, RestoredAndNeverSaved])
def test_the_laws_hold_whatever_the_hooks_do(machine):
    tally = Counter()
    run_state_machine_as_test(
        seed(SEED)(lambda: machine(tally)),
        settings=settings(
            max_examples=GAMES,
            stateful_step_count=50,
            deadline=None,
            database=None,
            phases=[Phase.generate, Phase.shrink],
            suppress_health_check=list(HealthCheck),
        ),
    )
    print(machine.__name__, dict(tally))
    assert tally["steps"] > GAMES
