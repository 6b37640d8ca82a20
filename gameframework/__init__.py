"""Typed state machines for Python games."""

from ._blackboard import Blackboard, Variable
from ._definition.blueprint import Blueprint
from ._definition.callback_states import function_state, make_state
from ._definition.state import FsmState
from ._definition.transition import ANY, DONE, POP
from ._errors import FsmDestroyedError, GameFrameworkError, TransitionLoopError
from ._hosting.framework import GameFramework
from ._hosting.manager import FsmManager
from ._hosting.module import GameFrameworkModule
from ._hosting.procedure import Procedure, ProcedureManager
from ._machine.features.fades import StateStatus
from ._machine.features.observers import Cause, StateChange
from ._machine.fsm import Fsm

__all__ = [
    "ANY",
    "DONE",
    "POP",
    "Blackboard",
    "Blueprint",
    "Cause",
    "Fsm",
    "FsmDestroyedError",
    "FsmManager",
    "FsmState",
    "GameFramework",
    "GameFrameworkError",
    "GameFrameworkModule",
    "Procedure",
    "ProcedureManager",
    "StateChange",
    "StateStatus",
    "TransitionLoopError",
    "Variable",
    "function_state",
    "make_state",
]
