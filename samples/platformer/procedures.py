"""The flow of the game: title, play and game over, with the pause pushed over play."""

from pathlib import Path

import pygame

from gameframework import POP, Blueprint, Fsm, GameFramework, Procedure, ProcedureManager
from gameframework.engines.pygame import key_down

from .art.hud import draw_banner
from .keyboard import Keyboard
from .session import Session
from .world import World

Flow = Fsm[ProcedureManager]


def session_of(fsm: Flow) -> Session:
    return fsm.owner.framework.get_module(Session)


class Screen(Procedure):
    """F9 works on every screen, and F5 on those with a round under way."""

    def on_event(self, fsm: Flow, event: object) -> None:
        if key_down(pygame.K_F9) == event and session_of(fsm).load():
            fsm.change_state(Play)
        elif key_down(pygame.K_F5) == event and isinstance(self, Play | Paused):
            session_of(fsm).save()

    def draw(self, fsm: Flow, window: pygame.Surface) -> None:
        """Draw what this screen shows over the world."""


class Title(Screen):
    def on_enter(self, fsm: Flow) -> None:
        session_of(fsm).switch_to(World.new())

    def draw(self, fsm: Flow, window: pygame.Surface) -> None:
        draw_banner(window, "Slime Dusk", "Dash into the slimes, or land on them. Enter starts.")


class Play(Screen):
    """The world moves only in this `on_update`, so to pause is just to cover this state."""

    def on_event(self, fsm: Flow, event: object) -> None:
        hero = session_of(fsm).world.hero
        hero.owner.steering = fsm.owner.framework.get_module(Keyboard).steering
        if not hero.send(event):
            super().on_event(fsm, event)

    def on_update(self, fsm: Flow, dt: float, real_dt: float) -> None:
        session = session_of(fsm)
        session.world.hero.owner.steering = fsm.owner.framework.get_module(Keyboard).steering
        session.physics.update(dt)
        if session.world.is_won or session.world.is_lost:
            fsm.change_state(GameOver)


class Paused(Screen):
    def draw(self, fsm: Flow, window: pygame.Surface) -> None:
        draw_banner(window, "Paused", "Press P to go on.")


class GameOver(Screen):
    def draw(self, fsm: Flow, window: pygame.Surface) -> None:
        heading = "Game over" if session_of(fsm).world.is_lost else "You win"
        draw_banner(window, heading, "Enter goes to the title. F9 loads.")


FLOW = Blueprint[ProcedureManager](Title, Play, Paused, GameOver)
FLOW.add_transition(Title, Play, on=key_down(pygame.K_RETURN))
FLOW.add_transition(Play, Paused, on=key_down(pygame.K_p), push=True)
FLOW.add_transition(Paused, POP, on=key_down(pygame.K_p))
FLOW.add_transition(GameOver, Title, on=key_down(pygame.K_RETURN))


def make_game(save_path: Path) -> GameFramework:
    """The whole game, at its title screen. It needs pygame's display to have been started."""
    game = GameFramework()
    game.add_module(Keyboard())
    game.add_module(Session(save_path))
    procedures = game.get_module(ProcedureManager)
    procedures.initialize(FLOW)
    procedures.start_procedure(Title)
    return game
