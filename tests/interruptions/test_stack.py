import pytest

from gameframework import ANY, POP, Blueprint, Fsm, FsmDestroyedError, TransitionLoopError
from tests.support import (
    STACKED,
    Boom,
    Hero,
    always,
    destroy,
    fail,
    go,
    push,
    refused,
    send,
    stack_of,
)


@pytest.fixture
def covered(trace, stage, abc):
    """A machine in which B covers A."""
    fsm = stage.run(*abc)
    fsm.push_state(abc[1])
    trace.take()
    return fsm


def test_a_push_pauses_and_a_pop_resumes_with_the_time_where_it_was(trace, stage, abc):
    A, B, _ = abc
    fsm = stage.run(*abc)
    stage.update(0.5)
    fsm.push_state(B, 1, hard=True)
    assert fsm.stack == (fsm.get_state(A), fsm.get_state(B))
    assert (fsm.current_state_time, fsm.is_in(A), fsm.previous_state) == (0, False, A)
    assert stage.update(2) == ["A.pause", "B.enter(1, hard=True)", "B.update(2, 2)"]
    fsm.pop_state()
    assert (fsm.current_state_time, stack_of(fsm), fsm.previous_state) == (0.5, "A", B)
    assert stage.update(1) == ["B.leave(False)", "A.resume", "A.update(1, 1)"]


@pytest.mark.parametrize(
    ("act", "expected", "left"),
    [
        (lambda f, s: f.change_state(s[2]), "B.leave(False) A.leave(False) C.enter", "C"),
        (lambda f, s: f.change_state(s[0]), "B.leave(False) A.leave(False) A.enter", "A"),
        (lambda f, s: f.change_state(s[1]), "B.leave(False) A.leave(False) B.enter", "B"),
        (lambda f, s: f.request_state(s[2]), "B.leave(False) A.leave(False) C.enter", "C"),
        (lambda f, s: f.replace_state(s[2], 7), "B.leave(False) C.enter(7)", "A C"),
        (lambda f, s: f.replace_state(s[1]), "B.leave(False) B.enter", "A B"),
        (lambda f, s: f.push_state(s[1]), "B.leave(False) B.enter", "A B"),
        (lambda f, s: f.push_state(s[2]), "B.pause C.enter", "A B C"),
        (lambda f, s: f.stop(), "B.leave(True) A.leave(True)", ""),
        (lambda f, s: f.destroy(), "B.leave(True) A.leave(True)", ""),
        (lambda f, s: f.reset(), "B.leave(True) A.leave(True) A.enter", "A"),
    ],
)
def test_each_call_leaves_its_share_of_the_stack(trace, covered, abc, act, expected, left):
    act(covered, abc)
    assert (trace.take(), stack_of(covered)) == (expected.split(), left)


def test_replacing_the_only_state_is_a_change(trace, stage, abc):
    fsm = stage.run(*abc)
    fsm.replace_state(abc[1])
    assert (trace.take(), stack_of(fsm)) == (["A.leave(False)", "B.enter"], "B")


def test_covered_states_are_listed_only_when_asked_for(covered):
    assert tuple(covered.active_states(covered=True)) == covered.stack
    assert tuple(covered.active_states()) == covered.stack[1:]


def test_leave_callbacks_wait_for_the_end_of_their_own_visit(trace, stage, abc):
    fsm = stage.run(*abc)
    fsm.call_on_leave(lambda: trace.add("a"))
    fsm.push_state(abc[1])
    fsm.call_on_leave(lambda: trace.add("b"))
    fsm.pop_state()
    fsm.push_state(abc[1])
    assert trace.take() == [
        "A.pause",
        "B.enter",
        "B.leave(False)",
        "b",
        "A.resume",
        "A.pause",
        "B.enter",
    ]
    fsm.stop()
    assert trace.take() == ["B.leave(True)", "A.leave(True)", "a"]


def test_a_state_pushed_or_resumed_in_a_frame_updates_in_the_next(trace, stage, abc):
    stage.run(*abc)
    trace.once("A.update", push(abc[1]))
    trace.once("B.update", Fsm.pop_state)
    assert stage.update(1) == ["A.update(1, 1)", "A.pause", "B.enter"]
    assert stage.update(1) == ["B.update(1, 1)", "B.leave(False)", "A.resume"]


def test_a_push_and_pop_within_on_update_count_as_a_change(trace, stage, abc):
    A, B, C = abc
    plan = Blueprint(*abc)
    plan.add_transition(A, C, when=always)
    stage.run(plan)
    trace.once("A.update", push(B))
    trace.once("B.enter", Fsm.pop_state)
    assert stage.update(1) == ["A.update(1, 1)", "A.pause", "B.enter", "B.leave(False)", "A.resume"]


def test_observers_see_pushes_swaps_and_pops(trace, stage, abc):
    fsm = stage.run(*abc)
    fsm.observe(lambda change: trace.add(f"{change.source.__name__}>{change.target.__name__}"))
    fsm.push_state(abc[1])
    fsm.replace_state(abc[2])
    fsm.pop_state()
    assert trace.take() == [
        *["A.pause", "A>B", "B.enter", "B.leave(False)", "B>C", "C.enter"],
        *["C.leave(False)", "C>A", "A.resume"],
    ]


