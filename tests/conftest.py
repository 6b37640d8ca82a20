import gc

import pytest

from gameframework import FsmManager
from tests.support import Stage, Trace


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


@pytest.fixture
def no_collector():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


@pytest.fixture(params=["alone", "managed"])
def stage(request, trace):
    return Stage(trace, FsmManager() if request.param == "managed" else None)
