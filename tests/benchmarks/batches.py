"""A batch, against the same crowd in hand-written NumPy."""

import numpy as np

from gameframework.batch import BatchState, FsmBatch

from .harness import DT, Race, row

CROWD = 1_000_000
SPEEDS = 1.0, 3.0, -0.5
STAYS = 1.0, 0.75, 1.25
WARM_UP_FRAMES = 60


def mover(speed):
    class Move(BatchState):
        def on_update(self, batch, rows, dt, real_dt):
            batch.owner[rows] += speed * dt

    return Move


class HandBatch:
    """Byte tags, one addition for all clocks, one mask per state, and no check of anything."""

    def __init__(self):
        self.x = np.zeros(CROWD)
        self.tags = np.zeros(CROWD, np.int8)
        self.times = np.zeros(CROWD)

    def change_state(self, rows, tag):
        self.tags[rows] = tag
        self.times[rows] = 0.0

    def update(self, dt):
        self.times += dt
        masks = [self.tags == tag for tag in range(3)]
        for tag, mask in enumerate(masks):
            self.x[np.flatnonzero(mask)] += SPEEDS[tag] * dt
            due = np.flatnonzero((self.times >= STAYS[tag] - 1e-9) & mask)
            self.change_state(due, (tag + 1) % 3)


@row("Frame of 1,000,000 rows in a batch, per 1,000 rows", "the same in hand-written NumPy", 1.2)
def frame():
    states = [mover(speed) for speed in SPEEDS]
    ours, theirs = (
        FsmBatch(np.zeros(CROWD), *(cls() for cls in states), capacity=CROWD),
        HandBatch(),
    )
    for tag, state in enumerate(states):
        ours.add_transition(state, states[(tag + 1) % 3], after=STAYS[tag])
    ours.spawn(CROWD)

    # Scatter the states and their clocks, so that thousands of rows change in every frame.
    lots = np.random.default_rng(1).integers(3 * WARM_UP_FRAMES, size=CROWD, dtype=np.uint8)
    for lot in range(3 * WARM_UP_FRAMES):
        rows, tag = np.flatnonzero(lots == lot), lot % 3
        ours.change_state(rows, states[tag])
        theirs.change_state(rows, tag)
        if tag == 2:
            ours.update(DT)
            theirs.update(DT)

    def did_the_same():
        pairs = (ours.owner, theirs.x), (ours.tags, theirs.tags), (ours.times, theirs.times)
        just_changed = np.count_nonzero(ours.times == 0.0)
        return all(np.array_equal(*pair) for pair in pairs) and just_changed > 1000

    return Race(lambda: ours.update(DT), lambda: theirs.update(DT), did_the_same, CROWD // 1000)