def test_a_covered_timer_stands_still_and_is_sampled_once(trace, stage, abc):
    A, B, C = abc
    plan = Blueprint(*abc)
    plan.add_transition(A, C, after=trace.guard("a", 2))
    plan.add_transition(A, B, on="hit", push=True)
    plan.add_transition(B, POP, after=5)
    fsm = stage.make(plan)
    fsm.start()
    assert stage.update(1).count("a?") == 1
    assert fsm.send("hit")
    assert stage.update(5, 0.5, 0.5) == [
        *["A.pause", "B.enter", "B.update(5, 5)", "B.leave(False)", "A.resume"],
        *["A.update(0.5, 0.5)", "A.update(0.5, 0.5)", "A.leave(False)", "C.enter"],
    ]


def test_declared_swaps_keep_the_stack_and_ordinary_transitions_leave_it(trace, stage, abc):
    A, B, C = abc
    plan = Blueprint(*abc)
    plan.add_transition(A, B, on=1, push=True, pass_event=True)
    plan.add_transition(B, C, on=2, replace=True)
    plan.add_transition(C, B, on=3)
    fsm = trace.run(plan)
    assert [(fsm.send(n), stack_of(fsm)) for n in (1, 2, 3)] == [
        (True, "A B"),
        (True, "A C"),
        (True, "B"),
    ]
    assert trace.take() == [
        *["A.pause", "B.enter(1)", "B.leave(False)", "C.enter"],
        *["C.leave(False)", "A.leave(False)", "B.enter"],
    ]


@pytest.mark.parametrize("how", ["push", "replace"])
@pytest.mark.parametrize("trigger", [{"on": "go"}, {"when": always}])
def test_a_transition_to_a_covered_state_is_skipped(stage, abc, how, trigger):
    A, B, C = abc
    plan = Blueprint(*abc)
    plan.add_transition(B, A, **trigger, **{how: True})
    plan.add_transition(B, C, **trigger, push=True)
    fsm = stage.run(plan)
    fsm.push_state(B)
    fsm.send("go")
    stage.update(1)
    assert stack_of(fsm) == "A B C"


@pytest.mark.parametrize("trigger", [{"on": "go"}, {"when": always}])
def test_a_declared_pop_of_the_last_state_is_skipped(stage, abc, trigger):
    plan = Blueprint(*abc)
    plan.add_transition(ANY, POP, **trigger)
    plan.add_transition(abc[0], abc[2], **trigger)
    fsm = stage.run(plan)
    fsm.send("go")
    stage.update(1)
    assert stack_of(fsm) == "C"


def test_a_polled_push_from_any_state_does_not_repeat(stage, abc):
    plan = Blueprint(*abc)
    plan.add_transition(ANY, abc[1], when=always, push=True)
    stage.run(plan)
    assert stage.update(1, 1) == ["A.update(1, 1)", "A.pause", "B.enter", "B.update(1, 1)"]


def test_a_pop_can_be_added_and_removed_while_running(covered, abc):
    covered.add_transition(abc[1], POP, on="x")
    covered.remove_transition(abc[1], POP)
    assert not covered.send("x")
    covered.add_transition(abc[1], POP, on="x")
    assert (covered.send("x"), stack_of(covered)) == (True, "A")


def test_a_change_from_on_pause_wins_over_the_push(trace, stage, abc):
    fsm = stage.run(*abc)
    trace.once("A.pause", go(abc[2]))
    fsm.push_state(abc[1])
    assert (trace.take(), stack_of(fsm)) == (["A.pause", "A.leave(False)", "C.enter"], "C")


def test_on_resume_may_change_state(trace, covered, abc):
    trace.once("A.resume", go(abc[2]))
    covered.pop_state()
    assert trace.take() == ["B.leave(False)", "A.resume", "A.leave(False)", "C.enter"]


@pytest.mark.parametrize("end", [destroy, Fsm.stop])
def test_ending_the_machine_from_on_pause_drops_the_push(trace, stage, abc, end):
    fsm = stage.run(*abc)
    trace.once("A.pause", end)
    fsm.push_state(abc[1])
    assert (trace.take(), fsm.stack) == (["A.pause", "A.leave(True)"], ())


@pytest.mark.parametrize(("hook", "between"), [("A.resume", ["A.resume"]), ("B.leave", [])])
def test_destroying_in_mid_pop_leaves_each_state_once(trace, covered, hook, between):
    trace.once(hook, destroy)
    covered.pop_state()
    assert (trace.take(), covered.stack) == (["B.leave(False)", *between, "A.leave(True)"], ())


@pytest.mark.parametrize("hook", ["A.pause", "B.enter"])
def test_a_push_completes_whatever_raises(trace, stage, abc, hook):
    fsm = stage.run(*abc)
    trace.once(hook, fail())
    with pytest.raises(Boom, match=hook.replace(".", ".on_")):
        fsm.push_state(abc[1])
    assert (trace.take(), stack_of(fsm)) == (["A.pause", "B.enter"], "A B")


