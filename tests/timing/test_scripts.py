import asyncio
import sys
import weakref
from collections import namedtuple
from contextlib import ExitStack, aclosing, suppress
from dataclasses import make_dataclass
from functools import cache, partial

import pytest

from gameframework import ANY, DONE, Blueprint, Fsm, GameFrameworkError
from tests.support import BAD_TIMES, Boom, always, destroy, fail, go, never, refused, stack_of

END = ["A.end", "A.finally"]


class Hit:
    pass


@pytest.fixture
def B(trace):
    return trace.state("B", "on_enter on_leave")


@pytest.fixture
def script(trace, stage, B):
    """Starts a machine whose first state, A, runs the given script. Its start stays traced."""

    def start(body, hooks="on_leave"):
        fsm = stage.make(trace.scripted("A", body, hooks), B)
        fsm.start()
        return fsm

    return start


def test_a_script_starts_after_on_enter_and_resumes_after_on_update(trace, stage, script):
    script(lambda fsm: fsm.wait(2), "on_enter on_update")
    assert trace.take() == ["A.enter", "A.run"]
    assert stage.update(1, 1, 1) == [*["A.update(1, 1)"] * 2, *END, "A.update(1, 1)"]


def test_thirty_frames_end_a_wait_of_half_a_second(stage, script):
    script(lambda fsm: fsm.wait(0.5))
    assert (stage.update(*[1 / 60] * 29), stage.update(1 / 60)) == (["A.run"], END)


@pytest.mark.parametrize(
    "wait", [Fsm.next_frame, lambda f: f.wait(0), lambda f: f.wait_until(always)]
)
def test_every_await_gives_up_the_frame(trace, stage, script, wait):
    async def body(fsm):
        for step in "12":
            await wait(fsm)
            trace.add(step)

    script(body)
    assert [trace.take(), stage.update(0), stage.update(9)] == [["A.run"], ["1"], ["2", *END]]


def test_a_script_entered_in_a_frame_first_resumes_in_the_next(trace, stage):
    First, A = trace.state("First", "on_update"), trace.scripted("A", Fsm.next_frame, "")
    stage.run(First, A)
    trace.once("First.update", go(A))
    assert [stage.update(1), stage.update(1)] == [["First.update(1, 1)", "A.run"], END]


def test_a_predicate_need_not_take_the_machine(stage, script):
    script(lambda fsm: fsm.wait_until(lambda: fsm.current_state_time >= 2))
    assert [stage.update(1), stage.update(1)] == [["A.run"], END]


def test_wait_until_asks_each_frame_with_the_machine(stage, script):
    script(lambda fsm: fsm.wait_until(lambda fsm: fsm.current_state_time >= 2))
    assert [stage.update(1), stage.update(1)] == [["A.run"], END]


@pytest.mark.parametrize(("wanted", "event"), [(Hit, Hit()), ("go", "go"), (0, 0)])
def test_wait_for_takes_its_event_after_on_event_and_before_transitions(
    trace, script, B, wanted, event
):
    async def body(fsm):
        trace.add(await fsm.wait_for(wanted))

    fsm = script(body, "on_event")
    fsm.add_transition(type(fsm.current_state), B, on=wanted)
    trace.once("A.event", always)
    assert [fsm.send(each) for each in (event, "other", event, event)] == [True, False, True, True]
    offer = f"A.event({event!r})"
    assert trace.take() == [
        "A.run",
        offer,
        "A.event('other')",
        offer,
        event,
        *END,
        offer,
        "B.enter",
    ]


@pytest.mark.parametrize(
    "wait", [lambda f: f.wait_for(Hit, timeout=2), lambda f: f.wait_until(never, timeout=2)]
)
def test_a_timeout_is_raised_in_the_script_and_stands_still_under_a_cover(
    trace, stage, script, B, wait
):
    async def body(fsm):
        with pytest.raises(TimeoutError):
            await wait(fsm)

    fsm = script(body)
    stage.update(1)
    fsm.push_state(B)
    assert (fsm.send(Hit()), stage.update(9)) == (False, ["B.enter"])
    fsm.pop_state()
    assert [stage.update(0.5), stage.update(0.5)] == [["B.leave(False)"], END]


