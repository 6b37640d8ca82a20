"""The game loop. It never waits, and reports once for each second of game time."""

import argparse
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from gameframework import GameFramework
from gameframework.batch import BatchManager

from .field import Field
from .picture import draw
from .states import make_swarm

FRAMES_PER_SECOND = 30


def positive(text: str) -> int:
    with suppress(ValueError):
        if (number := int(text)) >= 1:
            return number
    raise argparse.ArgumentTypeError("give 1 or more, as a whole number")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m samples.swarm")
    parser.add_argument("--agents", type=positive, default=1_000_000)
    parser.add_argument("--seconds", type=positive, default=6, help="of game time")
    parser.add_argument("--seed", type=positive, default=1)
    parser.add_argument("--picture", type=Path, help="write the last frame to this PNG file")
    options = parser.parse_args(arguments)
    if options.picture and (options.picture.is_dir() or not options.picture.parent.is_dir()):
        parser.error(f"--picture: {options.picture} must be a file in a folder that exists")

    with GameFramework() as game:
        field = game.add_module(Field(options.agents, options.seed))
        swarm = game.get_module(BatchManager).add(make_swarm(field))

        print("second", *(f"{state.__name__:>9}" for state in swarm.counts()), " ms/frame")
        for second in range(1, options.seconds + 1):
            began = time.perf_counter()
            for _ in range(FRAMES_PER_SECOND):
                game.update(1 / FRAMES_PER_SECOND)
            milliseconds = (time.perf_counter() - began) / FRAMES_PER_SECOND * 1000
            counts = (f"{count:9,}" for count in swarm.counts().values())
            print(f"{second:6}", *counts, f"{milliseconds:9.1f}")

        if options.picture:
            options.picture.write_bytes(draw(swarm))


if __name__ == "__main__":
    main()
