"""Cooldowns, cues, carried time and staggering, against the same work written by hand."""

import time

from gameframework import Blueprint, FsmManager, Timer, at

from .features import (
    DT,
    HOOKS,
    A,
    B,
    Hand,
    N,
    Owner,
    crowd,
    each,
    frame_race,
    frames,
    hands,
    race,
    same_work,
    state,
)
from .harness import Race, row

LONG = 1e6
BY_HAND = "the same by hand"


@row("Frame with a running cooldown", BY_HAND, 1.5)
def cooldown():
    class Cooling(Hand):
        left = LONG

        def update(self, dt):
            self.time += dt
            self.left -= dt
            self.current.on_update(self, dt, dt)
            if self.left <= 0:
                self.change_state(B)

    timer, plan = Timer("reload", LONG), Blueprint(A, B)
    plan.add_transition(A, B, when=lambda fsm: True, cooldown=timer)
    return frame_race(crowd(plan, lambda fsm: fsm.timers.start(timer)), hands(Cooling))


@row("Frame with a timer that repeats eight times a second", BY_HAND)
def repeating_timer():
    kind = state("Poisoned", "def on_event(self, fsm, event): fsm.owner.n += 1")
    timer = Timer("poison", 0.125, repeat=True)

    class Poisoned(Hand):
        left = timer.seconds

        def update(self, dt):
            self.left -= dt
            if self.left <= 0:
                self.left += timer.seconds
                self.current.on_event(self, timer)
            self.time += dt
            self.current.on_update(self, dt, dt)

    manager = crowd(Blueprint(kind), lambda fsm: fsm.timers.start(timer))
    machines = hands(Poisoned, kind)
    check = same_work(manager, machines)
    return race(frames(manager.update, 16), frames(each(machines), 16), check, 16 * N, 8)


@row("Frame with a cue still to come", BY_HAND, 1.5)
def cue():
    class Cued(Hand):
        def update(self, dt):
            self.time += dt
            self.current.on_update(self, dt, dt)
            if self.time >= LONG:
                self.owner.n += 1

    kind = type("Cued", (state("Base"),), {"ring": at(LONG)(lambda self, fsm: None)})
    return frame_race(crowd(Blueprint(kind, A)), hands(Cued))


@row("Frame of quarter-second delays with `carry_time`", BY_HAND, 3.0)
def carried():
    kinds = [state(name, hooks=HOOKS.rpartition("def on_update")[0]) for name in "XY"]
    plan = Blueprint(*kinds, carry_time=True)
    plan.add_transition(kinds[0], kinds[1], after=0.25)
    plan.add_transition(kinds[1], kinds[0], after=0.25)

    class Carried(Hand):
        def update(self, dt):
            self.time += dt
            while self.time >= 0.25:
                rest = self.time - 0.25
                self.change_state(kinds[type(self.current) is kinds[0]])
                self.time = rest

    manager, machines = crowd(plan), hands(Carried, *kinds)
    check = same_work(manager, machines)
    return race(frames(manager.update, 16), frames(each(machines), 16), check, 16 * N, 8)


@row("The slowest frame of 10,000 staggered machines", "their mean frame", 1.5)
def staggered():
    """Finds the slowest place in the interval, by each place's best time, and then races it."""
    places, manager, plan = 16, FsmManager(), Blueprint(A)
    manager.stagger_updates = True
    for _ in range(10_000):
        manager.spawn(Owner(), plan).update_interval = places * DT

    def time_frame():
        began = time.process_time_ns()
        manager.update(DT)
        return time.process_time_ns() - began

    rounds = [[time_frame() for _ in range(places)] for _ in range(12)]
    best = list(map(min, zip(*rounds[4:], strict=True)))
    slowest, frame = best.index(max(best)), 0

    def run(count):
        nonlocal frame
        frame += count
        frames(manager.update, count)()

    def is_even():
        counts = [fsm.owner.n for fsm in manager]
        return max(counts) - min(counts) <= 1

    return Race(
        lambda: run(1),
        lambda: run(places),
        is_even,
        units=1,
        baseline_units=places,
        before_each=lambda units: run((slowest - frame) % places),
        rounds=15,
    )