def test_a_condition_met_on_the_last_frame_beats_the_timeout(stage, script):
    script(lambda fsm: fsm.wait_until(always, timeout=1))
    assert stage.update(1) == ["A.run", *END]


def test_an_uncaught_timeout_names_the_state(stage, script):
    script(lambda fsm: fsm.wait_for(Hit, timeout=1))
    with pytest.raises(TimeoutError, match=r"A\.on_run"):
        stage.update(1)


def test_waits_follow_pause_and_scale(stage, script):
    fsm = script(lambda fsm: fsm.wait(2))
    fsm.paused = True
    assert stage.update(9) == ["A.run"]
    fsm.paused, fsm.time_scale = False, 2
    assert stage.update(1) == END


@pytest.mark.parametrize("covered", [False, True])
@pytest.mark.parametrize("end", [Fsm.stop, Fsm.destroy])
def test_leaving_closes_the_script_before_on_leave(trace, script, B, end, covered):
    fsm = script(Fsm.next_frame)
    if covered:
        fsm.push_state(B)
    end(fsm)
    assert trace.take() == [
        "A.run",
        *["B.enter", "B.leave(True)"] * covered,
        "A.finally",
        "A.leave(True)",
    ]


def test_each_visit_runs_the_script_from_its_top(stage, script):
    fsm = script(lambda fsm: fsm.wait(2))
    stage.update(1)
    fsm.change_state(type(fsm.current_state))
    assert [stage.update(1), stage.update(1)] == [["A.finally", "A.leave(False)", "A.run"], END]


def test_a_visit_that_ends_in_on_enter_starts_no_script(trace, script, B):
    trace.once("A.enter", go(B))
    script(Fsm.next_frame, "on_enter")
    assert trace.take() == ["A.enter", "B.enter"]


def test_a_state_covered_in_on_enter_starts_its_script_when_resumed(trace, script, B):
    trace.once("A.enter", lambda fsm: fsm.push_state(B))
    script(Fsm.next_frame, "on_enter on_resume").pop_state()
    assert trace.take() == ["A.enter", "B.enter", "B.leave(False)", "A.resume", "A.run"]


@pytest.mark.parametrize("frames", [0, 1])
@pytest.mark.parametrize("deed", ["change", "stop", "destroy"])
def test_a_script_that_leaves_its_state_ends_at_its_next_await(
    trace, stage, script, B, deed, frames
):
    async def body(fsm):
        for _ in range(frames):
            await fsm.next_frame()
        {"change": go(B), "stop": Fsm.stop, "destroy": destroy}[deed](fsm)
        trace.add(type(fsm.owner).__name__)
        await fsm.wait(0)

    script(body)
    leaving = ["A.leave(False)", "B.enter"] if deed == "change" else ["A.leave(True)"]
    assert stage.update(*[1] * frames) == ["A.run", *leaving, "Hero", "A.finally"]


def test_a_script_may_pop_itself(trace, stage):
    async def body(fsm):
        await fsm.wait(1)
        fsm.pop_state()
        await fsm.next_frame()

    Under, A = trace.state("Under", "on_resume"), trace.scripted("A", body, "on_leave")
    stage.run(Under, A).push_state(A)
    assert stage.update(1, 1) == ["A.run", "A.leave(False)", "Under.resume", "A.finally"]


def test_a_script_may_cover_itself_and_carry_on_when_resumed(stage, script, B):
    async def body(fsm):
        await fsm.wait(3)
        fsm.push_state(B)
        await fsm.wait(2)

    fsm = script(body)
    assert stage.update(3, 9) == ["A.run", "B.enter"]
    fsm.pop_state()
    assert [stage.update(1), stage.update(1)] == [["B.leave(False)"], END]


def test_a_script_may_re_enter_its_own_state(stage, script):
    async def body(fsm):
        await fsm.wait(2)
        fsm.change_state(type(fsm.current_state))
        await fsm.next_frame()

    script(body)
    assert stage.update(*[1] * 4) == ["A.run", *["A.leave(False)", "A.run", "A.finally"] * 2]


def test_an_event_that_a_script_sends_never_re_enters_it(trace, stage, script):
    async def body(fsm):
        await fsm.wait_for("a")
        await fsm.next_frame()
        fsm.send("a")
        await fsm.wait_for("b")

    fsm = script(body)
    fsm.send("a")
    assert stage.update(1) == ["A.run"]
    fsm.post("b")
    assert stage.update(1) == END


