"""The flow of the game: title, play and game over, with the pause pushed over play."""

from pathlib import Path

from gameframework import POP, Blueprint, Fsm, GameFramework, Procedure, ProcedureManager

from .keyboard import Key, Keyboard
from .session import Session
from .world import World

Flow = Fsm[ProcedureManager]


def session_of(fsm: Flow) -> Session:
    return fsm.owner.framework.get_module(Session)


class Screen(Procedure):
    """F9 works on every screen, and F5 on those with a round under way."""

    def on_event(self, fsm: Flow, event: object) -> None:
        if event is Key.LOAD and session_of(fsm).load():
            fsm.change_state(Play)
        elif event is Key.SAVE and isinstance(self, Play | Paused):
            session_of(fsm).save()


class Title(Screen):
    def on_enter(self, fsm: Flow) -> None:
        session_of(fsm).switch_to(World.new())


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


class Paused(Screen): ...


class GameOver(Screen): ...


FLOW = Blueprint[ProcedureManager](Title, Play, Paused, GameOver)
FLOW.add_transition(Title, Play, on=Key.START)
FLOW.add_transition(Play, Paused, on=Key.PAUSE, push=True)
FLOW.add_transition(Paused, POP, on=Key.PAUSE)
FLOW.add_transition(GameOver, Title, on=Key.START)


def make_game(save_path: Path) -> GameFramework:
    """The whole game, at its title screen. It needs pygame's display to have been started."""
    game = GameFramework()
    game.add_module(Keyboard())
    game.add_module(Session(save_path))
    procedures = game.get_module(ProcedureManager)
    procedures.initialize(FLOW)
    procedures.start_procedure(Title)
    return game
