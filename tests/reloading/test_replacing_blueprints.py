"""`manager.replace_blueprint`, for blueprints that a game builds from its own data."""

import copy
import pickle
from abc import ABCMeta
from contextlib import nullcontext
from dataclasses import dataclass
from enum import Enum
from functools import partial

import pytest
from typing_extensions import TypeAliasType

from gameframework import Blueprint, FsmManager, FsmState, Timer, make_state
from gameframework.saving import restore, snapshot
from tests.support import Hero, Trace, refused, stack_of

from .project import Owner


@pytest.fixture
def trace():
    return Trace()


@pytest.fixture
def manager():
    return FsmManager()


def build(trace, names, *transitions):
    """As from a data file: every call makes new classes."""
    hooks = "on_init on_enter on_leave on_destroy"
    states = dict(zip(names.split(), trace.states(names, hooks), strict=True))
    blueprint = Blueprint(*states.values())
    for source, target, after in transitions:
        blueprint.add_transition(states[source], states[target], after=after)
    return blueprint


def run(manager, frames):
    for _ in range(frames):
        manager.update(0.1)


def test_states_are_matched_by_name_and_machines_go_on_where_they_are(trace, manager):
    old, new = build(trace, "A B C", ("B", "C", 100)), build(trace, "B A D", ("B", "D", 3.2))
    fsm = manager.spawn(Hero(), old)
    fsm.fade_time = 4
    fsm.push_state(fsm.find_state("B"))
    states = fsm.stack
    run(manager, 30)
    trace.take()
    assert manager.replace_blueprint(old, new) == 1
    assert trace.take() == ["D.init", "C.destroy"]
    assert (fsm.stack, fsm.current_state_time) == (states, 3.0)
    assert (fsm.is_in(fsm.find_state("B")), fsm.weight(fsm.find_state("A"))) == (True, 0.25)
    restore(fsm, snapshot(fsm))
    trace.take()
    run(manager, 2)
    assert trace.take() == ["B.leave(False)", "A.leave(False)", "D.enter"]


def test_the_old_blueprint_and_other_machines_are_left_as_they_are(trace, manager):
    old, new, elsewhere = build(trace, "A B"), build(trace, "A"), FsmManager()
    others = [elsewhere.spawn(Hero(), old), manager.spawn(Hero(), old.extend())]
    manager.spawn(Hero(), old)
    assert [manager.replace_blueprint(old, new), manager.replace_blueprint(old, new)] == [1, 0]
    assert [fsm.state_count for fsm in (*others, manager.spawn(Hero(), old))] == [2, 2, 2]


def test_a_changed_argument_applies_where_the_old_one_still_stands(manager):
    @dataclass
    class Chase(FsmState):
        speed: int

    old = Blueprint(partial(Chase, 1))
    states = [manager.spawn(Hero(), old).current_state for _ in range(2)]
    states[1].speed = 5
    manager.replace_blueprint(old, Blueprint(partial(Chase, 2)))
    assert states == [Chase(2), Chase(5)]


def test_run_time_edits_follow_the_new_classes(trace, manager):
    old, new = build(trace, "A B", ("A", "B", 0)), build(trace, "A B", ("A", "B", 0))
    fsm = manager.spawn(Hero(), old)
    ends = fsm.find_state("A"), fsm.find_state("B")
    fsm.remove_transition(*ends)
    fsm.add_transition(*ends, on="go")
    manager.replace_blueprint(old, new)
    run(manager, 2)
    assert stack_of(fsm) == "A"
    assert (fsm.send("go"), stack_of(fsm)) == (True, "B")


def test_a_nested_blueprint_is_replaced_again_and_again(trace, manager):
    (Parent,) = trace.states("Parent", "on_enter on_leave")
    versions = [
        build(trace, "A B"),
        build(trace, "B", ("B", "B", 9)),
        build(trace, "B C", ("B", "C", 0)),
    ]
    outer = Blueprint(Parent)
    outer.nest(Parent, versions[0])
    fsm = manager.spawn(Hero(), outer)
    trace.take()
    manager.replace_blueprint(*versions[:2])
    assert trace.take() == ["A.leave(False)", "B.enter", "A.destroy"]
    manager.replace_blueprint(*versions[1:])
    run(manager, 1)
    assert trace.take() == ["C.init", "B.leave(False)", "C.enter"]
    assert stack_of(copy.deepcopy(fsm).children[0]) == "C"


