"""Restoring into a machine that has been running gives what a new machine would get."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial, partialmethod
from io import StringIO

import attrs
import pytest

from gameframework import Blackboard, Blueprint, Fsm, FsmState, Timer
from gameframework.saving import restore, snapshot
from tests.support import Hero


class Plain(FsmState):
    def on_enter(self, fsm):
        self.target = "orc"


class Slotted(FsmState):
    __slots__ = ("target",)

    def on_enter(self, fsm):
        self.target = "orc"


class WithDefault(FsmState):
    hits = 0

    def on_enter(self, fsm):
        self.hits += 1


class WithInit(FsmState):
    def on_init(self, fsm):
        self.seen = []

    def on_enter(self, fsm):
        self.seen.append("orc")
        self.target = "orc"


@dataclass
class Data(FsmState):
    seen: list = field(default_factory=list)

    def on_enter(self, fsm):
        self.seen.append("orc")
        self.target = "orc"


@attrs.define
class Unset(FsmState):
    speed: int
    target: str = attrs.field(init=False)

    def on_enter(self, fsm):
        self.speed, self.target = 0, "orc"


class Idle(FsmState): ...


class Parent(FsmState): ...


class Locked(FsmState):
    def can_leave(self, fsm):
        return False


CLASSES = [Plain, Slotted, WithDefault, WithInit, Data, Unset]
INNER = Blueprint(Idle, *CLASSES[:-1], partial(Unset, 3))
GAME = Blueprint(Locked, Parent)
GAME.nest(Parent, INNER, history=True)


def visit_every_state(fsm):
    for cls in CLASSES:
        fsm.change_state(cls)


def fill_stacks(fsm):
    fsm.push_state(Plain)
    fsm.push_state(Data)


def leave_history(fsm):
    fsm.change_state(Slotted)
    fsm.change_state(Locked)


def leave_work_waiting(fsm):
    fsm.change_state(Locked)
    fsm.request_state(Parent)
    fsm.post("late")


def change_settings(fsm):
    fsm.change_state(Parent)
    for each in fsm, *fsm.children:
        each.time_scale, each.update_interval, each.fade_time = 0.5, 100, 100
    fsm.change_state(Plain)
    fsm.set_data("gold", 3)


def pause_an_inactive_child(fsm):
    fsm.change_state(Parent)
    fsm.children[0].paused = True
    fsm.change_state(Locked)


def stop_after_playing(fsm):
    visit_every_state(fsm)
    fsm.stop()


PLAYS = [
    *[visit_every_state, fill_stacks, leave_history, leave_work_waiting, change_settings],
    *[pause_an_inactive_child, stop_after_playing],
]


@pytest.mark.parametrize("before", [lambda fsm: None, *PLAYS])
@pytest.mark.parametrize("since", PLAYS)
def test_nothing_of_what_happened_since_is_left(stage, before, since):
    before(saved := stage.run(GAME))
    data = snapshot(saved)
    saved.destroy()
    since(live := stage.run(GAME))
    stage.update(*[0.1] * 10)
    fresh = Fsm(Hero(), GAME)
    for fsm in live, fresh:
        restore(fsm, data)
        assert snapshot(fsm) == data
    for _ in range(10):
        stage.update(0.1)
        fresh.update(0.1)
    assert snapshot(live) == snapshot(fresh)


def test_one_save_can_be_loaded_again_and_again(stage):
    fsm = stage.run(GAME)
    data = snapshot(fsm)
    for _ in range(2):
        visit_every_state(fsm)
        restore(fsm, data)
        assert fsm.get_state(WithDefault).hits == 0
        assert (fsm.get_state(WithInit).seen, fsm.get_state(Data).seen) == ([], [])
        assert not any(hasattr(fsm.get_state(cls), "target") for cls in CLASSES)
        assert fsm.get_state(Unset).speed == 3


class Patrol(FsmState):
    target = None

    def __init__(self):
        self.route = []

    def on_init(self, fsm):
        self.route.append(fsm.owner.target)
        for step in (self.find_home,):
            step()

    def find_home(self):
        self.home = self.route[0]

    def on_enter(self, fsm):
        self.target = "orc"


def test_what_on_init_sets_up_is_kept_but_not_what_it_only_reads():
    owner = Hero()
    owner.target = "camp"
    fsm = Fsm(owner, Patrol(), Idle())
    fsm.start()
    restore(fsm, snapshot(Fsm(Hero(), Idle())))
    assert vars(fsm.get_state(Patrol)) == {"route": ["camp"], "home": "camp"}


@dataclass
class Flee(FsmState):
    speed: float = 1.0


def test_a_state_that_the_save_lacks_keeps_the_arguments_that_it_was_made_with():
    given, added = Fsm(Hero(), Idle(), Flee(9.0)), Fsm(Hero(), Blueprint(Idle))
    added.add_state(Flee(9.0))
    declared = Fsm(Hero(), Blueprint(Idle, Flee))
    declared.get_state(Flee).speed = 9.0
    for fsm in given, added, declared:
        fsm.start()
        restore(fsm, snapshot(Fsm(Hero(), Idle())))
    assert [fsm.get_state(Flee).speed for fsm in (given, added, declared)] == [9.0, 9.0, 1.0]


class Watch(FsmState):
    alerted = False

    def hear(self):
        self.alerted = True


class ListensFromOnInit(Watch):
    def on_init(self, fsm):
        fsm.owner.listener = self.hear


class ListensFromInit(Watch):
    def __init__(self, listeners):
        listeners.append(self.hear)


class SetsItOnItsOwner(Watch):
    def on_init(self, fsm):
        fsm.owner.alerted = False


class NamesIt(Watch):
    def on_init(self, fsm):
        fsm.set_data("icon", "alerted")


@pytest.mark.parametrize(
    "make", [ListensFromOnInit, lambda: ListensFromInit([]), SetsItOnItsOwner, NamesIt]
)
def test_an_attribute_with_a_default_on_the_class_goes_back_to_it(make):
    (fsm := Fsm(Hero(), state := make())).start()
    data = snapshot(fsm)
    state.hear()
    restore(fsm, data)
    assert state.alerted is False


@pytest.mark.parametrize("saved", [[], ["Roar"]])
def test_what_on_init_itself_sets_is_kept_though_the_class_has_a_default(saved):
    class Base(FsmState):
        sound = volume = echo = None

        def on_init(self, fsm):
            volume = 3
            self.sound, self.volume = "roar", volume

    class Roar(Base):
        def on_init(self, fsm):
            super().on_init(fsm)
            self.echo = (lambda: self.sound)()

    (fsm := Fsm(Hero(), Idle(), roar := Roar())).start()
    restore(fsm, save_from_before(*saved))
    assert vars(roar) == {"sound": "roar", "volume": 3, "echo": "roar"}


@pytest.mark.parametrize("saved_hits", [0, 3])
def test_a_machine_that_never_ran_loses_only_what_hides_a_class_attribute(saved_hits):
    old, new = (Fsm(Hero(), Idle(), WithDefault()) for _ in range(2))
    old.start()
    if saved_hits:
        old.get_state(WithDefault).hits = saved_hits
    state = new.get_state(WithDefault)
    state.hits, state.sprite = 9, "orc.png"
    restore(new, snapshot(old))
    assert (state.hits, state.sprite) == (saved_hits, "orc.png")


class Runs(FsmState):
    speed = 1


class InitCallsAMethod(Runs):
    def __init__(self, speed):
        self.configure(speed)

    def configure(self, speed):
        self.speed = speed


class InitSetsAProperty(FsmState):
    def __init__(self, speed):
        self.speed = speed

    @property
    def speed(self):
        return self._speed

    @speed.setter
    def speed(self, speed):
        self._speed = speed


class PropertyWithADefault(InitSetsAProperty):
    _speed = 1


class OnInitCallsAMethod(Runs):
    def on_init(self, fsm):
        self.hurry()

    def hurry(self):
        self.speed = 4


class OnInitMultiplies(Runs):
    def on_init(self, fsm):
        self.speed *= 4


class OnInitUsesSetattr(Runs):
    def on_init(self, fsm):
        object.__setattr__(self, "speed", 4)


class Stat:
    def __init__(self, stored_as):
        self.name = stored_as

    def __get__(self, state, cls=None):
        return self if state is None else vars(state).get(self.name, 0)

    def __set__(self, state, value):
        vars(state)[self.name] = value


class InitTakesAnything(FsmState):
    def __init__(self, speed, **options):
        for name, value in {"speed": speed, **options}.items():
            setattr(self, name, value)


class OnInitSetsADescriptor(FsmState):
    speed = Stat("_speed")

    def on_init(self, fsm):
        self.speed = 4


class OnInitFillsTheDict(FsmState):
    def on_init(self, fsm):
        self.__dict__.update(speed=4)


def equip(state, fsm):
    state.speed = 4


class OnInitPassesItselfOn(FsmState):
    def on_init(self, fsm):
        equip(self, fsm)


class OnInitHasAnInnerFunction(FsmState):
    def on_init(self, fsm):
        def hurry():
            self.speed = 4

        hurry()


class OnInitIsDecorated(FsmState):
    on_init = (lambda hook: lambda *args: hook(*args))(equip)


class OnInitHasBranches(Runs):
    def on_init(self, fsm):
        for each in fsm.children:
            each.paused = bool(fsm.owner) or None
        self.speed = 4 if fsm.owner else 2
        fsm.set_data("ready", True)


class OnInitEndsInAChoice(Runs):
    def on_init(self, fsm):
        self.speed = 4 if fsm.owner else 2


class OnInitSetsItInEachBranch(Runs):
    def on_init(self, fsm):
        if any(each.paused for each in fsm.children):
            self.speed = 2
            return
        self.speed = 4


class OnInitHasItFilledIn(FsmState):
    def __init__(self):
        self.speed = None

    def on_init(self, fsm):
        equip(self, fsm)


class OnInitHasAComprehension(FsmState):
    def on_init(self, fsm):
        [equip(self, each) for each in [fsm]]


class OnInitCallsAPartialMethod(FsmState):
    hurry = partialmethod(equip, None)

    def on_init(self, fsm):
        self.hurry()


@dataclass
class PostInitMaySetIt(FsmState):
    level: int
    speed: int = field(default=0, init=False)

    def __post_init__(self):
        if self.level:
            self.speed = self.level


def made_once():
    pool = [4]

    class TakesFromAPool(FsmState):
        def __init__(self):
            self.speed = pool.pop()

    return TakesFromAPool()


@pytest.mark.parametrize("is_in_save", [True, False])
@pytest.mark.parametrize("has_run", [True, False])
@pytest.mark.parametrize(
    "make",
    [partial(cls, 4) for cls in (InitCallsAMethod, InitSetsAProperty, PropertyWithADefault)]
    + [partial(InitTakesAnything, 4), OnInitCallsAMethod, OnInitMultiplies, OnInitUsesSetattr]
    + [OnInitSetsADescriptor, OnInitFillsTheDict, OnInitPassesItselfOn, OnInitIsDecorated]
    + [OnInitHasAnInnerFunction, OnInitHasBranches, OnInitEndsInAChoice, OnInitSetsItInEachBranch]
    + [OnInitHasItFilledIn, OnInitHasAComprehension, OnInitCallsAPartialMethod, made_once]
    + [partial(PostInitMaySetIt, 4)],
)
def test_set_up_is_kept_however_it_is_written(make, has_run, is_in_save):
    fsm = Fsm(Hero(), Idle(), state := make())
    if has_run:
        fsm.start()
    restore(fsm, save_from_before(type(state).__name__) if is_in_save else save_from_before())
    assert state.speed == 4


class Fights(FsmState):
    rage = 0

    def hurt(self):
        self.rage = 9


class SetsItInABranch(Fights):
    def on_init(self, fsm):
        if fsm.has_data("hard"):
            self.rage = 9


class CallsInABranch(Fights):
    def on_init(self, fsm):
        self.check(fsm)

    def check(self, fsm):
        if fsm.has_data("hard"):
            self.hurt()


class ReturnsEarly(Fights):
    def __init__(self, is_calm):
        if is_calm:
            return
        self.hurt()


class OverridesSetUp(OnInitCallsAMethod, Fights):
    hurry = Fights.hurt


class NeverCallsItsBase(OverridesSetUp):
    def hurry(self): ...


class HasAGetter(Fights):
    def on_init(self, fsm):
        self.mood = "calm"

    mood = property(Fights.hurt, lambda self, mood: None)


class TriesToSetIt(Fights):
    def on_init(self, fsm):
        with suppress(AttributeError):
            self.rage = fsm.owner.rage


class ReturnsAfterAnError(Fights):
    def on_init(self, fsm):
        try:
            rage = fsm.owner.rage
        except AttributeError:
            return
        self.rage = rage


class HasADescriptor(Fights):
    rage = Stat("rage")


@dataclass
class HasAFieldThatInitSkips(Fights):
    damage: int
    rage: int = field(default=0, init=False)


@pytest.mark.parametrize(
    "make",
    [partial(cls, 1) for cls in (ReturnsEarly, HasAFieldThatInitSkips)]
    + [SetsItInABranch, CallsInABranch, NeverCallsItsBase, HasAGetter, HasADescriptor]
    + [TriesToSetIt, ReturnsAfterAnError],
)
def test_what_set_up_could_have_set_but_did_not_goes_back_to_the_default(make):
    (fsm := Fsm(Hero(), state := make())).start()
    data = snapshot(fsm)
    state.hurt()
    restore(fsm, data)
    assert (state.rage, snapshot(fsm)) == (0, data)


def test_a_machine_that_never_ran_keeps_a_field_that_the_game_has_set():
    (fsm := Fsm(Hero(), Blueprint(Idle, Flee))).get_state(Flee).speed = 4.0
    restore(fsm, snapshot(Fsm(Hero(), Idle())))
    assert fsm.get_state(Flee).speed == 4.0


def save_from_before(*names):
    """From an older version of the game, whose states of these names had no attributes."""
    (fsm := Fsm(Hero(), Idle(), *[type(name, (FsmState,), {})() for name in names])).start()
    return snapshot(fsm)


def running(cls):
    (fsm := Fsm(Hero(), Blueprint(Idle, cls))).start()
    return fsm, fsm.get_state(cls)


class NamesWithAnFString(FsmState):
    def on_init(self, fsm):
        for name in "hit", "miss":
            setattr(self, f"sound_{name}", name)


class NamesWithASum(FsmState):
    def on_init(self, fsm):
        for name in "hit", "miss":
            self.__setattr__("sound_" + name, name)


@pytest.mark.parametrize("cls", [NamesWithAnFString, NamesWithASum])
def test_an_older_save_keeps_set_up_whose_names_are_computed(cls):
    fsm, state = running(cls)
    restore(fsm, save_from_before(cls.__name__))
    assert vars(state) == {"sound_hit": "hit", "sound_miss": "miss"}


class Menu(FsmState):
    def __init__(self):
        self.choice = None
        self.actions = {"play": self.play}

    def play(self):
        self.choice = "play"


def test_a_method_that_the_constructor_stored_stays_bound_to_its_own_state():
    fsm, menu = running(Menu)
    actions = menu.actions
    menu.target = "orc"
    restore(fsm, save_from_before("Menu"))
    menu.actions["play"]()
    assert vars(menu) == {"choice": "play", "actions": actions}


def test_a_constructor_that_cannot_give_a_missing_attribute_is_not_run_again():
    made = []

    class Chase(Plain):
        def __init__(self):
            self.speed = 2
            made.append(self.speed)

    fsm, chase = running(Chase)
    data = snapshot(fsm)
    fsm.change_state(Chase)
    restore(fsm, data)
    assert (vars(chase), made) == ({"speed": 2}, [2])


class Talk(FsmState):
    lines = None
    said = 0

    def on_init(self, fsm):
        with StringIO("Hello") as file:
            self.lines = file.readlines()

    def on_enter(self, fsm):
        self.said += 1


def test_a_state_that_is_newer_than_the_save_keeps_what_on_init_might_have_set():
    fsm, talk = running(Talk)
    fsm.change_state(Talk)
    restore(fsm, save_from_before())
    assert vars(talk) == {"lines": ["Hello"]}


def test_a_renamed_state_does_not_count_as_newer_than_the_save():
    fsm, state = running(SetsItInABranch)
    state.hurt()
    restore(fsm, save_from_before("Old"), renamed={"Old": "SetsItInABranch"})
    assert vars(state) == {}


@pytest.mark.parametrize("members", [{}, {"__slots__": ()}])
@pytest.mark.parametrize("has_run", [False, True])
def test_a_constant_may_hide_a_slot_of_the_base_class(members, has_run):
    cls = type("Hunt", (Slotted,), {"target": "deer", **members})
    fsm = running(cls)[0] if has_run else Fsm(Hero(), Blueprint(Idle, cls))
    for data in save_from_before("Hunt"), snapshot(running(cls)[0]):
        restore(fsm, data)
        assert (fsm.current_state_name, fsm.get_state(cls).target) == ("Idle", "deer")


def test_a_copy_of_a_stopped_machine_counts_as_having_run():
    fsm, _ = running(Plain)
    data = snapshot(fsm)
    fsm.change_state(Plain)
    fsm.stop()
    restore(copied := deepcopy(fsm), data)
    assert vars(copied.get_state(Plain)) == {}


def test_machines_that_are_stopped_first_leave_a_loaded_shared_blackboard_alone():
    class Attack(FsmState):
        def on_enter(self, fsm):
            shared["attackers"] += 1

        def on_leave(self, fsm, is_shutdown):
            shared["attackers"] -= 1

    shared, machines = Blackboard(), [Fsm(Hero(), Attack()) for _ in range(2)]
    shared["attackers"] = 0
    for fsm in machines:
        fsm.start()
    saves = [(part, snapshot(part)) for part in (shared, *machines)]
    for fsm in machines:
        fsm.stop()
    for part, data in saves:
        restore(part, data)
    assert (shared["attackers"], [fsm.is_in(Attack) for fsm in machines]) == (2, [True, True])


def test_a_timer_that_was_renamed_can_be_moved_to_its_new_name():
    old, new = Timer("stun", 1), Timer("daze", 1)
    fsm = Fsm(Hero(), Plain(), Slotted())
    fsm.add_transition(Plain, Slotted, on=new)
    fsm.start()
    fsm.timers.start(old)
    fsm.update(0.5)
    restore(fsm, snapshot(fsm))
    fsm.timers.start(new, fsm.timers.remaining(old))
    fsm.timers.cancel(old)
    seen = []
    for _ in range(2):
        fsm.update(0.25)
        seen.append(fsm.current_state_name)
    assert seen == ["Plain", "Slotted"]
