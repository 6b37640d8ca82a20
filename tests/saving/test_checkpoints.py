"""`checkpoint` and `rewind` on machines, managers and games."""

import copy
import gc
import os
import pickle
import sys
import tracemalloc
import weakref
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import pytest

from gameframework import (
    Blueprint,
    Fsm,
    FsmDestroyedError,
    FsmManager,
    FsmState,
    GameFramework,
    GameFrameworkModule,
    ProcedureManager,
    Timer,
)
from gameframework._reloads import count_reload
from gameframework.saving import Checkpoint, SnapshotError, checkpoint, rewind, snapshot
from tests.support import HOOKS, Boom, Hero, Trace, fail, refused


def test_a_lone_machine_goes_back_and_ahead_with_no_hook_and_no_word_to_observers():
    trace = Trace()
    A, B = trace.states("A B")
    fsm = trace.started(A, B)
    fsm.observe(lambda change: trace.add(change.target.__name__))
    fsm.update(0.25)
    early = checkpoint(fsm)
    fsm.change_state(B)
    fsm.update(0.5)
    late = checkpoint(fsm)
    trace.take()
    for point, expected in [(early, ("A", 0.25)), (late, ("B", 0.5))] * 2:
        rewind(point)
        assert (fsm.current_state_name, fsm.current_state_time) == expected
    assert trace.take() == []
    fsm.change_state(A)
    assert trace.take() == ["B.leave(False)", "A", "A.enter"]


def test_destroyed_machines_return_as_the_same_objects_and_newer_ones_go_without_hooks():
    trace, manager = Trace(), FsmManager()
    A, B, C = trace.states("A B C")
    blueprint = Blueprint(A)
    blueprint.nest(A, Blueprint(B, C))
    old, other = (manager.spawn(Hero(), blueprint) for _ in range(2))
    owner, child, state = old.owner, old.children[0], old.current_state
    point = checkpoint(manager)
    old.destroy()
    new = manager.spawn(Hero(), blueprint)
    new_child = new.children[0]
    manager.observe(trace.add)
    trace.take()
    rewind(point)
    assert trace.take() == []
    assert list(manager) == [old, other]
    assert (old.owner, old.children, old.current_state) == (owner, (child,), state)
    assert (child.owner, type(old), old.manager) == (owner, Fsm, manager)
    for each in new, new_child:
        assert (each.is_destroyed, each.current_state, each.is_running) == (True, None, False)
        with pytest.raises(FsmDestroyedError):
            _ = each.owner
    assert manager.spawn(Hero(), blueprint).name == new.name


def test_an_edited_machine_has_its_edits_again_after_it_was_destroyed():
    trace = Trace()
    A, B, C = trace.states("A B C", "on_enter")
    fsm = trace.started(A, B)
    fsm.add_transition(A, B, after=1.0)
    point = checkpoint(fsm)
    fsm.add_state(C())
    fsm.add_transition(A, C, after=0.5)
    fsm.destroy()
    rewind(point)
    fsm.update(1.0)
    assert (trace.take(), fsm.has_state(C)) == (["B.enter"], False)


def test_a_removed_child_machine_comes_and_goes():
    A, B, C = Trace().states("A B C")
    blueprint = Blueprint(A, B)
    blueprint.nest(B, Blueprint(C))
    (fsm := Fsm(Hero(), blueprint)).start(B)
    (child,) = fsm.children
    before = checkpoint(fsm)
    fsm.change_state(A)
    fsm.remove_state(B)
    after = checkpoint(fsm)
    rewind(before)
    assert (fsm.children, child.is_destroyed, child.current_state_name) == ((child,), False, "C")
    rewind(after)
    assert (fsm.has_state(B), child.is_destroyed, child.current_state) == (False, True, None)
    assert child.parent is None
    with pytest.raises(FsmDestroyedError):
        _ = child.owner