def test_a_machine_may_replace_the_blueprint_of_others_in_mid_frame(trace, manager):
    old, new = build(trace, "A B"), build(trace, "A B", ("A", "B", 3))
    before = manager.spawn(Hero(), old)
    editor = manager.spawn(Hero(), trace.state("Editor")())
    after = manager.spawn(Hero(), old)
    run(manager, 30)
    trace.once("Editor.update", lambda fsm: manager.replace_blueprint(old, new))
    run(manager, 1)
    assert [stack_of(fsm) for fsm in (before, editor, after)] == ["A", "Editor", "B"]
    assert before.current_state_time == editor.current_state_time


def test_what_cannot_be_replaced_is_refused_before_any_machine_moves(trace, manager):
    old = build(trace, "A B")
    machines = [manager.spawn(Hero(), old) for _ in range(2)]
    machines[1].change_state(machines[1].find_state("B"))
    needy = make_state("Needy", on_enter=lambda fsm, reason: None)
    lost = Blueprint(A := make_state("A"))
    lost.add_transition(A, needy, on="go")
    trace.take()
    for new, words in [
        (Blueprint(needy, A), "Needy.on_enter needs reason"),
        (Blueprint(type("A", (FsmState,), {"__slots__": ("x",)})), "__slots__ differ"),
        (lost, "no state Needy"),
        ("A B", "Pass the old Blueprint and the new"),
    ]:
        with refused(words):
            manager.replace_blueprint(old, new)
    assert (trace.take(), [stack_of(fsm) for fsm in machines]) == ([], ["A", "B"])


def test_a_nested_blueprints_transition_that_leads_nowhere_is_refused(trace, manager):
    old, outer = build(trace, "A"), Blueprint(Parent := make_state("Parent"))
    outer.nest(Parent, old)
    manager.spawn(Hero(), outer)
    new = Blueprint(A := make_state("A"))
    new.add_transition(A, make_state("Lost"))
    with refused("no state Lost"):
        manager.replace_blueprint(old, new)


def test_it_is_refused_from_the_on_init_of_a_machine_that_it_would_move(trace, manager):
    (A,) = trace.states("A", "on_init")
    old = Blueprint(A)
    trace.once("A.init", lambda fsm: manager.replace_blueprint(old, Blueprint(A)))
    with refused("while it changes state"):
        manager.spawn(Hero(), old)


def test_a_new_states_on_init_may_change_every_other_machine(trace, manager):
    Idle, Alert, New = trace.states("Idle Alert New", "on_init")
    old = Blueprint(Idle, Alert)
    old.add_transition(Idle, Alert, on="alarm")
    machines = [manager.spawn(object(), old) for _ in range(100)]
    trace.take()
    trace.always("New.init", lambda fsm: manager.broadcast("alarm"))
    manager.replace_blueprint(old, old.extend(New))
    assert trace.take() == ["New.init"] * 100
    assert all(fsm.is_in(Alert) for fsm in machines)


NESTED = """
class Combat(FsmState): pass
class Melee(Recorded): pass
class Ranged(Recorded): pass
class Aim(FsmState): pass
EASY = Blueprint(Melee)
ROOT = Blueprint(Combat)
ROOT.nest(Combat, EASY)
"""
HARD = """
HARD = Blueprint(Melee, Ranged, fade_time=0.5, carry_time=True)
HARD.nest(Ranged, Blueprint(Aim))
HARD.add_transition(Melee, Ranged, after=100, when=lambda fsm: fsm.owner.log.append("?") or 1)
"""


