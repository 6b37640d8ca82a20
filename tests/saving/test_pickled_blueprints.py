"""A pickle comes back with the blueprint that it had, in this program or another."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from gameframework.saving import SnapshotError
from tests.support import IMPORT_PATH, refused

from . import chosen_plan

STATES = """
import pickle
from gameframework import Blueprint, Fsm, FsmState
from gameframework.saving import SnapshotError
class Idle(FsmState): ...
class Attack(FsmState): ...
def make(delay, with_lambda=False):
    plan = Blueprint(Idle, Attack)
    plan.add_transition(Idle, Attack, after=(lambda fsm: delay) if with_lambda else delay)
    return plan
def save(plan):
    fsm = Fsm(1, plan)
    fsm.start()
    with open("save", "wb") as file:
        pickle.dump(fsm, file)
def load():
    "Prints the delay of the blueprint that it gets."
    try:
        with open("save", "rb") as file:
            fsm = pickle.load(file)
    except SnapshotError as error:
        return print("refused", error.place)
    frames = 0
    while fsm.is_in(Idle):
        fsm.update(1.0)
        frames += 1
    print(frames)
"""


@pytest.fixture
def run(tmp_path):
    """Write modules, each of which imports `states`, and run the last as the program."""
    (tmp_path / "states.py").write_text(STATES)

    def run(**modules):
        for name, text in modules.items():
            (tmp_path / f"{name}.py").write_text(f"from states import *\n{text}")
        result = subprocess.run(
            [sys.executable, "-B", f"{name}.py"],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(IMPORT_PATH)},
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    return run


@pytest.mark.parametrize("with_lambda", [False, True])
@pytest.mark.parametrize(
    "plans",
    [
        "chosen = None\nEASY, HARD = make(5, {0}), make(2, {0})\nchosen = HARD",
        "EASY = make(5, {0})\nchosen = HARD = make(2, {0})",
    ],
)
def test_rebinding_an_alias_changes_nothing(run, plans, with_lambda):
    main = "import plans\nsave(plans.chosen)\nplans.chosen = plans.EASY\nload()"
    assert run(plans=plans.format(with_lambda), main=main) == "2"


@pytest.mark.parametrize(("with_lambda", "result"), [(False, "2"), (True, "refused plans.CHOSEN")])
def test_a_variable_that_was_its_only_name_gives_no_other_blueprint(run, with_lambda, result):
    plans = f"def choose(delay):\n global CHOSEN\n CHOSEN = make(delay, {with_lambda})\nchoose(2)"
    run(plans=plans, first="import plans\nsave(plans.CHOSEN)")

    assert run(second="load()") == "2"
    assert run(third="import plans\nplans.choose(5)\nload()") == result


@pytest.mark.parametrize("with_lambda", [False, True])
def test_a_definition_gives_the_next_releases_blueprint(run, with_lambda):
    plans = "chosen = None\nhard = make({}, {})\nchosen = {}"
    run(plans=plans.format(2, with_lambda, "hard"), main="import plans\nsave(plans.hard)")

    assert run(plans=plans.format(3, with_lambda, "make(5)"), main="load()") == "3"


@pytest.mark.parametrize(
    ("plans", "result"),
    [
        ("PLAN = make(2, True) if HARD else make(5, True)", "5"),
        ("if HARD: PLAN = make(2, True)\nelif 0: PLAN = make(3)\nelse: PLAN = make(5, True)", "5"),
        ("match HARD:\n case True: PLAN = make(2, True)\n case _: PLAN = make(5, True)", "5"),
        ("try: 1 / HARD; PLAN = make(2, True)\nexcept Exception: PLAN = make(5, True)", "5"),
        ("try: 1 / HARD; PLAN = make(2, True)\nexcept* Exception: PLAN = make(5, True)", "5"),
        pytest.param(
            "PLAN = make(5 - HARD, True)\nif 0: pass" + "\nelif 0: pass" * 1100, "5", id="elifs"
        ),
        ("try: PLAN = make(9)\nfinally: PLAN = make(5 - HARD, True)", "refused plans.PLAN"),
        ("PLAN = make(5, True)\nif HARD: PLAN = make(2, True)", "refused plans.PLAN"),
        ("EASY = make(5, True)\nPLAN = make(2, True) if HARD else EASY", "refused plans.PLAN"),
        (
            "EASY = make(5, True)\nif HARD: PLAN = make(2, True)\nelse: PLAN = EASY",
            "refused plans.PLAN",
        ),
    ],
)
def test_one_call_in_each_branch_is_a_definition(run, plans, result):
    run(plans=f"HARD = True\n{plans}", main="import plans\nsave(plans.PLAN)")

    assert run(plans=f"HARD = False\n{plans}", main="load()") == result


def test_a_fixed_entry_of_a_table_is_a_definition(run):
    plans = "ALL = dict(hard=make({}, True))\nHARD = ALL['hard']"
    run(plans=plans.format(2), main="import plans\nsave(plans.HARD)")

    assert run(plans=plans.format(3), main="load()") == "3"


def test_a_module_that_only_imports_the_blueprint_is_not_needed(run):
    run(
        plans="HARD = make(2, True)",
        a_level="from plans import HARD\nprint('imported')",
        first="from a_level import HARD\nsave(HARD)",
    )

    assert run(second="load()") == "2"


@pytest.mark.parametrize("other", ["", "PLAN = make(5)", "PLAN = 'text'"])
def test_a_blueprint_of_the_main_program_opens_in_another(run, other):
    run(game="PLAN = make(2)\nsave(PLAN)")

    assert run(editor=f"{other}\nload()") == "2"


def test_a_main_programs_lambdas_open_wherever_that_program_is_loaded(run):
    game = "PLAN = make({}, True)\nif __name__ == '__main__': {}"
    run(game=game.format(2, "save(PLAN)"))

    assert run(editor="load()") == "refused __main__.PLAN"
    assert run(editor="import game\nload()") == "2"
    assert run(game=game.format(3, "load()")) == "3"


def test_a_look_alike_that_differs_only_in_a_states_arguments_is_told_apart(run):
    plans = """
