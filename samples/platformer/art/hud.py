"""Hearts, gems, notices and banners."""

import textwrap
from functools import cache

import pygame

from .. import hero
from ..level import GEMS
from ..world import World
from .pen import CORAL, CREAM, GOLD, INK, Pen, tag, text

HELP = "A D  walk       K  jump       U  dash       P  pause       F5  save       F9  load"


def draw_status(window: pygame.Surface, world: World) -> None:
    for index in range(hero.HEARTS):  # read from the module, so that a live edit shows
        window.blit(_heart(is_full=index < world.hero.owner.hearts), (20 + 32 * index, 18))
    left = 38 + 32 * hero.HEARTS
    window.blit(gem(), (left, 17))
    window.blit(text(f"{len(GEMS) - len(world.gems)} / {len(GEMS)}", 28), (left + 30, 23))
    state = tag(f"Hero: {world.hero.current_state_name}", 24)
    window.blit(state, state.get_rect(topright=(window.get_width() - 20, 18)))
    _centre(window, text(HELP, 20, "#b9b2d6"), window.get_height() - 17)


def draw_notice(window: pygame.Surface, notice: str) -> None:
    for row, line in enumerate(textwrap.wrap(notice, 80, max_lines=4)):
        _centre(window, tag(line, 24, GOLD), 76 + 28 * row)


def draw_banner(window: pygame.Surface, heading: str, hint: str) -> None:
    window.fill("#8a86ad", special_flags=pygame.BLEND_RGB_MULT)
    _centre(window, text(heading, 110, INK), 190)
    _centre(window, text(heading, 110, GOLD), 185)
    _centre(window, tag(hint, 28), 255)


@cache
def gem() -> pygame.Surface:
    pen = Pen(24, 28, (12, 14))
    pen.polygon("#3cc4ee", [(0, -13), (10, -2), (0, 13), (-10, -2)])
    pen.polygon("#a6f3ff", [(0, -13), (0, 13), (-10, -2)])
    pen.polygon(CREAM, [(0, -13), (0, 0), (-10, -2)])
    return pen.finish()


@cache
def _heart(*, is_full: bool) -> pygame.Surface:
    pen, colour = Pen(28, 28, (14, 14)), CORAL if is_full else "#554a8a"
    for x in -6, 6:
        pen.oval(colour, x, -4, 7)
    pen.polygon(colour, [(-11.5, 0), (0, -4), (11.5, 0), (0, 12)])
    return pen.finish()


def _centre(window: pygame.Surface, picture: pygame.Surface, y: int) -> None:
    window.blit(picture, picture.get_rect(center=(window.get_width() // 2, y)))
