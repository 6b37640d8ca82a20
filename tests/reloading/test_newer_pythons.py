"""What Python 3.12 to 3.15 added, in a reload, a checkpoint and the checker."""

import sys

import pytest
import typing_extensions

from gameframework import Fsm
from gameframework._definition.signatures import annotations_of
from gameframework.diagram import check
from gameframework.saving import checkpoint, rewind
from tests.support import refused

from .project import Owner
from .test_watching import ENEMY, RELOADED, Game

STATES = """
    class Idle(FsmState): ...
    class Hurt(FsmState): ...
    GUARD = Blueprint(Idle, Hurt)
"""


def since(minor):
    return pytest.mark.skipif(sys.version_info < (3, minor), reason=f"new in Python 3.{minor}")


@pytest.mark.skipif(not hasattr(typing_extensions, "Sentinel"), reason="it is too old")
def test_a_sentinel_stays_the_same_event(project, host):
    enemy = project.load(f"""{STATES}
    from typing_extensions import Sentinel
    HIT = Sentinel("HIT")
    GUARD.add_transition(Idle, Hurt, on=HIT)
    """)
    fsm, imported = host.start(enemy.GUARD), enemy.HIT
    project.reload()
    assert fsm.send(imported)


@since(12)
def test_a_file_that_took_a_changed_alias_is_named(project, capsys):
    events = project.load("class Hit: ...\nclass Burn: ...\ntype Harm = Hit", "events")
    game = Game(project.load(f"{ENEMY}    from .events import Harm").GUARD, events)
    project.edit("= Hit", "= Hit | Burn", name="events")
    game.speed_after()
    assert "enemy.py still has the old Harm" in capsys.readouterr().err


@since(12)
@pytest.mark.parametrize("alias", ["Foe = 'Orc' | None", "Foe = Orc", "Foe[T] = tuple[T, T]"])
def test_an_alias_for_type_checkers_is_no_change(project, capsys, alias):
    game = Game(project.load(f"{ENEMY}    type {alias}").GUARD)
    project.load("from .enemy import Foe", "view")
    project.edit("= 1", "= 2")
    assert (game.speed_after(), capsys.readouterr().err) == (2, RELOADED)


@since(12)
def test_a_generic_state_is_given_without_its_argument(project):
    with refused("Write Wait, with no type argument"):
        project.load("class Wait[T](FsmState[T]): ...\nBlueprint(Wait[str])")


@since(14)
def test_a_function_gains_and_loses_annotations_that_cannot_be_evaluated(project):
    enemy = project.load("def heal(orc, amount): ...")
    heal = enemy.heal
    project.reload("orc, amount", "orc: Orc, amount: float")
    assert annotations_of(heal)["amount"] is float
    project.reload("orc: Orc, amount: float", "orc, amount")
    assert annotations_of(heal) == {}


@since(14)
def test_a_placeholder_in_a_partial_is_no_argument(project, host):
    enemy = project.load(f"""{STATES}
    from functools import Placeholder
    def is_weaker(fsm, hp): return fsm.owner.hp < hp
    GUARD.add_transition(Idle, Hurt, when=partial(is_weaker, Placeholder, 20))
    """)
    fsm = host.start(enemy.GUARD)
    host.run()
    assert fsm.is_in(enemy.Hurt)
    with refused("wrong number of parameters"):
        project.reload("(fsm, hp)", "(fsm, hp, more)")


@since(15)
def test_the_checker_follows_a_lazy_import_and_a_frozendict(project):
    project.load("class Chase(FsmState): ...", "chase")
    enemy = project.load("""
        lazy from .chase import Chase
        class Flee(FsmState): ...
        NEXT = frozendict(hurt=Flee)
        class Idle(FsmState):
            def on_update(self, fsm, dt, real_dt): fsm.change_state(Chase)
            def on_event(self, fsm, event): fsm.change_state(NEXT[event])
    """)
    missing = [str(each).partition(" at ")[0] for each in check([enemy.Idle])]
    assert missing == ["Idle calls change_state(Chase)", "Idle calls change_state(Flee)"]


@since(15)
def test_the_values_in_a_frozendict_are_rewound(project):
    enemy = project.load(f"{STATES}    BAG = frozendict(loot=['sword'])")
    fsm = Fsm(Owner(), enemy.GUARD)
    fsm.blackboard["bag"] = enemy.BAG
    point = checkpoint(fsm)
    enemy.BAG["loot"].append("shield")
    rewind(point)
    assert enemy.BAG["loot"] == ["sword"]
