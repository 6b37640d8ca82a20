"""Time in state is the correctly rounded sum of the deltas, wherever the machine runs."""

import copy
import json
import pickle
from fractions import Fraction
from random import Random

import pytest

from gameframework import Blueprint, Fsm, FsmManager, FsmState
from gameframework.saving import restore, snapshot
from tests.support import Hero


class Busy(FsmState):
    def on_update(self, fsm, dt, real_dt):
        pass


class Quiet(FsmState): ...


class Parent(FsmState): ...


class Cover(FsmState): ...


def nested(leaf):
    blueprint = Blueprint(Parent, Cover)
    blueprint.nest(Parent, Blueprint(leaf))
    return blueprint


def deltas(seed, count=200):
    dice = Random(seed)
    return [dice.choice([1 / 60, 1 / 144, 0.0, dice.random() / 30]) for _ in range(count)]


def exact(deltas, *scales):
    total = sum(map(Fraction, deltas))
    for scale in scales:
        total *= Fraction(scale)
    return float(total)


leaves = pytest.mark.parametrize("leaf", [Busy, Quiet])


@leaves
@pytest.mark.parametrize(("rate", "frames", "seconds"), [(60, 30, 0.5), (10, 10, 1), (144, 288, 2)])
def test_whole_frames_give_round_times(stage, leaf, rate, frames, seconds):
    fsm = stage.run(leaf)
    stage.update(*[1 / rate] * frames)
    assert fsm.current_state_time == seconds


@leaves
@pytest.mark.parametrize("scales", [(1, 1), (0.3, 1), (1, 1.7), (0.3, 1.7)])
def test_scales_multiply_the_exact_sum(stage, leaf, scales):
    fsm = stage.run(nested(leaf))
    (child,) = fsm.children
    fsm.time_scale, child.time_scale = scales
    frames = deltas(1)
    for count, dt in enumerate(frames, 1):
        stage.update(dt)
        assert fsm.current_state_time == exact(frames[:count], scales[0])
        assert child.current_state_time == exact(frames[:count], *scales)


@leaves
@pytest.mark.parametrize("age", [3600.1, 1e9, 1e300])
def test_the_age_of_the_game_takes_no_digit_away(stage, leaf, age):
    fsm = stage.run(leaf)
    stage.update(age)
    assert fsm.current_state_time == age
    fsm.change_state(leaf)
    stage.update(*deltas(2))
    assert fsm.current_state_time == exact(deltas(2))


@leaves
def test_a_cover_and_a_pause_leave_out_just_their_own_frames(stage, leaf):
    fsm = stage.run(nested(leaf))
    stage.update(*deltas(1))
    fsm.push_state(Cover)
    stage.update(*deltas(2))
    fsm.pop_state()
    fsm.paused = True
    stage.update(*deltas(3))
    fsm.paused = False
    stage.update(*deltas(4))
    expected = exact(deltas(1) + deltas(4))
    assert (fsm.current_state_time, fsm.children[0].current_state_time) == (expected, expected)


def restored(fsm):
    twin = Fsm(Hero(), nested(type(fsm.children[0].current_state)))
    restore(twin, json.loads(json.dumps(snapshot(fsm))))
    return twin


def pickled(fsm):
    return pickle.loads(pickle.dumps(fsm))


@leaves
@pytest.mark.parametrize("duplicate", [restored, pickled, copy.deepcopy])
@pytest.mark.parametrize("interval", [0, 0.25])
def test_moving_between_managers_loses_no_digit(leaf, duplicate, interval):
    fsm = Fsm(Hero(), nested(leaf))
    fsm.time_scale, fsm.update_interval = 0.7, interval
    fsm.start()
    frames = []
    for seed in range(20):
        manager = FsmManager()
        manager.update(1000 * Random(seed).random())
        fsm = manager.adopt(duplicate(fsm))
        frames += deltas(seed, 23)
        for dt in frames[-23:]:
            manager.update(dt)
    manager.update(1)
    expected = exact([*frames, 1], 0.7)
    assert (fsm.current_state_time, fsm.children[0].current_state_time) == (expected, expected)


def test_an_update_interval_hands_over_the_exact_sums(stage):
    seen = []

    class Slow(FsmState):
        def on_update(self, fsm, dt, real_dt):
            seen.append((dt, real_dt, fsm.current_state_time))

    stage.run(Slow).update_interval = 0.5
    stage.update(*[(1 / 60, 0.1)] * 90)
    assert seen == [(0.5, 3.0, 0.5), (0.5, 3.0, 1.0), (0.5, 3.0, 1.5)]
