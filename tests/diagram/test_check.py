import pkgutil
from importlib import import_module

import pytest

import samples
from gameframework import Blueprint, Fsm, GameFrameworkError
from gameframework.diagram import check
from tests.programs import run_python

STATES = """
    A, B, C = make_state("A"), make_state("B"), make_state("C")
    class Hit: ...
    class HardHit(Hit): ...
    def guard(*args): ...
"""
C_IS_CUT_OFF = "GAME = Blueprint(A, B, C); GAME.add_transition(A, B, after=1)"


def found(subject):
    return [(finding.kind, finding.state) for finding in check(subject)]


def test_a_call_to_a_state_that_is_not_there_is_found_with_its_line(load):
    game = load("""\
        class Gone(FsmState): ...
        class A(FsmState):
            def on_enter(self, fsm):
                fsm.change_state(Gone)
                fsm.push_state(fsm.find_state("Typo"))
    """)

    assert list(map(str, check([game.A]))) == [
        f"A calls {call}({name}) at {game.__name__}.py:{line}, but the machine has no state "
        f"{name}. Add it, or change the call."
        for call, name, line in [("change_state", "Gone", 5), ("push_state", "Typo", 6)]
    ]


@pytest.mark.parametrize(
    ("condition", "elsewhere"),
    [
        ("fsm.has_state(B)", ""),
        ("isinstance(self, C)", ""),
        ("1", "lambda f: f.add_state(B())"),
        ("1", "lambda f, skill: f.add_state(skill)"),
        ("1", "lambda f, skill: f.add_state(skill())"),
    ],
)
def test_a_target_that_the_game_knows_may_be_absent_is_no_finding(load, condition, elsewhere):
    source = f"class D(FsmState):\n def on_enter(self, fsm):\n  if {condition}: fsm.change_state(B)"

    assert found([load(STATES, source, elsewhere).D]) == []


@pytest.mark.parametrize(
    "body",
    [
        "for fsm in fsm.manager: fsm.change_state(B)",
        "for fsm in fsm.manager: self.change_state(fsm, B)",
        "fsm = fsm.owner.leader; fsm.change_state(B)",
        "(fsm.owner.leader or fsm).change_state(B)",
    ],
)
def test_a_call_that_may_be_on_another_machine_is_no_finding(load, body):
    source = f"class D(FsmState):\n def on_enter(self, fsm):\n  {body}"

    assert found([load(STATES, source).D]) == []


def test_a_test_for_the_target_also_covers_a_helper(load):
    source = """
        def flee(fsm): fsm.change_state(B)
        def hide(fsm): fsm.change_state(C)
        def try_to_flee(fsm):
            if fsm.has_state(B) or fsm.has_state(C): flee(fsm)
        class D(FsmState):
            def on_enter(self, fsm): try_to_flee(fsm); hide(fsm)
    """
    findings = check([load(STATES, source).D])

    assert [str(each).partition(" at ")[0] for each in findings] == ["D calls change_state(C)"]


@pytest.mark.parametrize(
    "body",
    [
        "self.can_flee(fsm) and flee(fsm)",
        "may = has(fsm, B); flee(fsm) if may else None",
        "flee_if_able(fsm); run_if_able(fsm)",
    ],
)
def test_a_helper_may_make_the_test_for_the_target(load, body):
    source = f"""
        def flee(fsm): fsm.change_state(B)
        def has(fsm, state): return fsm.has_state(state)
        def flee_if_able(fsm):
            if has(fsm, B): flee(fsm)
        def run_if_able(fsm):
            if not has(fsm, B): return
            fsm.push_state(B)
        class D(FsmState):
            def can_flee(self, fsm): return has(fsm, B)
            def on_enter(self, fsm): {body}; fsm.change_state(C)
    """
    findings = check([load(STATES, source).D])

    assert [str(each).partition(" at ")[0] for each in findings] == ["D calls change_state(C)"]


def test_helpers_that_test_for_many_states_and_call_each_other_can_be_read(load):
    # There are millions of ways through these, each with other tests behind it.
    lines = [f"class S{n}(FsmState): ..." for n in range(30)]
    for n in range(30):
        others = "; ".join(f"try_{(n + step) % 30}(fsm)" for step in (1, 2, 5, 7))
        lines.append(f"def try_{n}(fsm): fsm.has_state(S{n}) and fsm.change_state(S{n}); {others}")
    lines.append("class D(FsmState):\n def on_enter(self, fsm): try_0(fsm); fsm.change_state(B)")
    findings = check([load(STATES, "\n".join(lines)).D])

    assert [str(each).partition(" at ")[0] for each in findings] == ["D calls change_state(B)"]