def test_a_deferred_transition_runs_its_action_again_with_its_event_as_it_was():
    trace = Trace()
    A, B = trace.state("A", "can_leave"), trace.state("B", "on_enter")
    blueprint = Blueprint(A, B)
    blueprint.add_transition(A, B, on=list, defer=True, action=lambda fsm, it: trace.add(it.pop()))
    fsm = trace.run(blueprint)
    trace.once("A.can_leave", lambda fsm: False)
    trace.always("A.can_leave", lambda fsm: fsm.current_state_time > 0)
    fsm.send(["hit"])
    point = checkpoint(fsm)
    trace.take()
    for _ in range(2):
        fsm.update(0.5)
        assert trace.take() == ["A.can_leave", "hit", "B.enter"]
        rewind(point)


def test_a_sleeping_machine_wakes_on_the_same_frame_each_time():
    trace, manager, fuse = Trace(), FsmManager(), Timer("fuse", 1.0)
    fsm = manager.spawn(Hero(), trace.state("A", "on_event")())
    fsm.timers.start(fuse)

    def play(frames):
        for _ in range(frames):
            manager.update(1 / 60)
        return trace.take()

    play(30)
    point = checkpoint(manager)
    for _ in range(2):
        assert (fsm.current_state_time, play(29), play(1)) == (0.5, [], ["A.event(Timer('fuse'))"])
        rewind(point)


def test_a_managers_set_of_reasons_to_pause_is_rewound_in_place(manager):
    manager.paused = reasons = {"menu"}
    point = checkpoint(manager)
    reasons.clear()
    rewind(point)
    assert manager.paused is reasons
    assert reasons == {"menu"}


@pytest.mark.parametrize("setting", ["paused", "ignores_time_scale", "stagger_updates"])
def test_a_setting_that_a_subclass_computes_follows_the_subclasss_own_data(setting):
    class World(FsmManager):
        menus = 0

        def on_checkpoint(self):
            return self.menus

        def on_rewind(self, data):
            self.menus = data

    setattr(World, setting, property(lambda self: self.menus > 0))
    world = World()
    fsm = world.spawn(Hero(), Trace().state("A")())
    point = checkpoint(world)
    world.update(1.0)
    world.menus = 1
    rewind(point)
    assert (getattr(world, setting), fsm.current_state_time) == (False, 0.0)


def test_a_game_has_its_settings_procedures_and_modules_again():
    class Menus(FsmManager): ...

    trace, game = Trace(), GameFramework()
    Title, Play = trace.states("Title Play", "on_enter on_update")
    world, procedures = game.get_module(FsmManager), game.get_module(ProcedureManager)
    bare = checkpoint(game)
    procedures.initialize(Title(), Play())
    procedures.start_procedure()
    early = checkpoint(game)
    procedures.fsm.change_state(Play)
    menus = game.get_module(Menus)
    menu = menus.spawn(Hero(), Title())
    game.time_scale, game.max_delta, world.paused, menus.ignores_time_scale = 0, 0.1, True, True
    late = checkpoint(game)
    game.shutdown()
    trace.take()

    rewind(early)
    game.update(1.0)
    assert trace.take() == ["Title.update(1, 1)"]
    assert (menu.is_destroyed, game.is_shut_down, world.is_shut_down) == (True, False, False)
    assert game.add_module(Menus()) is not menus
    rewind(late)
    game.update(1.0)
    assert trace.take() == ["Title.update(0.1, 1)"]
    assert (game.get_module(Menus), menus.framework, list(menus)) == (menus, game, [menu])
    assert isinstance(procedures.current_procedure, Play)
    rewind(bare)
    assert (procedures.current_procedure, len(world), len(menus)) == (None, 0, 0)
    procedures.initialize(Title())


class Unit:
    def __init__(self, log, name):
        self.log, self.name, self.hp = log, name, 10

    def on_checkpoint(self):
        self.log(f"ask {self.name}")
        return self.hp

    def on_rewind(self, data):
        self.log(f"tell {self.name} {data}")
        self.hp = data


