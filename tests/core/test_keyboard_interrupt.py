"""After Ctrl-C at any call in a frame, the game runs on and every machine gets its turns."""

import gc
import sys
from functools import partial
from itertools import count

import pytest

from gameframework import (
    COMPILED,
    DONE,
    POP,
    Blueprint,
    Fsm,
    FsmManager,
    FsmState,
    GameFramework,
    Timer,
)

DT = 0.25


class Logged(FsmState):
    def on_enter(self, fsm):
        fsm.owner.append(type(self).__name__)


class On(Logged): ...


class Off(Logged): ...


class Left(Logged): ...


class Right(Logged): ...


class Busy(Logged):
    def on_update(self, fsm, dt, real_dt):
        pass


class Scripted(Logged):
    async def on_run(self, fsm):
        await fsm.wait(0.5)
        await fsm.next_frame()


def blinker(first=On, second=Off, seconds=2.0, **options):
    blueprint = Blueprint(first, second, **options)
    blueprint.add_transition(first, second, after=seconds)
    blueprint.add_transition(second, first, after=seconds)
    return blueprint


def nested():
    blueprint = blinker()
    blueprint.nest(On, blinker(Left, Right, 0.5), Blueprint(Busy))
    return blueprint


def scripted():
    blueprint = blinker(Scripted, Off)  # the delay ends a script that the interrupt has ended
    blueprint.add_transition(Scripted, Off, on=DONE)
    return blueprint


def stacked():
    blueprint = Blueprint(On, Off)
    blueprint.nest(On, blinker(Left, Right, 0.5))
    blueprint.add_transition(On, Off, on="alarm", push=True)
    blueprint.add_transition(Off, POP, after=0.5)
    return blueprint


GAMES = {
    "sleepers": (blinker, {"On", "Off"}),
    "busy": (lambda: blinker(Busy, Off), {"Busy", "Off"}),
    "fading": (lambda: blinker(fade_time=1.5), {"On", "Off"}),
    "nested": (nested, {"On", "Off", "Left", "Right", "Busy"}),
    "scripted": (scripted, {"Scripted", "Off"}),
    "stacked": (stacked, {"Off", "Left", "Right"}),
}


class Game:
    """Two machines, in a manager that is older than they are, or alone."""

    def __init__(self, blueprint, is_managed):
        self.machines = [Fsm([], blueprint) for _ in range(2)]
        self.manager = FsmManager() if is_managed else None
        self.frames = 0
        if self.manager:
            self.manager.update(1000)
        for fsm in self.machines:
            fsm.start()
            if self.manager:
                self.manager.adopt(fsm)
        self.machines[0].observe(lambda change: None)

    def update(self):
        self.frames += 1
        if self.frames % 12 == 6:
            for fsm in self.machines:
                fsm.post("alarm")
        for each in [self.manager] if self.manager else self.machines:
            each.update(DT)


def interrupt(update, place):
    """Raise at the call of that number. Return False if the frame had fewer."""
    places = count()

    def profile(frame, event, arg):
        if event == "call" and next(places) == place:
            raise KeyboardInterrupt

    try:
        gc.disable()  # or the interrupt could land in a finalizer, which Python ignores
        sys.setprofile(profile)
        update()
    except KeyboardInterrupt:
        return True
    finally:
        sys.setprofile(None)
        gc.enable()
    assert next(places) <= place, "the interrupt was swallowed"
    return False


def interrupted_games(name, is_managed):
    """Yield a game for each call of each of the first frames, just after an interrupt there."""
    blueprint = GAMES[name][0]()
    for frame in range(17 if name in ("nested", "scripted") else 10):
        for place in count():
            game = Game(blueprint, is_managed)
            for _ in range(frame):
                game.update()
            if not interrupt(game.update, place):
                break
            yield game


each_game = pytest.mark.parametrize("name", GAMES)
each_host = pytest.mark.parametrize("is_managed", [True, False], ids=["managed", "alone"])


