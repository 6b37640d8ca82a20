"""One traffic light, run by each engine in turn.

    python -m samples.engines.in_pygame
    python -m samples.engines.in_pyglet
    python -m samples.engines.in_arcade
    python -m samples.engines.in_panda3d
    python -m samples.engines.in_esper
    python -m samples.engines.in_asyncio

The states are in light.py, which knows of no engine. Each sample ends after one round of the lamps.
"""
