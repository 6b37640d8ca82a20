"""What a module defines stays the same object, so that other files and old instances go on."""

import gc
import pickle

import pytest

from gameframework import Blackboard, Fsm, FsmState
from gameframework.reloading import reload
from gameframework.saving import restore, snapshot

from .project import Owner


def test_definitions_keep_their_identity_and_other_globals_are_made_again(project):
    enemy = project.load("""
        @dataclass(frozen=True)
        class Hit:
            damage: int = 1
        class Idle(FsmState): pass
        class Hurt(FsmState): pass
        def reach(extra=1): return 10 + extra
        sees = lambda fsm: 10
        Wait = make_state("Wait")
        @function_state
        def roam(fsm, dt): pass
        GUARD: Blueprint = Blueprint(Idle, Hurt, Wait, roam)
        GUARD.add_transition(Idle, Hurt, on=Hit)
        KINDS = {"guard": GUARD}
        BOARD, MANAGER, GAME = Blackboard(), FsmManager(), GameFramework()
    """)
    before, hit = dict(vars(enemy)), enemy.Hit()
    fsm = enemy.MANAGER.spawn(Owner(), enemy.GUARD)
    project.reload("10", "20", "=1", "=2")
    names = [name for name in vars(enemy) if not name.startswith("__")]
    assert [name for name in names if before[name] is not vars(enemy)[name]] == ["KINDS"]
    assert (before["reach"](), before["sees"](fsm)) == (22, 20)
    assert enemy.KINDS == {"guard": enemy.GUARD}
    assert hit == enemy.Hit()
    assert fsm.send(hit)
    assert fsm.is_in(before["Hurt"])
    with pytest.raises(AttributeError):
        hit.damage = 2


def test_a_blackboard_keeps_its_values_and_gains_new_slots(project):
    enemy = project.load("BOARD = Blackboard()\nBOARD['score'] = 0\n")
    enemy.BOARD["score"] = 7
    project.reload("", "BOARD['lives'] = 3")
    assert (enemy.BOARD["score"], enemy.BOARD["lives"]) == (7, 3)


def test_enum_members_keep_their_identity_as_members_are_added(project):
    enemy = project.load("""
        class Key(Enum):
            JUMP = auto()
            DASH = auto()
            def label(self): return "old"
        class Side(Flag):
            LEFT = 1
            RIGHT = 2
        class Attack(FsmState):
            class Phase(IntEnum):
                WIND_UP = 1
            phase = Phase.WIND_UP
    """)
    dash, both, phase = enemy.Key.DASH, enemy.Side.LEFT | enemy.Side.RIGHT, enemy.Attack.phase
    project.reload("JUMP =", "DUCK = auto()\n    JUMP =", "old", "new")
    assert [each.name for each in enemy.Key] == ["DUCK", "JUMP", "DASH"]
    assert dash is enemy.Key.DASH is enemy.Key(3) is pickle.loads(pickle.dumps(dash))
    assert (dash.label(), type(enemy.Key.DUCK)) == ("new", enemy.Key)
    assert both is enemy.Side.LEFT | enemy.Side.RIGHT
    assert phase is enemy.Attack.phase is enemy.Attack.Phase.WIND_UP


@pytest.mark.parametrize("decorator", ["", "@dataclass", "@attrs.define"])
def test_super_works_in_every_kind_of_method(project, decorator):
    enemy = project.load(f"""
        import attrs
        class Base(FsmState):
            __slots__ = ()
            def name(self): return "base"
            @classmethod
            def kind(cls): return "base"
        {decorator}
        class Chase(Base):
            speed: int = 1
            def name(self): return "plain"
            @classmethod
            def kind(cls): return super().kind() + " 1"
            @property
            def title(self): return super().name() + " 1"
    """)
    state = enemy.Chase()
    project.reload('"plain"', 'super().name() + " 1"', '" 1"', '" 2"')
    assert [state.name(), state.kind(), state.title] == ["base 2"] * 3


