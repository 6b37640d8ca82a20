"""Gives odd values to every argument, setting and hook result, and prints what comes of each."""

import copy
import enum
import re
import warnings
from decimal import Decimal
from fractions import Fraction
from unittest import mock

import numpy as np
import wrapt

from gameframework import (
    Blackboard,
    Blueprint,
    Fsm,
    FsmManager,
    FsmState,
    GameFramework,
    Timer,
    at,  # noqa: F401 - CALLS uses it
    every,  # noqa: F401 - CALLS uses it
)
from gameframework.saving import checkpoint, restore, rewind, snapshot  # noqa: F401 - for CALLS


class Text(str): ...


class Seconds(float): ...


class Record(dict):
    __getattr__ = dict.__getitem__


class Level(enum.IntEnum):
    ONE = 1


VALUES = {
    "None": None, "True": True, "0": 0, "1": 1, "-1": -1, "huge int": 10**400, "float": 0.5,
    "huge float": 1e300, "tiny float": 1e-300, "inf": float("inf"), "nan": float("nan"),
    "float32": np.float32(0.5), "float64": np.float64(0.5), "int64": np.int64(1),
    "NumPy bool": np.True_, "array": np.ones(2), "Fraction": Fraction(1, 2), "Decimal": Decimal(1),
    "float subclass": Seconds(0.5), "IntEnum": Level.ONE, "text": "B", "str subclass": Text("B"),
    "bytes": b"B", "list": [], "tuple": (1, 2), "class": int, "function": lambda *_: 1,
    "Mock": mock.Mock(), "MagicMock": mock.MagicMock(), "keys as attributes": Record(hp=1),
    **{
        f"mock {cls.__name__}": mock.NonCallableMock(spec=cls)
        for cls in (Blackboard, Blueprint, Fsm, FsmState, Timer)
    },
}  # fmt: skip

# `x` is the value. `fsm` is in A, and `lone` is such a machine with no manager.
CALLS = """
fsm.change_state(x); fsm.change_state(B, x); fsm.change_state(B, state=x); fsm.push_state(x)
fsm.replace_state(x); fsm.request_state(x); fsm.ensure_state(x); fsm.start(x); fsm.is_in(x)
fsm.has_state(x); fsm.get_state(x); fsm.find_state(x); fsm.weight(x); fsm.status(x); fsm.send(x)
fsm.post(x); fsm.call_hook(x); fsm.call_hook(A.draw, x); fsm.observe(x)(); fsm.call_on_leave(x)
fsm.add_state(x); fsm.remove_state(x); fsm.remove_transition(x, B); fsm.remove_transition(A, x)
fsm.add_transition(x, B, after=1); fsm.add_transition(A, x, after=1); fsm.wait(x)
list(fsm.active_states(x)); list(fsm.active_states(covered=x)); fsm.set_data(x, 1); fsm.get_data(x)
fsm.timers.start(x); fsm.timers.start(TIMER, x); fsm.timers.try_start(TIMER, x)
fsm.timers.remaining(x); fsm.timers.start(Timer(x, 0.5)); fsm.timers.start(Timer("t", x))
fsm.timers.start(Timer("t", 0.5, repeat=x)); restore(fsm, x); lone.update(x); lone.update(0.5, x)
manager.update(x); manager.update(0.5, x); manager.broadcast(x); manager.call_hook(x)
manager.spawn(x, A()); manager.spawn(1, x); manager.spawn(1, A(), x); manager.observe(x)()
manager.spawn(1, A(), start=x); manager.spawn(1, A(), owner_type=x); manager.adopt(x)
manager.adopt(lone, x); manager.create_fsm(1, A(), name=x).full_name; manager.get_fsm(x)
manager.get_fsm(int, x); manager.has_fsm(int, x); manager.destroy_fsm(x); game.update(x)
manager.replace_blueprint(x, x); Fsm(1, A(), name=x)
Fsm(1, A(), owner_type=x); manager.get_all_fsms(x); manager.adopt(Fsm(1, A(), owner_type=x))
manager.create_fsm(1, A(), owner_type=x) is manager.get_fsm(x)
play(Blueprint(A, B, fade_time=x)); play(Blueprint(A, B, carry_time=x)); play(Blueprint(x))
play(Blueprint(A, B, transitions_first=x)); play(nested(history=x)); play(edge(after=lambda _: x))
play(edge(when=lambda _: x)); play(edge(on=int, when=lambda *_: x)); play(edge(on=x))
play(edge(after=x)); play(edge(when=x)); play(scripted(lambda fsm: x))
play(scripted(lambda fsm: fsm.wait(x))); play(scripted(lambda fsm: fsm.wait_until(x)))
play(scripted(lambda fsm: fsm.wait_until(lambda: x))); play(scripted(lambda fsm: fsm.wait_for(x)))
play(scripted(lambda fsm: fsm.wait_for(str, x))); play(scripted(lambda fsm: fsm.wait_future(x)))
play(scripted(lambda fsm: fsm.wait_for(int, when=lambda _: x)))
play(having(cue=at(x)(lambda *_: 1))); play(having(cue=every(x)(lambda *_: 1)))
"""
OPTIONS = "priority pass_event force defer push replace immediate cooldown action"
SETTINGS = {
    "fsm": "paused time_scale update_interval fade_time carry_time default_state owner",
    "manager": "paused ignores_time_scale stagger_updates error_handler",
    "game": "time_scale max_delta",
}
CLASS_SETTINGS = "state_name is_final fade_out_time restartable on_update on_event can_leave"
HOOKS = "on_enter on_update on_leave on_event can_leave on_fade"
MANAGER_DEFAULTS = "paused ignores_time_scale stagger_updates priority"

