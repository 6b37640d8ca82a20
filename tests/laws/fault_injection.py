"""Games in which every hook may act or raise, while an invariant checker watches."""

import copy
import json
import sys
import weakref
from concurrent.futures import CancelledError
from functools import partial

from gameframework import Fsm, GameFrameworkError, TransitionLoopError
from gameframework.saving import restore, snapshot
from tests.support import Boom

from . import games
from .actions import ACTIONS, Action
from .invariant_checker import InvariantChecker
from .plans import EVENTS, Scene

MORE_ACTIONS = []


class Quit(KeyboardInterrupt):
    """Ctrl-C, told apart from a real one."""


def action(weight, feature):
    def register(act):
        MORE_ACTIONS.append(Action(act, weight, feature))
        return act

    return register


@action(5, "arguments")
def go_with_argument(world, fsm, plan, state):
    go = world.dice.choice([fsm.change_state, fsm.push_state, fsm.replace_state, fsm.request_state])
    go(state, 7) if world.dice.random() < 0.6 else go(state, value=7)


@action(3, "nesting")
def go_far(world, fsm, plan, state):
    go = world.dice.choice([fsm.change_state, fsm.push_state, fsm.replace_state, fsm.request_state])
    go(world.dice.choice(plan.states))


@action(3, "nesting")
def pick_child(world, fsm, plan, state):
    below = [each for each in plan.states if each.__name__.startswith(f"{fsm.current_state_name}")]
    fsm.change_state(world.dice.choice(below or [state]))


@action(1, "lifecycle")
def start_far(world, fsm, plan, state):
    fsm.root.start(world.dice.choice(plan.states))


@action(1.5, "edits")
def leave_and_remove(world, fsm, plan, state):
    """Remove a state that was active a moment ago, perhaps from under the hook that is running."""
    if fsm.is_destroyed:  # a lone machine lets go of its parent sooner than a managed one
        return
    holder = fsm.parent if fsm.parent and world.dice.random() < 0.6 else fsm
    if holder.is_running:
        doomed = type(holder.current_state)
        holder.change_state(world.dice.choice(plan.siblings[doomed.__name__]))
        holder.remove_state(doomed)


@action(1, "edits")
def remove_any_state(world, fsm, plan, state):
    fsm.remove_state(world.dice.choice(plan.states))


@action(1, "edits")
def add_guard_that_holds_the_owner(world, fsm, plan, state):
    if not fsm.is_destroyed:
        fsm.add_transition(
            world.dice.choice(plan.siblings[state.__name__]), state, when=fsm.owner.no
        )


@action(3, "callbacks")
def call_on_leave(world, fsm, plan, state):
    if not fsm.is_destroyed:
        pawn = fsm.owner
        fsm.call_on_leave(partial(pawn.call_back, fsm))
        pawn.checker.callbacks += 1


@action(1.5, "observers")
def observe(world, fsm, plan, state):
    if world.cancels and world.dice.random() < 0.5:
        world.cancels.pop(0)()
    elif not fsm.is_destroyed:
        world.cancels.append(fsm.observe(fsm.owner.watch))


@action(1, "host's observers")
def observe_host(world, fsm, plan, state):
    if len(world.cancels) < CROWD:  # observers that add observers would fill the memory
        world.cancels.append(world.host.observe(lambda change: change.fsm.owner.watch(change)))


@action(2, "host's hooks")
def call_hook_on_host(world, fsm, plan, state):
    world.host.call_hook(world.dice.choice([Scene.step, Scene.draw]))


@action(2, "broadcasts")
def broadcast(world, fsm, plan, state):
    return world.host.broadcast(world.dice.choice(EVENTS))


@action(3, "saves")
def save(world, fsm, plan, state):
    if not fsm.is_destroyed:
        world.saves[plan] = json.loads(json.dumps(snapshot(fsm.root), allow_nan=False))


@action(3, "saves")
def load(world, fsm, plan, state):
    if plan in world.saves:
        restore(fsm.root, world.saves[plan])


@action(1, "copies")
def duplicate(world, fsm, plan, state):
    if not fsm.is_destroyed and len(world.pawns) < CROWD:
        twin = FaultyPawn(world, plan)
        twin.join(copy.deepcopy(fsm.root, {id(fsm.owner): twin}))
        twin.is_lone = True
        twin.checker.visits = set(fsm.owner.checker.visits)
        twin.checker.initialised = list(fsm.owner.checker.initialised)


