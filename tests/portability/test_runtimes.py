"""The tour plays the same wherever a game ships, and its saves travel both ways.

`.ci/run` installs Pyodide, PyInstaller, Cython and Nuitka. `.ci/interpreters` tries other Pythons.
"""

import shutil
import subprocess
import sys
from importlib.metadata import files
from pathlib import Path

import pytest

from tests.requirements import need_file, need_module, need_program
from tests.support import CHECKOUT, ROOT

HERE = Path(__file__).parent
ENGINES = "direct", "esper", "panda3d", "pygame", "pyglet"
COMPILERS = {"Cython": ("Cython.Build.Cythonize", "--inplace"), "Nuitka": ("nuitka", "--module")}
TRACE = (HERE / "tour.txt").read_text().splitlines()


@pytest.fixture
def game(tmp_path):
    """A folder away from the checkout, with the tour and the package."""
    folder = tmp_path / "game"
    shutil.copytree(CHECKOUT / "gameframework", folder / "gameframework")
    for name in "main.py", "tour.py":
        shutil.copy(HERE / name, folder)
    return folder


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    return (result.stdout + result.stderr).splitlines()


def traces_of(command, game):
    """Play here, then by `command` from the saves made here, then here from the saves it made."""
    ours, theirs = game.with_name("ours"), game.with_name("theirs")
    ours.mkdir()
    theirs.mkdir()
    python = sys.executable, game / "main.py"
    return [
        run(*python, ours, ours, cwd=ours),
        run(*command, theirs, ours, cwd=theirs),
        run(*python, ours, theirs, cwd=ours),
    ]


def test_the_tour_needs_no_asserts_or_docstrings_and_gives_no_warning(game):
    command = sys.executable, "-OO", "-X", "dev", "-W", "error", game / "main.py"
    assert traces_of(command, game) == [TRACE] * 3


def test_the_tour_plays_in_pyodide(game):
    node = need_program("node")
    need_file(ROOT / "node_modules/pyodide/pyodide.mjs")
    # Both are pure Python, so what pip unpacked here serves, with no download by Pyodide.
    for file in (*files("attrs"), *files("typing-extensions")):
        if file.suffix != ".pyc":
            (game / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file.locate(), game / file)
    assert traces_of((node, HERE / "pyodide.mjs", game), game) == [TRACE] * 3


def test_the_tour_plays_frozen_by_pyinstaller_with_no_hidden_imports(game, monkeypatch):
    need_module("PyInstaller")
    if sys.platform == "linux":
        need_program("objdump")
    monkeypatch.setenv("PYINSTALLER_CONFIG_DIR", str(game.with_name("cache")))
    # It follows the adapters' imports, and would bundle every engine that is installed here.
    unused = [f"--exclude-module={name}" for name in ENGINES]
    run(sys.executable, "-m", "PyInstaller", *unused, "main.py", cwd=game)
    assert traces_of([game / "dist/main/main"], game) == [TRACE] * 3


@pytest.mark.parametrize("compiler", COMPILERS.values(), ids=COMPILERS)
def test_a_compiled_game_keeps_its_cues_hook_options_and_set_up(compiler, game, monkeypatch):
    need_module(compiler[0].partition(".")[0])
    need_program("gcc")
    monkeypatch.setenv("CFLAGS", "-O0")
    monkeypatch.setenv("NUITKA_CACHE_DIR", str(game.with_name("cache")))
    source = Path(shutil.copy(HERE / "compiled_game.py", game))
    play = sys.executable, "-c", "import compiled_game; compiled_game.main()"
    trace = ["sound swish", "trail", "strike", "trail", "draw on the screen", "warnings 0"]
    assert run(*play, cwd=game) == ["compiled False", *trace]
    run(sys.executable, "-m", *compiler, source.name, cwd=game)
    source.unlink()
    assert run(*play, cwd=game) == ["compiled True", *trace]
