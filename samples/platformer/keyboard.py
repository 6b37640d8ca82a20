"""Turns pygame's key events into events for the procedures."""

from enum import Enum

import pygame

from gameframework import FsmManager, GameFrameworkModule


class Key(Enum):
    LEFT = pygame.K_a
    RIGHT = pygame.K_d
    JUMP = pygame.K_k
    DASH = pygame.K_u
    START = pygame.K_RETURN
    PAUSE = pygame.K_p
    SAVE = pygame.K_F5
    LOAD = pygame.K_F9
    QUIT = pygame.K_ESCAPE


KEYS = {key.value: key for key in Key}


class Keyboard(GameFrameworkModule):
    """Sends a `Key` once for each press, however long it is held and whether or not it repeats."""

    priority = 10  # ahead of the machines, so that they act on a press in the same frame

    def __init__(self) -> None:
        self.held: set[Key] = set()

    @property
    def steering(self) -> int:
        return (Key.RIGHT in self.held) - (Key.LEFT in self.held)

    def update(self, dt: float, real_dt: float) -> None:
        for event in pygame.event.get():
            key = KEYS.get(event.key) if event.type in (pygame.KEYDOWN, pygame.KEYUP) else None
            if event.type == pygame.QUIT or key is Key.QUIT:
                return self.framework.shutdown()
            if key and event.type == pygame.KEYUP:
                self.held.discard(key)
            elif key and key not in self.held:
                self.held.add(key)
                self.framework.get_module(FsmManager).broadcast(key)
