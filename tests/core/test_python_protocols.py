"""The classes work with Python's own tools: bound methods, mocks and subclassing."""

import copy
import enum
import inspect
import re
import weakref
from functools import partial
from unittest import mock

import pytest

from gameframework import Blueprint, Fsm, FsmManager
from gameframework.saving import checkpoint, rewind
from tests.support import VISIT, Hero


def test_every_public_method_of_a_machine_is_a_method_with_a_docstring(trace):
    fsm = trace.started(trace.state("A"))
    names = [name for name in dir(Fsm) if name[0] != "_" and callable(getattr(Fsm, name))]
    assert {"change_state", "next_frame", "send", "update", "wait"} < set(names)
    for name in names:
        method = getattr(fsm, name)
        assert (weakref.WeakMethod(method)(), method.__name__) == (method, name)
        assert bool(method.__doc__) == bool(Fsm.__doc__)
    assert list(inspect.signature(fsm.update).parameters) == ["dt", "real_dt"]


def test_a_deep_copy_of_a_callback_drives_the_copy(trace):
    A, B = trace.states("A B", "")
    fsm = trace.started(A, B)
    fsm.owner.fsm, fsm.owner.on_click = fsm, partial(fsm.change_state, B)
    twin = copy.deepcopy(fsm.owner)
    twin.on_click()
    assert (fsm.current_state_name, twin.fsm.current_state_name) == ("A", "B")


@pytest.mark.parametrize("name", ["change_state", "send", "update"])
def test_autospec_records_the_machine(trace, name):
    fsm = trace.started(trace.state("A"))
    with mock.patch.object(Fsm, name, autospec=True) as spy:
        getattr(fsm, name)(1)
    assert spy.mock_calls == [mock.call(fsm, 1)]


def test_the_cause_of_a_request_is_the_call_that_granted_it(trace):
    A, B = trace.state("A", "can_leave"), trace.state("B", "")
    fsm, causes = trace.started(A, B), []
    fsm.observe(lambda change: causes.append(str(change.cause).split()[0]))
    for grant in fsm.update, fsm.send:
        fsm.request_state(B)
        trace.once("A.can_leave", bool)
        grant(1.0)
        fsm.change_state(A)
    assert causes == ["update", "change_state", "send", "change_state"]


def test_a_subclass_of_a_machine_or_a_blueprint_lives_and_dies_as_usual(trace, manager):
    class Brain(Fsm):
        __slots__ = ("mood",)

    class Plan(Blueprint): ...

    A, B = trace.states("A B", VISIT)
    plan = Plan(A)
    plan.nest(A, Plan(B))
    fsm = manager.adopt(Brain(Hero(), plan))
    fsm.start()
    manager.spawn(Hero(), trace.state("Plain", "")())
    point = checkpoint(manager)
    fsm.destroy()
    manager.update(1)
    assert (fsm.is_destroyed, len(manager)) == (True, 1)
    rewind(point)
    manager.update(1)
    assert (type(fsm), manager.replace_blueprint(plan, plan.extend())) == (Brain, 1)
    assert trace.take() == [
        *["A.enter", "B.enter", "B.leave(True)", "A.leave(True)"],
        *["A.update(1, 1)", "B.update(1, 1)"],
    ]


def test_a_managers_subclass_may_have_a_scheduler_of_its_own(trace):
    class World(FsmManager):
        def __init__(self):
            self._scheduler = []

    (world := World()).spawn(Hero(), trace.state("A", VISIT)())
    world.update(1)
    assert trace.take() == ["A.enter", "A.update(1, 1)"]


def test_a_managers_pauses_can_be_counted(trace, manager):
    manager.spawn(Hero(), trace.state("A", "on_update")())
    for step in 1, 1, -1, -1:
        manager.paused += step
        trace.add(step)
        manager.update(1)
    assert trace.take() == [1, 1, -1, -1, "A.update(1, 1)"]


@pytest.mark.parametrize("value", [0.1, -1, {"menu"}, set()])
def test_a_managers_pause_keeps_a_value_of_the_games_own(trace, manager, value):
    manager.spawn(Hero(), trace.state("A", "on_update")())
    manager.paused = value
    manager.update(1)
    assert manager.paused is value
    assert trace.take() == ([] if value else ["A.update(1, 1)"])


def test_an_event_matches_if_comparing_it_gives_any_true_value(trace):
    class Command:
        def __eq__(self, event):
            return re.match("go ", event)

    fsm = trace.started(*(states := trace.states("A B", "")))
    fsm.add_transition(*states, on=Command())
    assert [fsm.send("look"), fsm.send("go north")] == [False, True]


def test_a_name_that_is_an_enum_member_shows_its_text(trace):
    name = enum.Enum("Name", {"BOSS": "boss"}, type=str).BOSS
    assert Fsm(Hero(), trace.state("A")(), name=name).full_name == "Hero.boss"