@pytest.mark.parametrize(
    "other", ["fsm.timers.start(fsm.owner.cooldown)", "fsm.owner.animation.start(fsm.owner.clip)"]
)
def test_starting_something_else_hides_no_unreachable_state(load, other):
    game = load(STATES, C_IS_CUT_OFF, f"def steer(fsm): {other}")

    assert found(game.GAME) == [("unreachable", "C")]


@pytest.mark.parametrize(
    "body",
    ["isinstance(self, A) or flee(fsm)", "try_to_flee(fsm); flee(fsm)", "fled(fsm) or flee(fsm)"],
)
def test_another_test_does_not_cover_a_helper(load, body):
    source = f"""
        def flee(fsm): fsm.change_state(B)
        def try_to_flee(fsm): fsm.has_state(B) and flee(fsm)
        def fled(fsm):
            if fsm.has_state(B): fsm.change_state(B); return True
        class D(FsmState):
            def on_enter(self, fsm): {body}
    """

    assert found([load(STATES, source).D]) == [("missing", "D")]


def test_a_call_on_the_parent_reaches_the_parents_state(load):
    nesting = """
        class D(FsmState):
            def on_enter(self, fsm): fsm.parent.change_state(B)
        GAME = Blueprint(A, B)
        GAME.nest(A, Blueprint(D, B))
    """

    assert found(load(STATES, nesting).GAME) == [("unreachable", "A/B")]


def test_states_that_reach_only_each_other_are_unreachable(load):
    game = load(STATES, "GAME = Blueprint(A, B, C); GAME.add_transition((B, C), C, on=1)")

    assert found(game.GAME) == [("unreachable", "B"), ("unreachable", "C")]


def test_a_deep_target_reaches_its_parents_but_not_its_siblings(load):
    nesting = """
        D, E = make_state("D"), make_state("E")
        GAME = Blueprint(A, B)
        GAME.nest(B, Blueprint(C, D, E))
        GAME.add_transition(A, D, on=1)
    """

    assert found(load(STATES, nesting).GAME) == [("unreachable", "B/E")]


@pytest.mark.parametrize(
    "statement",
    [
        "fsm.change_state(C)",
        "fsm.request_state(fsm.find_state('C'), 3)",
        "fsm.change_state(fsm.owner.choice)",
        "fsm.owner.later(fsm.change_state, C)",
        "fsm.start(C)",
        "fsm.start(fsm.owner.first)",
        "first = C; fsm.start_procedure(first)",
        "fsm.default_state = fsm.owner.first",
        "fsm.default_state = C",
        "fsm.add_transition(B, C, on=1)",
    ],
)
def test_a_state_that_another_module_may_enter_is_reached(load, statement):
    game = load(STATES, C_IS_CUT_OFF)
    assert found(game.GAME) == [("unreachable", "C")]

    load(f"from {game.__name__} import B, C", f"def steer(fsm): {statement}")

    assert found(game.GAME) == []


def test_a_module_that_imports_the_states_by_a_dotted_name_is_read(load, tmp_path):
    game = load(STATES, C_IS_CUT_OFF)
    (tmp_path / "dotted").mkdir()
    (tmp_path / f"{game.__name__}.py").rename(tmp_path / "dotted" / "states.py")

    main = load("import dotted.states", "def steer(fsm): fsm.change_state(dotted.states.C)")

    assert found(main.dotted.states.GAME) == []


@pytest.mark.parametrize("target", ["fsm.previous_state", "self.then"])
def test_a_target_known_only_at_run_time_may_be_any_state(load, target):
    source = f"""
        class A(FsmState):
            then = None
            def on_enter(self, fsm): fsm.change_state({target})
    """

    assert found(load(STATES, source, C_IS_CUT_OFF).GAME) == []


def test_a_machine_with_no_edges_is_assumed_to_be_changed_from_outside(load):
    assert found(load(STATES, "GAME = Blueprint(A, B)").GAME) == []