def test_owners_modules_states_and_reached_entities_are_each_asked_once():
    class Score(Unit, GameFrameworkModule): ...

    class Stance(Unit, FsmState): ...

    trace, game = Trace(), GameFramework()
    owner, chest, stance = (
        Unit(trace.add, "owner"),
        Unit(trace.add, "chest"),
        Stance(trace.add, "state"),
    )
    game.add_module(Score(trace.add, "module"))
    machines = [game.get_module(FsmManager).spawn(owner, stance) for _ in range(2)]
    for fsm in machines:
        fsm.blackboard["seen"] = [owner, {"loot": chest}]
    point = checkpoint(game)
    assert trace.take() == ["ask module", "ask owner", "ask state", "ask chest"]
    owner.hp, stance.name = 0, "renamed"  # its hooks replace a state's attributes
    rewind(point)
    assert trace.take() == ["tell module 10", "tell owner 10", "tell renamed 10", "tell chest 10"]


def test_on_rewind_runs_when_all_machines_are_back_and_an_error_in_one_stops_no_other():
    class Owner:
        def on_checkpoint(self):
            return None

        def on_rewind(self, data):
            trace.add([fsm.current_state_name for fsm in manager])
            raise Boom

    trace, manager = Trace(), FsmManager()
    A, B = trace.states("A B", "")
    machines = [manager.spawn(Owner(), A(), B()) for _ in range(2)]
    point = checkpoint(manager)
    machines[1].change_state(B)
    with pytest.raises(ExceptionGroup) as caught:
        rewind(point)
    assert trace.take() == [["A", "A"]] * 2
    assert caught.value.exceptions[0].__notes__ == ["Raised in Owner.on_rewind."]


def test_an_owner_is_only_referred_to_even_if_it_is_a_dataclass():
    @dataclass
    class Owner:
        hp: int

    fsm = Fsm(owner := Owner(10), FsmState())
    fsm.blackboard["me"] = owner
    point = checkpoint(fsm)
    owner.hp = 1
    rewind(point)
    assert fsm.blackboard["me"] is owner
    assert owner.hp == 1


def test_an_owner_brings_along_a_lone_machine_of_its_own():
    class Owner:
        def on_checkpoint(self):
            return checkpoint(self.animator)

        def on_rewind(self, data):
            rewind(data)

    A, B = Trace().states("A B", "")
    owner, manager = Owner(), FsmManager()
    owner.animator = Fsm(owner, A(), B())
    manager.spawn(owner, A())
    point = checkpoint(manager)
    owner.animator.start()
    rewind(point)
    assert not owner.animator.is_running


@pytest.mark.parametrize(
    ("hooks", "words"),
    [
        ({"on_checkpoint": lambda self: 1}, "has on_checkpoint, but no on_rewind"),
        ({"on_rewind": lambda self: 1}, "def on_rewind(self, data)"),
        ({"on_checkpoint": lambda self, flag: 1, "on_rewind": print}, "def on_checkpoint(self)"),
        ({"on_checkpoint": lambda self: self, "on_rewind": print}, "returned self"),
        ({"on_checkpoint": lambda self: [copy.copy(self)], "on_rewind": print}, "10,000 deep"),
        ({"on_rewind": lambda self, data: (yield)}, "Owner.on_rewind"),
    ],
)
def test_hooks_that_cannot_work_are_refused_by_checkpoint(hooks, words):
    with refused(words):
        checkpoint(Fsm(type("Owner", (), hooks)(), FsmState()))


class Link:
    def __init__(self, following):
        self.following, self.x = following, 0

    def on_checkpoint(self):
        return self.x, self.following

    def on_rewind(self, data):
        self.x, self.following = data


def test_a_chain_of_entities_is_rewound_up_to_the_limit_and_beyond_it_through_a_list():
    links = [Link(None)]
    for _ in range(10_000):
        links.append(Link(links[-1]))
    with refused("return all its links in one list"):
        checkpoint(Fsm(links[-1], FsmState()))
    for head in links[-2], Link(links):
        point = checkpoint(Fsm(head, FsmState()))
        links[0].x = 5
        rewind(point)
        assert links[0].x == 0


def waiting_script(trace, name="Wait"):
    async def body(fsm):
        await fsm.wait(1.0)

    return trace.scripted(name, body, "on_leave", restartable=True)


