"""What a checkpoint of a game, a manager, a lone machine or a lone batch covers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeAlias, TypeVar, cast

from .._errors import SnapshotError, is_subclass, show
from .._fsm import Fsm
from .._hosting.batches import Batch, BatchHost
from .._hosting.framework import GameFramework
from .._hosting.manager import FsmManager
from .._hosting.module import GameFrameworkModule
from .._pickling import UPDATING
from .._runtime.errors import check_alive, label
from .._runtime.lifecycle import being_initialised
from .._runtime.machine import Machine

Subject: TypeAlias = GameFramework | FsmManager | BatchHost | Fsm[Any] | Batch
T = TypeVar("T")


def check_subject(subject: object) -> str:
    """Return what errors call it."""
    if isinstance(subject, GameFramework | FsmManager | BatchHost):
        return type(subject).__name__
    if is_subclass(type(subject), Machine):  # isinstance would believe a mock
        subject = cast("Machine", subject)
        check_alive(subject, "take a checkpoint")
        who, manager = label(subject), subject._root._manager
        if manager is None and subject._root is not subject:
            raise SnapshotError(f"{who}: a child is rewound with its tree. Pass fsm.root.")
    elif isinstance(subject, Batch):
        subject._check_open("take a checkpoint")
        who, manager = subject._label, subject._manager
    else:
        raise SnapshotError(
            f"checkpoint got {show(subject)}. Pass a GameFramework, an FsmManager or a "
            "BatchManager, or an Fsm or FsmBatch that has no manager."
        )
    if manager is not None:
        raise SnapshotError(
            f"{who}: it has a manager, and cannot go back in time without it. "
            "Pass the manager, or the whole game, to checkpoint."
        )
    return who


def modules_of(subject: Subject) -> list[GameFrameworkModule]:
    if isinstance(subject, GameFramework):
        return [each for _, each in subject._by_priority if not each._outlives_rewind]
    return [subject] if isinstance(subject, GameFrameworkModule) else []


def missing_from(known: Iterable[object], objects: Iterable[T]) -> list[T]:
    """By identity, since a game's subclass may define `==`."""
    ids = set(map(id, known))
    return [each for each in objects if id(each) not in ids]


class Scope:
    """The machines and batches that a subject and some modules have now."""

    __slots__ = ("batch_hosts", "batches", "game", "managers", "modules", "roots")

    def __init__(self, subject: Subject, modules: list[GameFrameworkModule]) -> None:
        self.game = subject if isinstance(subject, GameFramework) else None
        self.modules = modules
        self.managers = [each for each in modules if isinstance(each, FsmManager)]
        self.batch_hosts = [each for each in modules if isinstance(each, BatchHost)]
        self.roots: list[Any] = [subject] if isinstance(subject, Machine) else []
        self.batches: list[Batch] = [subject] if isinstance(subject, Batch) else []
        for manager in self.managers:
            self.roots += manager._registry.machines.values()
        for host in self.batch_hosts:
            self.batches += host._batches

    def find_running(self) -> str | None:
        """The name of something in it that is in the middle of a frame or a hook."""
        if self.game is not None and self.game._is_updating is UPDATING:
            return type(self.game).__name__
        for manager in self.managers:
            if manager._fsm_scheduler.is_busy:
                return type(manager).__name__
            if early := being_initialised(manager):
                return label(early[0])
        for host in self.batch_hosts:
            if host._is_updating is UPDATING:
                return type(host).__name__
        for root in self.roots:
            if root._depth or root._is_handling_event or root._is_held:
                return label(root)
        return next((each._label for each in self.batches if each._is_in_hook), None)

    def check_between_frames(self, who: str, call: str) -> None:
        if running := self.find_running():
            raise SnapshotError(
                f"{who}: {call} was called while {running} is in a frame or a hook. "
                "Call it from the game's loop, between frames."
            )
