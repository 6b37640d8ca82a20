from enum import Enum

import pytest

from gameframework import ANY, Fsm, TransitionLoopError
from tests.support import Boom, always, destroy, fail, go, refused, send

TO_B = ["A.event('b')", "A.leave(False)", "B.enter"]
TO_C = ["B.event('c')", "B.leave(False)", "C.enter"]
Key = Enum("Key", "UP DOWN")


class Hit: ...


class Crit(Hit): ...


def test_an_event_goes_to_the_hook_and_then_to_transitions(trace, fsm):
    fsm.update(1.0)
    assert fsm.send("c") is False
    assert fsm.send("b") is True
    assert trace.take() == ["A.update(1, 1)", "A.event('c')", *TO_B]


@pytest.mark.parametrize(
    ("on", "match", "miss"),
    [
        (Hit, Crit(), "Hit"),
        (Crit, Crit(), Hit()),
        (Key, Key.UP, 1),
        (Key.UP, Key.UP, Key.DOWN),
        (8, 8.0, 9),
        (0, 0, None),
        ("", "", []),
        ([1], [1], [2]),
        ((1, 2), (1, 2), 1),
        (dict, {}, []),
    ],
)
def test_a_class_matches_instances_and_a_value_its_equals(trace, on, match, miss):
    A, B = trace.states("A B", "")
    fsm = trace.started(A, B)
    fsm.add_transition(A, B, on=on)
    fsm.update(1)
    assert [fsm.send(miss), fsm.send(match), fsm.is_in(B)] == [False, True, True]


def test_classes_and_values_share_one_order_of_trial(trace, abc, fsm):
    A, B, _ = abc
    fsm.add_transition(A, B, on=8, when=trace.event_guard("value", False))
    fsm.add_transition(A, B, on=int, when=trace.event_guard("class", False))
    fsm.add_transition(A, B, on=8, when=trace.event_guard("last", False))
    fsm.add_transition(ANY, B, on=object, when=trace.event_guard("any", False))
    fsm.add_transition(A, B, on=8, when=trace.event_guard("high", False), priority=1)
    fsm.add_transition(A, B, when=trace.guard("polled", True))
    assert fsm.send(8) is False
    assert trace.take() == ["A.event(8)", "high?", "any?", "value?", "class?", "last?"]


def test_an_event_reenters_and_can_be_passed_on(trace, abc, fsm):
    fsm.add_transition(ANY, abc[0], on=int, when=lambda fsm, n: n > 1, pass_event=True)
    fsm.send(1)
    fsm.send(2)
    assert trace.take() == ["A.event(1)", "A.event(2)", "A.leave(False)", "A.enter(2)"]


def test_after_is_a_minimum_time_for_an_event(abc, fsm):
    fsm.add_transition(abc[0], abc[2], on=1, after=1)
    assert fsm.send(1) is False
    fsm.update(1)
    assert fsm.send(1) is True


def test_a_hook_consumes_by_returning_true(trace, fsm):
    trace.once("A.event", always)
    assert (fsm.send("b"), trace.take()) == (True, ["A.event('b')"])


def test_a_hook_consumes_by_reentering(trace, abc, fsm):
    trace.once("A.event", go(abc[0]))
    assert (fsm.send("b"), trace.take()) == (True, ["A.event('b')", "A.leave(False)", "A.enter"])


@pytest.mark.parametrize("end", [Fsm.destroy, Fsm.stop])
def test_a_hook_that_ends_the_machine_ends_all_events(trace, fsm, end):
    trace.once("A.event", lambda fsm: (fsm.send("b"), end(fsm))[1])
    fsm.send("b")
    assert fsm.send("b") is False
    assert trace.take() == ["A.event('b')", "A.leave(True)"]


def test_a_guard_that_destroys_fires_nothing(trace, abc, fsm):
    fsm.add_transition(abc[0], abc[1], on=1, when=destroy)
    fsm.send(1)
    assert trace.take() == ["A.event(1)", "A.leave(True)"]