def test_decorated_and_cached_functions_and_stored_methods_run_the_new_code(project):
    enemy = project.load("""
        from functools import cache, wraps
        def doubled(function):
            @wraps(function)
            def call(): return 2 * function()
            return call
        @doubled
        def speed(): return 10
        @cache
        def reach(): return 10
        class Enemy:
            def sight(self): return 10
    """)
    held = enemy.speed, enemy.reach, enemy.Enemy().sight
    assert [each() for each in held] == [20, 10, 10]
    project.reload("10", "11")
    assert [each() for each in held] == [22, 11, 11]


def test_a_state_may_gain_and_lose_a_base_class(project, host):
    enemy = project.load("""
        class Walking(FsmState):
            def on_update(self, fsm, dt, real_dt): fsm.owner.log.append("walk")
        class Idle(FsmState): pass
        GUARD = Blueprint(Idle)
    """)
    host.start(enemy.GUARD)
    for _ in range(2):
        project.reload("Idle(FsmState)", "Idle(Walking)")
        project.reload()
        assert host.run() == ["walk"]
        project.reload("Idle(Walking)", "Idle(FsmState)")
        assert host.run() == []


def test_registries_of_classes_hold_the_classes_that_the_game_uses(project):
    base = project.load(
        """
        BY_DECORATOR, BY_SUBCLASS = {}, []
        def register(cls):
            BY_DECORATOR[cls.__name__] = cls
            return cls
        class Move(FsmState):
            def __init_subclass__(cls):
                BY_SUBCLASS.append(cls)
        """,
        "base",
    )
    enemy = project.load("""
        from .base import Move, register
        @register
        @dataclass
        class Chase(Move): pass
        class Idle(FsmState): pass
        GUARD = Blueprint(*Move.__subclasses__())
    """)
    gc.collect()
    states = FsmState.__subclasses__()
    project.reload()
    assert base.BY_SUBCLASS == [*base.BY_DECORATOR.values()] == [enemy.Chase]
    assert Fsm(Owner(), enemy.GUARD).state_count == 1
    assert set(FsmState.__subclasses__()) <= set(states)


def test_a_codec_in_another_file_takes_a_class_again_and_its_new_members(project):
    saves = project.load("from gameframework.saving import Codec\nCODEC = Codec()", "saves")
    enemy = project.load("""
        from .saves import CODEC
        class Mood(Enum):
            CALM = 1
        CODEC.register(Mood)
        class Idle(FsmState): pass
    """)
    fsm = Fsm(Owner(), enemy.Idle())
    project.reload("CALM = 1", "CALM = 1; ANGRY = 2")
    fsm.blackboard["mood"] = enemy.Mood.ANGRY
    restore(fsm, snapshot(fsm, codec=saves.CODEC), codec=saves.CODEC)
    assert fsm.blackboard["mood"] is enemy.Mood.ANGRY


def test_a_class_keeps_data_that_the_game_put_on_it_and_loses_a_deleted_setting(project):
    enemy = project.load("class Dead(FsmState):\n    is_final = True; state_name = 'Gone'")
    enemy.Dead.sprite = "skull"
    project.reload("is_final = True; state_name = 'Gone'", "pass")
    assert (enemy.Dead.sprite, enemy.Dead.is_final) == ("skull", False)
    assert not hasattr(enemy.Dead, "state_name")


def test_an_alias_that_is_pointed_elsewhere_changes_nothing_else(project):
    enemy = project.load("""
        class A(FsmState): pass
        class B(FsmState): pass
        def a(): return "a"
        def b(): return "b"
        ONE, TWO = Blueprint(A), Blueprint(B)
        State, act, CHOSEN = A, a, ONE
    """)
    project.reload("A, a, ONE", "B, b, TWO")
    assert (enemy.State, enemy.act, enemy.CHOSEN) == (enemy.B, enemy.b, enemy.TWO)
    assert (enemy.A.__name__, enemy.a(), repr(enemy.ONE)) == ("A", "a", "Blueprint(A)")


