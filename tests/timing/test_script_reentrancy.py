"""Scripts whose predicates, events or own changes come at awkward moments."""

import copy
from unittest.mock import ANY as EQUAL_TO_ALL

import pytest

from gameframework import Blueprint, Fsm
from tests.support import VISIT, Boom, Hero, fail, refused, send


@pytest.fixture
def start(trace):
    """Starts a machine in A, whose script is `body`, with a plain B beside it."""
    return lambda body: trace.started(trace.scripted("A", body), trace.state("B", VISIT))


def B(fsm):
    return fsm.find_state("B")


@pytest.mark.parametrize("event", ["noise", EQUAL_TO_ALL])
def test_a_wait_for_time_takes_no_event(trace, start, event):
    assert not start(lambda fsm: fsm.wait(1)).send(event)
    assert trace.take() == []


def test_a_wait_begun_during_on_update_does_not_end_in_that_frame(trace, start):
    async def body(fsm):
        await fsm.wait_for("go")
        await fsm.next_frame()

    fsm = start(body)
    trace.once("A.update", send("go"))
    fsm.update(1)
    fsm.update(2)
    assert trace.take() == ["A.update(1, 1)", "A.update(2, 2)", "A.end", "A.finally"]


def test_a_predicates_error_is_raised_at_the_await(trace, start):
    async def body(fsm):
        with pytest.raises(Boom):
            await fsm.wait_until(fail())

    start(body).update(1)
    assert trace.take() == ["A.update(1, 1)", "A.end", "A.finally"]


def test_a_predicate_whose_result_has_no_truth_value_ends_the_script(trace, start):
    class Mask:
        __bool__ = fail()

    fsm = start(lambda fsm: fsm.wait_until(Mask))
    with pytest.raises(Boom) as caught:
        fsm.update(1)
    fsm.update(2)
    assert caught.value.__notes__ == ["Raised in A.on_run of Fsm 'Hero'."]
    assert trace.take() == ["A.update(1, 1)", "A.finally", "A.update(2, 2)"]


def test_the_error_of_a_predicate_that_left_the_state_is_raised_from_the_frame(trace, start):
    fsm = start(lambda fsm: fsm.wait_until(lambda: (fsm.change_state(B(fsm)), fail()())))
    with pytest.raises(Boom) as caught:
        fsm.update(1)
    assert caught.value.__notes__ == ["Raised in A.on_run of Fsm 'Hero'."]
    assert trace.take() == ["A.update(1, 1)", "A.finally", "A.leave(False)", "B.enter"]


def test_a_script_that_its_predicate_covers_does_not_run_on(trace, start):
    start(lambda fsm: fsm.wait_until(lambda: fsm.push_state(B(fsm)) or True)).update(1)
    assert trace.take() == ["A.update(1, 1)", "B.enter"]


def test_a_predicates_default_argument_is_left_alone(trace, start):
    start(lambda fsm: fsm.wait_until(lambda ready=False: ready)).update(1)
    assert trace.take() == ["A.update(1, 1)"]


def test_the_finally_of_a_script_that_left_its_state_cannot_change_state(trace, start):
    async def body(fsm):
        await fsm.next_frame()
        try:
            fsm.change_state(B(fsm))
            await fsm.next_frame()
        finally:
            fsm.change_state(B(fsm))

    with refused("cannot change state"):
        start(body).update(1)
    assert trace.take() == ["A.update(1, 1)", "A.leave(False)", "B.enter", "A.finally"]


def test_a_hook_that_a_script_triggers_cannot_wait(trace, start):
    async def body(fsm):
        await fsm.next_frame()
        fsm.change_state(B(fsm))

    trace.once("B.enter", lambda fsm: fsm.wait(1))
    with refused("works only in"):
        start(body).update(1)


@pytest.mark.parametrize("error", [RuntimeError("mine"), Boom("no running event loop")])
def test_a_scripts_own_error_is_not_attributed_to_asyncio(start, error):
    with pytest.raises(type(error)):
        start(fail(error))


