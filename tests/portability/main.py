"""Plays the tour: `python main.py SAVES_TO_WRITE SAVES_TO_READ`."""

import asyncio
import sys
from pathlib import Path

import tour

if __name__ == "__main__":
    asyncio.run(tour.play(*map(Path, sys.argv[1:])))
