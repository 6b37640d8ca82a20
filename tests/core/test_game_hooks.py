"""`call_hook` and `@hook`."""

import weakref
from functools import cache, partial, update_wrapper, wraps
from typing import Protocol
from unittest import mock

import pytest

from gameframework import Blueprint, Fsm, FsmState, hook
from tests.support import Boom, Hero, destroy, fail, go, push, refused


class Page:
    """What a hook is given. It lists the calls, and runs `plans[state]` once in that state's."""

    def __init__(self, **plans):
        self.plans, self.lines, self.machines = plans, [], []

    def visit(self, state, fsm):
        name = type(state).__name__
        self.lines.append(f"{name}@{fsm.current_state_time:g}")
        self.machines.append(fsm)
        self.plans.pop(name, lambda fsm: None)(fsm)

    def __str__(self):
        return " ".join(self.lines)


class Scene(FsmState):
    def step(self, fsm, page):
        page.visit(self, fsm)

    @hook(while_paused=True, while_covered=True)
    def draw(self, fsm, page):
        page.visit(self, fsm)

    @hook(while_paused=True)
    def click(self, fsm, page):
        page.visit(self, fsm)

    @hook(while_covered=True)
    def listen(self, fsm, page):
        page.visit(self, fsm)


class Play(Scene): ...


class Legs(Scene): ...


class Arms(Scene): ...


class Menu(Scene): ...


class Stranger(FsmState):
    def step(self, fsm, page):
        page.visit(self, fsm)


GAME = Blueprint(Play, Menu)
GAME.nest(Play, Blueprint(Legs), Blueprint(Stranger), Blueprint(Arms))
ALL = "Play@0 Legs@0 Arms@0"


def call(target, method, **plans):
    target.call_hook(method, page := Page(**plans))
    return str(page)


def alone(*states):
    fsm = Fsm(Hero(), *states)
    fsm.start()
    return fsm


@pytest.fixture(params=["alone", "managed", "manager"])
def game(request, manager):
    """A machine of `GAME`, and what to call the hook on."""
    fsm = alone(GAME) if request.param == "alone" else manager.spawn(Hero(), GAME)
    return fsm, manager if request.param == "manager" else fsm


def test_each_active_state_of_that_class_gets_its_own_machine_in_order(game):
    fsm, target = game
    target.call_hook(Scene.step, page := Page())

    assert (str(page), page.machines) == (ALL, [fsm, fsm.children[0], fsm.children[2]])


@pytest.mark.parametrize(
    ("args", "kwargs"), [((), {}), ((1,), {}), ((1,), {"x": 2}), ((1, 2), {"method": 3})]
)
def test_the_arguments_are_passed_on(manager, args, kwargs):
    calls = []

    class Open(FsmState):
        def take(self, fsm, *args, **kwargs):
            calls.append((args, kwargs))

    manager.spawn(Hero(), Open()).call_hook(Open.take, *args, **kwargs)
    manager.call_hook(Open.take, *args, **kwargs)

    assert calls == [(args, kwargs)] * 2


def test_a_child_calls_its_own_branch_and_obeys_what_is_above_it():
    fsm = alone(GAME)
    legs = fsm.children[0]
    assert call(legs, Scene.step) == "Legs@0"
    fsm.paused = True
    assert [call(legs, Scene.step), call(legs, Scene.click)] == ["", "Legs@0"]
    fsm.push_state(Menu)
    assert [call(legs, Scene.click), call(legs, Scene.draw)] == ["", "Legs@0"]


@pytest.mark.parametrize(
    ("is_paused", "expected"),
    [
        (False, ["Menu@0", "Menu@0", f"{ALL} Menu@0", f"{ALL} Menu@0"]),
        (True, ["", "Menu@0", "", f"{ALL} Menu@0"]),
    ],
)
def test_paused_machines_and_covered_states_are_skipped_unless_marked(game, is_paused, expected):
    fsm, target = game
    fsm.push_state(Menu)
    fsm.paused = is_paused

    methods = Scene.step, Scene.click, Scene.listen, Scene.draw
    assert [call(target, each) for each in methods] == expected


