"""Plays the program of docs/pygame-game.md, exactly as the page has it."""

import os
import re
import subprocess
from pathlib import Path
from types import ModuleType

import pytest

from gameframework.diagram import check
from gameframework.engines._timing import Stopwatch
from tests.programs import run_python
from tests.requirements import need_module, need_program

need_module("pygame")

import pygame  # noqa: E402

PAGE = Path(__file__).parents[2] / "docs" / "pygame-game.md"
SOURCE = re.search(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1]


def run(player):
    """Run the program. The generator `player(program)` goes on after each frame is drawn."""
    program, flip = ModuleType("slimes"), pygame.display.flip
    steps = player(program)

    def flip_and_play():
        flip()
        if next(steps, "done") == "done":
            pygame.event.post(pygame.event.Event(pygame.QUIT))

    pygame.display.flip = flip_and_play
    try:
        exec(compile(SOURCE, "slimes.py", "exec"), vars(program))
    finally:
        pygame.display.flip = flip
        pygame.quit()
    assert steps.gi_frame is None, "the game ended before the player did"


@pytest.fixture
def play(monkeypatch, tmp_path):
    """Decorates a player, and runs it at once in frames of exactly 1/60 s."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr(Stopwatch, "lap", lambda self: 1 / 60)
    monkeypatch.setattr("gameframework.engines.pygame.sleep", lambda seconds: None)
    return run


def press(key, frames=1):
    pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key))
    yield from range(frames)


def until(condition):
    for frame in range(1200):
        if condition():
            return frame
        yield
    raise AssertionError("it never came about")


def states(program):
    machines = [program.game, *program.world]
    return " ".join(type(state).__name__ for fsm in machines for state in fsm.stack)


def picture(program):
    return pygame.image.tobytes(program.window, "RGB")


def test_the_slimes_catch_a_player_who_stands_still_and_the_next_game_starts_from_the_beginning(
    play,
):
    @play
    def player(program):
        rounds = [[], []]
        for seen in rounds:
            yield from press(pygame.K_RETURN)
            while program.game.is_in(program.Play):
                seen.append(states(program))
                yield
        assert rounds[0] == rounds[1]
        assert list(dict.fromkeys(rounds[0])) == [
            "Play Walk Creep BigCreep",
            "Play Walk Creep BigLunge",
        ]
        assert states(program).startswith("Title")


def test_a_slime_that_stays_near_lunges_once_in_three_seconds(play):
    @play
    def player(program):
        yield from press(pygame.K_RETURN)
        lunges = []
        for frame in range(400):
            program.slimes[0].update(220, 200)
            program.slimes[1].update(620, 20)
            was_lunging = "Lunge" in states(program)
            yield
            if "Lunge" in states(program) and not was_lunging:
                lunges.append(frame)
        assert lunges == [0, 180, 360]


def test_the_pause_menu_is_drawn_over_a_frozen_game_that_gets_no_keys(play):
    @play
    def player(program):
        yield from press(pygame.K_RETURN, 30)
        bright = program.window.get_at((320, 200))
        yield from press(pygame.K_ESCAPE)
        paused = picture(program)
        yield from press(pygame.K_SPACE, 30)
        assert states(program) == "Play Pause Walk Creep BigCreep"
        assert picture(program) == paused
        assert bright == pygame.Color("deepskyblue")
        assert program.window.get_at((320, 200)).b == pytest.approx(bright.b / 2, abs=1)

        yield from press(pygame.K_ESCAPE)
        yield from press(pygame.K_SPACE)
        assert states(program) == "Play Dash Creep BigCreep"
        yield from press(pygame.K_ESCAPE)
        yield from press(pygame.K_q)
        assert states(program).startswith("Title")


def test_a_quick_save_in_mid_lunge_plays_on_the_same_in_a_new_run(play):
    films = []

    def film(program, key):
        yield from press(key, 0)
        films.append([])
        for _ in range(60):
            yield
            films[-1].append((states(program), hash(picture(program))))

    @play
    def saver(program):
        yield from press(pygame.K_F9)  # there is no file yet
        yield from press(pygame.K_RETURN)
        yield from until(lambda: "BigLunge" in states(program))
        yield from film(program, pygame.K_F5)

    @play
    def loader(program):
        yield from film(program, pygame.K_F9)

    assert films[0] == films[1]
    assert films[1][0][0] == "Play Walk Creep BigLunge"


def test_the_checker_finds_nothing(play):
    @play
    def player(program):
        plans = program.PLAYER, program.SLIME, program.BIG_SLIME, program.SCENES
        assert [finding for plan in plans for finding in check(plan)] == []
        yield


def play_with_real_keys():
    def xdotool(words):
        subprocess.run(["xdotool", *words.split()], check=True)

    def player(program):
        xdotool("mousemove 320 240")  # with no window manager, keys go to the window under it
        yield from until(pygame.key.get_focused)
        xdotool("key Return keydown Left keydown Up")
        yield from until(lambda: program.player.x < 300 and 0 < program.player.y < 180)
        xdotool("key Escape")
        yield from until(lambda: program.game.is_in(program.Pause))
        print(states(program))

    os.environ["SDL_VIDEODRIVER"] = "x11"
    run(player)


def test_real_keys_start_move_and_pause():
    need_program("xdotool")
    source = "from tests.engines.test_pygame_guide import *; play_with_real_keys()"

    assert run_python("-c", source, needs=["display"]) == "Play Pause Walk Creep BigCreep\n"
