"""Procedures: one machine for the flow of the game."""

import pickle
from abc import ABC
from dataclasses import dataclass
from typing import Generic, TypeVar, get_args, get_origin
from unittest.mock import Mock

import pytest

from gameframework import FsmManager, FsmState, GameFramework, Procedure, ProcedureManager
from tests.support import Hero, go, refused


@pytest.fixture
def flow():
    return GameFramework().get_module(ProcedureManager)


def test_procedures_run_as_one_machine_in_the_fsm_manager(flow, trace):
    Menu, Play = (trace.state(name, base=Procedure) for name in ("Menu", "Play"))
    game, play = flow.framework, Play()
    flow.initialize(Menu(), play)
    assert flow.current_procedure is None
    flow.start_procedure(Menu, 3)
    trace.once("Menu.update", go(Play))
    game.update(1)
    game.update(2)
    assert (flow.current_procedure, flow.current_procedure_time) == (play, 2)
    assert [fsm.owner for fsm in game.get_module(FsmManager)] == [flow]
    game.shutdown()
    assert trace.take() == [
        "Menu.init",
        "Play.init",
        "Menu.enter(3)",
        "Menu.update(1, 1)",
        "Menu.leave(False)",
        "Play.enter",
        "Play.update(2, 2)",
        "Play.leave(True)",
        "Menu.destroy",
        "Play.destroy",
    ]


def test_procedures_are_found_by_class(flow, trace):
    Menu, Absent = trace.states("Menu Absent")
    menu = Menu()
    flow.initialize(menu)
    assert (flow.has_procedure(Menu), flow.get_procedure(Menu)) == (True, menu)
    assert (flow.has_procedure(Absent), flow.get_procedure(Absent)) == (False, None)


@pytest.mark.parametrize("method", ["start_procedure", "has_procedure", "get_procedure"])
def test_use_before_initialize_points_to_it(flow, trace, method):
    with refused("initialize"):
        getattr(flow, method)(trace.state("Menu"))


def test_initializing_twice_is_refused(flow, trace):
    Menu = trace.state("Menu")
    flow.initialize(Menu())
    with refused("initialize"):
        flow.initialize(Menu())
    assert trace.take() == ["Menu.init"]


def test_a_procedure_can_end_the_game_and_leaves_before_the_entities(flow, trace):
    flow.framework.get_module(FsmManager).spawn(Hero(), trace.state("Walk", "on_leave")())
    Quit = trace.state("Quit", "on_enter on_leave")
    trace.once("Quit.enter", lambda fsm: fsm.owner.framework.shutdown())
    flow.initialize(Quit())
    flow.start_procedure(Quit)
    assert trace.take() == ["Quit.enter", "Quit.leave(True)", "Walk.leave(True)"]
    assert flow.current_procedure is None


def test_either_spelling_of_the_base_makes_an_instance_of_procedure():
    class Menu(Procedure, ABC): ...

    class Play(FsmState[ProcedureManager]): ...

    class Walk(FsmState[Hero]): ...

    @dataclass(slots=True)
    class Options(Menu): ...

    classes, expected = [Menu, Play, Options, Walk, FsmState, object], [True] * 3 + [False] * 3
    assert [isinstance(each(), Procedure) for each in classes] == expected
    assert [issubclass(each, Procedure) for each in classes] == expected
    assert [isinstance(each(), (int, Procedure)) for each in classes] == expected
    assert [isinstance(Mock(spec=each), Procedure) for each in classes] == expected
    assert type(Play) is type(FsmState) is type


def test_procedure_is_an_alias_and_adds_no_base_class():
    class Menu(Procedure): ...

    assert Menu.__bases__ == (FsmState,)
    assert (get_origin(Procedure), get_args(Procedure)) == (FsmState, (ProcedureManager,))
    assert {Procedure, FsmState[ProcedureManager], pickle.loads(pickle.dumps(Procedure))} == {
        Procedure
    }


def test_generic_may_come_first_among_a_procedures_bases():
    T = TypeVar("T")

    class Load(Generic[T], Procedure): ...

    class Save(Generic[T], FsmState[ProcedureManager]): ...

    assert isinstance(Load[int](), Procedure)
    assert isinstance(Save[int](), Procedure)


def test_a_procedure_may_be_generic_and_slotted():
    T = TypeVar("T")

    class Load(Procedure, Generic[T]):
        __slots__ = ()

    class LoadLevel(Load[int]):
        __slots__ = ()

    assert isinstance(LoadLevel(), Procedure)
    assert not hasattr(LoadLevel(), "__dict__")
