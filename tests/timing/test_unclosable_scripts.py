"""A script that catches the error which closes it. Each has a process, as a fault would hang."""

import pytest

from gameframework import Fsm
from tests.programs import run_python
from tests.support import Hero, refused

PROGRAM = """
from concurrent.futures import Future
from gameframework import Fsm, FsmState

class Talk(FsmState):
    async def on_run(self, fsm):
        while True:
            try:
                await {wait}
                fsm.is_in(Talk) and fsm.change_state(Dead)
            except:
                pass

    def on_leave(self, fsm, is_shutdown):
        print("Talk.leave")

class Dead(FsmState):
    def on_enter(self, fsm):
        print("Dead.enter")

async def listen(fsm):
    await fsm.wait_for("answer")

fsm = Fsm("npc", Talk(), Dead())
fsm.start()
try:
    {ending}
except RuntimeError as error:
    print("`except TimeoutError:`" in error.__notes__[0], error.__notes__[1])
"""
WAITS = [
    "fsm.wait(1)",
    "fsm.next_frame()",
    "fsm.wait_until(lambda: False)",
    "fsm.wait_future(Future())",
    "listen(fsm)",
]
ERROR = "True Raised in Talk.on_run of Fsm 'str'."


@pytest.mark.parametrize("wait", WAITS)
def test_the_change_completes_and_names_the_mistake(wait):
    printed = run_python("-c", PROGRAM.format(wait=wait, ending="fsm.change_state(Dead)"))
    assert printed.splitlines() == ["Talk.leave", "Dead.enter", ERROR]


@pytest.mark.parametrize(
    ("ending", "lines"),
    [
        ("fsm.destroy()", ["Talk.leave", ERROR]),
        ("fsm.update(1)", ["Talk.leave", "Dead.enter", ERROR]),
        ("import gc; del fsm; gc.collect(); print('collected')", ["collected"]),
    ],
)
def test_other_ways_to_close_it_do_not_hang(ending, lines):
    printed = run_python("-c", PROGRAM.format(wait="fsm.wait(1)", ending=ending))
    assert printed.splitlines() == lines


def test_a_wait_outside_a_script_is_refused_in_every_frame_and_machine(trace):
    rest = trace.state("Rest", "")
    fsm = trace.started(rest)
    for _ in range(1_001):
        fsm.update(1)
        with refused("works only in"):
            fsm.wait(1)
    for _ in range(1_001):
        with refused("works only in"):
            Fsm(Hero(), rest()).wait(1)


def test_a_wait_on_a_destroyed_machine_is_refused(trace):
    fsm = trace.started(trace.state("Rest", ""))
    fsm.destroy()
    with refused("works only in"):
        fsm.wait(1)
