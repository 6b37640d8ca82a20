"""Finds the game's managers, lone machines, batches and blueprints.

They are tracked only from the first use of this package, so that other games pay nothing.
"""

import gc
from typing import Any
from weakref import WeakValueDictionary

from .. import _reloads
from .._definition.blueprint import Blueprint
from .._fsm import Fsm
from .._hosting.batches import Batch
from .._hosting.manager import FsmManager
from .._runtime.machine import Machine


def start_tracking() -> WeakValueDictionary[int, Any]:
    if _reloads.tracked is None:
        kinds = Blueprint, FsmManager, Fsm, Batch
        found = [each for each in _all_objects() if issubclass(type(each), kinds)]
        _reloads.tracked = WeakValueDictionary({id(it): it for it in found if _is_wanted(it)})
    return _reloads.tracked


def _all_objects() -> list[object]:
    objects: list[object] = gc.get_objects()
    # This class is older than every machine, so if it is not frozen then no machine is.
    if gc.get_freeze_count() and not any(each is Fsm for each in objects):
        gc.unfreeze()
        objects = gc.get_objects()
        gc.freeze()
    return objects


def _is_wanted(value: object) -> bool:
    """False for one whose constructor raised, and for a machine that is found through another."""
    if isinstance(value, Machine):
        return hasattr(value, "_features") and value._parent is None and value._manager is None
    return any(hasattr(value, name) for name in ("_calls", "_registry", "_is_shut_down"))


def live(*kinds: type) -> list[Any]:
    values = [reference() for reference in start_tracking().valuerefs()]
    return [each for each in values if isinstance(each, kinds)]


def live_roots() -> list[Machine]:
    roots: list[Machine] = [each for each in live(Fsm) if each._manager is None]
    for manager in live(FsmManager):
        roots += manager._all_roots()
    return [each for each in roots if each._root is each and not each._is_destroyed]
