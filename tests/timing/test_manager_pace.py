"""A manager's `ignores_time_scale` and `stagger_updates`."""

from random import Random

import pytest

from gameframework import FsmManager, FsmState, GameFramework
from tests.support import Hero, refused, wake


class Menus(FsmManager): ...


def test_a_manager_can_run_while_the_game_stands_still_but_max_delta_applies(crowd):
    game = GameFramework()
    game.time_scale, game.max_delta = 0, 0.25
    A = crowd.state("A", "on_update")
    game.get_module(FsmManager).create_fsm(Hero(), A(), name="world").start()
    game.get_module(Menus).create_fsm(Hero(), A(), name="menu").start()
    game.get_module(Menus).ignores_time_scale = True
    game.update(0.125)
    game.update(1.0)
    assert [line for line in crowd.take() if line.startswith("menu")] == [
        "menu A.update(0.125, 0.125)",
        "menu A.update(0.25, 1)",
    ]
    assert [fsm.current_state_time for fsm in game.get_module(FsmManager)] == [0.0]


def test_a_hook_that_stops_the_games_time_stops_all_managers_in_the_same_frame():
    class Hit(FsmState):
        def on_update(self, fsm, dt, real_dt):
            game.time_scale = 0

    game = GameFramework()
    fighters = [game.get_module(cls).spawn(Hero(), Hit()) for cls in (FsmManager, Menus)]
    game.update(0.125)
    game.update(0.125)
    assert [fsm.current_state_time for fsm in fighters] == [0.125, 0.125]


@pytest.mark.parametrize("setting", ["ignores_time_scale", "stagger_updates"])
def test_text_is_refused(manager, setting):
    with refused(setting):
        setattr(manager, setting, "no")
    assert getattr(manager, setting) is False


class Think(FsmState):
    def on_update(self, fsm, dt, real_dt):
        fsm.owner.append((fsm.name, dt))


class Crowd:
    def __init__(self, count, interval):
        self.manager, self.updates = FsmManager(), []
        self.manager.stagger_updates = True
        for number in range(count):
            fsm = self.manager.create_fsm(self.updates, Think(), name=str(number))
            fsm.start()
            fsm.update_interval = interval

    def run(self, *deltas):
        frames = []
        for dt in deltas:
            self.manager.update(dt, dt)
            frames.append(self.updates[:])
            self.updates.clear()
        return frames


def test_machines_are_spread_evenly_the_same_way_each_time_and_lose_no_time():
    first, second = (Crowd(120, 0.2).run(*[1 / 60] * 60) for _ in range(2))
    assert first == second
    assert [len(frame) for frame in first] == [10] * 60
    assert {round(dt, 9) for frame in first[12:] for _, dt in frame} == {0.2}


def test_machines_whose_intervals_all_differ_a_little_are_spread_too():
    crowd = Crowd(120, 0.2)
    for number, fsm in enumerate(crowd.manager):
        fsm.update_interval += number / 1e6
    assert max(map(len, crowd.run(*[1 / 60] * 60))) <= 12


@pytest.mark.parametrize("long_frame", [0.15, 0.2, 1.0, 3.33])
def test_machines_stay_spread_after_a_long_frame(long_frame):
    crowd = Crowd(1200, 0.2)
    crowd.run(*[1 / 60] * 30, long_frame)
    assert all(90 <= len(frame) <= 110 for frame in crowd.run(*[1 / 60] * 40))


def test_machines_stay_spread_when_frames_are_uneven():
    crowd, dice = Crowd(1200, 0.25), Random(1)
    frames = crowd.run(*[dice.uniform(0.015, 0.018) for _ in range(300)])
    assert all(60 <= len(frame) <= 100 for frame in frames[-100:])


@pytest.mark.parametrize("first", [False, True])
def test_switching_it_reaches_sleeping_machines_as_it_does_the_others(first):
    def play(stays_awake):
        crowd = Crowd(6, 0.5)
        for is_on in first, not first:
            crowd.manager.stagger_updates = is_on
            for _ in range(40):
                for fsm in crowd.manager if stays_awake else ():
                    wake(fsm)
                yield from crowd.run(1 / 60)

    assert list(play(False)) == list(play(True))


def test_an_interval_is_spread_alike_in_whichever_frame_it_is_set():
    def play(frames):
        crowd = Crowd(6, 0)
        crowd.run(*[0.0] * frames)
        for fsm in crowd.manager:
            fsm.update_interval = 0.5
        return crowd.run(*[1 / 60] * 40)

    expected = play(0)
    assert [frames for frames in range(1, 70) if play(frames) != expected] == []


def test_it_can_be_turned_on_in_a_running_game():
    crowd = Crowd(120, 0.2)
    crowd.manager.stagger_updates = False
    assert sorted(map(len, crowd.run(*[1 / 60] * 24)))[-3:] == [0, 120, 120]
    crowd.manager.stagger_updates = True
    assert [len(frame) for frame in crowd.run(*[1 / 60] * 48)][24:] == [10] * 24


def test_machines_that_are_reset_together_are_spread_again():
    crowd = Crowd(120, 0.2)
    crowd.run(*[1 / 60] * 100)
    for fsm in crowd.manager:
        fsm.reset()
    assert [len(frame) for frame in crowd.run(*[1 / 60] * 48)][12:] == [10] * 36


def test_an_interval_that_drifts_in_every_frame_brings_no_extra_updates():
    crowd, updates = Crowd(60, 1.0), []
    for frame in range(300):
        for fsm in crowd.manager:
            fsm.update_interval = 1.0 - frame * 1e-6
        updates += map(len, crowd.run(1 / 60))
    assert updates == [1] * 300


@pytest.mark.parametrize(("start", "end", "most"), [(0.05, 1.0, 6), (1.0, 0.0, 120)])
def test_an_interval_that_eases_to_another_is_spread_for_that_one(start, end, most):
    crowd = Crowd(120 if end else 1, start)
    for _ in range(150 if end else 2000):
        for fsm in crowd.manager:
            fsm.update_interval += (end - fsm.update_interval) * 0.05
        crowd.run(1 / 60)
    counts = [len(frame) for frame in crowd.run(*[1 / 60] * 120)]
    assert 0 < max(counts) <= most
    assert counts.count(0) < 30


@pytest.mark.parametrize("first", [0.1, 0.25, 0.5, 1.0])
@pytest.mark.parametrize("second", [0.1, 0.25, 0.5, 1.0])
def test_a_crowd_that_is_given_another_interval_is_spread_over_that_one(first, second):
    crowd = Crowd(60, first)
    crowd.run(*[1 / 60] * 100)
    for fsm in crowd.manager:
        fsm.update_interval = second
    counts = [len(frame) for frame in crowd.run(*[1 / 60] * 120)]
    assert counts[60:] == [round(1 / second)] * 60
