from dataclasses import dataclass
from functools import partial

import attrs
import pytest

from gameframework import DONE, Blackboard, Blueprint, Fsm, FsmState, Timer
from gameframework.saving import SnapshotError, restore, snapshot
from tests.support import Boom, Hero, fail, go, never, refused, stack_of

HOOKS = "on_enter on_leave on_restore"


def test_restore_stops_the_machine_then_restores_each_visit_in_order_of_entry(trace, stage):
    A, B, C, X, Y = trace.states("A B C X Y", HOOKS)
    blueprint = Blueprint(A, B, C)
    blueprint.nest(B, Blueprint(X), Blueprint(Y))
    fsm = stage.run(blueprint)
    fsm.change_state(B)
    fsm.push_state(C)
    data = snapshot(fsm)
    fsm.change_state(A)
    trace.take()
    restore(fsm, data)
    assert trace.take() == ["A.leave(True)", *(f"{name}.restore(None)" for name in "BXYC")]
    fsm.stop()
    assert trace.take() == [f"{name}.leave(True)" for name in "CYXB"]


def test_a_stopped_machine_is_restored_as_stopped(trace):
    A = trace.state("A", HOOKS)
    restore(fsm := trace.started(A), snapshot(Fsm(Hero(), A())))
    assert (trace.take(), fsm.is_running) == (["A.leave(True)"], False)


@pytest.mark.parametrize("was_paused_before", [False, True])
def test_a_snapshot_has_what_on_save_sets_whatever_the_machine_did_before(trace, was_paused_before):
    def on_save(state, fsm):
        fsm.paused, fsm.fade_time = True, 0.5
        fsm.timers.start(timer)

    A, timer = trace.state("A", "", on_save=on_save), Timer("autosave", 60)
    fsm, loaded = trace.started(A), trace.started(A)
    fsm.paused = was_paused_before
    fsm.paused = False
    restore(loaded, snapshot(fsm))
    assert (loaded.paused, loaded.fade_time, loaded.timers.remaining(timer)) == (True, 0.5, 60.0)


def test_a_snapshot_lacks_a_request_that_on_save_cancels_and_an_event_that_it_posts(trace):
    def on_save(state, fsm):
        fsm.cancel_request()
        fsm.post("saved")

    A, B = trace.state("A", "on_event", on_save=on_save, can_leave=never), trace.state("B", "")
    fsm, loaded = trace.started(A, B), trace.started(A, B)
    fsm.request_state(B)
    restore(loaded, snapshot(fsm))
    for each, lines in (fsm, ["A.event('saved')"]), (loaded, []):
        each.update(1)
        assert (trace.take(), each.pending_state) == (lines, None)


def test_on_save_replaces_the_attributes_and_is_asked_only_of_entered_states(trace):
    A, B, C = trace.states("A B C", f"{HOOKS} on_save")
    fsm = trace.started(A, B, C)
    fsm.current_state.texture = object()
    fsm.push_state(B)
    trace.take()
    trace.once("A.save", lambda fsm: (1, 2))
    restore(Fsm(Hero(), A(), B(), C()), snapshot(fsm))
    assert trace.take() == ["A.save", "B.save", "A.restore((1, 2))", "B.restore(None)"]


@pytest.mark.parametrize("reaction", [fail(), lambda fsm: fsm.stop()])
def test_a_machine_runs_on_after_on_save_raises_or_tries_a_change(trace, reaction):
    A, B = trace.states("A B", f"{HOOKS} on_save")
    fsm = trace.started(A, B)
    trace.once("A.save", reaction)
    with pytest.raises(Exception, match="on_save"):
        snapshot(fsm)
    fsm.change_state(B)
    assert trace.take() == ["A.save", "A.leave(False)", "B.enter"]


def test_an_on_restore_that_raises_still_leaves_the_machine_restored(trace):
    A, B = trace.states("A B", HOOKS)
    fsm = trace.started(A, B)
    fsm.push_state(B)
    trace.take()
    trace.once("A.restore", fail())
    with pytest.raises(Boom):
        restore(other := Fsm(Hero(), A(), B()), snapshot(fsm))
    other.stop()
    assert trace.take() == ["A.restore(None)", "B.restore(None)", "B.leave(True)", "A.leave(True)"]


