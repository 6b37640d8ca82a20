"""Objects that a game may keep, and so pickle. `version_2/values.pickle` holds `make()`."""

import enum
from collections import namedtuple
from dataclasses import dataclass

from gameframework import ANY, Blueprint, Fsm, FsmState, GameFramework, ProcedureManager, Timer
from gameframework.diagram import check
from gameframework.engines import FixedStep
from gameframework.saving import Codec
from gameframework.testing import Recorder, run_until

from . import release_values
from .release_values import Idle, Walk, error_of

RELOAD = Timer("reload", 2.0)


@dataclass
class Item:
    count: int


class Side(enum.Enum):
    LEFT = 1


class Shot(namedtuple("Shot", "damage sprite", defaults=[None])):
    def _asdict(self):
        return {"damage": self.damage}  # a sprite cannot be saved


class Collect(FsmState):
    async def on_run(self, fsm):
        fsm.owner.append(wait := fsm.wait(0.5))
        await wait
        fsm.owner.append(wait := fsm.wait_for("go", timeout=2))
        await wait


def waits():
    (fsm := Fsm([], Collect())).start()
    fsm.update(0.5)
    return fsm.owner


def make():
    fsm = Fsm("Ada", Idle(), Walk(), name="guard")
    with Recorder(fsm) as recorder:
        fsm.start()
    fsm.timers.start(RELOAD)
    (step := FixedStep(fsm, 0.25)).update(0.375)
    procedures = GameFramework().get_module(ProcedureManager)
    plan = Blueprint(Idle, Walk)
    for target in Walk, Idle:
        plan.add_transition(Idle, target, after=1)
    return release_values.make() | {
        "waits": waits(),
        "tools": [fsm.timers, step, recorder, check(plan), ANY.excluding(Idle), procedures],
        "codec": Codec().register(Item).register(Side).register(Shot),
        "timeout": error_of(run_until, fsm, Walk, 0),
    }
