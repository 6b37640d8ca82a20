"""What diagrams and the checker make of actions, junctions, timers, cues and variants."""

import re
from contextlib import suppress

import pytest

from gameframework import Fsm, TransitionLoopError
from gameframework.diagram import check, to_dot, to_mermaid
from tests.diagram.support import arrows

STATES = """
    A, B, C, D = map(make_state, "ABCD")
    REST, FUSE = Timer("rest", 1), Timer("fuse", 2)
    def guard(*args): ...
    def pay(*args): ...
"""


def found(subject):
    return [(each.kind, each.state) for each in check(subject) if each.kind != "unreachable"]


def game(load, *transitions, states="", plan="GAME = Blueprint(A, B, C, D)"):
    return load(STATES, states, plan, *(f"GAME.add_transition({each})" for each in transitions))


@pytest.mark.parametrize(
    ("transition", "arrow"),
    [
        ("A, B, on=1, action=pay", "A --> B: on 1, do pay"),
        ("A, B, action=lambda fsm: fsm.owner.roar()", "A --> B: always, do roar()"),
        ("A, B, when=guard, immediate=True", "A --> B: when guard (immediate)"),
        ("A, B, when=guard, cooldown=REST", "A --> B: when guard, cooldown rest"),
        ("A, B, on=FUSE", "A --> B: on timer fuse"),
        ("ANY.excluding(C, D), B, on=1, push=True", "ANY --> B: on 1 (push, not from C or D)"),
    ],
)
def test_an_arrow_shows_each_option(load, transition, arrow):
    assert arrows(game(load, transition).GAME) == [arrow]


def test_the_start_arrow_shows_the_order_of_a_frame_and_a_title_deep_history(load):
    plan = """
        GAME = Blueprint(A, transitions_first=True, carry_time=True)
        GAME.nest(A, Blueprint(B), history="deep")
    """
    blueprint = game(load, plan=plan).GAME

    assert arrows(blueprint) == ["  --> A (deep history): transitions first, carries time"]
    assert '"A (deep history)"' in to_dot(blueprint)


CUES = """
    class A(FsmState):
        @every(0.25)
        def puff(self, fsm): ...
        @at(1)
        def end(self, fsm): fsm.change_state(B)
        @at(5 / 60)
        def strike(self, fsm): ...
"""
CUE_LINES = ["at 0.0833 s: strike", "at 1 s: end", "every 0.25 s: puff"]


@pytest.mark.parametrize("nesting", ["", "GAME.nest(A, Blueprint(C))"])
def test_a_state_lists_its_cues_and_their_calls_are_drawn(load, nesting):
    blueprint = game(load, states=CUES, plan=f"GAME = Blueprint(A, B)\n{nesting}").GAME

    assert r"\n".join(["A", *CUE_LINES]) in to_dot(blueprint)
    assert "<br>".join(CUE_LINES) in to_mermaid(blueprint).replace("#58;", ":")
    assert (arrows(blueprint), check(blueprint)) == (["A -.-> B: in end"], [])


def test_a_missing_target_is_found_in_a_cue(load):
    assert found([game(load, states=CUES).A]) == [("missing", "A")]


def test_calls_are_found_in_a_games_own_hooks_but_not_in_a_helper_that_goes_unused(load):
    states = """
        class Base(FsmState):
            def flee(self, fsm): fsm.change_state(D)
        class A(Base):
            def read_keys(self, fsm, keys):
                if keys.jump: fsm.ensure_state(B)
            @hook(while_paused=True)
            def click(self, machine: Fsm): machine.push_state(C)
        class B(Base):
            def on_enter(self, fsm): self.flee(fsm)
    """

    assert arrows(game(load, states=states).A) == [
        "A -.-> B: if keys.jump (ensure)", "A -.-> C: in click (push)", "B -.-> D: in on_enter",
    ]  # fmt: skip


@pytest.mark.parametrize("call", ["super().{}(fsm)", "Base.{}(self, fsm)"])
def test_a_helper_may_be_called_through_its_base_but_an_override_that_does_so_is_a_hook(load, call):
    states = f"""
        class Base(FsmState):
            def flee(self, fsm): fsm.change_state(D)
            def click(self, fsm): fsm.change_state(B)
        class A(Base):
            def click(self, fsm): {call.format("click")}
        class Coward(Base):
            def on_enter(self, fsm): {call.format("flee")}
    """
    module = game(load, states=states, plan="GAME = Blueprint(A, B)")

    assert (arrows(module.GAME), check(module.GAME)) == (["A -.-> B: in click"], [])