@pytest.mark.parametrize(
    ("deed", "rest"),
    [("change", ["A.leave(False)", "C.enter"]), ("destroy", ["A.leave(True)"])],
)
def test_an_on_restore_that_ends_its_visit_ends_the_restoring(trace, deed, rest):
    A, B, C = trace.states("A B C", HOOKS)
    fsm = trace.started(A, B, C)
    fsm.push_state(B)
    trace.take()
    trace.once("A.restore", go(C) if deed == "change" else Fsm.destroy)
    restore(Fsm(Hero(), A(), B(), C()), snapshot(fsm))
    assert trace.take() == ["A.restore(None)", *rest]


def test_callbacks_observers_and_edits_are_not_saved(trace):
    A, B = trace.states("A B", HOOKS)
    fsm = trace.started(A, B)
    plain = snapshot(fsm)
    fsm.call_on_leave(fail())
    fsm.observe(fail())
    fsm.add_transition(A, B, after=1.0)
    assert snapshot(fsm) == plain


def test_a_sampled_delay_is_not_sampled_again(trace, stage):
    A, B = trace.states("A B", "on_enter")
    blueprint = Blueprint(A, B)
    blueprint.add_transition(A, B, after=trace.guard("delay", 1.0))
    fsm = stage.run(blueprint)
    assert stage.update(0.25, 0.25) == ["delay?"]
    data = snapshot(fsm)
    fsm.destroy()
    restore(stage.make(blueprint), data)
    assert (stage.update(0.25), stage.update(0.25)) == ([], ["B.enter"])


def test_a_request_for_a_child_of_a_covered_state_is_still_tried_on_the_root(trace):
    A, X = trace.states("A X", "on_enter")
    B = trace.state("B", "can_leave")
    blueprint = Blueprint(A, B)
    blueprint.nest(A, Blueprint(X))
    fsm = trace.run(blueprint)
    fsm.push_state(B)
    fsm.request_state(X)
    trace.take()
    restore(other := Fsm(Hero(), blueprint), snapshot(fsm))
    trace.once("B.can_leave", lambda fsm: True)
    other.update(1.0)
    assert trace.take() == ["B.can_leave", "A.enter", "X.enter"]


def test_a_machine_can_be_saved_and_restored_from_its_own_update(trace, stage):
    A, B = trace.states("A B", f"{HOOKS} on_update")
    fsm, saves = stage.run(A, B), []
    trace.once("A.update", lambda fsm: saves.append(snapshot(fsm)))
    trace.once("B.update", lambda fsm: restore(fsm, saves[0]))
    stage.update(1)
    fsm.change_state(B)
    trace.take()
    assert stage.update(1) == ["B.update(1, 1)", "B.leave(True)", "A.restore(None)"]
    assert fsm.current_state_time == 1


@pytest.mark.parametrize("hook", ["A.leave", "B.enter"])
def test_a_machine_cannot_be_saved_inside_its_own_change(trace, hook):
    A, B = trace.states("A B")
    trace.once(hook, snapshot)
    with refused("change of state", error=SnapshotError):
        trace.started(A, B).change_state(B)


def test_the_blackboards_own_slots_are_replaced_and_its_parent_is_left_alone(trace):
    fsm = trace.started(trace.state("A"))
    board = fsm.blackboard
    board.parent = Blackboard()
    board["hp"], board.parent["alarm"] = 1, False
    data = snapshot(fsm)
    board["hp"], board["later"], board.parent["alarm"] = 2, 2, True
    restore(fsm, data)
    assert (list(board), board["hp"], board["alarm"]) == (["hp"], 1, True)


def test_attributes_of_inactive_slotted_and_frozen_states_are_saved():
    @attrs.frozen
    class Slotted(FsmState):
        _count: int

    @dataclass(frozen=True)
    class Frozen(FsmState):
        count: int

    restore(fsm := Fsm(Hero(), Slotted(0), Frozen(0)), snapshot(Fsm(Hero(), Slotted(1), Frozen(2))))
    assert list(fsm.get_all_states()) == [Slotted(1), Frozen(2)]


