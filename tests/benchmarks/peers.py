"""Other libraries, each running the same three states in the way that its own docs teach.

Install them with `pip install --group peers`. None has a frame of its own, so a frame is the
way that each documents to have the machine run code for its current state.
"""

import gc
import sys
from collections.abc import Callable
from importlib.util import find_spec
from typing import Protocol

import attrs

from gameframework import FsmManager

from .actors import Actor, Idle, Run, Walk, managed
from .core import change_there_and_back
from .harness import DT, Race, row

CROWD = 1_000  # fewer than in the other rows, to keep the slowest peer to seconds
ROUNDS = 15


@attrs.frozen
class Peer:
    """How a library makes a started machine for each actor, and works on a list of them."""

    spawn: Callable[[list[Actor]], list]
    frame: Callable[[list], None]
    there_and_back: Callable[[list], None]


def tick_each(machines):
    for machine in machines:
        machine.tick(DT)


def walk_and_halt(machines):
    for machine in machines:
        machine.walk()
        machine.halt()


class Hooks:
    """The work of a state, for the libraries that call methods."""

    def __init__(self, actor):
        self.actor = actor

    def count_entry(self):
        self.actor.entered += 1

    def count_exit(self):
        self.actor.left += 1

    def move(self, dt):
        self.actor.x += dt


def with_transitions():
    """One `Machine` serves many models, and an internal transition is the frame."""
    from transitions import Machine, State

    names = ["idle", "walking", "running"]

    def spawn(actors):
        machine = Machine(
            model=None,
            states=[State(name, on_enter="count_entry", on_exit="count_exit") for name in names],
            initial="idle",
            auto_transitions=False,
        )
        machine.add_transition("walk", "idle", "walking")
        machine.add_transition("halt", "walking", "idle")
        machine.add_transition("tick", names, None, after="move")
        models = [Hooks(actor) for actor in actors]
        machine.add_model(models)
        for model in models:
            model.count_entry()  # it does not enter the initial state
        return models

    return Peer(spawn, tick_each, walk_and_halt)


def with_python_statemachine():
    """A class of states and events, where an internal transition is the frame."""
    from statemachine import State, StateChart

    class Walker(StateChart):
        enable_self_transition_entries = False  # or each tick would run the state's hooks again

        idle = State(initial=True, enter="count_entry", exit="count_exit")
        walking = State(enter="count_entry", exit="count_exit")
        running = State(enter="count_entry", exit="count_exit")

        walk = idle.to(walking)
        run = walking.to(running)
        halt = walking.to(idle) | running.to(idle)
        tick = (
            idle.to.itself(internal=True, on="move")
            | walking.to.itself(internal=True, on="move")
            | running.to.itself(internal=True, on="move")
        )

    return Peer(lambda actors: [Walker(Hooks(each)) for each in actors], tick_each, walk_and_halt)


def with_automat():
    """A protocol of inputs. It has no hooks on states, so each transition does their work."""
    from automat import TypeMachineBuilder

    class Walker(Protocol):
        def walk(self) -> None: ...
        def run(self) -> None: ...
        def halt(self) -> None: ...
        def tick(self, dt: float) -> None: ...

    def leave_and_enter(walker: Walker, actor: Actor) -> None:
        actor.left += 1
        actor.entered += 1

    def move(walker: Walker, actor: Actor, dt: float) -> None:
        actor.x += dt

    builder = TypeMachineBuilder(Walker, Actor)
    idle, walking, running = map(builder.state, ["idle", "walking", "running"])
    idle.upon(Walker.walk).to(walking)(leave_and_enter)
    walking.upon(Walker.run).to(running)(leave_and_enter)
    walking.upon(Walker.halt).to(idle)(leave_and_enter)
    for state in idle, walking, running:
        state.upon(Walker.tick).loop()(move)
    make_walker = builder.build()

    def spawn(actors):
        for actor in actors:
            actor.entered += 1
        return [make_walker(actor) for actor in actors]

    return Peer(spawn, tick_each, walk_and_halt)


