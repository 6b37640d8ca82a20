import gc
import time
import weakref
from dataclasses import dataclass

import pytest

from gameframework import ANY, DONE, POP, Blackboard, Blueprint, Fsm, FsmManager, FsmState

from .rig import Guard, Idle, Walk


class Swing(FsmState[Guard]):
    def can_leave(self, fsm):
        return False

    async def on_run(self, fsm):
        await fsm.wait(9)


def reasons(rig, fsm):
    (level,) = rig.read(fsm)["levels"]
    return [(each["target"], each["condition"], each["reason"]) for each in level["transitions"]]


def test_it_shows_the_stack_the_request_the_fade_and_the_script(rig):
    fsm = rig.manager.spawn(Guard(), Blueprint(Idle, Walk, Swing, fade_time=1.0))
    fsm.push_state(Swing)
    fsm.request_state(Walk)
    rig.game.update(0.25)
    machine = rig.read(fsm)
    (level,) = machine["levels"]
    assert (level["stack"], level["pending"]) == (["Idle", "Swing"], "Walk")
    assert level["weights"] == [["Idle", 0.75], ["Swing", 0.25]]
    assert level["script"].startswith("awaits wait(9 s) at line ")
    assert (machine["active"], machine["covered"]) == (["state_2"], ["state_0"])


def test_it_says_why_each_transition_has_not_fired(rig):
    plan = Blueprint(Swing, Idle, Walk)
    plan.add_transition(Swing, Idle, after=2.0)
    plan.add_transition(Swing, Idle, after=lambda fsm: 0.75)
    plan.add_transition(Swing, Walk, when=lambda fsm: fsm.owner is None, force=True)
    plan.add_transition(Swing, Walk, after=0.1)
    plan.add_transition(Swing, Walk, on=DONE)
    plan.add_transition(Swing, POP, after=0.1)
    plan.add_transition(ANY, Idle, on="hit", push=True, force=True)
    fsm = rig.manager.spawn(Guard(), plan)
    rig.game.update(0.5)
    assert reasons(rig, fsm) == [
        ("Idle", "after 2 s", "Its timer has 1.50 s to go."),
        ("Idle", "after <lambda>", "Its timer has 0.25 s to go."),
        ("Walk", "when fsm.owner is None", "Its guard was false."),
        ("Walk", "after 0.1 s", "Swing.can_leave refused."),
        ("Walk", "on DONE", "The state is waiting for its script to return."),
        ("pop", "after 0.1 s", "There is no state under this one to pop back to."),
        ("push Idle", "on 'hit'", "Its event has not come."),
    ]
    fsm.paused = True
    assert reasons(rig, fsm)[0][2] == "It is not tried: the machine is paused."


def test_reading_runs_no_guard(rig):
    calls = []
    plan = Blueprint(Idle, Walk)
    plan.add_transition(Idle, Walk, when=calls.append)
    fsm = Fsm(Guard(), plan)
    fsm.start()
    fsm.update(1.0)
    rig.inspector.watch(fsm)
    assert reasons(rig, fsm) == [("Walk", "when append", "Its guard was false.")]
    assert calls == [fsm]


def test_reading_a_sleeping_machine_gives_its_true_time_and_does_not_wake_it(rig):
    plan = Blueprint(Idle, Walk)
    plan.add_transition(Idle, Walk, after=10.0)
    fsm = rig.manager.spawn(Guard(), plan)
    for _ in range(4):
        rig.game.update(0.5)
    rig.manager.paused = True  # so that it could not fall asleep again unseen
    assert rig.request("diagram", id=rig.id_of(fsm)).status == 200
    assert rig.read(fsm)["levels"][0]["time"] == 2.0
    assert rig.read(fsm)["notes"] == ["its manager is paused", "asleep"]


def test_the_blackboard_shows_own_and_shared_slots_up_to_a_limit(rig):
    fsm = rig.manager.spawn(Guard(), Idle())
    fsm.blackboard.parent = squad = Blackboard()
    squad["hp"], squad["goal"], fsm.blackboard["hp"] = 1, "gate", 2
    assert rig.read(fsm)["blackboard"] == [
        {"name": "hp", "value": "2", "shared": False},
        {"name": "goal", "value": "'gate'", "shared": True},
    ]
    for number in range(500):
        squad[f"slot {number}"] = number
    machine = rig.read(fsm)
    assert (len(machine["blackboard"]), machine["hasMoreSlots"]) == (100, True)


def test_a_repr_that_raises_or_is_huge_becomes_short_text(rig):
    calls = []

    class Broken:
        def __repr__(self):
            raise ValueError

    class Huge:
        def __repr__(self):
            calls.append(self)
            return "x" * 1_000_000

    @dataclass
    class Bag:
        items: list

    loop = []
    loop.append(loop)
    fsm = rig.manager.spawn(Broken(), Idle())
    for name, value in enumerate([Huge(), Bag([0] * 1_000_000), loop, 10**9999, "\ud800" * 999]):
        fsm.set_data(str(name), value)
    assert all(len(slot["value"]) <= 301 for slot in rig.read(fsm)["blackboard"])
    machine = rig.read(fsm)
    assert machine["owner"] == "<Broken: its repr raised ValueError>"
    assert [slot["value"] for slot in machine["blackboard"][:3]] == [
        "<Huge: its repr is too slow or too long to show>",
        "Bag(items=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, … 999,990 more])",
        "[[[…]]]",
    ]
    assert len(calls) == 1


def test_a_slow_repr_is_given_up_on(rig):
    class Slow:
        def __repr__(self):
            time.sleep(0.25)
            return "at last"

    fsm = rig.manager.spawn(Slow(), Idle())
    assert [rig.read(fsm)["owner"] for _ in range(2)] == [
        "at last",
        "<Slow: its repr is too slow or too long to show>",
    ]


@pytest.mark.parametrize("is_lone", [False, True])
def test_no_destroyed_machine_is_kept_alive_nor_its_owner_nor_an_event(rig, is_lone):
    owner, event = Guard(), Guard()
    fsm = Fsm(owner, Idle(), Walk())
    rig.inspector.watch(fsm) if is_lone else rig.manager.adopt(fsm)
    fsm.add_transition(Idle, Walk, on=Guard, when=lambda fsm, event, owner=owner: True)
    fsm.start()
    number = rig.read(fsm)["id"]
    assert rig.request("diagram", id=number).status == 200
    fsm.send(event)
    fsm.destroy()
    references = list(map(weakref.ref, (fsm, owner, event)))
    del fsm, owner, event
    machine = rig.get("machine", id=number)["machine"]
    gc.collect()
    assert [each() for each in references] == [None, None, None]
    assert machine["destroyed"]
    assert [entry["target"] for entry in machine["timeline"]] == [None, "Walk"]


def test_a_watched_manager_is_not_kept_alive(rig):
    world = FsmManager()
    rig.inspector.watch(world)
    rig.read(world.spawn(Guard(), Idle()))
    reference = weakref.ref(world)
    del world
    gc.collect()
    assert reference() is None
    assert rig.get("machines")["total"] == 0