def test_a_variant_is_drawn_with_its_own_states(load):
    states = """
        class A(FsmState):
            def on_enter(self, fsm): fsm.change_state(B)
        class Quick(B): ...
        class Tough(B): ...
    """
    module = game(load, "B, Quick, on=1", states=states, plan="GAME = Blueprint(A, B, Quick)")
    variant = module.GAME.extend(module.Tough)

    assert (arrows(variant), check(variant)) == (
        ["Tough --> Quick: on 1", "A -.-> Tough: in on_enter"],
        [],
    )


@pytest.mark.parametrize(
    ("first", "later", "is_shadowed"),
    [
        ("cooldown=REST", "when=guard", False),
        ("cooldown=REST", "cooldown=FUSE", False),
        ("cooldown=REST", "cooldown=REST", True),
        ("action=pay", "cooldown=REST", True),
        ("on=FUSE", "on=Timer('fuse', 3)", True),
        ("on=FUSE", "on=REST", False),
        ("on=Timer", "on=REST", True),
        ("action=pay", "when=guard, immediate=True", False),
        ("immediate=True", "when=guard, immediate=True", True),
        ("immediate=True", "on=1", True),
        ("immediate=True", "after=1, priority=1", True),
        ("immediate=True, push=True", "on=1", False),
        ("immediate=True, when=guard", "on=1", False),
    ],
)
def test_whether_one_transition_always_beats_another(load, first, later, is_shadowed):
    blueprint = game(load, f"A, B, {first}", f"A, C, {later}").GAME

    assert found(blueprint) == [("shadowed", "A")] * is_shadowed


def test_any_beats_nothing_in_a_state_that_it_excludes(load):
    module = game(load, "ANY.excluding(A), D, on=1", "A, B, on=1", "B, C, on=1")

    assert found(module.GAME) == [("shadowed", "B")]


NESTED = "GAME = Blueprint(A, B); CHILD = Blueprint(C, D); GAME.nest(B, CHILD)\n"
LOCKED = "class B(FsmState):\n def can_leave(self, fsm): return False"
RESTLESS = "class B(FsmState):\n def on_enter(self, fsm): fsm.change_state(C)"
JUNCTIONS = [
    (["A, B", "B, C", "C, B"], {}, "B -> C -> B"),
    (["A, A"], {}, "A -> A"),
    (["A, B, replace=True", "B, A, action=pay"], {}, "A -> B -> A"),
    (["ANY.excluding(B), B", "B, A"], {}, "A -> B -> A"),
    (["A, B", "B, A, force=True"], {"states": LOCKED}, "A -> B -> A"),
    (["A, B"], {"plan": NESTED + "CHILD.add_transition(C, A, immediate=True)"}, "A -> B/C -> A"),
    (["A, D", "B, A"], {"plan": NESTED}, "A -> B -> A"),
    (["A, D"], {"plan": NESTED + "CHILD.add_transition(C, A, immediate=True)"}, None),
    (["A, B", "B, D"], {"plan": NESTED}, None),
    (["ANY, B"], {}, None),
    (["A, B", "B, A, when=guard"], {}, None),
    (["A, B", "B, A, cooldown=REST"], {}, None),
    (["A, B, push=True", "B, POP"], {}, None),
    (["A, B", "B, A"], {"states": LOCKED}, None),
    (["A, B", "B, A"], {"states": RESTLESS}, None),
    (["A, B", "B, A"], {"states": "class B(FsmState): is_final = True"}, None),
]


@pytest.mark.parametrize(("transitions", "options", "loop"), JUNCTIONS)
def test_a_loop_of_junctions_is_found_just_when_a_machine_would_loop(
    load, transitions, options, loop
):
    blueprint = game(load, *(f"{each}, immediate=True" for each in transitions), **options).GAME
    messages = [each.message for each in check(blueprint) if each.kind == "loop"]
    has_looped = True
    with suppress(TransitionLoopError):
        Fsm(object(), blueprint).start()
        has_looped = False

    assert [re.sub(" is an infinite.*", "", each) for each in messages] == [loop] * has_looped
    assert has_looped == (loop is not None)


def visited(blueprint, *events):
    fsm, targets = Fsm(object(), blueprint), []
    fsm.observe(lambda change: targets.append(getattr(change.target, "__name__", "")))
    fsm.start()
    for event in events:
        fsm.send(event)
    for _ in range(16):
        fsm.update(0.25)
    return "".join(targets)


