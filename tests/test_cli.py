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
    (tmp_path / "quits.py").write_text("import sys; sys.exit(0)")
    (tmp_path / "loops.py").write_text("import signal; signal.default_int_handler(2, None)")

    def run(arguments, program=MODULE, **variables):
        return subprocess.run(
            [*program, *arguments.split()],
            cwd=tmp_path,
            env=os.environ | {"PYTHONIOENCODING": "ascii", **variables},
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


def test_check_prints_a_file_name_that_the_locale_cannot_decode(run, tmp_path):
    (tmp_path / "game.py").rename(tmp_path / "épée.py")
    result = run("check épée.py:GOOD", LC_ALL="C", PYTHONUTF8="0")
    assert (result.returncode, result.stdout) == (0, "épée.py:GOOD: no findings\n")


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
        ("check game.py", "game.py is not MODULE:NAME. For GUARD in"),
        ("check gone.py:GOOD", "there is no file {folder}gone.py. Check the path."),
        pytest.param(f"check {'a' * 300}.py:GOOD", "there is no file", id="long name"),
        ("check quits:X", "cannot import quits: it was stopped by SystemExit(0) (quits.py:1). If"),
        ("check loops:X", "cannot import loops: it was stopped by KeyboardInterrupt() (loops.py:1"),
        ("check ./:GOOD", ". is not a Python file."),
        ("check game.py:GOD", "game.py has no GOD. Did you mean GOOD?"),
        ("check broken.py:X", "cannot import broken.py: ZeroDivisionError"),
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
def test_a_mistake_is_answered_in_one_line(run, tmp_path, arguments, answer):
    result = run(arguments)
    answer = answer.format(folder=f"{tmp_path}{os.sep}")

    (line,) = result.stderr.removeprefix("loading\n").splitlines()
    assert line.startswith(f"gameframework: {answer}")
    assert (result.returncode, result.stdout) == (2, "")


@pytest.mark.parametrize("command", ["diagram", "check"])
def test_each_command_has_help(run, command):
    assert command in run("--help").stdout
    assert "MODULE:NAME" in run(f"{command} --help").stdout


STATES = "from gameframework import FsmState\nclass Idle(FsmState): ...\nclass Lost(FsmState): ..."
BOSS = """
from gameframework import Blueprint
from {} import Idle
from {} import Lost
GUARD = Blueprint(Idle, Lost)
GUARD.add_transition(Idle, Lost, after=1)
print(__name__)
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize(
    ("file", "packages", "imports", "module"),
    [
        ("boss.py", "", "states states", "boss"),
        ("src/boss.py", "", "states states", "boss"),
        ("src/game/boss.py", "src/game", "game.states .states", "game.boss"),
        ("src/game/boss.py", "", "game.states .states", "game.boss"),
        ("src/game/__init__.py", "", "game.states .states", "game"),
        ("src/game/ai/boss.py", "src/game", "game.ai.states .states", "game.ai.boss"),
        ("src/our/game/boss.py", "src/our/game", "our.game.states .states", "our.game.boss"),
        ("src/boss.py", "src", "src.states .states", "src.boss"),
        ("lib/game/ai/boss.py", "lib/game lib/game/ai", "game.ai.states .states", "game.ai.boss"),
        ("td/boss.py", "", "td.states .states", "td.boss"),
        ("td/td.py", "", "states states", "td"),
        ("code/boss.py", "", "states states", "boss"),
        ("my-game/big-boss.py", "", "states states", "big-boss"),
    ],
)
def test_a_file_is_imported_as_its_game_would(run, tmp_path, file, packages, imports, module):
    write(tmp_path, {f"{package}/__init__.py": "" for package in packages.split()})
    write(
        tmp_path, {file: BOSS.format(*imports.split()), Path(file).with_name("states.py"): STATES}
    )
    (tmp_path / "game.py").unlink()

    result = run(f"check {file}:GUARD", SCRIPT)

    assert (result.stderr, result.stdout) == (f"{module}\n", f"{file}:GUARD: no findings\n")


@pytest.mark.parametrize("program", [SCRIPT, MODULE], ids=["script", "module"])
def test_a_file_is_drawn_by_a_path_from_anywhere(run, tmp_path, tmp_path_factory, program):
    project = tmp_path_factory.mktemp("project")
    boss = BOSS.format("game.states", ".states")
    write(project / "src/game", {"__init__.py": "", "states.py": STATES, "boss.py": boss})

    for folder in project, Path("..", project.name):
        assert "Lost" in run(f"diagram {folder}/src/game/boss.py:GUARD", program).stdout


@pytest.mark.parametrize("files", [["os.py"], ["a-1/boss.py", "a-2/boss.py"], ["boss.v2.py"]])
def test_a_file_that_no_name_would_import_is_refused(run, tmp_path, files):
    write(tmp_path, dict.fromkeys(files, STATES))

    result = run("check " + " ".join(f"{file}:Idle" for file in files), SCRIPT)

    assert result.returncode == 2
    assert result.stderr.startswith(f"gameframework: cannot import {Path(files[-1])}")
    assert "Rename it" in result.stderr
