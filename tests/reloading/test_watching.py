"""`HotReload` notices files as editors save them, and reports what it did."""

import os
import threading
import time

import pytest

from gameframework import FsmManager, GameFramework
from gameframework.reloading import HotReload
from gameframework.saving import checkpoint, rewind
from tests.support import refused

from .project import Owner

ENEMY = """
    SPEED = 1
    class Walk(FsmState):
        def on_update(self, fsm, dt, real_dt):
            fsm.owner.speed = SPEED
    GUARD = Blueprint(Walk)
"""
RELOADED = "HotReload: reloaded enemy.py.\n"


class Game:
    def __init__(self, blueprint, *modules):
        self.framework = GameFramework()
        self.framework.add_module(HotReload(*modules))
        self.spawn(blueprint)

    def spawn(self, blueprint):
        self.owner = self.framework.get_module(FsmManager).spawn(Owner(), blueprint).owner

    def speed_after(self, seconds=4):
        for _ in range(round(seconds * 60)):
            self.framework.update(1 / 60)
        return self.owner.speed


@pytest.fixture
def game(project):
    return Game(project.load(ENEMY).GUARD)


def test_a_save_applies_only_in_update_and_is_reported_once(project, capsys):
    threads = threading.active_count()
    game = Game(project.load(ENEMY).GUARD)
    project.edit("= 1", "= 2")
    assert (project.module("enemy").SPEED, threading.active_count()) == (1, threads)
    assert game.speed_after() == 2
    assert capsys.readouterr() == ("", RELOADED)


def test_two_saves_of_one_size_and_one_time_both_apply(project, game, monkeypatch):
    stat, first = os.stat, os.stat(project.path("enemy"))
    path = str(project.path("enemy"))  # as on a file system that keeps only whole seconds
    monkeypatch.setattr(
        os, "stat", lambda it, **options: first if it == path else stat(it, **options)
    )
    for speed in 2, 3:
        project.edit(f"= {speed - 1}", f"= {speed}")
        assert game.speed_after() == speed


def test_an_editor_may_write_a_new_file_and_rename_it(project, game):
    path = project.path("enemy")
    os.utime(path, (0, 0))
    game.speed_after()
    draft = path.with_suffix(".tmp")
    draft.write_text(path.read_text().replace("= 1", "= 2"))
    os.utime(draft, (0, 0))
    draft.replace(path)
    assert game.speed_after() == 2


@pytest.mark.parametrize("vanish", [lambda path: path.write_text(""), lambda path: path.unlink()])
def test_a_file_may_be_empty_or_missing_for_a_while(project, game, capsys, vanish):
    path = project.path("enemy")
    source = path.read_text()
    vanish(path)
    assert (game.speed_after(), capsys.readouterr().err) == (1, "")
    path.write_text(source.replace("= 1", "= 2"))
    assert (game.speed_after(), capsys.readouterr().err) == (2, RELOADED)


def test_a_file_is_left_alone_while_it_is_being_written(project, game, capsys):
    source = project.path("enemy").read_text().replace("= 1", "= 2")
    for length in range(len(source) - 40, len(source)):
        project.path("enemy").write_text(source[:length])
        game.framework.update(0.3)
    assert (game.speed_after(), capsys.readouterr().err) == (2, RELOADED)


def test_a_save_that_changes_nothing_reloads_nothing(project, game, capsys):
    project.module("enemy").SPEED = 7
    project.edit()
    assert (game.speed_after(), capsys.readouterr().err) == (7, "")


def test_a_game_that_is_given_no_time_still_reloads(project, game):
    game.speed_after()
    project.edit("= 1", "= 2")
    deadline = time.monotonic() + 20
    while game.owner.speed == 1 and time.monotonic() < deadline:
        game.framework.update(0.0)
        time.sleep(0.01)
    assert game.owner.speed == 2


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("GUARD = = 1", "SyntaxError"),
        ("GUARD = 1 / 0", "ZeroDivisionError"),
        ("GUARD = exit(3)", "SystemExit"),
        ("GUARD = Blueprint(Walk, Walk)", "Walk twice"),
        ("GUARD = Blueprint(Walk); GUARD.add_transition(Walk, Recorded)", "no state Recorded"),
    ],
)
def test_an_error_is_shown_once_with_its_line_and_the_next_save_applies(
    project, game, capsys, fault, words
):
    fault = fault.replace("exit", "__import__('sys').exit")
    project.edit("= 1", "= 2", "GUARD = Blueprint(Walk)", fault)
    assert game.speed_after(10) == 1
    report = capsys.readouterr().err
    assert (report.count("HotReload"), words in report) == (1, True)
    assert f'"{project.path("enemy")}", line {project.line_of("GUARD =")}' in report
    assert "_keeper" not in report
    project.edit(fault, "GUARD = Blueprint(Walk)")
    assert (game.speed_after(), capsys.readouterr().err) == (2, RELOADED)