@pytest.mark.parametrize("file", ["enemy", "hard"])
@pytest.mark.parametrize("is_pickled", [False, True])
def test_a_replaced_child_is_pickled_and_reloaded_as_its_new_blueprint(
    project, manager, file, is_pickled
):
    enemy = project.load(NESTED + (HARD if file == "enemy" else ""))
    hard = enemy if file == "enemy" else project.load(f"from .enemy import *{HARD}", file)
    fsm = manager.spawn(Owner(), enemy.ROOT)
    manager.replace_blueprint(enemy.EASY, hard.HARD)
    if is_pickled:
        fsm = manager.adopt(pickle.loads(pickle.dumps(fsm)))
    assert (fsm.children[0].fade_time, fsm.carry_time) == (0.5, True)
    fsm.owner.take()
    project.reload("after=100", "after=2", name=file)
    project.reload("after=2", "after=1", name=file)
    manager.update(1.0)
    assert (fsm.owner.take(), fsm.is_in(enemy.Aim)) == (["?", "Melee.leave", "Ranged.enter"], True)


@pytest.mark.parametrize("edit", ["", "PLAYER.add_transition(Combat, Combat, on=1)"])
def test_a_machine_that_the_file_makes_keeps_its_root_and_its_unnamed_child(project, edit):
    source = NESTED.replace("Combat, EASY", "Combat, Blueprint(Melee)")
    enemy = project.load(f"""{source}
from tests.reloading.project import Owner
PLAYER = Fsm(Owner(), ROOT)
{edit}
PLAYER.start()
""")
    for mark in "12":
        guard = f"lambda fsm: fsm.owner.log.append('{mark}')"
        project.reload("PLAYER =", f"ROOT.add_transition(Combat, Combat, when={guard})\nPLAYER =")
    enemy.PLAYER.update(0.1)
    assert [type(each) for each in enemy.PLAYER.active_states()] == [enemy.Combat, enemy.Melee]
    assert enemy.PLAYER.owner.take() == ["Melee.init", "Melee.enter", "1", "2"]


@pytest.mark.parametrize("beside", ["HARD", "OTHER"])
def test_a_blueprint_nested_in_two_places_is_reloaded_once_in_each(project, manager, beside):
    enemy = project.load(f"""{NESTED}{HARD}
class Rest(FsmState): pass
class Wrap(FsmState): pass
OTHER, WRAPPED = Blueprint(Wrap), Blueprint(Wrap)
WRAPPED.nest(Wrap, HARD)
BOTH = ROOT.extend(Rest)
BOTH.nest(Rest, {beside})
""")
    fsm = manager.spawn(Owner(), enemy.BOTH)
    manager.replace_blueprint(enemy.EASY, enemy.HARD)
    manager.replace_blueprint(enemy.OTHER, enemy.WRAPPED)
    project.reload("", "HARD.add_transition(Melee, Ranged, when=lambda f: f.owner.log.append(1))")
    for state in enemy.Combat, enemy.Rest:
        fsm.change_state(state)
        fsm.owner.take()
        manager.update(0.1)
        assert fsm.owner.take() == [1]


@pytest.mark.parametrize("has_new_child", [False, True])
def test_a_replaced_child_stands_until_its_parent_has_another(trace, manager, has_new_child):
    def around(child):
        outer = Blueprint(parent := make_state("Parent"))
        outer.nest(parent, child)
        return outer

    first, second, third = (build(trace, f"A {to}", ("A", to, 1)) for to in "BCD")
    fsm = manager.spawn(Hero(), outer := around(first))
    manager.replace_blueprint(first, second)
    fsm.children[0].add_transition(fsm.find_state("A"), fsm.find_state("A"), on="again")
    manager.replace_blueprint(outer, around(third if has_new_child else first))
    trace.take()
    fsm.send("again")
    run(manager, 10)
    target = "D" if has_new_child else "C"
    assert trace.take() == ["A.leave(False)", "A.enter", "A.leave(False)", f"{target}.enter"]


