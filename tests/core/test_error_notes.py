"""A hook's error stays itself, and gains one note that says where it came from."""

import pytest

from gameframework import TransitionLoopError
from tests.support import Boom, fail, go


def test_the_games_own_note_is_kept(trace):
    error = Boom()
    error.add_note("Mine.")
    trace.once("A.update", fail(error))
    with pytest.raises(Boom):
        trace.started(trace.state("A")).update(1)
    assert error.__notes__ == ["Mine.", "Raised in A.on_update of Fsm 'Hero'."]


@pytest.mark.parametrize("options", [{}, {"on": 1}], ids=["polled", "on an event"])
def test_a_guards_error_names_its_transition(trace, options):
    A, B = trace.states("A B")
    fsm = trace.started(A, B)
    fsm.add_transition(A, B, when=fail(), **options)
    fsm.post(1)
    with pytest.raises(Boom) as caught:
        fsm.update(1)
    (note,) = caught.value.__notes__
    assert note.startswith("Raised in a condition of")


def test_an_error_at_the_end_of_a_chain_of_machines_keeps_its_type(trace):
    A = trace.state("A")
    first, *rest = [trace.started(A) for _ in range(20)]
    trace.always("A.enter", lambda _: rest.pop().change_state(A) if rest else fail()())
    with pytest.raises(Boom):
        first.change_state(A)


def test_a_recursion_of_the_games_own_is_not_taken_for_a_loop_of_changes(trace):
    class Maze:
        def wander(self, fsm):
            Maze().wander(fsm)

    A = trace.state("A")
    fsm = trace.started(A)
    trace.once("A.enter", Maze().wander)
    with pytest.raises(RecursionError):
        fsm.change_state(A)


def test_a_loop_of_changes_gathers_no_notes(trace):
    A = trace.state("A")
    fsm = trace.started(A)
    trace.always("A.enter", go(A))
    with pytest.raises(TransitionLoopError) as caught:
        fsm.change_state(A)
    assert not hasattr(caught.value, "__notes__")


def test_an_error_before_on_update_is_not_attributed_to_it(trace, stage):
    A, B = trace.states("A B", "")
    fsm = stage.run(A, B)
    fsm.add_transition(A, B, on=1)
    fsm.observe(fail())
    fsm.post(1)
    fsm.time_scale = 2
    with pytest.raises(Boom) as caught:
        stage.update(1)
    assert caught.value.__notes__ == ["Raised in an observer of Hero: A -> B (on 1)."]


def test_a_second_loop_names_its_own_cycle(trace):
    A, B = trace.states("A B")
    fsm = trace.started(A, B)
    for state in A, B:
        trace.always(f"{state.__name__}.enter", go(state))
        with pytest.raises(TransitionLoopError) as caught:
            fsm.change_state(state)
        assert caught.value.cycle == (state.__name__,)


def test_two_unnamed_machines_each_note_an_error(trace):
    A, B = trace.states("A B")
    outer, inner = trace.started(A), trace.started(B)
    trace.once("A.update", lambda _: inner.update(1))
    trace.once("B.update", fail())
    with pytest.raises(Boom) as caught:
        outer.update(1)
    assert len(caught.value.__notes__) == 2
