"""`@at` and `@every`."""

import copy
import json
import pickle
from dataclasses import dataclass, field
from functools import partialmethod
from unittest import mock

import pytest

from gameframework import Blueprint, Fsm, FsmState, TransitionLoopError, at, every, function_state
from gameframework.saving import restore, snapshot
from tests.support import BAD_TIMES, VISIT, Boom, Hero, fail, go, refused


def cue(trace, name, *marks):
    """A cue that records `name`, and takes reactions under the key `State.name`."""
    method = trace._recorder(name)
    for mark in marks:
        method = mark(method)
    return {name: method}


@dataclass
class Punch(FsmState):
    runs: list = field(default_factory=list)

    @at(5 / 60)
    def hit(self, fsm):
        self.runs.append(["hit", fsm.current_state_time])

    @every(0.1)
    def puff(self, fsm):
        self.runs.append(["puff", fsm.current_state_time])


PUNCH = Blueprint(Punch)


def test_cues_run_after_on_update_and_before_the_script_and_the_transitions(trace, stage):
    A = trace.scripted("A", lambda fsm: fsm.wait(0.5), **cue(trace, "hit", at(0.5)))
    blueprint = Blueprint(A)
    blueprint.add_transition(A, A, after=0.5, when=trace.guard("ready", False))
    stage.run(blueprint)
    assert stage.update(0.5) == ["A.update(0.5, 0.5)", "A.hit", "A.end", "A.finally", "ready?"]


def test_a_long_frame_runs_all_in_order_of_time_and_then_of_definition(trace, stage):
    Base = trace.state("Base", "", **cue(trace, "z", at(0.3)), **cue(trace, "late", at(0.35)))
    A = trace.state("A", "", Base, **cue(trace, "b", every(0.1)), **cue(trace, "a", at(0), at(0.3)))
    stage.run(A)
    assert stage.update(0.4) == ["A.a", "A.b", "A.b", "A.z", "A.b", "A.a", "A.late", "A.b"]
    assert stage.update(0.05) == []


def test_a_cue_comes_on_the_frame_that_its_time_names(stage):
    state = stage.run(PUNCH).current_state
    stage.update(*[1 / 60] * 12)
    assert state.runs == [["hit", 5 / 60], ["puff", 0.1], ["puff", 0.2]]


def test_leaving_ends_the_cues_and_a_new_visit_has_them_all(trace, stage):
    A = trace.state("A", "", **cue(trace, "one", at(0.1)), **cue(trace, "two", at(0.2)))
    stage.run(A)
    trace.once("A.one", go(A))
    assert stage.update(1.0) == ["A.one"]
    assert stage.update(1.0) == ["A.one", "A.two"]


def test_under_a_cover_the_rest_wait_for_the_pop(trace, stage):
    A = trace.state("A", "", **cue(trace, "one", at(0.1)), **cue(trace, "two", at(0.2)))
    B = trace.state("B", "")
    fsm = stage.run(A, B)
    trace.once("A.one", lambda fsm: fsm.push_state(B))
    assert stage.update(1.0, 1.0) == ["A.one"]
    fsm.pop_state()
    assert stage.update(0.0, 1.0) == ["A.two"]


def test_an_override_keeps_the_time_unless_it_gives_another(trace, stage):
    Base = trace.state("Base", "", **cue(trace, "one", at(0.25)), **cue(trace, "two", at(0.25)))
    stage.run(trace.state("A", "", Base, **cue(trace, "one"), **cue(trace, "two", at(0.5))))
    assert [stage.update(0.25) for _ in range(3)] == [["A.one"], ["A.two"], []]


def test_an_error_names_the_cue_which_is_not_run_again(trace, stage):
    stage.run(trace.state("A", "", **cue(trace, "one", at(0.1)), **cue(trace, "two", at(0.2))))
    trace.once("A.one", fail())
    with pytest.raises(Boom) as caught:
        stage.update(1.0)
    assert "A.one" in caught.value.__notes__[0]
    assert stage.update(0.0) == ["A.one", "A.two"]


def test_a_cue_may_destroy_its_machine(trace, stage):
    stage.run(trace.state("A", VISIT, **cue(trace, "tick", every(0.1))))
    trace.once("A.tick", Fsm.destroy)
    assert stage.update(1.0) == ["A.update(1, 1)", "A.tick", "A.leave(True)"]


def through_json(fsm):
    loaded = Fsm(Hero(), PUNCH)
    restore(loaded, json.loads(json.dumps(snapshot(fsm))))
    return loaded


@pytest.mark.parametrize(
    "move", [through_json, copy.deepcopy, lambda fsm: pickle.loads(pickle.dumps(fsm))]
)
@pytest.mark.parametrize("frames", [0, 4, 5, 6, 13])
def test_cues_are_saved_exactly_at_any_frame(stage, move, frames):
    fsm = stage.run(PUNCH)
    stage.update(*[1 / 60] * frames)
    moved = move(fsm)
    for _ in range(30):
        moved.update(1 / 60)
        stage.update(1 / 60)
    assert moved.current_state.runs == fsm.current_state.runs
    assert [name for name, _ in moved.current_state.runs].count("hit") == 1


@pytest.mark.parametrize("mark", [at, every])
def test_a_bad_cue_is_refused_where_it_is_written(mark):
    async def waits(self, fsm): ...

    def yields(self, fsm):
        yield

    for seconds in BAD_TIMES:
        with refused("finite number"):
            mark(seconds)
    with refused("needs a time"):
        mark(lambda self, fsm: None)
    for method in waits, yields, lambda self: None:
        with refused("plain `def name(self, fsm)`"):
            mark(1)(method)
    with refused("is a hook"):

        class Hooked(FsmState):
            @mark(1)
            def on_enter(self, fsm): ...

        Blueprint(Hooked)


