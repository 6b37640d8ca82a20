import subprocess
import sys
from itertools import groupby, product
from pathlib import Path

import pygame
import pytest

from samples.platformer.__main__ import play
from samples.platformer.art.view import SIZE
from samples.platformer.enemy import Phase, phase_of
from samples.platformer.level import BEATS, GEMS, PLATFORMS
from tests.samples.platformer_player import playing

A, D, K, U, P = pygame.K_a, pygame.K_d, pygame.K_k, pygame.K_u, pygame.K_p


@pytest.fixture
def player(tmp_path, monkeypatch):
    with playing(tmp_path / "save.json", monkeypatch) as player:
        yield player


def runs(names):
    return [name for name, _ in groupby(names)]


def run_sample(*arguments):
    command = [sys.executable, "-m", "samples.platformer", *map(str, arguments)]
    root = Path(__file__).parents[2]
    return subprocess.run(command, cwd=root, text=True, capture_output=True, timeout=120)


def test_the_hero_walks_both_ways_and_idles(player):
    player.down(D).wait(30)
    assert player.pose == ("Walk", 230, 460)
    player.down(A).wait(5)
    assert player.pose == ("Idle", 230, 460)
    player.up(D).wait(15)
    assert player.pose == ("Walk", 170, 460)
    player.wait(60).up(A).wait(1)
    assert player.pose == ("Idle", 18, 460)


def test_a_jump_rises_falls_and_lands_where_it_began(player):
    poses = player.down(K).watch(60, lambda: player.pose)

    assert runs(state for state, _, _ in poses) == ["Jump", "Fall", "Idle"]
    assert min(y for _, _, y in poses) == 333
    assert poses[-1] == ("Idle", 110, 460)


def test_the_hero_steers_in_the_air_and_cannot_jump_or_dash_there(player):
    player.tap(K).down(D).wait(10)
    assert player.pose[:2] == ("Jump", 150)
    player.up(D).down(A).tap(K).tap(U).wait(13)
    assert player.pose[:2] == ("Fall", 90)


def test_the_hero_lands_on_a_platform_takes_its_gem_and_walks_off(player):
    states = player.down(D).down(K).watch(100, lambda: (player.pose[0], player.hero.floor))

    assert runs(state for state, _ in states if state != "Idle") == [
        *("Jump", "Fall", "Walk", "Fall", "Walk")
    ]
    assert ("Walk", PLATFORMS[0].top) in states
    assert player.world.gems == set(range(1, len(GEMS)))


def test_a_dash_lasts_a_quarter_of_a_second(player):
    player.down(U).wait(14)
    assert player.pose == ("Dash", 250, 460)
    player.wait(1)
    assert player.pose == ("Idle", 260, 460)


def test_a_dash_goes_the_way_pressed_in_the_same_frame(player):
    player.down(A).down(U).wait(5)
    assert player.pose == ("Dash", 60, 460)


def test_a_jump_out_of_a_dash_has_dash_speed_and_the_next_has_not(player):
    player.tap(U).tap(K).wait(10)
    assert player.pose[:2] == ("Jump", 230)
    player.down(A).wait(10)
    assert player.pose[:2] == ("Jump", 130)
    player.up(A).wait(60).down(D).tap(K).wait(9)
    assert player.pose[:2] == ("Jump", 18 + 40)


@pytest.mark.parametrize(("key", "states"), [(K, ["Jump", "Fall", "Idle"]), (U, ["Dash", "Idle"])])
def test_a_held_key_does_not_fire_again_even_if_it_repeats(player, key, states):
    assert runs(player.down(key).wait(1).pose[0] for _ in range(120)) == states
    assert player.up(key).down(key).wait(1).pose[0] == states[0]


def test_enemies_patrol_their_own_beats(player):
    places = player.watch(900, lambda: [fsm.owner.x for fsm in player.world.enemies])

    assert [(round(min(xs)), round(max(xs))) for xs in zip(*places, strict=True)][:2] == [
        beat[:2] for beat in BEATS[:2]
    ]
    assert {fsm.current_state_name for fsm in player.world.enemies} == {"Patrol"}


def test_an_enemy_chases_and_then_attacks_by_cues(player):
    player.down(D).wait(90).up(D)
    seen = player.watch(125, lambda: (*player.stack, phase_of(player.enemy), player.hero.hearts))

    assert runs(seen)[:5] == [
        ("Chase", None, 3),
        ("Attack", Phase.WIND_UP, 3),
        ("Attack", Phase.LUNGE, 3),
        ("Attack", Phase.LUNGE, 2),
        ("Attack", Phase.RECOVER, 2),
    ]


