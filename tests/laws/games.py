"""Seeded games among several machines on random blueprints, for tests that compare traces.

Every choice comes from the world's own dice, so two worlds of one seed stay in step for as long as
their machines call the same hooks in the same order. States keep no data, and a machine is known
only as `pawn.fsm`, so a test may put another in its place between two steps.
"""

import math
from concurrent.futures import CancelledError, Future
from functools import partial
from itertools import zip_longest
from random import Random

from gameframework import Fsm, FsmManager, GameFrameworkError, Timer
from tests.support import Boom

from .actions import ACTIONS
from .plans import DELAYS, EVENTS, OPTIONAL_HOOKS, Plan

FEATURES = frozenset(
    {"nesting", "history", "finals", "timers", "guards", "scripts", "cues", "hours"}
    | {"actions", "junctions", "transitions first", "exclusions", "deep history", "variants"}
    | {feature for feature, _ in OPTIONAL_HOOKS.values()}
    | {action.feature for action in ACTIONS if action.feature}
) - {"saves"}
DELTAS = [[1 / 60], [1 / 60], [1 / 30], [0.1], [1 / 60, 1 / 144, 0.0, 0.05, 0.0171]]
HOUR = 3600.0
DEEPEST_MEDDLING = 3


class ByHand:
    """Stands in for a manager, with lone machines that it updates one by one, every frame."""

    def __init__(self):
        self.machines = []
        self.paused = False
        self.error_handler = None
        self.is_shut_down = False

    def adopt(self, fsm):
        self._check_open()
        self.machines.append(fsm)
        return fsm

    def spawn(self, owner, blueprint, start=True):
        self._check_open()
        fsm = Fsm(owner, blueprint)
        if not fsm.is_destroyed:
            if self.is_shut_down:
                fsm.destroy()
            self.adopt(fsm)
            if start:
                fsm.start()
        return fsm

    def _check_open(self):
        if self.is_shut_down:
            raise GameFrameworkError

    def broadcast(self, event):
        taken, errors = 0, []
        try:
            for fsm in list(self.machines):
                try:
                    taken += fsm.send(event)
                except Exception as error:
                    if self.error_handler is None:
                        errors.append(error)
                    else:
                        self.error_handler(fsm, error)
        except BaseException as fatal:
            errors.append(fatal)
        _raise_all(errors)
        return taken

    def shutdown(self):
        self.is_shut_down, errors = True, []
        for fsm in list(self.machines):
            try:
                fsm.destroy()
            except BaseException as error:
                errors.append(error)
        _raise_all(errors)

    def update(self, dt, real_dt):
        for fsm in [] if self.paused else list(self.machines):
            try:
                if not fsm.is_destroyed:
                    fsm.update(dt, real_dt)
            except Exception as error:
                if self.error_handler is None:
                    raise
                self.error_handler(fsm, error)


def _raise_all(errors):
    try:
        if len(errors) > 1 and all(isinstance(error, Exception) for error in errors):
            raise ExceptionGroup("several", errors[:])
        if errors:
            raise min(errors, key=lambda error: isinstance(error, Exception))
    finally:
        errors.clear()


class Pawn:
    """The owner of one machine, which plays the part of all its hooks."""

    def __init__(self, world, number, plan):
        self.world, self.number, self.plan = world, number, plan
        self.fsm = None

    def react(self, fsm, state, hook, *details):
        """Record a hook, perhaps meddle, and answer yes or no for the hooks that ask."""
        self.world.record(self.number, state, hook, *details, fsm.current_state_time)
        self.world.meddle(self, fsm)
        return self.world.dice.random() < self.world.yes_odds

    async def run_script(self, fsm, state):
        try:
            self.react(fsm, state, "on_run")
            for _ in range(self.world.dice.randrange(5)):
                try:
                    outcome = await self._choose_wait(fsm, state)
                except (TimeoutError, CancelledError) as error:
                    outcome = type(error).__name__
                self.react(fsm, state, "resumed", outcome)
        finally:
            self.world.record(self.number, state, "finally")

    def _choose_wait(self, fsm, state):
        dice = self.world.dice
        timeout = dice.choice([None, dice.choice(DELAYS)])
        match dice.randrange(8):
            case 0:
                return fsm.next_frame()
            case 1:
                return fsm.wait_until(lambda: self.react(fsm, state, "predicate"), timeout)
            case 2 | 3 | 4:
                when = partial(self.react, fsm, state, "when") if dice.random() < 0.2 else None
                return fsm.wait_for(dice.choice([*EVENTS, int, Timer]), timeout, when=when)
            case 5 if "futures" in self.world.features:
                self.world.futures.append(future := Future())
                return fsm.wait_future(future, timeout, cancel=dice.random() < 0.7)
        return fsm.wait(dice.choice(DELAYS))


