"""Screens on a stack, drawn from the bottom up, over a world that pauses while a menu is open.

Run it with `python -m samples.menus`.
"""

from dataclasses import dataclass

from gameframework import POP, Blueprint, Fsm, FsmManager, FsmState, GameFramework, hook

KEYS = ("enter", "", "escape", "options", "louder", "escape", "escape", "", "escape", "quit")


class World(FsmManager):
    """The game's entities. A subclass is a module of its own, so it pauses without the menus."""


@dataclass
class Runner:
    metres: float = 0.0


class Running(FsmState[Runner]):
    def on_update(self, fsm: Fsm[Runner], dt: float, real_dt: float) -> None:
        fsm.owner.metres += 3 * dt


@dataclass
class App:
    world: World
    volume: int = 5


class Screen(FsmState[App]):
    @hook(while_covered=True)
    def draw(self, fsm: Fsm[App], layers: list[str]) -> None:
        layers.append(f"[{type(self).__name__}]")


class Title(Screen): ...


class Game(Screen):
    """Owns the level, and stops its time for as long as another screen covers this one."""

    def on_enter(self, fsm: Fsm[App]) -> None:
        self.runner = Runner()
        fsm.call_on_leave(fsm.owner.world.spawn(self.runner, Running()).destroy)
        fsm.owner.world.paused = False  # a game that is quit from a menu never resumes

    def on_pause(self, fsm: Fsm[App]) -> None:
        fsm.owner.world.paused = True

    def on_resume(self, fsm: Fsm[App]) -> None:
        fsm.owner.world.paused = False

    def draw(self, fsm: Fsm[App], layers: list[str]) -> None:
        layers.append(f"[Game: {self.runner.metres:.0f} m]")


class Pause(Screen):
    def draw(self, fsm: Fsm[App], layers: list[str]) -> None:
        layers.append(f"[Pause: {fsm.current_state_time:.0f} s]")  # its own time, even if covered


class Options(Screen):
    def on_event(self, fsm: Fsm[App], event: object) -> bool:
        if event != "louder":
            return False
        fsm.owner.volume += 1
        return True

    def draw(self, fsm: Fsm[App], layers: list[str]) -> None:
        layers.append(f"[Options: volume {fsm.owner.volume}]")


SCREENS = Blueprint[App](Title, Game, Pause, Options)
SCREENS.add_transition(Title, Game, on="enter")
SCREENS.add_transition(Game, Pause, on="escape", push=True)
SCREENS.add_transition((Title, Pause), Options, on="options", push=True)
SCREENS.add_transition((Pause, Options), POP, on="escape")
SCREENS.add_transition(Pause, Title, on="quit")  # leaves the whole stack


def draw(screens: Fsm[App]) -> str:
    layers: list[str] = []
    screens.call_hook(Screen.draw, layers)
    return " ".join(layers)


def main() -> None:
    with GameFramework() as game:
        screens = game.get_module(FsmManager).spawn(App(game.get_module(World)), SCREENS)
        print(f"{'':<8}{draw(screens)}")
        for key in KEYS:
            if key:
                screens.send(key)
            game.update(1.0)
            print(f"{key:<8}{draw(screens)}")


if __name__ == "__main__":
    main()
