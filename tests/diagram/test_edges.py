from pathlib import Path

import pytest

from gameframework import Blueprint, Fsm, FsmState, GameFrameworkError
from gameframework.diagram import check, to_dot, to_mermaid
from samples.arena.states import Search
from samples.platformer.enemy import ENEMY
from tests.diagram.support import arrows

TARGET = "class B(FsmState): ..."
UPDATE = "def on_update(self, fsm, dt, real_dt)"

WAYS_TO_REACH_B = {
    "a plain call": f"class A(FsmState):\n {UPDATE}: fsm.change_state(B)",
    "the C# spelling": f"class A(FsmState):\n {UPDATE}: self.change_state(fsm, B)",
    "a name": f"class A(FsmState):\n {UPDATE}: fsm.change_state(fsm.find_state('B'))",
    "an alias": f"class A(FsmState):\n {UPDATE}: m = fsm.root; to = B; m.change_state(to)",
    "a table": f"T = {{1: B}}\nclass A(FsmState):\n {UPDATE}: fsm.change_state(T[dt])",
    "beside a table that must not be read": f"""
        from collections import UserDict
        from types import MappingProxyType
        class Sounds(UserDict):
            def __getitem__(self, name): raise AssertionError("it was read")
        T = MappingProxyType(Sounds(hit=1))
        class A(FsmState):
            {UPDATE}: T["hit"].play(); fsm.change_state(B)
    """,
    "a recursive helper method": f"""
        class A(FsmState):
            {UPDATE}: self.go(to=B, machine=fsm)
            def go(self, machine, to): self.go(machine, to); machine.change_state(to)
    """,
    "a helper function": f"""
        def go(machine): machine.change_state(B)
        class A(FsmState):
            {UPDATE}: go(fsm)
    """,
    "an inherited hook and a class attribute": f"""
        class Base(FsmState):
            {UPDATE}: fsm.change_state(self.then)
        class A(Base): then = B
    """,
    "super": f"""
        class Base(FsmState):
            {UPDATE}: fsm.change_state(B)
        class A(Base):
            {UPDATE}: super().on_update(fsm, dt, real_dt)
    """,
    "super with its arguments": f"""
        from dataclasses import dataclass
        class Base(FsmState):
            {UPDATE}: fsm.change_state(B)
        @dataclass(slots=True)
        class A(Base):
            {UPDATE}: super(A, self).on_update(fsm, dt, real_dt)
    """,
    "super with the instance's class": f"""
        class Base(FsmState):
            {UPDATE}: fsm.change_state(B)
        class A(Base):
            {UPDATE}: super(self.__class__, self).on_update(fsm, dt, real_dt)
    """,
    "a decorated hook": f"""
        def logged(hook):
            def wrapper(*args): return hook(*args)
            return wrapper
        class A(FsmState):
            @logged
            {UPDATE}: fsm.change_state(B)
    """,
    "a stand-in subclass": f"""
        Move = B
        class B(Move): ...
        class A(FsmState):
            {UPDATE}: fsm.change_state(Move)
    """,
    "a function state": "@function_state\ndef A(fsm, dt): fsm.change_state(B)",
    "a callback among lambdas": """
        A = make_state("A", on_update=lambda m, dt: m.change_state(B), on_leave=lambda m: None)
    """,
}


@pytest.mark.parametrize("source", WAYS_TO_REACH_B.values(), ids=WAYS_TO_REACH_B)
def test_a_call_is_drawn_and_is_no_finding(load, source):
    game = load(TARGET, source)

    assert arrows([game.A, game.B]) == ["A -.-> B: in on_update"]
    assert check([game.A, game.B]) == []


def test_a_state_imported_inside_the_hook_is_found(load):
    other = load(TARGET)
    game = load(f"""
        class A(FsmState):
            {UPDATE}:
                from {other.__name__} import B
                fsm.change_state(B)
    """)

    assert arrows(game.A) == ["A -.-> B: in on_update"]