@pytest.mark.parametrize("hook", ["B.leave", "A.resume"])
def test_a_pop_completes_whatever_raises(trace, stage, covered, hook):
    trace.once(hook, fail())
    with pytest.raises(Boom, match=hook.replace(".", ".on_")):
        covered.pop_state()
    assert stage.update(1) == ["B.leave(False)", "A.resume", "A.update(1, 1)"]


def test_teardown_gathers_the_errors_of_the_whole_stack(trace, covered):
    trace.once("A.leave", fail())
    trace.once("B.leave", fail(KeyError))
    with pytest.RaisesGroup(KeyError, Boom):
        covered.destroy()
    assert trace.take() == ["B.leave(True)", "A.leave(True)"]


def test_events_sent_from_on_pause_and_on_resume_wait_for_the_change(trace, stage):
    A, B = trace.states("A B", f"{STACKED} on_event")
    fsm = stage.run(A, B)
    trace.once("A.pause", send(1))
    trace.once("B.leave", send(2))
    trace.once("A.resume", send(3))
    fsm.push_state(B)
    fsm.pop_state()
    assert trace.take() == [
        "A.pause",
        "B.enter",
        "B.event(1)",
        "B.leave(False)",
        "A.resume",
        "A.event(2)",
        "A.event(3)",
    ]


def test_a_push_from_on_pause_wins_and_does_not_pause_again(trace, stage, abc):
    fsm = stage.run(*abc)
    trace.always("A.pause", push(abc[2]))
    fsm.push_state(abc[1])
    assert (trace.take(), stack_of(fsm)) == (["A.pause", "C.enter"], "A C")


def test_endless_pushing_and_popping_is_a_loop_error(trace, stage, abc):
    fsm = stage.run(*abc)
    trace.always("A.resume", push(abc[1]))
    trace.always("B.enter", Fsm.pop_state)
    with pytest.raises(TransitionLoopError):
        fsm.push_state(abc[1])


@pytest.mark.parametrize("call", ["push_state", "replace_state", "remove_state"])
def test_a_covered_state_cannot_be_pushed_swapped_in_or_removed(trace, covered, abc, call):
    with refused("Hero", "A"):
        getattr(covered, call)(abc[0])
    assert (trace.take(), stack_of(covered)) == ([], "A B")


def test_the_last_state_cannot_be_popped(trace, stage, abc):
    fsm = stage.run(*abc)
    with refused("Hero", "pop", "A"):
        fsm.pop_state()
    assert (trace.take(), stack_of(fsm)) == ([], "A")


@pytest.mark.parametrize("call", ["push_state", "replace_state", "request_state"])
def test_bad_targets_and_arguments_change_nothing(trace, stage, abc, call):
    Bare = trace.state("Bare", "")
    fsm = stage.run(*abc, Bare)
    for args in [(trace.state("Other"),), (abc[1](),), ("B",), (None,), (POP,), (Bare, 1)]:
        with refused("Hero"):
            getattr(fsm, call)(*args)
    assert (trace.take(), stack_of(fsm)) == ([], "A")


@pytest.mark.parametrize("call", ["push_state", "replace_state", "pop_state"])
def test_the_stack_is_closed_before_start_while_leaving_and_after_destroy(trace, abc, call):
    def act(fsm):
        getattr(fsm, call)(*[] if call == "pop_state" else [abc[2]])

    fsm = Fsm(Hero(), *(cls() for cls in abc))
    with refused("start"):
        act(fsm)
    fsm.start()
    fsm.push_state(abc[1])
    trace.once("B.leave", act)
    with refused("on_leave"):
        fsm.pop_state()
    assert stack_of(fsm) == "A"
    fsm.destroy()
    with pytest.raises(FsmDestroyedError):
        act(fsm)


@pytest.mark.parametrize(
    ("pops", "options"),
    [
        (False, {"on": 1, "push": True, "replace": True}),
        (False, {"on": 1, "defer": True, "force": True}),
        (False, {"when": always, "defer": True}),
        *[(True, {"on": 1, flag: True}) for flag in ("push", "replace", "pass_event", "defer")],
    ],
)
def test_options_that_contradict_each_other_are_refused(abc, pops, options):
    with refused(list(options)[-1]):
        Blueprint(*abc).add_transition(abc[0], POP if pops else abc[1], **options)


def test_pop_is_no_source(abc):
    with refused("POP"):
        Blueprint(*abc).add_transition(POP, abc[0], on=1)


@pytest.mark.parametrize("hook", ["on_pause", "on_resume", "can_leave", "on_fade"])
def test_a_malformed_hook_is_caught_when_the_class_is_made(trace, hook):
    async def later(self, fsm, weight=0): ...

    for body in [
        {hook: lambda self: None},
        {hook: later},
        {hook.title().replace("_", ""): lambda s, f: None},
    ]:
        with refused(hook):
            trace.state("A", "", **body)
