"""A traffic light that goes round once, and then shuts the game down."""

from dataclasses import dataclass

from gameframework import Blueprint, Fsm, FsmManager, FsmState, GameFramework

Color = tuple[int, int, int]

WIDTH, HEIGHT, RADIUS = 160, 360, 45
BACKGROUND: Color = (24, 26, 34)
UNLIT: Color = (52, 56, 68)


@dataclass
class Light:
    game: GameFramework


class Lamp(FsmState[Light]):
    color: Color
    height: int
    """Of its centre, in pixels from the bottom."""

    def on_enter(self, fsm: Fsm[Light]) -> None:
        print(f"{fsm.current_state_name} is lit")


class Green(Lamp):
    color, height = (70, 210, 120), 70


class Amber(Lamp):
    color, height = (250, 185, 50), 180


class Red(Lamp):
    color, height = (240, 75, 70), 290


class Off(FsmState[Light]):
    def on_enter(self, fsm: Fsm[Light]) -> None:
        fsm.owner.game.shutdown()


LIGHT = Blueprint[Light](Green, Amber, Red, Off)
LIGHT.add_transition(Green, Amber, after=1.0)
LIGHT.add_transition(Amber, Red, after=0.5)
LIGHT.add_transition(Red, Off, after=1.0)


def put_up_light(game: GameFramework) -> Fsm[Light]:
    return game.get_module(FsmManager).spawn(Light(game), LIGHT)


def lamps(light: Fsm[Light]) -> list[tuple[int, Color]]:
    """What to draw: each lamp's height and present colour."""
    lit = type(light.current_state)
    return [(lamp.height, lamp.color if lamp is lit else UNLIT) for lamp in (Green, Amber, Red)]
