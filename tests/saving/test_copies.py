import copy
import copyreg
import pickle
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, reduce
from http import HTTPStatus
from threading import Lock
from typing import NamedTuple

import attrs
import pytest

from gameframework import (
    ANY,
    Blueprint,
    Fsm,
    FsmState,
    GameFramework,
    GameFrameworkModule,
    function_state,
    make_state,
)
from gameframework.saving import Codec, SnapshotError, restore, snapshot
from tests.support import fail, refused

from . import game
from .game import Block, Knight, Ride, Walk


@pytest.fixture(params=["deepcopy", "pickle"])
def clone(request):
    if request.param == "deepcopy":
        return copy.deepcopy
    return lambda value: pickle.loads(pickle.dumps(value))


@function_state
def doze(fsm, dt):
    fsm.owner.log.append("doze")


class Wait(game.Logged):
    async def on_run(self, fsm):
        await fsm.wait(1.0)


SLEEPER = Blueprint(make_state("Nameless", on_enter=lambda fsm: None), doze)


@pytest.mark.parametrize("part", ["machine", "owner", "state", "blackboard"])
def test_a_copy_is_whole_and_runs_no_hook_whichever_part_it_begins_from(clone, part):
    fsm = game.in_the_thick_of_it()
    state = fsm.current_state  # whose on_save keeps this out of the snapshots
    state.fsm = fsm.blackboard["fsm"] = fsm
    twin = {
        "machine": lambda: clone(fsm),
        "owner": lambda: clone(fsm.owner).fsm,
        "state": lambda: clone(state).fsm,
        "blackboard": lambda: clone(fsm.blackboard)["fsm"],
    }[part]()
    assert twin is twin.owner.fsm is twin.current_state.fsm is twin.blackboard["fsm"] is not fsm
    for each in fsm, twin:
        each.remove_data("fsm")
    assert snapshot(twin, codec=game.CODEC) == snapshot(fsm, codec=game.CODEC)
    assert twin.owner.log == fsm.owner.log == []


def test_a_copy_of_a_child_comes_with_its_tree(clone):
    (fsm := game.unstarted()).start()
    child = clone(fsm.children[0])
    assert list(child.root.children) == [child]
    assert child.owner is child.root.owner is not fsm.owner


def test_a_copy_has_no_manager_or_observer_and_is_adopted_under_a_fresh_name(clone, manager):
    fsm = manager.spawn(Knight(), Walk(), Ride())
    fsm.observe(fail())
    twin = clone(fsm)
    assert twin.manager is None
    assert manager.adopt(twin).name != fsm.name
    twin.change_state(Ride)
    assert (twin.current_state_name, fsm.current_state_name) == ("Ride", "Walk")


def test_a_copy_keeps_a_name_that_was_given(clone, manager):
    assert manager.adopt(clone(game.unstarted())) is manager.get_fsm(Knight, "knight")


def test_a_restartable_script_restarts_at_the_first_update_of_a_copy(clone):
    (fsm := game.unstarted()).start(game.Stunned)
    fsm.owner.log.clear()
    twin = clone(fsm)
    assert twin.owner.log == []
    twin.update(0.1)
    assert twin.owner.log == ["Stunned run"]


def test_any_other_script_under_way_is_refused(clone):
    (fsm := Fsm(Knight(), Wait())).start()
    with refused("restartable", error=SnapshotError):
        clone(fsm)


def test_a_blueprint_with_a_name_is_shared_lambdas_and_all(clone):
    game.unstarted()  # which freezes it
    assert clone(game.KNIGHT) is game.KNIGHT


def test_states_made_from_functions_are_copied(clone):
    (fsm := Fsm(Knight(), SLEEPER)).start(doze)
    (twin := clone(fsm)).update(1.0)
    assert (twin.owner.log, fsm.owner.log) == (["doze"], [])


def test_a_copy_keeps_edits(clone):
    (fsm := Fsm(Knight(), Walk(), Block())).start()
    fsm.add_state(Ride())
    fsm.remove_state(Block)
    fsm.add_transition(ANY, Ride, on="mount")
    twin = clone(fsm)
    assert twin.send("mount")
    assert (twin.current_state_name, twin.has_state(Block)) == ("Ride", False)


def test_a_pickle_refuses_an_added_lambda_which_a_deep_copy_keeps():
    (fsm := Fsm(Knight(), Walk(), Ride())).start()
    fsm.add_transition(Walk, Ride, when=lambda fsm: True)
    with refused("Walk -> Ride", "lambda", error=SnapshotError):
        pickle.dumps(fsm)
    (twin := copy.deepcopy(fsm)).update(1.0)
    assert twin.is_in(Ride)


