import errno
import json
import os

import pygame
import pytest

from gameframework import FsmManager, ProcedureManager
from samples.platformer.enemy import Phase, phase_of
from tests.samples.platformer_player import playing

F5, F9, D, K, U = pygame.K_F5, pygame.K_F9, pygame.K_d, pygame.K_k, pygame.K_u


@pytest.fixture
def player(tmp_path, monkeypatch):
    with playing(tmp_path / "save.json", monkeypatch) as player:
        yield player


@pytest.fixture
def saved(player):
    """The text of a save with the hero in mid-jump, and an enemy stunned in mid-attack."""
    player.provoke_attack().tap(U).wait(9).tap(K).wait(3).tap(F5, dt=0)
    assert (player.pose[0], player.stack) == ("Jump", ["Attack", "Stunned"])
    return player.path.read_text(encoding="utf-8")


def refusal(player, content):
    """Try to load it, check that the game is untouched, and return the message."""
    player.path.write_bytes(content.encode() if isinstance(content, str) else content)
    before = player.world, player.everything, player.screens
    player.session.notice = ""
    player.tap(F9, dt=0)
    assert (player.world, player.everything, player.screens) == before
    assert player.session.notice.startswith("Cannot load. ")
    return player.session.notice.removeprefix("Cannot load. ")


def edited(text, place, value):
    data = holder = json.loads(text)
    for step in place[:-1]:
        holder = holder[step]
    holder[place[-1]] = value
    return json.dumps(data)


def places_in(data, place=()):
    if isinstance(data, dict | list):
        for step in data if isinstance(data, dict) else range(len(data)):
            yield (*place, step)
            yield from places_in(data[step], (*place, step))


@pytest.mark.parametrize("keys", [[K], [U, K]], ids=["jump", "dash jump"])
def test_a_game_loaded_in_mid_jump_goes_on_exactly_as_it_did(player, keys):
    for key in keys:
        player.tap(key)
    player.down(D).wait(8).tap(F5, dt=0)
    assert (player.pose[0], player.session.notice) == ("Jump", "Saved.")
    first = player.watch(200, lambda: player.everything)

    player.tap(F9, dt=0)
    assert (player.pose[0], player.session.notice) == ("Jump", "Loaded.")
    assert player.watch(200, lambda: player.everything) == first


def test_an_enemy_saved_in_mid_lunge_goes_on_exactly_as_it_did(player):
    def scene():
        return player.everything, phase_of(player.enemy)

    player.provoke_attack().until(lambda: phase_of(player.enemy) is Phase.LUNGE).tap(F5, dt=0)
    first = player.watch(90, scene)
    assert player.hero.hearts == 2

    player.tap(F9, dt=0)
    assert player.enemy.owner.hero is player.hero
    assert player.watch(90, scene) == first


def test_an_enemy_saved_while_stunned_is_not_hurt_again_and_returns_to_its_attack(player, saved):
    player.wait(100).tap(F9, dt=0)
    assert (player.stack, player.enemy.owner.hp) == (["Attack", "Stunned"], 1)
    player.until(lambda: phase_of(player.enemy) is Phase.LUNGE)


def test_a_dying_enemy_is_saved_and_a_dead_one_stays_gone(player):
    player.enemy.owner.hp = 0
    assert player.wait(10).tap(F5).wait(60).tap(F9).stack == ["Dead"]
    player.wait(60).tap(F5).tap(F9)
    assert [fsm.owner.beat for fsm in player.world.enemies] == [1, 2, 3]


def test_a_new_game_loads_from_its_title_screen(tmp_path, monkeypatch):
    path = tmp_path / "new folder" / "save.json"
    with playing(path, monkeypatch) as player:
        before = player.down(D).tap(K).wait(9).up(D).tap(pygame.K_p).tap(F5).everything
    with playing(path, monkeypatch) as player:
        player.game.get_module(FsmManager).get_fsm(ProcedureManager).reset()
        assert player.tap(F5).screens == ["Title"]
        assert (player.tap(F9, dt=0).screens, player.everything) == (["Play"], before)


def test_a_write_that_fails_leaves_the_last_save_whole(player, saved, monkeypatch):
    def full_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    player.wait(5).tap(F5)

    assert player.session.notice == "Cannot save. save.json: No space left on device."
    assert player.path.read_text(encoding="utf-8") == saved
    assert list(player.path.parent.iterdir()) == [player.path]


