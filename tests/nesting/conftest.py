from types import SimpleNamespace

import pytest

from gameframework import Blueprint
from tests.support import VISIT


@pytest.fixture
def tree(trace):
    """Makes the blueprints of `Fight(Stand, Walk(Slow, Fast) | Aim, Fire), Rest`."""

    def make(hooks=f"{VISIT} on_event", history=False):
        names = "Fight Rest Stand Walk Slow Fast Aim Fire"
        t = SimpleNamespace(**{cls.__name__: cls for cls in trace.states(names, hooks)})
        t.root, t.legs = Blueprint(t.Fight, t.Rest), Blueprint(t.Stand, t.Walk)
        t.pace, t.arms = Blueprint(t.Slow, t.Fast), Blueprint(t.Aim, t.Fire)
        t.legs.nest(t.Walk, t.pace)
        t.root.nest(t.Fight, t.legs, t.arms, history=history)
        return t

    return make


@pytest.fixture
def t(tree):
    return tree()


@pytest.fixture
def resting(trace, t):
    """A machine of the tree that is in Rest."""
    fsm = trace.run(t.root)
    fsm.change_state(t.Rest)
    trace.take()
    return fsm
