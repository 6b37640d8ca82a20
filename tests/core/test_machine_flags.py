"""The flags of machines and managers refuse text, and take 0, 1 and NumPy's bools."""

import pytest

from gameframework import GameFramework
from tests.support import Hero, refused


@pytest.fixture(params=[0, 1, "False_", "True_"])
def flag(request):
    value = request.param
    return getattr(pytest.importorskip("numpy"), value) if isinstance(value, str) else value


@pytest.fixture(params=["False", "", b"no"])
def text(request):
    return request.param


@pytest.fixture
def fsm(trace, manager):
    A, B = trace.states("A B", "on_update")
    fsm = manager.spawn(Hero(), A(), B())
    fsm.push_state(B)
    return fsm


@pytest.fixture(params=["fsm", "manager"])
def pausable(request, fsm):
    return request.getfixturevalue(request.param)


def test_paused_takes_a_flag(trace, manager, pausable, flag):
    pausable.paused = flag
    manager.update(1)
    assert pausable.paused is bool(flag)
    assert trace.take() == ([] if flag else ["B.update(1, 1)"])


def test_paused_refuses_text(pausable, text):
    with refused("paused", repr(text)):
        pausable.paused = text
    assert pausable.paused is False


def test_spawns_start_takes_a_flag(trace, manager, flag):
    assert manager.spawn(Hero(), trace.state("A")(), start=flag).is_running is bool(flag)


def test_spawns_start_refuses_text(trace, manager, text):
    with refused("start", repr(text)):
        manager.spawn(Hero(), trace.state("A")(), start=text)
    assert (manager.count, trace.take()) == (0, [])


def test_covered_takes_a_flag(fsm, flag):
    assert tuple(fsm.active_states(covered=flag)) == (fsm.stack if flag else fsm.stack[1:])


def test_covered_refuses_text(fsm, text):
    with refused("covered", repr(text)):
        fsm.active_states(covered=text)


def test_pausing_a_game_warns_and_names_what_to_use():
    game = GameFramework()
    with pytest.warns(Warning, match="time_scale") as caught:
        game.paused = True
    assert [each.filename for each in caught] == [__file__]


def test_paused_refuses_a_number_that_may_be_meant_as_seconds(trace):
    fsm = trace.started(trace.state("A"))
    with refused("paused is 2", "True or False"):
        fsm.paused = 2
    assert fsm.paused is False