@pytest.mark.parametrize(
    ("source", "seconds", "is_stuck"),
    [("ANY", 2, True), ("ANY", 1, True), ("ANY", 0.75, False), ("ANY.excluding(B)", 2, False)],
)
def test_a_cooldown_from_any_that_ends_too_soon_holds_its_target(load, source, seconds, is_stuck):
    blueprint = game(load, f"{source}, B, cooldown=REST", f"B, A, after={seconds}").GAME

    assert found(blueprint) == [("shadowed", "B")] * is_stuck
    assert any("Name B in ANY.excluding" in str(each) for each in check(blueprint)) is is_stuck
    assert (visited(blueprint) == "AB") is is_stuck


def test_a_pop_after_a_pushed_junction_is_advised_to_replace_it(load):
    def plan(option):
        return game(
            load, "A, B, on=1, push=True", f"B, C, immediate=True, {option}", "C, POP, after=1"
        ).GAME

    assert "replace=True from a pushed state" in str(check(plan("")))
    assert found(plan("replace=True")) == []
    assert visited(plan("replace=True"), 1) == "ABCA"


def test_a_pop_inside_a_pushed_state_is_advised_to_move_to_that_state(load):
    plan = """
        GAME, PAGES = Blueprint(A, B), Blueprint(C)
        PAGES.add_transition(C, POP, on=2)
        GAME.nest(B, PAGES)
    """
    (finding,) = check(game(load, "A, B, on=1, push=True", plan=plan).GAME)

    assert "to pop its parent, make that the source." in str(finding)


@pytest.mark.parametrize(
    ("first", "is_shadowed"), [("", False), ("priority=1", True), ("after=0.0625", True)]
)
def test_with_carry_time_a_delay_ends_before_an_earlier_guard_is_tried(load, first, is_shadowed):
    plan = "GAME = Blueprint(A, B, C, carry_time=True)"
    blueprint = game(load, f"A, B, {first}", "A, C, after=0.125", plan=plan).GAME

    assert found(blueprint) == [("shadowed", "A")] * is_shadowed
    assert visited(blueprint) == ("AB" if is_shadowed else "AC")


@pytest.mark.parametrize("is_final", [True, False])
@pytest.mark.parametrize("is_immediate", [True, False])
@pytest.mark.parametrize(
    "plan",
    [
        "GAME = Blueprint(E, C); GAME.nest(E, CHILD)",
        "GAME = Blueprint(D); GAME.nest(D, Blueprint(E, C), CHILD)",
    ],
    ids=["parent", "region"],
)
def test_what_a_final_state_may_block_shadows_nothing(load, plan, is_final, is_immediate):
    states = f"""
        class E(FsmState): is_final = {is_final}
        CHILD = Blueprint(A, B)
        CHILD.add_transition(A, C, immediate={is_immediate})
        CHILD.add_transition(A, B)
    """
    blueprint = game(load, states=states, plan=plan).GAME

    assert [kind for kind, _ in found(blueprint)] == ["shadowed"] * (not is_final)
    assert ("B" in visited(blueprint)) is is_final


@pytest.mark.parametrize(
    ("states", "junction"),
    [
        ("", "B, A, immediate=True, replace=True"),
        ("class A(FsmState): can_leave = lambda self, fsm: False", "B, D, immediate=True"),
    ],
    ids=["covered target", "covered lock"],
)
def test_a_junction_that_a_covered_state_may_stop_shadows_nothing(load, states, junction):
    transitions = "A, B, on=1, push=True, force=True", junction, "B, C, on=2, force=True"
    blueprint = game(load, *transitions, states=states).GAME

    assert found(blueprint) == []
    assert visited(blueprint, 1, 2) == "ABC"


@pytest.mark.parametrize(
    ("base", "own", "kinds"),
    [
        ("def flee(self, fsm): fsm.change_state(D)", "...", []),
        ("...", "def flee(self, fsm): fsm.change_state(D)", ["missing", "unreachable"]),
        (
            "@hook(while_paused=True)\n    def flee(self, fsm): fsm.change_state(D)",
            "...",
            ["missing", "unreachable"],
        ),
    ],
)
def test_an_inherited_method_that_may_go_unused_gives_no_finding(load, base, own, kinds):
    states = f"class Base(FsmState):\n    {base}\nclass A(Base):\n    {own}"
    plan = game(load, states=states, plan="GAME = Blueprint(A, B)").GAME

    assert [each.kind for each in check(plan)] == kinds
