from functools import partial

import pytest

from gameframework import ANY, DONE, Blueprint, Fsm, FsmState, Timer
from tests.support import Hero, refused


class Idle(FsmState): ...


class Walk(FsmState): ...


class Stranger(FsmState): ...


class Stroll(Walk): ...


class Calm(FsmState):
    def on_enter(self, fsm): ...


class Chase(FsmState):
    def on_enter(self, fsm, target): ...


class Run(FsmState):
    def __init__(self, speed):
        self.speed = speed


async def async_guard(fsm):
    return False


def use(declare):
    plan = Blueprint(Idle, Walk, Calm, Chase)
    declare(plan)
    return Fsm(Hero(), plan)


def test_each_machine_gets_its_own_instances(manager):
    plan = Blueprint(Idle, partial(Run, speed=3))
    machines = [Fsm(Hero(), plan), manager.spawn(Hero(), plan), manager.create_fsm(Hero(), plan)]
    assert len({id(fsm.get_state(Run)) for fsm in machines}) == 3
    assert [fsm.get_state(Run).speed for fsm in machines] == [3, 3, 3]
    assert [fsm.current_state_name for fsm in machines] == [None, "Idle", None]


def test_a_subclass_stands_in_as_source_and_target(trace):
    plan = Blueprint(Idle, Stroll)
    plan.add_transition(Idle, Walk)
    plan.add_transition(Walk, Idle)
    fsm = trace.run(plan)
    assert [fsm.update(1) or fsm.current_state_name for _ in range(2)] == ["Stroll", "Idle"]


def test_a_source_named_twice_runs_its_guard_once(trace):
    plan = Blueprint(Stroll, Idle)
    plan.add_transition((Walk, Stroll), Idle, when=trace.guard("g", False))
    trace.run(plan).update(1)
    assert trace.take() == ["g?"]


@pytest.mark.parametrize(
    ("states", "word"),
    [
        ((), "state"),
        ((Idle(),), "Idle"),
        ((Idle, Idle), "Idle"),
        ((Hero,), "Hero"),
        (("Idle",), "Idle"),
        (([Idle, Walk],), "Idle"),
        ((Run,), "Run"),
        ((partial(Run, pace=1),), "Run"),
        ((partial(Hero),), "Hero"),
    ],
)
def test_wrong_states_are_refused_by_name(states, word):
    with refused(word):
        Fsm(Hero(), Blueprint(*states))


WRONG_TRANSITIONS = {
    "unknown source": (Stranger, Idle, {}, "Stranger"),
    "unknown source among several": ((Idle, Stranger), Walk, {}, "Stranger"),
    "unknown target": (Idle, Stranger, {}, "Stranger"),
    "no source": ((), Idle, {}, "source"),
    "instance as source": (Idle(), Walk, {}, "Idle"),
    "instance as target": (Idle, Walk(), {}, "Walk"),
    "name as target": (Idle, "Walk", {}, "Walk"),
    "any as target": (Idle, ANY, {}, "ANY"),
    "negative after": (Idle, Walk, {"after": -1}, "after"),
    "nan after": (Idle, Walk, {"after": float("nan")}, "after"),
    "text after": (Idle, Walk, {"after": "2"}, "after"),
    "after without fsm": (Idle, Walk, {"after": lambda: 1}, "after"),
    "text priority": (Idle, Walk, {"priority": "high"}, "priority"),
    "called guard": (Idle, Walk, {"when": False}, "when"),
    "async guard": (Idle, Walk, {"when": async_guard}, "async"),
    "guard without fsm": (Idle, Walk, {"when": lambda: True}, "fsm"),
    "polled guard with event": (Idle, Walk, {"when": lambda fsm, event: True}, "fsm"),
    "event guard without event": (Idle, Walk, {"on": 1, "when": lambda fsm: True}, "event"),
    "no event to pass": (Idle, Chase, {"pass_event": True}, "pass_event"),
    "done has no event": (Idle, Chase, {"on": DONE, "pass_event": True}, "pass_event"),
    "done is not deferred": (Idle, Walk, {"on": DONE, "defer": True}, "Drop defer"),
    "class as guard": (Idle, Walk, {"when": Run}, "not the class Run. Give an event's class as"),
    "done as guard": (Idle, Walk, {"when": DONE}, "To wait for DONE, give it as on="),
    "timer as guard": (Idle, Walk, {"when": Timer("fuse", 1)}, "timer fuse, give it as on="),
    "timer as after": (Idle, Walk, {"after": Timer("fuse", 1)}, "Write after=timer.seconds"),
    "done without children": (Idle, Walk, {"on": DONE}, "DONE"),
    "polled target needs arguments": (Idle, Chase, {}, "Chase"),
    "event target needs arguments": (Idle, Chase, {"on": 1}, "pass_event"),
    "target takes no event": (Idle, Calm, {"on": 1, "pass_event": True}, "Calm"),
    "target has no on_enter": (Idle, Walk, {"on": 1, "pass_event": True}, "Walk"),
}


@pytest.mark.parametrize("case", WRONG_TRANSITIONS)
def test_a_wrong_transition_is_refused_by_name(case):
    source, target, options, word = WRONG_TRANSITIONS[case]
    with refused(word):
        use(lambda plan: plan.add_transition(source, target, **options))


@pytest.mark.parametrize("case", WRONG_TRANSITIONS)
def test_a_wrong_transition_leaves_a_running_machine_as_it_was(trace, case):
    source, target, options, word = WRONG_TRANSITIONS[case]
    fsm = trace.started(Idle, Walk, Calm, Chase)
    with refused(word):
        fsm.add_transition(source, target, **options)
    fsm.add_transition(Idle, Calm, after=2)
    assert fsm.send(1) is False
    assert [fsm.update(1) or fsm.current_state_name for _ in range(2)] == ["Idle", "Calm"]


WRONG_NESTS = {
    "unknown parent": (lambda plan: plan.nest(Stranger, Blueprint(Calm)), "Stranger"),
    "no child": (lambda plan: plan.nest(Idle), "Idle"),
    "class as child": (lambda plan: plan.nest(Idle, Stranger), "Blueprint"),
    "itself": (lambda plan: plan.nest(Idle, plan), "itself"),
    "default needs arguments": (lambda plan: plan.nest(Idle, Blueprint(Chase)), "Chase"),
}


@pytest.mark.parametrize("case", WRONG_NESTS)
def test_a_wrong_nest_is_refused_by_name(case):
    declare, word = WRONG_NESTS[case]
    with refused(word):
        use(declare)


def test_a_blueprint_inside_its_own_child_is_refused():
    def declare(plan):
        child = Blueprint(Stranger)
        plan.nest(Idle, child)
        child.nest(Stranger, plan)

    with refused("itself"):
        use(declare)


def test_first_use_freezes_a_blueprint_and_its_children():
    plan, child = Blueprint(Idle, Walk), Blueprint(Calm)
    plan.nest(Idle, child)
    Fsm(Hero(), plan)
    with refused("frozen"):
        plan.add_transition(Idle, Walk)
    with refused("frozen"):
        plan.nest(Walk, Blueprint(Stranger))
    with refused("frozen"):
        child.add_transition(Calm, Calm)


def test_a_failed_first_use_registers_nothing_and_can_be_fixed(manager):
    plan = Blueprint(Idle, Walk)
    plan.add_transition(Idle, Stranger)
    with refused("Stranger"):
        manager.spawn(Hero(), plan)
    assert manager.count == 0
    plan.nest(Walk, Blueprint(Calm, Stranger))
    fsm = manager.spawn(Hero(), plan)
    manager.update(1)
    assert fsm.is_in(Stranger)