def with_panda3d():
    """Methods named for states. A frame is an input, which the state's filter receives."""
    from direct.fsm.FSM import FSM

    class Walker(FSM):
        def __init__(self, actor):
            super().__init__("Walker")
            self.actor = actor
            self.request("Idle")

        def filter_input(self, request, args):
            if request != "tick":
                return (request, *args)
            self.actor.x += args[0]
            return None

        enterIdle = enterWalk = enterRun = Hooks.count_entry
        exitIdle = exitWalk = exitRun = Hooks.count_exit
        filterIdle = filterWalk = filterRun = filter_input

    def frame(machines):
        for machine in machines:
            machine.request("tick", DT)

    def there_and_back(machines):
        for machine in machines:
            machine.request("Walk")
            machine.request("Idle")

    return Peer(lambda actors: [Walker(each) for each in actors], frame, there_and_back)


def with_etsm():
    """An owner that holds its machine and states, with a virtual state method for the frame."""
    import etsm

    class TickingState(etsm.State):
        def __init__(self, enter, leave, tick):
            super().__init__(enter, leave)
            self.tick = tick

    class Walker(Hooks):
        def __init__(self, actor):
            self.actor = actor
            self.machine = etsm.StateMachine(self)
            self.idle = TickingState(Walker.count_entry, Walker.count_exit, Walker.move)
            self.walking = TickingState(Walker.count_entry, Walker.count_exit, Walker.move)
            self.running = TickingState(Walker.count_entry, Walker.count_exit, Walker.move)
            self.machine.Transition(self.idle)

    def frame(walkers):
        for walker in walkers:
            walker.machine.Current.tick(walker, DT)

    def there_and_back(walkers):
        for walker in walkers:
            walker.machine.Transition(walker.walking)
            walker.machine.Transition(walker.idle)

    return Peer(lambda actors: [Walker(each) for each in actors], frame, there_and_back)


def make_actors():
    return [Actor() for _ in range(CROWD)]


def are_alike(ours, theirs):
    return list(map(vars, ours)) == list(map(vars, theirs))


def frame_race(peer):
    manager, ours = managed(count=CROWD)
    actors = make_actors()
    theirs = peer.spawn(actors)

    def check():
        return are_alike([fsm.owner for fsm in ours], actors) and actors[0].x > 0

    return warm_race(lambda: manager.update(DT), lambda: peer.frame(theirs), check, CROWD)


def change_race(peer):
    _, ours = managed(count=CROWD)
    actors = make_actors()
    theirs = peer.spawn(actors)

    def check():
        return are_alike([fsm.owner for fsm in ours], actors) and actors[0].left > 0

    work = change_there_and_back(ours)
    return warm_race(work, lambda: peer.there_and_back(theirs), check, 2 * CROWD)


def warm_race(ours, theirs, check, units):
    """Run each side once first, for the libraries that prepare on first use."""
    ours()
    theirs()
    return Race(ours, theirs, check, units, rounds=ROUNDS)


def spawn_race(peer):
    our_actors, their_actors, kept = make_actors(), make_actors(), []

    def ours():
        manager = FsmManager()
        kept.append(manager)
        for actor in our_actors:
            manager.spawn(actor, Idle(), Walk(), Run())

    def clear(units):
        kept.clear()
        gc.collect()

    def check():
        return are_alike(our_actors, their_actors) and our_actors[0].entered == ROUNDS

    def theirs():
        kept.append(peer.spawn(their_actors))

    return Race(ours, theirs, check, CROWD, before_each=clear, rounds=ROUNDS)


PEERS = {
    "transitions": ("transitions", with_transitions),
    "python-statemachine": ("statemachine", with_python_statemachine),
    "Automat": ("automat", with_automat),
    "Panda3D's FSM": ("direct", with_panda3d),
    "etsm": ("etsm", with_etsm),
}
RACES = {"Frame": frame_race, "Change": change_race, "Spawn": spawn_race}


def register_rows():
    installed = {name: make for name, (module, make) in PEERS.items() if find_spec(module)}
    if missing := [name for name in PEERS if name not in installed]:
        print(
            f"Left out, as not installed: {', '.join(missing)}. Run `pip install --group peers`.",
            file=sys.stderr,
        )
    for work, race in RACES.items():
        for name, make in installed.items():
            row(f"{work}, beside a peer", name)(lambda race=race, make=make: race(make()))


register_rows()