def test_undoing_a_mistake_is_reported(project, game, capsys):
    project.edit("= 1", "= = 1")
    game.speed_after()
    project.edit("= = 1", "= 1")
    game.speed_after()
    assert capsys.readouterr().err.endswith("enemy.py is back to the code that the game runs.\n")


def test_an_error_in_a_new_states_hook_is_reported_and_the_game_goes_on(project, game, capsys):
    new = "class New(FsmState):\n    def on_init(self, fsm): 1 / 0\nGUARD = Blueprint(Walk, New)"
    project.edit("= 1", "= 2", "GUARD = Blueprint(Walk)", new)
    assert game.speed_after() == 2
    report = capsys.readouterr().err
    assert report.startswith("HotReload: reloaded enemy.py, and then a hook raised an error.")
    assert "Raised in New.on_init" in report


def test_fixing_a_new_file_that_is_imported_tries_again(project, game, capsys):
    project.write("tuning", "SPEED = = 5")
    project.edit("SPEED = 1", "from .tuning import SPEED")
    assert game.speed_after() == 1
    assert "tuning.py" in capsys.readouterr().err
    project.write("tuning", "SPEED = 5")
    assert game.speed_after() == 5


def test_a_module_that_is_imported_later_is_watched(project, game):
    game.speed_after()
    game.spawn(project.load(ENEMY, "boss").GUARD)
    game.framework.update(0.0)
    project.edit("= 1", "= 2", name="boss")
    assert game.speed_after() == 2


def test_a_mixins_file_and_a_module_that_is_given_are_watched(project):
    tuning = project.load("SPEED = 1", "tuning")
    project.write("mixins", "class Fast:\n    factor = 1")
    enemy = project.load("""
        from . import mixins, tuning
        class Walk(mixins.Fast, FsmState):
            def on_update(self, fsm, dt, real_dt):
                fsm.owner.speed = tuning.SPEED * self.factor
        GUARD = Blueprint(Walk)
    """)
    game = Game(enemy.GUARD, tuning)
    project.edit("= 1", "= 2", name="tuning")
    project.edit("= 1", "= 3", name="mixins")
    assert game.speed_after() == 6
    with refused("Pass a module"):
        HotReload("tuning")


def test_files_that_need_each_others_changes_apply_together(project, capsys):
    project.write("enemy", ENEMY + "    class Rest(FsmState): pass\n")
    source = "from .enemy import *\nBOSS = Blueprint(Walk, Rest)\n"
    game = Game(project.load(source + "BOSS.add_transition(Walk, Rest, on=0)", "boss").BOSS)
    project.edit(
        "= 1", "= 2", "Rest(FsmState): pass", "Rest(FsmState):\n def on_enter(s, f, e): ..."
    )
    assert game.speed_after() == 1
    project.edit("on=0", "on=0, pass_event=True", name="boss")
    assert game.speed_after() == 2
    assert capsys.readouterr().err.endswith("reloaded boss.py, enemy.py.\n")


def test_a_broken_file_blocks_no_other_and_is_not_reported_again(project, game, capsys):
    project.load(ENEMY, "boss")
    game.speed_after()
    project.edit("= 1", "= = 1", name="boss")
    for speed in 2, 3:
        project.edit(f"= {speed - 1}", f"= {speed}")
        assert game.speed_after() == speed
    assert capsys.readouterr().err.count("SyntaxError") == 1


