"""Twenty workloads that use features, each against the same work written by hand."""

from gameframework import ANY, DONE, POP, Blackboard, Blueprint, Fsm, FsmManager, FsmState, Variable

from .harness import Race, row

N, DT = 4_000, 1 / 64
STEPS = 2_000


def feature(name, limit, compiled_limit):
    return row(f"Features: {name}", "the same by hand", limit, compiled_limit, is_in_mean=True)


class Owner:
    __slots__ = ("n",)

    def __init__(self):
        self.n = 0


HOOKS = (
    "def on_enter(self, fsm, target=None): fsm.owner.n += 1\n"
    "def on_leave(self, fsm, is_shutdown): fsm.owner.n += 1\n"
    "def on_update(self, fsm, dt, real_dt): fsm.owner.n += 1\n"
)


def state(name, more="", hooks=HOOKS):
    scope = {}  # each class gets code of its own, as in a game
    exec(hooks + more, {}, scope)
    return type(name, (FsmState,), {"__slots__": (), **scope})


A, B, C = KINDS = state("A"), state("B"), state("C")


class Hand:
    """The machine that a game writes for itself: it keeps time, and guards against nothing."""

    def __init__(self, owner, *states):
        self.owner, self.states, self.time, self.stack = (
            owner,
            {type(s): s for s in states},
            0.0,
            [],
        )
        self.current = states[0]
        self.current.on_enter(self)

    def change_state(self, kind, *args, **kwargs):
        target = self.states[kind]
        self.current.on_leave(self, False)
        self.time, self.current = 0.0, target
        target.on_enter(self, *args, **kwargs)

    def update(self, dt):
        self.time += dt
        self.current.on_update(self, dt, dt)

    def push_state(self, kind):
        self.current.on_pause(self)
        self.stack.append((self.current, self.time))
        self.time, self.current = 0.0, self.states[kind]
        self.current.on_enter(self)

    def pop_state(self):
        self.current.on_leave(self, False)
        self.current, self.time = self.stack.pop()
        self.current.on_resume(self)


def race(ours, theirs, check, units, rounds=15):
    return Race(ours, theirs, check, units, rounds=rounds, takes_best=True)


def crowd(plan, prepare=lambda fsm: None):
    manager = FsmManager()
    for _ in range(N):
        prepare(manager.spawn(Owner(), plan))
    return manager


def frames(update, count=4):
    def work():
        for _ in range(count):
            update(DT)

    return work


def each(machines):
    def update(dt):
        for machine in machines:
            machine.update(dt)

    return update


def hands(kind=Hand, *first):
    return [kind(Owner(), *(k() for k in first), A(), B(), C()) for _ in range(N)]


def same_work(ours, theirs):
    return lambda: {fsm.owner.n for fsm in ours} == {m.owner.n for m in theirs}


def frame_race(manager, machines):
    return race(frames(manager.update), frames(each(machines)), same_work(manager, machines), 4 * N)


@feature("plain frame", 1.0, 0.9)
def frame_plain():
    return frame_race(crowd(Blueprint(*KINDS)), hands())


@feature("frame that reads `current_state_time`", 1.3, 1.0)
def frame_reads_time():
    update = "def on_update(self, fsm, dt, real_dt): fsm.owner.n += fsm.current_state_time >= 0"

    class Timed(Hand):
        current_state_time = property(lambda self: self.time)

    kind = state("T", update)
    return frame_race(crowd(Blueprint(kind, A)), hands(Timed, kind))


@feature("frame with no manager", 2.5, 1.3)
def frame_alone():
    machines = [Fsm(Owner(), A(), B(), C()) for _ in range(N)]
    for fsm in machines:
        fsm.start()
    theirs = hands()
    return race(frames(each(machines)), frames(each(theirs)), same_work(machines, theirs), 4 * N)


