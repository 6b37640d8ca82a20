"""Rollback: two copies of one fight guess each other's late inputs, rewind, and still agree.

Run it with `python -m samples.rollback`. `--seed` chooses the fight, and `--delay` says how many
frames late an input comes. With 0 it comes just after its own frame is played, so that still
rewinds. There is no network code: the loop in `play_online` hands inputs over.
"""

from __future__ import annotations

import argparse
import sys
from dataclasses import dataclass
from enum import Enum
from random import Random

from gameframework import ANY, POP, Blueprint, Fsm, FsmManager, FsmState, Timer, at
from gameframework.saving import Checkpoint, checkpoint, rewind, snapshot

DT = 1 / 60
FRAMES = 1200
NAMES = "Ada", "Bo"
STAGE_WIDTH, REACH, WALK_SPEED, FIREBALL_SPEED = 10.0, 1.5, 3.0, 6.0
FIREBALL_COOLDOWN = Timer("fireball", 2.0)


class Button(Enum):
    NONE = "none"
    WALK = "walk"
    PUNCH = "punch"
    THROW = "throw"


@dataclass(frozen=True)
class Hit:
    damage: int


class Fighter:
    """An owner is not rewound unless it asks. This one hands over the numbers that change."""

    def __init__(self, fight: Fight, side: int) -> None:
        self.fight, self.side = fight, side
        self.direction = 1 - 2 * side
        self.x, self.hp = STAGE_WIDTH * side, 300

    @property
    def rival(self) -> Fsm[Fighter]:
        return self.fight.fighters[1 - self.side]

    def move(self, distance: float) -> None:
        self.x = min(max(self.x + self.direction * distance, 0.0), STAGE_WIDTH)

    def is_near_rival(self) -> bool:
        return abs(self.rival.owner.x - self.x) <= REACH

    def on_checkpoint(self) -> tuple[float, int]:
        return self.x, self.hp

    def on_rewind(self, data: tuple[float, int]) -> None:
        self.x, self.hp = data


class Stand(FsmState[Fighter]): ...


class Walk(FsmState[Fighter]):
    def on_update(self, fsm: Fsm[Fighter], dt: float, real_dt: float) -> None:
        if not fsm.owner.is_near_rival():
            fsm.owner.move(WALK_SPEED * dt)


class Punch(FsmState[Fighter]):
    @at(0.1)  # a cue can be rewound, and a script cannot
    def strike(self, fsm: Fsm[Fighter]) -> None:
        if fsm.owner.is_near_rival():
            fsm.owner.rival.send(Hit(fsm.owner.fight.dice.randint(5, 15)))


class Throw(FsmState[Fighter]):
    @at(0.2)
    def release(self, fsm: Fsm[Fighter]) -> None:
        fsm.owner.fight.spawn(fsm.owner, FIREBALL)


class Stunned(FsmState[Fighter]):
    def on_update(self, fsm: Fsm[Fighter], dt: float, real_dt: float) -> None:
        fsm.owner.move(-WALK_SPEED * dt)


class Fly(FsmState[Fighter]):
    """A fireball, which a rewind may bring back or take away. Its attributes are rewound for it."""

    def on_enter(self, fsm: Fsm[Fighter]) -> None:
        self.x = fsm.owner.x

    def on_update(self, fsm: Fsm[Fighter], dt: float, real_dt: float) -> None:
        thrower = fsm.owner
        self.x += thrower.direction * FIREBALL_SPEED * dt
        if (self.x - thrower.rival.owner.x) * thrower.direction >= 0:
            thrower.rival.send(Hit(thrower.fight.dice.randint(10, 20)))
            fsm.destroy()


def take_damage(fsm: Fsm[Fighter], hit: Hit) -> None:
    fighter = fsm.owner
    fighter.hp -= hit.damage
    fighter.fight.hits.append((fighter.fight.frame, fighter.side, hit.damage))


FIGHTER = Blueprint[Fighter](Stand, Walk, Punch, Throw, Stunned)
FIGHTER.add_transition(Stand, Walk, on=Button.WALK)
FIGHTER.add_transition(Walk, Stand, on=Button.NONE)
FIGHTER.add_transition((Stand, Walk), Punch, on=Button.PUNCH)
FIGHTER.add_transition((Stand, Walk), Throw, on=Button.THROW, cooldown=FIREBALL_COOLDOWN)
FIGHTER.add_transition((Punch, Throw), Stand, after=0.4)
FIGHTER.add_transition(ANY, Stunned, on=Hit, push=True, action=take_damage)
FIGHTER.add_transition(Stunned, POP, after=lambda fsm: fsm.owner.fight.dice.uniform(0.1, 0.3))