def test_a_period_of_zero_is_refused():
    with refused("more than 0"):
        every(0)


@pytest.mark.parametrize("carry_time", [False, True])
def test_a_huge_frame_against_a_tiny_period_raises_and_the_game_can_go_on(trace, stage, carry_time):
    stage.run(trace.state("A", "", **cue(trace, "tick", every(1e-6)))).carry_time = carry_time
    with refused("10,000", error=TransitionLoopError):
        stage.update(1e3)
    trace.take()
    assert len(stage.update(1e-5)) in (9, 10, 11)


@pytest.mark.parametrize(
    ("before", "after", "saved_at", "times"),
    [
        ([every(2)], [every(1)], 60, [61, 62, 63]),
        ([every(1)], [every(2)], 60, [62]),
        ([at(1)], [at(1), at(2)], 1.5, [2]),
        ([at(1)], [at(1), at(0.5)], 0.75, [1]),
        ([at(1)], [at(2)], 1.5, []),
    ],
)
def test_a_save_follows_cues_whose_times_have_changed(before, after, saved_at, times):
    def machine(marks):
        def hit(self, fsm):
            fsm.owner.append(fsm.current_state_time)

        for mark in marks:
            mark(hit)
        return Fsm([], type("Punch", (FsmState,), {"hit": hit})())

    old, new = machine(before), machine(after)
    old.start()
    old.update(saved_at)
    restore(new, json.loads(json.dumps(snapshot(old))))
    for _ in range(12):
        new.update(0.25)
    assert new.owner == times


def test_a_state_that_on_update_enters_runs_no_cue_in_that_frame(trace, stage):
    A = trace.state("A", "on_update", cue=at(0)(lambda self, fsm: trace.add("cue")))
    stage.run(A)
    trace.once("A.update", go(A))
    assert stage.update(1) == ["A.update(1, 1)"]
    assert stage.update(1) == ["A.update(1, 1)", "cue"]


@pytest.mark.parametrize("wrapper", [classmethod, staticmethod, property])
def test_a_cue_that_is_not_a_plain_method_is_refused(trace, wrapper):
    with refused("A.hit would never run", f"Remove @{wrapper.__name__}"):
        trace.state("A", "", hit=wrapper(at(0.5)(lambda self, fsm: None)))


def test_a_cue_is_removed_by_none_and_by_no_other_value(trace):
    A = trace.state("A", "", **cue(trace, "hit", at(0.5)))
    for cls in A, trace.state("Quiet", "", A, hit=None):
        trace.started(cls).update(1)
        assert trace.take() == ["A.hit"] * (cls is A)
    with refused("Fast.hit is 0.2", "set it to None"):
        trace.state("Fast", "", A, hit=0.2)


def test_a_function_state_cannot_be_a_cue():
    with refused("runs in every frame"):
        function_state(every(1)(lambda fsm, dt: None))


def test_an_override_of_any_kind_is_checked_as_it_will_be_called(trace):
    async def waits(cls, fsm): ...

    A = trace.state("A", "", **cue(trace, "hit", at(0.5)))
    unfit = classmethod(lambda cls: 0), staticmethod(lambda self, fsm: 0)
    for wrong in classmethod(waits), partialmethod(waits), *unfit:
        with refused("The cue B.hit", "Write a plain"):
            trace.state("B", "", A, hit=wrong)
    trace.started(trace.state("B", "", A, hit=staticmethod(lambda fsm: trace.add("hit")))).update(1)
    assert trace.take() == ["hit"]


def test_a_patched_cue_keeps_its_time_and_runs_again_after_the_patch(trace, stage):
    A = trace.state("A", "", **cue(trace, "hit", at(0.5)))
    with mock.patch.object(A, "hit", side_effect=lambda fsm: trace.add("mock")):
        patched = stage.run(A)
        assert (stage.update(0.25), stage.update(0.25)) == ([], ["mock"])
    trace.started(A).update(0.5)
    assert (trace.take(), patched.is_running) == (["A.hit"], True)


def test_a_deleted_override_takes_its_time_with_it(trace):
    A = trace.state("A", "", **cue(trace, "hit", at(0.5)))
    B = trace.state("B", "", A, **cue(trace, "hit", at(5)))
    del B.hit
    trace.started(B).update(1)
    assert trace.take() == ["B.hit"]


def test_a_class_that_takes_no_new_attribute_can_have_a_cue(trace):
    class Frozen(type):
        def __setattr__(cls, name, value):
            if name != "__parameters__":  # which Generic sets
                raise AttributeError(name)
            super().__setattr__(name, value)

    trace.started(Frozen("A", (FsmState,), cue(trace, "hit", at(0.5)))).update(1)
    assert trace.take() == ["A.hit"]


def test_a_mixins_cue_can_be_patched_on_the_states_class(trace):
    A = type("A", (type("Mixin", (), cue(trace, "hit", at(0.5))), FsmState), {})
    with mock.patch.object(A, "hit", side_effect=lambda fsm: trace.add("mock")):
        (patched := trace.started(A)).update(1)
        assert trace.take() == ["mock"]
    trace.started(A).update(1)
    assert (trace.take(), patched.is_running) == (["A.hit"], True)
