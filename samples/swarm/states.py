"""Each hook runs once a frame, for all the agents in its state."""

import numpy as np
from numpy.typing import NDArray

from gameframework.batch import BatchState, FsmBatch, Rows

from .field import Field


class Wander(BatchState[Field]):
    fade_out_time = 0.1
    speed = 1.0

    def on_enter(self, batch: FsmBatch[Field], rows: Rows) -> None:
        heading = batch.owner.random.uniform(0, 2 * np.pi, len(rows))
        batch.owner.velocity[rows] = self.speed * np.exp(1j * heading)

    def on_update(self, batch: FsmBatch[Field], rows: Rows, dt: float, real_dt: float) -> None:
        batch.owner.move(rows, dt)


class Flee(BatchState[Field]):
    def on_enter(self, batch: FsmBatch[Field], rows: Rows) -> None:
        field = batch.owner
        heading = np.angle(field.away_from_hunters(rows))
        field.velocity[rows] = field.random.uniform(1, 7, len(rows)) * np.exp(1j * heading)

    def on_update(self, batch: FsmBatch[Field], rows: Rows, dt: float, real_dt: float) -> None:
        batch.owner.move(rows, dt)


class Rest(BatchState[Field]):
    def can_leave(self, batch: FsmBatch[Field], rows: Rows) -> NDArray[np.bool_]:
        """An agent that is out of breath stays down, even with a hunter near."""
        return batch.times[rows] >= 0.5


def sees_a_hunter(batch: FsmBatch[Field], rows: Rows) -> NDArray[np.bool_]:
    return batch.owner.is_near_a_hunter(rows, 8.0)


def a_while(batch: FsmBatch[Field], rows: Rows) -> NDArray[np.float64]:
    return batch.owner.random.uniform(1.5, 3.5, len(rows))


def make_swarm(field: Field) -> FsmBatch[Field]:
    agents = len(field.position)
    swarm = FsmBatch(field, Wander(), Flee(), Rest(), capacity=agents, fade_time=0.5)
    swarm.add_transition((Wander, Rest), Flee, when=sees_a_hunter)
    swarm.add_transition(Flee, Rest, after=1.0)
    swarm.add_transition(Rest, Wander, after=a_while)
    swarm.spawn(agents)
    return swarm
