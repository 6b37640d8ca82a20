"""A duel with scripted attacks, a buffered combo, a stun on the stack and a forced death.

Run it with `python -m samples.duel`.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import ClassVar

from gameframework import ANY, DONE, POP, Blueprint, Fsm, FsmManager, FsmState

FRAME_SECONDS = 0.1
STUN_SECONDS = 0.5


@dataclass
class Fighter:
    name: str
    hp: int = 50
    rival: Fsm[Fighter] = field(init=False, repr=False)

    def say(self, text: str) -> None:
        print(f"  {self.name} {text}")


@dataclass(frozen=True)
class Hit:
    damage: int
    stuns: bool = False


class Button(Enum):
    ATTACK = "attack"
    CANCEL = "cancel"


class Attack(FsmState[Fighter]):
    """Wind up, strike and recover. Only a forced transition can interrupt this."""

    wind_up: ClassVar[float]
    recovery: ClassVar[float]
    hit: ClassVar[Hit]

    is_committed = False

    def can_leave(self, fsm: Fsm[Fighter]) -> bool:
        return not self.is_committed

    async def on_run(self, fsm: Fsm[Fighter]) -> None:
        fighter = fsm.owner
        self.is_committed = True
        fighter.say(f"winds up a {fsm.current_state_name}")
        await fsm.wait(self.wind_up)
        fighter.say(f"strikes for {self.hit.damage}")
        fighter.rival.owner.hp -= self.hit.damage
        fighter.rival.send(self.hit)
        await fsm.wait(self.recovery)
        self.is_committed = False

    def on_resume(self, fsm: Fsm[Fighter]) -> None:
        fsm.owner.say(f"carries on, {fsm.current_state_time:.1f} s into the attack")


class Slash(Attack):
    wind_up, recovery, hit = 0.4, 0.4, Hit(20)


class Thrust(Attack):
    wind_up, recovery, hit = 0.6, 0.4, Hit(30)


class Bash(Attack):
    wind_up, recovery, hit = 0.3, 1.5, Hit(10, stuns=True)


class Ready(FsmState[Fighter]):
    def on_enter(self, fsm: Fsm[Fighter]) -> None:
        fsm.owner.say("stands ready")


class Watch(FsmState[Fighter]):
    """Waits for the other machine to begin its slowest attack."""

    async def on_run(self, fsm: Fsm[Fighter]) -> None:
        fsm.owner.say("watches for an opening")
        await fsm.wait_until(lambda: fsm.owner.rival.is_in(Thrust))
        fsm.change_state(Bash)


class Stunned(FsmState[Fighter]):
    def on_enter(self, fsm: Fsm[Fighter]) -> None:
        fsm.owner.say("is stunned")


class Dead(FsmState[Fighter]):
    is_final = True

    def on_enter(self, fsm: Fsm[Fighter]) -> None:
        fsm.owner.say("falls")


def mortal(*states: type[FsmState[Fighter]]) -> Blueprint[Fighter]:
    """A blueprint of these states, any of which a stun covers and death ends."""
    blueprint = Blueprint[Fighter](*states, Stunned, Dead)
    blueprint.add_transition(ANY, Dead, on=Hit, when=lambda fsm, _: fsm.owner.hp <= 0, force=True)
    blueprint.add_transition(ANY, Stunned, on=Hit, when=lambda _, h: h.stuns, push=True, force=True)
    blueprint.add_transition(Stunned, POP, after=STUN_SECONDS)
    return blueprint


PLAYER = mortal(Ready, Slash, Thrust)
PLAYER.add_transition(Ready, Slash, on=Button.ATTACK)
PLAYER.add_transition(Slash, Thrust, on=Button.ATTACK, defer=True)  # an early press is kept
PLAYER.add_transition((Slash, Thrust), Ready, on=Button.CANCEL)  # an early press is lost
PLAYER.add_transition((Slash, Thrust), Ready, on=DONE)

BRUTE = mortal(Watch, Bash)
BRUTE.add_transition(Bash, Watch, on=DONE)

BUTTONS_BY_FRAME = {1: Button.ATTACK, 3: Button.CANCEL, 7: Button.ATTACK}


def face_off(manager: FsmManager) -> tuple[Fsm[Fighter], Fsm[Fighter]]:
    """Make the player's machine and the brute's, each with the other as its rival."""
    player = manager.spawn(Fighter("Ada"), PLAYER)
    brute = manager.spawn(Fighter("Bo"), BRUTE, start=False)
    player.owner.rival, brute.owner.rival = brute, player
    brute.start()
    return player, brute


def describe(fsm: Fsm[Fighter]) -> str:
    stack = " < ".join(type(state).__name__ for state in fsm.stack)
    pending = f", then {fsm.pending_state.__name__}" if fsm.pending_state else ""
    return f"{fsm.owner.name} {fsm.owner.hp} hp [{stack}{pending}]"


def main() -> None:
    manager = FsmManager()
    player, brute = face_off(manager)
    shown = ""

    for frame in range(1, 31):
        if button := BUTTONS_BY_FRAME.get(frame):
            player.owner.say(f"presses {button.value}")
            player.send(button)
        manager.update(FRAME_SECONDS)
        if (scene := f"{describe(player):<32}{describe(brute)}") != shown:
            print(f"{frame * FRAME_SECONDS:.1f} s  {scene}")
            shown = scene

    manager.shutdown()


if __name__ == "__main__":
    main()