def test_a_variable_that_is_used_for_several_blueprints_mixes_none_up(project):
    enemy = project.load("""
        class A(FsmState): pass
        class B(FsmState): pass
        KINDS = []
        for state in A, B:
            each = Blueprint(state)
            KINDS.append(each)
        it = Blueprint(A)
        ONE = it
        it = Blueprint(B)
        TWO = it
    """)
    held = [*enemy.KINDS, enemy.ONE, enemy.TWO]
    project.reload("in A, B", "in B, A")
    assert list(map(repr, held)) == ["Blueprint(A)", "Blueprint(B)"] * 2
    assert list(map(repr, enemy.KINDS)) == ["Blueprint(B)", "Blueprint(A)"]
    assert held[2:] == [enemy.ONE, enemy.TWO]


def test_a_blueprint_that_a_function_builds_and_stores_is_reloaded_in_both_places(project, host):
    enemy = project.load("""
        class Idle(Recorded): pass
        class Chase(Recorded): pass
        KINDS = {}
        def build():
            KINDS["guard"] = Blueprint(Idle, Chase)
            return KINDS["guard"]
        GUARD = build()
        GUARD.add_transition(Idle, Chase, after=9)
    """)
    project.reload("after=9", "after=8")
    host.start(enemy.KINDS["guard"])
    project.reload("after=8", "after=0")
    assert host.run() == ["Idle.leave", "Chase.enter"]


def test_states_that_are_made_in_a_list_agree_with_their_names(project, host):
    enemy = project.load("""
        Idle, Chase = STATES = [make_state(name) for name in ("Idle", "Chase")]
        GUARD = Blueprint(*STATES)
        Flee = make_state("Flee")
        GUARD.add_transition(Idle, Chase, after=9)
    """)
    fsm = host.start(enemy.GUARD)
    project.reload("after=9", "after=0")
    host.run()
    assert fsm.is_in(enemy.Chase)


def test_classes_of_other_kinds_keep_their_identity(project):
    enemy = project.load("""
        import abc, typing
        T = typing.TypeVar("T")
        class Died(Exception):
            size = 1
        class Point(typing.NamedTuple):
            x: int = 1
            size = 1
        class Stats(typing.TypedDict):
            hp: int
        @typing.runtime_checkable
        class Sized(typing.Protocol):
            def area(self): ...
        class Shape(abc.ABC, typing.Generic[T]):
            size = 1
            @abc.abstractmethod
            def area(self): ...
        if True:
            class Box(Shape[int]):
                def area(self): return self.size
    """)
    before = {name: each for name, each in vars(enemy).items() if isinstance(each, type)}
    held = enemy.Died(), enemy.Point(), enemy.Box()
    project.reload("= 1", "= 2")
    assert before.items() <= vars(enemy).items()
    assert ([each.size for each in held], enemy.Point()) == ([2, 2, 2], (2,))
    assert [isinstance(held[2], each) for each in (enemy.Sized, enemy.Shape)] == [True, True]
    with pytest.raises(TypeError, match="abstract"):
        enemy.Shape()


def test_a_package_and_a_file_with_a_byte_order_mark_reload(project):
    project.load("SPEED = 1")
    package = __import__(project.name)
    source = f'"""Doc."""\nimport {project.name}.enemy\nSPEED = {project.name}.enemy.SPEED  # é\r\n'
    project.path("__init__").write_text(source, encoding="utf-8-sig")
    reload(package)
    assert (package.SPEED, package.__doc__) == (1, "Doc.")


