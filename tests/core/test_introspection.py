"""What Python programs expect of a class, and a compiled one does not give by itself."""

import inspect
import sys
import threading
import weakref
from typing import get_args
from unittest import mock

import pytest

from gameframework import Blueprint, Fsm, FsmManager, FsmState, TransitionLoopError
from tests.support import Hero


class Idle(FsmState):
    def on_update(self, fsm, dt, real_dt):
        fsm.change_state(Chase, state="angry", self_=1)


class Chase(FsmState):
    def on_enter(self, fsm, state, self_):
        self.mood = state


def test_a_machine_is_generic_and_weakly_referable_and_needs_no_collector(no_collector):
    assert get_args(Fsm[Hero]) == (Hero,)
    fsm = Fsm[Hero](Hero(), Idle(), Chase())
    fsm.start()
    fsm.update(1)
    assert fsm.current_state.mood == "angry"
    references = weakref.ref(fsm), weakref.ref(fsm.owner)
    fsm.destroy()
    del fsm
    assert [each() for each in references] == [None, None]


@pytest.mark.parametrize("autospec", [False, True])
def test_a_method_of_the_machine_can_be_patched(autospec):
    manager = FsmManager()
    fsm = manager.spawn(Hero(), Idle(), Chase())
    with mock.patch.object(Fsm, "change_state", autospec=autospec or None) as patched:
        manager.update(1)
    assert (patched.call_args.args[-1], fsm.current_state_name) == (Chase, "Idle")
    manager.update(1)
    assert fsm.current_state_name == "Chase"


def test_a_state_can_be_tested_with_a_mock_of_its_machine():
    fsm = mock.create_autospec(Fsm, instance=True)
    Idle().on_update(fsm, 1, 1)
    fsm.change_state.assert_called_once_with(Chase, state="angry", self_=1)


@pytest.mark.skipif(sys.flags.optimize > 1, reason="-OO drops docstrings")
@pytest.mark.parametrize("name", ["change_state", "send", "update", "wait", "next_frame"])
def test_help_shows_a_methods_contract(name):
    assert len(inspect.getdoc(getattr(Fsm, name)) or "") > 40


def test_a_cause_has_the_callers_file_and_line():
    fsm, causes = Fsm(Hero(), Idle(), Chase()), []
    fsm.start()
    fsm.observe(lambda change: causes.append(str(change.cause)))
    line = sys._getframe().f_lineno
    fsm.change_state(Idle)
    fsm.push_state(Chase, 1, 2)
    fsm.pop_state()
    calls = enumerate(["change_state", "push_state", "pop_state"], line + 1)
    assert causes == [f"{call} at test_introspection.py:{at}" for at, call in calls]


def test_the_deepest_tree_with_a_loop_of_changes_gives_the_named_error_on_a_thread():
    class Again(FsmState):
        def on_enter(self, fsm):
            fsm.change_state(Again)

    blueprint, errors = Blueprint(Again), []
    for level in range(100):
        parent = type(f"Level{level}", (FsmState,), {})
        child, blueprint = blueprint, Blueprint(parent)
        blueprint.nest(parent, child)

    def start():
        try:
            Fsm(Hero(), blueprint).start()
        except Exception as error:
            errors.append(type(error))

    thread = threading.Thread(target=start)
    thread.start()
    thread.join()
    assert errors == [TransitionLoopError]
