"""Walk, run and jump animations that cross-fade, with their weights drawn as bars.

Run it with `python -m samples.blend`.
"""

from dataclasses import dataclass
from typing import ClassVar

from gameframework import ANY, Blueprint, Fsm, FsmState

FRAME_SECONDS = 0.1
BAR_WIDTH = 10


@dataclass
class Rig:
    """What an animation system would read: each clip's share of the pose."""

    weights: dict[type["Clip"], float]

    @property
    def stride(self) -> float:
        return sum(clip.stride * weight for clip, weight in self.weights.items())


class Clip(FsmState[Rig]):
    stride: ClassVar[float]

    def on_enter(self, fsm: Fsm[Rig]) -> None:
        # A change with a fade time of 0 calls no on_fade.
        fsm.owner.weights = {clip: fsm.weight(clip) for clip in (*fsm.owner.weights, type(self))}

    def on_fade(self, fsm: Fsm[Rig], weight: float) -> None:
        fsm.owner.weights[type(self)] = weight


class Walk(Clip):
    stride = 0.7


class Run(Clip):
    stride = 1.5


class Jump(Clip):
    stride = 0.0
    fade_out_time = 0.2  # a landing is sharper than the other changes


CLIPS = Walk, Run, Jump

MOVES = Blueprint[Rig](*CLIPS, fade_time=0.5)
MOVES.add_transition(Walk, Run, on="run")
MOVES.add_transition(ANY, Jump, on="jump")
MOVES.add_transition(Jump, Walk, after=0.7)

# The jump comes before the run has faded in, so three clips blend.
INPUTS_BY_FRAME = {2: "run", 5: "jump"}


def bar(weight: float) -> str:
    return f"{'#' * round(weight * BAR_WIDTH):.<{BAR_WIDTH}} {weight:.2f}"


def main() -> None:
    rig = Rig({Walk: 1.0})
    fsm = Fsm(rig, MOVES)
    fsm.start()

    print(" " * 12 + "".join(f"{clip.__name__:<17}" for clip in CLIPS) + "Stride")
    for frame in range(1, 15):
        if pressed := INPUTS_BY_FRAME.get(frame, ""):
            fsm.send(pressed)
        fsm.update(FRAME_SECONDS)
        bars = "  ".join(bar(fsm.weight(clip)) for clip in CLIPS)
        print(f"{frame * FRAME_SECONDS:.1f} s {pressed:<6}{bars}  {rig.stride:.2f} m")


if __name__ == "__main__":
    main()