def test_done_is_true_in_the_frame_in_which_the_script_returns(trace, stage, B):
    A = trace.scripted("A", lambda fsm: fsm.wait(2), "")
    plan = Blueprint(A, B)
    plan.add_transition(A, B, on=DONE)
    fsm = stage.run(plan)
    for _ in range(2):
        assert "B.enter" not in stage.update(1)
        assert stage.update(1) == [*END, "B.enter"]
        fsm.change_state(A)


def test_a_script_that_raised_is_over_but_not_done(trace, stage, script, B):
    async def body(fsm):
        await fsm.next_frame()
        raise Boom

    fsm = script(body)
    fsm.add_transition(type(fsm.current_state), B, on=DONE)
    with pytest.raises(Boom, match=r"A\.on_run"):
        stage.update(1)
    assert (stage.update(1), stack_of(fsm)) == (["A.run", "A.finally"], "A")


def test_a_parents_script_starts_before_its_children_and_closes_after_them(trace, stage):
    A, Kid = (trace.scripted(name, Fsm.next_frame, "on_enter on_leave") for name in ("A", "Kid"))
    plan = Blueprint(A)
    plan.nest(A, Blueprint(Kid))
    fsm = stage.make(plan)
    fsm.start()
    fsm.stop()
    assert trace.take() == [
        *["A.enter", "A.run", "Kid.enter", "Kid.run"],
        *["Kid.finally", "Kid.leave(True)", "A.finally", "A.leave(True)"],
    ]


def cleaning_up(cleanup):
    async def body(fsm):
        try:
            await fsm.wait(9)
        finally:
            cleanup(fsm)

    return body


@pytest.mark.parametrize("error", [Boom, GameFrameworkError])
def test_a_finally_that_raises_or_changes_state_does_not_stop_the_change(trace, script, B, error):
    fsm = script(cleaning_up(fail() if error is Boom else go(B)))
    with pytest.raises(error, match=r"A\.on_run"):
        fsm.change_state(B)
    assert trace.take() == ["A.run", "A.finally", "A.leave(False)", "B.enter"]


def test_destroying_from_a_finally_is_immediate_and_leaves_once(trace, script, B):
    fsm = script(cleaning_up(destroy))
    fsm.change_state(B)
    assert fsm.is_destroyed
    assert [line.split("(")[0] for line in trace.take()] == ["A.run", "A.leave", "A.finally"]


def test_an_await_in_a_finally_is_refused_and_the_change_completes(script, B):
    async def body(fsm):
        try:
            await fsm.wait(9)
        finally:
            await fsm.wait(1)

    fsm = script(body)
    with refused("finally"):
        fsm.change_state(B)
    assert stack_of(fsm) == "B"


@pytest.mark.parametrize("answer", [False, True])
@pytest.mark.parametrize("deed", ["change", "destroy"])
def test_a_predicate_that_ends_the_visit_closes_the_script(stage, script, B, deed, answer):
    def predicate(fsm):
        (go(B) if deed == "change" else destroy)(fsm)
        return answer

    script(lambda fsm: fsm.wait_until(predicate))
    leaving = ["A.leave(False)", "B.enter"] if deed == "change" else ["A.leave(True)"]
    assert stage.update(1) == ["A.run", "A.finally", *leaving]


def test_a_predicates_error_propagates(stage, script):
    script(lambda fsm: fsm.wait_until(fail()))
    with pytest.raises(Boom, match="Hero"):
        stage.update(1)


def test_a_destroyed_machine_frees_its_owner_without_the_collector(script, no_collector):
    fsm = script(lambda fsm: fsm.wait_until(lambda _, owner=fsm.owner: not owner))
    owner = weakref.ref(fsm.owner)
    fsm.destroy()
    assert owner() is None


@pytest.mark.parametrize("seconds", [0, 1])
def test_awaiting_asyncio_is_refused(script, seconds):
    with refused("Hero", "fsm.wait"):
        script(lambda fsm: asyncio.sleep(seconds))