class World:
    """One game. `host` is an `FsmManager` or a `ByHand`.

    Each seed drops some of `features`, so that plain machines get their share of games. `trace` has
    a tuple for each thing that happened: `(pawn number, state, hook, ...)` for a hook, and one that
    opens with a word for the rest.
    """

    known_features, known_actions = FEATURES, ACTIONS
    yes_odds = 0.4  # of a guard or a predicate

    def __init__(self, seed, host, features=FEATURES, observer=None, make_plan=Plan):
        if unknown := set(features) - self.known_features:
            raise ValueError(f"no such features: {sorted(unknown)}")
        self.dice = dice = Random(seed)
        self.host, self.trace, self.pawns, self.futures = host, [], [], []
        kept = dice.choice([0.5, 0.8, 1.0])
        self.features = {each for each in sorted(features) if dice.random() < kept}
        self.features |= {"timers"} & set(features)
        self.plans = [make_plan(dice, self.features) for _ in range(dice.randint(1, 2))]
        self._observer = observer
        self._actions = [
            action for action in self.known_actions if action.feature in {None, *self.features}
        ]
        self._weights = [action.weight for action in self._actions]
        self._deltas = dice.choice(DELTAS)
        self._outside_odds = dice.choice([0.1, 0.3])
        self._inside_odds = dice.choice([0.03, 0.1, 0.25])
        self._depth = 0
        if "errors" in self.features and dice.random() < 0.5:
            host.error_handler = self.handle_error
        if "hours" in self.features:
            age = dice.choice([1, 10, 1000]) * HOUR + dice.random()
            host.update(age, age)
        for _ in range(dice.randint(2, 5)):
            self._attempt(self.spawn)

    def record(self, *line):
        self.trace.append(line)

    def record_times(self):
        for pawn in self.pawns:
            machines = [pawn.fsm] if pawn.fsm else []
            for fsm in machines:
                self.record("time", pawn.number, fsm.current_state_name, fsm.current_state_time)
                machines += fsm.children

    def spawn(self):
        pawn = Pawn(self, len(self.pawns), self.dice.choice(self.plans))
        self.pawns.append(pawn)
        way = self.dice.choice(["start later", "spawn", "adopt"])
        # Hooks cannot meddle until the pawn has its machine.
        depth, self._depth = self._depth, DEEPEST_MEDDLING
        try:
            if way == "adopt":
                pawn.fsm = Fsm(pawn, pawn.plan.blueprint)
                pawn.fsm.start()
                self.host.adopt(pawn.fsm)
            else:
                pawn.fsm = self.host.spawn(pawn, pawn.plan.blueprint, start=way == "spawn")
        finally:
            self._depth = depth
        if self._observer:
            pawn.fsm.observe(self._observer)
        if way == "start later":
            pawn.fsm.start()

    def meddle(self, pawn=None, fsm=None):
        """From a hook of `fsm`: perhaps do an action, to that machine or to another."""
        if self._depth < DEEPEST_MEDDLING and self.dice.random() < self._inside_odds:
            self._do_action(*((pawn, fsm) if pawn and self.dice.random() < 0.4 else self._pick()))

    def handle_error(self, fsm, error):
        if not _is_expected(error):
            raise error
        number = next(pawn.number for pawn in self.pawns if pawn.fsm is fsm)
        self.record("handled", number, type(error).__name__)
        self.meddle()

    def step(self):
        """Run a frame or do an action from outside, and record where every machine then is."""
        if self.dice.random() < self._outside_odds:
            self._attempt(self._do_action, *self._pick())
        else:
            dt = self.dice.choice(self._deltas)
            if "hours" in self.features and self.dice.random() < 0.01:
                # What repeats would come due thousands of times in hours.
                dt = 3.0 if self.features & {"cues", "countdowns", "carried time"} else 2 * HOUR
            if self.host.paused and self.dice.random() < 0.3:
                self.host.paused = False
            self.record("frame", dt)
            self._attempt(self.update, dt)
        self.record("in", *(_describe(pawn.fsm) for pawn in self.pawns))

    def update(self, dt):
        self.host.update(dt, 0.02)

    def finish(self):
        """Destroy every machine, and return the trace."""
        self.record_times()
        self._depth = DEEPEST_MEDDLING
        for pawn in self.pawns:
            self._attempt(pawn.fsm.destroy)
        return self.trace

    def _pick(self):
        pawn = self.dice.choice(self.pawns)
        fsm = pawn.fsm
        while fsm.children and self.dice.random() < 0.4:
            fsm = self.dice.choice(fsm.children)
        return pawn, fsm

    def _do_action(self, pawn, fsm, act=None):
        dice, plan = self.dice, pawn.plan
        act = act or dice.choices(self._actions, self._weights)[0].act
        nearby = plan.siblings.get(fsm.current_state_name, plan.siblings["A"])
        state = dice.choice(nearby if dice.random() < 0.85 else plan.states)
        self.record("do", act.__name__, pawn.number, fsm.current_state_name, state.__name__)
        self._depth += 1
        try:
            self.record("did", act(self, fsm, plan, state))
        except GameFrameworkError as error:
            self.record("refused", type(error).__name__)
        finally:
            self._depth -= 1

    def _attempt(self, call, *args):
        try:
            call(*args)
        except Exception as error:
            if not _is_expected(error):
                raise
            self.record("raised", type(error).__name__)


def _is_expected(error):
    if isinstance(error, ExceptionGroup):
        return all(map(_is_expected, error.exceptions))
    return isinstance(error, Boom | GameFrameworkError)


def _describe(fsm):
    return " ".join(type(state).__name__ for state in fsm.active_states(covered=True))


def play(seed, *, managed, steps=100, **options):
    """Return the trace of a whole game."""
    world = World(seed, FsmManager() if managed else ByHand(), **options)
    for _ in range(steps):
        world.step()
    return world.finish()


def assert_same(got, expected, seed):
    """Fail, showing the lines that lead to it, where two traces differ by more than rounding."""
    for at, (ours, theirs) in enumerate(zip_longest(got, expected, fillvalue=())):
        if ours != theirs and not (len(ours) == len(theirs) and all(map(_agree, ours, theirs))):
            lead = "\n".join(map(str, expected[max(at - 25, 0) : at]))
            raise AssertionError(f"seed {seed}:\n{lead}\ngot      {ours}\nexpected {theirs}")


def _agree(ours, theirs):
    if isinstance(ours, float) and isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=1e-11, abs_tol=1e-8)
    return ours == theirs