def test_an_attribute_set_since_is_removed(trace):
    fsm = trace.started(trace.state("A", hits=0))
    data = snapshot(fsm)
    fsm.current_state.hits = fsm.current_state.speed = 5
    restore(fsm, data)
    assert vars(fsm.current_state) == {}


def test_states_and_fields_added_since_keep_what_they_were_made_with(trace):
    @dataclass
    class A(FsmState):
        speed: int = 1

    class New(FsmState):
        speed = 1

        def __init__(self):
            self.speed = 8

    fsm = Fsm(Hero(), Blueprint(partial(A, speed=7), New))
    restore(fsm, snapshot(trace.started(trace.state("A"))))
    assert [state.speed for state in fsm.get_all_states()] == [7, 8]


def test_a_region_added_since_starts_as_usual(trace):
    A, X = trace.states("A X", HOOKS)
    blueprint = Blueprint(A)
    blueprint.nest(A, Blueprint(X))
    restore(Fsm(Hero(), blueprint), snapshot(trace.started(A)))
    assert trace.take() == ["A.restore(None)", "X.enter"]


def test_renamed_serves_for_every_mention_of_a_state(trace):
    def save(first, second):
        A, B = trace.state(first), trace.state(second, "can_leave")
        trace.always(f"{second}.can_leave", never)
        fsm = trace.started(A, B)
        fsm.fade_time, fsm.current_state.next = 1.0, B
        fsm.push_state(B)
        fsm.request_state(A)
        return snapshot(fsm), Fsm(Hero(), A(), B())

    (old, _), (new, fsm) = save("A", "B"), save("X", "Y")
    with refused("'A'", "renamed=", error=SnapshotError):
        restore(fsm, old)
    restore(fsm, old, renamed={"A": "X", "B": "Y"})
    assert snapshot(fsm) == new


def test_a_state_that_is_gone_must_be_dropped_by_name_if_it_kept_data(trace):
    A, Empty, Old = trace.states("A Empty Old")
    fsm = trace.started(A, Empty, Old)
    fsm.get_state(Old).count = 1
    with refused("'Old'", error=SnapshotError):
        restore(newer := Fsm(Hero(), A()), snapshot(fsm))
    restore(newer, snapshot(fsm), renamed={"Old": None})
    assert newer.is_in(A)
    fsm.change_state(Old)
    with refused("stack[0].state", error=SnapshotError):
        restore(newer, snapshot(fsm), renamed={"Old": None})


def test_two_states_of_one_name_are_told_apart(trace):
    first, second = trace.states("A A")
    fsm = trace.started(first, second)
    fsm.change_state(second)
    restore(other := Fsm(Hero(), first(), second()), snapshot(fsm))
    assert type(other.current_state) is second


async def wait(fsm):
    await fsm.wait(1.0)


def test_a_script_under_way_is_refused_and_one_that_has_returned_is_not_run_again(trace):
    A, B = trace.scripted("A", wait, "on_restore"), trace.state("B", "on_enter")
    blueprint = Blueprint(A, B)
    blueprint.add_transition(A, B, on=DONE, after=2.0)
    fsm = trace.run(blueprint)
    with refused("A.on_run", "restartable = True", error=SnapshotError):
        snapshot(fsm)
    fsm.update(1.0)
    trace.take()
    restore(other := Fsm(Hero(), blueprint), snapshot(fsm))
    other.update(1.0)
    assert trace.take() == ["A.restore(None)", "B.enter"]


def test_a_restartable_script_runs_from_its_top_at_once_or_when_uncovered(trace):
    A, B = (trace.scripted(name, wait, "on_restore", restartable=True) for name in "AB")
    fsm = trace.started(A, B)
    fsm.push_state(B)
    trace.take()
    restore(other := Fsm(Hero(), A(), B()), snapshot(fsm))
    assert trace.take() == ["A.restore(None)", "B.restore(None)", "B.run"]
    other.pop_state()
    assert trace.take() == ["B.finally", "A.run"]


