"""A transition's `action=`."""

import copy
import json
import pickle
import threading
from dataclasses import dataclass, field

import pytest

from gameframework import ANY, POP, Blueprint, Fsm, FsmState, GameFrameworkError, Timer
from gameframework.saving import Codec, SnapshotError, restore, snapshot
from tests.support import STACKED, VISIT, Boom, always, destroy, fail, go, never, refused, send


def act(trace, reaction=None):
    def action(fsm, *event):
        trace.add(" ".join(["action", *map(repr, event)]))
        if reaction:
            reaction(fsm)

    return action


def two_states(trace, hooks=VISIT, **options):
    A, B = trace.states("A B", hooks)
    plan = Blueprint(A, B)
    plan.add_transition(A, B, **options)
    return plan, A, B


def test_it_runs_after_the_leave_hooks_and_observers_and_before_on_enter(trace, stage):
    plan, _, _ = two_states(trace, when=trace.guard("guard", True), action=act(trace))
    fsm = stage.run(plan)
    fsm.call_on_leave(lambda: trace.add("callback"))
    fsm.observe(lambda change: trace.add("observer"))

    assert stage.update(1) == [
        "A.update(1, 1)", "guard?", "A.leave(False)", "callback", "observer", "action", "B.enter",
    ]  # fmt: skip


def test_it_gets_the_event_each_time(trace):
    plan, A, _ = two_states(trace, "", on=int, action=act(trace))
    fsm = trace.run(plan)
    for event in 1, 2:
        fsm.send(event)
        fsm.change_state(A)

    assert trace.take() == ["action 1", "action 2"]


def test_it_runs_once_for_a_deep_target_and_gets_the_machine_of_its_source(trace):
    A, B, Inner, Left, Right = trace.states("A B Inner Left Right", VISIT)
    child = Blueprint(Inner)
    child.add_transition(Inner, Right, on=1, action=lambda fsm, _: trace.add(fsm.full_name))
    plan = Blueprint(A, B)
    plan.nest(A, child)
    plan.nest(B, Blueprint(Left), Blueprint(Right))
    trace.run(plan).send(1)

    assert trace.take() == [
        "Inner.leave(False)", "A.leave(False)", "Hero/A", "B.enter", "Left.enter", "Right.enter",
    ]  # fmt: skip


def test_a_push_and_a_pop_run_theirs(trace):
    plan, _, B = two_states(trace, STACKED, on=1, push=True, action=act(trace))
    plan.add_transition(B, POP, on=2, action=act(trace))
    fsm = trace.run(plan)
    fsm.send(1)
    fsm.send(2)

    assert trace.take() == [
        "A.pause", "action 1", "B.enter", "B.leave(False)", "action 2", "A.resume",
    ]  # fmt: skip


def test_it_does_not_run_for_a_push_that_on_pause_overrides(trace):
    plan, A, _ = two_states(trace, STACKED, on=1, push=True, action=act(trace))
    trace.once("A.pause", go(A))
    trace.run(plan).send(1)

    assert trace.take() == ["A.pause", "A.leave(False)", "A.enter"]


@pytest.mark.parametrize(("hook", "reaction"), [("A.can_leave", never), ("A.leave", destroy)])
def test_it_does_not_run_if_the_change_does_not_happen(trace, hook, reaction):
    plan, _, _ = two_states(trace, "can_leave on_leave", on=1, action=act(trace))
    trace.always("A.can_leave", always)
    trace.once(hook, reaction)
    trace.run(plan).send(1)

    assert trace.take() == ["A.can_leave", *["A.leave(False)"] * (reaction is destroy)]


def test_a_polled_any_whose_target_is_current_runs_no_action(trace, stage):
    A, B = trace.states("A B", "")
    plan = Blueprint(A, B)
    plan.add_transition(ANY, B, action=act(trace))
    stage.run(plan)

    assert stage.update(1, 1, 1) == ["action"]


@pytest.mark.parametrize("call", ["change_state", "push_state", "request_state", "ensure_state"])
def test_it_may_not_change_state(trace, call):
    C = trace.state("C", "")
    plan, _, _ = two_states(trace, on=1, action=act(trace, lambda fsm: getattr(fsm, call)(C)))
    fsm = trace.run(plan.extend(C))

    with refused("cannot change state", "an action", "Do it in on_enter"):
        fsm.send(1)
    assert trace.take() == ["A.leave(False)", "action 1", "B.enter"]


def test_if_it_raises_the_change_completes_and_a_note_names_it(trace):
    fsm = trace.run(two_states(trace, on=1, action=act(trace, fail()))[0])

    with pytest.raises(Boom) as caught:
        fsm.send(1)
    assert trace.take() == ["A.leave(False)", "action 1", "B.enter"]
    assert caught.value.__notes__ == [
        "Raised in the action of the transition A -> B of Fsm 'Hero'."
    ]


def test_it_may_destroy_the_machine(trace):
    fsm = trace.run(two_states(trace, on=1, action=act(trace, destroy))[0])
    fsm.send(1)

    assert (trace.take(), fsm.is_destroyed) == (["A.leave(False)", "action 1"], True)


