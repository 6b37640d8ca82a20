"""Smooth shapes and text, and the colours that they share."""

from collections.abc import Iterable
from functools import lru_cache

import pygame

INK, CREAM, GOLD, CORAL, MINT = "#1d1a3a", "#fff4e0", "#ffd166", "#ff6b7a", "#6fe3b5"


class Pen:
    """Draws at a larger size and shrinks the result, which smooths every edge.

    Coordinates count from `origin`.
    """

    def __init__(
        self, width: int, height: int, origin: tuple[int, int] = (0, 0), zoom: int = 3
    ) -> None:
        self._size, self._origin, self._zoom = (width, height), origin, zoom
        self._sheet = pygame.Surface((width * zoom, height * zoom), pygame.SRCALPHA)

    def box(self, colour: str, x: float, y: float, w: float, h: float, radius: float = 0) -> None:
        rounding = round(radius * self._zoom)
        pygame.draw.rect(self._sheet, colour, self._rect(x, y, w, h), border_radius=rounding)

    def oval(self, colour: str, x: float, y: float, rx: float, ry: float | None = None) -> None:
        ry = rx if ry is None else ry
        pygame.draw.ellipse(self._sheet, colour, self._rect(x - rx, y - ry, 2 * rx, 2 * ry))

    def polygon(self, colour: str, points: Iterable[tuple[float, float]]) -> None:
        pygame.draw.polygon(self._sheet, colour, [self._point(x, y) for x, y in points])

    def finish(self, *, mirrored: bool = False) -> pygame.Surface:
        picture = pygame.transform.smoothscale(self._sheet, self._size)
        return pygame.transform.flip(picture, True, False) if mirrored else picture

    def _point(self, x: float, y: float) -> tuple[float, float]:
        return (x + self._origin[0]) * self._zoom, (y + self._origin[1]) * self._zoom

    def _rect(self, x: float, y: float, w: float, h: float) -> pygame.Rect:
        return pygame.Rect(self._point(x, y), (w * self._zoom, h * self._zoom))


@lru_cache(maxsize=100)
def text(words: str, size: int, colour: str = CREAM) -> pygame.Surface:
    # Rendered large and shrunk, as the built-in font spaces small letters unevenly.
    large = pygame.font.Font(None, size * 3).render(words, True, colour)
    return pygame.transform.smoothscale(large, (large.get_width() // 3, large.get_height() // 3))


@lru_cache(maxsize=100)
def tag(words: str, size: int, colour: str = CREAM) -> pygame.Surface:
    """Text on a dark pill."""
    letters = text(words, size, colour)
    width, height = letters.get_width() + size, letters.get_height() + 8
    pen = Pen(width, height)
    pen.box(INK + "dd", 0, 0, width, height, height / 2)
    pill = pen.finish()
    pill.blit(letters, (size // 2, 5))
    return pill
