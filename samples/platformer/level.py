"""Where everything is, in pixels. The y axis points down."""

from typing import NamedTuple

WIDTH, HEIGHT = 1920, 540


class Ledge(NamedTuple):
    """Something to stand on, and to jump through from below."""

    left: int
    right: int
    top: int


GROUND = Ledge(0, WIDTH, 460)
PLATFORMS = (
    Ledge(210, 370, 355),
    Ledge(440, 620, 255),
    Ledge(790, 1050, 355),
    Ledge(1130, 1290, 255),
    Ledge(1440, 1720, 355),
)

HERO_START = 110

# Each enemy stays within one of these ranges.
BEATS = (
    Ledge(420, 780, GROUND.top),
    Ledge(815, 1025, 355),
    Ledge(900, 1300, GROUND.top),
    Ledge(1465, 1695, 355),
)

GEMS = ((290, 320), (490, 220), (530, 205), (570, 220), (1180, 220), (1240, 220), (1820, 420))