def test_a_script_under_way_is_refused_even_if_covered_and_one_that_has_ended_is_not():
    trace = Trace()
    Wait, A = waiting_script(trace), trace.state("A", "")
    fsm = trace.started(Wait, A)
    fsm.push_state(A)
    with refused("Wait.on_run", "cues", error=SnapshotError):
        checkpoint(fsm)
    fsm.pop_state()
    fsm.update(1.0)
    point = checkpoint(fsm)
    fsm.change_state(A)
    trace.take()
    rewind(point)
    fsm.update(1.0)
    assert (fsm.current_state_name, trace.take()) == ("Wait", [])


def test_scripts_begun_since_are_closed_first_from_the_inside_out():
    trace, manager, future = Trace(), FsmManager(), Future()
    Outer, Inner = waiting_script(trace, "Outer"), waiting_script(trace, "Inner")
    Load, A = trace.scripted("Load", lambda fsm: fsm.wait_future(future), ""), trace.state("A", "")
    blueprint = Blueprint(A, Outer)
    blueprint.nest(Outer, Blueprint(Inner))
    fsm = manager.spawn(Hero(), blueprint)
    point = checkpoint(manager)
    fsm.change_state(Outer)
    manager.spawn(Hero(), Load())
    trace.take()
    rewind(point)
    assert trace.take() == ["Inner.finally", "Outer.finally", "Load.finally"]
    assert (future.cancelled(), list(manager), fsm.current_state_name) == (True, [fsm], "A")


def test_what_a_closing_script_does_is_rewound_too_and_its_error_comes_afterwards():
    async def body(fsm):
        try:
            await fsm.wait(1.0)
        finally:
            manager.spawn(Hero(), waiting_script(trace)())
            raise Boom

    trace, manager = Trace(), FsmManager()
    point = checkpoint(manager)
    manager.spawn(Hero(), trace.scripted("Bomb", body, "")())
    trace.take()
    with pytest.raises(Boom):
        rewind(point)
    assert (trace.take(), len(manager)) == (["Wait.run", "Bomb.finally", "Wait.finally"], 0)


@pytest.mark.parametrize("hook", [*HOOKS.split(), "on_event"])
@pytest.mark.parametrize("is_managed", [True, False])
def test_both_calls_are_refused_from_any_hook(hook, is_managed):
    def try_both(fsm):
        with refused("is destroyed" if fsm.is_destroyed and not is_managed else "between frames"):
            checkpoint(manager if is_managed else fsm)
        if points:
            with refused("between frames", error=SnapshotError):
                rewind(points[0])
        tried.append(hook)

    trace, manager, tried = Trace(), FsmManager(), []
    points = [checkpoint(manager)] if is_managed else []
    trace.once(f"A.{hook[3:]}", try_both)
    fsm = (manager.create_fsm if is_managed else Fsm)(Hero(), trace.state("A", hook)())
    points = points or [checkpoint(fsm)]
    fsm.start()
    fsm.send("event")
    (manager if is_managed else fsm).update(0.5)
    if hook == "on_destroy":
        fsm.destroy()
    else:
        fsm.stop()
    assert tried == [hook]


def test_a_module_may_rewind_a_manager_but_not_the_game_that_is_updating_it():
    class Undo(GameFrameworkModule):
        def update(self, dt, real_dt):
            with refused("GameFramework is in a frame", error=SnapshotError):
                rewind(whole)
            rewind(part)

    game = GameFramework()
    game.get_module(Undo)
    fsm = game.get_module(FsmManager).spawn(Hero(), FsmState())
    whole, part = checkpoint(game), checkpoint(fsm.manager)
    game.update(1.0)
    assert fsm.current_state_time == 0


