"""The values in `release_values.pickle`, which is `make()` as 0.1.0 pickled it. Keep that file."""

import gameframework
from gameframework import ANY, DONE, POP, Blackboard, Fsm, FsmState, StateStatus, Variable, saving

CLASSES = [
    *["Blackboard", "Blueprint", "Cause", "Fsm", "FsmManager", "FsmState", "GameFramework"],
    *["GameFrameworkModule", "ProcedureManager", "StateChange", "StateStatus", "Variable"],
]


class Idle(FsmState): ...


class Walk(FsmState): ...


class Loop(FsmState):
    def on_enter(self, fsm):
        fsm.change_state(Loop)


class Broken(FsmState):
    def on_enter(self, fsm):
        raise ValueError("rusty")


def error_of(call, *args):
    try:
        call(*args)
    except Exception as error:
        return error
    raise AssertionError(f"{call} raised nothing")


def make():
    fsm, changes = Fsm("Ada", Idle(), Walk(), name="guard"), []
    fsm.add_transition(Idle, Walk, on="go")
    fsm.add_transition(Walk, Idle, after=1.0)
    fsm.observe(changes.append)
    fsm.start()
    fsm.send("go")
    fsm.update(1.0)
    dead = Fsm("Bo", Idle())
    dead.destroy()
    return {
        "classes": [getattr(gameframework, name) for name in CLASSES],
        "released class": type(dead),
        "constants": [ANY, DONE, POP, StateStatus.ENTERING, Variable("hp", default=3)],
        "changes": changes,
        "dead": dead,
        "errors": [
            error_of(fsm.start),
            error_of(dead.start),
            error_of(Fsm("Cy", Loop()).start),
            error_of(saving.restore, fsm, {"format": 1}),
            error_of(Blackboard().__getitem__, "hp"),
            error_of(Fsm("Di", Broken(), name="door").start),
        ],
    }
