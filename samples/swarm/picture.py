"""Draws the swarm as a PNG: wanderers green, runners orange, resters blue and hunters white."""

import struct
import zlib

import numpy as np
from numpy.typing import NDArray

from gameframework.batch import FsmBatch, Rows

from .field import SIZE, Field
from .states import Flee, Rest, Wander

PIXELS = 400
COLOURS = {Wander: (40, 110, 70), Flee: (255, 130, 30), Rest: (70, 130, 255)}


def draw(swarm: FsmBatch[Field]) -> bytes:
    field = swarm.owner
    pixels = pixels_at(field.position)
    light = np.zeros((PIXELS**2 + 1, 3))
    for state, colour in COLOURS.items():
        light += np.outer(np.bincount(pixels, swarm.weights(state), len(light)), colour)
    image = np.minimum(light / max(swarm.count / PIXELS**2, 1), 255).astype(np.uint8)

    disc = np.outer(np.linspace(0, 1.2, 12), np.exp(1j * np.linspace(0, 2 * np.pi, 64)))
    for hunter in field.hunters:
        image[pixels_at(hunter + disc.ravel())] = 255
    return encode_png(image[:-1].reshape(PIXELS, -1))


def pixels_at(places: NDArray[np.complex64]) -> Rows:
    """The number of each place's pixel. Places off the field share one more, past the end."""
    x, y = (np.floor((axis / SIZE + 0.5) * PIXELS) for axis in (places.real, -places.imag))
    is_inside = (x >= 0) & (x < PIXELS) & (y >= 0) & (y < PIXELS)
    return np.where(is_inside, y * PIXELS + x, PIXELS**2).astype(np.intp)


def encode_png(lines: NDArray[np.uint8]) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)

    header = struct.pack(">IIBBBBB", PIXELS, PIXELS, 8, 2, 0, 0, 0)  # 8-bit RGB
    data = zlib.compress(b"".join(b"\0" + line.tobytes() for line in lines))
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", data) + chunk(b"IEND", b"")
    )
