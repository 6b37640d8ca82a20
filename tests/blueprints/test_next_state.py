"""`fsm.next_state`."""

import pytest

from gameframework import Blueprint, Fsm
from gameframework.saving import restore, snapshot
from tests.support import STACKED, Hero, Trace, always, go

HOOKS = f"{STACKED} can_leave"


@pytest.fixture
def trace():
    """Each line opens with the `next_state` that its hook saw."""
    return Trace(label=lambda fsm: getattr(fsm.next_state, "__name__", "-"))


def test_it_is_the_target_until_that_is_entered(trace):
    A, B = trace.states("A B", HOOKS)
    plan = Blueprint(A, B)
    plan.add_transition(A, B, action=lambda fsm: trace.add(("action", fsm.next_state)))
    trace.always("- A.can_leave", always)
    fsm = trace.run(plan)
    fsm.observe(lambda change: trace.add(("observer", change.fsm.next_state)))
    fsm.update(1)

    assert trace.take() == [
        "- A.update(1, 1)", "- A.can_leave", "B A.leave(False)", ("observer", B), ("action", B),
        "- B.enter",
    ]  # fmt: skip
    assert fsm.next_state is None


def test_a_push_and_a_pop_are_bound_for_the_new_top(trace):
    A, B = trace.states("A B", STACKED)
    fsm = trace.started(A, B)
    fsm.push_state(B)
    fsm.pop_state()

    assert trace.take() == ["B A.pause", "- B.enter", "A B.leave(False)", "- A.resume"]


def test_a_covered_state_sees_it_on_leaving_but_not_when_it_is_only_asked(trace):
    A, B, C = trace.states("A B C", "can_leave on_leave")
    trace.always("- A.can_leave", always)
    trace.always("- B.can_leave", always)
    fsm = trace.started(A, B, C)
    fsm.push_state(B)
    fsm.request_state(C)

    assert trace.take() == [
        "- B.can_leave",
        "- A.can_leave",
        "C B.leave(False)",
        "C A.leave(False)",
    ]


def test_parents_on_the_way_to_a_deep_target_see_it(trace):
    A, Inner, Top, Middle, Beside, Deep = trace.states("A Inner Top Middle Beside Deep", STACKED)
    middle = Blueprint(Middle)
    middle.nest(Middle, Blueprint(Deep))
    plan = Blueprint(A, Top)
    plan.nest(A, Blueprint(Inner))
    plan.nest(Top, Blueprint(Beside), middle)
    fsm = trace.run(plan)
    fsm.push_state(Deep)
    assert trace.take() == [
        "Deep Inner.pause", "Deep A.pause", "Deep Top.enter", "- Beside.enter",
        "Deep Middle.enter", "- Deep.enter",
    ]  # fmt: skip

    fsm.change_state(Top)
    assert trace.take()[-4:] == ["- Top.enter", "- Beside.enter", "- Middle.enter", "- Deep.enter"]


def test_a_change_from_on_enter_has_its_own(trace):
    A, B, C = trace.states("A B C", STACKED)
    trace.once("- B.enter", go(C))
    trace.started(A, B, C).change_state(B)

    assert trace.take() == ["B A.leave(False)", "- B.enter", "C B.leave(False)", "- C.enter"]


def test_it_is_the_class_that_stands_in(trace):
    A, Base = trace.states("A Base", "on_leave")
    trace.started(A, trace.state("Sub", "", base=Base)).change_state(Base)

    assert trace.take() == ["Sub A.leave(False)"]


@pytest.mark.parametrize(
    ("call", "seen"),
    [
        (Fsm.stop, "-"),
        (Fsm.destroy, "-"),
        (lambda f: restore(f, snapshot(f)), "-"),
        (Fsm.reset, "A"),
    ],
)
def test_of_the_calls_that_stop_only_a_reset_is_bound_for_a_state(trace, call, seen):
    A, B = trace.states("A B", "on_leave")
    fsm = Fsm(Hero(), A(), B())
    fsm.start(B)
    call(fsm)

    assert (trace.take(), fsm.next_state) == ([f"{seen} B.leave(True)"], None)


def test_a_change_from_on_pause_leaves_the_push_its_target(trace):
    Top, Menu, Inner, Next = trace.states("Top Menu Inner Next", "on_pause")
    plan = Blueprint(Top, Menu)
    plan.nest(Top, Blueprint(Inner, Next))
    trace.once("Menu Inner.pause", go(Next))
    trace.run(plan).push_state(Menu)

    assert trace.take() == ["Menu Inner.pause", "Menu Top.pause", "Menu Next.pause"]


def test_a_stop_from_on_enter_is_bound_for_no_state(trace):
    A, B = trace.states("A B", STACKED)
    trace.once("- B.enter", Fsm.stop)
    trace.started(A, B).change_state(B)

    assert trace.take() == ["B A.leave(False)", "- B.enter", "- B.leave(True)"]


@pytest.mark.parametrize(("is_destroyed", "seen"), [(False, "B"), (True, "None")])
def test_on_leave_still_sees_it_after_adding_a_state_but_not_after_destroy(
    trace, is_destroyed, seen
):
    def leave(fsm):
        fsm.destroy() if is_destroyed else fsm.add_state(trace.state("C", "on_init")())
        trace.add(f"then {getattr(fsm.next_state, '__name__', None)}")

    A, B = trace.states("A B", "on_leave")
    trace.once("B A.leave", leave)
    trace.started(A, B).change_state(B)

    assert trace.take() == ["B A.leave(False)", *["- C.init"] * (not is_destroyed), f"then {seen}"]


def test_a_parent_no_longer_sees_a_deep_target_that_has_been_entered(trace):
    A, Top, Deep, Beside = trace.states("A Top Deep Beside", "on_enter")
    plan = Blueprint(A, Top)
    plan.nest(Top, Blueprint(Deep), Blueprint(Beside))
    trace.once("- Beside.enter", lambda fsm: trace.add(fsm.parent.next_state))
    trace.run(plan).change_state(Deep)

    assert trace.take() == ["Deep Top.enter", "- Deep.enter", "- Beside.enter", None]
