"""`nest(..., history="deep")`."""

import copy
import json
import pickle

import pytest

from gameframework import Blueprint, Fsm, FsmState
from gameframework.saving import restore, snapshot
from tests.support import refused


class Log(list):
    """An owner that lists the states entered, and runs `plans[name]` once on entering that one."""

    def __init__(self):
        self.plans = {}

    def take(self):
        text = " ".join(self)
        self.clear()
        return text


class Logged(FsmState):
    def on_enter(self, fsm, *args):
        name = type(self).__name__
        fsm.owner.append(f"{name}{args[0]}" if args else name)
        fsm.owner.plans.pop(name, lambda fsm: None)(fsm)


NAMES = ["Out", "Top", "Calm", "Fight", "Stand", "Dodge", "Block", "Swing", "Wind", "Strike"]
Out, Top, Calm, Fight, Stand, Dodge, Block, Swing, Wind, Strike = (
    type(name, (Logged,), {}) for name in NAMES
)


def boss(history="deep", inner=False):
    arms = Blueprint(Block, Swing)
    arms.nest(Swing, Blueprint(Wind, Strike))
    moods = Blueprint(Calm, Fight)
    moods.nest(Fight, Blueprint(Stand, Dodge), arms, history=inner)
    plan = Blueprint(Out, Top)
    plan.nest(Top, moods, history=history)
    return plan


def after(fsm, *states):
    """What the last of these changes enters."""
    for state in states:
        fsm.owner.take()
        fsm.change_state(state)
    return fsm.owner.take()


def interrupted(plan=None):
    fsm = Fsm(Log(), plan or boss())
    fsm.start(Strike, 7)
    after(fsm, Dodge, Out)
    return fsm


WHOLE = "Top Fight Dodge Swing Strike7"
DEFAULTS = "Fight Stand Block"


def test_every_level_resumes_with_its_arguments_each_time():
    fsm = interrupted()

    assert [after(fsm, Top), after(fsm, Out, Top), after(fsm, Top)] == [WHOLE] * 3


def test_plain_history_resumes_one_level():
    assert after(interrupted(boss(True)), Top) == f"Top {DEFAULTS}"


def test_a_lower_level_that_is_entered_from_within_starts_from_the_beginning():
    fsm = interrupted()

    assert [after(fsm, Top, Calm, Fight), after(fsm, Swing)] == [DEFAULTS, "Swing Wind"]
    assert after(interrupted(), Calm, Fight) == DEFAULTS


def test_a_lower_level_with_history_of_its_own_keeps_it():
    assert after(interrupted(boss(inner=True)), Top, Calm, Fight) == "Fight Dodge Swing Wind"


def test_a_deep_target_overrides_it_in_its_own_region_alone():
    assert after(interrupted(), Stand) == "Top Fight Stand Swing Strike7"


@pytest.mark.parametrize("name", ["Top", "Fight", "Dodge", "Swing", "Strike"])
def test_a_hook_that_leaves_on_the_way_in_loses_none_of_it(name):
    fsm = interrupted()
    fsm.owner.plans[name] = lambda fsm: fsm.change_state(Out)

    assert after(fsm, Top, Top) == WHOLE


@pytest.mark.parametrize(("name", "cover"), [("Dodge", Out), ("Fight", Calm)])
def test_a_hook_that_covers_on_the_way_in_loses_none_of_it(name, cover):
    fsm = interrupted()
    fsm.owner.plans[name] = lambda fsm: fsm.push_state(cover)
    after(fsm, Top)
    fsm.pop_state()

    assert fsm.owner.take().endswith("Swing Strike7")
    assert after(fsm, Calm, Fight) == DEFAULTS


def test_the_bottom_of_a_stack_resumes_with_the_levels_below_it():
    fsm = interrupted()
    after(fsm, Top)
    fsm.push_state(Calm)

    assert after(fsm, Out, Top) == WHOLE


def test_a_reset_forgets_it():
    fsm = interrupted()
    fsm.reset()

    assert after(fsm, Fight) == f"Top {DEFAULTS}"


def test_a_removed_state_is_forgotten():
    fsm = interrupted()
    fsm.remove_state(Swing)

    assert after(fsm, Top) == "Top Fight Dodge Block"


def through_snapshot(fsm):
    restore(twin := Fsm(Log(), boss()), json.loads(json.dumps(snapshot(fsm))))
    return twin


@pytest.mark.parametrize("is_inside", [False, True])
@pytest.mark.parametrize(
    "move", [through_snapshot, copy.deepcopy, lambda fsm: pickle.loads(pickle.dumps(fsm))]
)
def test_it_is_saved_and_copied(move, is_inside):
    fsm = interrupted()
    if is_inside:
        after(fsm, Top)

    assert after(move(fsm), Out, Top) == WHOLE


def test_other_text_is_refused():
    with refused("history is 'shallow'", '"deep"'):
        boss("shallow")
