"""A copy shares nothing that changes with its original, and gets what was posted to it."""

import copy
import pickle
from dataclasses import dataclass

import attrs
import pytest

from gameframework import Blueprint, Fsm, FsmState
from gameframework.saving import snapshot


class Parent(FsmState): ...


class Cover(FsmState): ...


class Gather(FsmState):
    def __init__(self):
        self.bag = []

    def on_event(self, fsm, event):
        self.bag.append(event)


class Listen(FsmState):
    restartable = True

    async def on_run(self, fsm):
        while True:
            fsm.owner.append(await fsm.wait_for(str))


@attrs.define
class UnsetAttrs(FsmState):
    kept: list = attrs.Factory(list)
    target: str = attrs.field(init=False)


@dataclass(slots=True, init=False)
class UnsetDataclass(FsmState):
    target: str


@pytest.fixture(params=["deepcopy", "pickle"])
def clone(request):
    return (
        copy.deepcopy if request.param == "deepcopy" else lambda it: pickle.loads(pickle.dumps(it))
    )


def nested(*children):
    blueprint = Blueprint(Parent, Cover, fade_time=4)
    blueprint.nest(Parent, Blueprint(*children), history=True)
    return blueprint


@pytest.mark.parametrize("plays", ["original", "copy"])
def test_playing_one_leaves_the_other_as_it_was(clone, plays):
    fsm = Fsm([], nested(Gather))
    fsm.start(Cover)
    fsm.push_state(Parent)
    fsm.update_interval = 1
    fsm.update(0.5)
    fsm.set_data("path", [1])
    fsm.post("apple")
    played, kept = (fsm, clone(fsm)) if plays == "original" else (clone(fsm), fsm)
    before = snapshot(kept)
    played.update(1)
    assert played.get_state(Gather).bag == ["apple"]
    played.get_data("path").append(2)
    played.add_transition(Parent, Cover, after=0)
    played.pop_state()
    played.destroy()
    assert snapshot(kept) == before
    kept.update(1)
    assert kept.get_state(Gather).bag == ["apple"]


@pytest.mark.parametrize("blueprint", [Blueprint(Listen), nested(Listen)], ids=["root", "child"])
@pytest.mark.parametrize("is_managed", [False, True])
def test_a_copys_script_gets_all_that_was_posted_to_the_original(
    clone, manager, blueprint, is_managed
):
    fsm = manager.spawn([], blueprint)
    for _ in range(10):
        manager.update(1)
    fsm.post("a")
    fsm.post("b")
    twin = clone(clone(fsm))
    if is_managed:
        manager.adopt(twin)
    else:
        twin.update(1)
    manager.update(1)
    assert (fsm.owner, twin.owner) == (["a", "b"], ["a", "b"])


def test_an_unset_field_stays_unset(clone):
    fsm = Fsm([], UnsetAttrs([1]), UnsetDataclass())
    states = clone(fsm).get_all_states()
    assert [hasattr(each, "target") for each in states] == [False, False]
    assert states[0].kept == [1]
    assert states[0].kept is not fsm.get_state(UnsetAttrs).kept


def test_the_function_that_cancels_an_observer_does_not_bring_that_observer_into_a_copy():
    class Hud(list):
        def __deepcopy__(self, memo):
            raise TypeError("it holds a font")

    fsm = Fsm(owner := [], Parent())
    owner.append(fsm.observe(Hud().append))
    assert copy.deepcopy(fsm).owner == owner


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_pickled_cancel_function_loads_as_one_that_does_nothing(protocol):
    fsm, heard = Fsm(owner := [], Parent()), []
    owner.append(fsm.observe(lambda change: heard.append(change.fsm)))
    data = pickle.dumps(owner, protocol)
    assert b"gameframework" not in data  # so either build loads it, and later releases do
    (cancel,) = pickle.loads(pickle.dumps(pickle.loads(data)))
    assert cancel() is None
    fsm.start()
    assert heard == [fsm]