def test_each_of_a_hundred_files_is_noticed_and_the_latest_quickly(project):
    modules = [project.load(ENEMY, f"enemy_{number}") for number in range(100)]
    game = Game(modules[70].GUARD)
    project.edit("= 1", "= 2", name="enemy_70")
    assert game.speed_after() == 2
    project.edit("= 2", "= 3", name="enemy_70")
    assert game.speed_after(0.4) == 3


def test_a_file_that_took_a_changed_value_is_named_and_follows_when_it_is_saved(project, capsys):
    settings = project.load(
        "SPEED, SIZE, T = 1, 1, Timer('t', 1)\nclass Art: ...\nART = Art(); ART.size = 1",
        "settings",
    )
    enemy = project.load(ENEMY.replace("SPEED = 1", "from .settings import *"))
    project.load("from .settings import SIZE, T\nSPEED = 1", "view")
    game = Game(enemy.GUARD, settings)
    project.edit("1, 1, Timer('t', 1)", "2, 1, Timer('t', 2)", name="settings")
    assert game.speed_after() == 1
    assert capsys.readouterr().err.replace("HotReload: ", "").splitlines() == [
        "reloaded settings.py.",
        "enemy.py still has the old SPEED, T, which it imported with `from`. Save it too.",
        "view.py still has the old T, which it imported with `from`. Restart the game.",
    ]
    for report in RELOADED, "":
        project.edit()
        assert (game.speed_after(), capsys.readouterr().err) == (2, report)


@pytest.mark.parametrize(
    ("old", "new", "is_named"),
    [
        ("None", "5", True),
        ("Mode.EASY", "Mode.HARD", True),
        ("Art", "Mode", True),
        ("make_state", "namedtuple", True),
        ("1", "2; del VALUE", False),
        ("Variable('v', default=1)", "Variable('v', default=5)", True),
        ("Variable('v')", "Variable('v', default=None)", True),
        ("Variable('v')", "Variable('w')", True),
        ("Variable('v', factory=list)", "Variable('v', factory=set)", True),
        *[
            (same, f"({same})", False)
            for same in [
                "None", "Mode.EASY", "Art", "Art()", "make_state('A')", "lambda: 1", "list[int]",
                "Variable('v')", "Variable('v', default=1.5)", "Variable('v', factory=lambda: [])",
                "TypeVar('T')", "type('Made', (), {})", "type('Made', (), {})()",
                "namedtuple('Made', 'x')", "Enum('Made', 'A')", "Enum('Made', 'A').A",
            ]
        ],
    ],
)  # fmt: skip
def test_a_taken_value_is_named_only_if_it_has_changed(project, capsys, old, new, is_named):
    lines = [
        "from collections import namedtuple",
        "from enum import Enum",
        "from typing import TypeVar",
        "from gameframework import Variable, make_state",
        "class Mode(Enum): EASY, HARD = 1, 2",
        "class Art: ...",
        f"VALUE = {old}",
    ]
    settings = project.load("\n".join(lines), "settings")
    enemy = project.load(ENEMY.replace("SPEED = 1", "SPEED = 1; from .settings import VALUE"))
    game = Game(enemy.GUARD, settings)
    project.edit(f"VALUE = {old}", f"VALUE = {new}", name="settings")
    game.speed_after()
    notice = "enemy.py still has the old VALUE, which it imported with `from`. Save it too."
    reports = capsys.readouterr().err.replace("HotReload: ", "").splitlines()
    assert reports == ["reloaded settings.py.", *[notice] * is_named]


@pytest.mark.parametrize(
    ("defines", "reads"),
    [
        ("SPEED = 1", "from . import settings; SPEED = settings.SPEED"),
        ("class Tuning: SPEED = 1", "from .settings import Tuning; SPEED = Tuning.SPEED"),
        ("def speed(value = 1): return value", "from .settings import speed; SPEED = speed()"),
    ],
)
def test_a_file_that_read_a_changed_value_at_its_top_follows_when_it_is_saved(
    project, defines, reads
):
    settings = project.load(defines, "settings")
    game = Game(project.load(ENEMY.replace("SPEED = 1", reads)).GUARD, settings)
    project.edit("= 1", "= 2", name="settings")
    assert game.speed_after() == 1
    project.edit()
    assert game.speed_after() == 2


