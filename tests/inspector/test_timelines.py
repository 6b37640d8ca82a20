import sys

from gameframework import Blueprint

from .rig import Guard, Idle, Walk


def targets(rig, fsm):
    return [entry and entry["target"] for entry in rig.read(fsm)["timeline"]]


def crowd(rig, count):
    machines = [rig.manager.spawn(Guard(), Idle(), Walk()) for _ in range(count)]
    rig.game.update(0.0)
    return machines


def test_each_change_has_its_frame_and_its_cause(rig):
    plan = Blueprint(Idle, Walk)
    plan.add_transition(Idle, Walk, after=1.0)
    plan.add_transition(Walk, Idle, when=lambda fsm: fsm.current_state_time > 0.1)
    plan.add_transition(Idle, Walk, on=Guard)
    fsm = rig.manager.spawn(Guard(), plan)
    for _ in range(3):
        rig.game.update(0.5)
    fsm.send(Guard())
    fsm.change_state(Idle)
    line = sys._getframe().f_lineno - 1
    timeline = rig.read(fsm)["timeline"]
    assert [(each["frame"], each["target"], each["kind"], each["cause"]) for each in timeline] == [
        (3, "Idle", "call", f"change_state at test_timelines.py:{line}"),
        (3, "Walk", "event", "on Guard"),
        (3, "Idle", "guard", "when fsm.current_state_time > 0.1"),
        (2, "Walk", "timer", "after 1 s"),
    ]


def test_a_timeline_is_bounded(rig):
    (fsm,) = crowd(rig, 1)
    for _ in range(500):
        fsm.change_state(Idle)
    fsm.change_state(Walk)
    assert targets(rig, fsm) == ["Walk"] + ["Idle"] * 39


def test_a_larger_game_is_recorded_only_while_a_page_is_open(rig):
    (fsm,) = crowd(rig, 1)
    fsm.change_state(Walk)
    crowd(rig, 500)
    fsm.change_state(Walk)
    rig.get("machine")
    assert rig.get("machine")["recording"] == "while open"
    fsm.change_state(Idle)
    assert targets(rig, fsm) == ["Idle", None, "Walk"]


def test_in_a_huge_game_only_the_chosen_machines_are_recorded(rig):
    chosen, other, *_ = crowd(rig, 5_001)
    rig.read(chosen)
    chosen.change_state(Walk)
    other.change_state(Walk)
    assert (targets(rig, chosen), targets(rig, other)) == (["Walk"], [])


def test_record_overrides_the_size_of_the_game(make_rig):
    for record, count, expected in (True, 501, ["Walk"]), (False, 1, []):
        rig = make_rig(record=record)
        fsm = crowd(rig, count)[0]
        fsm.change_state(Walk)
        assert targets(rig, fsm) == expected
