import numpy as np
import pytest

from gameframework.batch import BatchState, FsmBatch


class Script:
    """An owner that records its batch's hooks, and then runs what a test planned for them."""

    def __init__(self):
        self.lines = []
        self.plans = {}

    def on(self, hook, action):
        self.plans[hook] = action

    def take(self):
        lines, self.lines = self.lines, []
        return lines

    def run(self, hook, batch, rows, suffix=""):
        self.lines.append(f"{hook} {rows.tolist()}{suffix}")
        if hook in self.plans:
            self.plans[hook](batch, rows)


class Recorded(BatchState):
    def on_enter(self, batch, rows):
        batch.owner.run(f"{type(self).__name__}.enter", batch, rows)

    def on_update(self, batch, rows, dt, real_dt):
        batch.owner.run(f"{type(self).__name__}.update", batch, rows)

    def on_leave(self, batch, rows, is_shutdown):
        batch.owner.run(f"{type(self).__name__}.leave", batch, rows, " shutdown" * is_shutdown)


class A(Recorded):
    pass


class B(Recorded):
    pass


class C(Recorded):
    pass


def fail(batch, rows):
    raise ValueError("boom")


def arrays_of(batch):
    return [np.array(each).tolist() for each in (batch.tags, batch.times, batch.targets)]


@pytest.fixture
def script():
    return Script()


@pytest.fixture
def batch(script):
    """Rows 0 and 1 in A, 2 and 3 in B, 4 and 5 free."""
    batch = FsmBatch(script, A(), B(), C(), capacity=6)
    batch.spawn(2)
    batch.spawn(2, B)
    script.take()
    return batch
