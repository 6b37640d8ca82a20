"""How the cost of one machine grows with its number of states."""

import copy
import gc
import json

from gameframework import ANY, Blueprint, Fsm, FsmState
from gameframework.saving import restore, snapshot

from .actors import Actor
from .harness import Race, row

LARGE, SMALL = 1_000, 100
AT_SMALL = "the same with 100 states"
LIMIT = 12.0


def make_states(count):
    return [type(f"State{number}", (FsmState,), {}) for number in range(count)]


def declare(states):
    """A ring of delays, an event that leads back along it, and another that leads to its start."""
    blueprint = Blueprint(*states)
    for at, state in enumerate(states):
        blueprint.add_transition(states[at - 1], state, after=1.0)
        blueprint.add_transition(state, states[at - 1], on="back")
    blueprint.add_transition(ANY, states[0], on="restart")
    return blueprint


def started(blueprint):
    fsm = Fsm(Actor(), blueprint)
    fsm.start()
    return fsm


def growth(prepare, work):
    """Race `work(prepare(states))`, which returns a running machine, at the two sizes.

    Every round has new classes, so that no cache serves it.
    """
    inputs, made = {}, {}

    def before_each(_):
        made.clear()
        inputs.update({count: prepare(make_states(count)) for count in (LARGE, SMALL)})
        gc.collect()

    def run(count):
        made[count] = fsm = work(inputs[count])
        outcomes.append(fsm.is_running and fsm.state_count == count)

    outcomes = []
    return Race(
        lambda: run(LARGE),
        lambda: run(SMALL),
        lambda: all(outcomes),
        units=1,
        before_each=before_each,
        rounds=7,
        takes_best=True,
    )


def running(states):
    return started(declare(states))


@row("Building a blueprint of 1,000 states, and its first machine", AT_SMALL, LIMIT)
def build():
    return growth(lambda states: states, running)


@row("Making and starting another machine of 1,000 states", AT_SMALL, LIMIT)
def start():
    def prepare(states):
        started(blueprint := declare(states))
        return blueprint

    return growth(prepare, started)


@row("Copying a machine of 1,000 states", AT_SMALL, LIMIT)
def deep_copy():
    return growth(running, copy.deepcopy)


@row("Saving and restoring a machine of 1,000 states", AT_SMALL, LIMIT)
def save():
    def save_and_restore(fsm):
        restore(fsm, json.loads(json.dumps(snapshot(fsm))))
        return fsm

    return growth(running, save_and_restore)