def test_awaiting_asyncio_is_refused_under_an_event_loop_too(script):
    async def main():
        with refused("Hero", "fsm.wait"):
            script(lambda fsm: asyncio.sleep(1))

    asyncio.run(main())


WAITS = [
    Fsm.next_frame,
    lambda f: f.wait(1),
    lambda f: f.wait_until(always),
    lambda f: f.wait_for(Hit),
]


@pytest.mark.parametrize("wait", WAITS)
def test_a_wait_outside_a_script_is_refused(trace, stage, script, wait):
    fsm = script(lambda fsm: fsm.wait(2), "on_update")
    with refused("Hero", "on_run"):
        wait(fsm)
    trace.once("A.update", wait)
    with refused("Hero", "on_run"):
        stage.update(1)
    assert stage.update(1)[-2:] == END


def test_a_wait_in_a_hook_that_a_script_triggered_is_refused(trace, script, B):
    async def body(fsm):
        fsm.change_state(B)

    trace.once("B.enter", lambda fsm: fsm.wait(1))
    with refused("on_run"):
        script(body)


@pytest.mark.parametrize("goes_on", [False, True])
def test_a_forgotten_await_is_reported(script, goes_on):
    async def body(fsm):
        fsm.wait(1)
        if goes_on:
            await fsm.next_frame()

    with refused("await"):
        script(body)


def test_a_script_that_ends_with_a_forgotten_await_is_not_done(trace, stage, script, B):
    async def body(fsm):
        await fsm.next_frame()
        fsm.wait(1)

    fsm = script(body)
    fsm.add_transition(type(fsm.current_state), B, on=DONE)
    with refused("await"):
        stage.update(1)
    assert stage.update(1) == ["A.run", *END]


@pytest.mark.parametrize(
    ("wait", "advice"),
    [
        (lambda f: f.wait_until(f.find_state("B")), "fsm.is_in(State)"),
        (lambda f: f.wait_until(Hit), "use wait_for"),
        (lambda f: f.wait_until(Boom), "use wait_for"),
        (lambda f: f.wait_until(namedtuple("Hurt", "damage")), "use wait_for"),
        (lambda f: f.wait_for(object, when=make_dataclass("Hurt", ["damage"])), "class first"),
    ],
)
def test_a_class_is_refused_as_a_predicate(script, wait, advice):
    with refused("takes a function, not the class", advice):
        script(wait)


@pytest.mark.parametrize(
    "predicate",
    [
        type("Ready", (), {"__bool__": lambda self: False}),
        type("Ready", (), {"__len__": lambda self: 0}),
        type("Ready", (namedtuple("Ready", "fsm"),), {"__len__": lambda self: 0}),
        type("Ready", (), {"__new__": lambda cls: False}),
        type("Ready", (), {"__new__": cache(lambda cls: False)}),
        type("Check", (type,), {"__call__": lambda cls: False})("Ready", (), {}),
    ],
)
def test_a_class_that_can_give_a_false_result_is_a_predicate(stage, script, predicate):
    script(lambda fsm: fsm.wait_until(predicate))
    assert stage.update(1) == ["A.run"]


@pytest.mark.skipif(sys.version_info < (3, 13), reason="Python cannot close it at that await")
def test_leaving_closes_an_async_generator_that_waits(trace, script, B):
    async def lines(fsm):
        with ExitStack() as cleanup:
            cleanup.callback(fsm.blackboard.__setitem__, "is_hidden", True)
            yield await fsm.wait(1)

    async def body(fsm):
        async with aclosing(lines(fsm)) as each:
            await anext(each)

    (fsm := script(body)).change_state(B)
    assert fsm.blackboard["is_hidden"]
    assert trace.take() == ["A.run", "A.finally", "A.leave(False)", "B.enter"]


@pytest.mark.parametrize(
    "wait",
    [
        *[lambda f, bad=bad: f.wait(bad) for bad in [*BAD_TIMES, None]],
        *[lambda f, bad=bad: f.wait_for(Hit, timeout=bad) for bad in BAD_TIMES],
        *[lambda f, bad=bad: f.wait_until(always, timeout=bad) for bad in BAD_TIMES],
        *[lambda f, bad=bad: f.wait_until(bad) for bad in (True, lambda a, b: True)],
    ],
)
def test_a_bad_wait_raises_in_the_script_and_changes_nothing(trace, stage, script, wait):
    async def body(fsm):
        with refused("Hero"):
            await wait(fsm)
        await fsm.next_frame()

    script(body)
    assert [trace.take(), stage.update(1)] == [["A.run"], END]


