import gc
import time
import weakref
from types import SimpleNamespace

import pytest

from gameframework import Blackboard, Blueprint, Fsm, FsmManager, FsmState, at, every

from .rig import Guard, Idle, Walk


class Swing(FsmState[Guard]):
    def can_leave(self, fsm):
        return False

    async def on_run(self, fsm):
        await fsm.wait(9)


def test_it_shows_the_stack_the_request_the_fade_and_the_script(rig):
    fsm = rig.manager.spawn(Guard(), Blueprint(Idle, Walk, Swing, fade_time=1.0))
    fsm.push_state(Swing)
    fsm.request_state(Walk)
    rig.game.update(0.25)
    machine = rig.read(fsm)
    (level,) = machine["levels"]
    assert (level["stack"], level["pending"]) == (["Idle", "Swing"], "Walk")
    assert level["weights"] == [["Idle", 0.75], ["Swing", 0.25]]
    assert level["script"].startswith(
        "waits for 9 s, with 8.75 s to go, at test_machine_detail.py:"
    )
    assert (machine["active"], machine["covered"]) == (["state_2"], ["state_0"])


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


def test_a_script_finds_a_state_by_its_path_and_forces_it_by_its_place_in_the_list(rig):
    class Chase(FsmState[Guard]):
        def on_enter(self, fsm, vítesse: float): ...

    plan = Blueprint(Idle, Chase)
    plan.nest(Idle, Blueprint(Swing, Walk))
    machine = rig.read(rig.manager.spawn(Guard(), plan))
    assert [(each["name"], each["needsArguments"]) for each in machine["states"]] == [
        ("Idle", False),
        ("Idle/Swing", False),
        ("Idle/Walk", False),
        ("Chase", True),
    ]
    which = {"id": machine["id"], "chart": machine["chart"]}
    refusal = rig.command("force", state=3, **which)
    assert (refusal.status, refusal.text) == (409, "Give a number, such as 2.5.")
    assert refusal.headers["Refused-Field"] == "v%C3%ADtesse"
    assert rig.command("force", state=2, **which).status == 200
    levels = rig.get("machine", id=machine["id"])["machine"]["levels"]
    assert [each["state"] for each in levels] == ["Idle", "Idle/Walk"]


def test_it_shows_the_cues_to_come(rig):
    class Punch(FsmState[Guard]):
        @at(0.25)
        def wind_up(self, fsm): ...
        @at(2.0)
        def strike(self, fsm): ...
        @every(0.375)
        def puff(self, fsm): ...

    fsm = rig.manager.spawn(Guard(), Punch())
    rig.game.update(0.5)
    assert rig.read(fsm)["levels"][0]["cues"] == [
        {"name": "puff", "left": 0.25, "every": 0.375},
        {"name": "strike", "left": 1.5, "every": None},
    ]


def test_it_lists_the_changes_in_a_states_own_code(rig):
    class Hunt(FsmState[Guard]):
        def on_update(self, fsm, dt, real_dt):
            if fsm.owner is None:
                fsm.push_state(Walk)

        def on_event(self, fsm, event):
            fsm.change_state(event.where)

    line = Hunt.on_update.__code__.co_firstlineno + 2
    machine = rig.read(rig.manager.spawn(Guard(), Hunt(), Walk()))
    source = rig.get("calls", id=machine["id"])["states"][machine["levels"][0]["id"]]
    call = {"target": "push Walk", "condition": "if owner is None", "hook": "on_update"}
    assert source == {
        "calls": [call | {"place": f"test_machine_detail.py:{line}"}],
        "isComplete": False,
    }


def test_an_error_that_was_traced_keeps_nothing_alive(rig):
    class Broken(FsmState[Guard]):
        def on_update(self, fsm, dt, real_dt):
            raise ValueError(fsm.owner)

    rig.manager.error_handler = lambda fsm, error: None
    fsm = rig.manager.spawn(Guard(), Broken())
    assert "Broken.on_update raised ValueError" in rig.read(fsm)["error"]["text"]
    references = weakref.ref(fsm), weakref.ref(fsm.owner)
    fsm.destroy()
    del fsm
    gc.collect()
    assert [each() for each in references] == [None, None]


def test_a_machine_that_is_destroyed_while_it_is_read_is_shown_as_destroyed(rig):
    class Slow:
        def __repr__(self):
            time.sleep(0.02)  # longer than a frame allows, so the rest is read in the next
            fsm.post("die")
            return "slow"

    class Live(FsmState):
        def on_event(self, fsm, event):
            fsm.destroy()

    fsm = rig.manager.spawn(SimpleNamespace(map=Slow(), hp=3), Live(), start=False)
    number = rig.id_of(fsm)
    fsm.start()
    assert rig.get("machine", id=number)["machine"]["destroyed"]
