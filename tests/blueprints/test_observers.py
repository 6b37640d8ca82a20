import pytest

from gameframework import Blueprint, Fsm
from tests.support import Boom, Hero, fail, go, refused


def watch(trace):
    def observer(change):
        source, target = (getattr(cls, "__name__", "") for cls in (change.source, change.target))
        trace.add(f"{source}>{target}")

    return observer


def test_an_observer_runs_between_leave_and_enter_until_cancelled(trace, abc):
    A, B, _ = abc
    fsm = Fsm(Hero(), A(), B())
    cancel = fsm.observe(watch(trace))
    fsm.start()
    fsm.change_state(B)
    fsm.stop()
    cancel()
    cancel()
    fsm.start()
    assert trace.take() == [
        ">A",
        "A.enter",
        "A.leave(False)",
        "A>B",
        "B.enter",
        "B.leave(True)",
        "B>",
        "A.enter",
    ]


def test_a_change_carries_its_machine_and_its_cause(trace):
    A, B, C = trace.states("A B C")
    plan = Blueprint(A, B, C)
    plan.add_transition(A, B, on="jump")
    plan.add_transition(B, C, after=1)
    plan.add_transition(C, A, when=lambda fsm: True)
    fsm, changes = trace.run(plan), []
    fsm.observe(changes.append)
    trace.once("A.enter", go(B))
    fsm.send("jump")
    fsm.update(1)
    fsm.update(1)
    assert [(c.fsm, c.cause.kind, c.cause.event) for c in changes] == [
        (fsm, "event", "jump"),
        (fsm, "timer", None),
        (fsm, "guard", None),
        (fsm, "call", None),
    ]
    assert "jump" in str(changes[0].cause)


def test_a_manager_observes_old_new_and_adopted_machines(trace, manager):
    A, B, C = trace.states("A B C", "")
    old = manager.spawn(Hero(), A())
    cancel = manager.observe(watch(trace))
    old.change_state(A)
    manager.spawn(Hero(), B()).destroy()
    manager.adopt(Fsm(Hero(), C())).start()
    cancel()
    old.change_state(A)
    assert trace.take() == ["A>A", ">B", "B>", ">C"]


def test_children_are_observed_as_they_start_change_and_stop(trace):
    A, B, X, Y = trace.states("A B X Y", "")
    plan = Blueprint(A, B)
    plan.nest(B, Blueprint(X, Y))
    fsm = trace.run(plan)
    fsm.observe(watch(trace))
    for target in (B, Y, A):
        fsm.change_state(target)
    assert trace.take() == ["A>B", ">X", "X>Y", "Y>", "B>A"]


def test_an_observer_that_cancels_itself_does_not_hide_the_next(trace):
    A = trace.state("A", "")
    fsm = trace.started(A)
    cancel = fsm.observe(lambda change: cancel())
    fsm.observe(watch(trace))
    fsm.change_state(A)
    assert trace.take() == ["A>A"]


def test_a_change_from_an_observer_is_refused_and_the_first_completes(trace, abc):
    _, B, C = abc
    fsm = trace.started(*abc)
    fsm.observe(lambda change: fsm.change_state(C))
    with refused("observer"):
        fsm.change_state(B)
    assert trace.take() == ["A.leave(False)", "B.enter"]


def test_an_observer_that_raises_stops_neither_the_change_nor_the_others(trace, abc):
    fsm = trace.started(*abc)
    fsm.observe(fail())
    fsm.observe(watch(trace))
    with pytest.raises(Boom):
        fsm.change_state(abc[1])
    assert trace.take() == ["A.leave(False)", "A>B", "B.enter"]


def test_an_observer_that_destroys_the_machine_keeps_the_target_out(trace):
    A, B = trace.states("A B")
    fsm = trace.started(A, B)
    fsm.observe(lambda change: fsm.destroy())
    fsm.change_state(B)
    assert trace.take() == ["A.leave(False)", "A.destroy", "B.destroy"]


def test_an_observer_must_be_callable(trace, abc, manager):
    for subject in (trace.started(*abc), manager):
        with refused("observe"):
            subject.observe(None)


@pytest.mark.parametrize("way", ["change_state", "push_state"])
def test_an_observer_has_no_visit_to_give_a_callback_to(trace, abc, way):
    fsm = trace.started(*abc)
    cancel = fsm.observe(lambda change: fsm.call_on_leave(lambda: trace.add("stray")))
    with refused("no state to leave"):
        getattr(fsm, way)(abc[1])
    cancel()
    trace.take()
    fsm.call_on_leave(lambda: trace.add("callback"))
    fsm.replace_state(abc[2])
    assert trace.take() == ["B.leave(False)", "callback", "C.enter"]


def test_an_observer_may_be_falsy(trace, abc):
    class Log(list):
        def __call__(self, change):
            self.append(change.target)

    fsm = trace.started(*abc)
    fsm.observe(log := Log())
    fsm.change_state(abc[1])
    assert log == [abc[1]]
