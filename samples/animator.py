"""An animator graph: named states made from callbacks, driven by blackboard parameters.

Run it with `python -m samples.animator`.
"""

from dataclasses import dataclass

from gameframework import Blueprint, Fsm, FsmState, Variable, make_state

SPEED = Variable("speed", default=0.0)
GROUNDED = Variable("grounded", default=True)
RUNNING_SPEED = 4.0


@dataclass
class Sprite:
    clip: str = ""
    seconds: float = 0.0


def clip_state(name: str) -> type[FsmState[Sprite]]:
    """Make a state that plays the clip of that name from its beginning."""

    def rewind(fsm: Fsm[Sprite]) -> None:
        fsm.owner.clip, fsm.owner.seconds = name, 0.0

    def advance(fsm: Fsm[Sprite], dt: float) -> None:
        fsm.owner.seconds += dt

    return make_state(name, on_enter=rewind, on_update=advance)


Idle = clip_state("Idle")
Walk = clip_state("Walk")
Run = clip_state("Run")
Jump = clip_state("Jump")
Glide = clip_state("Glide")
Move: type[FsmState[Sprite]] = make_state("Move")

GAIT = Blueprint[Sprite](Walk, Run)
GAIT.add_transition(Walk, Run, when=lambda fsm: fsm.blackboard[SPEED] >= RUNNING_SPEED)
GAIT.add_transition(Run, Walk, when=lambda fsm: fsm.blackboard[SPEED] < RUNNING_SPEED)

ANIMATOR = Blueprint[Sprite](Idle, Move, Jump)  # Idle comes first, so it is the default.
ANIMATOR.nest(Move, GAIT)
ANIMATOR.add_transition((Idle, Move), Jump, when=lambda fsm: not fsm.blackboard[GROUNDED])
ANIMATOR.add_transition(Jump, Idle, when=lambda fsm: fsm.blackboard[GROUNDED])
ANIMATOR.add_transition(Idle, Move, when=lambda fsm: fsm.blackboard[SPEED] > 0)
ANIMATOR.add_transition(Move, Idle, when=lambda fsm: fsm.blackboard[SPEED] == 0)


def play(fsm: Fsm[Sprite], action: str, *, speed: float = 0.0, grounded: bool = True) -> None:
    """Hold the parameters for one second, then show what the sprite plays."""
    fsm.blackboard[SPEED] = speed
    fsm.blackboard[GROUNDED] = grounded
    for _ in range(10):
        fsm.update(0.1)
    path = "/".join(str(machine.current_state_name) for machine in (fsm, *fsm.children))
    print(f"  {action:<7}{path:<11}{fsm.owner.clip} clip at {fsm.owner.seconds:.1f} s")


def main() -> None:
    fsm = Fsm(Sprite(), ANIMATOR)
    fsm.start()

    print("On foot")
    play(fsm, "stand")
    play(fsm, "stroll", speed=1.5)
    play(fsm, "sprint", speed=6.0)
    play(fsm, "leap", grounded=False)
    play(fsm, "land")

    print("With a cape")
    fsm.add_state(Glide())
    fsm.add_transition(Jump, Glide, after=0.5)
    fsm.add_transition(Glide, Idle, when=lambda fsm: fsm.blackboard[GROUNDED])
    play(fsm, "leap", grounded=False)
    play(fsm, "land")

    print("Without the cape")
    fsm.remove_transition(Jump, Glide)
    fsm.remove_state(Glide)  # Its transition to Idle goes with it.
    play(fsm, "leap", grounded=False)
    play(fsm, "land")


if __name__ == "__main__":
    main()
