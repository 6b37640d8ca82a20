"""Variables, blackboards and a machine's data."""

import pytest

from gameframework import Blackboard, Variable
from tests.support import refused

HP = Variable("hp", default=100)
PATH = Variable[list[int]]("path", factory=list)
TARGET = Variable[str]("target")


def test_a_variable_and_its_name_are_one_slot():
    board = Blackboard()
    assert board[HP] == 100
    board[HP] -= 1
    assert board["hp"] == 99
    board["hp"] = 0
    assert board[HP] == 0


def test_none_is_a_default_like_any_other():
    assert Blackboard()[Variable("target", default=None)] is None


def test_a_factory_makes_one_lasting_value_for_each_board():
    first, second = Blackboard(), Blackboard()
    first[PATH].append(1)
    assert (first[PATH], second[PATH]) == ([1], [])


@pytest.mark.parametrize("key", [TARGET, "target"])
def test_a_missing_key_raises_an_error_that_is_also_a_key_error(key):
    with refused("target") as caught:
        Blackboard()[key]
    assert isinstance(caught.value, KeyError)


@pytest.mark.parametrize("key", [3, None, []])
def test_a_key_is_a_variable_or_a_string(key):
    with refused("Variable"):
        Blackboard()[key] = 1
    with refused("Variable"):
        Blackboard()[key]


@pytest.mark.parametrize(
    "options", [{"default": []}, {"default": 1, "factory": int}, {"factory": []}]
)
def test_a_faulty_variable_is_refused(options):
    with refused("path", "factory"):
        Variable("path", **options)


def test_a_board_reads_through_its_ancestors_and_writes_to_itself():
    army = Blackboard()
    board = Blackboard(parent=Blackboard(parent=army))
    assert board[HP] == 100
    army[HP] = 5
    army[PATH] = [1]
    assert (board[HP], board[PATH]) == (5, [1])
    board[HP] = 6
    assert (board[HP], army[HP]) == (6, 5)


def test_the_parent_can_be_set_and_cleared_later():
    squad, board = Blackboard(), Blackboard()
    squad[HP] = 5
    board.parent = squad
    assert (board.parent, board[HP]) == (squad, 5)
    board.parent = None
    assert board[HP] == 100


def test_a_parent_that_is_a_descendant_or_no_board_is_refused():
    squad = Blackboard()
    for wrong in (squad, Blackboard(parent=squad), {}):
        with refused("parent"):
            squad.parent = wrong
    assert squad.parent is None


@pytest.fixture
def fsm(trace):
    return trace.started(trace.state("A"))


def test_a_machines_data_is_its_blackboard(fsm):
    fsm.set_data(HP, 3)
    fsm.blackboard["target"] = None
    assert (fsm.blackboard[HP], fsm.get_data("hp"), fsm.has_data(TARGET)) == (3, 3, True)
    assert [fsm.remove_data(TARGET), fsm.remove_data(TARGET)] == [True, False]


@pytest.mark.parametrize("key", [HP, PATH, "hp"])
def test_absent_data_is_none_whatever_the_default(fsm, key):
    assert (fsm.get_data(key), fsm.has_data(key), fsm.remove_data(key)) == (None, False, False)


def test_removing_or_destroying_keeps_the_shared_board(fsm):
    squad = fsm.blackboard.parent = Blackboard()
    squad[HP] = 5
    fsm.set_data(HP, 6)
    assert [fsm.remove_data(HP), fsm.remove_data(HP)] == [True, False]
    assert (fsm.has_data(HP), fsm.get_data(HP)) == (True, 5)
    fsm.destroy()
    assert squad[HP] == 5


def test_a_board_lists_and_deletes_its_own_slots_but_sees_its_parents():
    squad = Blackboard()
    squad[HP] = 5
    board = Blackboard(parent=squad)
    board[TARGET] = "orc"
    assert (list(board), len(board), HP in board, PATH in board) == (["target"], 1, True, False)
    del board[TARGET]
    assert (board.get(HP), board.get(TARGET), board.get(PATH, "none")) == (5, None, "none")
    with refused("hp", error=KeyError):
        del board[HP]


@pytest.mark.parametrize(("default", "advice"), [([], "factory=list."), ([1], "factory=lambda:")])
def test_the_advice_for_a_mutable_default_keeps_its_contents(default, advice):
    with refused(advice):
        Variable("path", default=default)
