from dataclasses import dataclass

import attrs
import numpy as np
import pytest

from gameframework import (
    Blueprint,
    Fsm,
    FsmState,
    GameFramework,
    GameFrameworkError,
    GameFrameworkModule,
    Timer,
    make_state,
)
from gameframework._flags import check_flag
from gameframework.batch import BatchState
from tests.support import Hero, refused, stack_of


@pytest.mark.parametrize("value", [True, False, 0, 1, 2, [], None, np.True_, np.False_, np.ones(1)])
def test_a_flag_comes_back_as_a_plain_bool(value):
    assert check_flag(value, "force", "Guard") is bool(value)


@pytest.mark.parametrize("value", ["no", "", b"1", np.ones(2, bool), np.bool_, print])
def test_text_a_function_or_an_array_is_refused_by_name(value):
    with pytest.raises(GameFrameworkError, match=r"^Guard: force is .*\. Give True or False\.$"):
        check_flag(value, "force", "Guard")


Idle, Walk, Run = map(make_state, ["Idle", "Walk", "Run"])


@pytest.mark.parametrize("flag", ["pass_event", "force", "defer", "push", "replace"])
def test_text_for_a_transitions_flag_is_refused_and_adds_nothing(flag):
    blueprint = Blueprint(Idle, Walk)
    with refused("Idle -> Walk", f"{flag} is 'no'"):
        blueprint.add_transition(Idle, Walk, on="go", **{flag: "no"})
    (fsm := Fsm(Hero(), blueprint)).start()
    with refused("Idle -> Walk", f"{flag} is 'no'"):
        fsm.add_transition(Idle, Walk, on="go", **{flag: "no"})
    assert not fsm.send("go")


def test_text_for_history_is_refused_and_nests_nothing():
    blueprint = Blueprint(Idle)
    with refused("nest(Idle", "history is 'none'"):
        blueprint.nest(Idle, Blueprint(Walk), history="none")
    blueprint.nest(Idle, Blueprint(Walk), history=np.True_)


@pytest.mark.parametrize("setting", ["is_final", "restartable"])
def test_a_states_setting_is_a_flag(setting):
    type("Last", (FsmState,), {setting: np.True_})
    with refused("Last", setting, "'no'"):
        type("Last", (FsmState,), {setting: "no"})


@pytest.mark.parametrize("value", [property(lambda self: False), (False,), 2])
@pytest.mark.parametrize(
    ("base", "setting"),
    [(FsmState, "is_final"), (FsmState, "restartable"), (BatchState, "is_final")],
)
def test_a_states_setting_is_not_true_by_accident(base, setting, value):
    with refused("Last", setting, "plain class attribute"):
        type("Last", (base,), {setting: value})


@pytest.mark.parametrize("decorate", [dataclass(slots=True), attrs.define])
def test_a_slotted_field_is_refused_as_a_states_setting(decorate):
    class Last(FsmState):
        is_final: bool = False

    with refused("Last", "is_final", "not a field"):
        decorate(Last)


def test_a_count_is_refused_as_a_timers_repeat():
    assert [Timer("poison", 1, repeat=it).repeat for it in (0, 1, np.True_)] == [False, True, True]
    with refused("repeat is 3"):
        Timer("poison", 1, repeat=3)


def test_a_transition_takes_numpys_bools_and_integers():
    blueprint = Blueprint(Idle, Walk, Run)
    blueprint.add_transition(Idle, Walk, on="go", priority=np.uint8(0))
    blueprint.add_transition(Idle, Run, on="go", priority=np.uint8(1), push=np.True_, replace=0)
    (fsm := Fsm(Hero(), blueprint)).start()
    fsm.send("go")
    assert stack_of(fsm) == "Idle Run"


def test_a_modules_priority_may_be_a_numpy_integer():
    game, order = GameFramework(), []
    for name, priority in {"a": np.uint8(0), "b": -1, "c": np.uint8(2), "d": 0}.items():
        body = {"priority": priority, "update": lambda self, *_: order.append(type(self).__name__)}
        game.get_module(type(name, (GameFrameworkModule,), body))
    game.update(1.0)
    assert order == ["c", "a", "d", "b"]