def test_a_pickle_of_an_edited_machine_finds_its_parts_by_name_in_a_newer_blueprint(monkeypatch):
    def release(*states):
        blueprint = Blueprint(*states)
        for state in states:
            blueprint.add_transition(ANY, state, on=state.__name__)
        monkeypatch.setattr(game, "RIDER", blueprint, raising=False)
        return blueprint

    (fsm := Fsm(Knight(), release(Walk, Ride))).start()
    fsm.default_state = Ride
    data = pickle.dumps(fsm)
    release(Block, Ride, Walk)
    twin = pickle.loads(data)
    assert twin.send("Ride")
    assert twin.is_in(Ride)
    release(Walk)
    with refused("Ride", "no longer", error=SnapshotError):
        pickle.loads(data)


def test_a_destroyed_machine_is_copied_as_destroyed(clone):
    (fsm := game.unstarted()).destroy()
    assert repr(clone(fsm)) == repr(fsm) == "<Fsm 'Knight.knight' destroyed>"


def test_a_manager_refuses_to_be_copied(clone, manager):
    with refused("adopt", error=SnapshotError):
        clone(manager)


def test_a_shallow_copy_is_refused_and_harms_nothing():
    (fsm := game.unstarted()).start()
    for machine in fsm, *fsm.children:
        with refused("deepcopy", error=SnapshotError):
            copy.copy(machine)
    assert fsm.children[0].root is fsm


def test_a_pickle_of_a_newer_format_asks_for_an_upgrade():
    data = pickle.dumps(Fsm(1, Walk()), protocol=0)
    with refused("Upgrade", error=SnapshotError):
        pickle.loads(data.replace(b"I2\n", b"I3\n", 1))


def test_a_copy_keeps_its_edits_when_the_original_is_destroyed(clone):
    fsm = Fsm(Knight(), SLEEPER)
    fsm.add_transition(ANY, doze, on=1)
    fsm.start()
    twin = clone(fsm)
    fsm.destroy()
    assert (twin.send(1), twin.current_state_name) == (True, "doze")


@attrs.define
class Chase(FsmState):
    goal: int = 0

    @cached_property
    def path(self):
        return list(range(self.goal))


@pytest.mark.skipif(attrs.__version_info__ < (23, 2), reason="new for slots in attrs 23.2")
def test_copying_does_not_compute_a_cached_property(clone):
    fsm = Fsm(Knight(), Chase())
    states = [each.get_state(Chase) for each in (fsm, clone(fsm))]
    for state in states:
        state.goal = 2
    assert [state.path for state in states] == [[0, 1], [0, 1]]


def test_a_deep_copy_has_one_instance_of_a_state_that_cannot_be_imported():
    class Local(FsmState): ...

    owner = [Local()]
    twin = copy.deepcopy(Fsm(owner, owner[0]))
    assert twin.owner[0] is twin.get_state(Local) is not owner[0]


class Autosave(GameFrameworkModule):
    frames = 0

    def update(self, dt, real_dt):
        self.frames += 1
        if self.frames == 1:
            self.save = pickle.dumps(self.framework)


def test_a_game_that_is_pickled_in_its_frame_can_be_updated():
    world = GameFramework()
    autosave = world.get_module(Autosave)
    world.update(0.1)
    (loaded := pickle.loads(autosave.save)).update(0.1)
    assert loaded.get_module(Autosave).frames == 2


class Swing(FsmState):
    def on_enter(self, fsm):
        self.can_leave = False


def test_a_flag_that_is_named_can_leave_is_an_attribute_like_any_other():
    (fsm := Fsm(Knight(), Swing(), Walk())).start()
    restore(loaded := Fsm(Knight(), Swing(), Walk()), snapshot(fsm))
    assert loaded.current_state.can_leave is False
    loaded.request_state(Walk)
    assert loaded.is_in(Walk)


@pytest.mark.parametrize("name", ["on_run", "on_pause", "on_event", "on_fade", "change_state"])
def test_so_is_a_flag_with_the_name_of_another_hook_that_the_state_does_not_use(name):
    (fsm := Fsm(Knight(), Swing())).start()
    setattr(fsm.current_state, name, True)
    restore(loaded := Fsm(Knight(), Swing()), snapshot(fsm))
    loaded.update(1)
    assert loaded.send("hit") is False
    assert vars(loaded.current_state) == {"can_leave": False, name: True}


@pytest.mark.parametrize("name", ["on_enter", "on_update", "on_restore", "on_pause"])
def test_snapshot_warns_of_an_attribute_that_restore_will_refuse(name):
    class Rest(FsmState):
        def on_pause(self, fsm): ...

    (fsm := Fsm(Knight(), Rest())).start()
    setattr(fsm.current_state, name, True)
    with pytest.warns(UserWarning, match=rf"will not load: Rest\.{name} .* Rename"):
        data = snapshot(fsm)
    with refused(name, "not an attribute", error=SnapshotError):
        restore(fsm, data)


def test_an_attribute_cannot_hide_a_can_leave_that_the_state_has_gained():
    (fsm := Fsm(Knight(), Swing())).start()
    locked = type("Swing", (FsmState,), {"can_leave": lambda self, fsm: False})
    with refused("can_leave", "Swing", error=SnapshotError):
        restore(Fsm(Knight(), locked()), snapshot(fsm))


