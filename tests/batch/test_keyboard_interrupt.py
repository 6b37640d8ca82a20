"""Ctrl-C, at each place in a busy frame where Python could deliver it."""

import sys
from itertools import count

import numpy as np
import pytest

from gameframework.batch import BatchManager, FsmBatch

from .conftest import A, B, C, Script


def busy_crowd(manager):
    """Its next frame follows a target, polls, fades, spawns, destroys and grows."""
    script = Script()
    batch = FsmBatch(script, A(), B(), C(), capacity=6, fade_time=1.0)
    if manager is not None:
        manager.add(batch)
    batch.add_transition(A, B, after=0.25)
    batch.add_transition(B, C, after=lambda batch, rows: 0.25)
    batch.add_transition(C, A, when=lambda batch, rows: True)
    for state in A, B, C:
        batch.spawn(2, state)
    batch.change_state(5, C)
    batch.targets[[0, 2]] = batch.tag_of(C)
    script.on("A.update", lambda batch, rows: batch.resize(8) or batch.spawn(2, C))
    script.on("B.leave", lambda batch, rows: 3 in rows and batch.destroy([3, 4]))
    script.on("A.enter", lambda batch, rows: batch.change_state(rows[:1], B))
    script.take()
    return batch


def interrupt(update, place):
    """Return the interrupt, kept as a debugger would keep it, or None if the frame was shorter."""
    places = count()

    def profile(frame, event, arg):
        if event in ("call", "c_call", "c_return") and next(places) == place:
            raise KeyboardInterrupt

    try:
        sys.setprofile(profile)
        update(0.25)
        sys.setprofile(None)
    except KeyboardInterrupt as error:
        return error
    assert next(places) <= place, "the interrupt was swallowed"
    return None


def hooks_by_row(lines, capacity):
    hooks = [[] for _ in range(capacity)]
    for line in lines:
        hook, _, rows = line.removesuffix(" shutdown").partition(" ")
        for row in rows.strip("[]").split(","):
            hooks[int(row)].append(hook)
    return hooks


@pytest.mark.parametrize("is_managed", [False, True])
def test_a_batch_runs_on_after_an_interrupt_at_any_call(is_managed):
    for place in count():
        manager = BatchManager() if is_managed else None
        batch = busy_crowd(manager)
        script, update = batch.owner, (manager or batch).update
        if (error := interrupt(update, place)) is None:
            break

        live = np.flatnonzero(batch.tags >= 0)
        assert batch.count == len(live), place
        assert sum(map(batch.weights, (A, B, C))) == pytest.approx(1.0 * (batch.tags >= 0)), place
        script.plans.clear()
        broken_frame = script.take()
        for _ in range(4):
            update(0.25)
        later = script.take()
        for row in live:
            hooks = hooks_by_row(later, batch.capacity)[row]
            assert {"A.update", "B.update", "C.update"} <= set(hooks), (place, error)

        batch.shutdown()
        for hooks in hooks_by_row(broken_frame + later + script.take(), batch.capacity):
            ends = [hook for hook in hooks if not hook.endswith("update")]
            assert all(map(str.__ne__, ends, ends[1:])), (place, "a hook ran twice", ends)
        assert batch.count == 0, place
    assert place > 300
