import subprocess
import sys

import numpy as np
import pytest

from gameframework import ANY, FsmState, GameFrameworkError
from gameframework.batch import BatchState, FsmBatch
from tests.support import ROOT

from .conftest import A, B, C, arrays_of


class Stranger(BatchState):
    pass


@pytest.fixture
def refuses(batch, script):
    def check(call, message):
        before = arrays_of(batch)
        with pytest.raises(GameFrameworkError, match=message):
            call()
        assert (arrays_of(batch), script.take()) == (before, [])

    return check


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([0, -1], "row -1 is out of range"),
        ([0, 6], "row 6 is out of range"),
        (np.array([2**64 - 1], np.uint64), "out of range"),
        ([0, 4], "row 4 is free"),
        (np.ones(6, bool), "row 4 is free"),
        (np.ones(2, bool), "mask of length 2, but its capacity is 6"),
        (np.zeros(0, bool), "mask of length 0"),
        (np.zeros(2), "an array of float64"),
        (np.zeros((2, 1), int), r"shape \(2, 1\)"),
        *[(each, "for rows") for each in (True, None, "0", 1.0, {0}, slice(2), [[0], [1, 2]])],
    ],
)
def test_bad_rows_change_nothing(batch, refuses, rows, message):
    refuses(lambda: batch.change_state(rows, C), message)
    refuses(lambda: batch.destroy(rows), message)


@pytest.mark.parametrize(
    ("row", "tag", "message"),
    [(1, 3, r"targets\[1\] is 3"), (1, -2, r"targets\[1\] is -2"), (5, 0, "that row is free")],
)
def test_a_bad_target_changes_nothing(batch, refuses, row, tag, message):
    batch.targets[[0, row]] = 2, tag
    refuses(lambda: batch.update(0.5), message)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda batch: batch.spawn(3), r"2 of its 6 rows are free.*resize\(7\)"),
        (lambda batch: batch.spawn(-1), "whole number"),
        (lambda batch: batch.spawn(1.0), "whole number"),
        (lambda batch: batch.spawn(True), "whole number"),
        (lambda batch: batch.spawn(1, Stranger), "no state Stranger"),
        (lambda batch: batch.change_state(0, C()), r"Write C, not C\(\)"),
        (lambda batch: batch.change_state(0, 2), "where a state class is needed"),
        (lambda batch: batch.resize(3), "row 3 is live"),
        (lambda batch: batch.update(float("nan")), "dt"),
        (lambda batch: setattr(batch, "fade_time", -1), "fade_time"),
        (lambda batch: batch.add_transition((), B), "source"),
        (lambda batch: batch.add_transition((A, ANY), B), "ANY by itself"),
        (lambda batch: batch.add_transition(A, ANY), "where a state class is needed"),
        (lambda batch: batch.add_transition(A, B, after=-1), "after is -1"),
        (lambda batch: batch.add_transition(A, B, after=lambda: 1), "lambda batch, rows"),
        (lambda batch: batch.add_transition(A, B, when=lambda batch: 1), "lambda batch, rows"),
        (lambda batch: batch.add_transition(A, B, priority="high"), "priority"),
        (lambda batch: FsmBatch(1, capacity=1), "no states"),
        (lambda batch: FsmBatch(1, A, capacity=1), r"Write A\(\), not A"),
        (lambda batch: FsmBatch(1, A(), A(), capacity=1), "A twice"),
        (lambda batch: FsmBatch(1, FsmState(), capacity=1), "only in an Fsm"),
        (lambda batch: FsmBatch(1, A(), capacity=1e6), "capacity"),
        (lambda batch: FsmBatch(None, A(), capacity=1), "for an owner"),
        (lambda batch: FsmBatch(A(), B(), capacity=1), "for an owner"),
    ],
)
def test_a_bad_call_changes_nothing(batch, refuses, call, message):
    refuses(lambda: call(batch), message)


@pytest.mark.parametrize(
    ("option", "answer"),
    [
        *[("when", each) for each in (None, np.ones(6, bool), np.ones(1, bool), np.arange(2))],
        *[("after", each) for each in (None, -1, [0, np.nan], np.inf, np.zeros(6), True)],
    ],
)
def test_a_condition_that_returns_the_wrong_thing_moves_no_row(batch, option, answer):
    batch.add_transition(A, C, **{option: lambda batch, rows: answer})
    with pytest.raises(GameFrameworkError, match=r"A -> C returned .* for 2 rows"):
        batch.update(0.5)
    assert batch.counts() == {A: 2, B: 2, C: 0}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"on_exit": lambda self, batch, rows: None}, "Rename it to on_leave"),
        ({"on_update": lambda self, batch, dt, real_dt: None}, "batch, rows, dt, real_dt"),
        ({"on_enter": lambda self, batch, rows, prey: None}, "passes no arguments"),
        ({"on_event": lambda self, batch, event: None}, "FsmState alone"),
        ({"fade_out_time": -1}, "fade_out_time"),
        ({"is_final": "yes"}, "is_final"),
        ({"state_name": ""}, "state_name"),
    ],
)
def test_a_faulty_state_is_refused_when_defined(body, message):
    with pytest.raises(GameFrameworkError, match=message):
        type("Faulty", (BatchState,), body)


def test_without_numpy_the_import_says_what_to_install():
    program = "import sys; sys.modules['numpy'] = None; import gameframework.batch"
    result = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True
    )
    assert result.stderr.splitlines()[-1].startswith(
        "ModuleNotFoundError: This needs numpy, which comes with the extra gameframework[batch]. "
        "Install it with: pip install numpy"
    )