def test_catching_every_exception_does_not_keep_a_script_alive(stage, script, B):
    async def body(fsm):
        for _ in range(9):
            with suppress(Exception):
                await fsm.next_frame()

    script(body).change_state(B)
    assert stage.update(1) == ["A.run", "A.finally", "A.leave(False)", "B.enter"]


def test_a_malformed_script_is_caught_when_the_class_is_made(trace):
    def generator(self, fsm):
        yield

    async def async_generator(self, fsm):
        yield

    async def greedy(self, fsm, dt): ...

    for on_run in (lambda self, fsm: None, generator, async_generator, greedy):
        with refused("async def on_run(self, fsm)"):
            trace.state("A", on_run=on_run)


def test_an_async_predicate_is_refused(script):
    with refused("Hero", "async"):
        script(lambda fsm: fsm.wait_until(asyncio.sleep))


def test_the_error_of_a_predicate_that_covered_its_state_does_not_resume_the_script(
    trace, stage, script, B
):
    def cover_and_fail(fsm):
        fsm.push_state(B)
        raise Boom

    async def body(fsm):
        with suppress(Boom):
            await fsm.wait_until(cover_and_fail)

    script(body)
    with pytest.raises(Boom):
        stage.update(1)
    assert trace.take() == ["A.run", "B.enter"]


PARAMETERS = [
    *["", "a", "a, b", "a, b, c", "a=1", "a, b=1", "a, b, c=1", "a, /", "*a", "a, *b", "a, b, *c"],
    *["**k", "a, **k", "a, *, k", "a, *, k=1", "*a, k"],
]


@pytest.mark.parametrize("bind", [lambda f: f, lambda f: f.__get__(Hit()), lambda f: partial(f, 1)])
@pytest.mark.parametrize("parameters", PARAMETERS)
def test_a_predicate_gets_the_machine_only_if_it_needs_an_argument(script, parameters, bind):
    calls = []
    function = eval(f"lambda {parameters}: record(locals())", {"record": calls.append})
    predicate = bind(function)
    expected = None
    for arguments in (), ["the machine"]:
        with suppress(TypeError):
            expected = expected or (predicate(*arguments), calls.pop())
    if expected is None:
        with refused("wait_until's predicate", "wrong number of parameters"):
            script(lambda fsm: fsm.wait_until(predicate))
        return
    fsm = script(lambda fsm: fsm.wait_until(predicate))
    (fsm.manager or fsm).update(1.0)
    assert [repr(each).replace(repr(fsm), "'the machine'") for each in calls] == [repr(expected[1])]


WAITS_WITH_A_FUNCTION = [
    lambda fsm, function: fsm.wait_until(function),
    lambda fsm, function: fsm.wait_for(Hit, when=function),
]


@pytest.mark.parametrize("wait", WAITS_WITH_A_FUNCTION)
@pytest.mark.parametrize(("raised", "seen"), [(StopIteration, RuntimeError), (SystemExit,) * 2])
def test_no_error_from_a_waits_function_is_lost_or_lacks_its_note(
    stage, script, wait, raised, seen
):
    fsm = script(lambda fsm: wait(fsm, fail(raised)))
    fsm.post(Hit())
    with pytest.raises(seen) as caught:
        stage.update(1.0)
    assert caught.value.__notes__ == ["Raised in A.on_run of Fsm 'Hero'."]


@pytest.mark.parametrize(("marker", "fix"), [(DONE, "wait_until"), (ANY, "object")])
def test_waiting_for_what_is_no_event_warns_at_the_games_line(trace, marker, fix):
    state = trace.scripted("A", lambda fsm: fsm.wait_for(marker))
    with pytest.warns(UserWarning, match=f"does not end.*{fix}") as caught:
        trace.started(state)
    assert [each.filename for each in caught] == [__file__]


def test_a_script_that_yields_is_told_to_await(trace):
    async def on_run(self, fsm):
        yield fsm.wait(1)

    with refused("has a `yield`", "wait with `await`"):
        trace.state("A", on_run=on_run)