def test_wrong_arguments_are_refused_with_the_fix():
    A, B = Trace().states("A B", "")
    blueprint = Blueprint(A)
    blueprint.nest(A, Blueprint(B))
    managed, lone = FsmManager().spawn(Hero(), blueprint), Fsm(Hero(), blueprint)
    lone.start()
    for subject, words in [
        (managed, "Pass the manager"),
        (managed.children[0], "Pass the manager"),
        (lone.children[0], "fsm.root"),
        (lone.blackboard, "Pass a GameFramework"),
    ]:
        with refused(words, error=SnapshotError):
            checkpoint(subject)
    with refused("Pass what checkpoint returned"):
        rewind(lone)
    with refused("Call checkpoint(game)"):
        Checkpoint()
    for call in copy.deepcopy, pickle.dumps:
        with refused("Use snapshot"):
            call(checkpoint(lone))
    lone.destroy()
    with pytest.raises(FsmDestroyedError):
        checkpoint(lone)


def test_a_checkpoint_from_before_a_reload_is_refused():
    fsm = Fsm(Hero(), FsmState())
    point = checkpoint(fsm)
    fsm.start()
    count_reload()
    with refused("before a reload", error=SnapshotError):
        rewind(point)
    assert fsm.is_running


def test_a_lone_machine_is_not_rewound_out_of_a_manager_but_lives_alone_again_once_destroyed():
    trace, manager = Trace(), FsmManager()
    others = [manager.spawn(Hero(), FsmState()) for _ in range(9)]
    fsm = trace.started(trace.state("A", "on_update"))
    point = checkpoint(fsm)
    manager.adopt(fsm)
    with refused("has since joined a manager", error=SnapshotError):
        rewind(point)
    fsm.destroy()
    rewind(point)
    manager.update(1.0)
    fsm.update(0.5)
    assert (trace.take(), list(manager)) == (["A.update(0.5, 0.5)"], others)


@pytest.mark.usefixtures("no_collector")
def test_dropping_a_checkpoint_frees_destroyed_machines_and_rewinding_frees_newer_ones():
    def spawn():
        fsm = manager.spawn(owner := Hero(), blueprint)
        fsm.add_transition(A, A, when=lambda fsm: owner is None)
        fsm.observe(lambda change: owner)
        fsm.blackboard["me"] = [owner]
        manager.update(1.0)
        return fsm, weakref.ref(owner)

    A, B = Trace().states("A B", "")
    blueprint, manager = Blueprint(A), FsmManager()
    blueprint.nest(A, Blueprint(B))
    fsm, old = spawn()
    point = checkpoint(manager)
    _, new = spawn()
    rewind(point)
    assert new() is None
    fsm.destroy()
    later = checkpoint(manager)
    assert old() is not None
    del point
    assert old() is None
    rewind(later)


@pytest.mark.usefixtures("no_collector")
def test_an_edit_that_was_rewound_does_not_keep_the_owner_alive():
    fsm = Fsm(Hero(), FsmState())
    point, owner = checkpoint(fsm), weakref.ref(fsm.owner)
    fsm.add_transition(FsmState, FsmState, when=lambda fsm, me=fsm.owner: False)
    rewind(point)
    fsm.destroy()
    del point
    assert owner() is None


def test_a_ring_of_checkpoints_of_an_edited_machine_has_flat_memory():
    class A(FsmState):
        def on_enter(self, fsm):
            fsm.blackboard["path"] = [0.5] * 10

    class B(FsmState): ...

    blueprint, manager, ring, sizes = Blueprint(A, B), FsmManager(), deque(maxlen=20), []
    blueprint.add_transition(A, B, after=0.05)
    edited = manager.spawn(Hero(), blueprint)
    tracemalloc.start()
    try:
        for frame in range(1, 601):
            manager.spawn(Hero(), blueprint)
            if len(manager) > 5:
                list(manager)[1].destroy()
            edited.default_state = A
            manager.update(1 / 60)
            ring.append(checkpoint(manager))
            if frame % 7 == 0:
                rewind(ring[-3])
            if frame % 210 == 105:
                gc.collect()  # for the charts that the edits replaced
                sizes.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert sizes[-1] < 1.1 * sizes[0]


