"""Puts a frame together, from back to front."""

from math import sin

import pygame

from gameframework import GameFramework, ProcedureManager

from ..level import GEMS, HEIGHT, WIDTH
from ..procedures import Screen
from ..session import Session
from . import hud
from .figures import draw_enemy, draw_hero
from .scenery import draw_scenery

SIZE = 960, HEIGHT


def draw(window: pygame.Surface, game: GameFramework) -> None:
    session, procedures = game.get_module(Session), game.get_module(ProcedureManager)
    world = session.world
    camera = round(min(max(world.hero.owner.x - SIZE[0] / 2, 0), WIDTH - SIZE[0]))

    draw_scenery(window, camera)
    for x, y in (GEMS[gem] for gem in world.gems):
        bob = round(3 * sin(procedures.current_procedure_time * 3 + x))
        window.blit(hud.gem(), hud.gem().get_rect(center=(x - camera, y + bob)))
    for enemy in world.enemies:
        draw_enemy(window, enemy, camera)
    draw_hero(window, world.hero, camera)

    procedures.fsm.call_hook(Screen.draw, window)
    hud.draw_status(window, world)
    hud.draw_notice(window, session.notice)
