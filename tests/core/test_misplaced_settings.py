"""A setting that is given to the wrong object."""

from functools import wraps

import pytest

import gameframework
from gameframework.engines import FixedStep

# Each with a value, and the advice.
SETTINGS = {
    "time_scale": (0.5, r"game\.time_scale for the whole game, or fsm\.time_scale"),
    "max_delta": (0.5, r"game\.max_delta"),
    "paused": (True, r"game\.get_module\(FsmManager\)\.paused.*time_scale = 0"),
    "error_handler": (print, r"game\.get_module\(FsmManager\)\.error_handler"),
    "ignores_time_scale": (True, r"game\.get_module\(FsmManager\)\.ignores_time_scale"),
    "stagger_updates": (True, r"game\.get_module\(FsmManager\)\.stagger_updates"),
    "update_interval": (0.5, r"fsm\.update_interval"),
    "carry_time": (True, r"fsm\.carry_time"),
}
OWN = {
    "GameFramework": ["time_scale", "max_delta"],
    "FsmManager": ["paused", "error_handler", "ignores_time_scale", "stagger_updates"],
    "BatchManager": ["paused"],
}
IN_PLACE = [(cls, name) for cls, own in OWN.items() for name in own]
MISPLACED = [(cls, name) for cls, own in OWN.items() for name in SETTINGS if name not in own]


@pytest.fixture
def cls(request):
    if request.param != "BatchManager":
        return getattr(gameframework, request.param)
    pytest.importorskip("numpy")
    from gameframework.batch import BatchManager

    return BatchManager


@pytest.mark.parametrize("is_subclass", [False, True])
@pytest.mark.parametrize(("cls", "name"), MISPLACED, indirect=["cls"])
def test_it_warns_at_the_callers_line_and_keeps_the_value(cls, name, is_subclass):
    holder = type("Mine", (cls,), {})() if is_subclass else cls()
    value, advice = SETTINGS[name]
    assert not hasattr(holder, name)
    with pytest.warns(UserWarning, match=f"has no `{name}`.* Set {advice}") as caught:
        setattr(holder, name, value)
    assert ([each.filename for each in caught], getattr(holder, name)) == ([__file__], value)


@pytest.mark.parametrize("name", SETTINGS)
def test_a_fixed_step_has_none_of_its_games_settings(name):
    fixed, (value, advice) = FixedStep(gameframework.GameFramework()), SETTINGS[name]
    with pytest.warns(UserWarning, match=f"FixedStep has no `{name}`.* Set {advice}") as caught:
        setattr(fixed, name, value)
    assert ([each.filename for each in caught], getattr(fixed, name)) == ([__file__], value)


@pytest.mark.parametrize(("cls", "name"), IN_PLACE, indirect=["cls"])
def test_a_setting_in_its_place_gives_no_warning(cls, name, recwarn):
    setattr(cls(), name, SETTINGS[name][0])
    assert list(recwarn) == []


def uses_it(self):
    return self.update_interval


def assigns_it(self):
    super(type(self), self).__init__()
    self.update_interval = 0


@pytest.mark.parametrize("cls", OWN, indirect=True)
@pytest.mark.parametrize(
    "members",
    [
        {"update_interval": 0},
        {"__annotations__": {"update_interval": float}},
        {"__init__": assigns_it},
        {"read": uses_it},
        {"read": property(uses_it)},
        {"read": staticmethod(uses_it)},
        {"read": wraps(uses_it)(lambda self: None)},
        {"read": lambda self: getattr(self, "update_interval", 0)},
        {"read": lambda self: vars(self).get("update_interval")},
        {"read": lambda self: (self.update_interval for _ in range(2))},
    ],
)
def test_a_subclass_with_its_own_attribute_gets_no_warning(cls, members, recwarn):
    holder = type("Mine", (cls,), members)()
    holder.update_interval = 2
    assert (holder.update_interval, list(recwarn)) == (2, [])


def test_a_subclass_that_has_the_name_only_as_a_value_gets_the_warning():
    class Game(gameframework.GameFramework):
        def open_menu(self):
            self.mode = "paused"

    with pytest.warns(UserWarning, match="Game has no `paused`"):
        Game().paused = True
