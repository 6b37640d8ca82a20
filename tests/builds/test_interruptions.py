"""Ctrl-C and a full stack raise their errors, where compiled code could end the process."""

import signal

import pytest

from tests.programs import run_python

GAME = """
import signal, sys
from gameframework import Blueprint, Fsm, FsmManager, FsmState, Timer, every

class Walk(FsmState):
    def on_update(self, fsm, dt, real_dt): ...

class Act(FsmState):
    @every(0.1)
    def step(self, fsm): ...
    async def on_run(self, fsm):
        while True:
            await fsm.wait(0.1)

BEAT, PLAN = Timer("beat", 0.1, repeat=True), Blueprint(Walk, Act, fade_time=1e6)
manager, lone = FsmManager(), Fsm("alone", PLAN)
lone.start()
machines = [lone, *(manager.spawn(number, PLAN) for number in range(48))]
for number, fsm in enumerate(machines):
    fsm.time_scale = 0.7 + number / 100
    fsm.update_interval, fsm.carry_time = number % 3 / 20, number % 4 == 1
    fsm.change_state([Act, Walk][number % 2])
    if number % 5 == 0:
        fsm.timers.start(BEAT)
"""

CTRL_C = """
signal.signal(signal.SIGALRM, signal.default_int_handler)
for _ in range(200):
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.001, 0.5)
        while True:
            manager.update(1 / 60)
    except (KeyboardInterrupt, BaseExceptionGroup):
        signal.setitimer(signal.ITIMER_REAL, 0)
print("survived")
"""

RECURSION = """
def recurse():
    {call}
    recurse()
try:
    recurse()
except (RecursionError, ExceptionGroup):
    print("survived")
"""
CALLS = [
    *["lone.update(0.1)", "manager.update(0.1)", "lone.change_state(Act)", "lone.weight(Act)"],
    *["lone.status(Act)", "lone.timers.remaining(BEAT)", "lone.timers.start(BEAT)"],
]


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="it needs a timer signal")
def test_a_real_signal_in_a_frame_raises_keyboard_interrupt():
    assert run_python("-c", GAME + CTRL_C) == "survived\n"


@pytest.mark.parametrize("call", CALLS)
def test_a_games_endless_recursion_raises_recursion_error(call):
    assert run_python("-c", GAME + RECURSION.format(call=call)) == "survived\n"