@pytest.mark.parametrize(
    ("first", "later", "is_shadowed"),
    [
        ("", "when=guard", True),
        ("after=1", "after=2", True),
        ("after=2", "after=1", False),
        ("after=1", "when=guard", False),
        ("after=guard", "after=9", False),
        ("when=guard", "when=guard", True),
        ("when=guard", "", False),
        ("", "when=guard, priority=1", False),
        ("", "on=Hit", False),
        ("on=Hit", "on=HardHit", True),
        ("on=HardHit", "on=Hit", False),
        ("on=str", "on='go'", True),
        ("on='go'", "on='go'", True),
        ("on='go'", "on='stop'", False),
        ("on=Hit, push=True", "on=Hit", False),
    ],
)
def test_a_transition_is_shadowed_only_if_it_always_loses(load, first, later, is_shadowed):
    game = load(
        STATES,
        "GAME = Blueprint(A, B, C)",
        f"GAME.add_transition(A, B, {first}); GAME.add_transition(A, C, {later})",
    )

    assert found(game.GAME) == [("shadowed", "A")] * is_shadowed


@pytest.mark.parametrize("first", ["after=30", "immediate=True"])
def test_a_transition_into_its_own_child_shadows_no_polled_one(load, first):
    game = load(
        STATES,
        "D = make_state('D'); GAME = Blueprint(A, B); GAME.nest(A, Blueprint(C, D))",
        f"GAME.add_transition(A, D, {first}); GAME.add_transition(A, B, after=60)",
    )

    assert found(game.GAME) == []


def test_a_game_hook_is_read_though_another_class_calls_a_method_of_its_name(load):
    game = load("""\
        class Gone(FsmState): ...
        class Title(FsmState):
            def handle(self, fsm, key):
                fsm.change_state(Gone)
        class App:
            def run(self):
                self.handle()
        GAME = Blueprint(Title)
    """)

    assert found(game.GAME) == [("missing", "Title")]


def test_a_forced_transition_is_not_shadowed_by_one_that_can_be_refused(load):
    source = """
        class Busy(FsmState):
            def can_leave(self, fsm): return False
        GAME = Blueprint(Busy, B, C)
        GAME.add_transition(Busy, B, on=Hit)
        GAME.add_transition(Busy, C, on=Hit, force=True)
    """

    assert found(load(STATES, source).GAME) == []


def test_a_transition_from_any_is_shadowed_only_if_it_loses_everywhere(load):
    game = load(STATES, "GAME = Blueprint(A, B); GAME.add_transition(ANY, B, on=1)")
    game.GAME.add_transition(game.A, game.A, on=1, priority=1)
    assert found(game.GAME) == []

    game.GAME.add_transition(game.B, game.A, on=1, priority=1)
    assert found(game.GAME) == [("shadowed", "ANY")]


@pytest.mark.parametrize(
    ("winner", "loser", "does_priority_help"),
    [
        ({"after": 2}, {"after": 5}, False),
        ({}, {"after": 5}, False),
        ({}, {"after": lambda fsm: 5}, False),
        ({"after": 5}, {"after": 5}, True),
        ({}, {"after": 0}, True),
        ({"on": "go"}, {"on": "go", "after": 5}, True),
    ],
)
def test_a_higher_priority_is_advised_only_if_it_helps(load, winner, loser, does_priority_help):
    game = load(STATES)

    def plan(priority):
        blueprint = Blueprint(game.A, game.B, game.C)
        blueprint.add_transition(game.A, game.B, **winner)
        blueprint.add_transition(game.A, game.C, **loser, priority=priority)
        return blueprint

    fsm = Fsm("owner", plan(1))
    fsm.start()
    for _ in range(6):
        fsm.update(1)
    fsm.send("go")

    assert fsm.is_in(game.C) is does_priority_help
    assert ["higher priority" in str(each) for each in check(plan(0))] == [does_priority_help]


def test_a_transition_out_of_a_final_state_is_found_and_reaches_nothing(load):
    source = """
        class Dead(FsmState): is_final = True
        GAME = Blueprint(A, Dead, B)
        GAME.add_transition(ANY, Dead, on=Hit)
        GAME.add_transition(Dead, B, after=3)
    """

    assert found(load(STATES, source).GAME) == [("unreachable", "B"), ("final", "Dead")]


