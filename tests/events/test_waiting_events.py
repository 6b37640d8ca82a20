"""Events that wait, for a hook to return or for the next frame."""

import weakref

import pytest

from gameframework import Fsm, TransitionLoopError
from tests.support import VISIT, Boom, Hero, always, fail, send


def test_an_event_waits_for_on_event_to_return_even_past_a_change(trace, abc, fsm):
    def react(fsm):
        fsm.send(2)
        fsm.change_state(abc[1])
        trace.add("returning")

    trace.once("A.event", react)
    fsm.send(1)
    assert trace.take() == ["A.event(1)", "A.leave(False)", "B.enter", "returning", "B.event(2)"]


def test_an_event_sent_while_handling_one_that_waited_waits_too(trace, fsm):
    trace.once("A.event", send(2))
    trace.once("A.event", lambda fsm: trace.add(f"sent: {fsm.send(3)}"))
    fsm.send(1)
    assert trace.take() == ["A.event(1)", "A.event(2)", "sent: False", "A.event(3)"]


def test_an_event_sent_by_the_hook_that_stopped_the_machine_is_dropped(trace, fsm):
    trace.once("A.event", lambda fsm: (fsm.stop(), fsm.send(2)))
    fsm.send(1)
    fsm.start()
    trace.once("A.event", send(4))
    fsm.send(3)
    assert trace.take() == ["A.event(1)", "A.leave(True)", "A.enter", "A.event(3)", "A.event(4)"]


def test_an_error_from_the_last_waiting_event_is_raised_and_mentions_no_drop(trace, fsm):
    trace.once("A.event", send(2))
    trace.once("A.event", fail())
    with pytest.raises(Boom) as caught:
        fsm.send(1)
    assert caught.value.__notes__ == ["Raised in A.on_event of Fsm 'Hero'."]


def test_a_pending_request_is_tried_after_an_event_that_waited(trace, abc):
    Busy = trace.state("Busy", f"{VISIT} on_event can_leave")
    fsm = trace.started(Busy, abc[0])
    fsm.request_state(abc[0])
    trace.once("Busy.event", send(2))
    trace.once("Busy.event", lambda _: trace.always("Busy.can_leave", always))
    trace.take()
    fsm.send(1)
    assert trace.take() == [
        *["Busy.event(1)", "Busy.can_leave", "Busy.event(2)", "Busy.can_leave"],
        *["Busy.leave(False)", "A.enter"],
    ]


def test_a_stopped_machine_keeps_no_posted_event(fsm):
    fsm.stop()
    event = Hero()
    alive = weakref.ref(event)
    fsm.post(event)
    del event
    assert alive() is None


def test_an_event_posted_by_an_observer_of_the_start_arrives(trace, abc):
    fsm = Fsm(Hero(), abc[0]())
    fsm.observe(lambda change: fsm.post(1))
    fsm.start()
    fsm.update(1)
    assert trace.take() == ["A.enter", "A.event(1)", "A.update(1, 1)"]


def test_a_reset_by_one_posted_event_discards_the_rest(trace, fsm):
    fsm.post(1)
    fsm.post(2)
    trace.once("A.event", Fsm.reset)
    fsm.update(1)
    assert trace.take() == ["A.event(1)", "A.leave(True)", "A.enter"]


def test_a_reset_discards_the_events_that_wait(trace, fsm):
    trace.once("A.event", lambda fsm: (fsm.send(2), fsm.reset()))
    fsm.send(1)
    assert trace.take() == ["A.event(1)", "A.leave(True)", "A.enter"]


def test_an_endless_exchange_of_objects_is_named_by_their_class(trace, fsm):
    trace.always("A.event", lambda fsm: fsm.send(Hero()))
    with pytest.raises(TransitionLoopError) as caught:
        fsm.send(Hero())
    assert caught.value.cycle == ("Hero",)
