import copy

import pytest

from gameframework import GameFramework, GameFrameworkError
from gameframework.batch import BatchManager, BatchState, FsmBatch
from gameframework.saving import SnapshotError
from gameframework.testing import run_for, run_until
from tests.support import refused

from .conftest import A, C, Script, fail


@pytest.fixture
def manager(batch):
    manager = BatchManager()
    manager.add(batch)
    return manager


@pytest.fixture
def other(script):
    other = FsmBatch(script, C(), capacity=1)
    other.spawn(1)
    script.take()
    return other


def test_a_managed_batch_gets_scaled_and_real_time_and_is_shut_down_with_the_game():
    class Timed(BatchState):
        def on_update(self, batch, rows, dt, real_dt):
            batch.owner.append((dt, real_dt))

    with GameFramework(time_scale=0.5) as game:
        batch = game.get_module(BatchManager).add(FsmBatch([], Timed(), capacity=1))
        batch.spawn(1)
        game.update(1.0)
        game.get_module(BatchManager).paused = True
        game.update(1.0)
    assert (batch.owner, batch.is_shut_down) == ([(0.5, 1.0)], True)


def test_it_lists_its_batches_until_they_are_removed_or_shut_down(manager, batch, other):
    manager.add(other)
    assert (list(manager), manager.count) == ([batch, other], 2)
    assert [manager.remove(batch), manager.remove(batch)] == [True, False]
    other.shutdown()
    assert (list(manager), len(manager), bool(manager), batch.count) == ([], 0, True, 4)


def test_a_batch_added_in_a_frame_waits_and_one_removed_is_skipped(manager, other, script):
    script.on("A.update", lambda batch, rows: manager.remove(other) or manager.add(other))
    manager.update(0.5)
    manager.update(0.5)
    assert script.take() == ["A.update [0, 1]", "B.update [2, 3]"] * 2


def test_shutdown_reaches_every_batch_before_it_raises(manager, other, script):
    manager.add(other)
    script.on("A.leave", fail)
    with pytest.raises(ValueError, match="boom"):
        manager.shutdown()
    assert script.take() == [
        "A.leave [0, 1] shutdown",
        "B.leave [2, 3] shutdown",
        "C.leave [0] shutdown",
    ]
    with pytest.raises(GameFrameworkError, match="takes no more batches"):
        manager.add(other)


def test_misuse_is_refused(manager, batch, script):
    script.on("A.update", lambda batch, rows: manager.update(0.5))
    for call, message in [
        (lambda: batch.update(0.5), "its manager updates it"),
        (lambda: BatchManager().add(batch), "already has a manager"),
        (lambda: manager.add(FsmBatch), "Pass an FsmBatch"),
        (lambda: manager.update(0.5), "inside its own frame"),
    ]:
        with pytest.raises(GameFrameworkError, match=message):
            call()


def test_a_copy_that_is_made_in_a_frame_can_be_updated():
    script, manager, copies = Script(), BatchManager(), []
    manager.add(FsmBatch(script, A(), capacity=1)).spawn(1)
    script.on("A.update", lambda *_: script.plans.clear() or copies.append(copy.deepcopy(manager)))
    manager.update(0.5)
    (batch,) = copies[0]
    batch.owner.take()
    copies[0].update(0.5)
    assert (batch.owner.take(), batch.times.tolist()) == (["A.update [0]"], [1.0])


def test_a_batch_is_not_copied_in_the_middle_of_a_change():
    script = Script()
    script.on("A.enter", lambda batch, rows: copy.deepcopy(batch))
    with refused("change of state", "between frames", error=SnapshotError):
        FsmBatch(script, A(), capacity=1).spawn(1)


@pytest.mark.parametrize(("is_in_game", "dt"), [(False, 0.5), (True, 0.25)])
def test_the_test_helpers_run_a_managed_batch_through_its_game_or_manager(is_in_game, dt):
    class Timed(BatchState):
        def on_update(self, batch, rows, dt, real_dt):
            batch.owner.append(dt)

    manager = BatchManager()
    if is_in_game:
        GameFramework(time_scale=0.5).add_module(manager)
    batch = manager.add(FsmBatch([], Timed(), capacity=1))
    batch.spawn(1)
    run_for(batch, 1, dt=0.5)
    assert run_until(batch, lambda batch: len(batch.owner) == 3, dt=0.5) == 0.5
    assert batch.owner == [dt] * 3
    batch.shutdown()
    with refused("after 0 s, as the target has ended"):
        run_until(batch, lambda: False)