@pytest.mark.parametrize(
    ("mistakes", "states"),
    [
        ("GAME.add_transition(ANY, C, on=1); GAME.add_transition(B, A, on=DONE)", ["ANY", "B"]),
        ("GAME.add_transition(B, A, on=1, pass_event=True)", ["B"]),
        ("GAME.nest(B, Blueprint(make_state('D', on_enter=lambda fsm, needed: None)))", [""]),
    ],
)
def test_a_blueprint_that_would_be_refused_gives_findings(load, mistakes, states):
    game = load(STATES, "GAME = Blueprint(A, B); GAME.add_transition(A, B, on=2)", mistakes)

    assert found(game.GAME) == [("refused", state) for state in states]
    with pytest.raises(GameFrameworkError):
        Fsm("owner", game.GAME)


@pytest.mark.parametrize(("options", "is_shadowed"), [("", True), ("priority=1", False)])
def test_a_toggle_whose_push_beats_its_pop_is_shadowed(load, options, is_shadowed):
    game = load(
        STATES,
        "GAME = Blueprint(A, B); GAME.add_transition(ANY, B, on='esc', push=True)",
        f"GAME.add_transition(B, POP, on='esc', {options})",
    )
    fsm = Fsm("owner", game.GAME)
    fsm.start()
    fsm.send("esc")
    fsm.send("esc")

    assert fsm.is_in(game.B) is is_shadowed
    assert found(game.GAME) == [("shadowed", "B")] * is_shadowed
    assert all(str(each).endswith("give the POP priority=1.") for each in check(game.GAME))


@pytest.mark.parametrize(
    ("body", "children", "is_endless"),
    [
        ("...", "Blueprint(C)", True),
        ("...", "Blueprint(End), Blueprint(C)", True),
        ("...", "Blueprint(End)", False),
        ("async def on_run(self, fsm): ...", "Blueprint(C)", False),
    ],
)
def test_done_needs_a_script_or_a_final_state_in_every_child(load, body, children, is_endless):
    source = f"""
        class End(FsmState): is_final = True
        class D(FsmState):
            {body}
        GAME = Blueprint(D, A)
        GAME.nest(D, {children})
        GAME.add_transition(D, A, on=DONE)
    """

    assert found(load(STATES, source).GAME) == [("never", "D")] * is_endless


@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize(
    ("annotation", "is_mismatch"),
    [
        ("Heal", True),
        ("Heal | None", True),
        ("typing.Optional[Heal]", True),
        ("typing.Union[Heal, int]", True),
        ("typing.Union[Heal, Hit]", False),
        ("int", True),
        ("list[Hit]", False),
        ("Hit", False),
        ("HardHit", False),
        ("Heal | Hit", False),
        ("Burning", False),
        ("object", False),
        ("typing.Any", False),
        ("Harmful", False),
    ],
)
def test_a_passed_event_must_be_related_to_the_annotation(load, quote, annotation, is_mismatch):
    source = f"""
        import typing
        class Heal: ...
        class Burning: ...
        class FireHit(Hit, Burning): ...
        class Harmful(typing.Protocol): damage: int
        class D(FsmState):
            def on_enter(self, fsm, event: {quote}{annotation}{quote}): ...
        GAME = Blueprint(A, D)
        GAME.add_transition(A, D, on=Hit, pass_event=True)
    """

    assert found(load(STATES, source).GAME) == [("mismatch", "A")] * is_mismatch


