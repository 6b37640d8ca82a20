"""Of a blueprint's options, what a batch does and what it refuses."""

import pytest

from gameframework import ANY, FsmState, Timer, at
from gameframework.batch import BatchState, FsmBatch
from tests.support import refused

from .conftest import A, B, C, Recorded


def test_any_excluding_skips_the_rows_in_those_states(batch):
    batch.add_transition(ANY.excluding(B), C, after=1)
    batch.update(1)

    assert batch.tags.tolist() == [2, 2, 1, 1, -1, -1]


def test_a_base_class_excludes_all_its_subclasses(script):
    class Other(BatchState): ...

    batch = FsmBatch(script, A(), B(), C(), Other(), capacity=3)
    for state in A, B, Other:
        batch.spawn(1, state)
    batch.add_transition(ANY.excluding(Recorded), C)
    batch.update(1)

    assert batch.tags.tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        (ANY.excluding(FsmState), {}, "Pass one of A, B, C"),
        (A, {"action": print}, "no option action. Do that work in the target's on_enter"),
        (A, {"cooldown": Timer("rest", 1)}, "no option cooldown. Keep the time left"),
        (A, {"immediate": True}, "no option immediate. Call batch.change_state"),
        (A, {"on": 1}, "A batch has no events"),
        (A, {"push": True}, "no option push. Use when, after, priority and force"),
    ],
)
def test_what_a_batch_cannot_do_is_refused_and_adds_nothing(batch, source, options, words):
    with refused(words):
        batch.add_transition(source, C, **options)
    batch.update(1)

    assert batch.tags.tolist() == [0, 0, 1, 1, -1, -1]


def test_a_cue_is_refused():
    with refused("Punch.strike is a cue, which a batch would never run", "batch.times"):

        class Punch(BatchState):
            @at(0.5)
            def strike(self, batch): ...
