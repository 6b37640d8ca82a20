"""A mock that has a function as its spec counts as that kind of function."""

from functools import partial
from unittest import mock

import pytest

from gameframework import Blueprint, Fsm, FsmState, make_state
from gameframework.diagram import check, to_dot
from gameframework.saving import restore, snapshot
from tests.support import Hero, refused


class Audio:
    def play(*args): ...
    async def load(*args): ...


@pytest.fixture(
    params=[
        lambda: mock.create_autospec(Audio, instance=True).play,
        lambda: mock.create_autospec(Audio.play),
        lambda: mock.Mock(spec=Audio.play),
        lambda: mock.MagicMock(spec=Audio.play),
    ]
)
def play(request):
    return request.param()


def test_a_hook_a_guard_and_a_callback_may_call_one(play):
    class Alarm(FsmState):
        def on_enter(self, fsm):
            play("enter")

    Quiet = make_state("Quiet", on_enter=lambda fsm: play("quiet"))
    plan = Blueprint(Alarm, Quiet)
    plan.add_transition(Alarm, Quiet, when=lambda fsm: play("guard"))
    (fsm := Fsm(Hero(), plan)).start()
    fsm.call_on_leave(lambda: play("leave"))
    fsm.update(1)
    assert [each.args[0] for each in play.call_args_list] == ["enter", "guard", "leave", "quiet"]


def test_one_may_be_a_guard_an_action_a_callback_or_an_observer(play):
    plan = Blueprint(A := make_state("A"), B := make_state("B"))
    plan.add_transition(A, B, when=play, action=play)
    (fsm := Fsm(Hero(), plan)).start()
    fsm.call_on_leave(play)
    fsm.observe(play)
    fsm.update(1)
    assert [len(each.args) for each in play.call_args_list] == [1, 0, 1, 1]
    assert fsm.is_in(B)


def test_so_may_a_partial_of_one(play):
    ring = partial(play, "ring")

    class Alarm(FsmState):
        def on_enter(self, fsm):
            ring()
            fsm.call_on_leave(partial(play, "leave"))

    (fsm := Fsm(Hero(), Alarm())).start()
    fsm.destroy()
    assert [each.args for each in play.call_args_list] == [("ring",), ("leave",)]


def test_a_state_whose_method_is_one_can_be_checked_drawn_and_saved(play):
    class Alarm(FsmState):
        ring = play

        def on_enter(self, fsm):
            self.ring(fsm)

    (fsm := Fsm(Hero(), Alarm())).start()
    data = snapshot(fsm)
    fsm.current_state.volume = 2
    restore(fsm, data)
    assert (check([Alarm]), vars(fsm.current_state)) == ([], {})
    assert "Alarm" in to_dot(fsm)


def test_the_mock_of_an_async_method_is_still_refused():
    (fsm := Fsm(Hero(), make_state("A")())).start()
    with refused("async"):
        fsm.call_on_leave(mock.create_autospec(Audio, instance=True).load)
