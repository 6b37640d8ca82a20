import pytest

from gameframework import Blueprint
from tests.support import VISIT


@pytest.fixture
def abc(trace):
    return trace.states("A B C", f"{VISIT} on_event")


@pytest.fixture
def fsm(trace, abc):
    """A running machine in which "b" leads from A to B, and "c" from B to C."""
    A, B, C = abc
    plan = Blueprint(*abc)
    plan.add_transition(A, B, on="b")
    plan.add_transition(B, C, on="c")
    return trace.run(plan)