@action(2, "loners")
def adopt(world, fsm, plan, state):
    for pawn in world.pawns:
        if pawn.is_lone and not pawn.fsm.is_destroyed:
            world.host.adopt(pawn.fsm)
            pawn.is_lone = False
            return


@action(0.1, "shutdown")
def shut_down(world, fsm, plan, state):
    world.host.shutdown()


@action(1, "interrupts")
def interrupt(world, fsm, plan, state):
    world.is_quitting = True
    raise Quit


@action(1, "frames from hooks")
def run_a_frame(world, fsm, plan, state):
    if not world.is_in_frame:
        world.run_frame(0.05)


@action(1, None)
def look(world, fsm, plan, state):
    """Ask all that can be asked. The answers may differ once a machine has let go."""
    repr(fsm), fsm.stack, fsm.children, fsm.pending_state, fsm.previous_state, fsm.fade_progress
    list(fsm.active_states(covered=True)), fsm.is_in(state), fsm.get_state(state), fsm.default_state
    fsm.status(state), fsm.weight(state), fsm.next_state


ACTIONS_BY_NAME = {each.act.__name__: each for each in ACTIONS + MORE_ACTIONS}
FEATURES = games.FEATURES | {"births", "restarts", "handles"}
FEATURES |= {each.feature for each in MORE_ACTIONS if each.feature}
HOOKS = [
    *["on_init", "on_enter", "on_update", "on_leave", "on_destroy", "on_event", "on_pause"],
    *["on_resume", "can_leave", "on_fade", "on_save", "on_restore", "on_run", "resumed"],
    *["predicate", "finally", "guard", "sample", "observer", "callback", "at", "every", "when"],
    *["action", "step", "draw"],
]
CROWD = 8


class FaultyPawn(games.Pawn):
    """A pawn that meddles from its first hook to its last."""

    def __init__(self, world, plan):
        super().__init__(world, None, plan)
        self.checker = InvariantChecker(world.violations)
        self.handles = {}
        self.is_lone = False

    def join(self, fsm):
        if self.fsm is None:
            self.fsm, self.number = fsm.root, len(self.world.pawns)
            self.world.pawns.append(self)

    def react(self, fsm, state, hook, *details):
        world = self.world
        self.join(fsm)
        self.handles[fsm] = None
        self.checker.see(fsm, state, hook)
        world.record(self.number, state, hook, *details, fsm.current_state_time)
        try:
            world.meddle_from(hook, self, fsm)
        except BaseException:
            if hook == "on_init" and not world.is_changing_code:  # a reload keeps such a state
                self.checker.forget(state)
            raise
        return world.dice.random() < world.yes_odds

    def no(self, fsm):
        return False

    def watch(self, change):
        ends = (getattr(each, "__name__", None) for each in (change.source, change.target))
        self.react(change.fsm, None, "observer", *ends, change.cause.kind)

    def call_back(self, fsm):
        self.checker.callbacks -= 1
        self.react(fsm, None, "callback")

    async def run_script(self, fsm, state):
        try:
            self.react(fsm, state, "on_run")
            for _ in range(self.world.dice.randrange(5)):
                try:
                    outcome = await self._choose_wait(fsm, state)
                except (TimeoutError, CancelledError, Boom) as error:
                    outcome = type(error).__name__
                self.react(fsm, state, "resumed", outcome)
        finally:
            # An error here would hide another, and one from the collector's closing has no ear.
            if isinstance(sys.exception(), GeneratorExit) and not self.world.is_over:
                self.react(fsm, state, "finally")


