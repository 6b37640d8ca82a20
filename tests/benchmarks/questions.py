"""What games ask in every frame: which state it is, whether to go on, and whether it may leave."""

from gameframework import Blueprint

from .features import KINDS, A, B, Hand, N, crowd, each, frames, hands, race, same_work, state
from .harness import row


class Asked(Hand):
    def is_in(self, kind):
        return isinstance(self.current, kind)


@row("`is_in`, with the answer no", "a method that calls `isinstance`")
def is_in():
    def asking(machines):
        return lambda: [machine.is_in(B) for machine in machines]

    ours, theirs = asking(list(crowd(Blueprint(*KINDS)))), asking(hands(Asked))
    return race(ours, theirs, lambda: ours() == theirs() == [False] * N, N, rounds=40)


class Waiting(Hand):
    """Drives a generator that yields a predicate to wait for."""

    def update(self, dt):
        self.time += dt
        self.current.on_update(self, dt, dt)
        if self.predicate():
            self.predicate = next(self.script)


@row("Frame in which a script begins a `wait_until`", "the same by hand")
def wait_until():
    def script(owner):
        while True:
            yield lambda: owner.n >= 0
            owner.n += 1

    class Scripted(A):
        async def on_run(self, fsm):
            owner = fsm.owner
            while True:
                await fsm.wait_until(lambda: owner.n >= 0)
                owner.n += 1

    manager, machines = crowd(Blueprint(Scripted)), hands(Waiting)
    for machine in machines:
        machine.script = script(machine.owner)
        machine.predicate = next(machine.script)
    return race(frames(manager.update), frames(each(machines)), same_work(manager, machines), 4 * N)


Locked = state("Locked", "def can_leave(self, fsm): return fsm.owner.n < 0")


class Locking(Hand):
    def update(self, dt):
        self.time += dt
        self.current.on_update(self, dt, dt)
        if self.current.can_leave(self):
            self.change_state(A)


@row("Frame in which `can_leave` refuses a transition", "the same by hand")
def refusal():
    plan = Blueprint(Locked, A)
    plan.add_transition(Locked, A)
    manager, machines = crowd(plan), hands(Locking, Locked)
    return race(frames(manager.update), frames(each(machines)), same_work(manager, machines), 4 * N)
