"""What an inspector costs a game while no page is open."""

import io
import math
from contextlib import redirect_stdout
from dataclasses import dataclass

from gameframework import Blueprint, FsmManager, GameFramework
from gameframework.inspector import Inspector

from .actors import Idle, Walk, did_the_same, managed
from .core import change_there_and_back
from .harness import DT, Race, row

SMALL_GAME = 300


def race(count, make_work, units, blueprint=None):
    games = GameFramework(), GameFramework()
    with redirect_stdout(io.StringIO()):
        games[0].add_module(Inspector())
    crowds = [], []
    for _ in range(count):  # in turns, so that neither crowd gets the better part of the heap
        for game, crowd in zip(games, crowds, strict=True):
            crowd += managed(blueprint, count=1, manager=game.get_module(FsmManager))[1]
    for game in games:
        game.update(DT)

    def check():
        with games[0], games[1]:
            return did_the_same(*crowds)

    return Race(*map(make_work, games, crowds), check, units, rounds=301)


def frame_of(game, machines):
    return lambda: game.update(DT)


@row("Frame with an inspector and no page open", "its manager's frame alone", 1.1)
def frame():
    # One crowd serves both sides, as two crowds this large differ by a tenth with no inspector.
    game = GameFramework()
    with redirect_stdout(io.StringIO()):
        game.add_module(Inspector())
    manager, machines = managed(manager=game.get_module(FsmManager))
    rounds = 301

    def check():
        with game:
            return all(math.isclose(fsm.owner.x, 2 * rounds * DT) for fsm in machines)

    return Race(lambda: game.update(DT), lambda: manager.update(DT), check, rounds=rounds)


@row(f"Frame of {SMALL_GAME} machines that an inspector records", "the same with no inspector")
def small_frame():
    return race(SMALL_GAME, frame_of, SMALL_GAME)


@row("`change_state` that an inspector records", "the same with no inspector", 8)
def recorded_change():
    return race(SMALL_GAME, lambda game, machines: change_there_and_back(machines), 2 * SMALL_GAME)


@dataclass
class Hit:
    damage: int
    direction: float


@row("Transition on an event that an inspector records", "the same with no inspector", 8)
def recorded_event():
    blueprint, hit = Blueprint(Idle, Walk), Hit(3, -1.0)
    blueprint.add_transition(Idle, Walk, on=Hit)
    blueprint.add_transition(Walk, Idle, on=Hit)

    def make_work(game, machines):
        return lambda: [fsm.send(hit) for fsm in machines]

    return race(SMALL_GAME, make_work, SMALL_GAME, blueprint)
