"""A batch takes the values that NumPy code has at hand."""

import numpy as np
import pytest

from gameframework import Blackboard, GameFrameworkError
from gameframework.batch import BatchManager, BatchState, FsmBatch
from gameframework.saving import SnapshotError, restore, snapshot
from tests.support import refused

from .conftest import A, B, C

FLAGS = [(0, False), (1, True), (np.False_, False), (np.True_, True), (None, False)]


def frames_spent_in_a(script, after, count):
    batch = FsmBatch(script, A(), B(), capacity=count)
    batch.add_transition(A, B, after=after)
    batch.spawn(count)
    frames = np.zeros(count, int)
    while len(waiting := batch.rows_in(A)):
        frames[waiting] += 1
        batch.update(1 / 60)
    return frames.tolist()


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_delays_of_any_precision_end_on_their_frame(script, dtype):
    frames = np.arange(1, 301)
    delays = (frames / 60).astype(dtype)
    assert frames_spent_in_a(script, lambda batch, rows: delays[rows], 300) == frames.tolist()


@pytest.mark.parametrize(("seconds", "frames"), [(0.1, 6), (0.2, 12), (0.3, 18), (0.10001, 7)])
def test_a_fixed_float32_delay_ends_on_its_frame(script, seconds, frames):
    assert frames_spent_in_a(script, np.float32(seconds), 1) == [frames]


def test_what_np_where_returns_serves_as_rows(batch):
    batch.change_state(np.where(batch.tags == 1), C)
    batch.destroy(np.nonzero(batch.tags == 0))
    batch.destroy(np.where(batch.tags == 1))
    assert batch.tags.tolist() == [-1, -1, 2, 2, -1, -1]


def test_np_where_of_a_grid_is_refused(batch):
    with pytest.raises(GameFrameworkError, match="for rows"):
        batch.destroy(np.where(np.eye(2)))


@pytest.mark.parametrize("kind", [np.int64, np.uint8])
def test_a_priority_may_be_a_numpy_integer(batch, kind):
    batch.add_transition(A, B, priority=kind(0))
    batch.add_transition(A, C, priority=kind(1))
    batch.update(0.5)
    assert batch.rows_in(C).tolist() == [0, 1]


@pytest.mark.parametrize(("flag", "meaning"), FLAGS)
def test_flags_take_0_1_and_numpys_bools(script, flag, meaning):
    class Locked(BatchState):
        def can_leave(self, batch, rows):
            return False

    class Last(BatchState):
        is_final = flag

    manager = BatchManager()
    batch = manager.add(FsmBatch(script, Locked(), Last(), A(), capacity=2))
    batch.add_transition(Locked, A, force=flag)
    batch.add_transition(Last, A)
    batch.spawn(1)
    batch.spawn(1, Last)
    manager.update(0.5)
    manager.paused = flag
    assert batch.tags.tolist() == ([2, 1] if meaning else [0, 2])
    assert manager.paused is (None if flag is None else meaning)


@pytest.mark.parametrize("text", ["no", "", np.str_("1")])
def test_flags_refuse_text(batch, text):
    manager = BatchManager()
    for name, call in {
        "force": lambda: batch.add_transition(A, C, after=lambda batch, rows: 0, force=text),
        "paused": lambda: setattr(manager, "paused", text),
        "is_final": lambda: type("Last", (BatchState,), {"is_final": text}),
    }.items():
        with pytest.raises(GameFrameworkError, match=f"{name} .*Give True or False"):
            call()
    batch.update(0.5)
    assert (manager.paused, batch.counts()[C]) == (False, 0)


@pytest.mark.parametrize("value", [np.True_, np.float32(0.5), np.int64(3)])
def test_the_advice_for_saving_a_numpy_scalar_works(value):
    (board := Blackboard())["x"] = value
    with refused("value.item()", f"numpy.{type(value).__name__}", error=SnapshotError):
        snapshot(board)
    board["x"] = value.item()
    restore(loaded := Blackboard(), snapshot(board))
    assert loaded["x"] == value
