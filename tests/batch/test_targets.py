import pytest

from gameframework.batch import FsmBatch

from .conftest import A, B, Recorded


def test_an_update_starts_by_following_targets(batch, script):
    batch.targets[[0, 1, 2]] = 2, 0, 2
    batch.update(0.5)
    assert script.take() == [
        "A.leave [1]",
        "A.enter [1]",
        "A.leave [0]",
        "B.leave [2]",
        "C.enter [0, 2]",
        "A.update [1]",
        "B.update [3]",
        "C.update [0, 2]",
    ]
    assert batch.targets.tolist() == [-1] * 6


def test_a_refused_target_waits_until_the_state_agrees_or_the_row_changes(script):
    class Locked(Recorded):
        def can_leave(self, batch, rows):
            return batch.times[rows] >= 1

    batch = FsmBatch(script, Locked(), A(), B(), capacity=2)
    batch.targets[batch.spawn(2)] = 1
    batch.update(1.0)
    assert batch.targets.tolist() == [1, 1]
    batch.change_state(1, B)
    batch.update(1.0)
    assert batch.tags.tolist() == [1, 2]


def test_a_target_written_by_a_hook_is_followed_next_frame(batch, script):
    script.on("A.leave", lambda batch, rows: batch.targets.put(rows, 2))
    batch.targets[0] = 1
    batch.update(0.5)
    assert batch.tags[0] == 1
    batch.update(0.5)
    assert batch.tags[0] == 2


def test_a_can_leave_that_raises_drops_its_targets(script):
    class Broken(Recorded):
        def can_leave(self, batch, rows):
            raise ValueError("boom")

    batch = FsmBatch(script, Broken(), A(), capacity=1)
    batch.targets[batch.spawn(1)] = 1
    with pytest.raises(ValueError, match="boom"):
        batch.update(0.5)
    batch.update(0.5)
    assert script.take() == ["Broken.enter [0]", "Broken.update [0]"]
