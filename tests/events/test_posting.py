import sys
from threading import Thread

import pytest

from gameframework import Fsm, FsmState
from tests.support import Boom, Hero, Monster, always, destroy, fail


@pytest.fixture(params=["alone", "managed"])
def update(request, fsm, manager):
    if request.param == "alone":
        return fsm.update
    manager.adopt(fsm)
    return manager.update


def test_posted_events_open_the_next_update_in_order(trace, fsm, update):
    fsm.post(1)
    fsm.post(2)
    assert trace.take() == []
    update(1.0)
    assert trace.take() == ["A.event(1)", "A.event(2)", "A.update(1, 1)"]


def test_a_state_entered_by_a_posted_event_is_updated_next_frame(trace, fsm, update):
    fsm.post("b")
    update(1.0)
    assert trace.take() == ["A.event('b')", "A.leave(False)", "B.enter"]
    assert fsm.current_state_time == 0
    update(1.0)
    assert trace.take() == ["B.update(1, 1)"]


def test_an_event_posted_during_delivery_waits_for_the_next_frame(trace, fsm, update):
    trace.once("A.event", lambda fsm: fsm.post(2))
    fsm.post(1)
    update(1.0)
    update(1.0)
    assert trace.take() == ["A.event(1)", "A.update(1, 1)", "A.event(2)", "A.update(1, 1)"]


def test_posted_events_survive_an_error(trace, fsm, update):
    trace.once("A.event", fail())
    fsm.post(1)
    fsm.post(2)
    with pytest.raises(Boom):
        update(1.0)
    update(1.0)
    assert trace.take() == ["A.event(1)", "A.event(2)", "A.update(1, 1)"]


def test_a_posted_event_that_destroys_ends_the_frame(trace, fsm, update):
    trace.once("A.event", destroy)
    fsm.post(1)
    fsm.post(2)
    update(1.0)
    fsm.post(3)
    assert trace.take() == ["A.event(1)", "A.leave(True)"]


def test_reset_forgets_posted_events_and_a_stopped_machine_takes_none(trace, fsm, update):
    fsm.post(1)
    fsm.reset()
    update(1.0)
    assert trace.take() == ["A.leave(True)", "A.enter", "A.update(1, 1)"]
    fsm.stop()
    fsm.post(2)
    fsm.start()
    update(1.0)
    assert trace.take() == ["A.leave(True)", "A.enter", "A.update(1, 1)"]


@pytest.fixture
def eager_threads():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(interval)


@pytest.mark.usefixtures("eager_threads")
def test_threads_lose_no_event_and_keep_their_order_while_the_game_runs(manager):
    class Listen(FsmState):
        def on_event(self, fsm, event):
            fsm.owner[event[0]].append(event[1])

    machines = [manager.spawn([[], [], [], []], Listen()) for _ in range(200)]

    def produce(sender):
        for fsm in machines:
            for number in range(20):
                fsm.post((sender, number))

    threads = [Thread(target=produce, args=[sender]) for sender in range(4)]
    for thread in threads:
        thread.start()
    while any(thread.is_alive() for thread in threads):
        manager.update(0)
        machines[0].change_state(Listen)
    manager.update(0)
    assert [fsm.owner for fsm in machines] == [[list(range(20))] * 4] * 200


@pytest.fixture
def listeners(crowd, manager):
    A = crowd.state("A", "on_event")
    for name, owner in {"a": Hero(), "b": Monster(), "c": Hero()}.items():
        manager.create_fsm(owner, A(), name=name).start()
    return manager


def test_a_broadcast_counts_the_machines_that_took_it_and_can_pick_an_owner_type(crowd, listeners):
    crowd.always("b A.event", always)
    assert (listeners.broadcast(1), listeners.broadcast(2, Hero)) == (1, 0)
    assert crowd.take() == [
        "a A.event(1)",
        "b A.event(1)",
        "c A.event(1)",
        "a A.event(2)",
        "c A.event(2)",
    ]


def test_a_broadcast_reaches_everyone_before_it_raises(crowd, listeners):
    crowd.once("a A.event", fail())
    with pytest.raises(Boom):
        listeners.broadcast(1)
    assert crowd.take() == ["a A.event(1)", "b A.event(1)", "c A.event(1)"]


def test_a_broadcast_skips_machines_made_or_destroyed_meanwhile(crowd, listeners):
    def meddle(fsm):
        listeners.destroy_fsm(Monster, "b")
        listeners.adopt(Fsm(Hero(), type(fsm.current_state)())).start()

    crowd.once("a A.event", meddle)
    listeners.broadcast(1)
    assert crowd.take() == ["a A.event(1)", "c A.event(1)"]


def test_an_interrupt_ends_a_broadcast_and_keeps_the_errors_before_it(trace, abc, manager):
    for _ in range(3):
        manager.spawn(Hero(), abc[0]())
    trace.take()
    trace.once("A.event", fail())
    trace.once("A.event", fail(KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt) as caught:
        manager.broadcast(1)
    assert trace.take() == ["A.event(1)", "A.event(1)"]
    assert [type(error) for error in caught.value.__cause__.exceptions] == [Boom]
