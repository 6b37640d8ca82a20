"""The game loop. It takes fixed steps, and waits between them only if someone is watching."""

import argparse
import time

from gameframework import GameFramework, ProcedureManager

from .battlefield import Battlefield
from .procedures import Battle, Launch, Result

FRAME_SECONDS = 1 / 30


def main(seed: int = 1, inspect: bool = False) -> None:
    with GameFramework() as game:
        if inspect:
            from gameframework.inspector import Inspector  # It needs the `inspector` extra.

            game.add_module(Inspector())
        game.add_module(Battlefield(seed))

        procedures = game.get_module(ProcedureManager)
        procedures.initialize(Launch(), Battle(), Result())
        procedures.start_procedure(Launch)

        while not game.is_shut_down:
            due = time.perf_counter() + FRAME_SECONDS
            game.update(FRAME_SECONDS)
            if inspect:
                time.sleep(max(due - time.perf_counter(), 0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m samples.arena", description="A battle.")
    parser.add_argument("--inspect", action="store_true", help="watch in a browser, in real time")
    main(inspect=parser.parse_args().inspect)