@pytest.mark.parametrize("event", ["object()", "Ping()", "Timer('t', 1)"])
def test_an_event_that_is_compared_by_identity_is_still_taken(project, host, event):
    enemy = project.load(f"""
        class Ping: ...
        GO = {event}
        class Idle(Recorded): ...
        class Chase(Recorded): ...
        GUARD = Blueprint(Idle, Chase)
        GUARD.add_transition(Idle, Chase, on=GO, when=lambda fsm, event: event is GO)
    """)
    fsm, held = host.start(enemy.GUARD), enemy.GO
    project.reload()
    fsm.send(held)
    assert host.take() == ["Idle.leave", "Chase.enter"]


def test_markers_in_a_class_or_on_one_line_stay_the_same_objects(project):
    enemy = project.load("""
        UP, DOWN = object(), object()
        class Events:
            HIT = object()
            class Keys:
                FIRE, JUMP = object(), object()
            ALL = HIT, Keys.FIRE, Keys.JUMP
        class Mode(Enum):
            EASY = object()
    """)
    before = enemy.UP, enemy.DOWN, enemy.Events.HIT, enemy.Events.ALL, enemy.Mode.EASY
    project.reload()
    assert before == (enemy.UP, enemy.DOWN, enemy.Events.HIT, enemy.Events.ALL, enemy.Mode.EASY)


def test_a_marker_that_is_stored_as_it_is_made_agrees_with_its_name(project):
    enemy = project.load("""
        UP, DOWN = MOVES = object(), object()
        NAMES = {}
        GO = NAMES.setdefault("go", object())
    """)
    project.reload()
    assert (enemy.MOVES, enemy.NAMES) == ((enemy.UP, enemy.DOWN), {"go": enemy.GO})


def test_a_name_that_is_pointed_at_another_files_marker_gets_that_one(project):
    events = project.load("UP, DOWN = object(), object()", "events")
    enemy = project.load("from .events import UP\nGO = UP")
    project.reload("UP", "DOWN")
    assert (enemy.GO, enemy.DOWN) == (events.DOWN, events.DOWN)


def test_a_blueprint_in_a_class_is_reloaded(project, host):
    enemy = project.load("""
        class Enemy:
            class Idle(Recorded): ...
            class Chase(Recorded): ...
            BRAIN = Blueprint(Idle, Chase)
            BRAIN.add_transition(Idle, Chase, after=50)
    """)
    host.start(brain := enemy.Enemy.BRAIN)
    project.reload("after=50", "after=0")
    assert host.run() == ["Idle.leave", "Chase.enter"]
    assert enemy.Enemy.BRAIN is brain


BUFF = """
    class Buff(Flag):
        FAST = auto()
        ARMOUR = auto()
        LUCK = auto()
"""


def test_a_flags_combinations_keep_their_members_as_the_values_change(project):
    Buff = project.load(BUFF).Buff
    none, both = Buff(0), Buff.FAST | Buff.ARMOUR
    assert ~both is Buff.LUCK
    with pytest.raises(ZeroDivisionError):
        project.reload("FAST =", "POISON = auto()\n    FAST =", "", "1 / 0")
    assert (both.value, both is Buff.FAST | Buff.ARMOUR) == (3, True)
    project.reload("1 / 0", "")
    assert (none is Buff(0), both is Buff.FAST | Buff.ARMOUR) == (True, True)
    assert [each.name for each in Buff if each in both] == ["FAST", "ARMOUR"]
    assert ~both is Buff.POISON | Buff.LUCK


def test_a_combination_with_a_removed_member_stands_for_no_new_one(project):
    Buff = project.load(BUFF).Buff
    old = Buff.FAST | Buff.ARMOUR
    project.reload("FAST = auto()\n    ", "")
    new = Buff.ARMOUR | Buff.LUCK
    assert (new is old, new.value, new.name) == (False, 3, "ARMOUR|LUCK")


