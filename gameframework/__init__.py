"""Typed state machines for Python games."""

from . import _annotations, _machine  # noqa: F401 # pyright: ignore[reportUnusedImport]
from ._blackboard import Blackboard
from ._build import COMPILED
from ._definition.blueprint import Blueprint
from ._definition.callback_states import function_state, make_state
from ._definition.cause import Cause
from ._definition.cues import at, every
from ._definition.game_hooks import hook
from ._definition.state import FsmState
from ._definition.timer import Timer
from ._definition.transition import ANY, DONE, POP
from ._errors import FsmDestroyedError, GameFrameworkError, TransitionLoopError
from ._features.state_change import StateChange
from ._features.state_status import StateStatus
from ._fsm import Fsm
from ._hosting.framework import GameFramework
from ._hosting.manager import FsmManager
from ._hosting.module import GameFrameworkModule
from ._hosting.procedure import Procedure, ProcedureManager
from ._variable import Variable

__version__ = "0.2.0"

__all__ = [
    "ANY",
    "COMPILED",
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
    "Timer",
    "TransitionLoopError",
    "Variable",
    "at",
    "every",
    "function_state",
    "hook",
    "make_state",
]
