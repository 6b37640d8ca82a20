"""An event whose `==` gives no bool passes by everything that matches on value."""

from enum import Enum

import pytest

from gameframework import DONE, Blueprint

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


EVENTS = [np.array([1, 1]), np.array([1]), np.array([]), np.ones((2, 2)), Expression()]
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
