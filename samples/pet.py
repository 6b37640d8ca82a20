"""A pet that is sent the hour as an event: at 8 it meditates, and at 12 it works.

Run it with `python -m samples.pet`.
"""

from dataclasses import dataclass

from gameframework import ANY, Blueprint, Fsm, FsmState


@dataclass
class Pet:
    name: str


class Activity(FsmState[Pet]):
    verb: str

    def on_enter(self, fsm: Fsm[Pet]) -> None:
        print(f"  {fsm.owner.name} starts {self.verb}")

    def on_leave(self, fsm: Fsm[Pet], is_shutdown: bool) -> None:
        print(f"  {fsm.owner.name} stops {self.verb}")


class Doze(Activity):
    verb = "dozing"


class Meditate(Activity):
    verb = "meditating"


class Work(Activity):
    verb = "working"


PET = Blueprint[Pet](Doze, Meditate, Work)
PET.add_transition(ANY, Meditate, on=8)
PET.add_transition(ANY, Work, on=12)


def main() -> None:
    fsm = Fsm(Pet("Mochi"), PET)
    print("Start")
    fsm.start()

    for hour in 8, 12, 12, 8, 12:  # The second 12 leaves Work and enters it again.
        print(f"{hour}:00")
        fsm.send(hour)

    print("Reset")
    fsm.reset()


if __name__ == "__main__":
    main()
