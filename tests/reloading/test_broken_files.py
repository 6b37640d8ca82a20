"""A reload that fails changes nothing, and the next good one applies."""

import json
import sys

import pytest

import gameframework
from gameframework import FsmState, GameFrameworkError
from gameframework.reloading import reload
from tests.programs import run_python
from tests.support import refused

from .project import Owner

ENEMY = """
    import attrs
    from typing import NamedTuple
    SPEED = 1
    BOARD, MANAGER = Blackboard(), FsmManager()
    class Mood(Enum):
        CALM = 1
    class Rank(IntEnum):
        LOW = 5
    class Point(NamedTuple):
        x: int
    @attrs.define
    class Hit:
        damage: int = 3
    def verb(): return "old"
    class Idle(Recorded): pass
    @dataclass
    class Chase(Recorded):
        reach: int = 1
        def on_update(self, fsm, dt, real_dt):
            fsm.owner.log.append(f"old {verb()} {SPEED} {self.reach} {Mood.CALM.value}")
    GUARD = Blueprint(Idle, Chase)
    GUARD.add_transition(Chase, Idle, after=100)
"""
GOOD = "old", "new", "= 1", "= 2", "after=100", "after=3.3", "SPEED =", "EXTRA = SPEED ="
NEEDY = "Idle(Recorded):\n    def on_enter(self, fsm, reason): ..."
FAULTS = {
    "a syntax error": (("", "def ("), SyntaxError, ""),
    "a missing import": (("", "import no_such_module"), ImportError, "no_such_module"),
    "an exit": (("", "raise SystemExit"), SystemExit, ""),
    "Ctrl-C": (("", "raise KeyboardInterrupt"), KeyboardInterrupt, ""),
    "a name that has gone": (("class Idle", "class Wait"), NameError, "Idle"),
    "an error after side effects": (
        ("", "BOARD['x'] = 1; MANAGER.spawn(Hit(), make_state('A')()); 1 / 0"),
        ZeroDivisionError,
        "",
    ),
    "a misspelt hook": (("on_update", "on_updtae"), GameFrameworkError, "on_updtae"),
    "a refused blueprint": (("(Idle, Chase)", "(Chase)"), GameFrameworkError, "no state Idle"),
    "a default that cannot be entered": (
        ("Idle(Recorded): pass", NEEDY, "Idle, Chase)\nGUARD", "Idle)\n#"),
        GameFrameworkError,
        "Idle.on_enter needs reason",
    ),
    "a constructor that raises": (
        ("reach: int", "def __post_init__(self): 1 / 0\n    reach: int"),
        ZeroDivisionError,
        "",
    ),
    "a new state that cannot be made": (
        (
            "GUARD = Blueprint(",
            "class A(FsmState):\n def __init__(self): 1 / 0\nGUARD = Blueprint(A, ",
        ),
        ZeroDivisionError,
        "",
    ),
    "a new slot": (
        ("int = 3", "int = 3; kind: int = 0"),
        GameFrameworkError,
        "__slots__ .* of Hit",
    ),
    "slots=True": (("@dataclass", "@attrs.define"), GameFrameworkError, None),
    "a tuple's field": (("x: int", "x: int; y: int"), GameFrameworkError, "fields of Point"),
    "an IntEnum's value": (("LOW = 5", "LOW = 6"), GameFrameworkError, "Rank.LOW"),
    "a reload in the file": (
        ("", "import sys, gameframework.reloading as r; r.reload(sys.modules[__name__])"),
        GameFrameworkError,
        "being reloaded",
    ),
}