def test_an_event_that_it_sends_goes_to_the_target(trace):
    plan, _, _ = two_states(trace, "on_enter on_event", action=act(trace, send(2)))
    trace.run(plan).update(1)

    assert trace.take() == ["action", "B.enter", "B.event(2)"]


def test_a_sleeping_machine_runs_it_on_time(trace, stage):
    stage.run(two_states(trace, "on_enter", after=10, action=act(trace))[0])

    assert (stage.update(*[0.125] * 79), stage.update(0.125)) == ([], ["action", "B.enter"])


async def unrun(fsm): ...


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"action": 3}, "the action is 3, not a function"),
        ({"action": lambda fsm, event: None}, "`lambda fsm: ...`"),
        ({"action": lambda fsm: None, "on": 1}, "`lambda fsm, event: ...`"),
        ({"action": unrun}, "is async"),
    ],
)
def test_a_wrong_one_is_refused_where_it_is_declared(trace, options, words):
    with refused("A -> B", words):
        two_states(trace, **options)


# Deferred transitions. These classes have names, so that pickle can find them.


@dataclass
class Fighter:
    is_busy: bool = True
    log: list = field(default_factory=list)


@dataclass
class Strike:
    power: object


class Busy(FsmState):
    def can_leave(self, fsm):
        return not fsm.owner.is_busy


class Swing(FsmState): ...


class Dodge(FsmState): ...


class Fight(FsmState): ...


def pay(fsm, strike):
    fsm.owner.log.append((fsm.full_name, strike))


REST = Timer("rest", 5.0)
MOVES = Blueprint(Busy, Swing, Dodge)
MOVES.add_transition(Busy, Swing, on="feint", defer=True)
MOVES.add_transition(Busy, Swing, on=Strike, defer=True, action=pay, cooldown=REST)
FIGHTER = Blueprint(Fight)
FIGHTER.nest(Fight, MOVES)
CODEC = Codec().register(Strike)


def through_snapshot(fsm):
    twin = Fsm(Fighter(), FIGHTER)
    restore(twin, json.loads(json.dumps(snapshot(fsm, codec=CODEC))), codec=CODEC)
    return twin


def through_pickle(fsm):
    return pickle.loads(pickle.dumps(fsm))


def waiting_for(event, plan=FIGHTER):
    fsm = Fsm(Fighter(), plan)
    fsm.start()
    fsm.send(event)
    fsm.update(1)
    return fsm


@pytest.mark.parametrize("move", [lambda fsm: fsm, through_snapshot, through_pickle, copy.deepcopy])
def test_a_deferred_transition_runs_it_on_firing_with_its_event_and_cause(move):
    fsm = move(waiting_for(Strike(3)))
    assert (fsm.owner.log, fsm.timers.is_running(REST)) == ([], False)
    fsm.observe(lambda change: fsm.owner.log.append((change.cause.kind, change.cause.event)))
    fsm.owner.is_busy = False
    fsm.update(1)

    assert fsm.owner.log == [("event", Strike(3)), ("Fighter/Fight", Strike(3))]
    assert (fsm.is_in(Swing), fsm.timers.remaining(REST)) == (True, 5.0)


@pytest.mark.parametrize(
    "interrupt",
    [
        lambda fsm: fsm.children[0].cancel_request(),
        lambda fsm: fsm.request_state(Dodge),
        lambda fsm: fsm.send("feint"),
        lambda fsm: fsm.timers.start(REST),
    ],
)
def test_a_deferred_transition_that_never_fires_never_runs_it(interrupt):
    fsm = waiting_for(Strike(3))
    interrupt(fsm)
    fsm.owner.is_busy = False
    fsm.update(1)

    assert (fsm.owner.log, fsm.children[0].pending_state) == ([], None)


def test_a_snapshot_that_cannot_hold_the_actions_event_is_refused():
    with refused("the event of the pending request", "Strike", error=SnapshotError):
        snapshot(waiting_for(Strike(3)))


PLAIN = Blueprint(Busy, Swing)
PLAIN.add_transition(Busy, Swing, on=Strike, defer=True)


@pytest.mark.parametrize("move", [through_pickle, copy.deepcopy])
def test_with_no_action_an_event_that_cannot_be_copied_is_left_out(move):
    fsm = move(waiting_for(Strike(threading.Lock()), PLAIN))
    fsm.owner.is_busy = False
    fsm.update(1)

    assert fsm.is_in(Swing)


def test_a_transition_with_no_target_points_to_on_event():
    with pytest.raises(GameFrameworkError, match="stay in the state, use on_event"):
        Blueprint(FsmState).add_transition(ANY, None, on="hit", action=print)


def test_it_cannot_register_a_callback_for_leaving(trace, abc):
    A, B, _ = abc
    plan = Blueprint(A, B)
    plan.add_transition(A, B, action=lambda fsm: fsm.call_on_leave(print))
    with refused("no state to leave"):
        trace.run(plan).update(1)

    assert trace.take() == ["A.update(1, 1)", "A.leave(False)", "B.enter"]
