import pytest

from gameframework import ANY, Blueprint, Fsm, FsmManager
from tests.support import VISIT, Boom, Hero, always, destroy, fail, go, refused

TICK = "A.update(1, 1)"


@pytest.fixture(params=["alone", "managed"])
def launch(request, trace):
    """Starts a machine, and returns it with the function that runs one frame."""

    def start(blueprint):
        if request.param == "alone":
            fsm = trace.run(blueprint)
            return fsm, fsm.update
        manager = FsmManager()
        fsm = manager.spawn(Hero(), blueprint)
        trace.take()
        return fsm, manager.update

    return start


def test_guards_run_by_priority_then_any_then_declaration_once_each(trace, abc, launch):
    A, B, C = abc
    plan = Blueprint(*abc)
    plan.add_transition(ANY, B, when=trace.guard("low", False), priority=-1)
    plan.add_transition((A, B), C, when=trace.guard("first", False))
    plan.add_transition(A, B, when=trace.guard("second", False))
    plan.add_transition(ANY, C, when=trace.guard("any", False))
    plan.add_transition(A, C, when=trace.guard("high", False), priority=1)
    plan.add_transition(B, C, when=trace.guard("other", True))
    _, update = launch(plan)
    update(1.0)
    assert trace.take() == [TICK, "high?", "any?", "first?", "second?", "low?"]


def test_the_first_that_passes_wins_and_one_fires_per_frame(trace, abc, launch):
    A, B, C = abc
    plan = Blueprint(*abc)
    plan.add_transition(A, B, when=trace.guard("ab", [1]))
    plan.add_transition((A, B), C, when=trace.guard("c", True))
    _, update = launch(plan)
    update(1.0)
    assert trace.take() == [TICK, "ab?", "A.leave(False)", "B.enter"]
    update(1.0)
    assert trace.take() == ["B.update(1, 1)", "c?", "B.leave(False)", "C.enter"]


def test_a_state_without_hooks_takes_an_unconditional_transition(trace, launch):
    A, B = trace.states("A B", "")
    plan = Blueprint(A, B)
    plan.add_transition(A, B)
    fsm, update = launch(plan)
    assert fsm.is_in(A)
    update(0)
    assert (fsm.current_state_name, fsm.previous_state) == ("B", A)


@pytest.mark.parametrize("target", [0, 2], ids=["itself", "another"])
def test_nothing_is_polled_once_on_update_changed_state(trace, abc, launch, target):
    plan = Blueprint(*abc)
    plan.add_transition(ANY, abc[1], when=trace.guard("any", True))
    _, update = launch(plan)
    trace.once("A.update", go(abc[target]))
    update(1.0)
    assert trace.take() == [TICK, "A.leave(False)", f"{abc[target].__name__}.enter"]


def test_nothing_is_polled_once_on_update_destroyed_the_machine(trace, abc, launch):
    plan = Blueprint(*abc)
    plan.add_transition(ANY, abc[1], when=trace.guard("any", True))
    _, update = launch(plan)
    trace.once("A.update", destroy)
    update(1.0)
    assert trace.take() == [TICK, "A.leave(True)"]


@pytest.mark.parametrize("answer", [True, False])
@pytest.mark.parametrize("deed", ["change", "reenter", "destroy", "stop"])
def test_a_guard_that_ends_the_visit_ends_the_polling(trace, abc, launch, deed, answer):
    A, B, C = abc
    act, expected = {
        "change": (go(C), ["A.leave(False)", "C.enter"]),
        "reenter": (go(A), ["A.leave(False)", "A.enter"]),
        "destroy": (destroy, ["A.leave(True)"]),
        "stop": (Fsm.stop, ["A.leave(True)"]),
    }[deed]
    plan = Blueprint(*abc)
    plan.add_transition(A, B, when=lambda fsm: (act(fsm), answer)[1])
    plan.add_transition(A, B, when=trace.guard("later", True))
    _, update = launch(plan)
    update(1.0)
    assert trace.take() == [TICK, *expected]


def test_an_error_in_a_guard_names_the_state_and_the_next_frame_works(trace, abc, launch):
    A, B, _ = abc
    guards = [always, fail()]
    plan = Blueprint(*abc)
    plan.add_transition(A, B, when=lambda fsm: guards.pop()(fsm))
    _, update = launch(plan)
    with pytest.raises(Boom, match=r"\bA\b"):
        update(1.0)
    update(1.0)
    assert trace.take() == [TICK, TICK, "A.leave(False)", "B.enter"]


