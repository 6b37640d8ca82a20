"""A hook that is patched onto a class holds for machines made afterwards, until the patch goes."""

from unittest import mock

import pytest

from gameframework import Blueprint, Fsm, FsmState
from tests.support import refused

CALLS = {
    **{"on_init": 1, "on_enter": 1, "on_update": 20, "on_event": 1, "on_pause": 1},
    **{"on_resume": 1, "can_leave": 1, "on_leave": 1, "on_destroy": 1},
}


@pytest.fixture(params=["instances", "blueprint", "nested"])
def game(request, stage):
    """A state that defines no hook, its base, and a function that plays a new machine through."""

    class Base(FsmState): ...

    class Idle(Base): ...

    class Other(FsmState): ...

    class Parent(FsmState): ...

    nested = Blueprint(Parent)
    nested.nest(Parent, Blueprint(Idle, Other))
    parts = {"instances": [Idle, Other], "blueprint": [Blueprint(Idle, Other)], "nested": [nested]}

    def play():
        fsm = stage.run(*parts[request.param])
        stage.update(*[0.25] * 20)
        fsm.send("x")
        fsm.push_state(Other)
        fsm.pop_state()
        fsm.request_state(Other)
        fsm.destroy()

    return Idle, Base, play


@pytest.mark.parametrize("hook", CALLS)
@pytest.mark.parametrize("is_on_base", [False, True])
def test_a_patch_applies_until_it_is_undone(game, hook, is_on_base):
    Idle, Base, play = game
    play()
    for autospec in None, True:
        with mock.patch.object(Base if is_on_base else Idle, hook, autospec=autospec) as patched:
            play()
        play()
        assert patched.call_count == CALLS[hook]


def test_one_patch_may_take_the_place_of_another(game):
    Idle, _, play = game
    calls = []
    for hook in "on_update", "on_event", "can_leave":
        with mock.patch.object(Idle, hook) as patched:
            play()
        calls.append(patched.call_count)
    assert calls == [20, 1, 1]


def test_a_patched_script_runs(game):
    Idle, _, play = game
    times = []

    async def on_run(state, fsm):
        await fsm.wait(2)
        times.append(fsm.current_state_time)

    play()
    with mock.patch.object(Idle, "on_run", on_run, create=True):
        play()
    play()
    assert times == [2]


def test_a_patch_replaces_a_hook_that_the_class_defines(trace, stage):
    A = trace.state("A", "on_update")
    stage.run(A).destroy()
    with mock.patch.object(A, "on_update") as patched:
        fsm = stage.run(A)
        assert stage.update(*[1] * 10) == []
    assert patched.call_args_list == [mock.call(fsm, 1, 1)] * 10
    assert stage.update(1) == ["A.update(1, 1)"]


@pytest.mark.parametrize("kind", ["instances", "blueprint", "nested"])
@pytest.mark.parametrize("is_on_base", [False, True])
def test_arguments_are_checked_against_the_on_enter_of_the_moment(trace, stage, kind, is_on_base):
    class Base(FsmState):
        def on_enter(self, fsm, target):
            trace.add(target)

    def on_enter(self, fsm, x, y):
        trace.add(x + y)

    def takes_nothing(self, fsm):
        trace.add("")

    class Derived(Base): ...

    Aim = Derived if is_on_base else Base
    Idle, Parent = trace.states("Idle Parent", "")
    nested = Blueprint(Parent)
    nested.nest(Parent, Blueprint(Idle, Aim))
    parts = {"instances": [Idle, Aim], "blueprint": [Blueprint(Idle, Aim)], "nested": [nested]}
    older = Fsm(object(), Idle(), Aim())  # while it lives, what was found out is kept

    def check(right, wrong, takes):
        fsm = stage.run(*parts[kind])
        with refused(f"on_enter takes {takes}."):
            fsm.change_state(Aim, *wrong)
        fsm.change_state(Aim, *right)
        assert trace.take() == ["".join(right)]
        fsm.destroy()

    check("a", "ab", "target")
    with mock.patch.object(Base, "on_enter", on_enter):
        check("ab", "a", "x, y")
    with mock.patch.object(Base, "on_enter", takes_nothing):
        check("", "ab", "no arguments")
    check("a", "", "target")
    older.destroy()
