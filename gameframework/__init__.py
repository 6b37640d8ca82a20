"""Typed state machines for Python games."""

from ._blackboard import Blackboard, Variable
from ._definition.state import FsmState
from ._errors import FsmDestroyedError, GameFrameworkError, TransitionLoopError
from ._hosting.framework import GameFramework
from ._hosting.manager import FsmManager
from ._hosting.module import GameFrameworkModule
from ._hosting.procedure import Procedure, ProcedureManager
from ._machine.fsm import Fsm

__all__ = [
    "Blackboard",
    "Fsm",
    "FsmDestroyedError",
    "FsmManager",
    "FsmState",
    "GameFramework",
    "GameFrameworkError",
    "GameFrameworkModule",
    "Procedure",
    "ProcedureManager",
    "TransitionLoopError",
    "Variable",
]
