import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.requirements import need_module

SCRIPT = [Path(sysconfig.get_path("scripts"), "gameframework")]
MODULE = [sys.executable, "-m", "gameframework"]

GAME = """
from gameframework import Blueprint, make_state
print("loading")
Idle, Walk, Lost = map(make_state, ["Idle", "巡逻", "Lost"])
GOOD, BAD = Blueprint(Idle, Walk), Blueprint(Idle, Walk, Lost)
GOOD.add_transition(Idle, Walk, after=1)
BAD.add_transition(Idle, Walk, after=1)
SPEED = 3
class Good: ...
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "game.py").write_text(GAME, encoding="utf-8")
    (tmp_path / "broken.py").write_text("\n1 / 0")

    def run(arguments, program=MODULE):
        return subprocess.run(
            [*program, *arguments.split()],
            cwd=tmp_path,
            env=os.environ | {"PYTHONIOENCODING": "ascii"},
            capture_output=True,
            encoding="utf-8",
        )

    return run


@pytest.mark.parametrize("program", [SCRIPT, MODULE], ids=["script", "module"])
def test_a_diagram_of_a_module_in_the_current_folder_is_all_that_is_printed(run, program):
    result = run("diagram game:GOOD", program)

    assert result.returncode == 0
    assert result.stdout.startswith("flowchart TB\n")
    assert "巡逻" in result.stdout


@pytest.mark.parametrize(
    ("options", "start"),
    [("a.mmd", "flowchart"), ("a.dot", "digraph"), ("a.svg", "<svg"), ("a.txt -f dot", "digraph")],
)
def test_the_format_follows_the_suffix_unless_it_is_given(run, tmp_path, options, start):
    if start == "<svg":
        need_module("pygraphviz")

    assert run(f"diagram game:GOOD -o {options}").returncode == 0
    assert (tmp_path / options.split()[0]).read_text(encoding="utf-8").startswith(start)


def test_check_exits_with_1_only_on_findings(run):
    assert run("check game:GOOD").returncode == 0

    result = run("check game:BAD game:GOOD", SCRIPT)

    assert result.returncode == 1
    assert result.stdout.splitlines() == [
        "game:BAD: unreachable: Nothing reaches Lost. "
        "Add a transition or a call that leads to it, or remove it.",
        "game:GOOD: no findings",
    ]


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        ("check game", "game is not MODULE:NAME."),
        ("check game.py:GOOD", "game.py:GOOD is not MODULE:NAME. Write game:GOOD."),
        ("check ./td/game.py:GOOD", "./td/game.py:GOOD is not MODULE:NAME. Write td.game:GOOD."),
        ("check ../game.py:GOOD", "../game.py:GOOD is not MODULE:NAME. For GUARD in"),
        ("check game:good", "game has no good. Did you mean GOOD?"),
        ("check game:Good", "game:Good is not a machine. Did you mean GOOD?"),
        ("check gone:GOOD", "cannot import gone: ModuleNotFoundError: No module named 'gone'"),
        (
            "check broken:X",
            "cannot import broken: ZeroDivisionError: division by zero (broken.py:2",
        ),
        ("check game:GOD", "game has no GOD. Did you mean GOOD?"),
        ("diagram game:SPEED", "3 is not a machine."),
        ("diagram game:GOOD -o a.png", "cannot tell a format from a.png."),
        ("diagram game:GOOD -o gone/a.dot", "cannot write gone"),
    ],
)
def test_a_mistake_is_answered_in_one_line(run, arguments, answer):
    result = run(arguments)

    (line,) = result.stderr.removeprefix("loading\n").splitlines()
    assert line.startswith(f"gameframework: {answer}")
    assert (result.returncode, result.stdout) == (2, "")


@pytest.mark.parametrize("command", ["diagram", "check"])
def test_each_command_has_help(run, command):
    assert command in run("--help").stdout
    assert "MODULE:NAME" in run(f"{command} --help").stdout
