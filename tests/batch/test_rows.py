import copy

import numpy as np
import pytest

from gameframework import FsmDestroyedError, GameFrameworkError, StateStatus
from gameframework.batch import FsmBatch

from .conftest import A, B, C, Recorded, arrays_of


def test_spawn_takes_the_lowest_free_rows(batch, script):
    batch.destroy([0, 2])
    assert batch.spawn(3, C).tolist() == [0, 2, 4]
    assert script.take() == ["A.leave [0] shutdown", "B.leave [2] shutdown", "C.enter [0, 2, 4]"]
    assert batch.tags.tolist() == [2, 0, 2, 1, 2, -1]
    assert batch.rows_in(C).tolist() == [0, 2, 4]
    assert batch.counts() == {A: 1, B: 1, C: 3}
    assert repr(batch) == "<FsmBatch 'Script': 5 of 6 rows>"


@pytest.mark.parametrize(
    "rows",
    [
        [3, 1, 3],
        (1, 3),
        range(1, 4, 2),
        np.array([3, 1], np.uint64),
        [False, True] * 2 + [False] * 2,
    ],
)
def test_rows_may_be_indices_in_any_order_or_a_mask(batch, script, rows):
    batch.change_state(rows, C)
    assert script.take() == ["A.leave [1]", "B.leave [3]", "C.enter [1, 3]"]


@pytest.mark.parametrize("row", [1, np.int32(1)])
def test_one_row_changed_to_its_own_state_leaves_and_re_enters(batch, script, row):
    batch.update(0.5)
    script.take()
    batch.change_state(row, A)
    assert script.take() == ["A.leave [1]", "A.enter [1]"]
    assert batch.times.tolist() == [0.5, 0, 0.5, 0.5, 0, 0]


def test_no_hook_runs_for_no_rows(batch, script):
    batch.spawn(0)
    batch.change_state([], C)
    batch.destroy(np.zeros(6, bool))
    assert script.take() == []


def test_a_row_that_a_hook_moves_or_spawns_is_first_updated_next_frame(batch, script):
    script.on("A.update", lambda batch, rows: (batch.change_state([0, 2], B), batch.spawn(1, C)))
    batch.update(0.5)
    assert script.take() == [
        "A.update [0, 1]",
        "A.leave [0]",
        "B.leave [2]",
        "B.enter [0, 2]",
        "C.enter [4]",
        "B.update [3]",
    ]
    assert batch.times.tolist() == [0, 0.5, 0, 0.5, 0, 0]


def test_the_one_subclass_stands_in_for_its_base(script, batch):
    assert FsmBatch(script, C(), capacity=1).tag_of(Recorded) == 0
    with pytest.raises(GameFrameworkError, match="Recorded could mean A, B, C"):
        batch.tag_of(Recorded)


def test_no_array_but_targets_can_be_made_writable(batch, script):
    arrays = [batch.tags, batch.times, batch.weights(A), batch.statuses(A)]
    script.on("A.update", lambda batch, rows: arrays.append(rows))
    batch.update(0.5)
    assert len(arrays) == 5
    for array in arrays:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.flags.writeable = True


def test_resize_keeps_rows_times_targets_and_fades(batch):
    batch.fade_time = 1.0
    batch.change_state(0, B)
    batch.update(0.25)
    batch.targets[1] = 2
    batch.resize(4)
    batch.resize(5)
    assert arrays_of(batch) == [[1, 0, 1, 1, -1], [0.25] * 4 + [0], [-1, 2, -1, -1, -1]]
    assert batch.weights(A).tolist() == [0.75, 1, 0, 0, 0]
    assert batch.statuses(B)[:2].tolist() == [StateStatus.ENTERING, StateStatus.INACTIVE]


def test_targets_kept_from_before_a_resize_refuse_a_write(batch):
    stale = batch.targets
    batch.resize(7)
    with pytest.raises(ValueError, match="read-only"):
        stale[0] = 1


def test_a_hook_may_grow_the_batch_but_not_shrink_it(batch, script):
    script.on("A.update", lambda batch, rows: (batch.resize(8), batch.spawn(4, C)))
    script.on("B.update", lambda batch, rows: batch.resize(7))
    with pytest.raises(GameFrameworkError, match="cannot shrink from inside its own hook"):
        batch.update(0.5)
    assert script.take() == ["A.update [0, 1]", "C.enter [4, 5, 6, 7]", "B.update [2, 3]"]


def test_shutdown_from_a_hook_leaves_every_row_once_and_is_permanent(batch, script):
    script.on("A.update", lambda batch, rows: batch.shutdown())
    batch.update(0.5)
    batch.shutdown()
    batch.update(0.5)
    assert script.take() == [
        "A.update [0, 1]",
        "A.leave [0, 1] shutdown",
        "B.leave [2, 3] shutdown",
    ]
    assert (batch.is_shut_down, batch.count) == (True, 0)
    with pytest.raises(FsmDestroyedError, match="cannot spawn"):
        batch.spawn(1)


def test_a_deep_copy_runs_on_by_itself(batch):
    twin = copy.deepcopy(batch)
    twin.targets[0] = 2
    twin.update(0.5)
    assert (twin.tags[0], twin.times[0]) == (2, 0.5)
    assert (batch.tags[0], batch.times[0]) == (0, 0)


def test_a_timer_added_in_mid_frame_counts_the_time_already_spent(batch, script):
    batch.add_transition((A, B), C, after=9.0)
    script.on("B.update", lambda batch, rows: batch.add_transition(B, A, after=0.5))
    batch.update(0.5)
    assert script.take() == [
        "A.update [0, 1]",
        "B.update [2, 3]",
        "B.leave [2, 3]",
        "A.enter [2, 3]",
    ]
