"""Finds the game's managers, lone machines and batches, and keeps none of them alive."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, cast
from weakref import ref

from .._errors import GameFrameworkError, show
from .._hosting.framework import GameFramework
from .._hosting.manager import FsmManager
from .._machine.fsm import Fsm

if TYPE_CHECKING:
    from ..batch import FsmBatch


class Sources:
    def __init__(self) -> None:
        self._known: dict[int, ref[Any]] = {}
        self._modules: object = None
        self.arrivals = 0

    def watch(self, target: object) -> None:
        if isinstance(target, Fsm):
            target = cast("Fsm[Any]", target).root
        elif not _is_source(target):
            raise GameFrameworkError(
                f"Inspector: watch got {show(target)}. "
                "Pass an FsmManager, an Fsm, a BatchManager or an FsmBatch."
            )
        known = self._known.get(id(target))
        if known is None or known() is not target:
            self._known[id(target)] = ref(target)
            self.arrivals += 1

    def discover(self, game: GameFramework) -> None:
        if game._by_priority is not self._modules:  # each arrival makes a new list
            self._modules = game._by_priority
            for _, module in game._by_priority:
                if _is_source(module):
                    self.watch(module)

    def size(self) -> int:
        """About how many machines there are. It is asked every frame."""
        size = 0
        for reference in self._known.values():
            each = reference()
            size += each.count if isinstance(each, FsmManager) else each is not None
        return size

    def of_machines(self) -> list[FsmManager | Fsm[Any]]:
        """The managers, and the machines that none of those holds."""
        found: list[FsmManager | Fsm[Any]] = []
        for each in self._alive():
            if isinstance(each, FsmManager):
                found.append(each)
            elif isinstance(each, Fsm):
                fsm = cast("Fsm[Any]", each)
                host = self._known.get(id(fsm._manager))
                if not fsm._is_destroyed and (host is None or host() is None):
                    found.append(fsm)
        return found

    def batches(self) -> list[FsmBatch[Any]]:
        found: dict[int, FsmBatch[Any]] = {}
        for each in self._alive():
            if _is_from_batch(each, "BatchManager"):
                found |= {id(batch): batch for batch in each}
            elif _is_from_batch(each, "FsmBatch") and not each.is_shut_down:
                found[id(each)] = each
        return list(found.values())

    def _alive(self) -> list[Any]:
        alive: list[Any] = []
        for key, reference in list(self._known.items()):
            if (each := reference()) is None:
                del self._known[key]
            else:
                alive.append(each)
        return alive


def _is_source(value: object) -> bool:
    return isinstance(value, FsmManager) or _is_from_batch(value, "BatchManager", "FsmBatch")


def _is_from_batch(value: object, *names: str) -> bool:
    # Not imported: a game that has no batches need not have NumPy.
    module = sys.modules.get("gameframework.batch")
    return module is not None and isinstance(value, tuple(getattr(module, name) for name in names))
