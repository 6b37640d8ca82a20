"""The game loop. It takes fixed steps and never waits, so the battle runs as fast as it can."""

from gameframework import GameFramework, ProcedureManager

from .battlefield import Battlefield
from .procedures import Battle, Launch, Result

FRAME_SECONDS = 1 / 30


def main(seed: int = 1) -> None:
    with GameFramework() as game:
        game.add_module(Battlefield(seed))

        procedures = game.get_module(ProcedureManager)
        procedures.initialize(Launch(), Battle(), Result())
        procedures.start_procedure(Launch)

        while not game.is_shut_down:
            game.update(FRAME_SECONDS)


if __name__ == "__main__":
    main()
