import pytest

from gameframework import ANY, POP, Blueprint, Fsm
from tests.support import STACKED, Boom, always, destroy, fail, go, never, refused, stack_of


@pytest.fixture
def abc(trace):
    """A is locked until `unlock`."""
    trace.always("A.can_leave", never)
    return [trace.state("A", f"{STACKED} can_leave"), *trace.states("B C", STACKED)]


@pytest.fixture
def unlock(trace):
    return lambda *_: trace.always("A.can_leave", always)


@pytest.fixture
def waiting(trace, stage, abc):
    """A machine in A with a request for B."""
    fsm = stage.run(*abc)
    fsm.request_state(abc[1])
    trace.take()
    return fsm


def test_a_request_changes_at_once_if_the_state_agrees(trace, stage, abc, unlock):
    fsm = stage.run(*abc)
    unlock()
    assert (fsm.request_state(abc[1], 3), fsm.pending_state) == (None, None)
    assert trace.take() == ["A.can_leave", "A.leave(False)", "B.enter(3)"]


def test_a_refused_request_is_tried_after_on_update_and_before_guards(trace, stage, abc, unlock):
    A, B, C = abc
    plan = Blueprint(*abc)
    plan.add_transition(A, C, when=trace.guard("c", False))
    plan.add_transition(B, C, when=always)
    fsm = stage.run(plan)
    fsm.request_state(B, 1, far=True)
    assert (fsm.pending_state, trace.take()) == (B, ["A.can_leave"])
    assert stage.update(1) == ["A.update(1, 1)", "A.can_leave", "c?"]
    unlock()
    assert stage.update(1) == [
        "A.update(1, 1)",
        "A.can_leave",
        "A.leave(False)",
        "B.enter(1, far=True)",
    ]
    assert fsm.pending_state is None


def test_a_request_is_tried_after_each_event(trace, waiting, unlock):
    unlock()
    waiting.send("anything")
    assert trace.take() == ["A.can_leave", "A.leave(False)", "B.enter"]


def test_a_state_without_on_update_still_lets_a_request_through(trace, stage):
    A = trace.state("A", "", can_leave=lambda self, fsm: fsm.current_state_time >= 2)
    B = trace.state("B", "on_enter")
    stage.run(A, B).request_state(B)
    assert [stage.update(1), stage.update(1)] == [[], ["B.enter"]]


def test_a_later_request_replaces_the_first(stage, waiting, abc, unlock):
    waiting.request_state(abc[2])
    unlock()
    stage.update(1, 1)
    assert (stack_of(waiting), waiting.previous_state) == ("C", abc[0])


@pytest.mark.parametrize("act", [Fsm.cancel_request, Fsm.stop, Fsm.reset, Fsm.destroy, "change"])
def test_these_clear_a_request_without_asking(trace, waiting, abc, act):
    (go(abc[0]) if act == "change" else act)(waiting)
    assert waiting.pending_state is None
    assert "A.can_leave" not in trace.take()


def test_a_request_waits_under_a_pushed_state(trace, stage, waiting, abc, unlock):
    waiting.push_state(abc[2])
    waiting.replace_state(abc[2])
    trace.take()
    assert stage.update(1) == ["C.update(1, 1)", "A.can_leave"]
    waiting.pop_state()
    assert waiting.pending_state is abc[1]
    waiting.push_state(abc[2])
    trace.take()
    unlock()
    assert stage.update(1) == [
        "C.update(1, 1)",
        "A.can_leave",
        "C.leave(False)",
        "A.leave(False)",
        "B.enter",
    ]


def test_a_request_to_a_stopped_destroyed_or_final_machine_does_nothing(trace, stage, abc):
    fsm = stage.run(trace.state("Dead", STACKED, is_final=True), *abc)
    for step, expected in [(repr, []), (Fsm.stop, ["Dead.leave(True)"]), (Fsm.destroy, [])]:
        step(fsm)
        fsm.request_state(abc[1])
        assert (fsm.pending_state, trace.take()) == (None, expected)
        fsm.cancel_request()


@pytest.mark.parametrize("how", [{}, {"push": True}, {"replace": True}])
@pytest.mark.parametrize("trigger", [{"on": "go"}, {"when": always}, {"after": 0}])
def test_a_refused_transition_is_skipped_for_a_forced_one(stage, abc, trigger, how):
    A, B, C = abc
    plan = Blueprint(*abc)
    plan.add_transition(A, B, **trigger, **how)
    plan.add_transition(A, C, **trigger, force=True)
    fsm = stage.run(plan)
    fsm.send("go")
    stage.update(1)
    assert (stack_of(fsm), fsm.pending_state) == ("C", None)


def test_a_refused_guard_is_never_stale(stage, abc, unlock):
    plan = Blueprint(*abc)
    plan.add_transition(abc[0], abc[1], when=lambda fsm: fsm.current_state_time < 2)
    plan.add_transition(abc[0], abc[1], on="go")
    fsm = stage.run(plan)
    assert not fsm.send("go")
    stage.update(1)
    unlock()
    stage.update(1)
    assert stack_of(fsm) == "A"


def test_a_declared_pop_asks_the_top_state_alone(stage, abc):
    A, B, _ = abc
    plan = Blueprint(*abc)
    plan.add_transition(ANY, POP, on="back")
    fsm = stage.run(plan)
    fsm.push_state(B)
    assert fsm.send("back")
    fsm.change_state(B)
    fsm.push_state(A)
    assert (fsm.send("back"), stack_of(fsm)) == (False, "B A")


