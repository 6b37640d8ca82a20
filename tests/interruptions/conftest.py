from types import SimpleNamespace

import pytest

from gameframework import Blueprint
from tests.support import STACKED


@pytest.fixture
def abc(trace):
    return trace.states("A B C", STACKED)


@pytest.fixture
def t(trace):
    """The blueprints of `Fight(Stand, Walk | Aim, Fire), Stun, Dead`."""
    states = trace.states("Fight Stun Dead Stand Walk Aim Fire", STACKED)
    t = SimpleNamespace(**{cls.__name__: cls for cls in states})
    t.root = Blueprint(t.Fight, t.Stun, t.Dead)
    t.legs, t.arms = Blueprint(t.Stand, t.Walk), Blueprint(t.Aim, t.Fire)
    t.root.nest(t.Fight, t.legs, t.arms, history=True)
    return t
