"""Finds the game's managers, lone machines and batches, and keeps none of them alive."""

from __future__ import annotations

from itertools import chain, count
from typing import TYPE_CHECKING, Any, cast
from weakref import ref

from .._errors import GameFrameworkError, show
from .._fsm import Fsm
from .._hosting.batches import Batch, BatchHost
from .._hosting.framework import GameFramework
from .._hosting.manager import FsmManager

if TYPE_CHECKING:
    from ..batch import BatchManager, FsmBatch


_ALONE = "no manager"


class Sources:
    def __init__(self) -> None:
        self._known: dict[int, ref[Any]] = {}
        self._labels: dict[int, str] = {}
        self._modules: object = None
        self.added = 0

    def watch(self, target: object, is_module: bool = False) -> None:
        if isinstance(target, Fsm):
            target = cast("Fsm[Any]", target).root
        elif not _is_source(target):
            raise GameFrameworkError(
                f"Inspector: watch got {show(target)}. "
                "Pass an FsmManager, an Fsm, a BatchManager or an FsmBatch."
            )
        known = self._known.get(id(target))
        if known is None or known() is not target:
            self._labels[id(target)] = self._new_label(target, is_module)
            self._known[id(target)] = ref(target)
            self.added += 1

    def _new_label(self, target: object, is_module: bool) -> str:
        """What tells apart two machines of one name. It is the same in each run of a game."""
        stem = type(target).__name__ + ("" if is_module else ", watched")
        fsm = cast("Fsm[Any]", target) if isinstance(target, Fsm) else None
        if fsm is not None:
            stem = _ALONE if fsm.manager is None else f"{type(fsm.manager).__name__}, watched"
        taken = {
            self._labels[id(each)]
            for each in self._alive()
            if each is not target and _could_clash(each, fsm)
        }
        labels = chain([stem], (f"{stem} {number}" for number in count(2)))
        return next(label for label in labels if label not in taken)

    def label_of(self, fsm: Fsm[Any]) -> str:
        """The name of its manager on the page."""
        for source in fsm.manager, fsm:
            known = self._known.get(id(source))
            if source is not None and known is not None and known() is source:
                return self._labels[id(source)]
        return _ALONE

    def managers(self) -> list[FsmManager]:
        return [each for each in self._alive() if isinstance(each, FsmManager)]

    def discover(self, game: GameFramework) -> None:
        if game._by_priority is not self._modules:  # adding a module makes a new list
            self._modules = game._by_priority
            for _, module in game._by_priority:
                if _is_source(module):
                    self.watch(module, is_module=True)

    def size(self) -> int:
        """About how many machines there are. It is asked every frame."""
        size = 0
        for reference in self._known.values():
            each = reference()
            if isinstance(each, FsmManager):
                size += each.count
            else:  # a rewind may bring a destroyed machine back, to be observed again
                size += each is not None and not getattr(each, "is_destroyed", False)
        return size

    def of_machines(self) -> list[FsmManager | Fsm[Any]]:
        """The managers, and the machines that none of those holds."""
        found: list[FsmManager | Fsm[Any]] = []
        for each in self._alive():
            if isinstance(each, FsmManager):
                found.append(each)
            elif isinstance(each, Fsm):
                fsm = cast("Fsm[Any]", each)
                host = self._known.get(id(fsm.manager))
                if not fsm.is_destroyed and (host is None or host() is None):
                    found.append(fsm)
        return found

    def batches(self) -> list[FsmBatch[Any]]:
        found: dict[int, FsmBatch[Any]] = {}
        for each in self._alive():
            if isinstance(each, BatchHost):
                found |= {id(batch): batch for batch in cast("BatchManager", each)}
            elif (
                isinstance(each, Batch) and not (batch := cast("FsmBatch[Any]", each)).is_shut_down
            ):
                found[id(batch)] = batch
        return list(found.values())

    def _alive(self) -> list[Any]:
        alive: list[Any] = []
        for key, reference in list(self._known.items()):
            if (each := reference()) is None:
                del self._known[key], self._labels[key]
            else:
                alive.append(each)
        return alive


def _could_clash(source: Any, fsm: Fsm[Any] | None) -> bool:
    """Whether a source may have a machine of the same name as `fsm` or, with None, as any."""
    if isinstance(source, FsmManager):
        return not source.is_shut_down
    if not isinstance(source, Fsm) or source.is_destroyed:
        return False
    return fsm is not None and source.full_name == fsm.full_name


def _is_source(value: object) -> bool:
    return isinstance(value, FsmManager | BatchHost | Batch)