@pytest.mark.parametrize("hook", ["A.leave", "B.enter"])
def test_a_transition_completes_when_a_hook_raises(trace, abc, launch, hook):
    A, B, _ = abc
    plan = Blueprint(*abc)
    plan.add_transition(A, B)
    _, update = launch(plan)
    trace.once(hook, fail())
    with pytest.raises(Boom):
        update(1.0)
    update(1.0)
    assert trace.take() == [TICK, "A.leave(False)", "B.enter", "B.update(1, 1)"]


def test_any_to_the_current_state_keeps_it_but_a_named_loop_reenters(trace, abc, launch):
    A, B, _ = abc
    answers = [False, True]
    plan = Blueprint(*abc)
    plan.add_transition(ANY, A, when=lambda fsm: answers.pop())
    plan.add_transition(A, A)
    plan.add_transition(A, B)
    _, update = launch(plan)
    update(1.0)
    update(1.0)
    assert trace.take() == [TICK, TICK, "A.leave(False)", "A.enter"]


def test_a_final_state_leaves_only_by_an_explicit_change(trace, abc, launch):
    A = abc[0]
    Dead = trace.state("Dead", VISIT, is_final=True)
    plan = Blueprint(Dead, A)
    plan.add_transition(ANY, A, when=trace.guard("any", True))
    plan.add_transition(Dead, A, after=0)
    plan.add_transition(ANY, A, on="revive")
    fsm, update = launch(plan)
    update(1.0)
    assert fsm.send("revive") is False
    fsm.change_state(A)
    assert trace.take() == ["Dead.update(1, 1)", "Dead.leave(False)", "A.enter"]


@pytest.mark.parametrize(
    ("after", "dt", "frames"), [(0.5, 1 / 60, 30), (1, 0.1, 10), (0, 0, 1), (60, 1 / 60, 3600)]
)
def test_a_timer_fires_on_the_frame_that_arithmetic_says(trace, launch, after, dt, frames):
    A, B = trace.states("A B", "")
    plan = Blueprint(A, B)
    plan.add_transition(A, B, after=after)
    fsm, update = launch(plan)
    for _ in range(frames - 1):
        update(dt)
    assert fsm.is_in(A)
    update(dt)
    assert fsm.is_in(B)


def test_a_timer_and_a_guard_must_both_hold(abc, launch):
    A, B, _ = abc
    plan = Blueprint(*abc)
    plan.add_transition(A, B, after=2, when=lambda fsm: fsm.current_state_time != 2)
    fsm, update = launch(plan)
    assert [update(1.0) or fsm.current_state_name for _ in range(3)] == ["A", "A", "B"]


@pytest.mark.parametrize("again", [go, lambda _: Fsm.reset], ids=["reenter", "reset"])
def test_a_sampled_delay_lasts_for_one_visit(abc, launch, again):
    A, B, _ = abc
    delays = [2, 3, 99]
    plan = Blueprint(*abc)
    plan.add_transition(A, B, after=lambda fsm: delays.pop(0))
    fsm, update = launch(plan)
    update(1.0)
    again(A)(fsm)
    assert [update(1.0) or fsm.current_state_name for _ in range(3)] == ["A", "A", "B"]
    assert delays == [99]


def test_each_machine_samples_its_own_delay(abc, manager):
    A, B, _ = abc
    plan = Blueprint(*abc)
    plan.add_transition(A, B, after=lambda fsm: fsm.owner)
    machines = [manager.spawn(delay, plan) for delay in (3, 1, 2)]
    manager.update(1.0)
    manager.update(1.0)
    assert [fsm.current_state_name for fsm in machines] == ["A", "B", "B"]


@pytest.mark.parametrize("delay", [-1, float("nan"), None, "2"])
def test_a_sampled_delay_that_is_no_time_is_refused(abc, launch, delay):
    A, B, _ = abc
    plan = Blueprint(*abc)
    plan.add_transition(A, B, after=lambda fsm: delay)
    fsm, update = launch(plan)
    with refused("after"):
        update(1.0)
    assert fsm.is_in(A)


def test_a_delay_function_that_destroys_the_machine_fires_nothing(trace, abc, launch):
    A, B, _ = abc
    plan = Blueprint(*abc)
    plan.add_transition(A, B, after=lambda fsm: fsm.destroy() or 0, when=trace.guard("g", True))
    _, update = launch(plan)
    update(1.0)
    assert trace.take() == [TICK, "A.leave(True)"]
