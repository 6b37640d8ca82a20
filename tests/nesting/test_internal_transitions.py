"""A parent's transition to a state inside it."""

import copy
import json

import pytest

from gameframework import ANY, DONE, Blueprint, Fsm, Timer
from gameframework.saving import restore, snapshot
from tests.support import Hero, always, never


class Family:
    """`Parent` holds `First` and `Second`, `depth` levels down. `Away` is its sibling."""

    def __init__(self, trace, depth=1, script=None, is_final=False):
        self.Parent = trace.state("Parent", "on_enter", **({"on_run": script} if script else {}))
        self.Away, self.First = trace.states("Away First", "on_enter")
        self.Second = trace.state("Second", "on_enter", is_final=is_final)
        inner = Blueprint(self.First, self.Second)
        for level in range(1, depth):
            between = trace.state(f"Between{level}", "")
            outer = Blueprint(between)
            outer.nest(between, inner)
            inner = outer
        self.blueprint = Blueprint(self.Parent, self.Away)
        self.blueprint.nest(self.Parent, inner)
        self.add = self.blueprint.add_transition


async def brief_script(state, fsm):
    await fsm.wait(1)


def by_frame(stage, count):
    """The frames of a quarter of a second, counted from 1, in which hooks ran."""
    return {at: lines for at in range(1, count + 1) if (lines := stage.update(0.25))}


ONLY_WAITS = {
    "a delay": {"after": 1},
    "a sampled delay": {"after": lambda fsm: 1},
    "its script": {"on": DONE},
    "its script and a delay": {"on": DONE, "after": 0.5},
}
waits = pytest.mark.parametrize("options", ONLY_WAITS.values(), ids=ONLY_WAITS)
depths = pytest.mark.parametrize("depth", [1, 2, 4])


@depths
@waits
def test_one_that_only_waits_fires_once_in_each_visit(trace, stage, depth, options):
    f = Family(trace, depth, brief_script)
    f.add(f.Parent, f.Second, **options)
    fsm = stage.run(f.blueprint)
    for _ in range(2):
        assert by_frame(stage, 30) == {4: ["Second.enter"]}
        fsm.change_state(f.First)
        assert by_frame(stage, 30) == {1: ["First.enter"]}
        assert fsm.current_state_time == 15
        fsm.change_state(f.Parent)
        assert trace.take() == ["Parent.enter", "First.enter"]


@depths
@pytest.mark.parametrize("options", [{}, {"after": 0.25}])
def test_a_guarded_one_is_skipped_while_its_target_is_active(trace, stage, depth, options):
    f = Family(trace, depth)
    f.add(f.Parent, f.Second, when=always, **options)
    fsm = stage.run(f.blueprint)
    assert by_frame(stage, 30) == {1: ["Second.enter"]}
    fsm.change_state(f.First)
    assert by_frame(stage, 30) == {1: ["First.enter", "Second.enter"]}


@depths
@pytest.mark.parametrize("options", [*ONLY_WAITS.values(), {"when": always, "after": 1}])
def test_the_transitions_after_it_are_still_tried(trace, stage, depth, options):
    f = Family(trace, depth, brief_script)
    f.add(f.Parent, f.Second, **options)
    f.add(f.Parent, f.First, after=2)
    f.add(f.Parent, f.Away, after=5)
    stage.run(f.blueprint)
    again = {9: ["Second.enter"]} if "when" in options else {}
    expected = {4: ["Second.enter"], 8: ["First.enter"], 20: ["Away.enter"]}
    assert by_frame(stage, 30) == expected | again


@depths
def test_one_on_an_event_fires_once_for_each_event(trace, stage, depth):
    f = Family(trace, depth)
    f.add(f.Parent, f.Second, on="go")
    fsm = stage.run(f.blueprint)
    assert fsm.send("go")
    fsm.post("go")
    assert trace.take() == ["Second.enter"]
    assert by_frame(stage, 10) == {1: ["Second.enter"]}


@pytest.mark.parametrize("options", [{"after": 1}, {"on": DONE, "after": 1}, {"on": "again"}])
def test_it_takes_a_child_out_of_a_final_state(trace, stage, options):
    f = Family(trace, is_final=True)
    f.add(f.Parent, f.First, **options)
    fsm = stage.run(f.blueprint)
    fsm.change_state(f.Second)
    stage.update(0.75)
    fsm.post("again")
    assert by_frame(stage, 10) == {1: ["First.enter"]}