def test_a_sampled_delay_stays_with_its_row_of_the_data(manager):
    def from_rows(**rows):
        blueprint = Blueprint(wait := make_state("Wait"), act := make_state("Act"))

        def add(kind, delay):
            blueprint.add_transition(
                wait, act, after=lambda fsm: delay, when=lambda fsm: fsm.owner == kind
            )

        for row in rows.items():
            add(*row)
        return blueprint

    fsm = manager.spawn("ogre", old := from_rows(rat=1, ogre=60))
    manager.update(0.5)
    manager.replace_blueprint(old, from_rows(ogre=60))
    manager.update(59)
    assert stack_of(fsm) == "Wait"
    manager.update(0.5)
    assert stack_of(fsm) == "Act"


@pytest.mark.parametrize(
    ("option", "is_added", "expected"),
    [
        ("push", True, ["pause", None]),
        ("push", False, [None]),
        ("pass_event", False, [None]),
        ("pass_event", True, [None]),  # a request that was loaded from a save may lack its event
    ],
)
def test_a_deferred_transition_fires_with_its_new_options(manager, option, is_added, expected):
    class Swing(FsmState):
        def can_leave(self, fsm):
            return fsm.current_state_time > 0

        def on_pause(self, fsm):
            fsm.owner.log.append("pause")

    class Jump(FsmState):
        def on_enter(self, fsm, event=None):
            fsm.owner.log.append(event)

    def declare(value):
        blueprint = Blueprint(Swing, Jump)
        blueprint.add_transition(Swing, Jump, on="jump", defer=True, **{option: value})
        return blueprint

    fsm = manager.spawn(Owner(), old := declare(not is_added))
    fsm.send("jump")
    manager.replace_blueprint(old, declare(is_added))
    run(manager, 1)
    assert fsm.owner.take() == expected


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (type("Kick", (), {}), type("Kick", (), {}), ["Kick"]),
        (type("Kick", (), {}), type("Push", (), {}), []),
        (type("Kick", (), {}), ABCMeta("Kick", (), {}), ["Kick"]),
        (int, TypeAliasType("Number", int), ["int"]),
        ("kick", "kick", ["str"]),
        ("kick", "push", []),
        ("kick", 7, []),
        (("use", 1), ("talk", "Bob", 2), []),
        (Timer("kick", 1), Timer("kick", 2), ["Timer"]),
        (Enum("Move", "KICK").KICK, Enum("Move", "PUSH KICK").KICK, ["Move"]),
        (Enum("Move", "KICK").KICK, Enum("Move", "PUSH").PUSH, []),
        (Enum("Move", "UP").UP, Enum("Menu", "UP").UP, []),
        (Enum("A", "B").B, Enum("B", "A").A, []),
    ],
)
def test_a_waiting_request_is_dropped_if_its_transition_waits_for_another_event(
    manager, before, after, expected
):
    class Swing(FsmState):
        def can_leave(self, fsm):
            return fsm.current_state_time > 0

    def note(fsm, event):
        fsm.owner.log.append(type(event).__name__)

    def declare(event):
        blueprint = Blueprint(Swing, jump := make_state("Jump"))
        blueprint.add_transition(Swing, jump, on=event, defer=True, action=note)
        return blueprint

    fsm = manager.spawn(Owner(), old := declare(before))
    fsm.send(before() if isinstance(before, type) else before)
    manager.replace_blueprint(old, declare(after))
    run(manager, 1)
    assert (fsm.owner.take(), fsm.pending_state) == (expected, None)


@pytest.mark.parametrize(
    ("on", "edit"),
    [("Command()", ()), ("Command | Swing", ("Command | Swing", "Swing | Command"))],
)
def test_a_waiting_request_outlasts_a_reload_that_makes_its_event_again(project, manager, on, edit):
    enemy = project.load(f"""
        class Command:
            def __eq__(self, other):
                return isinstance(other, Command)
        class Swing(FsmState):
            def can_leave(self, fsm):
                return fsm.current_state_time > 0
        class Jump(FsmState): ...
        GUARD = Blueprint(Swing, Jump)
        GUARD.add_transition(Swing, Jump, on={on}, defer=True)
    """)
    fsm = manager.spawn(Owner(), enemy.GUARD)
    fsm.send(enemy.Command())
    project.reload(*edit)
    run(manager, 1)
    assert stack_of(fsm) == "Jump"