@pytest.mark.parametrize(
    ("value", "annotation", "is_mismatch"),
    [
        ("'hit'", "Hit", True),
        ("'hit'", "str", False),
        ("'hit'", "Word", False),
        ("Word.HIT", "str", False),
        ("enum.StrEnum('Move', 'HIT').HIT", "Word", False),
        ("enum.StrEnum('Move', 'RUN').RUN", "Word", True),
        ("type('TimeoutError', (), {})", "'TimeoutError'", False),
        ("type('Timeout', (), {})", "'TimeoutError'", True),
        ("Key.UP", "Key | None", False),
        ("Key.UP", "float", True),
        ("Timer('fuse', 1)", "float", True),
        ("Timer('fuse', 1)", "Timer", False),
        ("1", "fractions.Fraction", False),
        ("Button.A", "Pad", False),
        ("'hit'", "collections.UserString", False),
        ("'hit'", "Message", False),
        ("'hit'", "Damage", True),
        ("Loose.HIT", "str", False),
    ],
)
def test_a_passed_value_must_be_related_to_the_annotation(load, value, annotation, is_mismatch):
    source = f"""
        import collections, dataclasses, enum, fractions
        from gameframework import Timer
        Button, Pad = enum.IntEnum("Button", "A"), enum.IntEnum("Pad", "A")
        Damage = dataclasses.make_dataclass("Damage", ["amount"])
        class Message: ...
        class Shout(Message):
            def __eq__(self, other): return other == "hit"
        class Loose(enum.Enum):
            HIT = 1
            def __eq__(self, other): return other == "hit"
            def __hash__(self): return 1
        Key, Word = enum.Enum("Key", "UP"), enum.StrEnum("Word", "HIT")
        class D(FsmState):
            def on_enter(self, fsm, event: {annotation}): ...
        GAME = Blueprint(A, D)
        GAME.add_transition(A, D, on={value}, pass_event=True)
    """

    assert found(load(STATES, source).GAME) == [("mismatch", "A")] * is_mismatch


@pytest.mark.parametrize(
    ("more", "is_futile"),
    [
        ("", True),
        ("def steer(fsm): fsm.change_state(B); fsm.push_state(A)", True),
        ("GAME.add_transition(A, B, on=2, push=True)", False),
        ("GAME.add_transition(A, B, on=2, replace=True)", False),
        ("GAME.nest(B, Blueprint(C)); GAME.add_transition(A, C, on=2, push=True)", False),
        ("def steer(fsm): fsm.push_state(B)", False),
        ("def steer(fsm): fsm.push_state(fsm.owner.choice)", False),
        ("def steer(fsm): fsm.add_transition(A, B, on=2, push=True)", False),
        ("A.on_enter = lambda self, fsm: fsm.push_state(B)", False),
    ],
)
def test_a_pop_needs_something_that_may_push_its_source(load, more, is_futile):
    source = """
        GAME = Blueprint(A, B)
        GAME.add_transition(A, B, on=1)
        GAME.add_transition(B, POP, after=1)
    """

    assert found(load(STATES, source, more).GAME) == [("never", "B")] * is_futile


def test_an_attribute_that_a_decorated_hook_sets_is_not_taken_for_its_default(load):
    source = """
        import functools
        def logged(hook):
            return functools.wraps(hook)(lambda *args: hook(*args))
        class Wait(FsmState):
            then = C
            @logged
            def on_enter(self, fsm): self.then = B
            def on_update(self, fsm, dt, real_dt): fsm.change_state(self.then)
    """
    game = load(STATES, source)

    assert found([game.Wait, game.B]) == []


@pytest.mark.parametrize("decorator", ["dataclasses.dataclass(slots=True)", "attrs.define"])
def test_a_target_in_a_slot_is_known(load, decorator):
    source = f"""
        import attrs, dataclasses
        @{decorator}
        class Wait(FsmState):
            then: type
            def on_update(self, fsm, dt, real_dt): fsm.change_state(self.then)
    """
    game = load(STATES, source)

    assert found([game.Wait(game.C)]) == [("missing", "Wait")]


def test_a_string_does_not_hide_the_method_of_that_name(load):
    source = """
        class Wait(FsmState):
            def attack(self, fsm): fsm.change_state(C)
            def on_enter(self, fsm): fsm.owner.play("attack"); self.attack(fsm)
    """

    assert found([load(STATES, source).Wait]) == [("missing", "Wait")]


def test_a_pop_from_any_needs_only_one_state_to_be_pushed(load):
    game = load(STATES, "GAME = Blueprint(A, B); GAME.add_transition(ANY, POP, on=1)")
    game.GAME.add_transition(game.A, game.B, on=2)
    assert found(game.GAME) == [("never", "ANY")]

    game.GAME.add_transition(game.A, game.B, on=3, push=True)
    assert found(game.GAME) == []


