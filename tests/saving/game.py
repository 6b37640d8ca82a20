"""A machine with every feature in use. The files in `version_1/` name these: rename nothing."""

import enum
from collections import deque
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import attrs

from gameframework import ANY, DONE, POP, Blackboard, Blueprint, Fsm, FsmState, Variable
from gameframework.saving import Codec


class Mood(enum.Enum):
    CALM = 1
    ANGRY = 2


class Sense(enum.Flag):
    SIGHT = 1
    SOUND = 2


class Point(NamedTuple):
    x: float
    y: float


@attrs.frozen
class Hit:
    damage: int


@dataclass
class Bag:
    items: list = field(default_factory=list)


@dataclass
class Knight:
    log: list = field(default_factory=list)
    fsm: object = None


class Logged(FsmState):
    def say(self, fsm, *words):
        fsm.owner.log.append(" ".join(map(str, (type(self).__name__, *words))))

    def on_enter(self, fsm, *args, **kwargs):
        self.say(fsm, "enter", *args, *kwargs.items())

    def on_leave(self, fsm, is_shutdown):
        self.say(fsm, "leave")

    def on_resume(self, fsm):
        self.say(fsm, "resume", fsm.current_state_time)

    def on_restore(self, fsm, data):
        self.say(fsm, "restore", data)


class Travel(Logged):
    def on_enter(self, fsm, *args):
        super().on_enter(fsm, *args)
        if fsm.get_data("ambush"):
            fsm.push_state(Stunned)


class Walk(Logged): ...


class Ride(Logged): ...


class Fight(Logged): ...


class Block(Logged): ...


@dataclass
class Swing(Logged):
    combo: int = 0


class Shout(Logged):
    async def on_run(self, fsm):
        self.say(fsm, "run")


class Trip(Logged):
    async def on_run(self, fsm):
        raise LookupError


class Stunned(Logged):
    restartable = True
    stars = 0

    def can_leave(self, fsm):
        return False

    async def on_run(self, fsm):
        self.say(fsm, "run")
        await fsm.wait(1.0)

    def on_event(self, fsm, event):
        self.say(fsm, "event", event)

    def on_save(self, fsm):
        return {"stars": self.stars}

    def on_restore(self, fsm, data):
        super().on_restore(fsm, data)
        if isinstance(data, dict):
            vars(self).update(data)


HP = Variable("hp", default=100)
CODEC = Codec().register(Mood).register(Sense).register(Point).register(Hit).register(Bag)
CODEC.register(range, dump=lambda span: (span.start, span.stop), load=lambda ends: range(*ends))
VALUES = {
    "plain": [None, True, 7, 0.25, "é"],
    "numbers": (2.0, -0.0, float("inf"), 2**70, 1 + 2j),
    "binary": [b"\x00\xff", bytearray(b"a")],
    "collections": {1: {2, 3}, (4, 5): frozenset("a"), "recent": deque([1], maxlen=3)},
    "objects": [Mood.ANGRY, Sense.SIGHT | Sense.SOUND, Point(1.0, 2), Bag(["key"]), range(1, 4)],
    "state": Ride,
}

KNIGHT = Blueprint(Travel, Fight, Stunned)
KNIGHT.nest(Travel, Blueprint(Walk, Ride), history=True)
KNIGHT.nest(
    Fight, Blueprint(Block, partial(Swing, 1)), Blueprint(Shout), Blueprint(Trip), history=True
)
KNIGHT.add_transition(Fight, Block, after=lambda fsm: 9.0)
KNIGHT.add_transition(ANY, Stunned, on=Hit, when=lambda fsm, hit: hit == Hit(9), push=True)
KNIGHT.add_transition(Stunned, POP, on=DONE, force=True)


def unstarted():
    knight = Knight()
    knight.fsm = Fsm(knight, KNIGHT, name="knight")
    return knight.fsm


def in_the_thick_of_it():
    fsm = unstarted()
    fsm.start(Ride, "mare", speed=2.0)
    try:
        fsm.change_state(Swing, Point(1.0, 2))
    except LookupError:
        fsm.get_state(Swing).combo = 3
    fsm.update(0.5)
    fsm.fade_time = 1.0
    fsm.send(Hit(9))
    fsm.get_state(Stunned).stars = 4
    fsm.time_scale, fsm.update_interval = 0.5, 0.25
    fsm.update(0.5)
    fsm.update(0.25)
    fsm.request_state(Travel, Mood.CALM)
    fsm.post(Hit(1))
    for name, value in VALUES.items():
        fsm.blackboard[name] = value
    fsm.blackboard[HP] -= 10
    fsm.owner.log.clear()
    return fsm


def ambushed():
    """Paused, and covered inside an `on_enter`, before the child that it was bound for began."""
    fsm = unstarted()
    fsm.set_data("ambush", True)
    fsm.start(Ride, "mule")
    fsm.paused = True
    return fsm


def is_tired(fsm):
    return fsm.blackboard[HP] < 50


def everything_that_pickles():
    """The machine, edited; one on a nameless blueprint; one on none; and a destroyed one."""
    edited = in_the_thick_of_it()
    edited.add_state(Walk())
    edited.add_transition(ANY, Walk, on="rest", force=True)
    edited.blackboard.parent = Blackboard()
    edited.blackboard.parent["squad"] = "red"
    blueprint = Blueprint(Travel, Block, fade_time=0.5)
    blueprint.nest(Travel, Blueprint(Walk, Ride), history=True)
    blueprint.add_transition(Travel, Block, when=is_tired, after=1.0)
    nameless, bare, gone = Fsm(Knight(), blueprint), Fsm(Knight(), Swing(5)), unstarted()
    nameless.start(Ride)
    gone.destroy()
    return [edited.owner, nameless.children[0], bare, gone, HP, edited.status(Fight)]
