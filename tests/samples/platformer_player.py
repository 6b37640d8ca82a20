"""Plays the platformer for the tests, through pygame's own event queue."""

from contextlib import contextmanager
from dataclasses import astuple

import pygame

from gameframework import FsmManager, ProcedureManager
from samples.platformer.art.view import SIZE, draw
from samples.platformer.procedures import make_game
from samples.platformer.session import Session


@contextmanager
def playing(path, monkeypatch):
    """A player who has just left the title screen."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    pygame.font.init()
    try:
        with make_game(path) as game:
            yield Player(game, path).tap(pygame.K_RETURN)
    finally:
        pygame.quit()


class Player:
    def __init__(self, game, path):
        self.game, self.path = game, path
        self.session = game.get_module(Session)
        self.window = pygame.display.set_mode(SIZE)

    def down(self, key):
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key))
        return self

    def up(self, key):
        pygame.event.post(pygame.event.Event(pygame.KEYUP, key=key))
        return self

    def tap(self, key, dt=1 / 60):
        """Press and release within one frame. In a frame with a `dt` of 0, nothing else moves."""
        self.down(key).up(key).game.update(dt)
        return self

    def wait(self, frames):
        for _ in range(frames):
            self.game.update(1 / 60)
        return self

    def until(self, condition):
        assert any(self.wait(1) and condition() for _ in range(600)), "it never came about"
        return self

    def watch(self, frames, look):
        return [self.wait(1) and look() for _ in range(frames)]

    def provoke_attack(self):
        return self.down(pygame.K_d).until(lambda: self.stack == ["Attack"]).up(pygame.K_d)

    def look(self):
        draw(self.window, self.game)
        return pygame.image.tobytes(self.window, "RGB")

    @property
    def world(self):
        return self.session.world

    @property
    def hero(self):
        return self.world.hero.owner

    @property
    def pose(self):
        return self.world.hero.current_state_name, round(self.hero.x), round(self.hero.y)

    @property
    def enemy(self):
        return self.world.enemies[0]

    @property
    def stack(self):
        return names(self.enemy)

    @property
    def screens(self):
        return names(self.game.get_module(FsmManager).get_fsm(ProcedureManager))

    @property
    def everything(self):
        """The whole world, read without the help of the code that saves it."""
        machines = self.world.machines
        return [
            *(
                (names(fsm), round(fsm.current_state_time, 9), astuple(fsm.owner))
                for fsm in machines
            ),
            sorted(self.world.gems),
        ]


def names(fsm):
    return [type(state).__name__ for state in fsm.stack]
