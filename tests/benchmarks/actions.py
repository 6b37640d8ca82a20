"""A game's own hooks, deciding before acting, actions and junctions."""

from itertools import cycle

from gameframework import Blueprint

from .features import A, B, Hand, N, Owner, crowd, each, frames, hands, race, same_work, state
from .harness import row

DRAW = "def draw(self, fsm, screen): fsm.owner.n += 1"
Scene = state("Scene", DRAW)
KINDS = [type(name, (Scene,), {"draw": state(name, DRAW).draw}) for name in ("Walk", "Run", "Jump")]


def drawing(ours, kinds=(Scene,)):
    """Race a way to draw a crowd against a loop over hand-written machines."""
    states = cycle(kinds)
    manager = crowd(Blueprint(*kinds), lambda fsm: fsm.change_state(next(states)))
    machines = [Hand(Owner(), *(kind() for kind in kinds)) for _ in range(N)]
    for machine, fsm in zip(machines, manager, strict=True):
        machine.change_state(type(fsm.current_state))

    def by_hand():
        for machine in machines:
            machine.current.draw(machine, None)

    return race(ours(manager), by_hand, same_work(manager, machines), N, rounds=40)


@row("manager.call_hook", "a loop that calls each current state's method", 2.0)
def call_hook_on_a_manager():
    return drawing(lambda manager: lambda: manager.call_hook(Scene.draw, None))


@row("manager.call_hook, in mixed states", "a loop that calls each current state's method", 2.0)
def call_hook_in_mixed_states():
    return drawing(lambda manager: lambda: manager.call_hook(Scene.draw, None), KINDS)


@row("fsm.call_hook", "a loop that calls each current state's method")
def call_hook_on_each_machine():
    def prepare(manager):
        machines = list(manager)

        def draw():
            for fsm in machines:
                fsm.call_hook(Scene.draw, None)

        return draw

    return drawing(prepare)


def is_hurt(fsm):
    return fsm.owner.n < 0


def guarded(**options):
    plan = Blueprint(A, B, **options)
    plan.add_transition(A, B, when=is_hurt)
    return crowd(plan)


@row("A frame with transitions_first", "the same frame without", 1.2)
def transitions_first():
    first, last = guarded(transitions_first=True), guarded()
    return race(frames(first.update), frames(last.update), same_work(first, last), 4 * N, rounds=30)


def pay(fsm):
    fsm.owner.n += 1


def is_well(fsm):
    return fsm.owner.n >= 0


class Paying(Hand):
    def update(self, dt):
        self.time += dt
        self.current.on_update(self, dt, dt)
        if is_well(self):
            self.current.on_leave(self, False)
            pay(self)
            self.time, self.current = 0.0, self.states[A]
            self.current.on_enter(self)


@row("A transition with an action", "the same by hand")
def action():
    plan = Blueprint(A)
    plan.add_transition(A, A, when=is_well, action=pay)
    manager, machines = crowd(plan), hands(Paying)
    return race(frames(manager.update), frames(each(machines)), same_work(manager, machines), 4 * N)


class Branching(Hand):
    def update(self, dt):
        self.time += dt
        self.current.on_update(self, dt, dt)
        if is_well(self):
            self.change_state(B)
            if is_well(self):
                self.change_state(A)


@row("A change through a junction", "the same by hand")
def junction():
    plan = Blueprint(A, B)
    plan.add_transition(A, B, when=is_well)
    plan.add_transition(B, A, when=is_well, immediate=True)
    manager, machines = crowd(plan), hands(Branching)
    return race(frames(manager.update), frames(each(machines)), same_work(manager, machines), 4 * N)