def test_the_samples_have_no_findings():
    # The engines' samples share one blueprint, and the others there need their engines.
    names = [name for _, name, _ in pkgutil.walk_packages(samples.__path__, "samples.")]
    blueprints = {
        value: f"{name}:{variable}"
        for name in names
        if ".in_" not in name and not name.endswith("__main__")
        for variable, value in vars(import_module(name)).items()
        if isinstance(value, Blueprint)
    }
    machines = [
        *blueprints.values(),
        "samples.arena.states:Search",
        "samples.arena.procedures:Launch",
    ]
    assert "samples.boss:BOSS" in machines

    # In a process of its own, where no test's call can count as a way into a state.
    printed = run_python("-m", "gameframework", "check", *machines)

    assert printed.splitlines() == [f"{machine}: no findings" for machine in machines]


def test_a_base_states_helper_that_only_another_file_calls_is_no_game_hook(load):
    base = load("""
        class Actor(FsmState):
            def flee(self, fsm): fsm.change_state(Flee)
        class Flee(Actor): ...
        class Stand(Actor): ...
    """)
    enemy = load(f"""
        from {base.__name__} import Actor
        class Chase(Actor):
            def on_enter(self, fsm): self.flee(fsm)
    """)

    assert (found([base.Stand]), found([enemy.Chase])) == ([], [("missing", "Chase")])


def test_helpers_that_all_call_each_other_are_read(load):
    # There are too many paths through them to follow each, and the first is too deep.
    calls = "; ".join(f"self.room_{number}(fsm)" for number in range(14))
    rooms = "".join(f" def room_{number}(self, fsm): {calls}\n" for number in range(14))
    game = load(
        "class Gone(FsmState): ...\nclass Town(FsmState):\n"
        f" def on_enter(self, fsm): self.room_0(fsm)\n{rooms.rstrip()}; self.end(fsm)\n"
        " def end(self, fsm): fsm.change_state(Gone)"
    )

    assert found([game.Town]) == [("missing", "Town")]


def test_a_game_hook_is_read_though_another_file_calls_the_one_that_it_overrides(load):
    game = load("""
        class Gone(FsmState): ...
        class Scene(FsmState):
            def click(self, fsm): ...
        class Title(Scene):
            def click(self, fsm): fsm.change_state(Gone)
    """)
    load(f"""
        from {game.__name__} import Scene
        class Splash(Scene):
            def on_enter(self, fsm): self.click(fsm)
    """)

    assert found([game.Title]) == [("missing", "Title")]


def test_a_game_hook_is_read_though_an_unrelated_state_elsewhere_calls_its_namesake(load):
    game = load("""
        class Gone(FsmState): ...
        class Title(FsmState):
            def click(self, fsm): fsm.change_state(Gone)
    """)
    load(f"""
        from {game.__name__} import Title
        class WinterTitle(Title): ...
        class Gun(FsmState):
            def on_enter(self, fsm): self.click()
            def click(self): ...
    """)

    assert found([game.Title]) == [("missing", "Title")]


@pytest.mark.parametrize(
    ("wrapper", "is_read"),
    [
        ("lambda *args: hook(*args)", True),
        ("eval('lambda *args: hook(*args)', {'hook': hook})", True),  # no source, as from beartype
        ("lambda self, fsm: hook(self, fsm.owner.weapon)", False),
    ],
)
def test_a_decorated_hook_is_read_if_it_gets_the_machine(load, wrapper, is_read):
    game = load(f"""
        from functools import wraps
        def checked(hook): return wraps(hook)({wrapper})
        class Gone(FsmState): ...
        class Idle(FsmState):
            @checked
            def on_enter(self, fsm): fsm.change_state(Gone)
    """)

    assert found([game.Idle]) == [("missing", "Idle")] * is_read


@pytest.mark.parametrize("new", ["", "C", "MOVES['enraged']"])
def test_a_state_that_the_game_puts_in_a_table_counts_as_reached(load, new):
    source = f"""
        MOVES = {{"attack": B, "enraged": C}}
        def harden(): MOVES["attack"] = {new or "B"}
        class D(FsmState):
            def on_enter(self, fsm): fsm.change_state(MOVES["attack"])
        GAME = Blueprint(D, B, C)
    """

    assert found(load(STATES, source).GAME) == ([] if new else [("unreachable", "C")])