TIMER = Timer("timer", 0.5)
trace = []


class A(FsmState):
    def on_enter(self, fsm, state=None):
        trace.append(type(self).__name__)

    def on_update(self, fsm, dt, real_dt):
        trace.append((dt, real_dt, fsm.current_state_time))

    def draw(self, fsm, screen):
        trace.append("draw")


class B(A): ...


# What a wrapt decorator returns: only Python's isinstance takes it for a class.
VALUES |= {f"proxy of {cls.__name__}": wrapt.CallableObjectProxy(cls) for cls in (B, int, Level)}


def edge(**options):
    blueprint = Blueprint(A, B)
    blueprint.add_transition(A, B, **options)
    return blueprint


def nested(**options):
    blueprint = Blueprint(A)
    blueprint.nest(A, Blueprint(B), **options)
    return blueprint


def having(**members):
    state = type("C", (A,), members)
    blueprint = Blueprint(state, B, fade_time=1)
    blueprint.add_transition(state, B, after=0.5)
    return blueprint


def scripted(make_awaitable):
    async def on_run(self, fsm):
        trace.append(await make_awaitable(fsm))

    return having(on_run=on_run)


def play(blueprint, manager_class=FsmManager):
    game = GameFramework()
    manager = game.get_module(manager_class)
    go_on(game, manager, manager.spawn(1, blueprint))


def go_on(game, manager, fsm):
    game.update(0.25)
    trace.append(fsm.send(1))
    manager.call_hook(A.draw, None)
    for _ in range(3):
        game.update(0.25)
    trace.append((fsm, fsm.is_in(B), fsm.fade_progress, fsm.timers.remaining(TIMER)))
    rewind(checkpoint(game))
    trace.append((snapshot(fsm), copy.deepcopy(fsm)))
    fsm.change_state(B)
    game.shutdown()


def all_calls():
    yield from filter(None, re.split("\n|; ", CALLS))
    yield from (f"play(edge(on=int, {name}=x))" for name in OPTIONS.split())
    for holder, names in SETTINGS.items():
        yield from (f"setattr({holder}, {name!r}, x)" for name in names.split())
    yield from (f"play(having({name}=x))" for name in CLASS_SETTINGS.split())
    yield from (f"play(having({name}=lambda *_: x))" for name in HOOKS.split())
    for name in MANAGER_DEFAULTS.split():
        yield f"play(Blueprint(A, B), type('Mine', (FsmManager,), dict({name}=x)))"


def outcome(call, value):
    game = GameFramework()
    manager = game.get_module(FsmManager)
    fsm, lone = manager.spawn(1, A(), B()), Fsm(1, A(), B())
    lone.start()
    trace.clear()
    try:
        trace.append(eval(call, globals() | locals() | {"x": value}))
        go_on(game, manager, fsm)
    except Exception as error:
        trace.append((type(error).__name__, str(error), getattr(error, "__notes__", None)))
    return re.sub(r"0x[0-9a-f]+|\d{13,}", "...", repr(trace))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for call in all_calls():
        for name, value in VALUES.items():
            print(f"{call} with {name}: {outcome(call, value)}")
