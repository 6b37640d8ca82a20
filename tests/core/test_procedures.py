"""Procedures: one machine for the flow of the game."""

from abc import ABC
from typing import Generic, TypeVar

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

    states = [Menu, Play, Walk, FsmState]
    assert [isinstance(each(), Procedure) for each in states] == [True, True, False, False]
    assert [issubclass(each, Procedure) for each in states] == [True, True, False, False]
    assert Procedure == FsmState[ProcedureManager]
    assert type(Procedure) is type(FsmState) is type


def test_a_procedure_may_be_generic_and_slotted():
    T = TypeVar("T")

    class Load(Procedure, Generic[T]):
        __slots__ = ()

    class LoadLevel(Load[int]):
        __slots__ = ()

    assert isinstance(LoadLevel(), Procedure)
    assert not hasattr(LoadLevel(), "__dict__")
