import sys
from importlib import import_module, invalidate_caches
from itertools import count
from textwrap import dedent

import pytest

NUMBERS = count()


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Import source as a module of its own, as the checker reads all of a state's module."""
    monkeypatch.syspath_prepend(tmp_path)
    names = []

    def load(*parts):
        names.append(name := f"game_{next(NUMBERS)}")
        source = "\n".join(["from gameframework import *", *map(dedent, parts)])
        (tmp_path / f"{name}.py").write_text(source, encoding="utf-8")
        invalidate_caches()
        return import_module(name)

    yield load
    for name in names:
        sys.modules.pop(name, None)