def test_saves_with_no_edit_reload_a_file_once_after_anothers_edit(project, capsys):
    settings = project.load("SIZE = 1", "settings")
    game = Game(project.load(ENEMY).GUARD, settings)
    project.edit("= 1", "= 2", name="settings")
    for name in "enemy", "settings", "enemy", "settings":
        game.speed_after()
        project.edit(name=name)
    game.speed_after()
    assert capsys.readouterr().err == f"HotReload: reloaded settings.py.\n{RELOADED}"


def test_a_value_passes_down_a_chain_of_files_in_any_order_of_saves(project):
    settings = project.load("BASE = 1", "settings")
    tuning = project.load("from . import settings; SPEED = 2 * settings.BASE", "tuning")
    enemy = project.load(ENEMY.replace("SPEED = 1", "from . import tuning; SPEED = tuning.SPEED"))
    game = Game(enemy.GUARD, settings, tuning)
    project.edit("= 1", "= 5", name="settings")
    for name in "enemy", "tuning", "enemy":
        assert game.speed_after() == 2
        project.edit(name=name)
    assert game.speed_after() == 10


def test_a_value_that_was_taken_under_another_name_is_named(project, capsys):
    settings = project.load("PACE = 1", "settings")
    enemy = project.load(ENEMY.replace("SPEED = 1", "from .settings import PACE as SPEED"))
    game = Game(enemy.GUARD, settings)
    project.edit("= 1", "= 2", name="settings")
    game.speed_after()
    assert "enemy.py still has the old PACE" in capsys.readouterr().err


def test_a_file_that_ran_before_the_one_that_it_now_imports_follows_when_it_is_saved(project):
    enemy = project.load(ENEMY)
    game = Game(enemy.GUARD, project.load("SPEED = 2", "settings"))
    project.edit("= 2", "= 3", name="settings")
    project.edit("SPEED = 1", "from .settings import SPEED")
    assert game.speed_after() == 2
    project.edit()
    assert game.speed_after() == 3


def test_it_stays_through_a_rewind_to_before_it_was_added(project):
    framework = GameFramework()
    owner = framework.get_module(FsmManager).spawn(Owner(), project.load(ENEMY).GUARD).owner
    point = checkpoint(framework)
    framework.add_module(HotReload())
    rewind(point)
    project.edit("SPEED = 1", "SPEED = 22")
    for _ in range(10):
        framework.update(0.25)
    assert owner.speed == 22


def test_a_class_that_moves_to_another_file_is_reported_with_its_importers(project, capsys):
    enemy = project.load(f"{ENEMY}    class Hit: ...\n    class Hurt(FsmState): ...")
    project.load("from .enemy import Hit, Hurt, Walk", "player")
    game = Game(enemy.GUARD)
    project.write("moved", "class Hit: ...\nclass Hurt(FsmState): ...")
    project.edit("class Hit: ...\nclass Hurt(FsmState): ...", "from .moved import Hit, Hurt")
    game.speed_after()
    assert capsys.readouterr().err.replace("HotReload: ", "").splitlines() == [
        "reloaded enemy.py.",
        "player.py still has the old Hit, Hurt, which it imported with `from`. Restart the game.",
        "Hit has moved to another file, which makes it a new class. "
        "If the game keeps objects of the old one, restart it.",
    ]


def test_a_name_for_another_class_is_no_move(project, capsys):
    project.load("class Bow: ...", "bows")
    game = Game(project.load(f"{ENEMY}    class Sword: ...\n    WEAPON = Sword").GUARD)
    project.edit("WEAPON = Sword", "from .bows import Bow as WEAPON")
    game.speed_after()
    assert capsys.readouterr().err == RELOADED


@pytest.mark.parametrize("use", ["from .events import ROAR", "ROAR = events.ROAR"])
@pytest.mark.parametrize("is_new", [False, True])
def test_a_name_that_is_new_in_an_unwatched_file_says_so(project, capsys, use, is_new):
    events = project.load("HIT = object()", "events")
    game = Game(project.load(f"{ENEMY}    from . import events\n").GUARD)
    project.edit("HIT", "ROAR = HIT" if is_new else "ROARS = HIT", name="events")
    project.edit("", use)
    game.speed_after()
    advice = f"Restart with HotReload({events.__name__}) to watch it."
    report = capsys.readouterr().err
    assert ("'ROAR'" in report, advice in report) == (True, is_new)
