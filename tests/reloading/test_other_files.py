"""An edit reaches what other files have built on it."""

import pytest

from gameframework import Fsm
from gameframework.reloading import reload
from tests.support import refused

from .project import Owner

ENEMY = """
    class Idle(Recorded): pass
    class Chase(Recorded): pass
    class Flee(Recorded): pass
    GUARD = Blueprint(Idle, Chase, Flee)
    GUARD.add_transition(Idle, Chase, after=100)
    GUARD.add_transition(Chase, Flee, after=0)
"""
BOSS = """
    from .enemy import *
    class Charge(Chase): pass
    class Roar(Recorded): pass
    BOSS = GUARD.extend(Charge, Roar)
    BOSS.remove_transition(Charge, Flee)
    BOSS.add_transition(Charge, Roar, after=0.2)
"""


def test_a_base_class_in_another_file_changes_its_subclasses(project, host):
    project.write("base", "@dataclass\nclass Move(FsmState):\n    speed: int = 1\n")
    enemy = project.load("""
        from .base import Move
        @dataclass
        class Chase(Move):
            reach: int = 5
        GUARD = Blueprint(Chase)
    """)
    host.start(enemy.GUARD)
    host.run(30)
    hook = "def on_update(self, fsm, dt, real_dt): fsm.owner.log.append(repr(self))"
    project.reload(
        "= 1", f"= 2\n    seen: list = field(default_factory=list)\n    {hook}", name="base"
    )
    assert host.run() == ["Chase(speed=2, seen=[], reach=5)"] == [repr(enemy.Chase())]


def test_a_variant_follows_its_base_and_keeps_its_own_changes(project, host):
    project.write("enemy", ENEMY)
    project.write("boss", BOSS)
    king = project.load("from .boss import BOSS\nKING = BOSS.extend()", "king")
    host.start(king.KING)
    host.run(30)
    project.reload("after=100", "after=50")
    project.reload("after=50", "after=3")
    assert host.run(3) == ["Idle.leave", "Charge.enter", "Charge.leave", "Roar.enter"]


def test_a_variants_own_file_reloads_and_then_still_follows_its_base(project, host):
    project.write("enemy", ENEMY)
    host.start(project.load(BOSS, "boss").BOSS)
    project.reload("after=0.2", "after=0", name="boss")
    project.reload("after=100", "after=0")
    assert host.run(2) == ["Idle.leave", "Charge.enter", "Charge.leave", "Roar.enter"]


def test_a_state_that_a_variant_needs_goes_only_when_both_files_agree(project, host):
    enemy = project.load(ENEMY)
    boss = project.load(BOSS + "    BOSS.add_transition(Flee, Roar)\n", "boss")
    host.start(boss.BOSS)
    with refused("Flee is not one of its own states") as caught:
        project.reload("Idle, Chase, Flee", "Idle, Chase", "GUARD.add_transition(Chase", "#")
    place = f'"{project.path("boss")}", line {project.line_of("extend", "boss")}'
    assert place in caught.value.__notes__[0]
    project.edit("BOSS.add_transition(Flee", "#", name="boss")
    reload(boss, enemy)
    assert host.take() == ["Flee.destroy"]


def test_a_child_blueprint_in_another_file_changes_its_parents(project, host):
    project.write("enemy", ENEMY)
    boss = project.load(
        """
        from .enemy import GUARD
        class Alive(Recorded): pass
        BOSS = Blueprint(Alive)
        BOSS.nest(Alive, GUARD)
        """,
        "boss",
    )
    host.start(boss.BOSS)
    host.run(30)
    project.reload("after=100", "after=3.1")
    assert host.run() == ["Idle.leave", "Chase.enter"]
    with refused("frozen"):
        project.module("enemy").GUARD.add_transition(boss.Alive, boss.Alive)


def test_transitions_that_another_file_adds_outlast_a_reload_of_either(project, host):
    enemy = project.load(ENEMY)
    project.load("from .enemy import *\nGUARD.add_transition(Idle, Flee, on='boo')", "wiring")
    fsm = host.start(enemy.GUARD)
    project.reload()
    assert fsm.send("boo")
    fsm.reset()
    project.reload("boo", "bang", name="wiring")
    project.reload()
    assert [fsm.send("boo"), fsm.send("bang")] == [False, True]


@pytest.mark.parametrize("is_used", [True, False])
def test_a_state_that_another_files_blueprint_could_not_enter_is_refused(project, is_used):
    project.write("enemy", "class Idle(FsmState): pass\nclass Hurt(FsmState): pass")
    source = "from .enemy import *\nBOSS = Blueprint(Idle, Hurt)\nBOSS.add_transition(Idle, Hurt)"
    boss = project.load(source, "boss")
    if is_used:
        Fsm(Owner(), boss.BOSS)
    with refused("Hurt.on_enter takes hit"):
        project.reload(
            "Hurt(FsmState): pass", "Hurt(FsmState):\n def on_enter(self, fsm, hit): ..."
        )
    Fsm(Owner(), boss.BOSS)


def test_a_state_that_moves_to_another_file_stays_the_same_state(project, host):
    fsm = host.start(project.load(ENEMY).GUARD)
    host.run(30)
    states = project.load("class Idle(Recorded): pass", "states")
    project.reload("class Idle(Recorded): pass", "from .states import Idle")
    assert (host.take(), fsm.is_in(states.Idle), fsm.current_state_time) == ([], True, 3.0)


@pytest.mark.parametrize("is_running", [True, False])
@pytest.mark.parametrize(
    ("pattern", "event", "edit"),
    [
        ("Hit", "Blow()", ("Blow(Event)", "Blow(Hit)")),
        (
            "Key.UP",
            "Key.W",
            ("    W = 2\n", "    W = 2\n    def __eq__(self, other): return True\n"),
        ),
    ],
)
def test_an_event_matches_as_its_class_is_now(project, host, is_running, pattern, event, edit):
    events = project.load(
        """
        class Event: ...
        class Hit(Event): ...
        class Blow(Event): ...
        class Key(Enum):
            UP = 1
            W = 2
        """,
        "events",
    )
    enemy = project.load(f"""
        from .events import Hit, Key
        class Idle(Recorded): ...
        class Hurt(Recorded): ...
        PLAN = Blueprint(Idle, Hurt)
        PLAN.add_transition(Idle, Hurt, on={pattern})
    """)
    fsm = host.start(enemy.PLAN)
    assert not fsm.send(eval(event, vars(events)))
    if not is_running:
        fsm.destroy()
    project.reload(*edit, name="events")
    fsm = fsm if is_running else host.start(enemy.PLAN)
    assert fsm.send(eval(event, vars(events)))
    assert host.take() == ["Idle.leave", "Hurt.enter"]


def test_a_value_in_init_follows_its_file_if_both_are_reloaded_together(project, host):
    settings = project.load("SPEED = 1", "settings")
    enemy = project.load("""
        from . import settings
        class Chase(FsmState):
            def __init__(self):
                self.speed = settings.SPEED
    """)
    fsm = host.start(enemy.Chase())
    project.edit("= 1", "= 2", name="settings")
    reload(settings, enemy)
    assert fsm.current_state.speed == 2
