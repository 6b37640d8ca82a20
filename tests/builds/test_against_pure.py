"""The compiled build does what the checkout's source does as pure Python. See `.ci/compiled`.

For a long run, set `BUILD_GAMES` and `BUILD_SEED`.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from gameframework import COMPILED
from tests.laws.comparing import assert_same_traces, play
from tests.support import CHECKOUT, IMPORT_PATH, ROOT

pytestmark = pytest.mark.skipif(
    not COMPILED or CHECKOUT == ROOT, reason="it compares the compiled build with a checkout"
)
SEEDS = os.environ.get("BUILD_SEED", "0"), os.environ.get("BUILD_GAMES", "30")


def printed_on(package, *arguments):
    environment = os.environ | {"PYTHONPATH": str(package)}
    command = [sys.executable, "-P", *arguments]
    return subprocess.check_output(command, env=environment, text=True).splitlines()


def test_the_two_builds_are_what_they_are_taken_for():
    program = "-c", "import gameframework; print(gameframework.COMPILED)"
    assert printed_on(IMPORT_PATH, *program) + printed_on(CHECKOUT, *program) == ["True", "False"]


@pytest.mark.parametrize("saver", ["pure", "compiled"])
def test_random_games_have_equal_traces_and_load_each_others_saves_and_pickles(saver, tmp_path):
    first, second = (CHECKOUT, IMPORT_PATH) if saver == "pure" else (IMPORT_PATH, CHECKOUT)
    expected = play(first, ROOT, SEEDS, tmp_path / "expected")
    got = play(second, ROOT, SEEDS, tmp_path / "got", tmp_path / "expected")
    assert_same_traces(got, expected)
    assert [key for key, trace in got.items() if trace[0].startswith("('failed'")] == []


def test_an_odd_value_is_taken_or_refused_alike():
    program = Path(__file__).with_name("odd_values.py")
    pure, compiled = printed_on(CHECKOUT, program), printed_on(IMPORT_PATH, program)
    assert len(pure) > 4000
    assert [line for line in pure if "NameError" in line] == []
    assert [pair for pair in zip(pure, compiled, strict=True) if pair[0] != pair[1]] == []