@each_game
@each_host
def test_every_machine_goes_on_through_all_its_states(name, is_managed):
    games = 0
    for game in interrupted_games(name, is_managed):
        games += 1
        for fsm in game.machines:
            fsm.owner.clear()
        for _ in range(30):
            game.update()
        assert [set(fsm.owner) for fsm in game.machines] == [GAMES[name][1]] * 2, games
    assert games > (5 if COMPILED else 50)  # compiled code is interrupted only in a hook


def resting(state=On):
    """No transition, so its manager puts it to sleep or, with `on_update`, on the fast path."""
    return Blueprint(state)


def resting_tree(state=Left):
    blueprint = Blueprint(On)
    blueprint.nest(On, Blueprint(state), Blueprint(Right))
    return blueprint


RESTING = {
    "idle": resting,
    "busy": lambda: resting(Busy),
    "idle tree": resting_tree,
    "busy tree": lambda: resting_tree(Busy),
}
LONG = Timer("long", 100)


def each_interrupt(blueprint, is_managed, frames, act):
    """Yield a game of that age for each call that `act(game)` makes, just after an interrupt."""
    for place in count():
        game = Game(blueprint, is_managed)
        for fsm in game.machines:
            fsm.timers.start(LONG)
        for _ in range(frames):
            game.update()
        if not interrupt(lambda game=game: act(game), place):
            assert place > (0 if COMPILED else 2)
            return
        yield game


def times_of(game):
    """For each machine and child, its time in state, and for each tree, the age of its timer."""
    machines = [each for fsm in game.machines for each in (fsm, *fsm.children)]
    ages = [LONG.seconds - fsm.timers.remaining(LONG) for fsm in game.machines]
    return [each.current_state_time for each in machines] + ages


def check_that_time_runs_on(game):
    times = times_of(game)
    for frame in range(1, 25):
        game.update()
        assert times_of(game) == [time + frame * DT for time in times]


@pytest.mark.parametrize("name", RESTING)
@each_host
def test_a_machine_that_was_being_parked_misses_that_frame_at_most(name, is_managed):
    for frames in range(4):
        for game in each_interrupt(RESTING[name](), is_managed, frames, Game.update):
            assert set(times_of(game)) <= {frames * DT, (frames + 1) * DT}
            check_that_time_runs_on(game)


@pytest.mark.parametrize("name", RESTING)
@each_host
def test_a_machine_that_was_being_woken_keeps_its_time(name, is_managed):
    def wake(game):
        game.machines[0].carry_time = False

    # Five frames are enough to be parked, and come before the first alarm, which would wake it.
    for game in each_interrupt(RESTING[name](), is_managed, 5, wake):
        assert set(times_of(game)) == {5 * DT}
        check_that_time_runs_on(game)


@pytest.mark.parametrize("by", ["call", "transition"])
@each_host
def test_a_parent_that_was_being_entered_has_its_children_by_the_next_frame(by, is_managed):
    blueprint = Blueprint(Off, On)
    blueprint.nest(On, Blueprint(Left), Blueprint(Busy))
    blueprint.add_transition(Off, On, after=5 * DT)
    act = Game.update if by == "transition" else lambda game: game.machines[0].change_state(On)
    for game in each_interrupt(blueprint, is_managed, 4, act):
        game.update()
        for fsm in game.machines:
            assert [type(state) for state in fsm.active_states()] == [On, Left, Busy]
            assert len(fsm.owner) == len(set(fsm.owner)), "a state was entered twice"
            assert {each.current_state_time for each in (fsm, *fsm.children)} <= {0, DT}
        check_that_time_runs_on(game)


def test_a_framework_can_be_updated_after_an_interrupt():
    for place in count():
        game = GameFramework()
        (fsm := game.get_module(FsmManager).spawn([], blinker())).owner.clear()
        if not interrupt(partial(game.update, DT), place):
            break
        game.update(2.0)
        assert fsm.owner == ["Off"], place
    assert place > 0
