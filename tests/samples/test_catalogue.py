import ast
import pkgutil
from importlib.util import find_spec
from pathlib import Path

import pytest

import samples

# Names that start with an underscore are code shared between samples.
NAMES = [name for _, name, _ in pkgutil.iter_modules(samples.__path__) if not name.startswith("_")]


def test_discovery_finds_the_main_sample():
    assert "arena" in NAMES


@pytest.mark.parametrize("name", NAMES)
def test_a_sample_opens_with_its_purpose_and_its_command(name):
    # Parsed and not imported, because a sample may need an engine that is not installed.
    source = Path(find_spec(f"samples.{name}").origin).read_text(encoding="utf-8")
    purpose, _, rest = (ast.get_docstring(ast.parse(source)) or "").partition("\n\n")

    assert purpose.endswith("."), "open with a sentence that says what the sample shows"
    assert f"python -m samples.{name}" in rest
