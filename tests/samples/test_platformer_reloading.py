"""A copy of the platformer is started with `--reload`, and edited while it is played."""

import shutil
import sys

import pygame
import pytest

from samples import platformer
from tests.reloading.project import project_in


@pytest.fixture
def copy(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with project_in(tmp_path) as project:
        shutil.copytree(platformer.__path__[0], project.folder, dirs_exist_ok=True)
        yield project


@pytest.fixture
def play(copy, monkeypatch):
    """Run its command, with a script in place of the clock. Each `yield` draws a frame."""

    def play(script):
        main, save = copy.module("__main__"), str(copy.folder / "save.json")
        monkeypatch.setattr(main, "frames", lambda game, **options: script(game))
        monkeypatch.setattr(sys, "argv", ["platformer", "--reload", "--save", save])
        main.main()

    return play


def wait(game, frames):
    for _ in range(frames):
        game.update(1 / 60)


def wait_for_reload(game):
    """Pass real time alone. The watcher checks ten files at once, and watches every test's too."""
    for _ in range(len(sys.modules) // 10):
        game.update(0.0, 0.25)


def tap(key):
    for kind in pygame.KEYDOWN, pygame.KEYUP:
        pygame.event.post(pygame.event.Event(kind, key=key))


def test_an_enemys_delay_and_a_hook_of_the_heros_change_where_the_game_stands(copy, play, capsys):
    seen = []

    def script(game):
        tap(pygame.K_RETURN)
        wait(game, 1)
        world = game.get_module(copy.module("session").Session).world
        hero, enemy = world.hero, world.enemies[0]

        def look():
            states = hero.current_state_name, enemy.current_state_name
            seen.append((*states, round(enemy.current_state_time, 2), hero.owner.hearts))

        enemy.send(copy.module("hero").Hit(1))
        wait(game, 30)
        look()
        copy.edit("after=STUN_SECONDS", "after=3.0")
        idle = "class Idle(OnFoot):"
        heal = "\n    def on_update(self, fsm, dt, real_dt):\n        fsm.owner.hearts = 1"
        copy.edit(f"{idle} ...", idle + heal, name="hero")
        wait_for_reload(game)
        for frames in 149, 1:
            wait(game, frames)
            look()
            yield

    play(script)
    assert seen == [
        ("Idle", "Stunned", 0.5, 3),
        ("Idle", "Stunned", 2.98, 1),
        ("Idle", "Patrol", 0.02, 1),
    ]
    assert capsys.readouterr().err == "HotReload: reloaded hero.py, enemy.py.\n"


def test_a_state_that_the_art_does_not_know_is_drawn(copy, play):
    seen = []

    def script(game):
        tap(pygame.K_RETURN)
        copy.edit("Patrol", "Stroll")
        wait_for_reload(game)
        wait(game, 60)
        yield
        world = game.get_module(copy.module("session").Session).world
        seen.extend(fsm.current_state_name for fsm in world.enemies)

    play(script)
    assert set(seen) == {"Stroll"}


def test_a_dead_enemy_with_no_time_to_fade_is_drawn(copy, play):
    copy.edit("= 1.5, 0.8", "= 1.5, 0")
    seen = []

    def script(game):
        tap(pygame.K_RETURN)
        wait(game, 1)
        world = game.get_module(copy.module("session").Session).world
        enemy = world.enemies[0]
        enemy.owner.hp = 0
        world.update(1 / 120)  # one step, as the next would destroy it
        yield
        seen.append(enemy.current_state_name)

    play(script)
    assert seen == ["Dead"]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("hero", "= 240.0,", "= 200.0,"),
        ("hero", "= 240.0,", "= 700.0,"),
        ("hero", ", 600.0,", ", 500.0,"),
        ("enemy", "= 1.5, 0.8", "= 1.5, 0"),
        ("hero", ", 720.0", ", 4000.0"),
        ("hero", "HEARTS = 3", "HEARTS = 5"),
        ("hero", "HEARTS = 3", "HEARTS = 1"),
        ("enemy", "HIT_POINTS = 2", "HIT_POINTS = 9"),
    ],
)
def test_a_save_loads_after_a_number_is_tuned(copy, play, capsys, name, old, new):
    notices = []

    def script(game):
        copy.edit(old, new, name=name)
        wait_for_reload(game)
        for key in pygame.K_RETURN, pygame.K_k, pygame.K_F5, pygame.K_F9:
            tap(key)
            wait(game, 30)
            notices.append(game.get_module(copy.module("session").Session).notice)
        yield

    play(script)
    assert notices[2:] == ["Saved.", "Loaded."]
    assert capsys.readouterr().err == f"HotReload: reloaded {name}.py.\n"
