"""An event whose `==` gives no bool passes by everything that matches on value."""

from enum import Enum
from unittest.mock import Mock

import pytest

from gameframework import DONE, Blueprint, FsmManager
from tests.support import refused

np = pytest.importorskip("numpy")


class Key(Enum):
    JUMP = 1


class Expression:
    """Like a column in a query library, it compares to something that has no truth."""

    def __eq__(self, other):
        return self

    def __bool__(self):
        raise TypeError("an expression has no truth")

    __hash__ = None


EVENTS = [np.array([1, 1]), np.array([2]), np.array([]), np.ones((2, 2)), Expression()]
VALUES = [1, "hit", Key.JUMP]


@pytest.mark.parametrize("event", EVENTS, ids=repr)
@pytest.mark.parametrize("value", VALUES, ids=repr)
def test_it_passes_by_transitions_and_scripts_that_wait_for_a_value(trace, manager, event, value):
    A = trace.scripted("A", lambda fsm: fsm.wait_for(value), "")
    B, C = trace.states("B C", "on_enter")
    blueprint = Blueprint(A, B, C)
    blueprint.add_transition(A, B, on=value)
    blueprint.add_transition(A, B, on=DONE)
    fsm = manager.adopt(trace.run(blueprint))
    assert (fsm.send(event), manager.broadcast(event)) == (False, 0)
    fsm.post(event)
    manager.update(1)
    assert trace.take() == []
    fsm.add_transition(A, C, on=type(event))
    assert fsm.send(event)
    assert trace.take() == ["A.finally", "C.enter"]


def test_a_transition_hands_it_on_and_an_observer_can_show_it(trace):
    A, B = trace.states("A B", "on_enter")
    blueprint = Blueprint(A, B)
    blueprint.add_transition(A, B, on=np.ndarray, pass_event=True)
    fsm = trace.run(blueprint)
    fsm.observe(lambda change: trace.add(str(change).partition(" (")[0]))
    fsm.send(np.array([1, 2]))
    assert trace.take() == ["Hero: A -> B", "B.enter(array([1, 2]))"]


def test_one_of_numpys_numbers_still_matches_its_equal(trace):
    A, B = trace.states("A B", "on_enter")
    blueprint = Blueprint(A, B)
    blueprint.add_transition(A, B, on=3)
    fsm = trace.run(blueprint)
    assert [fsm.send(np.int64(2)), fsm.send(np.int64(3))] == [False, True]


@pytest.mark.parametrize("shape", [(), (0,), (1,), (2,), (3,), (1, 2), (2, 2), (2, 3)], ids=str)
def test_an_array_of_any_shape_passes_by_a_tuple(trace, stage, shape):
    A = trace.scripted("A", lambda fsm: fsm.wait_for((1, 2)), "")
    B, C = trace.states("B C", "on_enter")
    blueprint = Blueprint(A, B, C)
    blueprint.add_transition(A, B, on=DONE)
    blueprint.add_transition(B, C, on=(1, 2))
    fsm = stage.run(blueprint)
    array = np.resize([1, 2], shape)
    assert [fsm.send(array), fsm.send((1, 2))] == [False, True]
    assert stage.update(1) == ["A.end", "A.finally", "B.enter"]
    assert [fsm.send(array), fsm.send((1, 2))] == [False, True]
    assert trace.take() == ["C.enter"]


@pytest.mark.parametrize("shape", [(), (1,), (1, 1)], ids=str)
@pytest.mark.parametrize("is_sent", [True, False])
def test_an_array_of_one_item_matches_that_item(trace, stage, shape, is_sent):
    three, other = np.full(shape, 3), np.full(shape, 2)
    value, wrong, right = (3, other, three) if is_sent else (three, 2, 3)
    A = trace.scripted("A", lambda fsm: fsm.wait_for(value), "")
    B, C = trace.states("B C", "on_enter")
    blueprint = Blueprint(A, B, C)
    blueprint.add_transition(A, B, on=DONE)
    blueprint.add_transition(B, C, on=value)
    fsm = stage.run(blueprint)
    assert [fsm.send(wrong), fsm.send(right)] == [False, True]
    assert stage.update(1) == ["A.end", "A.finally", "B.enter"]
    assert [fsm.send(wrong), fsm.send(right)] == [False, True]
    assert trace.take() == ["C.enter"]


@pytest.mark.parametrize("shape", [(0,), (2,), (1, 2)], ids=str)
def test_an_array_that_no_event_could_match_is_refused(trace, shape):
    A, B = trace.states("A B", "on_enter")
    with refused("on=", "array", "tuple"):
        Blueprint(A, B).add_transition(A, B, on=np.ones(shape))
    with refused("wait_for", "array", "tuple"):
        trace.run(Blueprint(trace.scripted("C", lambda fsm: fsm.wait_for(np.ones(shape)), "")))


def test_an_array_that_compares_as_a_whole_is_a_value(trace):
    class Vector(np.ndarray):
        def __eq__(self, other):
            return np.array_equal(np.asarray(self), np.asarray(other))

        __hash__ = None

    A, B = trace.states("A B", "on_enter")
    blueprint = Blueprint(A, B)
    blueprint.add_transition(A, B, on=np.array([1, 2]).view(Vector))
    fsm = trace.run(blueprint)
    assert [fsm.send((2, 1)), fsm.send((1, 2))] == [False, True]
    assert trace.take() == ["B.enter"]


def test_a_mock_is_not_taken_for_an_array(trace):
    A, B = trace.states("A B", "on_enter")
    blueprint = Blueprint(A, B)
    blueprint.add_transition(A, B, on=(event := Mock()))
    fsm = trace.run(blueprint)
    assert [fsm.send(Mock()), fsm.send(event)] == [False, True]
    assert trace.take() == ["B.enter"]


@pytest.mark.parametrize("lookup", [dict.__getitem__, dict.get])
def test_a_dict_whose_keys_are_attributes_is_no_array(trace, stage, lookup):
    Record = type("Record", (dict,), {"__getattr__": lookup})
    A = trace.scripted("A", lambda fsm: fsm.wait_for(Record(key=1)), "")
    B, C = trace.states("B C", "on_enter")
    blueprint = Blueprint(A, B, C)
    blueprint.add_transition(A, B, on=DONE)
    blueprint.add_transition(B, C, on=Record(key=2), force=Record(always=True))
    fsm = stage.run(blueprint)
    assert [fsm.send(Record(key=2)), fsm.send(Record(key=1))] == [False, True]
    assert stage.update(1) == ["A.end", "A.finally", "B.enter"]
    assert [fsm.send(Record(key=1)), fsm.send(Record(key=2))] == [False, True]
    assert trace.take() == ["C.enter"]
    (manager := FsmManager()).paused = Record(menu=True)
    assert manager.paused == {"menu": True}
