"""A transition is worded alike in logs and diagrams."""

import functools
import gc
import weakref

import pytest

from gameframework import Blueprint, Fsm, make_state
from gameframework.diagram import to_dot
from tests.support import Hero

Idle, Flee = make_state("Idle"), make_state("Flee")


def is_below(limit, fsm):
    return True


def logged(function):
    return functools.wraps(function)(lambda *args: function(*args))


def causes_in(owner, blueprint):
    fsm, causes = Fsm(owner, blueprint), []
    fsm.start()
    fsm.observe(lambda change: causes.append(str(change.cause)))
    fsm.update(1.0)
    return causes


@pytest.mark.parametrize(
    ("options", "label"),
    [
        ({"when": lambda fsm: len(fsm.owner) > 0}, "when len(owner) > 0"),
        ({"after": lambda fsm: 0.5, "when": lambda fsm: 1 < 2}, "after 0.5, when 1 < 2"),
        ({"when": logged(lambda fsm: fsm.owner.count(1))}, "when count(1)"),
        ({"when": functools.partial(is_below, 3)}, "when is_below"),
        ({"when": eval("lambda fsm: True")}, "when (lambda)"),
    ],
)
def test_a_log_and_a_diagram_use_the_same_words(options, label):
    blueprint = Blueprint(Idle, Flee)
    blueprint.add_transition(Idle, Flee, **options)

    assert causes_in([1], blueprint) == [label]
    assert label in to_dot(blueprint)


def test_a_label_keeps_nothing_alive_that_its_guard_captured():
    def play(hero):
        blueprint = Blueprint(Idle, Flee)
        blueprint.add_transition(Idle, Flee, when=lambda fsm: hero is not None)
        assert causes_in(hero, blueprint) == ["when hero is not None"]
        return weakref.ref(hero)

    hero = play(Hero())
    gc.collect()

    assert hero() is None