def test_wrong_arguments_are_refused(trace):
    A, X = trace.states("A X")
    blueprint = Blueprint(A)
    blueprint.nest(A, Blueprint(X))
    fsm = trace.run(blueprint)
    data = snapshot(fsm)
    for words, call in {
        "one machine": lambda: restore(data, fsm),
        "fsm.root": lambda: snapshot(fsm.children[0]),
        "codec is": lambda: snapshot(fsm, codec={}),
        "renamed is": lambda: restore(fsm, data, renamed={"Old": A}),
    }.items():
        with refused(words, error=SnapshotError):
            call()
    fsm.destroy()
    with refused("destroyed"):
        restore(fsm, data)


def test_an_event_posted_before_the_start_does_not_break_a_snapshot(trace):
    A = trace.state("A", "on_init on_event")
    trace.once("A.init", lambda fsm: fsm.post("early"))
    fsm = Fsm("owner", A())
    restore(fsm, snapshot(fsm))
    fsm.start()
    fsm.update(1)
    assert trace.take() == ["A.init"]


def test_a_request_is_dropped_when_on_restore_swaps_its_targets_parent_for_a_plain_state(trace):
    A = trace.state("A", "can_leave on_restore")
    Parent, Child = trace.states("Parent Child", "")
    plan = Blueprint(A, Parent)
    plan.nest(Parent, Blueprint(Child))
    fsm = trace.run(plan)
    fsm.request_state(Child)
    trace.once("A.restore", lambda fsm: (fsm.remove_state(Parent), fsm.add_state(Parent())))
    restore(fsm, snapshot(fsm))
    assert (fsm.current_state_name, fsm.pending_state) == ("A", None)


@pytest.mark.parametrize(
    ("saved", "removed", "expected"),
    [("A B", "B", "A"), ("B C", "C", "B A"), ("B C A", "C", "B A"), ("B C D", "C D", "B A")],
)
def test_no_state_is_twice_on_the_stack_when_on_restore_removes_one(
    trace, saved, removed, expected
):
    fsm = trace.started(*trace.states("A B C D", "on_restore on_update"))
    bottom, *others = map(fsm.find_state, saved.split())
    fsm.change_state(bottom)
    for state in others:
        fsm.push_state(state)
    trace.once(
        f"{saved[0]}.restore",
        lambda fsm: [fsm.remove_state(fsm.find_state(name)) for name in removed.split()],
    )
    restore(fsm, snapshot(fsm))
    fsm.update(1)
    assert stack_of(fsm) == expected
    assert trace.take() == [*[f"{it}.restore(None)" for it in expected.split()], "A.update(1, 1)"]


def test_the_default_gets_nothing_of_a_state_that_on_restore_removes(trace):
    Parent, Other, A = trace.states("Parent Other A", "on_enter on_restore")
    B = trace.state("B", "on_enter on_restore", on_save=lambda state, fsm: "B's")
    plan = Blueprint(Parent, Other)
    plan.nest(Parent, Blueprint(A, B, fade_time=2), history=True)
    fsm = trace.run(plan)
    fsm.change_state(B, "argument")
    trace.take()
    trace.once("Parent.restore", lambda fsm: fsm.remove_state(B))
    restore(fsm, snapshot(fsm))
    assert fsm.weight(A) == 1
    restore(fsm, snapshot(fsm))
    fsm.change_state(Other)
    fsm.change_state(Parent)
    assert trace.take() == [
        *["Parent.restore(None)", "A.restore(None)"] * 2,
        *["Other.enter", "Parent.enter", "A.enter"],
    ]


def test_a_restored_fade_leaves_out_a_state_that_on_restore_removes(trace):
    A, B, C = trace.states("A B C", "on_restore")
    fsm = trace.run(Blueprint(A, B, C, fade_time=2))
    fsm.push_state(B)
    fsm.update(1)
    fsm.replace_state(C)
    trace.once("A.restore", lambda fsm: fsm.remove_state(B))
    restore(fsm, snapshot(fsm))
    restore(fsm, snapshot(fsm))
    assert (fsm.weight(A), fsm.weight(C)) == (0.5, 0.5)
    assert trace.take() == ["A.restore(None)", "C.restore(None)"] * 2
