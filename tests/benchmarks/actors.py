"""The states that every row runs, and the hand-written machine that is our baseline."""

from gameframework import FsmManager, FsmState

from .harness import MACHINES


class Actor:
    def __init__(self):
        self.x = 0.0
        self.hp = 100
        self.entered = 0
        self.left = 0


class Idle(FsmState[Actor]):
    def on_enter(self, fsm):
        fsm.owner.entered += 1

    def on_update(self, fsm, dt, real_dt):
        fsm.owner.x += dt

    def on_leave(self, fsm, is_shutdown):
        fsm.owner.left += 1


class Walk(FsmState[Actor]):
    def on_enter(self, fsm):
        fsm.owner.entered += 1

    def on_update(self, fsm, dt, real_dt):
        fsm.owner.x += dt

    def on_leave(self, fsm, is_shutdown):
        fsm.owner.left += 1


class Run(Walk):
    pass


def unshared(state_class):
    """A twin with code of its own: CPython tunes each function to the types that it has seen,
    so hooks shared between both sides would be slowed for one of them."""
    hooks = {}
    for name in "on_enter", "on_update", "on_leave":
        hook = getattr(state_class, name)
        hooks[name] = type(hook)(hook.__code__.replace(), hook.__globals__)
    return type(state_class.__name__, (), hooks)


HandIdle, HandWalk, HandRun = map(unshared, (Idle, Walk, Run))


class HandMachine:
    """What people write for themselves: a dict of states, and no guard against anything."""

    def __init__(self, owner, *states):
        self.owner = owner
        self.states = {type(state): state for state in states}
        self.state = states[0]
        self.time = 0.0
        self.state.on_enter(self)

    def change_state(self, state_class):
        self.state.on_leave(self, False)
        self.state = self.states[state_class]
        self.time = 0.0
        self.state.on_enter(self)


def managed(blueprint=None, count=MACHINES, manager=None):
    manager = manager or FsmManager()
    return manager, [
        manager.spawn(Actor(), blueprint)
        if blueprint
        else manager.spawn(Actor(), Idle(), Walk(), Run())
        for _ in range(count)
    ]


def hand_written(count=MACHINES):
    return [HandMachine(Actor(), HandIdle(), HandWalk(), HandRun()) for _ in range(count)]


def did_the_same(ours, theirs):
    """Whether both crowds did some work, and the same."""
    totals = [[vars(machine.owner) for machine in crowd] for crowd in (ours, theirs)]
    return totals[0] == totals[1] and (ours[0].owner.x > 0 or ours[0].owner.left > 0)
