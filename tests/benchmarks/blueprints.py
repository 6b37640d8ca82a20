"""Declared transitions, events and nesting."""

from gameframework import Blueprint, FsmState

from .actors import Actor, Idle, Run, Walk, did_the_same, managed
from .core import change_there_and_back, each_side_ran_half, spawn_race
from .harness import DT, MACHINES, Race, row


def is_dead(fsm):
    return fsm.owner.hp <= 0


def is_far(fsm):
    return fsm.owner.x > 1e9


def guarded():
    blueprint = Blueprint[Actor](Idle, Walk, Run)
    blueprint.add_transition(Idle, Walk, when=is_dead)
    blueprint.add_transition(Idle, Run, when=is_far)
    return blueprint


@row("`spawn` from a blueprint with transitions", "making that class and filing it in a dict", 2.5)
def spawn():
    def spawn_all(manager, actors, blueprint=guarded()):  # noqa: B008
        for actor in actors:
            manager.spawn(actor, blueprint)

    return spawn_race(spawn_all)


@row("Frame with two polled guards", "the same update and guards called by hand", 2.0)
def polled():
    manager, ours = managed(guarded())
    pairs = [(fsm, fsm.current_state) for fsm in ours]

    def by_hand(dt=DT):
        for fsm, state in pairs:
            state.on_update(fsm, dt, dt)
            if is_dead(fsm):
                fsm.change_state(Walk)
            elif is_far(fsm):
                fsm.change_state(Run)

    return Race(lambda: manager.update(DT), by_hand, lambda: each_side_ran_half(ours))


def against_flat_changes(work, ours):
    _, flat = managed()
    return Race(work, change_there_and_back(flat), lambda: did_the_same(ours, flat), 2 * MACHINES)


@row("Event transition", "a flat `change_state`", 3.0)
def event():
    blueprint = Blueprint[Actor](Idle, Walk, Run)
    blueprint.add_transition(Idle, Walk, on="go")
    blueprint.add_transition(Walk, Idle, on="halt")
    _, ours = managed(blueprint)

    def work():
        for fsm in ours:
            fsm.send("go")
            fsm.send("halt")

    return against_flat_changes(work, ours)


def nested_crowd():
    class Alive(FsmState[Actor]):
        pass

    blueprint = Blueprint[Actor](Alive)
    blueprint.nest(Alive, Blueprint[Actor](Idle, Walk, Run))
    return managed(blueprint)[1]


@row("Change inside a child machine", "a flat `change_state`", 3.0)
def nested():
    ours = nested_crowd()
    return against_flat_changes(change_there_and_back([fsm.children[0] for fsm in ours]), ours)


@row("The same change, asked of the root", "a flat `change_state`")
def nested_from_root():
    ours = nested_crowd()
    return against_flat_changes(change_there_and_back(ours), ours)
