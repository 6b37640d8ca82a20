"""Lets `typing.get_type_hints` resolve the names that lower layers import only for checkers."""

from types import ModuleType

from . import _fsm
from ._definition import blueprint, callback_states, state, transition
from ._features import state_change
from ._hosting import module
from ._hosting.framework import GameFramework
from ._hosting.manager import FsmManager

_MISSING: list[tuple[ModuleType, type]] = [
    *((each, _fsm.Fsm) for each in (blueprint, callback_states, state, state_change, transition)),
    (_fsm, FsmManager),
    (module, GameFramework),
]

for _module, _class in _MISSING:
    setattr(_module, _class.__name__, _class)

# attrs gives the methods that it writes a copy of their module's globals.
state_change.StateChange.__init__.__globals__["Fsm"] = _fsm.Fsm
