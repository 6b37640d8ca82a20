"""The page's buttons hold still while the machine changes, in a real browser."""

from dataclasses import dataclass

import pytest

from gameframework import Blueprint, FsmState, Timer

from .browser import expect, row
from .rig import Guard, Idle, Walk

BOMB = Timer("bomb", 99.0)


@dataclass
class Hit:
    damage: int


class Swing(FsmState):
    """It adds a field, a timer and a transition to the cards above the buttons."""

    def on_enter(self, fsm):
        self.damage = 3

    def on_event(self, fsm, event):
        if event == BOMB:
            fsm.timers.start(BOMB)


GUARD = Blueprint(Idle, Swing, Walk)
GUARD.add_transition((Idle, Swing), Walk, on="alarm")
GUARD.add_transition(Swing, Idle, after=999.0)


@pytest.mark.parametrize("width", [600, 1280, 1600])
def test_a_change_of_state_leaves_the_same_button_under_the_pointer(rig, page, width):
    fsm = rig.manager.spawn(Guard(), GUARD)
    page.set_viewport_size({"width": width, "height": 800})
    with rig.running():
        page.goto(rig.inspector.url)
        row(page, "Guard").click()
        expect(page.locator("#diagram .active")).to_have_text("Idle")
        expect(page.locator("#force")).to_be_enabled()
        page.hover("#send")
    place = page.locator("#send").bounding_box()
    for state in Swing, Idle, Swing:
        fsm.change_state(state)
        with rig.running():
            expect(page.locator("#diagram .active")).to_have_text(state.__name__)
            expect(page.locator("#timers form:not([inert])")).to_have_count(int(state is Swing))
        assert page.locator("#send").bounding_box() == pytest.approx(place, abs=1.5)
    page.locator("main").evaluate("main => main.scrollTo(0, main.scrollHeight)")
    cards = [each.bounding_box() for each in page.locator("#machine .card:visible").all()]
    assert max(card["y"] + card["height"] for card in cards) > 200  # it cannot scroll to a blank


def test_the_buttons_move_only_once_and_closing_an_object_gives_its_room_back(rig, page):
    fsm = rig.manager.spawn({"bag": [1, 2, 3]}, GUARD)
    places = []
    page.goto(rig.inspector.url + "#machine=dict.%231&manager=FsmManager")
    for state in Swing, Idle:
        fsm.change_state(state)
        with rig.running():
            expect(page.locator("#diagram .active")).to_have_text(state.__name__)
        places.append(page.locator("#send").bounding_box()["y"])
    assert places[0] == pytest.approx(places[1], abs=1)
    with rig.running():
        for count in 3, 0:
            page.get_by_role("button", name="bag").click()
            expect(page.locator("#objects .indent")).to_have_count(count)
            places.append(page.locator("#send").bounding_box()["y"])
    assert places[3] < places[2]


SHIELD = Timer("shield", 99.0)
ARMED = Blueprint(Swing, Idle)
ARMED.add_transition(Swing, Idle, on=Hit)
ARMED.add_transition((Swing, Idle), Swing, on="block", cooldown=SHIELD)


def test_no_button_moves_up_when_a_state_takes_its_timers_and_events_away(rig, page):
    fsm = rig.manager.spawn(Guard(), ARMED)
    buttons = page.locator("#data form button")

    def places_in(state):
        fsm.change_state(state)
        with rig.running():
            expect(page.locator("#diagram .active")).to_have_text(state.__name__)
            expect(page.get_by_label("damage")).to_have_count(int(state is Swing))
        return [each.bounding_box()["y"] for each in buttons.all()]

    page.goto(rig.inspector.url + "#machine=Guard.%231&manager=FsmManager")
    before = places_in(Swing)
    assert places_in(Idle) == pytest.approx(before, abs=1)
    expect(page.locator("#timers form:not([inert]) strong")).to_have_text(["shield"])