def test_a_paused_child_is_skipped_and_a_parent_can_pause_its_children(game):
    fsm, target = game
    fsm.children[0].paused = True

    assert call(target, Scene.step) == "Play@0 Arms@0"
    assert call(target, Scene.step, Play=lambda fsm: setattr(fsm, "paused", True)) == "Play@0"


def test_a_paused_manager_counts_as_paused(manager):
    fsm = manager.spawn(Hero(), GAME)
    manager.paused = True

    for target in fsm, manager:
        assert [call(target, Scene.step), call(target, Scene.click)] == ["", ALL]


def test_an_override_inherits_the_hook_options_unless_it_has_its_own():
    class Heir(Scene):
        def draw(self, fsm, page):
            page.lines.append("override")

    class Rebel(Scene):
        @hook()
        def draw(self, fsm, page):
            page.lines.append("rebel")

    machines = alone(Heir()), alone(Rebel())
    assert [call(fsm, Scene.draw) for fsm in machines] == ["override", "rebel"]
    assert [call(fsm, Heir.draw) for fsm in machines] == ["override", ""]
    for fsm in machines:
        fsm.paused = True
    assert [call(fsm, Scene.draw) for fsm in machines] == ["override", ""]


def test_a_covered_state_sees_its_frozen_time_and_a_sleeping_one_the_present(game, manager):
    fsm, target = game
    update = (manager if fsm.manager else fsm).update
    for _ in range(64):
        update(1 / 32)
    assert call(target, Scene.draw) == "Play@2 Legs@2 Arms@2"
    fsm.push_state(Menu)
    for _ in range(32):
        update(1 / 32)

    assert call(target, Scene.draw) == "Play@2 Legs@2 Arms@2 Menu@1"
    assert fsm.current_state_time == 1


def test_the_top_state_sees_its_own_time_in_an_event_that_a_covered_one_sends():
    class Top(FsmState):
        def on_event(self, fsm, page):
            page.visit(self, fsm)

    fsm, heard = alone(Play(), Top()), Page()
    fsm.update(2)
    fsm.push_state(Top)
    call(fsm, Scene.draw, Play=lambda fsm: fsm.send(heard))

    assert str(heard) == "Top@0"


@pytest.mark.parametrize(
    ("plans", "expected"),
    [
        ({"Play": go(Menu)}, "Play@0"),
        ({"Play": go(Play)}, "Play@0"),
        ({"Play": go(Legs)}, "Play@0 Arms@0"),
        ({"Legs": go(Menu)}, "Play@0 Legs@0"),
        ({"Legs": destroy}, "Play@0 Legs@0"),
    ],
)
def test_a_state_that_leaves_or_is_entered_during_the_call_is_skipped(game, plans, expected):
    assert call(game[1], Scene.draw, **plans) == expected


@pytest.mark.parametrize("pusher", ["Play", "Legs"])
def test_a_state_that_is_covered_during_the_call_counts_as_covered(game, pusher):
    assert call(game[1], Scene.draw, **{pusher: push(Menu)}) == ALL
    game[0].pop_state()
    assert call(game[1], Scene.step, **{pusher: push(Menu)}).endswith(f"{pusher}@0")


def test_a_machine_that_another_covers_meanwhile_is_still_drawn(manager):
    _, covered = manager.spawn(Hero(), Menu()), manager.spawn(Hero(), GAME)

    assert call(manager, Scene.draw, Menu=lambda fsm: covered.push_state(Menu)) == f"Menu@0 {ALL}"


def test_a_covered_state_that_pops_back_to_itself_is_called_once(game):
    game[0].push_state(Menu)

    assert call(game[1], Scene.draw, Play=Fsm.pop_state) == "Play@0"


def test_a_manager_skips_machines_that_are_made_changed_or_destroyed_meanwhile(manager):
    _, changed, doomed, _ = (manager.spawn(Hero(), each()) for each in (Play, Legs, Menu, Arms))
    manager.spawn(Hero(), Menu(), start=False)

    def meddle(fsm):
        changed.change_state(Legs)
        doomed.destroy()
        manager.spawn(Hero(), Menu())

    assert call(manager, Scene.step, Play=meddle) == "Play@0 Arms@0"