class HandParent(Hand):
    def __init__(self, owner, *states):
        super().__init__(owner, *states)
        self.children = [Hand(owner, A(), B(), C()), Hand(owner, A(), B(), C())]

    def update(self, dt):
        self.time += dt
        self.current.on_update(self, dt, dt)
        for child in self.children:
            child.update(dt)


def two_regions():
    parent, other = state("Parent"), state("Other")
    plan = Blueprint(parent, other)
    plan.nest(parent, Blueprint(*KINDS), Blueprint(state("D"), state("E"), state("F")))
    return plan, parent, other


@feature("frame with two regions", 2.0, 1.0)
def frame_nested():
    return frame_race(crowd(two_regions()[0]), hands(HandParent))


@feature("frame with `can_leave`", 1.2, 1.0)
def frame_locked():
    return frame_race(
        crowd(Blueprint(state("L", "def can_leave(self, fsm): return False"), A)), hands()
    )


@feature("frame with a `time_scale`", 2.0, 1.0)
def frame_scaled():
    class Scaled(Hand):
        scale = 0.5

        def update(self, dt):
            step = dt * self.scale
            self.time += step
            self.current.on_update(self, step, dt)

    return frame_race(
        crowd(Blueprint(*KINDS), lambda fsm: setattr(fsm, "time_scale", 0.5)), hands(Scaled)
    )


class HandScript(Hand):
    """Drives a generator that yields the seconds to wait."""

    def update(self, dt):
        self.time += dt
        self.current.on_update(self, dt, dt)
        self.left -= dt
        if self.left <= 0:
            self.left = next(self.script)


def scripted(seconds):
    def script(owner):
        while True:
            yield seconds
            owner.n += 1

    machines = hands(HandScript)
    for machine in machines:
        machine.script = script(machine.owner)
        machine.left = next(machine.script)
    wait = f"fsm.wait({seconds})" if seconds else "fsm.next_frame()"
    kind = state(
        "S", f"async def on_run(self, fsm):\n while True:\n  await {wait}\n  fsm.owner.n += 1"
    )
    return frame_race(crowd(Blueprint(kind, A)), machines)


@feature("frame with a waiting script", 2.0, 1.0)
def frame_script_waits():
    return scripted(1e6)


@feature("frame with a running script", 3.5, 1.5)
def frame_script_runs():
    return scripted(0)


@feature("frame in mid-fade", 2.0, 1.0)
def frame_fading():
    class Fading(Hand):
        def update(self, dt):
            self.time += dt
            self.weight = min(self.time / 1e6, 1.0)
            self.current.on_update(self, dt, dt)

    machines = hands(Fading)
    for machine in machines:
        machine.change_state(B)
    return frame_race(
        crowd(Blueprint(*KINDS, fade_time=1e6), lambda fsm: fsm.change_state(B)), machines
    )


@feature("frame of quarter-second delays", 2.0, 1.0)
def frame_timers():
    """States that only wait a quarter of a second, against a hand-written countdown in each."""
    quiet = HOOKS.rpartition("def on_update")[0]
    kinds = [state(name, hooks=quiet) for name in "XY"]
    plan = Blueprint(*kinds)
    plan.add_transition(kinds[0], kinds[1], after=0.25)
    plan.add_transition(kinds[1], kinds[0], after=0.25)

    class Timed(Hand):
        def update(self, dt):
            self.time += dt
            if self.time >= 0.25:
                self.change_state(kinds[type(self.current) is kinds[0]])

    manager, machines = crowd(plan), hands(Timed, *kinds)
    check = same_work(manager, machines)
    return race(frames(manager.update, 16), frames(each(machines), 16), check, 16 * N, 8)


def repeat(step):
    def work():
        for _ in range(STEPS):
            step()

    return work


def pair(step, plan=None, prepare=lambda fsm: None, hand=None, calls=3):
    manager = FsmManager()
    fsm, hand = (
        manager.spawn(Owner(), plan or Blueprint(*KINDS)),
        hand or Hand(Owner(), A(), B(), C()),
    )
    prepare(fsm)
    check = same_work(manager, [hand])
    return race(repeat(lambda: step(fsm)), repeat(lambda: step(hand)), check, calls * STEPS)


