"""The framework and the modules that it hosts."""

import math

import pytest

from gameframework import FsmManager, GameFramework, GameFrameworkModule, ProcedureManager
from tests.support import Boom, Hero, fail, refused


@pytest.fixture
def game():
    return GameFramework()


@pytest.fixture
def module(trace):
    """Makes a module class that records its calls, and then runs the given callbacks."""

    def make(name, priority=0, updating=lambda: None, closing=lambda: None):
        def update(self, dt, real_dt):
            trace.add(f"{name}({dt:g}, {real_dt:g})")
            updating()

        def shutdown(self):
            trace.add(f"{name}.shutdown")
            closing()

        return type(
            name,
            (GameFrameworkModule,),
            {"priority": priority, "update": update, "shutdown": shutdown},
        )

    return make


def test_the_built_in_priorities():
    assert [cls().priority for cls in (FsmManager, GameFrameworkModule, ProcedureManager)] == [
        1,
        0,
        -2,
    ]


def test_a_module_is_made_once_for_each_exact_class(game):
    class Menus(FsmManager): ...

    menus, world = game.get_module(Menus), game.get_module(FsmManager)
    assert (type(menus), type(world), world.framework) == (Menus, FsmManager, game)
    assert game.get_module(Menus) is menus
    assert GameFramework().get_module(FsmManager) is not world


def test_high_priority_updates_first_and_shuts_down_last(game, trace, module):
    for name, priority in [("Low", -1), ("Z", 0), ("High", 5), ("A", 0)]:
        game.get_module(module(name, priority))
    game.update(1)
    assert trace.take() == ["High(1, 1)", "Z(1, 1)", "A(1, 1)", "Low(1, 1)"]
    game.shutdown()
    assert trace.take() == ["Low.shutdown", "A.shutdown", "Z.shutdown", "High.shutdown"]


def test_add_module_hosts_an_instance(game):
    manager = FsmManager()
    with refused("FsmManager"):
        _ = manager.framework
    game.add_module(manager)
    assert (game.get_module(FsmManager), manager.framework) == (manager, game)
    with refused("FsmManager"):
        game.add_module(FsmManager())
    with refused("FsmManager"):
        GameFramework().add_module(manager)


@pytest.mark.parametrize(
    ("method", "wrong"),
    [
        ("get_module", FsmManager()),
        ("get_module", Hero),
        ("get_module", "FsmManager"),
        ("add_module", FsmManager),
        ("add_module", Hero()),
    ],
)
def test_a_wrong_module_is_refused(game, method, wrong):
    with refused():
        getattr(game, method)(wrong)


def test_a_module_that_needs_arguments_points_to_add_module(game):
    class Score(GameFrameworkModule):
        def __init__(self, goal): ...

    with refused("Score", "add_module"):
        game.get_module(Score)


def test_a_module_can_use_its_framework_while_it_is_made(game):
    class Spawner(GameFrameworkModule):
        def __init__(self):
            super().__init__()
            self.machines = self.framework.get_module(FsmManager)

    assert game.get_module(Spawner).machines is game.get_module(FsmManager)


def test_a_module_that_needs_itself_is_refused(game):
    class Selfish(GameFrameworkModule):
        def __init__(self):
            self.framework.get_module(Selfish)

    with refused("Selfish"):
        game.get_module(Selfish)


def test_a_module_whose_making_fails_is_not_kept(game):
    class Broken(GameFrameworkModule):
        __init__ = fail()

    for _ in range(2):
        with pytest.raises(Boom):
            game.get_module(Broken)


def test_a_module_added_in_a_frame_waits_for_the_next(game, trace, module):
    Late = module("Late", 5)
    game.get_module(module("A", updating=lambda: game.get_module(Late)))
    game.update(1)
    game.update(2)
    assert trace.take() == ["A(1, 1)", "Late(2, 2)", "A(2, 2)"]


def test_max_delta_caps_and_then_time_scale_scales_dt_alone(game, trace, module):
    game.get_module(module("A"))
    game.time_scale = 2
    game.update(3)
    game.max_delta = 0.25
    game.update(3)
    game.update(0.125, 7)
    game.time_scale = 0
    game.update(3)
    assert trace.take() == ["A(6, 3)", "A(0.5, 3)", "A(0.25, 7)", "A(0, 3)"]


