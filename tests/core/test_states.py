"""How states are defined, checked and looked up."""

from dataclasses import dataclass

import attrs
import pytest

from gameframework import Fsm, FsmState
from tests.support import Hero, refused


class Idle(FsmState): ...


class Move(FsmState): ...


class Fly(Move): ...


class Swim(Move): ...


def test_states_are_found_by_class_and_by_name():
    idle, move = Idle(), Move()
    fsm = Fsm(Hero(), idle, move)
    assert (fsm.has_state(Move), fsm.get_state(Move), fsm.find_state("Move")) == (True, move, Move)
    assert (fsm.has_state(Fly), fsm.get_state(Fly)) == (False, None)
    assert list(fsm.get_all_states()) == [idle, move]


def test_an_unknown_name_is_refused_with_the_known_ones():
    with refused("boss", "Mvoe", "Idle", "Move"):
        Fsm(Hero(), Idle(), Move(), name="boss").find_state("Mvoe")


def test_the_one_registered_subclass_stands_in(trace):
    fsm = trace.started(Idle, Fly)
    fsm.change_state(Move)
    assert (fsm.is_in(Move), fsm.is_in(Fly), fsm.has_state(Move)) == (True, True, True)
    assert type(fsm.get_state(Move)) is Fly
    fsm.change_state(Idle)
    assert fsm.previous_state is Fly


def test_the_exact_class_wins_over_its_subclasses(trace):
    fsm = trace.started(Fly, Swim, Move)
    fsm.change_state(Move)
    assert type(fsm.current_state) is Move


@pytest.mark.parametrize("method", ["change_state", "get_state"])
def test_two_subclasses_are_ambiguous(trace, method):
    fsm = trace.started(Idle, Fly, Swim, name="boss")
    with refused("boss", "Move", "Fly", "Swim"):
        getattr(fsm, method)(Move)
    assert fsm.is_in(Idle)


@pytest.mark.parametrize("method", ["is_in", "has_state", "get_state"])
@pytest.mark.parametrize("wrong", [Idle(), "Idle", None])
def test_a_state_lookup_needs_a_class(trace, method, wrong):
    with refused("boss"):
        getattr(trace.started(Idle, name="boss"), method)(wrong)


def test_state_name_renames_its_own_class_alone(trace):
    class Named(FsmState):
        state_name = "resting"

    class Heir(Named): ...

    fsm = trace.started(Named, Heir)
    assert (fsm.current_state_name, fsm.find_state("resting"), fsm.find_state("Heir")) == (
        "resting",
        Named,
        Heir,
    )


def test_one_instance_serves_many_machines(crowd, manager):
    shared = crowd.state("A", "on_update")()
    for name in "ab":
        manager.create_fsm(Hero(), shared, name=name).start()
    manager.update(1)
    manager.destroy_fsm(Hero, "a")
    manager.update(2)
    assert crowd.take() == ["a A.update(1, 1)", "b A.update(1, 1)", "b A.update(2, 2)"]


@pytest.mark.parametrize(
    "decorate",
    [attrs.define, attrs.frozen, dataclass, dataclass(slots=True), dataclass(frozen=True)],
)
def test_attrs_classes_and_dataclasses_are_states(decorate):
    @decorate
    class Walk(FsmState[Hero]):
        speed: int

        def on_update(self, fsm, dt, real_dt):
            fsm.set_data("distance", self.speed * dt)

    fsm = Fsm(Hero(), Walk(3))
    fsm.start(Walk)
    fsm.update(2)
    assert fsm.get_data("distance") == 6


def test_a_slotted_state_has_no_dict():
    class Slim(FsmState[Hero]):
        __slots__ = ()

    assert not hasattr(Slim(), "__dict__")


def test_hooks_come_from_mixins_and_may_call_super(trace):
    class Loud:
        def on_enter(self, fsm):
            super().on_enter(fsm)
            trace.add("loud")

    class Shout(Loud, FsmState): ...

    Fsm(Hero(), Shout()).start()
    assert trace.take() == ["loud"]


