import math
import sys
from functools import cached_property

import numpy as np
import pytest

from gameframework import GameFramework, GameFrameworkError, engines
from tests.programs import run_python
from tests.requirements import need_module

ADAPTERS = {
    "asyncio": engines.asyncio.frames,
    "esper": engines.esper.attach,
    "panda3d": engines.panda3d.attach,
    "pygame": engines.pygame.frames,
    "pyglet": engines.pyglet.attach,
}


class TakesOneDelta:
    def update(self, dt): ...


class Asynchronous:
    async def update(self, dt, real_dt): ...


@pytest.mark.parametrize("call", [*ADAPTERS.values(), engines.FixedStep])
@pytest.mark.parametrize("target", [None, GameFramework, TakesOneDelta(), Asynchronous()])
def test_what_cannot_be_updated_is_refused_at_the_call(call, target):
    with pytest.raises(GameFrameworkError, match=r"plain `update\(dt, real_dt\)`"):
        call(target)


@pytest.mark.parametrize("call", [*ADAPTERS.values(), engines.FixedStep])
@pytest.mark.parametrize("flag", ["is_shut_down", "is_destroyed"])
@pytest.mark.parametrize("method", [lambda self: False, classmethod(bool), staticmethod(bool)])
def test_a_method_in_place_of_a_flag_is_refused(call, flag, method):
    world = type("World", (), {"update": lambda self, dt, real_dt: None, flag: method})
    with pytest.raises(GameFrameworkError, match=f"World.{flag} is a method"):
        call(world())


@pytest.mark.parametrize("decorator", [property, cached_property])
def test_a_game_can_make_its_fixed_step_before_its_flag_can_be_read(decorator):
    class World:
        def __init__(self):
            self.fixed = engines.FixedStep(self, 0.5)
            self.players, self.steps = ["Ann"], []

        @decorator
        def is_shut_down(self):
            return not vars(self)["players"]

        def update(self, dt, real_dt):
            self.steps.append(dt)

    world = World()
    world.fixed.update(1.0)
    assert world.steps == [0.5, 0.5]


@pytest.mark.parametrize("engine", ADAPTERS)
@pytest.mark.parametrize("cap", [0, -1, math.nan, "1"])
def test_a_bad_cap_is_refused(game, engine, cap):
    with pytest.raises(GameFrameworkError, match=f"engines.{engine}.*max_delta"):
        ADAPTERS[engine](game, max_delta=cap)


@pytest.mark.parametrize("engine", ["asyncio", "pygame", "pyglet"])
@pytest.mark.parametrize("fps", [-1, math.inf, "60", None])
def test_a_bad_frame_rate_is_refused(game, engine, fps):
    with pytest.raises(GameFrameworkError, match=r"fps is .* 0 for no limit"):
        ADAPTERS[engine](game, fps)


@pytest.mark.parametrize(("engine", "name"), [("esper", "priority"), ("panda3d", "sort")])
def test_a_bad_place_in_the_order_is_refused(game, engine, name):
    with pytest.raises(GameFrameworkError, match=f"{name} is 'first'"):
        ADAPTERS[engine](game, **{name: "first"})


@pytest.mark.parametrize(("engine", "name"), [("esper", "priority"), ("panda3d", "sort")])
def test_a_place_in_the_order_may_be_a_numpy_integer(game, engine, name):
    need_module(engine)
    detach = ADAPTERS[engine](game, **{name: np.uint8(3)})
    detach()


def test_max_steps_may_be_a_numpy_integer(game):
    engines.FixedStep(game, step=1, max_steps=np.uint8(2)).update(1000)
    assert len(game.frames) == 2


@pytest.mark.parametrize("engine", ["esper", "panda3d", "pygame", "pyglet"])
def test_a_missing_engine_names_its_extra(game, engine, monkeypatch):
    monkeypatch.setitem(sys.modules, engine, None)
    with pytest.raises(
        ModuleNotFoundError, match=rf"gameframework\[{engine}\].*pip install {engine}"
    ):
        ADAPTERS[engine](game)


def test_importing_the_adapters_loads_no_engine():
    loaded = run_python("-c", "import sys, gameframework.engines; print(*sys.modules)").split()
    assert "gameframework.engines.pygame" in loaded
    assert not {"arcade", "direct", *ADAPTERS} & set(loaded)
