"""A batch that 0.1.0 pickled goes on as it would have."""

import pytest

from tests.release import RELEASE, has_release, saved_and_loaded

GAME = """
import pickle, sys
from pathlib import Path
from gameframework.batch import BatchManager, BatchState, FsmBatch

class Told(BatchState):
    def on_enter(self, batch, rows):
        print(type(self).__name__, rows.tolist())

class Rest(Told): ...
class Fly(Told): ...

def delay(batch, rows):
    return 0.5 + rows / 4

if sys.argv[1] == "save":
    batch = FsmBatch("birds", Rest(), Fly(), capacity=4, fade_time=0.5)
    batch.add_transition(Rest, Fly, after=delay)
    batch.add_transition(Fly, Rest, after=1.0)
    batch.spawn(3)
    for _ in range(3):
        batch.update(0.25)
    manager = BatchManager()
    manager.add(FsmBatch("bats", Rest(), Fly(), capacity=1)).add_transition(Rest, Fly, after=0.5)
    manager.paused = True
    Path("saved").write_bytes(pickle.dumps((batch, manager)))
else:
    batch, manager = pickle.loads(Path("saved").read_bytes())
print("---")
print(manager.paused)
(bats,), manager.paused = manager, False
bats.spawn(1)
for _ in range(31):  # their sum is a little under 0.5 after 30
    manager.update(1 / 60)
    print(bats.tags.tolist())
batch.spawn(1)
for _ in range(10):
    batch.update(0.25)
    print(batch.times.tolist(), batch.rows_in(Fly).tolist())
"""


@pytest.mark.skipif(not has_release(), reason=f"it needs git, and the commit {RELEASE}")
def test_it_has_the_same_hooks_and_times(tmp_path):
    expected, loaded = saved_and_loaded(GAME, tmp_path)
    assert len(expected) > 45
    assert loaded == expected
