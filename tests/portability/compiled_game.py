"""A game with the functions that the package marks or reads, to be compiled by Cython or Nuitka."""

import warnings

from gameframework import Blueprint, Fsm, FsmState, GameFramework, at, every, hook
from gameframework.saving import restore, snapshot


class Swing(FsmState):
    def on_init(self, fsm):
        self.sound = "swish"

    @at(0.5)
    def strike(self, fsm):
        print("strike")

    @every(0.25)
    def trail(self, fsm):
        print("trail")

    @hook(while_paused=True)
    def draw(self, fsm, screen):
        print("draw on", screen)


class Game(GameFramework):
    def pause(self):
        self.paused = True


def started():
    fsm = Fsm("hero", Blueprint(Swing))
    fsm.start()
    return fsm


def main():
    print("compiled", not __file__.endswith(".py") or "__compiled__" in globals())
    older, fsm = started(), started()
    del older.current_state.sound  # as in a save from before the state had one
    restore(fsm, snapshot(older))
    print("sound", getattr(fsm.current_state, "sound", None))
    fsm.update(0.5)
    fsm.paused = True
    fsm.call_hook(Swing.draw, "the screen")
    with warnings.catch_warnings(record=True, action="always") as given:
        Game().pause()
    print("warnings", len(given))
