"""Runs a crowd with births and deaths for a long time, to show that its costs stay flat.

The collector is off, so whatever reference counting cannot free piles up. Churn scatters any
Python heap, so a frame's CPU time is set against that of a hand-written loop with the same births
and deaths. That loop's machines have no features: read the ratio's trend, and not its size.
"""

import argparse
import gc
import random
import sys
from pathlib import Path
from statistics import fmean
from time import process_time

import attrs
from tqdm import tqdm

from gameframework import ANY, DONE, POP, Blueprint, FsmManager, FsmState, Variable

from .actors import Actor, HandIdle, HandMachine, HandRun, HandWalk, Idle, Run, Walk
from .harness import DT, MACHINES

MEAN_LIFE = 500  # frames
STRETCH = 100  # frames that one side runs at a time, so that the other does not empty its caches
HITS = Variable("hits", default=0)


@attrs.frozen
class Hit:
    damage: int


class Rest(FsmState[Actor]): ...


class Combat(FsmState[Actor]): ...


class Swing(FsmState[Actor]):
    def can_leave(self, fsm):
        return fsm.current_state_time >= 1.0

    def on_event(self, fsm, event):
        fsm.request_state(Idle)


class Stunned(FsmState[Actor]):
    def on_enter(self, fsm, hit):
        fsm.blackboard[HITS] += hit.damage
        fsm.call_on_leave(lambda: fsm.owner)

    async def on_run(self, fsm):
        await fsm.wait(0.5)


class Lurk(FsmState[Actor]):
    async def on_run(self, fsm):
        try:
            await fsm.wait_for(Hit, timeout=4.0)
        except TimeoutError:
            await fsm.wait(1.0)


class Dead(FsmState[Actor]):
    def on_update(self, fsm, dt, real_dt):
        fsm.destroy()


def blueprints():
    plain = Blueprint(Idle, Walk, Run, Dead)

    polled = Blueprint(Idle, Walk, Dead, fade_time=0.1)
    polled.add_transition(Idle, Walk, when=lambda fsm: fsm.current_state_time > 2.0)
    polled.add_transition(Walk, Idle, after=3.0)

    nested = Blueprint(Rest, Combat, Stunned, Dead)
    nested.nest(Combat, Blueprint(Swing, Idle), history=True)
    nested.add_transition(Rest, Combat, after=3.0)
    nested.add_transition(Combat, Rest, after=2.0)
    nested.add_transition(ANY, Stunned, on=Hit, push=True, pass_event=True)
    nested.add_transition(Stunned, POP, on=DONE)

    scripted = Blueprint(Lurk, Rest, Dead)
    scripted.add_transition(Lurk, Rest, on=DONE)
    scripted.add_transition(Rest, Lurk, after=1.0)

    # Its alarm outlives it, so alarms would pile up if those of the dead were kept.
    dormant = Blueprint(Rest, Idle, Dead)
    dormant.add_transition(Rest, Idle, after=3600.0)
    return plain, polled, nested, scripted, dormant


class Crowd:
    def __init__(self, size):
        self.blueprints = blueprints()
        self.manager = FsmManager()
        self.changes = 0
        self.manager.observe(self.count_change)
        self.machines = [self.spawn(place) for place in range(size)]

    def count_change(self, change):
        self.changes += 1

    def spawn(self, place):
        fsm = self.manager.spawn(Actor(), self.blueprints[place % len(self.blueprints)])
        fsm.owner.fsm = fsm  # the cycle that most games make
        if place % 7 == 0:
            fsm.update_interval = 0.1
        return fsm

    def churn(self, dying, struck):
        for place in dying:
            if place % 2:
                self.machines[place].destroy()
            else:
                self.machines[place].update_interval = 0.0
                self.machines[place].change_state(Dead)
            self.machines[place] = self.spawn(place)
        for place in struck:
            fsm = self.machines[place]
            (fsm.send if place % 2 else fsm.post)(Hit(1))

    def update(self):
        self.manager.update(DT)


class HandCrowd:
    def __init__(self, size):
        self.living = {}  # in order of birth, as in a manager
        self.machines = [self.spawn() for _ in range(size)]

    def spawn(self):
        machine = HandMachine(Actor(), HandIdle(), HandWalk(), HandRun())
        self.living[machine] = None
        return machine

    def churn(self, dying, struck):
        for place in dying:
            del self.living[self.machines[place]]
            self.machines[place] = self.spawn()
        for place in struck:
            self.machines[place].change_state(HandWalk)

    def update(self):
        for machine in list(self.living):
            machine.time += DT
            machine.state.on_update(machine, DT, DT)


def resident_memory():
    """What Linux says that the process holds. It also sees big lists, which are one block each."""
    status = Path("/proc/self/status")
    if not status.exists():
        return "unknown"
    return f"{int(status.read_text().partition('VmRSS:')[2].split()[0]) / 1024:.1f}"


def seconds_per_frame(crowd, frames):
    began = process_time()
    for dying, struck in frames:
        crowd.churn(dying, struck)
        crowd.update()
    return (process_time() - began) / len(frames)


def run_stretch(crowd, by_hand, frames):
    """Each side's cost. The hand loop has every birth and death, and is timed on the last fifth."""
    ours = seconds_per_frame(crowd, frames)
    untimed = len(frames) * 4 // 5
    for dying, struck in frames[:untimed]:
        by_hand.churn(dying, struck)
    return ours, seconds_per_frame(by_hand, frames[untimed:])


def soak(size, frames):
    chance = random.Random(1)

    def some_places():
        return chance.sample(range(size), max(1, size // MEAN_LIFE))

    crowd, by_hand = Crowd(size), HandCrowd(size)
    gc.collect()
    gc.disable()
    print("| Frames | Machines | Changes | Blocks | Resident, MiB | Ours, ms | Hand, ms | Ratio |")
    print("|--:|--:|--:|--:|--:|--:|--:|--:|")
    for tenth in range(1, 11):
        crowd.changes = 0
        costs = [
            run_stretch(crowd, by_hand, [(some_places(), some_places()) for _ in range(STRETCH)])
            for _ in tqdm(range(frames // 10 // STRETCH), leave=False, disable=None)
        ]
        ours, hand = (1000 * fmean(side) for side in zip(*costs, strict=True))
        print(
            f"| {tenth * frames // 10:,} | {crowd.manager.count:,} | {crowd.changes:,} "
            f"| {sys.getallocatedblocks():,} | {resident_memory()} "
            f"| {ours:.2f} | {hand:.2f} | {ours / hand:.2f}x |",
            flush=True,
        )
    print(f"\nObjects that only the collector could free: {gc.collect():,}")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.soak", description=__doc__)
    parser.add_argument("--machines", type=int, default=MACHINES, help="default: %(default)s")
    parser.add_argument("--frames", type=int, default=20_000, help="default: %(default)s")
    options = parser.parse_args()
    if options.machines < 1 or options.frames < 1 or options.frames % (10 * STRETCH):
        parser.error(f"give at least one machine, and frames in multiples of {10 * STRETCH}")
    soak(options.machines, options.frames)


if __name__ == "__main__":
    main()