@pytest.mark.usefixtures("no_collector")
def test_a_ring_of_600_checkpoints_has_flat_memory_without_the_collector():
    """For a long run: `RING_FRAMES=20000`."""

    class Rest(FsmState):
        def on_enter(self, fsm):
            fsm.blackboard["path"] = self.path = [0.5, [fsm.owner]]
            fsm.call_on_leave(partial(id, fsm.owner))

    Fight, Aim, Fire = (type(name, (FsmState,), {}) for name in ("Fight", "Aim", "Fire"))
    blueprint = Blueprint(Rest, Fight, fade_time=0.05)
    blueprint.nest(Fight, Blueprint(Aim, Fire), history=True)
    blueprint.add_transition(Rest, Fight, after=0.1, cooldown=Timer("rage", 0.2))
    blueprint.add_transition(Fight, Rest, after=3600.0)
    manager, ring, owners, sizes = FsmManager(), deque(maxlen=600), weakref.WeakSet(), []
    frames = int(os.environ.get("RING_FRAMES", "3600"))
    for frame in range(1, frames + 1):
        if frame % 5 == 0:
            fsm = manager.spawn(Hero(), blueprint)
            fsm.owner.fsm = fsm  # the cycle that most games make
            owners.add(fsm.owner)
            if len(manager) > 4:
                next(iter(manager)).destroy()
        manager.update(1 / 60)
        ring.append(checkpoint(manager))
        if frame % 10 == 2:
            rewind(ring[-min(4, len(ring))])
        if frame % 600 == 0 and frame > 600:
            sizes.append(sys.getallocatedblocks())
    # A leak grows in every stretch. A counter that outgrows the cached small ints does so once.
    assert min(after - before for before, after in pairwise(sizes)) < 50
    assert len(owners) > 100
    ring.clear()
    assert set(owners) == {fsm.owner for fsm in manager}


class Copied:
    def __init__(self, make_copy):
        self.make_copy, self.hp, self.bag, self.asked, self.target = make_copy, 3, [], [], None

    def on_checkpoint(self):
        assert len(self.asked) < 5, "it asks each copy in its turn"
        self.asked = [*self.asked, 1]
        return self.make_copy(self)

    def on_rewind(self, data):
        self.hp, self.bag = data.hp, list(data.bag)


@pytest.mark.parametrize("make_copy", [copy.copy, copy.deepcopy])
def test_an_owner_may_return_a_copy_of_itself(make_copy):
    owner, other = Copied(make_copy), Copied(make_copy)
    owner.target, other.target = other, owner
    point = checkpoint(Fsm(owner, FsmState()))
    owner.hp = other.hp = 0
    owner.bag.append("key")
    rewind(point)
    assert (owner.hp, other.hp, owner.bag, owner.asked, other.asked) == (3, 3, [], [1], [1])


@pytest.mark.parametrize("make_copy", [copy.copy, copy.deepcopy])
def test_a_copy_that_on_rewind_keeps_serves_for_every_rewind(make_copy):
    class Keeping(Copied):
        def on_rewind(self, data):
            self.__dict__ = data.__dict__

    owner = Keeping(make_copy)
    point = checkpoint(Fsm(owner, FsmState()))
    for _ in range(3):
        owner.hp -= 1
        owner.bag.append("key")
        rewind(point)
        assert (owner.hp, owner.bag) == (3, [])


def test_what_a_copy_holds_is_reached_too():
    def with_new_lists(self):
        twin = copy.copy(self)
        twin.bag = list(self.bag)
        return twin

    owner, sword, gem = (Copied(with_new_lists) for _ in range(3))
    owner.bag, sword.bag = [sword], [gem]
    point = checkpoint(Fsm(owner, FsmState()))
    sword.hp = gem.hp = 0
    rewind(point)
    assert (sword.hp, gem.hp) == (3, 3)


class Animated:
    def __init__(self, trace, name, *states):
        self.trace, self.name = trace, name
        self.animator = Fsm(self, *states or [FsmState()])
        self.animator.start()

    def on_checkpoint(self):
        self.trace.add(f"ask {self.name}")
        return checkpoint(self.animator)

    def on_rewind(self, data):
        self.trace.add(f"tell {self.name}")
        rewind(data)


