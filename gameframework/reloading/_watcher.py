"""`HotReload`: the module that reloads a file when it is saved."""

from __future__ import annotations

import re
import sys
import traceback
from collections import deque
from linecache import checkcache, getlines
from pathlib import Path
from time import monotonic
from types import ModuleType

from .._hosting.module import GameFrameworkModule
from ._copies import changed_names, moved_classes, old_copies
from ._files import WatchedFile, defining_modules, is_of_game
from ._reload import check_module, file_of, replace_code

_INTERVAL = 0.25
_DEBOUNCE_TIME = 0.05  # a save is over when the file has been left alone for this long
_FILES_IN_TURN = 10
_RECENT_FILES = 2


class HotReload(GameFrameworkModule):
    """Reloads each file that defines the game's states or blueprints, soon after it is saved.

    It reports each reload on `sys.stderr`. If a file has an error, the game continues with its old
    code, and the file is tried again at the next save. It has no thread: everything happens in
    `update`.

    Args:
        modules: More modules to watch, such as one with the game's constants.

    Raises:
        GameFrameworkError: An argument is not one of the game's modules with a `.py` file.
    """

    priority = 1000  # early, so that a whole frame runs on the same code
    _outlives_rewind = True

    def __init__(self, *modules: ModuleType) -> None:
        self._files: dict[str, WatchedFile] = {}
        self._poll_queue: deque[WatchedFile] = deque()
        self._recent: deque[WatchedFile] = deque(maxlen=_RECENT_FILES)
        self._saved: dict[WatchedFile, None] = {}  # since the last try
        self._failed: dict[WatchedFile, str] = {}  # each with what was reported
        self._outdated: set[WatchedFile] = set()  # they may have read another file's old values
        self._module_count = 0
        self._wait = self._deadline = 0.0
        for module in map(check_module, modules):
            self._watch(file_of(module) or "", module)
        self._discover()

    def update(self, dt: float, real_dt: float, /) -> None:
        """Check a few files, and reload those that were saved. The framework calls this."""
        if len(sys.modules) != self._module_count:
            self._discover()
        self._wait -= real_dt
        if self._wait <= 0 or monotonic() >= self._deadline:
            self._poll()
            self._wait = _DEBOUNCE_TIME if self._saved else _INTERVAL
            self._deadline = monotonic() + self._wait

    def _discover(self) -> None:
        self._module_count = len(sys.modules)
        for module in defining_modules():
            self._watch(file_of(module) or "", module)

    def _watch(self, path: str, module: ModuleType | None) -> None:
        file = self._files.get(path)
        if file is None:
            file = self._files[path] = WatchedFile(path)
            self._poll_queue.append(file)
        if module is not None and file.module is not module:
            file.module = module
            if not file.is_running():  # it was saved between an earlier HotReload and this one
                self._saved[file] = None

    def _poll(self) -> None:
        changed = [] if self._saved else self._changed_in_turn()
        if changed or self._saved:  # files are often saved together, so look at them all
            changed += [file for file in self._poll_queue if file.has_changed()]
            self._saved |= dict.fromkeys(changed)
            if not changed:
                self._reload_saved()

    def _changed_in_turn(self) -> list[WatchedFile]:
        queue, files = self._poll_queue, list(self._recent)
        for _ in range(min(_FILES_IN_TURN, len(queue))):
            files.append(queue[0])
            queue.rotate(-1)
        return [file for file in files if file.has_changed()]

    def _reload_saved(self) -> None:
        saved, self._saved = [file for file in self._saved if file.data.strip()], {}
        for file in saved:
            if self._failed.pop(file, None) and file.is_running():
                _report(f"{Path(file.path).name} is back to the code that the game runs.")
            if file not in self._recent:
                self._recent.append(file)
        files = [
            file
            for file in (*saved, *self._failed)
            if file.module is not None
            and file.data.strip()
            and (file in self._outdated or not file.is_running())
        ]
        if not (saved and files) or (len(files) > 1 and self._try(files) is None):
            return
        # One by one, so that a broken file blocks no other. One may need another to go first.
        errors: dict[WatchedFile, BaseException] = {}
        while len(errors) < len(files):
            files = list(errors) or files
            errors = {file: error for file in files if (error := self._try([file])) is not None}
            if not errors:
                return
        for file, error in errors.items():
            self._report_failure(file, error)

    def _try(self, files: list[WatchedFile]) -> BaseException | None:
        before = {file.module: dict(vars(file.module)) for file in files if file.module}
        is_edited = not all(file.is_running() for file in files)
        try:
            replacement = replace_code(list(before))
        except (Exception, SystemExit) as error:
            return error
        for file in files:
            self._failed.pop(file, None)
        names = ", ".join([Path(file.path).name for file in files])
        try:
            replacement.run_hooks()
        except Exception as error:
            _report(f"reloaded {names}, and then a hook raised an error.\n{_describe(error)}")
        else:
            _report(f"reloaded {names}.")
        self._discover()
        changed = {module: changed_names(values, module) for module, values in before.items()}
        if is_edited or any(changed.values()):
            self._outdated.update(self._reloadable_files())
        if len(files) == 1 or not is_edited:  # or one may have run before another that it reads
            self._outdated -= set(files)
        for module, values in before.items():
            if changed[module]:
                self._note_old_values(module, changed[module])
            for name in moved_classes(values, module):
                _report(
                    f"{name} has moved to another file, which makes it a new class. "
                    "If the game keeps objects of the old one, restart it."
                )
        return None

    def _reloadable_files(self) -> list[WatchedFile]:
        return [it for it in self._poll_queue if it.module and it.module.__name__ != "__main__"]

    def _note_old_values(self, module: ModuleType, changed: list[str]) -> None:
        """Such files are not reloaded automatically, since that would reset their globals."""
        for importer, names in old_copies(module, changed):
            watched = [file for file in self._reloadable_files() if file.module is importer]
            self._outdated.update(watched)
            _report(
                f"{Path(file_of(importer) or '').name} still has the old {', '.join(names)}, which "
                f"it imported with `from`. {'Save it too' if watched else 'Restart the game'}."
            )

    def _report_failure(self, file: WatchedFile, error: BaseException) -> None:
        text = _describe(error) + self._advice_on(error)
        if self._failed.get(file) != text:
            _report(f"{file.path} was not reloaded, so the game runs on its old code.\n{text}")
        self._failed[file] = text
        # The mistake may be in a new file that this one imports.
        paths = [frame.filename for frame in traceback.extract_tb(error.__traceback__)]
        for path in *paths, getattr(error, "filename", None):
            if isinstance(path, str) and is_of_game(path):
                self._watch(path, None)

    def _advice_on(self, error: BaseException) -> str:
        """A name that is missing from a module may be new in a file that is not watched."""
        module = error.obj if isinstance(error, AttributeError) else None
        if isinstance(error, ImportError):
            module = sys.modules.get(error.name or "")
        if not isinstance(module, ModuleType) or not is_of_game(path := file_of(module) or ""):
            return ""
        if module.__name__ == "__main__" or (path in self._files and self._files[path].module):
            return ""
        missing = re.search(r"(?:name|attribute) '(\w+)'", str(error))
        if missing is None or missing[1] not in re.findall(r"\w+", "".join(getlines(path))):
            return ""  # a misspelt name
        return (
            f"\n{Path(path).name} is not watched, so the game has not seen changes to it. "
            f"Restart with HotReload({module.__name__}) to watch it."
        )


def _describe(error: BaseException) -> str:
    """Its traceback, with only the game's own lines."""
    checkcache()
    described = traceback.TracebackException.from_exception(error)
    described.stack[:] = [frame for frame in described.stack if is_of_game(frame.filename)]
    return "".join(described.format()).rstrip()


def _report(text: str) -> None:
    print(f"HotReload: {text}", file=sys.stderr, flush=True)
