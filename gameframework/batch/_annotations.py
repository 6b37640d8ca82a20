"""Lets `typing.get_type_hints` resolve the name that `_state` imports only for checkers."""

from . import _state
from ._batch import FsmBatch

setattr(_state, FsmBatch.__name__, FsmBatch)
