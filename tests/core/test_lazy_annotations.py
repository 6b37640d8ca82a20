"""From Python 3.14, an annotation may name a class that does not exist yet, or ever."""

import sys
from dataclasses import dataclass

import pytest

from gameframework import (
    Blueprint,
    Fsm,
    FsmManager,
    FsmState,
    GameFramework,
    GameFrameworkError,
    GameFrameworkModule,
    function_state,
    make_state,
)
from gameframework.diagram import check
from gameframework.saving import Codec, restore, snapshot
from gameframework.testing import run_until

# ruff: noqa: F821
pytestmark = pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are eager")


def test_hooks_fields_and_guards_may_name_a_class_that_is_not_defined():
    @dataclass
    class Idle(FsmState["Player"]):
        target: Player | None = None

        def on_update(self, fsm: Fsm[Player], dt: float, real_dt: float) -> None:
            fsm.owner.append("update")

    def enter(fsm: Fsm[Player], hit: Hit) -> None:
        fsm.owner.append(hit)

    def guard(fsm: Fsm[Player], hit: Hit) -> bool:
        return True

    @function_state
    def rest(fsm: Fsm[Player], dt: float) -> None: ...

    Hurt = make_state("Hurt", on_enter=enter)
    blueprint = Blueprint(Idle, Hurt, rest)
    blueprint.add_transition(Idle, Hurt, on=int, when=guard, pass_event=True)
    blueprint.add_transition(Hurt, rest, after=1)
    fsm = Fsm([], blueprint)
    fsm.start()
    fsm.update(1)
    fsm.send(7)
    assert (fsm.owner, check(blueprint)) == (["update", 7], [])


def test_callbacks_modules_and_codecs_may_name_a_class_that_is_not_defined():
    seen = []

    class Sound(GameFrameworkModule):
        def __init__(self, mixer: Mixer | None = None) -> None: ...

        def update(self, dt: Seconds, real_dt: Seconds) -> None:
            seen.append("sound")

    def observer(change: Change) -> None:
        seen.append("change")

    def handler(fsm: Fsm[Player], error: Oops) -> None: ...

    def has_sounded(game: Game) -> bool:
        return "sound" in seen

    @dataclass
    class Loot:
        item: Item

    game = GameFramework()
    game.get_module(Sound)
    manager = game.get_module(FsmManager)
    manager.error_handler = handler
    manager.observe(observer)
    fsm = manager.spawn([], make_state("Idle")())
    run_until(game, has_sounded)
    assert seen == ["change", "sound"]
    fsm.set_data("loot", Loot(3))
    codec = Codec().register(Loot)
    restore(fsm, snapshot(fsm, codec=codec), codec=codec)
    assert fsm.get_data("loot") == Loot(3)


def test_wrong_parameters_are_still_refused():
    with pytest.raises(GameFrameworkError, match="wrong parameters"):

        class Idle(FsmState):
            def on_update(self, fsm: Fsm[Player]) -> None: ...