@pytest.mark.parametrize("managed", [1, 3])
def test_owners_that_reach_each_other_through_their_animators_are_asked_once(trace, managed):
    manager, units = FsmManager(), [Animated(trace, name) for name in "abc"]
    for unit in units:
        unit.animator.blackboard["squad"] = units
    for unit in units[:managed]:
        manager.spawn(unit, FsmState())
    point = checkpoint(manager)
    for unit in units:
        unit.animator.update(1.0)
    rewind(point)
    assert trace.take() == [f"{call} {name}" for call in ("ask", "tell") for name in "abc"]
    assert [unit.animator.current_state_time for unit in units] == [0.0] * 3


def test_an_entity_is_rewound_even_if_an_inner_checkpoint_that_reached_it_is_not(trace):
    unit, score = Animated(trace, "a"), Copied(copy.copy)
    unit.on_rewind = bool
    fsm = Fsm(unit, FsmState())
    unit.animator.blackboard["score"] = fsm.blackboard["score"] = score
    point = checkpoint(fsm)
    score.hp = 0
    rewind(point)
    assert score.hp == 3


def test_an_animators_script_is_closed_before_anything_is_put_back(trace):
    async def swing(fsm):
        try:
            await fsm.wait(9)
        finally:
            brain.change_state(Recover)

    Idle, Recover = trace.states("Idle Recover", "")
    Swing = trace.scripted("Swing", swing, "")
    unit, manager = Animated(trace, "a", Idle(), Swing()), FsmManager()
    brain = manager.spawn(unit, Idle(), Recover())
    point = checkpoint(manager)
    unit.animator.change_state(Swing)
    rewind(point)
    assert trace.take() == ["ask a", "Swing.run", "Swing.finally", "tell a"]
    assert (brain.current_state_name, unit.animator.current_state_name) == ("Idle", "Idle")


@pytest.mark.parametrize("read", [snapshot, copy.deepcopy, repr])
def test_an_on_checkpoint_may_read_a_sleeping_machine(trace, manager, read):
    class Reader:
        def on_checkpoint(self):
            read(fsm)

        def on_rewind(self, data):
            pass

    Wait, Go = trace.state("Wait", ""), trace.state("Go", "on_enter on_update")
    blueprint = Blueprint(Wait, Go)
    blueprint.add_transition(Wait, Go, after=100)
    fsm = manager.spawn(Reader(), blueprint)
    for _ in range(98):
        manager.update(1)
    point = checkpoint(manager)
    for _ in range(2):
        frames = [(manager.update(1), trace.take())[1] for _ in range(3)]
        assert frames == [[], ["Go.enter"], ["Go.update(1, 1)"]]
        rewind(point)


def test_an_on_rewind_without_on_checkpoint_gets_none_after_its_value_is_rewound():
    @dataclass
    class Meter:
        level: int

        def on_rewind(self, data):
            trace.add(f"{self.level} {data}")

    trace, fsm = Trace(), Fsm(Hero(), FsmState())
    fsm.blackboard["meter"] = meter = Meter(1)
    point = checkpoint(fsm)
    meter.level = 2
    rewind(point)
    assert trace.take() == ["1 None"]


def test_a_value_with_on_checkpoint_keeps_what_its_on_rewind_does_not_set():
    @dataclass
    class Meter:
        level: int

        def on_checkpoint(self): ...
        def on_rewind(self, data): ...

    (fsm := Fsm(Hero(), FsmState())).blackboard["meter"] = meter = Meter(1)
    point = checkpoint(fsm)
    meter.level = 2
    rewind(point)
    assert meter.level == 2


def test_an_error_in_on_checkpoint_names_its_class():
    class Broken(Unit):
        on_checkpoint = fail()

    with pytest.raises(Boom) as caught:
        checkpoint(Fsm(Broken(print, "it"), FsmState()))
    assert caught.value.__notes__ == ["Raised in Broken.on_checkpoint."]


def test_a_module_that_was_added_since_can_join_another_game():
    game = GameFramework()
    point = checkpoint(game)
    manager = game.get_module(FsmManager)
    rewind(point)
    assert (other := GameFramework()).add_module(manager).framework is other
