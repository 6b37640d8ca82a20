"""The hero and the enemies. A pose depends only on the state and the time spent in it."""

from math import cos, sin, tau

import pygame

from gameframework import Fsm

from .. import enemy, hero
from ..body import Body
from ..enemy import Enemy, Phase, phase_of
from ..hero import Hero
from .pen import CORAL, CREAM, GOLD, INK, MINT, Pen, tag

WIDTH, HEIGHT, FEET = 200, 80, (100, 74)
SLIME_COLOURS = {
    "Patrol": MINT,
    "Chase": GOLD,
    "Attack": CORAL,
    "Stunned": "#8fc7ff",
    "Dead": "#b9b2d6",
}


def draw_hero(window: pygame.Surface, fsm: Fsm[Hero], camera: int) -> None:
    body, time, pen = fsm.owner, fsm.current_state_time, Pen(WIDTH, HEIGHT, FEET)
    is_hurt = fsm.is_in(hero.Hurt, hero.Dead)
    stride = 8 * sin(time * 18) if fsm.is_in(hero.Walk) else 5 if body.is_grounded else 9
    top = -40 if fsm.is_in(hero.Dash) else -48 + sin(time * 4)
    if abs(body.vx) == hero.DASH_SPEED:
        for y, length in (-38, 44), (-25, 68), (-12, 36):
            pen.box(CREAM + "a0", -28 - length, y, length, 3, 1.5)

    neck, flutter, wind = top + 26, 3 * sin(time * 14), abs(body.vx) / hero.DASH_SPEED
    tip = neck + 12 * (1 - wind) - body.vy / 60 + flutter * wind
    pen.polygon(
        CORAL,
        [(-6, neck - 2), (-22 - 22 * wind, tip - 7), (-19 - 18 * wind, tip + 5), (-6, neck + 5)],
    )
    for x in -stride, stride:
        pen.box(CREAM, x - 5, -9, 11, 9, 4)
    pen.box("#4d8dff", -11, neck, 22, -neck - 6, 6)
    for x in -9, 7:
        pen.polygon(CREAM, [(x - 6, top + 8), (x - 2, top - 9), (x + 7, top + 4)])
    pen.box("#ffb3b3" if is_hurt else CREAM, -16, top, 32, 27, 11)
    pen.box(INK, -7, top + 7, 21, 13, 6)
    for x in 0, 8:
        pen.oval("#7df0ff", x, top + 13.5, 2.2, 1 if is_hurt else 3.5)
    pen.box(CORAL, -13, neck - 2, 26, 6, 3)
    _place(window, pen.finish(mirrored=body.facing < 0), body, camera)


def draw_enemy(window: pygame.Surface, fsm: Fsm[Enemy], camera: int) -> None:
    body, time, pen = fsm.owner, fsm.current_state_time, Pen(WIDTH, HEIGHT, FEET)
    name = fsm.current_state_name or ""
    colour, phase = SLIME_COLOURS.get(name, MINT), phase_of(fsm)
    fading = min(time / (enemy.FADE_SECONDS or 1), 1) if fsm.is_in(enemy.Dead) else 0
    wobble = 2 * sin(time * (16 if fsm.is_in(enemy.Chase) else 7))
    squash = -6 if phase is Phase.WIND_UP else 8 if phase is Phase.LUNGE else wobble + 14 * fading
    half, height = 22 + squash, 36 - squash

    pen.oval(colour, 0, -height / 2, half, height / 2)
    pen.box(colour, -half, -height / 2, 2 * half, height / 2, 7)
    pen.box(colour, -half, -height / 2 - 1, 2 * half, 8)
    pen.oval(CREAM, -half / 2, -height * 0.75, 4, 2.5)
    for x in 2, 13:
        y = -height * 0.52
        if fsm.is_in(enemy.Stunned, enemy.Dead):
            pen.box(INK, x - 4, y, 8, 2.5, 1)
        else:
            pen.oval("white", x, y, 5, 6)
            pen.oval(INK, x + 1.5, y + 0.5, 2.6, 3.4)
    pen.oval(INK, 8, -height * 0.2, 4, 3.5 if phase else 1.2)
    if fsm.is_in(enemy.Stunned):
        for star in range(3):
            _star(pen, 22 * cos(angle := time * 6 + star * tau / 3), -44 + 4 * sin(angle))
    picture = pen.finish(mirrored=body.facing < 0)
    picture.set_alpha(round(255 * (1 - fading)))
    _place(window, picture, body, camera)

    # The whole stack, so that a stunned enemy also shows what it will go back to.
    label = tag(" > ".join(type(state).__name__ for state in fsm.stack), 20, colour)
    window.blit(label, label.get_rect(midbottom=(round(body.x) - camera, round(body.y) - 56)))


def _star(pen: Pen, x: float, y: float) -> None:
    corners = ((corner * tau / 10, 2.6 if corner % 2 else 6) for corner in range(10))
    pen.polygon(GOLD, [(x + r * sin(angle), y - r * cos(angle)) for angle, r in corners])


def _place(window: pygame.Surface, picture: pygame.Surface, body: Body, camera: int) -> None:
    window.blit(picture, (round(body.x) - camera - FEET[0], round(body.y) - FEET[1]))