@pytest.mark.parametrize("setting", ["time_scale", "max_delta"])
@pytest.mark.parametrize("bad", [-1, math.nan, "2"])
def test_a_bad_setting_is_refused(game, setting, bad):
    with refused(setting):
        setattr(game, setting, bad)
    assert (game.time_scale, game.max_delta) == (1, None)


def test_leaving_the_with_block_shuts_down_even_on_an_error(game, trace, module):
    game.get_module(module("A", updating=fail()))
    assert not game.is_shut_down
    with pytest.raises(Boom), game as entered:
        entered.update(1)
    assert (game.is_shut_down, trace.take()) == (True, ["A(1, 1)", "A.shutdown"])


def test_shutdown_from_a_hook_ends_the_frame(game, trace, module):
    game.get_module(module("Low"))
    game.get_module(FsmManager).spawn(Hero(), trace.state("A")())
    trace.take()
    trace.once("A.update", lambda fsm: (game.shutdown(), trace.add(type(fsm.owner))))
    trace.once("A.leave", lambda _: game.shutdown())
    game.update(1)
    assert trace.take() == ["A.update(1, 1)", "Low.shutdown", "A.leave(True)", "A.destroy", Hero]


def test_a_shut_down_framework_refuses_modules_and_ignores_update(game, trace, module):
    game.get_module(module("A"))
    game.shutdown()
    game.shutdown()
    game.update(1)
    with refused("shut"):
        game.get_module(FsmManager)
    with refused("shut"):
        game.add_module(FsmManager())
    assert trace.take() == ["A.shutdown"]


def test_a_module_can_reach_another_while_shutting_down(game, trace, module):
    manager = game.get_module(FsmManager)
    game.get_module(module("A", closing=lambda: trace.add(game.get_module(FsmManager))))
    game.shutdown()
    assert trace.take() == ["A.shutdown", manager]


def test_shutdown_reaches_every_module_before_raising(game, trace, module):
    for name in "AB":
        game.get_module(module(name, closing=fail()))
    with pytest.RaisesGroup(Boom, Boom):
        game.shutdown()
    assert (game.is_shut_down, trace.take()) == (True, ["B.shutdown", "A.shutdown"])


def test_pausing_the_world_keeps_the_menus_running(game, trace):
    class Menus(FsmManager): ...

    game.get_module(FsmManager).spawn(Hero(), trace.state("Walk", "on_update")())
    game.get_module(Menus).spawn(Hero(), trace.state("Blink", "on_update")())
    game.get_module(FsmManager).paused = True
    game.update(1)
    assert trace.take() == ["Blink.update(1, 1)"]


@pytest.mark.parametrize(
    "members",
    [
        {"priority": "high"},
        {"priority": float("nan")},
        {"update": lambda self, dt: None},
        {"shutdown": lambda self: (yield)},
    ],
)
def test_a_faulty_module_is_refused_when_added(game, members):
    with refused("Faulty", *members):
        game.get_module(type("Faulty", (GameFrameworkModule,), members))


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("on_update", "update"),
        ("on_shutdown", "shutdown"),
        ("Update", "update"),
        ("Shutdown", "shutdown"),
    ],
)
def test_a_misnamed_hook_warns_unless_the_module_has_the_right_one_too(game, wrong, right):
    def method(self, *args): ...

    with pytest.warns(UserWarning, match=f"never calls Clock.{wrong}. Rename it to `{right}`"):
        game.get_module(type("Clock", (GameFrameworkModule,), {wrong: method}))
    both = type("Both", (GameFrameworkModule,), {wrong: method, right: method})
    assert type(game.get_module(both)) is both


@pytest.mark.parametrize(
    "use",
    [
        lambda game: game.get_module(FsmManager),
        lambda game: game.add_module(FsmManager()),
        lambda game: game.update(1),
        lambda game: game.shutdown(),
        lambda game: game.time_scale,
        lambda game: game.max_delta,
    ],
)
def test_a_subclass_that_skips_init_is_told_to_call_it(use):
    class Game(GameFramework):
        def __init__(self):
            self.score = 0

    with refused("This Game is not set up. Call super().__init__()", error=AttributeError):
        use(Game())