def test_one_on_the_childrens_end_restarts_them_every_time(trace, stage):
    f = Family(trace, is_final=True)
    f.add(f.Parent, f.First, on=DONE)
    fsm = stage.run(f.blueprint)
    for _ in range(3):
        fsm.change_state(f.Second)
        assert by_frame(stage, 10) == {1: ["Second.enter", "First.enter"]}


def test_one_from_any_leaves_a_final_child_alone(trace, stage):
    f = Family(trace, is_final=True)
    f.add(ANY, f.First, after=1)
    stage.run(f.blueprint).change_state(f.Second)
    assert by_frame(stage, 10) == {1: ["Second.enter"]}


def test_a_cover_does_not_make_it_fire_again(trace, stage):
    f = Family(trace)
    f.add(f.Parent, f.Second, after=1)
    fsm = stage.run(f.blueprint)
    stage.update(1)
    fsm.change_state(f.First)
    fsm.push_state(f.Away)
    fsm.pop_state()
    assert by_frame(stage, 10) == {1: ["First.enter", "Away.enter"]}


def test_an_edit_does_not_make_it_fire_again(trace, stage):
    f = Family(trace)
    f.add(f.Parent, f.Second, after=1)
    fsm = stage.run(f.blueprint)
    stage.update(1)
    fsm.add_transition(f.Parent, f.Away, after=2)
    assert by_frame(stage, 10) == {4: ["Away.enter"]}


def test_one_that_can_leave_blocks_fires_when_it_may(trace, stage):
    Parent, Second = trace.states("Parent Second", "on_enter")
    First = trace.state("First", "", can_leave=lambda state, fsm: fsm.current_state_time >= 2)
    blueprint = Blueprint(Parent)
    blueprint.nest(Parent, Blueprint(First, Second))
    blueprint.add_transition(Parent, Second, after=1)
    stage.run(blueprint)
    assert list(by_frame(stage, 30).values()) == [["Second.enter"]]


def restored(fsm, blueprint):
    restore(twin := Fsm(Hero(), blueprint), json.loads(json.dumps(snapshot(fsm))))
    return twin


def copied(fsm, blueprint):
    return copy.deepcopy(fsm)


@waits
@pytest.mark.parametrize("duplicate", [restored, copied])
@pytest.mark.parametrize("is_covered", [False, True])
def test_a_save_or_copy_remembers_which_have_fired(trace, options, duplicate, is_covered):
    f = Family(trace, 2, brief_script)
    f.add(f.Parent, f.Second, **options)
    f.add(f.Parent, f.Second, after=3)
    fsm = trace.run(f.blueprint)
    fsm.update(1)
    fsm.change_state(f.First)
    if is_covered:
        fsm.push_state(f.Away)
    twin = duplicate(fsm, f.blueprint)
    if is_covered:
        twin.pop_state()
    trace.take()
    frames = [twin.update(1) or trace.take() for _ in range(4)]
    assert frames == [[], ["Second.enter"], [], []]


@pytest.mark.parametrize("carry_time", [False, True])
@pytest.mark.parametrize("options", [{}, {"after": 0.25}])
def test_one_with_a_cooldown_fires_again_unless_its_target_is_active(
    trace, stage, options, carry_time
):
    f = Family(trace)
    f.add(f.Parent, f.Second, cooldown=Timer("spell", 2), **options)
    fsm = stage.run(f.blueprint)
    fsm.carry_time = carry_time
    assert by_frame(stage, 2) == {1: ["Second.enter"]}
    fsm.change_state(f.First)
    assert by_frame(stage, 30) == {1: ["First.enter"], 7: ["Second.enter"]}


def test_a_deferred_one_takes_a_child_out_of_a_final_state_once_it_agrees(trace):
    Top, Next = trace.states("Top Next", "on_enter")
    End = trace.state("End", "can_leave", is_final=True)
    plan = Blueprint(Top)
    plan.nest(Top, Blueprint(End, Next))
    plan.add_transition(Top, Next, on="go", defer=True)
    fsm = trace.run(plan)
    trace.once("End.can_leave", never)
    trace.once("End.can_leave", never)
    fsm.send("go")
    trace.once("End.can_leave", always)
    fsm.update(1)

    assert trace.take() == [*["End.can_leave"] * 3, "Next.enter"]


def test_one_on_done_is_skipped_while_its_target_is_active(trace):
    Top, End = trace.state("Top", ""), trace.state("End", "on_enter", is_final=True)
    plan = Blueprint(Top)
    plan.nest(Top, Blueprint(End))
    plan.add_transition(Top, End, on=DONE)
    trace.run(plan).update(1)

    assert trace.take() == []
