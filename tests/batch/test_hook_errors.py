import random
from collections import Counter

import numpy as np
import pytest

from gameframework import GameFrameworkError, TransitionLoopError
from gameframework.batch import FsmBatch

from .conftest import A, B, C, fail


def test_a_change_completes_though_hooks_raise(batch, script):
    script.on("A.leave", fail)
    script.on("C.enter", fail)
    with pytest.raises(ExceptionGroup) as caught:
        batch.change_state([1, 2], C)
    assert [error.__notes__ for error in caught.value.exceptions] == [
        ["Raised in A.on_leave of FsmBatch 'Script'."],
        ["Raised in C.on_enter of FsmBatch 'Script'."],
    ]
    assert script.take() == ["A.leave [1]", "B.leave [2]", "C.enter [1, 2]"]
    assert batch.tags.tolist() == [0, 2, 2, 1, -1, -1]


def test_only_the_innermost_hook_is_named(batch, script):
    script.on("A.update", lambda batch, rows: batch.change_state(rows, C))
    script.on("C.enter", fail)
    with pytest.raises(ValueError, match="boom") as caught:
        batch.update(0.5)
    assert caught.value.__notes__ == ["Raised in C.on_enter of FsmBatch 'Script'."]


def test_a_guard_that_raises_is_named(batch):
    batch.add_transition(A, C, when=fail)
    with pytest.raises(ValueError, match="boom") as caught:
        batch.update(0.5)
    assert caught.value.__notes__ == [
        "Raised in the guard of the transition A -> C, of FsmBatch 'Script'."
    ]


def test_no_time_passes_for_states_that_an_error_cost_their_turn(batch, script):
    script.on("A.update", fail)
    with pytest.raises(ValueError, match="boom"):
        batch.update(0.5)
    assert batch.times.tolist() == [0.5, 0.5, 0, 0, 0, 0]
    script.plans.clear()
    batch.update(0.5)
    assert script.take() == ["A.update [0, 1]", "A.update [0, 1]", "B.update [2, 3]"]


def test_on_leave_may_not_change_the_rows_that_are_leaving(batch, script):
    script.on("A.leave", lambda batch, rows: batch.change_state(rows, B))
    with pytest.raises(GameFrameworkError, match="cannot change row 0 to B from on_leave"):
        batch.change_state(0, C)
    assert script.take() == ["A.leave [0]", "C.enter [0]"]


def test_rows_destroyed_from_on_leave_leave_once_and_do_not_enter(batch, script):
    script.on("A.leave", lambda batch, rows: batch.destroy([0, 2]))
    batch.change_state(range(4), C)
    assert script.take() == [
        "A.leave [0, 1]",
        "B.leave [2] shutdown",
        "B.leave [3]",
        "C.enter [1, 3]",
    ]


def test_an_endless_exchange_names_its_cycle(batch, script):
    script.on("B.enter", lambda batch, rows: batch.change_state(rows, C))
    script.on("C.enter", lambda batch, rows: batch.change_state(rows, B))
    with pytest.raises(TransitionLoopError) as caught:
        batch.change_state(0, C)
    assert caught.value.cycle == ("B", "C")
    assert 100 < len(script.take()) <= 200  # two hooks for each of at most 100 changes


def test_update_from_a_hook_raises(batch, script):
    script.on("C.enter", lambda batch, rows: batch.update(0.5))
    with pytest.raises(GameFrameworkError, match="from inside its own hook"):
        batch.spawn(1, C)


@pytest.mark.parametrize("seed", range(60))
def test_enters_and_leaves_alternate_whatever_hooks_do(script, seed):
    rng = random.Random(seed)
    batch = FsmBatch(script, A(), B(), C(), capacity=8, fade_time=1.0)
    batch.add_transition(A, B, after=0.5)
    visits, faults = {}, []

    def act():
        live = np.flatnonzero(batch.tags >= 0).tolist()
        some, state = rng.sample(live, rng.randint(0, len(live))), rng.choice([A, B, C])
        rng.choice(
            [
                lambda: batch.spawn(rng.randint(1, 4), state),
                lambda: batch.change_state(some, state),
                lambda: batch.destroy(some[:2]),
                lambda: batch.targets.put(some, batch.tag_of(state)),
                lambda: batch.resize(batch.capacity + 1),
                lambda: batch.update(0.25),
                lambda: fail(batch, some),
            ]
        )()

    def hook(before, after):
        def run(batch, rows):
            faults.extend(row for row in rows.tolist() if visits.get(row) is not before)
            visits.update(dict.fromkeys(rows.tolist(), after))
            if rng.random() < 0.4:
                act()

        return run

    for state in A, B, C:
        script.on(f"{state.__name__}.enter", hook(None, state))
        script.on(f"{state.__name__}.update", hook(state, state))
        script.on(f"{state.__name__}.leave", hook(state, None))
    for step in [act] * 60 + [batch.shutdown]:
        try:
            step()
        except* (ValueError, GameFrameworkError) as group:
            faults.extend(filter(None, [group.subgroup(is_unplanned)]))
        assert +Counter(batch.counts()) == Counter(filter(None, visits.values()))
        assert batch.count == np.count_nonzero(batch.tags >= 0)
        assert sum(map(batch.weights, (A, B, C))) == pytest.approx(1.0 * (batch.tags >= 0))
    assert (faults, batch.count) == ([], 0)


def is_unplanned(error):
    return isinstance(error, ValueError) and error.args != ("boom",)