def test_a_change_wakes_a_sleeping_machine(manager):
    plan = Blueprint(Play, Menu)
    plan.add_transition(Menu, Play, after=1)
    fsm = manager.spawn(Hero(), plan)
    for _ in range(50):
        manager.update(1)
    call(manager, Scene.step, Play=go(Menu))
    manager.update(1)

    assert (fsm.previous_state, call(manager, Scene.step)) == (Menu, "Play@0")


def test_a_hook_that_destroys_can_finish_and_then_the_owner_is_freed(game, no_collector):
    fsm, target = game
    owner = weakref.ref(fsm.owner)
    call(target, Scene.step, Legs=lambda fsm: (fsm.destroy(), fsm.owner))
    assert (owner(), call(target, Scene.step)) == (None, "")


def test_it_does_nothing_on_a_child_that_is_being_removed():
    class Doomed(Scene):
        def on_destroy(self, fsm):
            seen.append((call(fsm, Scene.draw), fsm.owner))

    plan, seen = Blueprint(Menu, Play), []
    plan.nest(Play, Blueprint(Doomed))
    fsm = alone(plan)
    fsm.remove_state(Play)

    assert seen == [("", fsm.owner)]


def test_an_error_is_noted_and_ends_the_call(game):
    with pytest.raises(Boom, match=r"Raised in Legs\.step of Fsm 'Hero.*/Play\[0\]'"):
        game[1].call_hook(Scene.step, page := Page(Legs=fail()))

    assert (str(page), call(game[1], Scene.step)) == ("Play@0 Legs@0", ALL)


def test_the_error_handler_gets_the_root_and_the_other_machines_go_on(manager):
    machines = [manager.spawn(Hero(), each) for each in (Menu(), GAME, Arms())]
    failed = []
    manager.error_handler = lambda fsm, error: failed.append(fsm)

    assert call(manager, Scene.step, Legs=fail(), Arms=fail()) == "Menu@0 Play@0 Legs@0 Arms@0"
    assert failed == machines[1:]
    with pytest.raises(KeyboardInterrupt):
        call(manager, Scene.step, Menu=fail(KeyboardInterrupt))


def test_a_frame_can_call_it(manager):
    class Caller(FsmState):
        def on_update(self, fsm, dt, real_dt):
            seen.append(call(manager, Scene.step))

    seen = []
    for state in Play(), Caller(), Menu():
        manager.spawn(Hero(), state)
    for _ in range(40):
        manager.update(1)

    assert seen == [f"Play@{frame + 1} Menu@{frame}" for frame in range(40)]


def test_a_protocols_method_reaches_every_state_that_has_one_of_that_name():
    class Steps(Protocol):
        def step(self, fsm, page): ...

    assert call(alone(GAME), Steps.step) == "Play@0 Legs@0 Stranger@0 Arms@0"


def test_a_mixin_a_decorator_and_a_patch_work():
    def logged(method):
        return wraps(method)(lambda *args: method(*args))

    class Mixin:
        @logged
        @hook(while_paused=True)
        def paint(self, fsm, page):
            page.visit(self, fsm)

    class Mixed(Mixin, FsmState): ...

    fsm = alone(Mixed())
    fsm.paused = True
    assert call(fsm, Mixin.paint) == "Mixed@0"
    with mock.patch.object(Mixed, "paint") as paint:
        fsm.call_hook(Mixin.paint, 1)
    assert (paint.mock_calls, call(fsm, Mixin.paint)) == ([mock.call(fsm, 1)], "Mixed@0")


class Binder:
    """A decorator written as a class."""

    def __init__(self, method):
        update_wrapper(self, method)

    def __call__(self, *args):
        return self.__wrapped__(*args)

    def __get__(self, state, cls=None):
        return self.__wrapped__ if state is None else partial(self, state)


def with_wrapt(method):
    def call_on_instance(wrapped, instance, args, kwargs):
        assert isinstance(instance, FsmState)
        return wrapped(*args, **kwargs)

    return pytest.importorskip("wrapt").decorator(call_on_instance)(method)


