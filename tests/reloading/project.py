"""A game's package in a temporary folder, for tests that edit real files."""

import sys
from contextlib import contextmanager
from importlib import import_module, invalidate_caches
from itertools import count
from textwrap import dedent

from gameframework import FsmState
from gameframework.reloading import reload

HEADER = """\
from dataclasses import dataclass, field
from enum import Enum, Flag, IntEnum, auto
from functools import partial
from gameframework import *
from tests.reloading.project import Recorded
"""
_numbers = count()


class Owner:
    """Its states write in `log`."""

    def __init__(self):
        self.log = []
        self.hp = 10

    def take(self):
        lines, self.log[:] = list(self.log), []
        return lines


def _recorder(hook):
    def record(state, fsm, *args):
        fsm.owner.log.append(f"{type(state).__name__}.{hook}")

    record.__name__ = f"on_{hook}"
    return record


class Recorded(FsmState):
    """A state that records all of its life but its updates."""

    on_init, on_enter, on_leave, on_destroy = map(_recorder, ["init", "enter", "leave", "destroy"])


class Project:
    def __init__(self, folder):
        self.name = f"edited_game_{next(_numbers)}"
        self.folder = folder / self.name
        self.folder.mkdir()
        (self.folder / "__init__.py").touch()

    def path(self, name):
        return self.folder / f"{name}.py"

    def write(self, name, source):
        self.path(name).write_text(HEADER + dedent(source), encoding="utf-8")
        invalidate_caches()

    def module(self, name):
        return import_module(f"{self.name}.{name}")

    def load(self, source, name="enemy"):
        self.write(name, source)
        return self.module(name)

    def edit(self, *replacements, name="enemy"):
        """Save the file with each text replaced by the next. "" stands for the file's end."""
        source = self.path(name).read_text(encoding="utf-8")
        for old, new in zip(replacements[::2], replacements[1::2], strict=True):
            assert old in source
            source = source.replace(old, new) if old else f"{source}{dedent(new)}\n"
        self.path(name).write_text(source, encoding="utf-8")

    def reload(self, *replacements, name="enemy"):
        self.edit(*replacements, name=name)
        reload(self.module(name))

    def line_of(self, text, name="enemy"):
        lines = self.path(name).read_text(encoding="utf-8").splitlines()
        return next(number for number, line in enumerate(lines, 1) if text in line)


@contextmanager
def project_in(folder):
    project = Project(folder)
    sys.path.insert(0, str(folder))
    try:
        yield project
    finally:
        sys.path.remove(str(folder))
        for name in list(sys.modules):
            if name.partition(".")[0] == project.name:
                del sys.modules[name]