def test_declared_transitions_say_what_they_wait_for():
    assert arrows(ENEMY) == [
        "Patrol --> Chase: when is_near_hero(SIGHT)",
        "Chase --> Attack: when is_near_hero(REACH)",
        "Chase --> Patrol: after 1 s, when not is_near_hero(SIGHT)",
        "Attack --> Chase: after 1.3 s",
        "ANY --> Stunned: on Hit (push)",
        "Stunned --> POP: after 1.5 s",
        "ANY --> Dead: when hp <= 0",
    ]


def test_one_state_stands_for_all_that_it_leads_to():
    assert [arrow.partition(":")[0] for arrow in arrows(Search)] == [
        "Search -.-> Chase",
        "Chase -.-> Search",
        "Chase -.-> Attack",
        "Attack -.-> Search",
        "Attack -.-> Rest",
        "Attack -.-> Chase",
        "Rest -.-> Search",
    ]


def test_each_verb_is_drawn_with_its_condition(load):
    game = load("""
        B, C = make_state("B"), make_state("C")
        D = make_state("D", on_enter=lambda fsm: fsm.pop_state())
        class A(FsmState):
            def on_event(self, fsm, event):
                if event == 1:
                    fsm.request_state(B)
                elif fsm.owner.is_hurt:
                    fsm.push_state(fsm.find_state("D"))
                else:
                    fsm.replace_state(C)
    """)

    assert arrows(game.A) == [
        "A -.-> B: if event == 1 (request)",
        "A -.-> D: if is_hurt (push)",
        "A -.-> C: in on_event (replace)",
        "D -.-> POP: in on_enter",
    ]


def test_a_target_given_to_the_state_beats_its_default(load):
    game = load(f"""
        from dataclasses import dataclass
        from functools import partial
        B, C = make_state("B"), make_state("C")
        @dataclass(frozen=True)
        class A(FsmState):
            then: type = C
            {UPDATE}: fsm.change_state(self.then)
        GAME = Blueprint(partial(A, then=B), B)
    """)

    for subject in game.GAME, Fsm("owner", game.GAME):
        assert arrows(subject) == ["A -.-> B: in on_update"]
        assert check(subject) == []


def test_a_call_on_another_machine_is_no_edge(load):
    game = load(TARGET, f"class A(FsmState):\n {UPDATE}: fsm.owner.rival.change_state(B)")

    assert arrows([game.A, game.B]) == []
    assert check([game.A]) == []


def test_without_source_what_is_declared_is_drawn_and_nothing_is_guessed(load):
    game = load(f"""
        class A(FsmState):
            {UPDATE}: fsm.change_state(C)
        B, C = make_state("B"), make_state("C")
        GAME = Blueprint(A, B, C)
        GAME.add_transition(A, B, when=lambda fsm: True)
    """)
    Path(game.__file__).unlink()

    assert arrows(game.GAME) == ["A --> B: when (lambda)"]
    assert check(game.GAME) == []


def test_a_machine_is_drawn_with_its_own_edits(load):
    game = load('A, B = make_state("A"), make_state("B")')
    fsm = Fsm("owner", game.A())
    fsm.add_state(game.B())
    fsm.add_transition(game.A, game.B, after=1, priority=2)

    assert arrows(fsm) == ["A --> B: after 1 s (priority 2)"]


@pytest.mark.parametrize("look", [to_mermaid, to_dot, check])
def test_looking_makes_no_state_and_freezes_nothing(look):
    class Fragile(FsmState):
        def __init__(self):
            pytest.fail("a state was made")

    class Inner(Fragile): ...

    child, blueprint = Blueprint(Inner), Blueprint(Fragile)
    blueprint.nest(Fragile, child)

    look(blueprint)

    blueprint.add_transition(Fragile, Fragile, on=1)
    child.add_transition(Inner, Inner, on=2)
    assert arrows(blueprint) == ["Fragile --> Fragile: on 1", "Inner --> Inner: on 2"]


