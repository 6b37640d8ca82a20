"""Plays the game by posting pygame key events, and prints what the hero does."""

from collections.abc import Iterator

import pygame

from gameframework import GameFramework, ProcedureManager

from .keyboard import Key
from .session import Session

FRAME_SECONDS = 1 / 60
PICTURE_FRAME = 144

# Each line gives the keys to hold, and for how many frames.
SCRIPT: tuple[tuple[set[Key], int], ...] = (
    (set(), 10),
    ({Key.START}, 10),
    ({Key.RIGHT}, 97),
    ({Key.DASH}, 11),
    ({Key.JUMP}, 10),
    ({Key.SAVE}, 50),
    ({Key.PAUSE}, 20),
    ({Key.LOAD}, 220),
    ({Key.RIGHT}, 60),
    (set(), 160),
)


def play(game: GameFramework) -> Iterator[int]:
    """Run the script as fast as it will go, yielding each frame's number after its update."""
    held: set[Key] = set()
    last_report = ""
    for frame, keys in enumerate(keys for keys, frames in SCRIPT for _ in range(frames)):
        for key in Key:
            if (key in keys) != (key in held):
                kind = pygame.KEYDOWN if key in keys else pygame.KEYUP
                pygame.event.post(pygame.event.Event(kind, key=key.value))
        held = keys
        game.update(FRAME_SECONDS)

        session = game.get_module(Session)
        screen = type(game.get_module(ProcedureManager).current_procedure).__name__
        hero = session.world.hero
        report = f"{screen:<9}{hero.current_state_name:<6}{session.notice:<8}"
        if report != last_report:
            print(f"{frame:>4}  {report}x {hero.owner.x:>4.0f}  y {hero.owner.y:.0f}")
            last_report = report
        yield frame