def cycle(m):
    m.change_state(B), m.change_state(C), m.change_state(A)


@feature("plain change", 1.4, 0.9)
def change_plain():
    return pair(cycle)


@feature("change with an argument", 1.8, 1.2)
def change_argument():
    return pair(lambda m: (m.change_state(B, 1), m.change_state(C, 1), m.change_state(A, 1)))


@feature("change with a keyword", 2.5, 2.2)
def change_keyword():
    return pair(
        lambda m: (
            m.change_state(B, target=1),
            m.change_state(C, target=1),
            m.change_state(A, target=1),
        )
    )


@feature("observed change", 5.0, 2.5)
def change_observed():
    class Observed(Hand):
        def change_state(self, kind):
            target = self.states[kind]
            self.current.on_leave(self, False)
            self.observer((self, type(self.current), kind))
            self.time, self.current = 0.0, target
            target.on_enter(self)

    hand = Observed(Owner(), A(), B(), C())
    hand.observer = lambda change: None
    return pair(cycle, prepare=lambda fsm: fsm.observe(lambda change: None), hand=hand)


@feature("change into or out of two regions", 2.0, 1.0)
def change_parent():
    """Into and out of a state with two regions."""
    plan, parent, other = two_regions()

    class Nested(HandParent):
        def change_state(self, kind):
            if type(self.current) is parent:
                for child in reversed(self.children):
                    child.current.on_leave(child, False)
            super().change_state(kind)
            if kind is parent:
                for child in self.children:
                    child.time, child.current = 0.0, child.states[A]
                    child.current.on_enter(child)

    return pair(
        lambda m: (m.change_state(other), m.change_state(parent)),
        plan,
        hand=Nested(Owner(), parent(), other()),
        calls=2,
    )


@feature("push or pop", 3.0, 1.5)
def push_pop():
    return pair(lambda m: (m.push_state(B), m.pop_state()), calls=2)


@feature("event taken by `on_event`", 2.5, 1.3)
def event_hook():
    kind = state("H", "def on_event(self, fsm, event):\n fsm.owner.n += 1\n return True")

    class Sent(Hand):
        def send(self, event):
            return self.current.on_event(self, event)

    return pair(
        lambda m: (m.send(1), m.send(2), m.send(3)), Blueprint(kind), hand=Sent(Owner(), kind())
    )


@feature("event that nothing takes", 2.0, 1.0)
def event_unheard():
    """An input event that a machine with eight event transitions has no use for."""
    events = [type(f"E{n}", (), {}) for n in range(8)]
    plan = Blueprint(*KINDS)
    for kind in events:
        plan.add_transition(ANY, B, on=kind)

    class Table(Hand):
        table = {(A, kind): B for kind in events}  # noqa: RUF012

        def send(self, event):
            target = self.table.get((type(self.current), type(event)))
            if target is not None:
                self.change_state(target)

    event = Owner()
    return pair(
        lambda m: (m.send(event), m.send(event), m.send(event)),
        plan,
        hand=Table(Owner(), A(), B(), C()),
    )


@feature("spawn, one frame and destroy", 2.0, 1.2)
def life():
    """Spawn, one frame, destroy: a bullet."""
    plan, manager, table = Blueprint(*KINDS), FsmManager(), {}

    def ours():
        born = [manager.spawn(Owner(), plan) for _ in range(STEPS)]
        manager.update(DT)
        for fsm in born:
            fsm.destroy()

    def theirs():
        for number in range(STEPS):
            table[number] = Hand(Owner(), A(), B(), C())
        for machine in list(table.values()):
            machine.update(DT)
        for number in range(STEPS):
            machine = table.pop(number)
            machine.current.on_leave(machine, True)

    return race(ours, theirs, lambda: manager.count == len(table) == 0, STEPS)


