"""Batches and their manager."""

from typing import TypedDict, assert_type

import numpy as np
from numpy.typing import NDArray

from gameframework import ANY, FsmState, GameFramework
from gameframework.batch import BatchManager, BatchState, FsmBatch, Rows


class Crowd:
    fear: NDArray[np.float64]


class Herd(Crowd):
    pass


class Wander(BatchState[Crowd]):
    def can_leave(self, batch: FsmBatch[Crowd], rows: Rows) -> NDArray[np.bool_]:
        return batch.times[rows] > 1


class Flee(BatchState[Herd]):
    def on_update(self, batch: FsmBatch[Herd], rows: Rows, dt: float, real_dt: float) -> None:
        assert_type(batch.owner, Herd)
        batch.change_state(rows[batch.owner.fear[rows] < 1], Wander)


class Single(FsmState[Crowd]):
    pass


class Urgency(TypedDict):
    priority: int


def right(game: GameFramework) -> None:
    batch = FsmBatch[Herd](Herd(), Wander(), Flee(), capacity=10)
    assert_type(game.get_module(BatchManager).add(batch), FsmBatch[Herd])
    batch.add_transition(Wander, Flee, when=lambda batch, rows: batch.owner.fear[rows] > 1)
    batch.add_transition((Wander, Flee), Wander, after=lambda batch, rows: batch.owner.fear[rows])
    batch.add_transition(ANY, Wander, after=3.0, priority=1, force=True)
    batch.add_transition(Wander, Flee, **Urgency(priority=2))
    rows = assert_type(batch.spawn(5), Rows)
    batch.targets[rows] = batch.tag_of(Flee)
    batch.change_state([0, 1], Flee)
    batch.destroy(batch.tags == 0)


def wrong(batch: FsmBatch[Crowd]) -> None:
    batch.spawn(1, Flee)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    batch.change_state(0, Single)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    batch.change_state(0, Wander())  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    batch.destroy(batch.times)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    batch.tags = batch.targets  # type: ignore[misc]  # pyright: ignore[reportAttributeAccessIssue]
