"""Photographs the inspector on the platformer's demo.

python -m tests.inspector.picture docs/images/inspector.png [--dark]
"""

import argparse
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import pygame

from samples.platformer import demo
from samples.platformer.enemy import Attack, Enemy
from samples.platformer.inspection import WorldInspector
from samples.platformer.procedures import make_game
from samples.platformer.session import Session

from .browser import chromium


def play_until_telling(game):
    """Return an enemy's machine once it has some history and is in mid-attack."""
    for frame in demo.play(game):
        for enemy in game.get_module(Session).world.machines.get_all_fsms(Enemy):
            if frame > 500 and enemy.is_in(Attack) and 0.2 < enemy.current_state_time < 0.3:
                return enemy
    raise SystemExit("No enemy attacks late in the demo any more.")


def photograph(url, name, options, is_paused):
    with chromium() as browser:
        page = browser.new_page(
            viewport={"width": 1600, "height": 900},
            device_scale_factor=1.25,
            color_scheme="dark" if options.dark else "light",
        )
        page.goto(url)
        page.request.post(url + "command/pause")
        is_paused.set()
        page.get_by_role("option", name=name).click()
        page.wait_for_selector("#diagram .active")
        page.keyboard.press(".")  # so that its guards have been tried since it was chosen
        page.get_by_text("Its guard was false").first.wait_for()
        page.get_by_role("listbox").blur()
        page.screenshot(path=options.file)


def main():
    parser = argparse.ArgumentParser("python -m tests.inspector.picture")
    parser.add_argument("file", type=Path)
    parser.add_argument("--dark", action="store_true")
    options = parser.parse_args()
    sys.argv[0] = "platformer"  # the page takes its title from this
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.display.init()
    with TemporaryDirectory() as folder, make_game(Path(folder, "save.json")) as game:
        inspector = game.add_module(WorldInspector())
        name = play_until_telling(game).full_name
        is_paused = Event()
        with ThreadPoolExecutor() as pool:
            shot = pool.submit(photograph, inspector.url, name, options, is_paused)
            while not shot.done():
                game.update(1 / 60 if is_paused.is_set() else 0.0)
                time.sleep(0.01)
            shot.result()


if __name__ == "__main__":
    main()
