"""What a game may do to a machine, from outside or from any hook."""

from typing import NamedTuple

from tests.support import Boom

from .plans import DELAYS, EVENTS, TIMERS, Scene


class Action(NamedTuple):
    act: object
    """Called with the world, the machine, its plan and a state; what it returns is recorded."""
    weight: float
    feature: str | None


ACTIONS = []


def action(weight, feature=None):
    def register(act):
        ACTIONS.append(Action(act, weight, feature))
        return act

    return register


@action(6)
def change(world, fsm, plan, state):
    fsm.change_state(state)


@action(1)
def ensure(world, fsm, plan, state):
    fsm.ensure_state(state)
    return fsm.is_in(state, world.dice.choice(plan.states))


@action(3, "game hooks")
def call_hook(world, fsm, plan, state):
    # A paused manager counts for its machines, and what stands in for one cannot.
    fsm.call_hook(Scene.draw if world.host.paused else world.dice.choice([Scene.step, Scene.draw]))


@action(6, "events")
def send(world, fsm, plan, state):
    return fsm.send(world.dice.choice(EVENTS))


@action(5, "posts")
def post(world, fsm, plan, state):
    fsm.post(world.dice.choice(EVENTS))


@action(3, "stack")
def push(world, fsm, plan, state):
    fsm.push_state(state)


@action(1, "stack")
def replace(world, fsm, plan, state):
    fsm.replace_state(state)


@action(3, "stack")
def pop(world, fsm, plan, state):
    fsm.pop_state()


@action(3, "requests")
def request(world, fsm, plan, state):
    fsm.request_state(state)


@action(0.5, "requests")
def cancel_request(world, fsm, plan, state):
    fsm.cancel_request()


@action(3, "pace")
def pause(world, fsm, plan, state):
    fsm.paused = world.dice.random() < 0.35


@action(2, "pace")
def time_scale(world, fsm, plan, state):
    fsm.time_scale = world.dice.choice([0, 0.3, 0.5, 1, 1, 1, 2])


@action(1.5, "pace")
def update_interval(world, fsm, plan, state):
    fsm.update_interval = world.dice.choice([0, 0, 0.05, 0.11])


@action(3, "countdowns")
def start_timer(world, fsm, plan, state):
    start = world.dice.choice([fsm.timers.start, fsm.timers.try_start])
    return start(world.dice.choice(TIMERS), world.dice.choice([None, None, *DELAYS[2:]]))


@action(1, "countdowns")
def cancel_timer(world, fsm, plan, state):
    fsm.timers.cancel(world.dice.choice(TIMERS))


@action(2, "countdowns")
def read_timer(world, fsm, plan, state):
    return fsm.timers.remaining(world.dice.choice(TIMERS))


@action(2, "carried time")
def carry_time(world, fsm, plan, state):
    fsm.root.carry_time = world.dice.random() < 0.8


@action(4, "futures")
def finish_future(world, fsm, plan, state):
    way = world.dice.choice(["result", "result", "error", "cancel"])
    if world.futures and not (future := world.futures.pop()).done():
        if way == "result":
            future.set_result(state.__name__)
        elif way == "error":
            future.set_exception(Boom())
        else:
            future.cancel()


@action(0.5, "fades")
def fade_time(world, fsm, plan, state):
    fsm.fade_time = world.dice.choice([0, 0.1])


@action(2, "edits")
def add_transition(world, fsm, plan, state):
    source, target, options = plan.choose_transition(plan.siblings[state.__name__])
    fsm.add_transition(source, target, **options)


@action(1, "edits")
def remove_transition(world, fsm, plan, state):
    source = world.dice.choice(plan.siblings[state.__name__])
    return None if fsm.is_destroyed else fsm.remove_transition(source, state)


@action(1, "edits")
def remove_or_add_state(world, fsm, plan, state):
    # By name, as the checker is: after new code, the plan may no longer list the current state.
    if fsm.is_running and state.__name__[:-1] == fsm.current_state_name[:-1]:
        fsm.remove_state(state) if fsm.has_state(state) else fsm.add_state(state())


@action(0.5, "edits")
def default_state(world, fsm, plan, state):
    fsm.default_state = state


@action(0.7, "lifecycle")
def stop(world, fsm, plan, state):
    fsm.stop()


@action(2, "lifecycle")
def start(world, fsm, plan, state):
    fsm.start()


@action(1, "lifecycle")
def reset(world, fsm, plan, state):
    fsm.reset()


@action(0.6, "population")
def destroy(world, fsm, plan, state):
    fsm.destroy()


@action(1, "population")
def spawn(world, fsm, plan, state):
    world.spawn()


@action(6)
def read_time(world, fsm, plan, state):
    return fsm.current_state_time


@action(1)
def read_times_of_all(world, fsm, plan, state):
    world.record_times()


@action(1, "fades")
def read_weight(world, fsm, plan, state):
    return fsm.weight(state) if fsm.is_running else None


@action(4, "errors")
def fail(world, fsm, plan, state):
    raise Boom


@action(0.5, "errors")
def switch_error_handler(world, fsm, plan, state):
    world.host.error_handler = None if world.host.error_handler else world.handle_error


@action(1, "pace")
def pause_host(world, fsm, plan, state):
    world.host.paused = world.dice.random() < 0.4