@pytest.mark.parametrize(
    ("body", "is_missing"),
    [
        ("go(fsm)", True),
        ("go(fsm, D)", False),
        ("go(fsm, *fsm.owner.plan)", False),
        ("go(fsm, **fsm.owner.plan)", False),
        ("go_by_keyword(fsm)", True),
        ("go_by_keyword(fsm, to=D)", False),
        ("fsm.change_state(then)", False),
        ("go(fsm, then)", False),
        ("fsm.owner.animator.add_state('run'); go(fsm)", True),
        ("self.__go(fsm)", True),
        ("match fsm.owner:\n   case [LATER]: fsm.change_state(LATER)", False),
    ],
)
def test_a_target_is_missing_only_if_the_call_is_sure_to_use_it(load, body, is_missing):
    helpers = """
        LATER = B
        def go(fsm, to=B): fsm.change_state(to)
        def go_by_keyword(fsm, *, to=B): fsm.change_state(to)
    """
    source = (
        "class D(FsmState):\n def __go(self, fsm): fsm.change_state(B)\n"
        f" def on_enter(self, fsm, then=B):\n  {body}"
    )

    assert found([load(STATES, helpers, source).D]) == [("missing", "D")] * is_missing


@pytest.mark.parametrize("member", ["damage: int", "def hurt(self): ..."])
def test_an_event_of_any_class_may_match_a_protocol(load, member):
    source = f"""
        import typing
        @typing.runtime_checkable
        class Harmful(typing.Protocol):
            {member}
        class D(FsmState):
            def on_enter(self, fsm, event: Hit): ...
        GAME = Blueprint(A, D)
        GAME.add_transition(A, D, on=Harmful, pass_event=True)
    """

    assert found(load(STATES, source).GAME) == []


def test_an_annotation_may_name_an_inner_class(load):
    source = """
        class D(FsmState):
            class Hit: ...
            def on_enter(self, fsm, event: "Hit"): ...
        GAME = Blueprint(A, D)
        GAME.add_transition(A, D, on=D.Hit, pass_event=True)
    """

    assert found(load(STATES, source).GAME) == []


def test_the_fallback_of_a_table_is_reached(load):
    source = """
        TABLE = {"rat": B}
        class D(FsmState):
            def on_enter(self, fsm): fsm.change_state(TABLE.get(fsm.owner.seen) or C)
        GAME = Blueprint(D, B, C)
    """

    assert found(load(STATES, source).GAME) == []


@pytest.mark.parametrize(
    ("target", "store"),
    [
        ("MOVES[-1]", "MOVES.append(C)"),
        ("MOVES[0]", "MOVES.insert(0, C)"),
        ("self.following", "Pick.following = C"),
        ("self.following", "Pick.following: type = C"),
        ("self.following", "last = Pick.following = C"),
        ("self.following", "speed, Pick.following = 2, C"),
        ("NEXT", "global NEXT; NEXT = C"),
        ("MOVES[-1]", "global MOVES; MOVES = [B, C]"),
        ("MOVES[-1]", "global MOVES; MOVES += [C]"),
        ("MOVES[-1]", "MOVES.extend([C])"),
        ("TABLE[fsm.owner]", "TABLE.update({1: C})"),
        ("TABLE[fsm.owner]", "TABLE.setdefault(1, C)"),
    ],
)
def test_a_state_that_the_game_stores_counts_as_reached(load, target, store):
    source = f"""
        MOVES, NEXT, TABLE = [B], B, {{0: B}}
        class Pick(FsmState):
            following = B
            def on_enter(self, fsm):
                fsm.change_state({target})
        def enrage():
            {store}
        GAME = Blueprint(Pick, A, B, C)
    """
    assert found(load(STATES, source).GAME) == [("unreachable", "A")]


def test_a_stored_state_may_be_pushed(load):
    source = """
        class Pick(FsmState):
            following = B
            def on_enter(self, fsm):
                fsm.push_state(self.following)
        def enrage():
            Pick.following = C
        GAME = Blueprint(Pick, B, C)
        GAME.add_transition(C, POP, after=1)
    """
    assert found(load(STATES, source).GAME) == []


def test_a_stored_proxy_is_not_asked_for_its_class(load):
    source = """
        import weakref
        asked = []
        class Lazy:
            __class__ = property(asked.append)
        SPRITE, GONE = Lazy(), weakref.proxy(Lazy())
        def dress(enemy):
            enemy.image, enemy.target = SPRITE, GONE
        GAME = Blueprint(A)
    """
    game = load(STATES, source)
    assert (found(game.GAME), game.asked) == ([], [])