@pytest.mark.parametrize(("how", "way"), [({}, "A.leave(False)"), ({"push": True}, "A.pause")])
def test_a_deferred_transition_buffers_its_event(trace, stage, abc, unlock, how, way):
    plan = Blueprint(*abc)
    plan.add_transition(abc[0], abc[1], on="jump", defer=True, pass_event=True, **how)
    fsm = stage.run(plan)
    assert (fsm.send("jump"), fsm.pending_state) == (True, abc[1])
    trace.take()
    unlock()
    assert stage.update(1) == ["A.update(1, 1)", "A.can_leave", way, "B.enter('jump')"]
    assert fsm.pending_state is None


def test_removing_the_requested_state_drops_the_request(stage, waiting, abc, unlock):
    waiting.remove_state(abc[1])
    unlock()
    stage.update(1)
    assert (stack_of(waiting), waiting.pending_state) == ("A", None)


@pytest.fixture
def nested(trace, stage, abc):
    """A machine in Fight(A), and its other state."""
    Fight, Rest = trace.states("Fight Rest", "on_enter on_leave")
    plan = Blueprint(Fight, Rest)
    plan.nest(Fight, Blueprint(*abc))
    plan.add_transition(Fight, Rest, on="rest")
    return stage.run(plan), Rest


def test_a_parent_waits_for_a_locked_child(trace, stage, nested, unlock):
    fsm, Rest = nested
    assert not fsm.send("rest")
    fsm.request_state(Rest)
    stage.update(1)
    assert fsm.pending_state is Rest
    unlock()
    assert stage.update(1) == ["A.can_leave", "A.leave(False)", "Fight.leave(False)", "Rest.enter"]


@pytest.mark.parametrize("clear", ["cancel", "root", "child"])
def test_both_machines_show_and_clear_a_request_for_a_child(nested, abc, clear):
    fsm, Rest = nested
    (child,) = fsm.children
    fsm.request_state(abc[1])
    assert (fsm.pending_state, child.pending_state) == (abc[1], abc[1])
    {"cancel": Fsm.cancel_request, "root": go(Rest), "child": go(abc[2])}[clear](fsm)
    assert (fsm.pending_state, child.pending_state) == (None, None)


def test_a_request_from_a_child_goes_when_that_child_changes(nested, abc):
    fsm, Rest = nested
    (child,) = fsm.children
    child.request_state(Rest)
    assert (fsm.pending_state, child.pending_state) == (Rest, Rest)
    child.change_state(abc[2])
    assert (fsm.pending_state, child.pending_state) == (None, None)


@pytest.mark.parametrize("via", ["request", "pending", "event", "guard"])
@pytest.mark.parametrize("deed", ["destroy", "change", "raise"])
def test_what_can_leave_does_wins_over_the_change_it_was_asked_about(trace, stage, abc, via, deed):
    A, B, C = abc
    plan = Blueprint(*abc)
    plan.add_transition(A, B, on="go")
    plan.add_transition(A, B, when=lambda fsm: via == "guard")
    fsm = stage.run(plan)
    if via == "pending":
        fsm.request_state(B)
    deeds = {"destroy": destroy, "change": lambda fsm: fsm.change_state(C) or True, "raise": fail()}
    trace.once("A.can_leave", deeds[deed])
    asks = {"request": lambda: fsm.request_state(B), "event": lambda: fsm.send("go")}
    ask = asks.get(via, lambda: stage.update(1))
    if deed == "raise":
        with pytest.raises(Boom, match=r"A\.can_leave"):
            ask()
    else:
        ask()
    assert stack_of(fsm) == {"destroy": "", "change": "C", "raise": "A"}[deed]


def test_a_request_from_on_leave_is_refused(trace, stage, abc):
    fsm = stage.run(*abc)
    trace.once("A.leave", lambda fsm: fsm.request_state(abc[2]))
    with refused("on_leave"):
        fsm.change_state(abc[1])
    assert (stack_of(fsm), fsm.pending_state) == ("B", None)


def test_a_transition_is_not_deferred_to_a_state_that_can_leave_removed(trace):
    A, B = trace.state("A", "can_leave on_leave"), trace.state("B", "on_enter")
    fsm = trace.started(A, B)
    fsm.add_transition(A, B, on="jump", defer=True)
    trace.once("A.can_leave", lambda fsm: fsm.remove_state(B))
    trace.always("A.can_leave", lambda fsm: True)
    assert (fsm.send("jump"), fsm.pending_state) == (False, None)
    assert trace.take() == ["A.can_leave"]


def test_a_request_that_nothing_refuses_replaces_one_that_waits_in_another_region(trace):
    Top, Left, Stand, Walk = trace.states("Top Left Stand Walk", "on_enter")
    plan = Blueprint(Top)
    plan.nest(Top, Blueprint(trace.state("Held", "can_leave"), Left), Blueprint(Stand, Walk))
    fsm = trace.run(plan)
    fsm.request_state(Left)
    fsm.request_state(Walk)

    assert (trace.take(), fsm.pending_state) == (["Held.can_leave", "Walk.enter"], None)


@pytest.mark.parametrize(
    ("kind", "asked"), [("plain", 1), ("locked", 2), ("scripted", 2), ("scaled", 2)]
)
def test_a_new_state_is_asked_as_often_in_its_first_frame_as_in_0_1_0(trace, kind, asked):
    async def on_run(self, fsm):
        await fsm.wait(1)

    members = {"locked": {"can_leave": lambda self, fsm: True}, "scripted": {"on_run": on_run}}
    A = trace.state("A", "on_update", **members.get(kind, {}))
    B, C = trace.states("B C", "can_leave")
    fsm = trace.started(A, B, C)
    if kind == "scaled":
        fsm.time_scale = 2
    trace.once("A.update", lambda fsm: (fsm.change_state(B), fsm.request_state(C)))
    fsm.update(0)

    assert trace.take() == ["A.update(0, 0)", *["B.can_leave"] * asked]
