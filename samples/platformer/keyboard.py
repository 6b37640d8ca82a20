"""Hands pygame's key presses to the procedures, and knows which keys are held."""

import pygame

from gameframework import FsmManager, GameFrameworkModule
from gameframework.engines.pygame import key_down


class Keyboard(GameFrameworkModule):
    """Sends on each press once, however long the key is held and whether or not it repeats."""

    priority = 10  # ahead of the machines, so that they act on a press in the same frame

    def __init__(self) -> None:
        self.held: set[int] = set()

    @property
    def steering(self) -> int:
        return (pygame.K_d in self.held) - (pygame.K_a in self.held)

    def update(self, dt: float, real_dt: float) -> None:
        for event in pygame.event.get():
            if event.type == pygame.QUIT or key_down(pygame.K_ESCAPE) == event:
                return self.framework.shutdown()
            if event.type == pygame.KEYUP:
                self.held.discard(event.key)
            elif event.type == pygame.KEYDOWN and event.key not in self.held:
                self.held.add(event.key)
                self.framework.get_module(FsmManager).broadcast(event)
