"""The traffic light in esper: a machine is a component, and a processor reads its state.

Run it with `python -m samples.engines.in_esper`.
"""

from dataclasses import dataclass

import esper

from gameframework import Fsm, GameFramework, engines

from .light import Green, Light, put_up_light


@dataclass
class Signal:
    fsm: Fsm[Light]


@dataclass
class Queue:
    cars: int


class Traffic(esper.Processor):
    def process(self, dt: float) -> None:
        for _, (signal, queue) in esper.get_components(Signal, Queue):
            if signal.fsm.is_in(Green) and queue.cars:
                queue.cars -= 1
                print(f"  a car passes, {queue.cars} waiting")


def main() -> None:
    with GameFramework() as game:
        esper.create_entity(Signal(put_up_light(game)), Queue(cars=5))
        esper.add_processor(Traffic())
        engines.esper.attach(game, priority=1)  # Lights change before cars move.
        while not game.is_shut_down:
            esper.process(0.25)


if __name__ == "__main__":
    main()
