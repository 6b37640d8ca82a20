import pytest

from gameframework import Blueprint, Fsm, StateStatus
from tests.support import BAD_TIMES, STACKED, Boom, destroy, fail, go, refused

FADING = f"{STACKED} on_fade"


@pytest.fixture
def abc(trace):
    return trace.states("A B C", FADING)


@pytest.fixture
def fsm(trace, stage, abc):
    """A machine that has just begun a fade of one second from A to B."""
    fsm = stage.run(Blueprint(*abc, fade_time=1))
    fsm.change_state(abc[1])
    assert trace.take() == ["A.leave(False)", "B.enter"]
    return fsm


@pytest.fixture
def blend(abc):
    return lambda fsm: [(fsm.weight(cls), fsm.status(cls).name) for cls in abc]


OUT = (0, "INACTIVE")


def test_the_first_state_has_full_weight_at_once(stage, abc, blend):
    fsm = stage.make(Blueprint(*abc, fade_time=1))
    assert blend(fsm) == [OUT] * 3
    fsm.start()
    assert (blend(fsm), fsm.fade_progress, fsm.fade_time) == ([(1, "ACTIVE"), OUT, OUT], None, 1)


def test_weights_move_linearly_and_on_fade_ends_on_zero_and_one(stage, fsm, blend):
    assert (blend(fsm), fsm.fade_progress) == ([(1, "LEAVING"), (0, "ENTERING"), OUT], 0)
    assert stage.update(0.25) == ["A.fade(0.75)", "B.fade(0.25)", "B.update(0.25, 0.25)"]
    assert (blend(fsm), fsm.fade_progress) == ([(0.75, "LEAVING"), (0.25, "ENTERING"), OUT], 0.25)
    assert stage.update(5, 1) == ["A.fade(0)", "B.fade(1)", "B.update(5, 5)", "B.update(1, 1)"]
    assert (blend(fsm), fsm.fade_progress) == ([OUT, (1, "ACTIVE"), OUT], None)


def test_sixty_frames_finish_a_fade_of_a_second(stage, fsm, blend):
    stage.update(*[1 / 60] * 59)
    assert fsm.fade_progress is not None
    stage.update(1 / 60)
    assert blend(fsm) == [OUT, (1, "ACTIVE"), OUT]


def test_a_fade_begun_in_a_frame_first_moves_in_the_next(trace, stage, abc):
    fsm = stage.run(*abc)
    fsm.fade_time = 2
    trace.once("A.update", go(abc[1]))
    assert stage.update(1) == ["A.update(1, 1)", "A.leave(False)", "B.enter"]
    assert stage.update(1) == ["A.fade(0.5)", "B.fade(0.5)", "B.update(1, 1)"]


@pytest.mark.parametrize(
    ("own", "shared", "weight"), [(4, 0, 0.75), (4, 2, 0.75), (0, 2, 0), (None, 2, 0.5)]
)
def test_the_leaving_states_own_time_comes_first(trace, stage, own, shared, weight):
    A, B = trace.state("A", "", fade_out_time=own), trace.state("B", "", fade_out_time=100)
    fsm = stage.run(Blueprint(A, B, fade_time=shared))
    fsm.change_state(B)
    stage.update(1)
    assert (fsm.weight(A), fsm.weight(B)) == (weight, 1 - weight)


@pytest.mark.parametrize(
    ("to", "weights"), [(2, [0.25, 0.25, 0.5]), (0, [0.75, 0.25, 0]), (1, [0.25, 0.75, 0])]
)
def test_a_change_in_mid_fade_continues_from_the_present_weights(stage, fsm, abc, to, weights):
    stage.update(0.5)
    fsm.change_state(abc[to])
    assert [fsm.weight(cls) for cls in abc] == [0.5, 0.5, 0]
    stage.update(0.5)
    assert [fsm.weight(cls) for cls in abc] == weights


def test_re_entering_a_state_at_full_weight_starts_no_fade(stage, abc, blend):
    fsm = stage.run(Blueprint(*abc, fade_time=1))
    fsm.change_state(abc[0])
    assert (blend(fsm), fsm.fade_progress) == ([(1, "ACTIVE"), OUT, OUT], None)


def test_an_instant_change_in_mid_fade_ends_it_and_reports_next_frame(
    trace, stage, fsm, abc, blend
):
    stage.update(0.5)
    fsm.fade_time = 0
    fsm.change_state(abc[2])
    assert (blend(fsm), trace.take()) == ([OUT, OUT, (1, "ACTIVE")], ["B.leave(False)", "C.enter"])
    assert stage.update(1, 1) == ["A.fade(0)", "B.fade(0)", "C.fade(1)", *["C.update(1, 1)"] * 2]