class Colonist:
    """As one hand-written method: needs and a job in parallel, and an alarm that halts both."""

    def __init__(self, number, squad):
        self.squad, self.pace = squad, 1 + number % 16 / 8
        self.x = self.goal = self.fleeing = 0.0
        self.meals = self.loads = self.need = self.job = self.swings = 0
        self.need_left, self.job_left = 2 * self.pace, self.pace / 4

    def update(self, dt):
        if self.fleeing > 0:
            self.fleeing -= dt
            self.x -= dt
            return
        if self.squad["alarm"]:
            self.fleeing = 0.5
            return
        self.need_left -= dt
        if self.need_left <= 0:
            self.need = 1 - self.need
            self.need_left = 1.0 if self.need else 2 * self.pace
            self.meals += self.need
        if self.job == 1:
            self.x = min(self.x + 2 * dt, self.goal)
            if self.x >= self.goal:
                self.job, self.job_left, self.swings = 2, 0.5, 0
            return
        self.job_left -= dt
        if self.job_left > 0:
            return
        if self.job == 0:
            self.job, self.goal = 1, self.x + self.pace
        else:
            self.loads, self.swings, self.job_left = self.loads + 1, self.swings + 1, 0.5
            if self.swings == 3:
                self.job, self.job_left = 0, self.pace / 4


@feature("a colony", 7.0, 2.0)
def colony():
    """A whole workload: regions, sampled delays, a script, a shared blackboard and a stack."""
    alarm = Variable("alarm", default=False)

    class Live(FsmState): ...

    class Fine(FsmState): ...

    class Seek(FsmState): ...

    class Flee(FsmState):
        def on_update(self, fsm, dt, real_dt):
            fsm.owner.x -= dt

    class Eat(FsmState):
        def on_enter(self, fsm):
            fsm.owner.meals += 1

    class Walk(FsmState):
        def on_enter(self, fsm):
            fsm.owner.goal = fsm.owner.x + fsm.owner.pace

        def on_update(self, fsm, dt, real_dt):
            owner = fsm.owner
            owner.x = min(owner.x + 2 * dt, owner.goal)

    class Harvest(FsmState):
        async def on_run(self, fsm):
            for _ in range(3):
                await fsm.wait(0.5)
                fsm.owner.loads += 1

    needs, job, plan = Blueprint(Fine, Eat), Blueprint(Seek, Walk, Harvest), Blueprint(Live, Flee)
    needs.add_transition(Fine, Eat, after=lambda fsm: 2 * fsm.owner.pace)
    needs.add_transition(Eat, Fine, after=1.0)
    job.add_transition(Seek, Walk, after=lambda fsm: fsm.owner.pace / 4)
    job.add_transition(Walk, Harvest, when=lambda fsm: fsm.owner.x >= fsm.owner.goal)
    job.add_transition(Harvest, Seek, on=DONE)
    plan.nest(Live, needs, job)
    plan.add_transition(Live, Flee, when=lambda fsm: fsm.blackboard[alarm], push=True)
    plan.add_transition(Flee, POP, after=0.5)

    manager, boards, squads = (
        FsmManager(),
        [Blackboard() for _ in range(40)],
        [{"alarm": False} for _ in range(40)],
    )
    for number in range(1000):
        manager.spawn(Colonist(number, None), plan).blackboard.parent = boards[number % 40]
    colonists = [Colonist(number, squads[number % 40]) for number in range(1000)]

    def play(update, shared):
        order = iter(range(10**6))

        def work():
            squad = shared[next(order) * 7 % 40]
            squad["alarm"] = True
            update(DT)
            squad["alarm"] = False
            for _ in range(63):
                update(DT)

        return work

    def check():
        ours = [(fsm.owner.meals, fsm.owner.loads) for fsm in manager]
        return ours == [(colonist.meals, colonist.loads) for colonist in colonists]

    return race(play(manager.update, boards), play(each(colonists), squads), check, 64 * 1000, 8)