def test_a_hero_about_to_die_cannot_overwrite_a_good_save(player, saved):
    player.hero.hearts = 0
    assert player.tap(F5).session.notice == "Too late to save."
    assert player.path.read_text(encoding="utf-8") == saved


def test_the_message_is_drawn_and_then_goes_away(player):
    player.tap(pygame.K_p)
    before = player.look()
    assert player.tap(F9, dt=0).session.notice == (
        "Cannot load. There is no saved game yet. F5 makes one."
    )
    assert player.look() != before
    assert player.wait(300).session.notice == ""


def test_a_truncated_file_is_refused(player, saved):
    for length in range(0, len(saved), 37):
        assert refusal(player, saved[:length]).startswith("save.json is damaged: ")


@pytest.mark.parametrize(
    "content",
    [b"\xff\x00\x80junk", "[]", "null", '"hero"', "{}", "[" * 100_000, "9" * 5000],
    ids=["binary", "list", "null", "text", "empty", "deep", "long number"],
)
def test_a_file_that_is_no_save_is_refused(player, content):
    assert refusal(player, content)


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (["version"], 2, "The file has version 2; this game reads 1."),
        (["hero", "x"], "far", 'hero.x cannot be "far".'),
        (["hero", "x"], float("nan"), "hero.x cannot be NaN."),
        (["hero", "y"], 900, "hero.y cannot be 900."),
        (["hero", "facing"], 0, "hero.facing cannot be 0."),
        (["hero", "hearts"], 1.5, "hero.hearts cannot be 1.5."),
        (["hero", "hearts"], True, "hero.hearts cannot be true."),
        (["enemies", 3, "beat"], -1, "enemies[3].beat cannot be -1."),
        (["enemies", 3], {}, '"x" is missing from enemies[3].'),
        (["enemies"], {}, '"enemies" is not a list.'),
        (["gems", 0], 99, "a gem cannot be 99."),
        (["enemies", 3, "fsm", "format"], 99, "enemies[3] is damaged at 'snapshot.format'."),
        (["hero", "fsm", "machine", "stack", 0, "state"], "Nap", "stack[0].state"),
        (["hero", "fsm", "machine", "\0\ud800"], 1, "hero is damaged at"),
    ],
)
def test_a_wrong_value_is_refused_by_name(player, saved, place, value, message):
    assert message in refusal(player, edited(saved, place, value))
    player.look()


def test_whichever_value_is_damaged_the_game_refuses_it_or_plays_on(player, saved):
    data = json.loads(saved)
    del data["enemies"][1:]
    for place in places_in(data):
        for value in None, "junk", -1, 1e300, True, [], {}:
            player.path.write_text(edited(json.dumps(data), place, value), encoding="utf-8")
            before = player.world, player.everything
            if player.tap(F9, dt=0).session.notice == "Loaded.":
                player.wait(100).look()
            else:
                assert (player.world, player.everything) == before, place


def whole(text):
    return int(number) if (number := float(text)).is_integer() else number


@pytest.mark.parametrize(
    "resave",
    [
        pytest.param(lambda text: text.encode("utf-8-sig"), id="BOM"),
        pytest.param(lambda text: text.encode("utf-16"), id="UTF-16"),
        pytest.param(lambda text: (text + "\n").replace("\n", "\r\n").encode(), id="CRLF"),
        pytest.param(
            lambda text: json.dumps(json.loads(text), sort_keys=True).encode(), id="sorted keys"
        ),
        pytest.param(
            lambda text: json.dumps(json.loads(text, parse_float=whole)).encode(), id="2.0 as 2"
        ),
        pytest.param(
            lambda text: json.dumps(json.loads(text, parse_int=float)).encode(), id="2 as 2.0"
        ),
    ],
)
def test_a_file_saved_again_by_an_editor_plays_the_same(player, saved, resave):
    expected = player.tap(F9, dt=0).watch(120, lambda: player.everything)
    player.path.write_bytes(resave(saved))

    assert player.tap(F9, dt=0).session.notice == "Loaded."
    assert player.watch(120, lambda: player.everything) == expected