def test_a_stunned_enemy_goes_on_with_the_attack_that_was_covered(player):
    player.provoke_attack().wait(20).tap(U)
    seen = player.watch(115, lambda: (*player.stack, phase_of(player.enemy)))

    assert runs(seen)[:4] == [
        ("Attack", Phase.WIND_UP),
        ("Attack", "Stunned", None),
        ("Attack", Phase.WIND_UP),
        ("Attack", Phase.LUNGE),
    ]
    assert seen.count(("Attack", Phase.WIND_UP)) < 15, "the wind-up did not start again"


def test_landing_on_a_stunned_enemy_kills_it_and_it_leaves_the_world(player):
    enemy = player.enemy
    player.provoke_attack().tap(U).wait(15).tap(K).down(A)
    player.until(lambda: player.hero.x < enemy.owner.x).up(A)
    assert (player.stack, enemy.owner.hp) == (["Attack", "Stunned"], 1)

    player.until(lambda: player.stack == ["Dead"])
    assert player.pose[0] == "Jump", "the hero bounces off it"
    assert player.wait(50).enemy.owner.beat == 1
    assert enemy not in player.world.enemies


def test_pause_is_pushed_and_freezes_the_world(player):
    before = player.tap(K).wait(5).everything
    player.tap(P).tap(U).wait(30)
    assert (player.screens, player.everything) == (["Play", "Paused"], before)

    player.tap(P)
    assert (player.screens, player.pose[0]) == (["Play"], "Jump")
    assert player.everything != before


def test_losing_leads_to_game_over_and_then_to_a_new_round(player):
    fresh = player.everything
    player.provoke_attack()
    for _ in range(3):
        player.until(lambda: player.pose[0] == "Hurt").wait(26)
        player.down(D).wait(20).up(D)
    assert (player.screens, player.pose[0], player.hero.hearts) == (["GameOver"], "Dead", 0)

    assert player.tap(pygame.K_RETURN).screens == ["Title"]
    assert player.tap(pygame.K_RETURN).screens == ["Play"]
    assert player.everything == fresh


def test_the_last_enemy_s_death_wins_the_game(player):
    for fsm in player.world.enemies:
        fsm.owner.hp = 0
    player.wait(60)
    assert (player.screens, player.world.is_won) == (["GameOver"], True)


@pytest.mark.parametrize(
    "event",
    [pygame.event.Event(pygame.QUIT), pygame.event.Event(pygame.KEYDOWN, key=pygame.K_ESCAPE)],
)
def test_closing_the_window_or_escape_ends_the_real_loop(player, event):

    pygame.time.set_timer(event, 100, loops=1)
    play(player.window, player.path)
    assert not pygame.event.peek(event.type)


def test_the_demo_ends_by_itself_and_makes_the_picture(tmp_path):
    result = run_sample("--demo", "--picture", tmp_path / "frame.png")
    rows = [line.split() for line in result.stdout.splitlines() if line.startswith(" ")]

    assert (result.returncode, result.stderr) == (0, "")
    assert runs(row[1] for row in rows) == ["Title", "Play", "Paused", "Play", "GameOver"]
    assert runs(row[2] for row in rows)[:6] == ["Idle", "Walk", "Dash", "Jump", "Fall", "Idle"]
    saved, loaded = (next(row for row in rows if word in row) for word in ("Saved.", "Loaded."))
    assert (saved[2], saved[4:]) == ("Jump", loaded[4:])

    picture = pygame.image.load(tmp_path / "frame.png")
    points = product(range(0, SIZE[0], 10), range(0, SIZE[1], 10))
    assert picture.get_size() == SIZE
    assert len({tuple(picture.get_at(point)) for point in points}) > 100


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--picture", "frame.png"], "--picture needs --demo"),
        (["--demo", "--picture", "nowhere/frame.png"], "there is no folder nowhere"),
        (["--demo", "--picture", "samples"], "samples is a folder"),
        (["--demo", "--save", "samples"], "samples is a folder"),
        (["--demo", "--reload"], "leave out --demo"),
    ],
)
def test_a_wrong_command_line_is_explained(arguments, message):
    result = run_sample(*arguments)
    assert (result.returncode, message in result.stderr) == (2, True)
