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
from samples.platformer.hero import Hurt
from samples.platformer.inspection import WorldInspector
from samples.platformer.procedures import make_game
from samples.platformer.session import Session

from .browser import chromium


def play_until_telling(game):
    """Return the hero's machine once it has some history and is waiting out a timer."""
    for frame in demo.play(game):
        hero = game.get_module(Session).world.hero
        if frame > 500 and hero.is_in(Hurt) and hero.current_state_time > 0.25:
            return hero
    raise SystemExit("The hero is no longer hurt late in the demo.")


def photograph(url, name, options, is_open):
    with chromium() as browser:
        page = browser.new_page(
            viewport={"width": 1600, "height": 900},
            device_scale_factor=1.25,
            color_scheme="dark" if options.dark else "light",
        )
        page.goto(url)
        is_open.set()
        page.request.post(url + "command/pause")
        page.get_by_role("option", name=name).click()
        page.wait_for_selector("#diagram .active")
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
        is_open = Event()
        with ThreadPoolExecutor() as pool:
            shot = pool.submit(photograph, inspector.url, name, options, is_open)
            is_open.wait(30)
            while not shot.done():
                inspector.update(0.0, 0.0)  # the inspector alone, so the game stands still
                time.sleep(0.01)
            shot.result()


if __name__ == "__main__":
    main()
