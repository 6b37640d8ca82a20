"""Copies of a blueprint, and the cost of declaring a large one."""

import copy
import sys
from itertools import pairwise

import pytest

from gameframework import Blueprint, Fsm, make_state
from tests.support import Hero

Stand, Flee, Calm, Wary = map(make_state, ["Stand", "Flee", "Calm", "Wary"])


def events_taken(blueprint):
    def takes(event):
        (fsm := Fsm(Hero(), blueprint)).start()
        return fsm.send(event)

    return [event for event in ("both", "original", "copy") if takes(event)]


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy])
def test_a_copy_of_an_unfrozen_blueprint_is_edited_and_frozen_alone(clone, monkeypatch):
    soldier = Blueprint(Stand, Flee, fade_time=0.5)
    monkeypatch.setitem(globals(), "SOLDIER", soldier)
    soldier.add_transition(Stand, Flee, on="both", when=lambda fsm, event: True)

    twin = clone(soldier)
    twin.add_transition(Stand, Flee, on="copy")
    twin.nest(Stand, Blueprint(Calm))
    assert (events_taken(twin), Fsm(Hero(), twin).fade_time) == (["both", "copy"], 0.5)

    soldier.add_transition(Stand, Flee, on="original")
    assert events_taken(soldier) == ["both", "original"]
    assert not Fsm(Hero(), soldier).has_state(Calm)


def test_a_deep_copy_has_children_of_its_own():
    soldier, mood = Blueprint(Stand), Blueprint(Calm, Wary)
    soldier.nest(Stand, mood)

    twin, twin_mood = copy.deepcopy([soldier, mood])
    twin_mood.add_transition(Calm, Wary, on="copy")
    assert events_taken(twin) == ["copy"]

    mood.add_transition(Calm, Wary, on="original")
    assert events_taken(soldier) == ["original"]


def test_a_frozen_blueprint_is_shared_by_a_deep_copy_and_unfrozen_by_a_shallow_one():
    soldier = Blueprint(Stand, Flee)
    Fsm(Hero(), soldier)

    twin = copy.copy(soldier)
    twin.add_transition(Stand, Flee, on="copy")

    assert copy.deepcopy(soldier) is soldier
    assert (events_taken(soldier), events_taken(twin)) == ([], ["copy"])


def test_declaring_takes_steps_in_proportion_to_the_size():
    def steps_for(count):
        states, steps = [make_state(f"S{number}") for number in range(count)], []

        def count_step(frame, event, argument):
            steps.append(event)
            return count_step

        previous = sys.gettrace()
        sys.settrace(count_step)
        try:
            blueprint = Blueprint(*states)
            for source, target in pairwise(states):
                blueprint.add_transition(source, target, after=1.0)
        finally:
            sys.settrace(previous)
        return len(steps)

    assert steps_for(500) < 11 * steps_for(50)
