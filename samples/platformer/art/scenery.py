"""The sky, the hills and the ledges. Each is painted once, and the far ones scroll slower."""

from functools import cache
from math import sin
from random import Random

import pygame

from ..level import GROUND, HEIGHT, PLATFORMS, WIDTH
from .pen import CORAL, CREAM, GOLD, MINT, Pen

SKY = "#1f1c4d", "#463080", "#a04f92", "#f58a7c", "#ffc98b"
SOIL, STONE, GRASS = "#2a2147", "#3a2f5e", "#35a98c"


def draw_scenery(window: pygame.Surface, camera: int) -> None:
    window.blit(_sky(window.get_width()), (0, 0))
    for layer, speed in (_mountains(), 0.15), (_forest(), 0.45), (_ledges(), 1.0):
        window.blit(layer, (-round(camera * speed), 0))


@cache
def _sky(width: int) -> pygame.Surface:
    sky, rng = pygame.Surface((width, HEIGHT)), Random(1)
    for y in range(HEIGHT):
        band, blend = divmod(min(y / 380, 0.999) * (len(SKY) - 1), 1)
        sky.fill(pygame.Color(SKY[int(band)]).lerp(SKY[int(band) + 1], blend), (0, y, width, 1))
    pen = Pen(width, HEIGHT, zoom=2)
    for _ in range(70):
        pen.oval(CREAM + "b0", rng.uniform(0, width), rng.uniform(0, 170), rng.uniform(0.7, 1.7))
    for radius in range(150, 60, -2):
        pen.oval(f"#ffe2a8{(150 - radius) ** 2 // 80:02x}", 700, 255, radius)
    pen.oval("#ffefc4", 700, 255, 60)
    for x, y, length in (60, 150, 170), (330, 105, 130), (770, 160, 160):
        pen.box("#ffd9e630", x, y, length, 16, 8)
        pen.box("#ffd9e630", x + length / 4, y - 13, length / 2, 24, 12)
    sky.blit(pen.finish(), (0, 0))
    return sky


@cache
def _mountains() -> pygame.Surface:
    pen, rng = Pen(WIDTH, HEIGHT, zoom=2), Random(4)
    for lit, shaded, top in ("#c4719a", "#ad6396", 265), ("#93579a", "#7f4c90", 320):
        for step in range(-60, WIDTH, 190):
            x, y = step + rng.uniform(-40, 40), top + rng.uniform(-35, 35)
            spread = (HEIGHT - y) * 1.25
            pen.polygon(lit, [(x, y), (x + spread, HEIGHT), (x - spread, HEIGHT)])
            pen.polygon(shaded, [(x, y), (x + spread / 5, HEIGHT), (x - spread, HEIGHT)])
    return pen.finish()


@cache
def _forest() -> pygame.Surface:
    pen, rng = Pen(WIDTH, HEIGHT, zoom=2), Random(3)
    for colour, level in ("#5f4287", 405), ("#473672", 440):
        ridge = [(x, level + 12 * sin(x / 110 + level)) for x in range(0, WIDTH + 1, 10)]
        pen.polygon(colour, [*ridge, (WIDTH, HEIGHT), (0, HEIGHT)])
        for x, y in rng.sample(ridge, 44):
            size = rng.uniform(9, 16)
            for tier in range(3):
                base, half = y + 4 - tier * size, size * (1 - tier / 4)
                pen.polygon(colour, [(x - half, base), (x + half, base), (x, base - size * 1.8)])
    return pen.finish()


@cache
def _ledges() -> pygame.Surface:
    pen, rng = Pen(WIDTH, HEIGHT, zoom=2), Random(2)
    pen.box(SOIL, 0, GROUND.top, WIDTH, HEIGHT - GROUND.top)
    for x in range(0, WIDTH, 45):
        pen.box(STONE, x, GROUND.top + rng.uniform(24, 40), rng.uniform(8, 24), 6, 3)
    for left, right, top in PLATFORMS:
        for x in range(left + 8, right - 40, 24):
            pen.polygon(
                SOIL, [(x, top + 20), (x + 44, top + 20), (x + 22, top + rng.randint(36, 54))]
            )
        pen.box(STONE, left - 4, top + 2, right - left + 8, 26, 10)
    for left, right, top in (GROUND, *PLATFORMS):
        for x in rng.sample(range(left + 8, right - 8), (right - left) // 28):
            pen.polygon(
                GRASS,
                [(x - 4, top), (x - 5, top - 7), (x, top - 2), (x + 3, top - 10), (x + 4, top)],
            )
            if rng.random() < 0.3:
                pen.oval(rng.choice((GOLD, CORAL, CREAM)), x + 3, top - 11, 2.5)
        for x in range(left + 3, right, 14):
            pen.oval(GRASS, x, top + 9, 8, rng.uniform(4, 8))
        pen.box(GRASS, left - 7, top, right - left + 14, 11, 5)
        pen.box(MINT, left - 6, top, right - left + 12, 4, 2)
    return pen.finish()
