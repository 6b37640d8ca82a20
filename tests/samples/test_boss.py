import pytest

from gameframework import Fsm
from gameframework.testing import run_until
from samples.boss import (
    BOSS,
    HEAVY_DAMAGE,
    Boss,
    Circle,
    Dead,
    Duel,
    Hit,
    Roar,
    Staggered,
    Swing,
    main,
    stand_too_close,
)


@pytest.fixture
def fsm():
    fsm = Fsm(Boss(), BOSS)
    fsm.start()
    return fsm


def test_the_fight_goes_through_every_phase(capsys):
    main()

    assert capsys.readouterr().out.splitlines() == [
        "Duel (call)",
        "   1 s  100 hp  stalk + block",
        "   2 s   90 hp  circle + block",
        "   3 s   90 hp  circle + swing",
        "Staggered (event)",
        "   4 s   60 hp  staggered",
        "Duel (timer)",
        "   5 s   60 hp  circle + swing",
        "   6 s   60 hp  circle + block",
        "   7 s   60 hp  stalk + block",
        "Frenzy (guard)",
        "   8 s   45 hp  roar",
        "   9 s   45 hp  charge",
        "  10 s   45 hp  spent",
        "Staggered (done)",
        "  11 s   45 hp  staggered",
        "Dead (guard)",
        "  12 s    0 hp  dead",
    ]


def test_the_boss_stomps_as_often_as_its_cooldown_allows(capsys):
    stand_too_close()

    assert capsys.readouterr().out.splitlines()[1:] == [
        "   1 s  next stomp in 3 s  stomp + block",
        "   2 s  next stomp in 2 s  stalk + block",
        "   3 s  next stomp in 1 s  stalk + swing",
        "   4 s  next stomp in 3 s  stomp + block",
        "   5 s  next stomp in 2 s  stalk + block",
    ]


def test_legs_and_arms_resume_where_a_stagger_interrupted_them(fsm):
    fsm.change_state(Circle)
    fsm.change_state(Swing)

    fsm.send(Hit(HEAVY_DAMAGE))
    assert fsm.is_in(Staggered)

    assert run_until(fsm, Duel) == 2.0
    assert [child.current_state_name for child in fsm.children] == ["Circle", "Swing"]


@pytest.mark.parametrize("state", [Swing, Staggered, Roar])
def test_the_boss_can_die_in_any_phase(fsm, state):
    fsm.change_state(state)
    fsm.owner.hp = 0

    fsm.update(0.1)

    assert [type(active) for active in fsm.active_states()] == [Dead]