@attrs.define
class Draw(FsmState):
    lock: object = attrs.Factory(Lock)
    target: object = attrs.field(init=False)

    def __getstate__(self):
        return {"hp": 1}

    def __setstate__(self, fields):
        self.lock = "made again"


def test_an_attrs_states_own_getstate_is_used_though_a_field_is_empty(clone):
    assert clone(Fsm(Knight(), Draw())).get_state(Draw).lock == "made again"


def test_an_attrs_states_own_deepcopy_is_used_though_a_field_is_empty():
    @attrs.define
    class Paint(FsmState):
        lock: object = attrs.Factory(Lock)
        target: object = attrs.field(init=False)

        def __deepcopy__(self, memo):
            return Paint("made again")

    assert copy.deepcopy(Fsm(Knight(), Paint())).get_state(Paint).lock == "made again"


class Locked(FsmState):
    def can_leave(self, fsm):
        return fsm.current_state_time > 0


def deferring(event, **options):
    (fsm := Fsm(Knight(), Locked(), Walk())).start()
    fsm.add_transition(Locked, Walk, on=type(event), defer=True, **options)
    fsm.send(event)
    return fsm


class LoadError(Exception):
    def __init__(self, code, text):  # so a pickle of it does not load
        super().__init__(f"{code} {text}")


class Cell(tuple):
    def __new__(cls, x, y):  # nor does one of this
        return super().__new__(cls, (x, y))


class Sprite:
    def __init__(self):
        self.x = 0

    def __setstate__(self, fields):
        raise AssertionError("it would join the scene")


@attrs.frozen
class Hit:
    side: object


class Move(NamedTuple):
    dx: int


@dataclass(frozen=True, slots=True)
class Order:
    move: Move


@dataclass
class Spawned:
    x: int = 0
    __setstate__ = Sprite.__setstate__


class Texture:
    def __deepcopy__(self, memo):
        raise AssertionError("it cannot be copied")


class WithOwnState:
    def __getstate__(self):
        return {}


class Registered:
    pass


copyreg.pickle(Registered, lambda _: (Registered, ()))


class Unit:
    """Python cannot load a set of these that one of its members leads back to."""

    def __init__(self):
        self.id = 1
        self.allies = {self}

    def __hash__(self):
        return self.id


def path(steps):
    return reduce(lambda rest, step: [step, rest], range(steps), None)


def boss(owner, state, **transition):
    (fsm := Fsm(owner, state, Walk())).start()
    fsm.add_transition(ANY, Walk, on="walk", **transition)
    return fsm


@pytest.mark.parametrize(
    ("make_event", "event_of_copy"),
    [
        (lambda: ["plain"], ["plain"]),
        (lambda: Hit(HTTPStatus.OK), Hit(HTTPStatus.OK)),
        (lambda: Order(Move(1)), Order(Move(1))),
        (lambda: Hit(Sprite()), Hit),
        (lambda: Hit(Spawned()), Hit),
        (lambda: Hit(Texture()), Hit),
        (lambda: Hit(Registered()), Hit),
        (lambda: Hit(WithOwnState()), Hit),
        (lambda: Hit(Unit()), Hit),
        (lambda: path(300), list),
        (lambda: Cell(1, 2), Cell),
        (lambda: [Lock()], list),
        (lambda: [boss(Knight(), Wait())], list),
        (lambda: [boss(Lock(), Locked())], list),
        (lambda: [boss(Knight(), Locked(), when=lambda fsm, event: False)], list),
        (lambda: LoadError(1, "gone"), LoadError),
    ],
)
def test_a_deferred_event_that_no_action_needs_does_not_stop_a_copy(
    clone, make_event, event_of_copy
):
    twin, changes = clone(deferring(make_event())), []
    twin.observe(changes.append)
    twin.update(1.0)
    assert [(each.target, each.cause.event) for each in changes] == [(Walk, event_of_copy)]


def test_a_deferred_event_may_be_an_enum_member_that_was_renamed_since():
    old, new = Enum("Key", "JUMP"), Enum("Key", "HOP")
    data = snapshot(deferring(old.JUMP), codec=Codec().register(old))
    (fsm := deferring(new.HOP)).cancel_request()
    restore(fsm, data, codec=Codec().register(new))
    assert fsm.pending_state is Walk


@pytest.mark.parametrize("action", [None, print])
def test_a_deferred_event_that_no_longer_loads_is_needed_only_by_an_action(action):
    codec = Codec().register(Knight, dump=lambda knight: 7, load=lambda number: {}[number])
    fsm = deferring(Knight(), action=action)
    data = snapshot(fsm, codec=codec)
    fsm.cancel_request()
    if action is None:
        restore(fsm, data, codec=codec)
    else:
        with refused("KeyError(7)", error=SnapshotError):
            restore(fsm, data, codec=codec)
    assert fsm.pending_state is (None if action else Walk)