def test_a_push_and_a_pop_in_mid_fade_are_continuous(stage, fsm, abc, blend):
    stage.update(0.5)
    fsm.push_state(abc[2])
    stage.update(0.5)
    assert blend(fsm) == [(0.25, "LEAVING"), (0.25, "PAUSED"), (0.5, "ENTERING")]
    fsm.pop_state()
    stage.update(0.5)
    assert blend(fsm) == [(0.125, "LEAVING"), (0.625, "ENTERING"), (0.25, "LEAVING")]


def test_stopping_drops_a_fade(trace, stage, fsm, blend):
    stage.update(0.5)
    fsm.stop()
    assert (blend(fsm), fsm.fade_progress) == ([OUT] * 3, None)
    fsm.start()
    assert stage.update(1) == ["B.leave(True)", "A.enter", "A.update(1, 1)"]


def test_a_fade_follows_pause_and_scale(stage, fsm):
    fsm.paused = True
    assert stage.update(1) == []
    fsm.paused, fsm.time_scale = False, 0.25
    assert stage.update(1) == ["A.fade(0.75)", "B.fade(0.25)", "B.update(0.25, 1)"]


def test_a_child_fades_on_its_own_and_stands_still_while_covered(trace, stage, abc, blend):
    Move, Stun = trace.states("Move Stun", "")
    plan = Blueprint(Move, Stun)
    plan.nest(Move, Blueprint(*abc, fade_time=1))
    fsm = stage.run(plan)
    fsm.change_state(abc[1])
    stage.update(0.25)
    assert (blend(fsm), fsm.weight(Move)) == ([(0.75, "LEAVING"), (0.25, "ENTERING"), OUT], 1)
    fsm.push_state(Stun)
    assert (stage.update(5), fsm.status(abc[1])) == (["B.pause"], StateStatus.PAUSED)
    fsm.pop_state()
    assert stage.update(0.25) == ["B.resume", "A.fade(0.5)", "B.fade(0.5)", "B.update(0.25, 0.25)"]
    fsm.change_state(Stun)
    assert blend(fsm) == [OUT] * 3


@pytest.mark.parametrize("end", [destroy, Fsm.stop])
def test_ending_the_machine_from_on_fade_ends_the_frame(trace, stage, fsm, end):
    trace.once("A.fade", end)
    assert stage.update(0.5) == ["A.fade(0.5)", "B.leave(True)"]


@pytest.mark.parametrize("hook", ["A.fade", "B.fade"])
@pytest.mark.parametrize("dt", [0.5, 1])
def test_a_change_from_on_fade_still_gives_every_state_its_last_call(
    trace, stage, fsm, abc, hook, dt
):
    trace.once(hook, go(abc[2]))
    first = stage.update(dt)
    assert not [line for line in first if "update" in line]
    last = {line[0]: line for line in first + stage.update(1, 1) if "fade" in line}
    assert last == {"A": "A.fade(0)", "B": "B.fade(0)", "C": "C.fade(1)"}


@pytest.mark.parametrize("dt", [0.5, 1])
def test_an_error_in_on_fade_does_not_cost_the_others_their_last_call(trace, stage, fsm, dt):
    trace.once("A.fade", fail())
    with pytest.raises(Boom, match=r"A\.on_fade"):
        stage.update(dt)
    assert stage.update(1, 1).count("B.fade(1)") == 1
    assert fsm.fade_progress is None


def test_a_state_removed_while_fading_out_gets_no_more_calls(stage, fsm, abc):
    stage.update(0.5)
    fsm.remove_state(abc[0])
    assert fsm.weight(abc[1]) == 1
    assert not [line for line in stage.update(0.25, 1) if line.startswith("A.")]


@pytest.mark.parametrize("bad", BAD_TIMES)
def test_a_bad_fade_time_is_refused(trace, fsm, abc, bad):
    with refused("fade_time"):
        fsm.fade_time = bad
    with refused("fade_time"):
        Blueprint(*abc, fade_time=bad)
    with refused("fade_out_time"):
        trace.state("A", fade_out_time=bad)
    assert fsm.fade_time == 1


@pytest.mark.parametrize("ask", [Fsm.weight, Fsm.status])
def test_asking_about_something_that_is_no_state_here_is_refused(trace, fsm, abc, ask):
    for bad in (trace.state("Other"), abc[0](), "A"):
        with refused("Hero"):
            ask(fsm, bad)
