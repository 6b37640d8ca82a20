"""No cache keeps a dead entity alive, even through a class or blueprint made from its methods."""

import copy
import gc
import weakref
from contextlib import suppress

import pytest

from gameframework import Blueprint, Fsm, FsmState, GameFrameworkError, make_state
from gameframework.saving import snapshot


class Idle(FsmState): ...


class Walk(FsmState): ...


class Enemy:
    def act(self, fsm, *_):
        return False

    def delay(self, fsm):
        return 100

    def watch(self, change):
        str(change)


def closure_state(enemy, base=FsmState):
    class Own(base):
        restartable = True

        async def on_run(self, fsm):
            await fsm.wait_until(enemy.act)

    return Own


def event_class(enemy):
    return type("Hurt", (), {"enemy": enemy})


def from_function_state(manager, enemy):
    return manager.spawn(enemy, make_state("Own", on_enter=enemy.act)(), Idle())


def from_closure_state(manager, enemy):
    return manager.spawn(enemy, closure_state(enemy)(), Idle())


def from_subclass_of_a_lasting_state(manager, enemy):
    return manager.spawn(enemy, closure_state(enemy, Walk)(), Idle())


def from_own_blueprint(manager, enemy):
    blueprint = Blueprint(Idle, Walk)
    blueprint.add_transition(Idle, Walk, when=enemy.act)
    blueprint.add_transition(Idle, Walk, after=enemy.delay)
    blueprint.add_transition(Walk, Idle, on=enemy)
    return manager.spawn(enemy, blueprint)


def from_own_nested_blueprint(manager, enemy):
    blueprint = Blueprint(Idle)
    blueprint.nest(Idle, Blueprint(closure_state(enemy)), history=True)
    return manager.spawn(enemy, blueprint)


def with_edits(manager, enemy):
    fsm = manager.spawn(enemy, Idle(), Walk())
    fsm.add_state(closure_state(enemy)())
    fsm.add_transition(Idle, Walk, when=enemy.act)
    return fsm


def with_an_observed_event(manager, enemy):
    fsm = manager.spawn(enemy, LASTING)
    fsm.observe(enemy.watch)
    fsm.send(enemy)
    return fsm


def with_an_event_of_its_own_class(manager, enemy):
    fsm = manager.spawn(enemy, LASTING)
    fsm.send(event_class(enemy)())
    return fsm


def with_a_script_that_awaits_its_own_class(manager, enemy):
    async def on_run(state, fsm):
        await fsm.wait_for(event_class(enemy))

    return manager.spawn(enemy, type("Own", (FsmState,), {"on_run": on_run})())


def with_a_question_about_its_own_class(manager, enemy):
    fsm = manager.spawn(enemy, LASTING)
    assert not fsm.has_state(closure_state(enemy))
    with suppress(GameFrameworkError):
        fsm.change_state(closure_state(enemy))
    return fsm


def with_its_own_owner_type(manager, enemy):
    return manager.create_fsm(enemy, LASTING, name="boss", owner_type=event_class(enemy))


def saved_and_copied(manager, enemy):
    fsm = from_closure_state(manager, enemy)
    snapshot(fsm)
    copy.deepcopy(fsm).destroy()
    return fsm


def alone(manager, enemy):
    fsm = Fsm(enemy, closure_state(enemy)(), Idle())
    fsm.start()
    fsm.update(1)
    return fsm


LASTING = Blueprint(Idle, Walk)
LASTING.add_transition(Idle, Walk, on=Enemy)


@pytest.mark.parametrize(
    "make",
    [
        from_function_state,
        from_closure_state,
        from_subclass_of_a_lasting_state,
        from_own_blueprint,
        from_own_nested_blueprint,
        with_edits,
        with_an_observed_event,
        with_an_event_of_its_own_class,
        with_a_script_that_awaits_its_own_class,
        with_a_question_about_its_own_class,
        with_its_own_owner_type,
        saved_and_copied,
        alone,
    ],
)
def test_a_dead_entity_is_freed_while_its_manager_lives_on(manager, make):
    enemy = Enemy()
    fsm = make(manager, enemy)
    for _ in range(10):
        manager.update(0.25)
    fsm.destroy()
    dead = weakref.ref(enemy)
    del enemy, fsm
    gc.collect()
    gc.collect()
    assert dead() is None
