"""A call that cannot work names its own mistake."""

from functools import partial

import pytest

from gameframework import (
    ANY,
    POP,
    Blueprint,
    Fsm,
    FsmDestroyedError,
    FsmManager,
    FsmState,
    GameFrameworkError,
)
from tests.support import VISIT, Hero, refused


class Rest(FsmState):
    pass


class Roam(FsmState):
    pass


class Chase(FsmState):
    def on_enter(self, fsm, prey):
        pass


@pytest.mark.parametrize(
    ("states", "words"),
    [
        ([Blueprint(Rest), Roam()], "a blueprint and more"),
        ([Rest(), Roam], "Write Roam()"),
        ([Rest(), 7], "7 is not a state"),
        ([Rest(), Roam(), Roam()], "two Roam states"),
    ],
)
def test_a_new_machine_names_the_argument_that_is_wrong(states, words):
    with refused(words):
        Fsm(Hero(), *states)


@pytest.mark.parametrize("make", [Fsm, FsmManager().create_fsm, FsmManager().spawn])
@pytest.mark.parametrize("rest", [(), (Hero(),)])
def test_a_blueprint_in_the_owners_place_is_named(make, rest):
    with refused("got a blueprint as its owner", "Fsm(guard, blueprint)"):
        make(Blueprint(Rest), *rest)


@pytest.mark.parametrize(("given", "example"), [(Roam, "Roam()"), (int, "Idle()")])
def test_add_state_suggests_an_instance_only_of_a_state_class(given, example):
    with refused(example):
        Fsm(Hero(), Rest()).add_state(given)


CALLS = {
    "remove a transition": lambda fsm: fsm.remove_transition(Rest, Roam),
    "set its default state": lambda fsm: setattr(fsm, "default_state", Roam),
    "remove a state": lambda fsm: fsm.remove_state(Roam),
    "set fade_time": lambda fsm: setattr(fsm, "fade_time", 1),
    "set paused": lambda fsm: setattr(fsm, "paused", True),
    "be observed": lambda fsm: fsm.observe(lambda change: None),
}


@pytest.mark.parametrize("action", CALLS)
def test_a_destroyed_machine_refuses_to(action):
    fsm = Fsm(Hero(), Rest(), Roam())
    fsm.destroy()
    with refused(action, error=FsmDestroyedError):
        CALLS[action](fsm)


@pytest.mark.parametrize(
    ("target", "words"),
    [
        (Rest(), "Write Rest, not Rest()"),
        (POP, "fsm.pop_state()"),
        ("Rest", "fsm.find_state('Rest')"),
        (7, "Pass one of Rest"),
        ((FsmState, FsmState), "write is_in(A, B)"),
        (Roam, "add it to the machine"),
        (int, "derive it from FsmState"),
    ],
)
def test_a_wrong_target_gets_the_fix_that_fits_it(trace, target, words):
    with refused(words):
        trace.started(Rest).change_state(target)


@pytest.mark.parametrize(
    ("args", "kwargs", "words"),
    [((), {}, "Pass them"), ((1, 2), {}, "they agree"), ((), {"pace": 1}, "they agree")],
)
def test_missing_and_wrong_arguments_get_different_fixes(trace, args, kwargs, words):
    with refused(words):
        trace.started(Rest, Chase).change_state(Chase, *args, **kwargs)


def test_find_state_takes_only_a_string(trace):
    with refused("takes a string"):
        trace.started(Rest).find_state(Rest)


def test_active_states_refuses_a_bad_filter_before_the_loop_begins(trace):
    with refused("cannot filter"):
        trace.started(Rest).active_states("Rest")


def test_a_request_to_a_stopped_machine_still_needs_a_class():
    with refused("find_state"):
        Fsm(Hero(), Rest()).request_state("Rest")


def test_call_on_leave_refuses_a_coroutine_function(trace):
    async def tidy():
        pass

    with refused("plain function"):
        trace.started(Rest).call_on_leave(tidy)


@pytest.mark.parametrize(
    "callback", [lambda fsm: None, Chase().on_enter, partial(Chase().on_enter, "fsm")]
)
def test_call_on_leave_refuses_a_function_that_needs_arguments(trace, callback):
    fsm = trace.started(*trace.states("A B", VISIT))
    with refused("the callback of call_on_leave has the wrong number of parameters", "lambda: ..."):
        fsm.call_on_leave(callback)
    fsm.call_on_leave(lambda line="default": trace.add(line))
    fsm.call_on_leave(partial(trace.add, "partial"))
    fsm.change_state(fsm.find_state("B"))
    assert trace.take() == ["A.leave(False)", "partial", "default", "B.enter"]


def test_a_first_state_that_was_taken_as_the_owner_is_pointed_out():
    fsm = Fsm(Rest(), Roam())
    fsm.start()
    with refused("has no state Rest", "Its owner is a Rest", "the owner comes first"):
        fsm.change_state(Rest)
    with pytest.raises(GameFrameworkError, match=r"add it to the machine\.$"):
        fsm.change_state(Chase, "rat")


def test_a_blueprint_says_what_a_state_derives_from():
    with refused("got the class Hero. Derive it from FsmState", "write Blueprint[Hero](...)"):
        Blueprint(Hero)


def test_paused_is_true_or_false(trace):
    fsm = trace.started(Rest)
    with refused("True or False"):
        fsm.paused = "yes"
    fsm.paused = 1
    assert fsm.paused is True


def test_a_deep_target_is_refused_if_its_parent_needs_arguments(trace):
    root = Blueprint(Rest, Chase)
    root.nest(Chase, Blueprint(Roam))
    fsm = trace.run(root)
    with refused("cannot reach Roam", "Chase.on_enter"):
        fsm.change_state(Roam)
    assert fsm.is_in(Rest)


def test_a_state_that_raises_stop_iteration_when_made_is_not_just_left_out(trace):
    def __init__(self):
        raise StopIteration

    with pytest.raises(StopIteration):
        Fsm(Hero(), Blueprint(trace.state("A"), trace.state("B", __init__=__init__)))


@pytest.mark.parametrize(
    "use",
    [
        lambda fsm, cls: fsm.change_state(cls),
        lambda fsm, cls: fsm.push_state(cls),
        lambda fsm, cls: fsm.request_state(cls),
        lambda fsm, cls: fsm.weight(cls),
        lambda fsm, cls: fsm.remove_state(cls),
        lambda fsm, cls: fsm.add_transition(fsm.default_state, cls, after=1),
        lambda fsm, cls: fsm.add_transition(cls, fsm.default_state, after=1),
        lambda fsm, cls: fsm.add_transition(ANY.excluding(cls), fsm.default_state, after=1),
        lambda fsm, cls: fsm.remove_transition(cls, fsm.default_state),
        lambda fsm, cls: setattr(fsm, "default_state", cls),
        lambda fsm, cls: Blueprint(*map(type, fsm.get_all_states())).add_transition(
            cls, fsm.default_state, after=1
        ),
    ],
)
def test_a_second_class_of_one_name_is_said_to_be_another_class(trace, use):
    Idle, Run, Namesake = trace.states("Idle Run Run")
    with refused("Run", "another class", "reload"):
        use(trace.started(Idle, Run), Namesake)
