import pytest

from gameframework import FsmManager
from tests.support import Trace


@pytest.fixture
def trace():
    return Trace()


@pytest.fixture
def crowd():
    """A trace whose lines open with the machine's name."""
    return Trace(label=lambda fsm: fsm.name)


@pytest.fixture
def manager():
    return FsmManager()