from functools import partial
class Patrol(FsmState):
    def __init__(self, route): self.route = route
CHOSEN = None
CHOSEN = Blueprint(partial(Patrol, [1]))
saved = pickle.dumps(CHOSEN)
print(pickle.loads(saved) is CHOSEN)
CHOSEN = Blueprint(partial(Patrol, [2]))
print(Fsm(1, pickle.loads(saved)).get_state(Patrol).route)
"""
    assert run(plans=plans, main="import plans").split() == ["True", "[1]"]


def test_a_renamed_state_is_refused_with_advice_that_works_for_a_pickle(run):
    game = "from gameframework import make_state\nPLAN = Blueprint(Idle, {})\n".format
    run(
        game=game("make_state('Rest')"),
        main="from game import PLAN\nfsm = Fsm(1, PLAN)\nfsm.start(fsm.find_state('Rest'))\n"
        "open('save', 'wb').write(pickle.dumps(fsm))",
    )
    load = (
        "try: print(pickle.loads(open('save', 'rb').read()).current_state_name)\n"
        "except SnapshotError as error: print(error)"
    )
    refusal = run(game=game("make_state('Nap')"), main=load)
    assert refusal.endswith('If it was renamed, give its class state_name = "Rest".')
    kept = game("type('Nap', (FsmState,), {'state_name': 'Rest'})")
    assert run(game=kept, main=load) == "Rest"


def test_a_variables_blueprint_is_recognised_on_each_version_of_python(monkeypatch):
    """Python 3.11 wrote the file. Later versions compile its guard and its union differently."""
    saved = (Path(__file__).parent / "version_2" / "chosen_plan.pickle").read_bytes()
    assert pickle.loads(saved) is chosen_plan.CHOSEN

    monkeypatch.setattr(chosen_plan, "CHOSEN", chosen_plan.make(3))
    with refused("chosen_plan.CHOSEN", "something else", error=SnapshotError):
        pickle.loads(saved)


def test_a_variable_that_a_star_import_has_copied_gives_no_other_blueprint(run):
    plans = "CHOSEN = None\nCHOSEN = make({}, True)"
    run(plans=plans.format(2), main="from plans import *\nsave(CHOSEN)")

    assert run(main="from plans import *\nload()") == "2"
    assert run(plans=plans.format(5), main="from plans import *\nload()") == "refused plans.CHOSEN"


def test_guards_that_use_the_same_names_in_another_order_are_told_apart(run):
    plans = """