@pytest.mark.parametrize(
    ("states", "words"),
    [
        ((), ["state"]),
        ((Idle,), ["Idle()"]),
        ((Idle(), Idle()), ["Idle"]),
        ((None,), ["None"]),
        (("Idle",), ["Idle"]),
        (([Idle()],), []),
        ((Hero(),), ["FsmState"]),
    ],
)
def test_a_bad_list_of_states_is_refused(states, words):
    with refused("Hero", *words):
        Fsm(Hero(), *states)


def test_all_states_are_checked_before_any_is_initialised(trace):
    with refused():
        Fsm(Hero(), trace.state("A")(), Idle)
    assert trace.take() == []


def test_a_name_that_two_states_share_cannot_be_looked_up(trace):
    with refused("Idle"):
        Fsm(Hero(), Idle(), trace.state("Idle")()).find_state("Idle")


def machine_with(**members):
    return Fsm(Hero(), type("Faulty", (FsmState,), members)())


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("OnEnter", "on_enter"),
        ("onEnter", "on_enter"),
        ("OnUpdate", "on_update"),
        ("OnLeave", "on_leave"),
        ("OnInit", "on_init"),
        ("OnDestroy", "on_destroy"),
        ("on_exit", "on_leave"),
        ("on_udpate", "on_update"),
        ("on_updete", "on_update"),
        ("om_update", "on_update"),
        ("can_leeve", "can_leave"),
        ("can_leav", "can_leave"),
        ("on_destory", "on_destroy"),
        ("on_evnt", "on_event"),
    ],
)
def test_a_misspelt_hook_is_refused_with_the_right_name(wrong, right):
    with refused("Faulty", wrong, right):
        machine_with(**{wrong: lambda self, fsm, *rest: None})


@pytest.mark.parametrize("name", ["on_hit", "on_death", "on_land", "on_level", "on_damage"])
def test_a_state_may_have_methods_of_its_own_that_start_with_on(name):
    assert machine_with(**{name: lambda self: None}).state_count == 1


@pytest.mark.parametrize(
    "name", ["can_weave", "canHeave", "can_lease", "on_even", "on_int", "on_rescore", "in_update"]
)
def test_english_words_are_not_taken_for_a_misspelt_hook(name):
    assert machine_with(**{name: lambda self, fsm: None}).state_count == 1


async def coroutine(self, fsm, *rest): ...


def generator(self, fsm, *rest):
    yield


async def async_generator(self, fsm, *rest):
    yield


@pytest.mark.parametrize("hook", ["on_init", "on_enter", "on_update", "on_leave", "on_destroy"])
@pytest.mark.parametrize("function", [coroutine, generator, async_generator, 3, lambda self: None])
def test_a_hook_that_could_never_run_is_refused(hook, function):
    with refused("Faulty", hook):
        machine_with(**{hook: function})


@pytest.mark.parametrize(
    ("hook", "function"),
    [
        ("on_init", lambda self, fsm, extra: None),
        ("on_update", lambda self, fsm, dt: None),
        ("on_update", lambda self, fsm, dt, real_dt, *, extra: None),
        ("on_leave", lambda self, fsm: None),
        ("on_destroy", lambda self, fsm, extra: None),
    ],
)
def test_a_hook_with_the_wrong_number_of_parameters_is_refused(hook, function):
    with refused("Faulty", hook):
        machine_with(**{hook: function})


def test_a_faulty_hook_in_a_mixin_is_refused():
    class Mixin:
        def on_exit(self, fsm): ...

    with refused("on_exit", "on_leave"):
        Fsm(Hero(), type("Faulty", (Mixin, FsmState), {})())


@pytest.mark.parametrize("wrong", ["on_exit", "OnLeave"])
def test_a_misspelt_override_of_an_inherited_hook_is_refused(trace, wrong):
    with refused("Faulty", wrong, "on_leave"):
        Fsm(Hero(), trace.state("Faulty", wrong, base=trace.state("Base"))())