def test_a_guard_that_changes_state_fires_nothing_more(trace, abc, fsm):
    A, B, C = abc
    fsm.add_transition(A, B, on=1, when=lambda fsm, event: fsm.change_state(C) or True)
    fsm.send(1)
    assert trace.take() == ["A.event(1)", "A.leave(False)", "C.enter"]


def test_sending_or_posting_a_class_points_to_the_parentheses(fsm, manager):
    for call in (fsm.send, fsm.post, manager.broadcast):
        with refused("Hit()"):
            call(Hit)


def test_sending_or_posting_a_state_points_to_change_state(trace, fsm, manager):
    for call in (fsm.send, fsm.post, manager.broadcast):
        with refused("change_state(Dead)"):
            call(trace.state("Dead", ""))


@pytest.mark.parametrize("hook", ["A.event", "A.leave", "B.enter"])
def test_events_sent_during_an_event_wait_in_order(trace, fsm, hook):
    answers = []
    trace.once(hook, lambda fsm: answers.extend([fsm.send("c"), fsm.send(1)]))
    assert fsm.send("b") is True
    assert (answers, trace.take()) == ([False, False], [*TO_B, *TO_C, "C.event(1)"])


def test_an_event_waits_for_the_outermost_change(trace, abc):
    _, B, C = abc
    fsm = trace.started(*abc)
    trace.once("B.enter", lambda fsm: (fsm.send(1), fsm.change_state(C), trace.add("end")))
    fsm.change_state(B)
    assert trace.take() == [
        "A.leave(False)",
        "B.enter",
        "B.leave(False)",
        "C.enter",
        "end",
        "C.event(1)",
    ]


def test_an_event_sent_by_the_first_on_enter_follows_the_start(trace, abc, manager):
    trace.once("A.enter", lambda fsm: trace.add(fsm.send(1)))
    manager.spawn(1, abc[0]())
    assert trace.take() == ["A.enter", False, "A.event(1)"]


def test_an_event_sent_from_on_update_is_immediate(trace, fsm):
    trace.once("A.update", lambda fsm: trace.add(fsm.send("b")))
    fsm.update(1.0)
    assert trace.take() == ["A.update(1, 1)", *TO_B, True]


@pytest.mark.parametrize("hook", ["A.event", "A.leave", "B.enter"])
def test_an_error_drops_waiting_events_and_says_so(trace, fsm, hook):
    trace.once(hook, lambda fsm: (fsm.send("c"), fail()()))
    with pytest.raises(Boom, match="drop"):
        fsm.send("b")
    assert trace.take() == (TO_B[:1] if hook == "A.event" else TO_B)
    fsm.send(1)
    assert trace.take() == [f"{fsm.current_state_name}.event(1)"]


def test_an_error_in_an_explicit_change_drops_waiting_events(trace, abc, fsm):
    trace.once("B.enter", lambda fsm: (fsm.send("c"), fail()()))
    with pytest.raises(Boom, match="drop"):
        fsm.change_state(abc[1])
    fsm.send(1)
    assert trace.take() == ["A.leave(False)", "B.enter", "B.event(1)"]


def test_an_event_sent_while_stopping_never_reaches_the_next_run(trace, fsm):
    trace.once("A.leave", send("b"))
    fsm.stop()
    fsm.start()
    fsm.send(1)
    assert trace.take() == ["A.leave(True)", "A.enter", "A.event(1)"]


def test_an_endless_exchange_raises_and_the_machine_lives_on(trace, fsm):
    trace.always("A.event", send("ping"))
    with refused("ping", error=TransitionLoopError):
        fsm.send("ping")
    trace.always("A.event", None)
    trace.take()
    fsm.send("b")
    assert trace.take() == TO_B


def test_a_long_burst_is_not_an_endless_exchange(trace, fsm):
    trace.once("A.event", lambda fsm: any([fsm.send(n) for n in range(1, 2000)]))  # noqa: C419
    fsm.send(0)
    assert trace.take() == [f"A.event({n})" for n in range(2000)]


def test_an_enums_class_is_refused_with_one_of_its_members(trace):
    with refused("Write Button.PUNCH, not Button."):
        trace.started(trace.state("A")).send(Enum("Button", "PUNCH KICK"))
