"""`post` is safe from a signal handler, which may run between any two steps of the library."""

import signal
import sys
from itertools import count

import pytest

from gameframework import COMPILED, Blueprint, Fsm, FsmManager, FsmState


class Listener(FsmState):
    def on_event(self, fsm, event):
        fsm.owner.append(event)


class Busy(Listener):
    def on_update(self, fsm, dt, real_dt):
        fsm.post("own")


class Wait(FsmState): ...


def listener(kind):
    """It listens throughout, while a timer wakes it every eight frames."""
    timer = Blueprint(Wait)
    timer.add_transition(Wait, Wait, after=2)
    blueprint = Blueprint(kind)
    blueprint.nest(kind, timer)
    return blueprint


def run_with_handler(update, handler, place):
    """Call `handler` at the call or return of that number. Return False if there were fewer."""
    places = count()

    def profile(frame, event, arg):
        if event in ("call", "c_return") and next(places) == place:
            handler()

    try:
        sys.setprofile(profile)
        update()
    finally:
        sys.setprofile(None)
    return next(places) > place


@pytest.mark.parametrize("is_managed", [True, False], ids=["managed", "alone"])
@pytest.mark.parametrize("frame", [0, 1, 4, 7, 8])
def test_a_post_at_any_point_of_a_frame_arrives_once_and_costs_no_time(is_managed, frame):
    blueprints = [listener(kind) for kind in (Listener, Busy, Listener)]
    for place in count():
        manager = FsmManager()
        machines = [
            (manager.create_fsm if is_managed else Fsm)([], each, name=str(at))
            for at, each in enumerate(blueprints)
        ]
        for fsm in machines:
            fsm.start()

        hosts = [manager] if is_managed else machines

        def update(hosts=hosts):
            for host in hosts:
                host.update(0.25)

        def post(machines=machines):
            for fsm in machines:
                fsm.post("signal")

        for _ in range(frame):
            update()
        if not run_with_handler(update, post, place):
            break
        update()
        assert [fsm.owner.count("signal") for fsm in machines] == [1] * 3, place
        for _ in range(18 - frame):
            update()
        assert [fsm.owner.count("signal") for fsm in machines] == [1] * 3, place
        assert machines[1].owner.count("own") == 19, place
        times = [(fsm.current_state_time, fsm.children[0].current_state_time) for fsm in machines]
        assert times == [(5, 1)] * 3, place
    assert place > (5 if COMPILED else 10)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="it needs an interval timer")
def test_a_real_handler_loses_no_event_while_the_game_posts_too(manager):
    fsm, posted = manager.spawn([], listener(Busy)), []

    def handle(*_):
        posted.append(len(posted))
        fsm.post(posted[-1])

    previous = signal.signal(signal.SIGVTALRM, handle)
    try:
        for total in range(1, 31):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.001)
            while len(posted) < total:
                manager.update(0.25)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    manager.update(0.25)
    assert [event for event in fsm.owner if event != "own"] == list(range(30))