class FaultyWorld(games.World):
    """A world of faulty pawns. `traps` lists, by hook, the actions of its next calls."""

    known_features, known_actions = FEATURES, ACTIONS + MORE_ACTIONS
    is_changing_code = False

    def __init__(self, seed, host, features, **options):
        self.violations, self.cancels, self.saves, self.traps = [], [], {}, {}
        self.is_calm = self.is_over = self.is_quitting = self.is_in_frame = self.has_failed = False
        self._hot_hooks = ()
        super().__init__(seed, host, features, **options)
        self._hot_hooks = self.dice.sample(HOOKS, 3)
        for at in self.dice.sample(range(len(self._actions)), 3):
            self._weights[at] *= 4

    def spawn(self):
        if sum(not pawn.fsm.is_destroyed for pawn in self.pawns) >= CROWD:
            return
        pawn = FaultyPawn(self, self.dice.choice(self.plans))
        if "loners" in self.features and self.dice.random() < 0.3:
            pawn.is_lone = True
            pawn.join(Fsm(pawn, pawn.plan.blueprint))
            pawn.fsm.start()
        else:
            pawn.join(self.host.spawn(pawn, pawn.plan.blueprint, start=self.dice.random() < 0.9))

    def meddle_from(self, hook, pawn, fsm):
        if self.is_calm or self._depth >= games.DEEPEST_MEDDLING:
            return
        if self.traps.get(hook):
            self._do_action(pawn, fsm, self.traps[hook].pop(0))
        elif hook in self._hot_hooks and self.dice.random() < 0.4:
            for _ in range(self.dice.randint(1, 2)):
                self._do_action(pawn, fsm)
        elif hook != "on_init" or self.dice.random() < 0.3:
            self.meddle(pawn, fsm)

    def _pick(self):
        pawn, fsm = super()._pick()
        if pawn.fsm.is_destroyed:
            pawn, fsm = super()._pick()
        if "handles" in self.features and pawn.handles and self.dice.random() < 0.2:
            fsm = self.dice.choice(list(pawn.handles))  # perhaps stopped, covered or removed
        return pawn, fsm

    def run_frame(self, dt):
        self.record("frame", dt)
        for pawn in self.pawns:
            pawn.checker.updated.clear()
        self.is_in_frame = True
        try:
            self.update(dt)
            for pawn in list(self.pawns):
                if pawn.is_lone and not pawn.fsm.is_destroyed:
                    pawn.fsm.update(dt, 0.02)
        finally:
            self.is_in_frame = False

    def frame(self, dt):
        self._attempt(self.run_frame, dt)

    def call(self, act=None):
        self._attempt(self._do_action, *self._pick(), act)

    def step(self):
        if not any(pawn.fsm.is_running for pawn in self.pawns) and not self.host.is_shut_down:
            self._attempt(self.spawn)
        elif self.dice.random() < 0.4:
            self.call()
        else:
            self.host.paused &= self.dice.random() < 0.7
            self.frame(self.dice.choice(self._deltas))

    def calm_frame(self):
        """With no meddling, a frame raises nothing and reaches every machine that is due."""
        self.is_calm, self.has_failed, self.host.paused = True, False, False
        handler, self.host.error_handler = self.host.error_handler, None
        start = len(self.trace)
        due = [
            pawn.number
            for pawn in self.pawns
            if pawn.fsm.is_running and not (pawn.fsm.paused or pawn.fsm.update_interval)
            if "on_update" in vars(type(pawn.fsm.current_state))
        ]
        try:
            self.run_frame(1 / 60)
        except TransitionLoopError:  # with carry_time, a plan's DONE may loop in no time
            due = []
        reached = {line[0] for line in self.trace[start:]}
        assert reached.issuperset(due), self.story("a machine missed its frame")
        self.is_calm, self.host.error_handler = False, handler

    def _attempt(self, call, *args):
        self.is_quitting = False
        try:
            call(*args)
        except (Exception, Quit) as error:
            if not is_expected(error):
                error.add_note(self.story("an error that is neither ours nor the game's"))
                raise
            self.record("raised", type(error).__name__)
            self.has_failed = True
            if isinstance(error, Quit):
                # Errors that it was raised from may have it as their context, which is a cycle.
                self.is_quitting, error.__cause__ = False, None
        if self.is_quitting:
            self.violations.append("an interrupt did not come out")

    def check(self):
        for pawn in self.pawns:
            if pawn.fsm.is_destroyed and not pawn.checker.visits:
                continue
            pawn.checker.see_at_rest(pawn.fsm)
            self.record("in", pawn.number, *sorted(pawn.checker.visits))
        assert not self.violations, self.story(self.violations)

    def story(self, ending):
        return "\n".join(map(str, [*self.trace[-40:], ending]))

    def count_survivors(self):
        """Destroy every machine, keep every handle, and count the owners that are not freed."""
        self.finish()
        for checker in [pawn.checker for pawn in self.pawns]:
            checker.see_the_end()
        assert not self.violations, self.story(self.violations)
        self.handles = [(pawn.fsm, *pawn.handles) for pawn in self.pawns]
        owners = list(map(weakref.ref, self.pawns))
        self.pawns.clear()
        return sum(owner() is not None for owner in owners)


def is_expected(error):
    """Whether it is ours or the game's own, as are all that it holds or was raised from."""
    inner = [*getattr(error, "exceptions", ()), *filter(None, [error.__cause__])]
    kinds = Boom | Quit | GameFrameworkError | BaseExceptionGroup
    return isinstance(error, kinds) and all(map(is_expected, inner))
