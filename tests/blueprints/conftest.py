import pytest

from tests.support import VISIT


@pytest.fixture
def abc(trace):
    return trace.states("A B C", VISIT)
