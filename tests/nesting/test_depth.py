"""Very deep trees."""

from gameframework import Blueprint, Fsm
from tests.support import Hero, refused


def tower(states):
    blueprint = Blueprint(states[-1])
    for state in reversed(states[:-1]):
        blueprint, child = Blueprint(state), blueprint
        blueprint.nest(state, child)
    return blueprint


def test_the_deepest_tree_enters_updates_and_leaves_in_order(trace):
    names = [f"S{level}" for level in range(151)]
    fsm = Fsm(Hero(), tower(trace.states(" ".join(names), "on_enter on_update on_leave")))
    fsm.start()
    fsm.update(1)
    fsm.destroy()
    assert trace.take() == [
        *(f"{name}.enter" for name in names),
        *(f"{name}.update(1, 1)" for name in names),
        *(f"{name}.leave(True)" for name in reversed(names)),
    ]


def test_a_deeper_tree_is_refused_before_it_fills_the_stack(trace):
    states = trace.states(" ".join(f"S{level}" for level in range(1000)))
    with refused("150 deep"):
        Fsm(Hero(), tower(states))