@pytest.mark.parametrize("subject", [None, "Idle", int, [], [Search, 3], [Search, Search]])
def test_what_is_no_machine_is_refused(subject):
    with pytest.raises(GameFrameworkError, match="is not a machine"):
        to_mermaid(subject)


@pytest.mark.parametrize(
    ("call", "ends"),
    [
        ("fsm.change_state(B)", ["state_0_0_1"]),
        ("fsm.parent.change_state(B)", ["state_1"]),
        ("fsm.root.change_state(B)", ["state_1"]),
        ("fsm.children[0].change_state(B)", ["state_0_0_0_0_0"]),
        ("fsm.parent.children[0].change_state(B)", ["state_0_0_1"]),
        ("(fsm if dt else fsm.parent).change_state(B)", ["state_0_0_1", "state_1"]),
        ("fsm.pop_state()", ["pop_0_0"]),
        ("fsm.parent.pop_state()", ["pop"]),
    ],
)
def test_a_call_leads_to_the_state_of_the_machine_that_it_is_made_on(load, call, ends):
    source = f"""
        class Top(FsmState): ...
        class A(FsmState):
            {UPDATE}: {call}
        MIDDLE, GAME = Blueprint(A, B), Blueprint(Top, B)
        MIDDLE.nest(A, Blueprint(B))
        GAME.nest(Top, MIDDLE)
    """
    lines = to_mermaid(load(TARGET, source).GAME).splitlines()

    assert [line.split()[-1] for line in lines if "-.->" in line] == ends


@pytest.mark.parametrize(
    ("index", "regions"),
    [("0", [0]), ("1", [1]), ("fsm.owner.side", [0, 1]), ("1:][0", [0, 1]), ("::-1][0", [0, 1])],
)
def test_a_constant_index_chooses_one_child(load, index, regions):
    source = f"""
        class A(FsmState):
            {UPDATE}: fsm.children[{index}].change_state(B)
        GAME = Blueprint(A)
        GAME.nest(A, Blueprint(B), Blueprint(B))
    """
    lines = to_mermaid(load(TARGET, source).GAME).splitlines()

    ends = [line.split()[-1] for line in lines if "-.->" in line]
    assert ends == [f"state_0_{region}_0" for region in regions]


@pytest.mark.parametrize(
    ("table", "key", "targets"),
    [
        ("{'b': B, 'c': C}", "'c'", "C"),
        ("(B, C)", "0", "B"),
        ("[B, C]", "0", "BC"),
        ("{'b': B, 'c': C}", "dt", "BC"),
    ],
)
def test_a_constant_key_chooses_one_state_of_a_table(load, table, key, targets):
    source = f"""
        class C(FsmState): ...
        T = {table}
        class A(FsmState):
            {UPDATE}: fsm.change_state(T[{key}])
    """

    assert arrows(load(TARGET, source).A) == [f"A -.-> {it}: in on_update" for it in targets]


def test_two_ways_along_one_arrow_do_not_read_as_one_with_both_conditions():
    class Chase(FsmState): ...

    class Idle(FsmState):
        def on_update(self, fsm, dt, real_dt):
            fsm.change_state(Chase)

        def on_event(self, fsm, event):
            fsm.change_state(Chase)

    blueprint = Blueprint(Idle, Chase)
    blueprint.add_transition(Idle, Chase, on="alarm")
    blueprint.add_transition(Idle, Chase, when=lambda fsm: fsm.owner.sees)
    assert arrows(blueprint) == [
        "Idle --> Chase: on 'alarm' or when sees",
        "Idle -.-> Chase: in on_update or in on_event",
    ]


def test_an_or_inside_a_guard_does_not_start_a_line():
    class Swing(FsmState): ...

    blueprint = Blueprint(Swing)
    blueprint.add_transition(
        Swing, Swing, on="attack", when=lambda fsm, _: fsm.owner.has_long_sword or fsm.owner.has_axe
    )
    assert "when<br>has_long_sword or has_axe" in to_mermaid(blueprint).replace("#95;", "_")
