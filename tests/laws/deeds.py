"""What a game may do to a machine, from outside or from any hook."""

from typing import NamedTuple

from tests.support import Boom

from .plans import EVENTS


class Deed(NamedTuple):
    act: object
    """Called with the world, the machine, its plan and a state; what it returns is recorded."""
    weight: float
    feature: str | None


DEEDS = []


def deed(weight, feature=None):
    def register(act):
        DEEDS.append(Deed(act, weight, feature))
        return act

    return register


@deed(6)
def change(world, fsm, plan, state):
    fsm.change_state(state)


@deed(6, "events")
def send(world, fsm, plan, state):
    return fsm.send(world.dice.choice(EVENTS))


@deed(5, "posts")
def post(world, fsm, plan, state):
    fsm.post(world.dice.choice(EVENTS))


@deed(3, "stack")
def push(world, fsm, plan, state):
    fsm.push_state(state)


@deed(1, "stack")
def replace(world, fsm, plan, state):
    fsm.replace_state(state)


@deed(3, "stack")
def pop(world, fsm, plan, state):
    fsm.pop_state()


@deed(3, "requests")
def request(world, fsm, plan, state):
    fsm.request_state(state)


@deed(0.5, "requests")
def cancel_request(world, fsm, plan, state):
    fsm.cancel_request()


@deed(3, "pace")
def pause(world, fsm, plan, state):
    fsm.paused = world.dice.random() < 0.35


@deed(2, "pace")
def time_scale(world, fsm, plan, state):
    fsm.time_scale = world.dice.choice([0, 0.3, 0.5, 1, 1, 1, 2])


@deed(1.5, "pace")
def update_interval(world, fsm, plan, state):
    fsm.update_interval = world.dice.choice([0, 0, 0.05, 0.11])


@deed(0.5, "fades")
def fade_time(world, fsm, plan, state):
    fsm.fade_time = world.dice.choice([0, 0.1])


@deed(2, "edits")
def add_transition(world, fsm, plan, state):
    source, target, options = plan.draw_transition(plan.siblings[state.__name__])
    fsm.add_transition(source, target, **options)


@deed(1, "edits")
def remove_transition(world, fsm, plan, state):
    source = world.dice.choice(plan.siblings[state.__name__])
    return None if fsm.is_destroyed else fsm.remove_transition(source, state)


@deed(1, "edits")
def remove_or_add_state(world, fsm, plan, state):
    if fsm.is_running and state in plan.siblings[fsm.current_state_name]:
        fsm.remove_state(state) if fsm.has_state(state) else fsm.add_state(state())


@deed(0.5, "edits")
def default_state(world, fsm, plan, state):
    fsm.default_state = state


@deed(0.7, "lifecycle")
def stop(world, fsm, plan, state):
    fsm.stop()


@deed(2, "lifecycle")
def start(world, fsm, plan, state):
    fsm.start()


@deed(1, "lifecycle")
def reset(world, fsm, plan, state):
    fsm.reset()


@deed(0.6, "population")
def destroy(world, fsm, plan, state):
    fsm.destroy()


@deed(1, "population")
def spawn(world, fsm, plan, state):
    world.spawn()


@deed(6)
def read_time(world, fsm, plan, state):
    return fsm.current_state_time


@deed(1)
def read_times_of_all(world, fsm, plan, state):
    world.record_times()


@deed(1, "fades")
def read_weight(world, fsm, plan, state):
    return fsm.weight(state) if fsm.is_running else None


@deed(4, "errors")
def fail(world, fsm, plan, state):
    raise Boom


@deed(0.5, "errors")
def switch_error_handler(world, fsm, plan, state):
    world.host.error_handler = None if world.host.error_handler else world.handle_error


@deed(1, "pace")
def pause_host(world, fsm, plan, state):
    world.host.paused = world.dice.random() < 0.4