def test_a_reload_of_its_parents_file_does_not_undo_a_childs_replacement(project, manager):
    enemy = project.load("""
        A, B, Parent = make_state("A"), make_state("B"), make_state("Parent")
        def child(wait):
            blueprint = Blueprint(A, B)
            blueprint.add_transition(A, B, after=wait)
            return blueprint
        MOODS = {"calm": child(100)}
        GUARD = Blueprint(Parent)
        GUARD.nest(Parent, MOODS["calm"])
    """)
    fsm = manager.spawn(Owner(), enemy.GUARD)
    manager.replace_blueprint(enemy.MOODS["calm"], enemy.child(1))
    project.reload()
    manager.update(1)
    assert stack_of(fsm.children[0]) == "B"


def test_a_transition_that_fires_once_in_a_visit_does_not_fire_again(manager, trace):
    def declare():
        blueprint = Blueprint(Top)
        blueprint.nest(Top, Blueprint(First, Second))
        blueprint.add_transition(Top, Second, after=1)
        return blueprint

    Top, First, Second = trace.states("Top First Second", "on_enter")
    fsm = manager.spawn(Hero(), old := declare())
    manager.update(1)
    fsm.change_state(First)
    manager.replace_blueprint(old, declare())
    manager.update(1)
    assert trace.take() == ["Top.enter", "First.enter", "Second.enter", "First.enter"]


def test_a_request_still_waits_if_its_transition_was_removed_from_the_one_machine(trace, manager):
    Swing, Jump = trace.state("Swing", "can_leave"), trace.state("Jump", "on_enter")

    def declare():
        blueprint = Blueprint(Swing, Jump)
        blueprint.add_transition(Swing, Jump, on="jump", defer=True)
        return blueprint

    trace.always("Swing.can_leave", lambda fsm: fsm.current_state_time > 0)
    fsm = manager.spawn(Hero(), old := declare())
    fsm.send("jump")
    fsm.remove_transition(Swing, Jump)
    manager.replace_blueprint(old, declare())
    trace.take()
    manager.update(1)
    assert trace.take() == ["Swing.can_leave", "Jump.enter"]


def test_a_request_for_a_child_machine_that_has_gone_is_dropped(trace, manager):
    Swing, Up, Hum = trace.state("Swing", "can_leave"), *trace.states("Up Hum", "on_enter")
    Air = trace.state("Air", "on_enter")

    def declare(*children):
        blueprint = Blueprint(Swing, Air)
        blueprint.nest(Air, *map(Blueprint, children))
        return blueprint

    trace.always("Swing.can_leave", lambda fsm: fsm.current_state_time > 0)
    fsm = manager.spawn(Hero(), old := declare(Up, Hum))
    fsm.request_state(Hum)
    manager.replace_blueprint(old, declare(Up))
    trace.take()
    manager.update(1)
    assert (trace.take(), fsm.pending_state) == ([], None)


def test_history_follows_a_state_to_its_new_class(trace, manager):
    def declare():
        Air, Ground, Up, Down = trace.states("Air Ground Up Down", "on_enter")
        blueprint = Blueprint(Air, Ground)
        blueprint.nest(Air, Blueprint(Up, Down), history=True)
        return blueprint

    fsm = manager.spawn(Hero(), old := declare())
    fsm.change_state(fsm.children[0].find_state("Down"), 7)
    fsm.change_state(fsm.find_state("Ground"))
    manager.replace_blueprint(old, declare())
    trace.take()
    fsm.change_state(fsm.find_state("Air"))
    assert trace.take() == ["Air.enter", "Down.enter(7)"]


@pytest.mark.parametrize("machines", [0, 1])
def test_a_new_childs_blueprint_is_frozen_once_a_machine_has_it(trace, manager, machines):
    Air, Up, Down = trace.states("Air Up Down")
    (blueprint := Blueprint(Air)).nest(Air, old := Blueprint(Up))
    for _ in range(machines):
        manager.spawn(Hero(), blueprint)
    manager.replace_blueprint(old, new := Blueprint(Up, Down))
    with refused("frozen") if machines else nullcontext():
        new.add_transition(Up, Down, after=1)
