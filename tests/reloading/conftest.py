import pytest

from gameframework import Fsm, FsmManager

from .project import Owner, project_in


@pytest.fixture
def project(tmp_path):
    with project_in(tmp_path) as project:
        yield project


class Host:
    """Runs one machine, alone or in a manager, so that one test serves for both."""

    def __init__(self, manager):
        self.manager = manager

    def start(self, *states):
        self.owner = Owner()
        self.fsm = (Fsm if self.manager is None else self.manager.create_fsm)(self.owner, *states)
        self.fsm.start()
        self.owner.take()
        return self.fsm

    def run(self, frames=1, dt=0.1):
        """Return what has been logged since the last call."""
        for _ in range(frames):
            (self.manager or self.fsm).update(dt)
        return self.owner.take()

    def take(self):
        return self.owner.take()


@pytest.fixture(params=["managed", "alone"])
def host(request):
    return Host(FsmManager() if request.param == "managed" else None)