FIREBALL = Blueprint[Fighter](Fly)

FightData = tuple[int, Random, list[tuple[int, int, int]]]


class Fight(FsmManager):
    """The whole game. What happens depends only on the seed and the buttons."""

    def __init__(self, seed: int) -> None:
        self.frame = 0
        self.dice = Random(seed)
        self.hits: list[tuple[int, int, int]] = []  # each with its frame, victim and damage
        self.fighters = [self.spawn(Fighter(self, side), FIGHTER) for side in (0, 1)]

    def play_frame(self, buttons: list[Button]) -> None:
        for fighter, button in zip(self.fighters, buttons, strict=True):
            fighter.send(button)
        self.update(DT)
        self.frame += 1

    def outcome(self) -> object:
        """All that two copies must agree on, to the last bit."""
        fighters = [(fsm.owner.x, fsm.owner.hp) for fsm in self.fighters]
        machines = [(fsm.name, snapshot(fsm)) for fsm in self]
        return self.frame, self.dice.getstate(), self.hits, fighters, machines

    def on_checkpoint(self) -> FightData:
        return self.frame, self.dice, self.hits  # no copies: a value is rewound in place

    def on_rewind(self, data: FightData) -> None:
        self.frame, self.dice, self.hits = data


class Player:
    """One player's copy of the fight, which never waits for the other's buttons."""

    def __init__(self, side: int, seed: int) -> None:
        self.side, self.fight = side, Fight(seed)
        self.rewinds = self.replayed_frames = 0
        self._own: list[Button] = []
        self._received: list[Button] = []
        # For each frame that was played on a guess: the guess, and the moment before the frame.
        self._guesses: dict[int, tuple[Button, Checkpoint]] = {}

    def press(self, button: Button) -> None:
        self._own.append(button)
        self._catch_up()

    def receive(self, button: Button) -> None:
        """Take the other player's next button, and play again from its frame after a bad guess."""
        frame = len(self._received)
        self._received.append(button)
        guess, point = self._guesses.pop(frame)
        if guess is not button:
            self.rewinds += 1
            self.replayed_frames += self.fight.frame - frame
            rewind(point)
            self._catch_up()

    def _catch_up(self) -> None:
        for frame in range(self.fight.frame, len(self._own)):
            if frame < len(self._received):
                theirs = self._received[frame]
            else:  # guess that the last button is still held
                theirs = self._received[-1] if self._received else Button.NONE
                self._guesses[frame] = theirs, checkpoint(self.fight)
            buttons = [theirs]
            buttons.insert(self.side, self._own[frame])
            self.fight.play_frame(buttons)


def make_inputs(seed: int, frames: int) -> list[list[Button]]:
    """Both players' buttons in each frame. Each is held for a while."""
    dice, held = Random(f"inputs {seed}"), [Button.NONE, Button.NONE]
    inputs: list[list[Button]] = []
    for _ in range(frames):
        held = [dice.choice(list(Button)) if dice.random() < 0.08 else each for each in held]
        inputs.append(held)
    return inputs


def play_offline(seed: int, inputs: list[list[Button]]) -> Fight:
    fight = Fight(seed)
    for buttons in inputs:
        fight.play_frame(buttons)
    return fight


def play_online(seed: int, inputs: list[list[Button]], delay: int) -> list[Player]:
    players = [Player(side, seed) for side in (0, 1)]
    for frame in range(len(inputs) + delay):
        for player in players:
            if frame < len(inputs):
                player.press(inputs[frame][player.side])
            if frame >= delay:
                player.receive(inputs[frame - delay][1 - player.side])
    return players


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m samples.rollback", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--delay", type=int, default=4, choices=range(61), metavar="0..60")
    options = parser.parse_args(arguments)

    inputs = make_inputs(options.seed, FRAMES)
    offline = play_offline(options.seed, inputs)
    health = ", ".join(f"{NAMES[it.owner.side]} {it.owner.hp} hp" for it in offline.fighters)
    print(f"With no delay: {FRAMES} frames, {len(offline.hits)} hits, {health}.")
    print(f"With inputs {options.delay} frames late:")
    for player in play_online(options.seed, inputs, options.delay):
        name, frames = NAMES[player.side], player.replayed_frames
        print(f"  {name} rewound {player.rewinds} times, and replayed {frames} frames.")
        if player.fight.outcome() != offline.outcome():
            sys.exit(f"{name}'s copy is out of step.")
    print("Both copies end exactly as the one with no delay does.")


if __name__ == "__main__":
    main()
