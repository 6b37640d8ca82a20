"""Let an engine's loop drive a game. Each adapter imports its engine only when it is called.

A game here is a `GameFramework`, or anything else with `update(dt, real_dt)`. Every adapter passes
seconds, and limits `dt` to `max_delta`. It does not limit `real_dt`. It detaches when the game
shuts down.
"""

from . import asyncio, esper, panda3d, pygame, pyglet
from ._fixed_step import FixedStep

__all__ = ["FixedStep", "asyncio", "esper", "panda3d", "pygame", "pyglet"]
