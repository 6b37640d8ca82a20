import pytest

from gameframework import FsmManager, StateStatus
from gameframework.testing import run_for
from samples.duel import (
    FRAME_SECONDS,
    Button,
    Dead,
    Hit,
    Ready,
    Slash,
    Thrust,
    face_off,
    main,
)


@pytest.fixture
def player():
    """The player's machine, at the start of a slash."""
    manager = FsmManager()
    player, _ = face_off(manager)
    player.send(Button.ATTACK)
    yield player
    manager.shutdown()


def play(fsm, frames):
    run_for(fsm, frames * FRAME_SECONDS, dt=FRAME_SECONDS)


def test_the_combo_survives_a_stun_and_defeats_the_brute_in_mid_attack(capsys):
    main()

    assert capsys.readouterr().out.splitlines() == [
        "  Ada stands ready",
        "  Bo watches for an opening",
        "  Ada presses attack",
        "  Ada winds up a Slash",
        "0.1 s  Ada 50 hp [Slash]               Bo 50 hp [Watch]",
        "  Ada presses cancel",
        "  Ada strikes for 20",
        "0.4 s  Ada 50 hp [Slash]               Bo 30 hp [Watch]",
        "  Ada presses attack",
        "0.7 s  Ada 50 hp [Slash, then Thrust]  Bo 30 hp [Watch]",
        "  Ada winds up a Thrust",
        "  Bo winds up a Bash",
        "0.8 s  Ada 50 hp [Thrust]              Bo 30 hp [Bash]",
        "  Bo strikes for 10",
        "  Ada is stunned",
        "1.1 s  Ada 40 hp [Thrust < Stunned]    Bo 30 hp [Bash]",
        "  Ada carries on, 0.3 s into the attack",
        "1.6 s  Ada 40 hp [Thrust]              Bo 30 hp [Bash]",
        "  Ada strikes for 30",
        "  Bo falls",
        "1.9 s  Ada 40 hp [Thrust]              Bo 0 hp [Dead]",
        "  Ada stands ready",
        "2.3 s  Ada 40 hp [Ready]               Bo 0 hp [Dead]",
    ]


@pytest.mark.parametrize(("button", "state"), [(Button.ATTACK, Thrust), (Button.CANCEL, Ready)])
def test_no_button_cuts_a_slash_short_and_only_attack_chains_a_thrust(player, button, state):
    player.send(button)
    play(player, 7)
    assert player.is_in(Slash)

    play(player, 1)
    assert player.is_in(state)


def test_a_combo_buffered_before_a_stun_waits_under_it(player):
    player.send(Button.ATTACK)
    player.send(Hit(1, stuns=True))
    assert player.status(Slash) is StateStatus.PAUSED

    play(player, 5 + 8)
    assert player.is_in(Thrust)


def test_a_fighter_killed_while_stunned_never_lands_the_covered_attack(player):
    player.send(Hit(1, stuns=True))
    player.owner.hp = 0
    player.send(Hit(50, stuns=True))
    play(player, 20)

    assert [type(state) for state in player.stack] == [Dead]
    assert player.owner.rival.owner.hp == 50
