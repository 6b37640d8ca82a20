import sys
from dataclasses import dataclass, field

from gameframework import ANY, POP, Blueprint, FsmState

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
        (3, "Idle", "guard", "when current_state_time > 0.1"),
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


def test_a_lambda_guard_is_told_by_its_words_when_it_moves_a_parent_or_shares_a_target(rig):
    class Fight(FsmState[Guard]): ...

    inner = Blueprint(Walk)
    inner.add_transition(Walk, Idle, when=lambda fsm: fsm.blackboard["hp"] == 0)
    inner.add_transition(Walk, Idle, when=lambda fsm: fsm.blackboard["hp"] == 9)
    plan = Blueprint(Fight, Idle)
    plan.nest(Fight, inner)
    fsm = rig.manager.spawn(Guard(), plan)
    fsm.blackboard["hp"] = 9
    rig.game.update(0.0)
    assert rig.timeline(fsm, "within", "target", "cause") == [
        ("Fight", None, "when blackboard['hp'] == 9"),
        ("", "Idle", "when blackboard['hp'] == 9"),
    ]


def test_a_push_a_pop_and_a_swap_are_told_from_a_plain_change(rig):
    class Menu(FsmState[Guard]): ...

    plan = Blueprint(Idle, Walk, Menu)
    plan.add_transition(ANY, Menu, on="push", push=True)
    plan.add_transition(ANY, Walk, on="swap", replace=True)
    plan.add_transition(ANY, POP, on="pop")
    fsm = rig.manager.spawn(Guard(), plan)
    rig.game.update(0.0)
    for event in "push", "swap", "pop", "swap":
        fsm.send(event)
    fsm.replace_state(Idle)
    fsm.push_state(Walk)
    fsm.replace_state(Menu)
    fsm.pop_state()
    fsm.push_state(Walk)
    fsm.change_state(Idle)
    assert [stack for (stack,) in rig.timeline(fsm, "stack")] == [
        "push", "swap", "pop", "swap", "swap", "push", "swap", "pop", "push", "",
    ]  # fmt: skip


def test_an_event_is_shown_as_it_was_when_it_came(rig):
    @dataclass
    class Hit:
        what: object
        secret: int = field(default=0, repr=False)

    plan = Blueprint(Idle)
    plan.add_transition(Idle, Idle, on=Hit)
    fsm = rig.manager.spawn(Guard(), plan)
    rig.game.update(0.0)
    hit, bag = Hit(None), ["rope"]
    for hit.what in 1 / 3, 1 - 1e-9, 1234567.0, "axe", bag:
        fsm.send(hit)
    bag.clear()
    del hit.what
    fsm.send(hit)
    assert rig.timeline(fsm, "cause") == [
        ("on Hit(what=0.333333)",),
        ("on Hit(what=0.999999999)",),
        ("on Hit(what=1234567.0)",),
        ("on Hit(what='axe')",),
        ("on Hit(what=['rope'])",),
        ("on <Hit: its repr raised AttributeError>",),
    ]


def test_a_machine_that_is_chosen_again_is_the_last_to_be_dropped(rig):
    first, second, *others = crowd(rig, 5_001)
    for fsm in first, second, *others[:18], first, others[18]:
        rig.read(fsm)
    first.change_state(Walk)
    second.change_state(Walk)
    assert targets(rig, first) == ["Walk"]
    assert "Walk" not in targets(rig, second)


def test_a_change_that_a_reload_makes_says_so(rig):
    old = Blueprint(Walk, Idle)
    fsm = rig.manager.spawn(Guard(), old)
    rig.game.update(0.0)
    rig.manager.replace_blueprint(old, Blueprint(Idle))
    fsm.change_state(Idle)
    line = sys._getframe().f_lineno - 2
    assert [each["cause"] for each in rig.read(fsm)["timeline"]] == [
        f"change_state at test_timelines.py:{line + 1}",
        f"replace_blueprint at test_timelines.py:{line}, during a reload",
    ]