def guard(fsm): return {}
CHOSEN = None
CHOSEN = make(2, True)
CHOSEN.add_transition(Idle, Attack, when=guard)
"""
    run(plans=plans.format("fsm.a > fsm.b"), main="import plans\nsave(plans.CHOSEN)")

    assert run(plans=plans.format("fsm.b > fsm.a"), main="load()") == "refused plans.CHOSEN"


SAVE_EDITED = """
from game import PLAN
(fsm := Fsm(1, PLAN)).start()
fsm.add_transition(Attack, Idle, on="back")
open("save", "wb").write(pickle.dumps(fsm))
"""


def test_an_edited_machine_follows_a_tuned_transition_beside_a_new_one(run):
    run(game="PLAN = make(2)", main=SAVE_EDITED)
    assert run(game="PLAN = make(3)\nPLAN.add_transition(Idle, Attack, on=1)", main="load()") == "3"


@pytest.mark.parametrize(
    ("events", "result"),
    [("noise hit", "hit"), ("hit noise", "hit"), ("blow", "blow"), ("noise blow", "refused")],
)
def test_an_edited_machine_keeps_its_own_transition_among_newer_ones(run, events, result):
    game = """
PLAN = Blueprint(Idle, Attack)
for event in {!r}.split(): PLAN.add_transition(Idle, Attack, on=event)
""".format
    load = """
loaded = lambda: pickle.loads(open("save", "rb").read())
try: print(*[event for event in ("noise", "hit", "blow") if loaded().send(event)])
except SnapshotError: print("refused")
"""
    run(game=game("hit"), main=SAVE_EDITED)
    assert run(game=game(events), main=load) == result


@pytest.mark.parametrize(
    ("ring", "change"), [("nonlocal alarm; alarm = True", "ring()"), ("pass", "alarm = True")]
)
def test_a_guards_variable_may_change_before_the_save(run, ring, change):
    game = f"""
PLAN = None
def main(is_saving):
    global PLAN
    alarm = False
    def ring(): {ring}
    PLAN = make(2)
    PLAN.add_transition(Attack, Idle, when=lambda fsm: alarm)
    if is_saving:
        {change}
    save(PLAN) if is_saving else load()
"""
    run(game=game, main="import game\ngame.main(True)")
    assert run(main="import game\ngame.main(False)") == "2"


@pytest.mark.parametrize(
    ("inside", "outside"),
    [
        ("[delay for delay in (1, 2)]", "pass"),
        ("def rest(): delay = 1", "pass"),
        ("class Rules: delay = 1", "pass"),
        ("pass", "delay = 1"),
    ],
)
def test_another_scopes_variable_does_not_hide_the_one_that_a_guard_reads(run, inside, outside):
    game = f"""
import sys
def make_all():
    def make_one(delay):
        plan = Blueprint(Idle, Attack)
        plan.add_transition(Idle, Attack, after=lambda fsm: delay)
        {inside}
        return plan
    {outside}
    return make_one(2), make_one(5)
PLAN = make_all()[sys.level]
"""
    run(game=game, main="import sys; sys.level = 0; import game; save(game.PLAN)")
    assert run(main="import sys; sys.level = 0; load()") == "2"
    assert run(main="import sys; sys.level = 1; load()").startswith("refused")


def test_a_pickle_gets_the_states_and_children_that_its_blueprint_has_gained(run):
    first = "PLAN = Blueprint(Idle)\nPLAN.nest(Idle, Blueprint(Attack))\n"
    run(plans=first, main="from plans import PLAN\nsave(PLAN)")
    second = """
class Flee(FsmState): ...
class Hide(FsmState): ...
class Hum(FsmState): ...
PLAN = Blueprint(Flee, Idle)
PLAN.nest(Idle, Blueprint(Attack), Blueprint(Hum))
PLAN.nest(Flee, Blueprint(Hide))
"""
    main = """
from plans import Flee
with open("save", "rb") as file:
    fsm = pickle.load(file)
for step in lambda: fsm.update(1.0), lambda: fsm.change_state(Flee):
    step()
    print(fsm.current_state_name, *[each.current_state_name for each in fsm.children])
"""
    assert run(plans=second, main=main).splitlines() == ["Idle Attack Hum", "Flee Hide"]
