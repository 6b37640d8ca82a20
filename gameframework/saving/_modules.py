"""Rewinds what a game and its modules keep outside their machines."""

from __future__ import annotations

from functools import partial
from typing import Any

from .._hosting.batches import BatchHost
from .._hosting.framework import GameFramework
from .._hosting.manager import FsmManager
from .._hosting.module import GameFrameworkModule
from .._hosting.procedure import ProcedureManager
from ._contents import Step
from ._scope import Scope, missing_from

# By name, since the other attributes of a game's subclass are the game's own data.
_SETTINGS: dict[type, tuple[str, ...]] = {
    GameFramework: ("_is_shut_down", "_max_delta", "_time_scale"),
    FsmManager: (
        "_error_handler", "_is_shut_down", "ignores_time_scale", "paused", "stagger_updates",
    ),
    BatchHost: ("_batches", "_is_shut_down", "paused"),
    ProcedureManager: ("_fsm",),
}  # fmt: skip


def capture_modules(scope: Scope) -> list[Step]:
    game = scope.game
    settings: list[tuple[object, str, object]] = [
        (holder, name, getattr(holder, name))
        for holder in [game, *scope.modules]
        for cls, names in _SETTINGS.items()
        if isinstance(holder, cls)
        for name in names
        if not _is_read_only(holder, name)
    ]
    settings += [(batch, "_manager", batch._manager) for batch in scope.batches]
    steps: list[Step] = [partial(_put_back_settings, settings)]
    if game is not None:
        steps.append(partial(_put_back_modules, game, game._by_priority))
    return steps


def _is_read_only(holder: object, name: str) -> bool:
    """A subclass may compute a setting from its own data."""
    member = getattr(type(holder), name, None)
    return isinstance(member, property) and member.fset is None


def _put_back_settings(settings: list[tuple[object, str, object]]) -> None:
    for holder, name, value in settings:
        if getattr(holder, name) is not value:
            setattr(holder, name, value)


def _put_back_modules(game: GameFramework, saved: list[tuple[Any, GameFrameworkModule]]) -> None:
    if game._by_priority is saved:  # add_module makes a new list
        return
    added = missing_from(saved, game._by_priority)
    for _, module in added:
        object.__setattr__(module, "_framework", None)
    entries = [each for each in saved if not each[1]._outlives_rewind]
    entries += [each for each in game._by_priority if each[1]._outlives_rewind]
    order = {id(each): at for at, each in enumerate([*saved, *added])}
    entries.sort(key=lambda each: (-each[0], order[id(each)]))
    for _, module in entries:
        object.__setattr__(module, "_framework", game)
    game._modules = {type(module): module for _, module in entries}
    game._by_priority = entries if any(each[1]._outlives_rewind for each in added) else saved
