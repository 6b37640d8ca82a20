"""Plays the game by posting pygame key events, and prints what the hero does."""

from collections.abc import Iterator

import pygame

from gameframework import GameFramework, ProcedureManager

from .session import Session

FRAME_SECONDS = 1 / 60
PICTURE_FRAME = 144

# Each line gives the keys to hold, and for how many frames.
SCRIPT: tuple[tuple[set[int], int], ...] = (
    (set(), 10),
    ({pygame.K_RETURN}, 10),
    ({pygame.K_d}, 97),
    ({pygame.K_u}, 11),
    ({pygame.K_k}, 10),
    ({pygame.K_F5}, 50),
    ({pygame.K_p}, 20),
    ({pygame.K_F9}, 220),
    ({pygame.K_d}, 60),
    (set(), 160),
)


def play(game: GameFramework) -> Iterator[int]:
    """Run the script as fast as it will go, yielding each frame's number after its update."""
    held: set[int] = set()
    last_report = ""
    for frame, keys in enumerate(keys for keys, frames in SCRIPT for _ in range(frames)):
        for key in sorted(keys ^ held):
            kind = pygame.KEYDOWN if key in keys else pygame.KEYUP
            pygame.event.post(pygame.event.Event(kind, key=key))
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
