import pytest

from tests.support import Boom, always, destroy, fail, go, send

OFFERS = ["Stand.event(1)", "Aim.event(1)", "Fight.event(1)"]


def test_an_event_sent_anywhere_starts_innermost_and_bubbles(trace, t):
    fsm = trace.run(t.root)
    fsm.change_state(t.Walk)
    trace.take()
    for machine in (fsm, *fsm.children):
        assert machine.send(1) is False
        assert trace.take() == ["Slow.event(1)", "Walk.event(1)", *OFFERS[1:]]


def test_every_region_is_offered_what_one_took_but_the_parent_is_not(trace, t):
    t.root.add_transition(t.Fight, t.Rest, on=1)
    trace.once("Stand.event", always)
    assert (trace.run(t.root).send(1), trace.take()) == (True, OFFERS[:2])


def test_a_region_is_not_offered_an_event_after_its_parent_reentered(trace, t):
    trace.once("Stand.event", go(t.Fight))
    assert trace.run(t.root).send(1) is True
    assert [line for line in trace.take() if ".event" in line] == OFFERS[:1]


def test_a_region_that_destroys_ends_the_event(trace, t):
    trace.once("Stand.event", destroy)
    trace.run(t.root).send(1)
    assert trace.take() == [OFFERS[0], "Aim.leave(True)", "Stand.leave(True)", "Fight.leave(True)"]


def test_a_region_that_raises_ends_the_event_and_the_next_works(trace, t):
    fsm = trace.run(t.root)
    trace.once("Stand.event", fail())
    with pytest.raises(Boom, match="Stand"):
        fsm.send(1)
    fsm.send(1)
    assert trace.take() == [OFFERS[0], *OFFERS]


@pytest.mark.parametrize("hook", ["Fight.enter", "Stand.enter"])
def test_all_regions_enter_before_any_event_is_delivered(trace, t, resting, hook):
    trace.once(hook, send(1))
    resting.change_state(t.Fight)
    assert trace.take()[1:] == ["Fight.enter", "Stand.enter", "Aim.enter", *OFFERS]


def test_an_event_posted_to_a_child_opens_the_roots_update(trace, t):
    fsm = trace.run(t.root)
    fsm.children[1].post(1)
    fsm.update(1.0)
    assert trace.take() == [*OFFERS, "Fight.update(1, 1)", "Stand.update(1, 1)", "Aim.update(1, 1)"]
