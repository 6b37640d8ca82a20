"""Machines on separate threads may share a blueprint and its state classes."""

import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from gameframework import Blueprint, Fsm, FsmState
from tests.programs import run_python
from tests.support import Hero

THREADS = 4


@pytest.fixture(autouse=True)
def _switch_threads_often():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(before)


def at_once(work):
    """What `work(number)` returns on each of some threads that start together."""
    barrier = Barrier(THREADS)

    def run(number):
        barrier.wait()
        return work(number)

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(run, range(THREADS)))


@pytest.mark.parametrize("attempt", range(5))
def test_is_in_is_right_when_threads_first_ask_together(attempt):
    parent, *children = (type(f"S{number}", (FsmState,), {}) for number in range(300))
    blueprint = Blueprint(parent)
    blueprint.nest(parent, Blueprint(*children))
    machines = [Fsm(Hero(), blueprint) for _ in range(THREADS)]
    for fsm in machines:
        fsm.start()
        fsm.children[0].change_state(children[-1])
    assert at_once(lambda number: machines[number].is_in(children[-1])) == [True] * THREADS


def test_reading_guards_on_several_threads_leaves_the_warning_filters_alone(tmp_path):
    class Idle(FsmState): ...

    class Chase(FsmState): ...

    def cause_of_a_change(number):
        path, scope = tmp_path / f"game_{number}.py", {}
        path.write_text(f"guard = lambda fsm: fsm.owner != {number}\n" + "x = [1, 2]\n" * 3000)
        exec(compile(path.read_text(), path, "exec"), scope)
        blueprint = Blueprint(Idle, Chase)
        blueprint.add_transition(Idle, Chase, when=scope["guard"])
        fsm, causes = Fsm(Hero(), blueprint), []
        fsm.start()
        fsm.observe(lambda change: causes.append(str(change.cause)))
        return lambda: fsm.update(1) or causes

    changes = list(map(cause_of_a_change, range(THREADS)))
    before = list(warnings.filters)
    causes = at_once(lambda number: changes[number]())
    assert causes == [[f"when owner != {number}"] for number in range(THREADS)]
    assert warnings.filters == before


def test_a_guard_can_be_named_while_python_exits(tmp_path):
    program = """
from gameframework import Blueprint, Fsm, FsmState
class A(FsmState): ...
class B(FsmState): ...
class Game:
    def __del__(self):
        self.fsm.update(1)
blueprint = Blueprint(A, B)
blueprint.add_transition(A, B, when=lambda fsm: True)
game = Game()
game.fsm = Fsm("hero", blueprint)
game.fsm.start()
game.fsm.observe(lambda change: print(change.cause.kind))
"""
    (tmp_path / "game.py").write_text(program)
    from_file = f"import sys; sys.path.append({str(tmp_path)!r}); import game"

    assert run_python("-c", program) == run_python("-c", from_file) == "guard\n"
