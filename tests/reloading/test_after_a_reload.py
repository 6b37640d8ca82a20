"""Saves and tools work after a reload, and show the new code. Reloads leave nothing behind."""

import copy
import gc
import pickle
import sys
import weakref
from xml.etree import ElementTree

import pytest

from gameframework import Fsm, FsmManager
from gameframework.diagram import to_mermaid
from gameframework.reloading import reload
from gameframework.saving import SnapshotError, checkpoint, restore, rewind, snapshot
from tests.inspector.rig import Rig
from tests.requirements import need_module
from tests.support import refused

from .project import Owner

ENEMY = """
    @dataclass
    class Idle(Recorded):
        patience: int = 1
        def on_event(self, fsm, event):
            fsm.change_state(Chase)
    class Chase(Recorded): pass
    class Flee(Recorded): pass
    GUARD = Blueprint(Idle, Chase, Flee)
    GUARD.add_transition(Idle, Chase, when=lambda fsm: fsm.owner.hp < 5)
"""
EDIT = "@dataclass", "\n\n@dataclass", "hp < 5", "hp < 50", "state(Chase)", "state(Flee)"


def by_snapshot(fsm, enemy):
    data, edited = snapshot(fsm), fsm.default_state is enemy.Flee

    def load():
        twin = Fsm(Owner(), enemy.GUARD)
        twin.default_state = enemy.Flee if edited else enemy.Idle
        restore(twin, data)
        return twin

    return load


def by_pickle(fsm, enemy):
    data = pickle.dumps(fsm)
    return lambda: pickle.loads(data)


def by_copy(fsm, enemy):
    twin = copy.deepcopy(fsm)
    return lambda: twin


@pytest.mark.parametrize("is_edited", [False, True])
@pytest.mark.parametrize("save", [by_snapshot, by_pickle, by_copy])
def test_saves_from_before_and_after_run_the_new_code(project, host, save, is_edited):
    enemy = project.load(ENEMY)
    fsm = host.start(enemy.GUARD)
    if is_edited:
        fsm.default_state = enemy.Flee
    host.run(5)
    before = save(fsm, enemy)
    project.reload(*EDIT)
    for twin in before(), save(fsm, enemy)():
        assert (twin.current_state_time, twin.default_state) == (0.5, fsm.default_state)
        twin.update(0.1)
        assert twin.is_in(enemy.Chase)


def test_a_checkpoint_outlasts_a_failed_reload_and_not_a_good_one(project, host):
    fsm = host.start(project.load(ENEMY).GUARD)
    point = checkpoint(host.manager or fsm)
    host.run(5)
    with pytest.raises(ZeroDivisionError):
        project.reload("", "1 / 0")
    rewind(point)
    assert fsm.current_state_time == 0
    project.reload("1 / 0", "")
    with refused("reload"):
        rewind(point)


def test_a_diagram_shows_the_code_that_runs(project, host):
    enemy = project.load(ENEMY)
    fsm = host.start(enemy.GUARD)
    old = to_mermaid(fsm)
    project.reload(*EDIT)
    new = to_mermaid(fsm)
    project.path("fresh").write_text(project.path("enemy").read_text())
    fresh = Fsm(Owner(), project.module("fresh").GUARD)
    fresh.start()
    assert new == to_mermaid(fresh) != old
    project.reload("hp < 50", "hp < 60")
    with pytest.raises(ZeroDivisionError):
        project.reload("\n\n@dataclass", "@dataclass", "hp < 60", "hp < 70", "", "1 / 0")
    assert to_mermaid(fsm) == new.replace("50", "60")


def words_in(diagram):
    return " ".join(" ".join(ElementTree.fromstring(diagram["svg"]).itertext()).split())


def test_the_inspector_draws_the_new_code(project):
    need_module("aiohttp")
    need_module("pygraphviz")
    enemy, rig = project.load(ENEMY), Rig()
    with rig.game:
        number = rig.id_of(rig.manager.spawn(Owner(), enemy.GUARD))
        assert "hp < 5" in words_in(rig.get("diagram", id=number))
        project.reload(*EDIT, "Flee", "Hide", "hp < 50", "hp < 6")
        drawing, detail = (
            words_in(rig.get("diagram", id=number)),
            str(rig.get("machine", id=number)),
        )
    assert ["hp < 6" in drawing, "Hide" in drawing, "Flee" in drawing] == [True, True, False]
    assert "hp < 6" in detail