@pytest.mark.parametrize("base", ["Enum", "IntEnum", "Flag"])
@pytest.mark.parametrize("slip", ["BAT = 1", "pass"])
def test_a_member_that_is_removed_and_put_back_is_the_same_object(project, base, slip):
    Kind = project.load(f"class Kind({base}):\n    ORC = 1\n    BAT = 2  # last").Kind
    bat = Kind.BAT
    project.reload("BAT = 2  #", f"{slip}  #")
    project.reload()
    assert list(Kind) == [Kind.ORC]
    project.reload(f"{slip}  #", "BAT = 2  #")
    assert Kind.BAT is Kind(2) is Kind["BAT"] is bat


def test_an_int_member_that_is_put_back_with_another_value_is_a_new_one(project):
    Kind = project.load("class Kind(IntEnum):\n    ORC = 1\n    BAT = 2").Kind
    bat = Kind.BAT
    project.reload("BAT = 2", "pass")
    project.reload("pass", "BAT = 3")
    assert (bat, Kind.BAT, Kind.BAT.value) == (2, 3, 3)


def test_a_static_or_class_method_that_was_stored_runs_the_new_code(project):
    enemy = project.load("""
        class Rules:
            @staticmethod
            def reach(): return 10
            @classmethod
            def speed(cls): return 10
    """)
    stored = enemy.Rules.reach, enemy.Rules.speed
    project.reload("10", "20")
    assert [each() for each in stored] == [20, 20]


def test_a_blackboard_keeps_its_parent_unless_the_file_gives_it_one(project):
    enemy = project.load("WORLD = Blackboard()\nBOARD = Blackboard()\n")
    enemy.BOARD.parent = level = Blackboard()
    project.reload()
    assert enemy.BOARD.parent is level
    project.reload("BOARD = Blackboard()", "BOARD = Blackboard(parent=WORLD)")
    assert enemy.BOARD.parent is enemy.WORLD


def test_a_name_that_now_stands_for_another_blackboard_does_not_merge_the_two(project):
    enemy = project.load("RED, BLUE = Blackboard(), Blackboard()\nOURS = RED\nBLUE['flag'] = 1\n")
    project.reload("OURS = RED", "OURS = BLUE")
    assert (enemy.OURS is enemy.BLUE, "flag" in enemy.RED) == (True, False)


def test_a_variant_may_take_the_name_of_the_blueprint_that_it_extends(project, host):
    enemy = project.load("""
        class Idle(Recorded): pass
        class Walk(Recorded): pass
        GUARD = Blueprint(Idle)
        GUARD = GUARD.extend(Walk)
        GUARD.add_transition(Idle, Walk, after=10)
    """)
    host.start(enemy.GUARD)
    project.reload("after=10", "after=0.1")
    assert host.run() == ["Idle.leave", "Walk.enter"]


@pytest.mark.parametrize(
    ("empty", "add", "listed"),
    [
        ("{}", "KINDS[cls.__name__] = cls", dict.values),
        ("[]", "KINDS.append(cls)", list),
        ("set()", "KINDS.add(cls)", list),
    ],
)
@pytest.mark.parametrize("is_made_again", [True, False])
def test_a_registry_of_subclasses_has_the_old_class_once(
    project, empty, add, listed, is_made_again
):
    base = f"KINDS = {empty}\nclass Item:\n    def __init_subclass__(cls): {add}\n"
    if not is_made_again:
        project.write("items", base)
        base = "from .items import *\n"
    enemy = project.load(f"{base}class Sword(Item): pass\n")
    sword = enemy.Sword
    project.reload()
    assert list(listed(enemy.KINDS)) == [sword]


def test_a_subclass_that_a_decorator_makes_derives_from_the_old_class(project):
    enemy = project.load("""
        def with_elite(cls):
            cls.Elite = type("Elite", (cls,), {})
            return cls
        class Base: pass
        class Armoured: pass
        @with_elite
        class Orc(Base): pass
    """)
    orc = enemy.Orc
    project.reload("Orc(Base)", "Orc(Armoured)")
    assert (enemy.Orc, enemy.Orc.Elite.__bases__) == (orc, (orc,))
