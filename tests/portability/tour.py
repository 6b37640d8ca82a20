"""A game that uses every core feature, saving and the asyncio loop, and prints what happens.

It is copied to where neither pytest nor the rest of the tests are, so it imports none of them.
"""

import copy
import enum
import gc
import json
import pickle
import weakref
from dataclasses import dataclass
from functools import partial

import attrs

from gameframework import (
    ANY,
    DONE,
    POP,
    Blackboard,
    Blueprint,
    Fsm,
    FsmManager,
    FsmState,
    GameFramework,
    GameFrameworkError,
    Procedure,
    ProcedureManager,
    Variable,
    function_state,
    make_state,
)
from gameframework.engines import FixedStep
from gameframework.engines.asyncio import frames
from gameframework.saving import Codec, restore, snapshot


class Mood(enum.Enum):
    CALM = 1
    ANGRY = 2


@attrs.frozen
class Hit:
    damage: int


@dataclass
class Guard:
    sees_enemy: bool = False


HP = Variable[int]("hp", default=100)
MOOD = Variable("mood", default=Mood.CALM)
CODEC = Codec().register(Mood).register(Hit)


class Idle(FsmState[Guard]): ...


class Combat(FsmState[Guard]):
    def on_pause(self, fsm):
        print("Combat pauses")

    def on_resume(self, fsm):
        print("Combat resumes")


class Aim(FsmState[Guard]): ...


@attrs.define
class Swing(FsmState[Guard]):
    seconds: float

    def can_leave(self, fsm):
        return fsm.current_state_time >= self.seconds


class Shout(FsmState[Guard]):
    async def on_run(self, fsm):
        print("Shout hears", await fsm.wait_for("echo"))
        try:
            await fsm.wait_until(lambda: False, timeout=0.25)
        except TimeoutError:
            print("Shout gives up")
        await fsm.next_frame()


class Stunned(FsmState[Guard]):
    restartable = True

    def on_enter(self, fsm, hit: Hit):
        fsm.blackboard[HP] -= hit.damage
        fsm.blackboard[MOOD] = Mood.ANGRY

    async def on_run(self, fsm):
        try:
            await fsm.wait(0.5)
        finally:
            print("Stunned clears")


class Dead(FsmState[Guard]):
    is_final = True

    def on_fade(self, fsm, weight):
        print("Dead weighs", weight)


@function_state
def quiet(fsm, dt):
    pass


VOICE = Blueprint[Guard](Shout, quiet)
VOICE.add_transition(Shout, quiet, on=DONE)
GUARD = Blueprint[Guard](Idle, Combat, Stunned, Dead)
GUARD.nest(Combat, Blueprint(Aim, partial(Swing, 0.5)), VOICE, history=True)
GUARD.add_transition(Idle, Combat, after=0.5, when=lambda fsm: fsm.owner.sees_enemy)
GUARD.add_transition(ANY, Stunned, on=Hit, push=True, pass_event=True, force=True)
GUARD.add_transition(Stunned, POP, on=DONE)
GUARD.add_transition(ANY, Dead, when=lambda fsm: fsm.blackboard[HP] <= 0, priority=1)


def report(change):
    ends = (each.__name__ if each else "-" for each in (change.source, change.target))
    print(change.fsm.full_name, " > ".join(ends))


def run(target, count):
    for _ in range(count):
        target.update(0.25)


def fight(saves):
    with GameFramework() as game:
        manager = game.get_module(FsmManager)
        cancel = manager.observe(report)
        fsm = manager.create_fsm(Guard(sees_enemy=True), GUARD, name="gate")
        fsm.blackboard.parent = squad = Blackboard()
        squad["banner"] = "red"
        fsm.start()
        run(game, 2)
        fsm.post("echo")
        run(game, 4)
        fsm.change_state(Swing)
        fsm.request_state(Aim)
        print("pending", fsm.children[0].pending_state.__name__)
        run(game, 2)
        manager.broadcast(Hit(30))
        run(game, 2)
        fsm.send(Hit(30))
        print("stack", *(type(state).__name__ for state in fsm.stack), fsm.get_data("banner"))
        fsm.post(Hit(40))
        (saves / "guard.json").write_text(json.dumps(snapshot(fsm, codec=CODEC)))
        (saves / "guard.pickle").write_bytes(pickle.dumps(fsm))
        cancel()


def load(saves):
    restored = Fsm(Guard(), GUARD, name="gate")
    restore(restored, json.loads((saves / "guard.json").read_text()), codec=CODEC)
    unpickled = pickle.loads((saves / "guard.pickle").read_bytes())
    for how, fsm in ("json", restored), ("pickle", unpickled), ("copy", copy.deepcopy(unpickled)):
        print(how, fsm.blackboard[HP], fsm.blackboard[MOOD], fsm.status(Combat).name)
        fsm.fade_time = 0.5
        cancel = fsm.observe(report)
        run(fsm, 4)
        cancel()
        fsm.destroy()


def recover():
    fsm = Fsm(Guard(), Blueprint(Idle))
    fsm.start()
    fsm.add_state(make_state("Mend", on_update=lambda fsm, dt: 1 / 0)())
    fsm.add_transition(Idle, fsm.find_state("Mend"), after=0.5)
    fsm.call_on_leave(partial(print, "Idle is over"))
    fsm.time_scale, fsm.update_interval = 0.5, 0.25
    manager = FsmManager()
    manager.error_handler = lambda fsm, error: print(type(error).__name__, len(error.__notes__))
    manager.adopt(fsm)
    run(manager, 6)
    for blunder in (
        lambda: fsm.change_state(Dead),
        lambda: manager.update(-1),
        lambda: Fsm(Guard(), type("Short", (FsmState,), {"on_update": lambda self: None})()),
    ):
        try:
            blunder()
        except GameFrameworkError:
            print("refused")
    owner = weakref.ref(fsm.owner)
    gc.disable()
    manager.shutdown()
    print("freed", owner() is None)
    gc.enable()


class Title(Procedure):
    def on_update(self, fsm, dt, real_dt):
        fsm.change_state(Credits)


class Credits(Procedure):
    def on_update(self, fsm, dt, real_dt):
        print("Credits roll for", dt)
        fsm.owner.framework.shutdown()


async def loop():
    game = GameFramework()
    flow = game.get_module(ProcedureManager)
    flow.initialize(Title(), Credits())
    flow.start_procedure(Title)
    async for _ in frames(FixedStep(game, step=0.125), fps=30):
        pass
    print("shut down", game.is_shut_down)


async def play(saves_to_write, saves_to_read):
    fight(saves_to_write)
    load(saves_to_read)
    recover()
    await loop()
