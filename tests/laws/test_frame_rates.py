"""With `carry_time`, a game of timed things tells the same story however its frames fall."""

from itertools import count
from random import Random
from types import new_class

import pytest

from gameframework import ANY, DONE, POP, Blueprint, Fsm, FsmManager, FsmState, Timer, at, every

from .games import assert_same

# Many sums of these are equal, so that things often come due together.
DELAYS = [0.05, 0.1, 0.1, 0.123, 0.2, 0.25, 0.3, 1 / 3, 0.5]
TIMERS = [Timer("once", 0.35), Timer("again", 0.4, repeat=True)]
COOLDOWN = Timer("cooldown", 0.7)
CLOCK = Timer("clock", 1000.0)
SECONDS = 6.0


class Teller:
    def __init__(self, seed):
        self.dice, self.story = Random(seed), []

    def tell(self, fsm, *what):
        now = CLOCK.seconds - fsm.timers.remaining(CLOCK) if fsm.timers.is_running(CLOCK) else 0.0
        self.story.append((now, *what, fsm.current_state_time))
        luck = self.dice.random()
        if luck < 0.1:
            fsm.timers.start(self.dice.choice(TIMERS))
        elif luck < 0.13:
            fsm.timers.cancel(self.dice.choice(TIMERS))
        elif luck < 0.2 and fsm.parent:
            fsm.time_scale = self.dice.choice([0.5, 1, 2, 3])


def hook(name, kind):
    return lambda state, fsm, *args: fsm.owner.tell(fsm, name, kind, *args)


def script(name):
    async def on_run(state, fsm):
        dice = fsm.owner.dice
        for _ in range(dice.randrange(4)):
            try:
                seconds = dice.choice(DELAYS)
                await (fsm.wait(seconds) if dice.random() < 0.6 else fsm.wait_for(Timer, seconds))
                fsm.owner.tell(fsm, name, "resumed")
            except TimeoutError:
                fsm.owner.tell(fsm, name, "timeout")

    return on_run


def make_state(dice, name):
    hooks = ["on_enter", "on_leave", "on_pause", "on_resume"]
    body = {each: hook(name, each) for each in hooks + ["on_event"] * (dice.random() < 0.3)}
    for cue in at, every:
        if dice.random() < 0.3:
            body[cue.__name__] = cue(dice.choice(DELAYS))(hook(name, cue.__name__))
    if dice.random() < 0.3:
        body["on_run"] = script(name)
    if dice.random() < 0.3:
        body["on_update"] = lambda state, fsm, dt, real_dt: None
    body["is_final"] = len(name) > 1 and name.endswith("C")
    return new_class(name, (FsmState,), exec_body=lambda namespace: namespace.update(body))


def make_blueprint(dice, prefix=""):
    group = [make_state(dice, prefix + letter) for letter in "ABC"[: dice.randint(2, 3)]]
    blueprint = Blueprint(*group, carry_time=not prefix, transitions_first=dice.random() < 0.2)
    for state in group:
        is_parent = len(prefix) < 4 and not state.is_final and dice.random() < 0.35
        if is_parent:
            names = [f"{state.__name__}{region}" for region in range(dice.randint(1, 2))]
            regions = [make_blueprint(dice, name) for name in names]
            blueprint.nest(state, *regions, history=dice.choice([False, False, True, "deep"]))
        for _ in range(0 if state.is_final else dice.randint(1, 3)):
            add_transition(dice, blueprint, group, state, is_parent or "on_run" in vars(state))
    return blueprint


def add_transition(dice, blueprint, group, source, can_be_done):
    target, options = dice.choice(group), {"after": dice.choice(DELAYS)}
    match dice.randrange(9):
        case 0:
            options["after"] = lambda fsm: fsm.owner.dice.choice(DELAYS)
        case 1:
            options["cooldown"] = COOLDOWN
        case 2:
            source, options = dice.choice([source, ANY]), {"on": dice.choice(TIMERS)}
        case 3 | 4 if can_be_done:
            options["on"] = DONE
            if not target.is_final and target is group[0]:  # which rules out a loop with no time
                options["after"] = 0.01
            elif group.index(target) > group.index(source):
                del options["after"]
        case 5:
            options["push"] = True
        case 6:
            target = POP
        case 7:
            answer = dice.random() < 0.7
            options["when"] = lambda fsm: answer
    blueprint.add_transition(source, target, **options)


def story(seed, deltas, time_scale=1.0, update_interval=0.0, is_managed=False):
    teller, manager = Teller(seed), FsmManager()
    fsm = (manager.create_fsm if is_managed else Fsm)(teller, make_blueprint(Random(seed)))
    fsm.time_scale, fsm.update_interval = time_scale, update_interval
    fsm.start()
    fsm.timers.start(CLOCK)
    while fsm.timers.remaining(CLOCK) > CLOCK.seconds - SECONDS - 0.1:
        dt = next(deltas)
        (manager if is_managed else fsm).update(dt, dt)
    return [line for line in teller.story if line[0] < SECONDS + 0.00037]


def steady(rate):
    return (1 / rate for _ in count())


def jitter(seed):
    dice = Random(seed)
    return (dice.choice([0.0, dice.uniform(0.001, 0.05), dice.uniform(0, 0.3)]) for _ in count())


WAYS = {
    "24": lambda seed: story(seed, steady(24)),
    "60, managed": lambda seed: story(seed, steady(60), is_managed=True),
    "60.1": lambda seed: story(seed, steady(60.1)),
    "144, managed": lambda seed: story(seed, steady(144), is_managed=True),
    "jitter": lambda seed: story(seed, jitter(seed)),
    "20 times speed": lambda seed: story(seed, steady(60), time_scale=20.0),
    "an interval": lambda seed: story(seed, steady(60), update_interval=0.11, is_managed=True),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_story_is_that_of_one_long_frame(way):
    lines = 0
    for seed in range(40):
        expected = story(seed, steady(1 / 7))
        assert_same(WAYS[way](seed), expected, seed)
        lines += len(expected)
    assert lines > 4000