@pytest.mark.parametrize("decorator", [Binder, with_wrapt, cache])
def test_a_decorator_that_returns_no_plain_function_works(decorator):
    class Base(FsmState):
        @hook(while_paused=True)
        @decorator
        def paint(self, fsm, page):
            page.visit(self, fsm)

    class Derived(Base):
        def paint(self, fsm, page):
            page.visit(self, fsm)

    class Unrelated(FsmState):
        @decorator
        def paint(self, fsm, page):
            page.visit(self, fsm)

    machines = [alone(cls()) for cls in (Base, Derived, Unrelated)]
    assert [call(fsm, Base.paint) for fsm in machines] == ["Base@0", "Derived@0", ""]
    for fsm in machines:
        fsm.paused = True
    assert [call(fsm, Base.paint) for fsm in machines] == ["Base@0", "Derived@0", ""]


class Unrun(FsmState):
    async def later(self, fsm): ...


@pytest.mark.parametrize(
    ("method", "words"),
    [
        ("draw", "as in Scene.draw"),
        (Play().draw, "as in Scene.draw"),
        (Scene, "as in Scene.draw"),
        (partial(Scene.draw, page=Page()), "as in Scene.draw"),
        (call, "as in Scene.draw"),
        (Scene.on_update, "which the machine itself calls"),
        (Unrun.later, "is async"),
    ],
)
def test_what_is_no_method_of_a_state_is_refused(game, method, words):
    with refused("call_hook", words):
        game[1].call_hook(method)


def test_a_method_with_no_parameter_for_the_machine_is_refused(game):
    class Owner:
        def paint(self, page): ...

    class Title(FsmState):
        def paint(self, page): ...

        @staticmethod
        def outline(fsm, page): ...

    for method in Owner.paint, Title.paint, Title.outline:
        with refused(method.__qualname__, f"def {method.__name__}(self, fsm, ...)"):
            call(game[1], method)


def test_too_many_arguments_are_refused_after_a_right_call_too(game):
    fsm, target = game
    assert call(target, Scene.step) == ALL
    with refused("Scene.step", "4 arguments", "only what follows fsm"):
        target.call_hook(Scene.step, fsm, Page())


def test_during_a_change_it_skips_the_state_that_is_leaving():
    seen = []

    def draw(fsm):
        seen.append(call(fsm, Scene.draw))

    class Leaving(Scene):
        def on_leave(self, fsm, is_shutdown):
            draw(fsm)

    blueprint = Blueprint(Leaving, Menu)
    blueprint.add_transition(Leaving, Menu, on="go", action=lambda fsm, event: draw(fsm))
    fsm = alone(blueprint)
    fsm.observe(lambda change: draw(change.fsm))
    draw(fsm)
    fsm.send("go")
    draw(fsm)

    assert seen == ["Leaving@0", "", "", "", "Menu@0"]


def test_a_wrong_hook_decorator_is_refused():
    with refused("@hook(while_paused=True)"):
        hook(Scene.step)
    with refused("while_covered"):
        hook(while_covered="yes")
    with refused("which the machine itself calls"):
        hook(while_paused=True)(Scene.on_update)


def test_a_time_scale_skips_nothing(game):
    game[0].time_scale = 0

    assert call(game[1], Scene.step) == ALL


def test_a_child_of_a_paused_manager_counts_as_paused(manager):
    legs = manager.spawn(Hero(), GAME).children[0]
    manager.paused = True

    assert (call(legs, Scene.step), call(legs, Scene.draw)) == ("", "Legs@0")


def test_a_covered_state_that_leaves_during_the_call_is_skipped():
    fsm = alone(Play(), Legs(), Menu())
    fsm.push_state(Legs)
    fsm.push_state(Menu)

    assert call(fsm, Scene.draw, Play=go(Play)) == "Play@0"


def test_a_state_that_is_entered_and_covered_during_the_call_is_skipped(manager):
    _, other = manager.spawn(Hero(), Arms()), manager.spawn(Hero(), Play(), Legs(), Menu())

    def cover(fsm):
        other.push_state(Legs)
        other.push_state(Menu)

    assert call(manager, Scene.draw, Arms=cover) == "Arms@0 Play@0"


def test_the_error_of_a_covered_state_is_noted(game):
    game[0].push_state(Menu)
    with pytest.raises(Boom, match=r"Raised in Play\.draw of"):
        call(game[1], Scene.draw, Play=fail())
