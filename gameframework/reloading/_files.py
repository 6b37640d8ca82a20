"""Finds the files that define a game's states and blueprints, and notices when one is saved."""

from __future__ import annotations

import os
import sys
import sysconfig
import time
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

from .._definition.blueprint import Blueprint
from .._definition.source import running_source
from .._definition.state import FsmState
from .._definition.subclasses import family_of
from ._live import live
from ._reload import file_of

# Some file systems keep times in steps of two seconds, so a newer file's time proves nothing.
_COARSEST_TIME_NS = 2_000_000_000


class WatchedFile:
    __slots__ = ("_is_recent", "_stamp", "data", "module", "path")

    def __init__(self, path: str) -> None:
        self.path = path
        self.module: ModuleType | None = None  # it has none if an import of it has failed
        self.data = b""  # as last seen; empty while the file is missing
        self._stamp: object = None
        self._is_recent = False
        self.has_changed()

    def has_changed(self) -> bool:
        """Whether it has been written since the last call."""
        try:
            info = os.stat(self.path)
            stamp = info.st_mtime_ns, info.st_ctime_ns, info.st_size, info.st_ino
            if stamp == self._stamp and not self._is_recent:
                return False
            self._is_recent = abs(time.time_ns() - stamp[0]) < _COARSEST_TIME_NS
            data = Path(self.path).read_bytes()
        except OSError:  # an editor is replacing it, or has it locked
            stamp, data = None, b""
        has_changed = stamp != self._stamp or data != self.data
        self._stamp, self.data = stamp, data
        return has_changed

    def is_running(self) -> bool:
        """Whether the game runs on just this text, as it is taken to when first asked."""
        try:
            source = decode_source(self.data)
        except (SyntaxError, UnicodeDecodeError):
            return False
        return running_source(self.path, source) == source


def defining_modules() -> list[ModuleType]:
    """The game's modules that have a state, a base class of one, or a part of a blueprint."""
    # Not imported: a game that has no batches need not have NumPy.
    batch_state = getattr(sys.modules.get("gameframework.batch"), "BatchState", FsmState)
    states = [*family_of(FsmState), *family_of(batch_state)]
    names = {base.__module__: None for cls in states for base in cls.__mro__}
    for blueprint in live(Blueprint):
        names |= dict.fromkeys([blueprint._home, *(call.module for call in blueprint._calls)])
    modules = [sys.modules[name] for name in names if name in sys.modules]
    return [module for module in modules if is_of_game(file_of(module) or "")]


def is_of_game(file: str) -> bool:
    return file.endswith((".py", ".pyw")) and not file.startswith(_LIBRARIES)


_LIBRARIES = tuple(
    os.path.join(folder, "")
    for folder in (
        Path(__file__).parents[1],
        *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")),
    )
)