def contents_of(module):
    classes = [each for each in vars(module).values() if isinstance(each, type)]
    # Python makes an empty __annotations__ when that is first read, as older attrs does on a base.
    return dict(vars(module)), [{"__annotations__": {}, **vars(cls)} for cls in classes]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_broken_file_changes_nothing_and_the_next_good_one_applies(project, host, fault):
    edit, error, words = FAULTS[fault]
    enemy = project.load(ENEMY)
    host.start(enemy.GUARD).change_state(enemy.Chase)
    host.run(30)
    before = contents_of(enemy)
    project.edit(*GOOD)
    good = project.path("enemy").read_text()
    with pytest.raises(error, match=words or None):
        project.reload(*edit)
    assert contents_of(enemy) == before
    assert (len(enemy.BOARD), len(enemy.MANAGER)) == (0, 0)
    assert host.run(5) == ["old old 1 1 1"] * 5
    assert gameframework.Fsm(Owner(), enemy.GUARD).get_all_states()[1] == enemy.Chase(1)
    project.path("enemy").write_text(good)
    reload(enemy)
    assert host.run() == ["new new 2 2 2", "Chase.leave", "Idle.enter"]


def test_a_blueprint_that_is_not_used_yet_is_checked_too(project):
    project.load(ENEMY)
    with refused("no state Idle") as caught:
        project.reload("(Idle, Chase)", "(Chase)")
    place = f'"{project.path("enemy")}", line {project.line_of("GUARD =")}'
    assert place in caught.value.__notes__[0]


def test_a_reload_during_a_change_of_state_is_refused(project, host):
    enemy = project.load(ENEMY)
    fsm = host.start(enemy.GUARD)
    fsm.observe(lambda change: project.reload(*GOOD))
    with refused("while it changes state"):
        fsm.change_state(enemy.Chase)
    assert enemy.SPEED == 1


def test_a_reload_from_on_init_is_refused(project, host):
    enemy = project.load(ENEMY)

    class Early(FsmState):
        def on_init(self, fsm):
            project.reload(*GOOD)

    with refused("while it changes state"):
        host.start(enemy.Chase(), Early())
    assert enemy.SPEED == 1


def test_a_file_in_another_encoding_is_named(project):
    enemy = project.load(ENEMY)
    project.path("enemy").write_text("SPEED = 2", encoding="utf-16")
    with refused(str(project.path("enemy")), "UTF-8"):
        reload(enemy)


def test_a_batch_states_is_final_is_refused_by_name(project):
    batches = pytest.importorskip("gameframework.batch")
    enemy = project.load("from gameframework.batch import *\nclass Dead(BatchState): pass")
    batch = batches.FsmBatch(Owner(), enemy.Dead(), capacity=1)
    with refused("Dead.is_final", "Restart"):
        project.reload("pass", "is_final = True")
    batch.shutdown()
    project.reload()


@pytest.mark.parametrize(
    ("module", "words"),
    [("enemy", "Pass a module"), (sys, "no .py file"), (gameframework, "the game's modules")],
)
def test_what_is_no_module_of_the_game_is_refused(module, words):
    with refused(words):
        reload(module)


PROGRAM = """
import gc, json, sys
sys.path.insert(0, sys.argv[1])
from gameframework import *
import enemy

manager = FsmManager()
machines = [Fsm(object(), enemy.GUARD), manager.spawn(object(), enemy.GUARD)]
gc.freeze()
from gameframework.reloading import reload

open(enemy.__file__, "a").write("GUARD = GUARD.extend(make_state('New'))")
reload(enemy)
try:
    reload(sys.modules[__name__])
except GameFrameworkError as error:
    print(json.dumps([[fsm.state_count for fsm in machines], gc.get_freeze_count(), str(error)]))
"""


def test_a_program_finds_machines_from_before_gc_freeze_and_cannot_reload_itself(tmp_path):
    source = "from gameframework import *\nclass Idle(FsmState): pass\nGUARD = Blueprint(Idle)\n"
    (tmp_path / "enemy.py").write_text(source)
    (tmp_path / "main.py").write_text(PROGRAM)
    counts, frozen, message = json.loads(run_python(str(tmp_path / "main.py"), str(tmp_path)))
    assert counts == [2, 2]
    assert frozen > 1000
    assert "Cannot reload __main__" in message
