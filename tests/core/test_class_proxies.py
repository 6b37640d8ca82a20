"""A wrapt decorator returns a proxy, which is equal to its class but is another object."""

from copy import deepcopy
from dataclasses import dataclass

import pytest

from gameframework import Blueprint, Fsm, FsmManager, FsmState, GameFramework, GameFrameworkModule
from gameframework.saving import Codec, checkpoint, restore, rewind, snapshot
from tests.support import refused

wrapt = pytest.importorskip("wrapt")


@wrapt.decorator
def traced(wrapped, instance, args, kwargs):
    return wrapped(*args, **kwargs)


@traced
class Guard: ...


class Idle(FsmState): ...


@pytest.mark.parametrize("name", ["boss", None])
def test_a_manager_finds_a_machine_by_its_decorated_owner_class(name):
    manager = FsmManager()
    fsm = manager.create_fsm(Guard(), Idle(), name=name) if name else manager.spawn(Guard(), Idle())
    assert manager.get_fsm(Guard, fsm.name) is fsm
    with refused("already"):
        manager.create_fsm(Guard(), Idle(), name=fsm.name, owner_type=Guard)
    assert list(manager) == [fsm]
    assert manager.destroy_fsm(Guard, fsm.name)
    assert fsm.is_destroyed


def test_a_machine_with_a_decorated_owner_type_rewinds():
    (fsm := Fsm(Guard(), Idle(), owner_type=Guard)).start()
    point = checkpoint(fsm)
    fsm.update(1.0)
    rewind(point)
    assert (fsm.owner_type is Guard, fsm.current_state_time) == (True, 0.0)


def test_a_blueprint_says_why_it_cannot_take_a_decorated_state():
    with refused("Idle is a proxy", "Decorate its hooks"):
        Fsm(Guard(), Blueprint(traced(Idle)))


def test_a_decorated_module_is_added_and_then_found():
    @traced
    class Audio(GameFrameworkModule): ...

    game = GameFramework()
    with refused("Audio is a proxy", "game.add_module(Audio())"):
        game.get_module(Audio)
    assert game.add_module(Audio()) is game.get_module(Audio)


def test_a_machine_with_such_an_owner_type_can_be_copied():
    assert deepcopy(Fsm(Guard(), Idle(), owner_type=Guard)).owner_type == Guard


def test_a_codec_loads_what_it_saved():
    @traced
    @dataclass
    class Hit:
        damage: int

    fsm, loaded, codec = Fsm(Guard(), Idle()), Fsm(Guard(), Idle()), Codec().register(Hit)
    fsm.blackboard["hit"] = Hit(3)
    restore(loaded, snapshot(fsm, codec=codec), codec=codec)
    assert loaded.blackboard["hit"] == Hit(3)
