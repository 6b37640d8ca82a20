"""What a test needs beyond the `dev` extra. Absent, it skips the test, but fails it in CI."""

import os
import shutil
from importlib.util import find_spec

import pytest


def need_module(name):
    """Go on only if that top-level module is installed. It is not imported."""
    if find_spec(name) is None:
        _lack(f"the module {name} is not installed")


def need_program(name):
    """Go on only if that program is on the PATH, and return its path."""
    return shutil.which(name) or _lack(f"the program {name} is not installed")


def need_file(path):
    """Go on only if that file, which `.ci/run` installs, is there, and return its path."""
    return path if path.is_file() else _lack(f"the file {path.name} is not installed")


def _lack(reason):
    if os.environ.get("CI", "").lower() in ("true", "1"):
        pytest.fail(f"{reason}, and CI must run every test", pytrace=False)
    pytest.skip(reason, allow_module_level=True)