class Yields:
    def __init__(self, value):
        self.value = value

    def __await__(self):
        yield self.value


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (lambda fsm: Yields(None), "something from asyncio"),
        (lambda fsm: Yields(7), "awaited 7"),
        (lambda fsm: fsm.wait_for(lambda: True), "Use wait_until"),
        (lambda fsm: fsm.wait_until(True), "wait_until's predicate"),
    ],
)
def test_a_wrong_wait_is_named(start, body, words):
    with refused(words):
        start(body)


@pytest.mark.parametrize("leaves", [False, True])
def test_a_copys_first_update_restarts_its_script_and_goes_on_unless_that_leaves(trace, leaves):
    async def body(fsm):
        if leaves and fsm is not original:
            fsm.change_state(B(fsm))
        await fsm.wait(9)

    A = trace.scripted("A", body, restartable=True)
    original = Fsm(Hero(), A(), trace.state("B", VISIT)())
    original.start()
    twin = copy.deepcopy(original)
    trace.take()
    twin.update(1)
    rest = ["A.leave(False)", "B.enter", "A.finally"] if leaves else ["A.update(1, 1)"]
    assert trace.take() == ["A.run", *rest]


@pytest.mark.parametrize("coverer", ["on_update", "the predicate"])
def test_a_childs_script_does_not_run_on_once_its_parent_is_covered_by(trace, coverer):
    Top, Cover = trace.states("Top Cover", "on_enter")

    def cover(fsm):
        fsm.push_state(Cover)
        return True

    ready = cover if coverer == "the predicate" else trace.guard("ready", True)
    root = Blueprint(Top, Cover)
    root.nest(Top, Blueprint(trace.scripted("A", lambda fsm: fsm.wait_until(ready))))
    fsm = trace.run(root)
    if coverer == "on_update":
        trace.once("A.update", cover)
    fsm.update(1)
    assert trace.take() == ["A.update(1, 1)", "Cover.enter"]


def test_a_script_goes_on_after_a_callback_is_registered_during_its_wait(trace, start):
    fsm = start(lambda fsm: fsm.next_frame())
    fsm.call_on_leave(list)
    fsm.update(1)
    assert trace.take() == ["A.update(1, 1)", "A.end", "A.finally"]


def test_a_wait_begun_during_on_update_does_not_take_the_place_of_one_that_was_due(trace, start):
    async def body(fsm):
        await fsm.wait_for("go", timeout=1)
        await fsm.wait(5)

    fsm = start(body)
    trace.once("A.update", send("go"))
    fsm.update(1)
    assert trace.take() == ["A.update(1, 1)"]


def test_the_error_of_a_when_that_left_the_state_is_raised_from_send(trace, start):
    fsm = start(lambda fsm: fsm.wait_for(str, when=lambda _: (fsm.change_state(B(fsm)), fail()())))
    with pytest.raises(Boom) as caught:
        fsm.send("go")
    assert caught.value.__notes__ == ["Raised in A.on_run of Fsm 'Hero'."]
    assert trace.take() == ["A.finally", "A.leave(False)", "B.enter"]


def test_a_script_that_its_when_covers_does_not_run_on(trace, start):
    fsm = start(lambda fsm: fsm.wait_for(str, when=lambda _: fsm.push_state(B(fsm)) or True))
    assert fsm.send("go")
    assert trace.take() == ["B.enter"]


def test_an_event_hook_that_a_script_triggers_cannot_wait(trace):
    async def body(fsm):
        await fsm.next_frame()
        fsm.send("go")

    fsm = trace.started(trace.scripted("A", body, "on_event"))
    trace.once("A.event", lambda fsm: fsm.wait(1))
    with refused("works only in one of this machine's scripts"):
        fsm.update(1)
    assert trace.take() == ["A.event('go')", "A.finally"]


def test_a_copy_whose_restarted_script_leaves_takes_its_first_event(trace):
    async def body(fsm):
        if fsm.has_data("leave"):
            fsm.change_state(B(fsm))
        await fsm.wait(1)

    A, Other = trace.scripted("A", body, "", restartable=True), trace.state("B", "on_event")
    fsm = trace.started(A, Other)
    fsm.set_data("leave", True)
    assert copy.deepcopy(fsm).send("go")
    assert trace.take() == ["A.run", "A.finally"]