def test_a_lone_machine_is_still_freed_once_it_is_destroyed(project, no_collector):
    enemy = project.load(ENEMY)
    fsm = Fsm(Owner(), enemy.GUARD)
    fsm.start()
    fsm.add_transition(enemy.Idle, enemy.Flee, when=lambda fsm, owner=fsm.owner: False)
    project.reload(*EDIT)
    gc.collect()
    references = weakref.ref(fsm), weakref.ref(fsm.owner)
    fsm.destroy()
    del fsm
    assert [each() for each in references] == [None, None]


def test_a_thousand_reloads_leave_memory_flat(project):
    others = """
    import attrs
    class Mood(Enum): CALM = 1
    @attrs.define
    class Stats: hp: int = 1
    ELITE = GUARD.extend()
    """
    enemy, manager = project.load(ENEMY + others), FsmManager()
    boss = project.load("from .enemy import GUARD\nBOSS = GUARD.extend()", "boss")
    machines = [manager.spawn(Owner(), each) for each in (enemy.GUARD, boss.BOSS, enemy.Idle())]
    machines[0].add_transition(enemy.Idle, enemy.Flee, after=lambda fsm: 1e9)
    source = project.path("enemy").read_text()

    def blocks_after(numbers):
        for number in numbers:
            project.path("enemy").write_text(source.replace("< 5", f"< -{number}"))
            reload(enemy)
            manager.update(0.1)
        gc.collect()
        return sys.getallocatedblocks()

    before = blocks_after(range(100))
    assert blocks_after(range(100, 1000)) - before < 450  # one block each time would be 900


LOCKED = """
    class Attack(Recorded):
        def can_leave(self, fsm): return fsm.owner.hp < 5
    class Jump(Recorded): pass
    GUARD = Blueprint(Attack, Jump)
    GUARD.add_transition(Attack, Jump, on="jump", defer=True)
"""


def test_a_request_is_dropped_with_its_transitions_defer(project, host):
    fsm = host.start(project.load(LOCKED).GUARD)
    fsm.send("jump")
    project.reload(", defer=True", "")
    host.owner.hp = 0
    assert (fsm.pending_state, snapshot(fsm)["requests"], host.run()) == (None, [], [])


def test_a_pickled_state_gets_the_class_that_has_its_name_now(project, host):
    enemy = project.load(LOCKED)
    host.start(enemy.GUARD).current_state.combo = 2
    data = pickle.dumps(host.fsm)
    slash = "class Slash(Attack): state_name = 'Attack'\nclass Jump"
    project.reload("(Attack, ", "(Slash, ", "class Jump", slash)
    fsm = pickle.loads(data)
    assert (type(fsm.current_state), fsm.current_state.combo) == (enemy.Slash, 2)
    fsm.owner.hp = 0
    fsm.send("jump")
    assert fsm.owner.take() == ["Slash.leave", "Jump.enter"]


def test_a_pickled_state_that_cannot_get_its_new_class_is_refused(project):
    data = pickle.dumps(fsm := Fsm(Owner(), project.load(LOCKED).GUARD))
    fsm.destroy()  # or the reload would be refused for the same reason
    slash = "class Slash(FsmState): state_name = 'Attack'; __slots__ = ('x',)\nclass Jump"
    project.reload("(Attack, ", "(Slash, ", "class Jump", slash)
    with refused("enemy.Attack", "enemy.Slash", "__slots__", error=SnapshotError):
        pickle.loads(data)


def test_an_event_class_can_become_a_dataclass(project, host):
    events = project.load("class Hit: ...", "events")
    hit = "from .events import Hit; GUARD.add_transition(Attack, Jump, on=Hit)"
    fsm = host.start(project.load(f"{LOCKED}    {hit}").GUARD)
    fsm.send(events.Hit())
    project.reload("class Hit", "@dataclass\nclass Hit", name="events")
    host.owner.hp = 0
    assert (fsm.send(events.Hit()), host.take()) == (True, ["Attack.leave", "Jump.enter"])


def test_a_subclass_can_gain_a_constant_with_the_name_of_a_slot(project):
    enemy = project.load("class Move: __slots__ = ('speed',)\nclass Run(Move): pass")
    run = enemy.Run()
    project.reload("pass", "speed = 5")
    assert run.speed == 5


def test_a_pickle_of_a_removed_child_machine_is_refused(project):
    enemy = project.load(f"{LOCKED}    GUARD.nest(Jump, Blueprint(Attack))")
    data = pickle.dumps(Fsm(Owner(), enemy.GUARD))
    project.reload("GUARD.nest", "# ")
    with refused("Jump", "Nest it again", error=SnapshotError):
        pickle.loads(data)
