"""The command line, the window and the loop."""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pygame

from gameframework.engines.pygame import frames
from gameframework.reloading import HotReload

from . import demo, savefile
from .art.view import SIZE, draw
from .procedures import make_game

SAVE_PATH = "~/.gameframework-platformer.json"


def play(
    window: pygame.Surface, save_path: Path, inspect: bool = False, reload: bool = False
) -> None:
    with make_game(save_path) as game:
        if reload:
            game.add_module(HotReload(savefile))
        if inspect:
            from .inspection import WorldInspector

            game.add_module(WorldInspector())
        # The Keyboard module takes the events first in each update. Pumping them here keeps the
        # window alive while the inspector has paused every module.
        for _ in frames(game, fps=60, read_input=pygame.event.pump):
            draw(window, game)
            pygame.display.flip()


def play_demo(window: pygame.Surface, save_path: Path | None, picture: Path | None) -> None:
    with TemporaryDirectory() as folder, make_game(save_path or Path(folder, "save.json")) as game:
        for frame in demo.play(game):
            draw(window, game)
            if picture and frame == demo.PICTURE_FRAME:
                pygame.image.save(window, picture)


def main() -> None:
    parser = argparse.ArgumentParser("python -m samples.platformer", description="A platformer.")
    parser.add_argument("--demo", action="store_true", help="play a script, with no display")
    parser.add_argument("--inspect", action="store_true", help="watch its machines in a browser")
    parser.add_argument("--reload", action="store_true", help="apply edits to its states' files")
    parser.add_argument("--picture", type=Path, metavar="FILE", help="keep a frame of the demo")
    parser.add_argument(
        "--save",
        type=Path,
        metavar="FILE",
        help=f"the file for F5 and F9 (default: {SAVE_PATH}, or a temporary one in the demo)",
    )
    options = parser.parse_args()
    if options.inspect and options.demo:
        parser.error("--inspect needs a game in real time, so leave out --demo")
    if options.reload and options.demo:
        parser.error("--reload needs a game in real time, so leave out --demo")
    if options.picture and not options.demo:
        parser.error("--picture needs --demo")
    if options.picture and not options.picture.parent.is_dir():
        parser.error(f"--picture: there is no folder {options.picture.parent}")
    for flag, path in ("--picture", options.picture), ("--save", options.save):
        if path and path.is_dir():
            parser.error(f"{flag}: {path} is a folder, so add a file name")

    if options.demo:
        os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.display.init()
    pygame.font.init()
    try:
        pygame.display.set_caption("Slime Dusk")
        window = pygame.display.set_mode(SIZE)
        if options.demo:
            play_demo(window, options.save, options.picture)
        else:
            save_path = options.save or Path(SAVE_PATH).expanduser()
            play(window, save_path, options.inspect, options.reload)
    finally:
        pygame.quit()


if __name__ == "__main__":
    main()
