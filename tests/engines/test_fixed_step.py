import math
import random

import pytest

from gameframework import Fsm, FsmManager, GameFrameworkError, make_state
from gameframework.engines import FixedStep


@pytest.mark.parametrize("rate", [30, 50, 60, 144])
def test_frames_of_one_step_give_exactly_one_step_each(game, rate):
    fixed = FixedStep(game, 1 / rate)
    for frame in range(1, 5001):
        fixed.update(1 / rate)
        assert (len(game.frames), fixed.alpha) == (frame, 0)
    assert set(game.frames) == {(1 / rate, 1 / rate)}


def test_the_games_cap_applies_to_each_step_and_not_to_the_frame(game):
    game.max_delta = 0.125
    FixedStep(game, 0.25).update(0.5)
    assert game.frames == [(0.125, 0.25), (0.125, 0.25)]


def test_rounding_does_not_delay_a_step(game):
    fixed = FixedStep(game, 1.0)
    for _ in range(10):
        fixed.update(0.1)
    assert (game.frames, fixed.alpha) == ([(1.0, 1.0)], 0)


def test_what_is_left_over_carries_on_and_shows_in_alpha(game):
    fixed, seen = FixedStep(game, 0.5), []
    for dt in 0.125, 0, 0.5, 1.125:
        fixed.update(dt)
        seen.append((len(game.frames), fixed.alpha))
    assert seen == [(0, 0.25), (0, 0.25), (1, 0.25), (3, 0.5)]


def test_uneven_frames_lose_no_time(game):
    fixed, dice = FixedStep(game), random.Random(1)
    deltas = [dice.uniform(0, 0.05) for _ in range(2000)]
    for dt in deltas:
        fixed.update(dt)
        assert 0 <= fixed.alpha < 1
    assert set(game.frames) == {(1 / 60, 1 / 60)}
    assert (len(game.frames) + fixed.alpha) / 60 == pytest.approx(sum(deltas))


def test_steps_over_the_limit_are_dropped_and_show_in_real_dt(game):
    fixed = FixedStep(game, 0.5, max_steps=2)
    fixed.update(10.25)
    fixed.update(0.25)
    assert game.frames == [(0.5, 5.0), (0.5, 5.0), (0.5, 0.5)]


def test_real_time_is_shared_among_the_steps(game):
    fixed = FixedStep(game, 0.5)
    fixed.update(0.25, 2.0)
    fixed.update(0.75, 1.0)
    fixed.update(1.0, 0.0)
    assert game.frames == [(0.5, 1.5), (0.5, 1.5), (0.5, 0.0), (0.5, 0.0)]


def test_a_shutdown_ends_the_frames_steps():
    class Simulation:
        is_shut_down, steps = False, 0

        def update(self, dt, real_dt):
            self.steps += 1
            self.is_shut_down = self.steps == 2

    fixed = FixedStep(simulation := Simulation(), 1.0)
    fixed.update(5.0)
    assert (simulation.steps, fixed.is_shut_down) == (2, True)


@pytest.mark.parametrize("managed", [False, True])
def test_it_steps_a_machine_or_a_manager_until_that_ends(managed):
    fsm = Fsm("guard", make_state("Idle")())
    fsm.start()
    manager = FsmManager()
    fixed = FixedStep(manager.adopt(fsm).manager if managed else fsm, 0.5)
    fixed.update(1.25)
    assert (fsm.current_state_time, fixed.is_shut_down) == (1.0, False)
    (manager.shutdown if managed else fsm.destroy)()
    assert fixed.is_shut_down


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("step", value) for value in (0, -1, math.nan, math.inf, "1", None)),
        *(("max_steps", value) for value in (0, -1, 1.5, True, None)),
    ],
)
def test_a_bad_setting_is_refused_by_name(game, name, value):
    with pytest.raises(GameFrameworkError, match=f"FixedStep: {name} is"):
        FixedStep(game, **{name: value})


@pytest.mark.parametrize("deltas", [(-1,), (math.nan,), ("1",), (0.25, -1)])
def test_a_bad_delta_is_refused_before_anything_changes(game, deltas):
    fixed = FixedStep(game, 1.0)
    with pytest.raises(GameFrameworkError, match="dt"):
        fixed.update(*deltas)
    assert (game.frames, fixed.alpha) == ([], 0)
