"""A game with all that format 2 added. The files in `version_2/` name these: rename nothing."""

from dataclasses import dataclass

import numpy as np

from gameframework import ANY, Blackboard, Blueprint, Fsm, FsmManager, Timer, at, every
from gameframework.batch import BatchState, FsmBatch

from .game import VALUES, Hit, Knight, Logged

POISON, RELOAD = Timer("poison", 0.3, repeat=True), Timer("reload", 1.0)


class Hunt(Logged):
    def on_event(self, fsm, event):
        if event == POISON:
            self.say(fsm, "poisoned")


class Search(Logged): ...


class Draw(Logged):
    def can_leave(self, fsm):
        return fsm.current_state_time >= 0.6

    @at(0.05)
    def nock(self, fsm):
        self.say(fsm, "nock")

    @every(0.2)
    def tremble(self, fsm):
        self.say(fsm, "tremble")


class Dodge(Logged): ...


class Rest(Logged): ...


def patience(fsm):
    return fsm.blackboard["patience"]


def cry_out(fsm, hit):
    fsm.owner.log.append(f"cry out {hit.damage}")


BOW = Blueprint(Search, Draw, Dodge, fade_time=0.7)
BOW.add_transition(Draw, Dodge, on=Hit, defer=True, action=cry_out)
BOW.add_transition(Dodge, Draw, cooldown=RELOAD, after=0.1)
ARCHER = Blueprint(Hunt, Rest)
ARCHER.nest(Hunt, BOW)
ARCHER.add_transition(Hunt, Draw, after=0.1)
ARCHER.add_transition(Hunt, Rest, after=patience)


def unstarted_archer():
    return Fsm(Knight(), ARCHER, name="archer")


def archer():
    """The second of two staggered machines, in mid-fade, with a deferred transition waiting."""
    manager = FsmManager()
    manager.stagger_updates = True
    for _ in range(2):
        fsm = manager.spawn(Knight(), ARCHER, start=False)
        fsm.blackboard["patience"], fsm.blackboard["venom"] = 1.25, POISON
        fsm.carry_time, fsm.update_interval = True, 0.1
        fsm.start()
        fsm.timers.start(POISON)
        fsm.timers.start(RELOAD, 0.95)
    for _ in range(29):
        manager.update(1 / 60)
    fsm.send(Hit(3))
    fsm.blackboard["patience"] = 99.0
    fsm.owner.log.clear()
    return fsm


def board():
    shared = Blackboard()
    for name, value in VALUES.items():
        if name != "state":
            shared[name] = value
    shared["venom"] = POISON
    return shared


@dataclass
class Graze(BatchState):
    meals: int = 0

    def on_enter(self, batch, rows):
        self.meals += len(rows)


class Roam(BatchState): ...


class Flee(BatchState): ...


def appetite(batch, rows):
    return 1.0 + rows / 4


def empty_herd(capacity=1):
    batch = FsmBatch(Knight(), Graze(), Roam(), Flee(), capacity=capacity)
    batch.add_transition(Graze, Roam, after=appetite)
    batch.add_transition(ANY, Graze, when=lambda batch, rows: batch.times[rows] > 9)
    return batch


def herd():
    """Rows that wait, one in mid-fade, a free one, and one with a target."""
    batch = empty_herd(capacity=5)
    batch.spawn(5)
    batch.update(0.25)
    batch.fade_time = 1.0
    batch.change_state(np.array([1]), Flee)
    batch.destroy(2)
    batch.update(0.25)
    batch.targets[4] = 2
    return batch
