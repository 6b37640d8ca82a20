"""A lambda that still runs after its file is edited is never taken for the one now on its line."""

import __future__

import ast
import linecache
import os
import shutil
from textwrap import dedent

import pytest

from gameframework.diagram import to_mermaid
from gameframework.saving import restore, snapshot
from tests.programs import run_python

from .project import HEADER, Owner

GAME = """
    import math
    LIMIT = 5
    def near(hp=0, mp=0): return hp
    class Slow(Recorded): pass
    class Walk(Recorded): pass
    def make(owner):
        fsm = Fsm(owner, Slow(), Walk())
        fsm.add_transition(Slow, Walk, after=lambda fsm: 1, when=lambda fsm: fsm.owner.hp > 5)
        fsm.add_transition(Slow, Walk, after=lambda fsm: 9, when=lambda fsm: fsm.owner.hp < 5)
        return fsm
"""
SHIFTS = {"down": ("class Slow", "\nclass Slow"), "up": ("import math\n", "import math; ")}


@pytest.fixture(params=["reload", "edit"])
def change(request, project):
    """A file can also be edited while the game runs, with no reload."""
    return getattr(project, request.param)


@pytest.mark.parametrize("shift", SHIFTS)
def test_a_save_keeps_each_sampled_delay_with_its_transition(project, change, shift):
    fsm = project.load(GAME).make(Owner())
    fsm.start()
    fsm.update(0.25)
    change(*SHIFTS[shift])
    loaded = project.load(GAME, "restarted").make(Owner())
    restore(loaded, snapshot(fsm))
    loaded.owner.take()
    loaded.update(1)
    assert loaded.owner.take() == ["Slow.leave", "Walk.enter"]


@pytest.mark.parametrize("shift", SHIFTS)
@pytest.mark.parametrize(
    "bodies",
    [
        ("fsm.a > 5", "fsm.a < 5"),
        ("fsm.a and fsm.b", "fsm.a or fsm.b"),
        ("fsm.a", "not fsm.a"),
        ("near(hp=1)", "near(mp=1)"),
        ("math.floor(fsm.a)", "math.ceil(fsm.a)"),
        ("any(it > 1 for it in owner)", "any(it > 2 for it in owner)"),
        ("fsm.a and fsm.b or fsm.c", "fsm.a and (fsm.b or fsm.c)"),
        ("1", "True"),
        ("near([0, 0, 0])", "near([0.0, 0.0, 0.0])"),
    ],
)
def test_a_diagram_shows_its_own_body(project, change, shift, bodies):
    source = GAME.replace("fsm.owner.hp > 5", bodies[0]).replace("fsm.owner.hp < 5", bodies[1])
    expected = to_mermaid(project.load(source, "unedited").make(Owner()))
    assert "(lambda)" not in expected
    fsm = project.load(source).make(Owner())
    change(*SHIFTS[shift])
    assert to_mermaid(fsm) == expected


def test_one_whose_text_is_gone_has_no_body(project, change):
    fsm = project.load(GAME).make(Owner())
    change("hp > 5", "hp > 77")
    diagram = to_mermaid(fsm)
    assert ("after 1, when (lambda)" in diagram, "77" in diagram) == (True, False)


def diagram_of(pieces, filename, flags=0):
    namespace = {"__name__": "level"}
    for piece in pieces:
        exec(compile(piece, filename, "exec", flags), namespace)
    return to_mermaid(namespace["make"](Owner()))


# Its call has other bytecode where the compiler does not see the import.
WITH_CALL = HEADER + dedent(GAME.replace("hp > 5", "hp > math.floor(5.5)"))
STATEMENTS = [ast.Module([each], []) for each in ast.parse(WITH_CALL).body]


def test_a_body_is_found_in_a_cell_of_a_notebook(monkeypatch):
    lines = WITH_CALL.splitlines(True)
    monkeypatch.setitem(linecache.cache, "cell.py", (0, None, lines, "cell.py"))
    assert "math.floor(5.5)" in diagram_of(STATEMENTS, "cell.py")


def test_a_body_is_found_in_an_unedited_file_whatever_compiled_it(tmp_path):
    """As when `__pycache__` is from an earlier patch release of Python."""
    file = tmp_path / "level.py"
    file.write_text(WITH_CALL, encoding="utf-8")
    # In a game that starts after the file was written.
    program = f"from {__name__} import *; print(diagram_of(STATEMENTS, {str(file)!r}))"
    assert "math.floor(5.5)" in run_python("-c", program)


@pytest.mark.skipif(os.name == "nt", reason="Windows gives no time of a file's last change")
@pytest.mark.parametrize("put_back", [shutil.copy2, os.replace])
def test_a_backup_with_an_older_date_counts_as_an_edit(tmp_path, put_back):
    file, backup, source = tmp_path / "level.py", tmp_path / "level.bak", HEADER + dedent(GAME)
    file.write_text(source, encoding="utf-8")
    backup.write_text(source.replace(*SHIFTS["down"]), encoding="utf-8")
    os.utime(backup, (1e9, 1e9))
    expected = diagram_of([source], str(shutil.copy(file, tmp_path / "unedited.py")))
    assert "(lambda)" not in expected
    put_back(backup, file)
    assert diagram_of([source], str(file)) == expected


def test_a_body_is_found_in_a_new_file_that_has_its_loaders_future_import(tmp_path):
    file = tmp_path / "level.py"
    file.write_text(WITH_CALL, encoding="utf-8")
    flags = __future__.annotations.compiler_flag
    assert "math.floor(5.5)" in diagram_of([WITH_CALL], str(file), flags)


def test_a_reload_knows_a_moved_guard_that_has_a_generator_in_it(project, host):
    kept = "G.add_transition(A, B, after=lambda f: 1, when=lambda f: any(it for it in [1]))"
    added = "G.add_transition(A, B, after=lambda f: 9, when=lambda f: True)"
    enemy = project.load(
        f"class A(Recorded): pass\nclass B(Recorded): pass\nG = Blueprint(A, B)\n{kept}"
    )
    fsm = host.start(enemy.G)
    host.run()
    project.reload(kept, f"{added}\n{kept}")
    fsm.observe(lambda change: host.owner.log.append(str(change.cause)))
    assert host.run(10) == ["A.leave", "after 1, when any((it for it in [1]))", "B.enter"]
