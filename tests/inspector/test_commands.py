from dataclasses import dataclass
from enum import Enum
from functools import wraps
from typing import Literal

import pytest

from gameframework import Blueprint, FsmState, GameFrameworkModule, Timer, make_state
from tests.requirements import need_module

from .rig import ACCEPTED, Guard, Idle, Walk

RELOAD, POISON = Timer("reload", 1.5), Timer("poison", 0.5, repeat=True)


class Side(Enum):
    LEFT = 1
    RIGHT = 2


@dataclass
class Hit:
    damage: "int"
    side: "Side | None" = None
    is_critical: bool = False
    source: Guard | None = None

    def __post_init__(self):
        if self.damage < 0:
            raise ValueError("no healing")


class Listen(FsmState[Guard]):
    def __init__(self):
        self.heard = []

    def on_event(self, fsm, event):
        self.heard.append(event)
        if event == "alarm" or event in ("shout", POISON):
            return True
        match event:
            case Side.LEFT | Hit(damage=0):
                return True


class Counter(GameFrameworkModule):
    priority = 1_000_000
    frames = 0

    def update(self, dt, real_dt):
        self.frames += 1


def test_a_pause_stops_every_other_module_and_a_step_gives_each_one_frame(rig):
    counter, fsm = rig.game.get_module(Counter), rig.manager.spawn(Guard(), Idle())
    rig.command("pause")
    before = counter.frames
    rig.game.update(1.0)
    assert (counter.frames, fsm.current_state_time) == (before, 0.0)
    rig.command("step")
    rig.command("step")
    rig.game.update(1.0)
    assert (counter.frames, fsm.current_state_time) == (before + 2, 0.0)
    rig.command("resume")
    rig.game.update(1.0)
    assert fsm.current_state_time == 1.0


def test_a_paused_game_goes_on_once_its_page_has_gone(rig):
    counter = rig.game.get_module(Counter)
    rig.command("pause")
    before = counter.frames
    rig.run_until(lambda: counter.frames > before)
    assert rig.get("machine")["paused"] is False


def test_forcing_reaches_a_nested_state_even_while_paused_and_is_named_in_the_timeline(rig):
    class Combat(FsmState[Guard]): ...

    plan = Blueprint(Idle, Combat)
    plan.nest(Combat, Blueprint(Idle, Walk), Blueprint(Idle, Walk))
    fsm = rig.manager.spawn(Guard(), plan)
    rig.command("pause")
    assert rig.force(fsm, "Walk", region="Combat[1]") == ACCEPTED
    assert [child.current_state_name for child in fsm.children] == ["Idle", "Walk"]
    assert {entry["kind"] for entry in rig.read(fsm)["timeline"]} == {"forced"}


def test_forcing_starts_a_stopped_machine(rig):
    fsm = rig.manager.spawn(Guard(), Idle(), Walk(), start=False)
    rig.force(fsm, "Walk")
    assert fsm.is_in(Walk)


def test_a_state_that_needs_an_object_cannot_be_forced(rig):
    class Chase(FsmState[Guard]):
        def on_enter(self, fsm, target: Guard): ...

    fsm = rig.manager.spawn(Guard(), Idle(), Chase())
    assert "its target is not a number, bool, string or enum" in rig.force(fsm, "Chase")["problem"]
    assert fsm.is_in(Idle)


def test_a_hook_that_raises_when_forced_is_reported_and_the_game_goes_on(rig, caplog):
    class Faulty(FsmState[Guard]):
        def on_enter(self, fsm):
            raise ValueError("no sword")

    response = rig.force(rig.manager.spawn(Guard(), Idle(), Faulty()), "Faulty")
    assert response["problem"] == "Forcing Faulty raised ValueError('no sword')."
    assert "ValueError: no sword" in caplog.text


def test_a_choice_made_before_an_edit_is_refused(rig):
    fsm = rig.manager.spawn(Guard(), Idle())
    seen = rig.read(fsm)
    fsm.add_state(Walk())
    assert rig.command("force", id=seen["id"], chart=seen["chart"], state=1).status == 409
    assert fsm.is_in(Idle)


def test_a_stopped_machine_starts_in_the_region_that_was_named(rig):
    plan = Blueprint(Idle)
    plan.nest(Idle, Blueprint(Listen, Walk), Blueprint(Listen, Walk))
    fsm = rig.manager.spawn(Guard(), plan, start=False)
    assert rig.force(fsm, "Walk", region="Idle[1]") == ACCEPTED
    assert [child.current_state_name for child in fsm.children] == ["Listen", "Walk"]


def test_a_state_is_forced_with_simple_arguments(rig):
    given = []

    class Flee(FsmState[Guard]):
        def on_enter(
            self,
            fsm,
            speed: float,
            bare,
            /,
            how: "Literal['run', 'hop']" = "run",
            *,
            n=1,
        ):
            given.append((speed, bare, how, n))

    Hide = make_state("Hide", on_enter=lambda fsm, side=Side.LEFT: given.append(side))
    fsm = rig.manager.spawn(Guard(), Idle(), Flee(), Hide())
    assert rig.force(fsm, "Flee", speed="fast", bare="1")["field"] == "speed"
    assert rig.force(fsm, "Flee", speed="1", bare="print(1)")["field"] == "bare"
    assert rig.force(fsm, "Flee", speed="1", bare="1", how="fly")["field"] == "how"
    assert rig.force(fsm, "Flee", speed="1", bare="1", what="1")["problem"]
    assert fsm.is_in(Idle)
    rig.force(fsm, "Flee", speed="2", bare='"gate"', n="0.5")
    rig.force(fsm, "Flee", speed="1e3", bare="True", how="hop", n="")
    rig.force(fsm, "Hide", side="RIGHT")
    assert given == [(2.0, "gate", "run", 0.5), (1000.0, True, "hop", 1), Side.RIGHT]


def test_the_events_on_offer_are_those_that_the_active_states_listen_for(rig):
    class Wait(FsmState[Guard]):
        async def on_run(self, fsm):
            await fsm.wait_for("bell")

    plan = Blueprint(Listen, Idle)
    plan.nest(Listen, Blueprint(Wait))
    plan.add_transition(Listen, Idle, on=Guard | Side)
    plan.add_transition(Idle, Listen, on="elsewhere")
    events = rig.read(rig.manager.spawn(Guard(), plan))["events"]
    assert sorted(each["name"] for each in events) == [
        "'alarm'", "'bell'", "'shout'", "Guard", "Hit", "Side.LEFT", "Side.RIGHT",
        "Timer('poison')",
    ]  # fmt: skip


def test_an_event_is_made_from_its_form_and_sent(rig):
    fsm = rig.manager.spawn(Guard(), listen := Listen())
    assert rig.send(fsm, "'alarm'") == {"notice": "'alarm' was taken."}
    answer = rig.send(fsm, "Hit", damage="3", side="RIGHT", is_critical="")
    assert answer["notice"].startswith("Nothing took Hit(damage=3, side=Side.RIGHT")
    assert rig.send(fsm, "Hit", damage="3.5") == {
        "problem": "Give a whole number, such as 3.",
        "field": "damage",
    }
    assert "no healing" in rig.send(fsm, "Hit", damage="-1")["problem"]
    assert "no longer listens" in rig.submit("send", fsm, {}, key="Hit")["problem"]
    assert listen.heard == ["alarm", Hit(3, Side.RIGHT)]
    assert rig.timeline(fsm, "kind", "cause") == [
        ("command", "send 'alarm'"),
        ("command", "send Hit(damage=3, side=Side.RIGHT, is_critical=False, source=None)"),
    ]


def test_a_pygame_pattern_is_sent_as_a_real_event(rig):
    need_module("pygame")
    import pygame

    from gameframework.engines.pygame import key_down

    plan = Blueprint(Idle, Walk)
    plan.add_transition(Idle, Walk, on=key_down(pygame.K_a), when=lambda fsm, e: e.key == 97)
    fsm = rig.manager.spawn(Guard(), plan)
    rig.send(fsm, repr(key_down(pygame.K_a)))
    assert fsm.is_in(Walk)


def test_a_pygame_pattern_in_on_event_is_listed_and_its_event_has_the_usual_attributes(rig):
    need_module("pygame")
    import pygame

    from gameframework.engines.pygame import event_of, key_down

    class Controls(FsmState[Guard]):
        def on_event(self, fsm, event):
            if key_down(pygame.K_F5) == event:
                fsm.set_data("got", event.mod)
            elif event == event_of(pygame.MOUSEBUTTONDOWN, button=3):
                fsm.set_data("got", (event.pos, event.button))

    plan = Blueprint(Controls)
    plan.add_transition(Controls, Controls, on=key_down(pygame.K_F5))
    for widget in Guard(), Guard():
        plan.add_transition(Controls, Controls, on=event_of(pygame.USEREVENT, widget=widget))
    fsm = rig.manager.spawn(Guard(), plan)
    assert len(rig.read(fsm)["events"]) == 4
    rig.send(fsm, "key_down(K_F5)")
    assert fsm.get_data("got") == 0
    rig.send(fsm, "event_of(MOUSEBUTTONDOWN, button=3)")
    assert fsm.get_data("got") == ((0, 0), 3)


def test_a_timer_starts_with_the_seconds_that_the_code_has_now(rig):
    def make_plan(seconds):
        plan = Blueprint(Idle, Walk)
        plan.add_transition(Idle, Walk, on="fire", cooldown=Timer("reload", seconds))
        return plan

    fsm = rig.manager.spawn(Guard(), old := make_plan(1.0))
    fsm.send("fire")
    rig.read(fsm)
    rig.manager.replace_blueprint(old, make_plan(7.0))
    assert rig.submit("start-timer", fsm, {}, key="reload") == ACCEPTED
    assert fsm.timers.remaining(RELOAD) == 7.0


def test_timers_are_listed_started_and_cancelled(rig):
    plan = Blueprint(Listen, Idle)
    plan.add_transition(Listen, Idle, on="fire", cooldown=RELOAD)
    fsm = rig.manager.spawn(Guard(), plan)
    fsm.timers.start(once := Timer("once", 9.0))
    assert rig.submit("start-timer", fsm, {}, key="reload") == ACCEPTED
    assert rig.submit("start-timer", fsm, {"seconds": "2"}, key="poison") == ACCEPTED
    for wrong in "0", "-1", "nan", "soon":
        assert (
            rig.submit("start-timer", fsm, {"seconds": wrong}, key="poison")["field"] == "seconds"
        )
    assert rig.submit("cancel-timer", fsm, {}, key="once") == ACCEPTED
    assert rig.submit("cancel-timer", fsm, {}, key="once")["problem"]
    assert rig.submit("start-timer", fsm, {}, key="unknown")["problem"]
    rig.game.update(0.5)
    assert not fsm.timers.is_running(once)
    assert [(each["name"], each["left"]) for each in rig.read(fsm)["timers"]] == [
        ("once", None),
        ("poison", 1.5),
        ("reload", 1.0),
    ]
    assert rig.timeline(fsm, "cause") == [
        ("start the timer reload, for 1.5 s",),
        ("start the timer poison, for 2 s",),
        ("cancel the timer once",),
    ]


def test_timers_in_guards_and_class_attributes_are_listed(rig):
    class Aim(FsmState[Guard]):
        fuse = Timer("fuse", 3.0)

    plan = Blueprint(Aim, Idle)
    plan.add_transition(Aim, Idle, when=lambda fsm: fsm.timers.is_running(RELOAD))
    timers = rig.read(rig.manager.spawn(Guard(), plan))["timers"]
    assert [each["name"] for each in timers] == ["fuse", "reload"]


def commands_for(rig, fsm):
    fsm.timers.start(RELOAD)
    fsm.blackboard["hp"] = 1
    seen = rig.read(fsm)
    common = {"id": seen["id"], "chart": seen["chart"], "state": 1, "value.value": "2"}
    return {
        **dict.fromkeys(["pause", "resume", "step"], common),
        "force": {"id": seen["id"], "chart": seen["chart"], "state": 1},
        "send": {"id": seen["id"], "key": seen["events"][0]["key"]},
        "edit": common | {"path": '["board_0", "[\'hp\']"]'},
        "start-timer": common | {"key": "poison"},
        "cancel-timer": common | {"key": "reload"},
    }


@pytest.mark.parametrize(
    ("options", "headers", "extra", "status"),
    [
        ({}, {}, {}, 200),
        ({"read_only": True}, {}, {}, 403),
        ({}, {"Origin": "http://game.example"}, {}, 403),
        ({}, {"Host": "game.example"}, {}, 403),
        ({}, {}, {"run": "an earlier one"}, 409),
    ],
)
def test_every_command_stands_behind_the_same_checks(make_rig, options, headers, extra, status):
    rig = make_rig(**options)
    fsm = rig.manager.spawn(Guard(), Listen(), Idle())
    commands = commands_for(rig, fsm)
    commands["force"] = commands.pop("force")  # last, as the others need Listen
    for name, query in commands.items():
        assert rig.request(f"command/{name}", "POST", headers, **query, **extra).status == status
        assert rig.request(f"/wrong/command/{name}", "POST", **query).status == 403
    is_changed = status == 200
    assert len(rig.read(fsm)["timeline"]) == 5 * is_changed
    assert rig.get("machine")["paused"] is is_changed
    assert (fsm.is_in(Idle), fsm.blackboard["hp"]) == (is_changed, 1 + is_changed)


def test_each_event_that_on_event_tests_for_is_offered_and_taken(rig):
    class Hit: ...

    harm, jumps, moves = (Hit,), {"jump": 1, "hop": 2}, {"left"}

    class Listen(FsmState[Guard]):
        def on_event(self, fsm, event):
            is_move = event in jumps or event in {("go", 1), "halt"} | moves
            if isinstance(event, harm) or is_move or event == ("open", "door"):
                taken.append("Hit" if isinstance(event, Hit) else repr(event))

    fsm, taken = rig.manager.spawn(Guard(), Listen()), []
    offered = [each["name"] for each in rig.read(fsm)["events"]]
    for name in offered:
        rig.send(fsm, name)
    assert taken == offered
    assert set(taken) == {"Hit", *map(repr, [*jumps, *moves, ("go", 1), "halt", ("open", "door")])}


def test_a_base_class_offers_its_events_only_if_it_is_given_them(rig):
    class Base(FsmState[Guard]):
        def on_event(self, fsm, event):
            return event == "hit"

    class Extends(Base):
        def on_event(self, fsm, event):
            return event == "jump" or super().on_event(fsm, event)

    class Replaces(Extends):
        def on_event(self, fsm, event):
            return event == "wake" or fsm.owner.hud.on_event(event)

    class Skips(Extends):
        def on_event(self, fsm, event):
            return Base.on_event(self, fsm, event)

    class Mixin:
        def on_event(self, fsm, event):
            return event == "mix"

    class Both(Mixin, Base):
        def on_event(self, fsm, event):
            return Mixin.on_event(self, fsm, event) or Base.on_event(self, fsm, event)

    def offered(state):
        return [each["name"] for each in rig.read(rig.manager.spawn(Guard(), state()))["events"]]

    assert offered(Extends) == ["'jump'", "'hit'"]
    assert offered(Replaces) == ["'wake'"]
    assert offered(Skips) == ["'hit'"]
    assert offered(Both) == ["'mix'", "'hit'"]


def test_only_the_start_of_a_large_collection_is_offered(rig):
    tiles = list(range(10_000))
    rows = [tiles[start : start + 100] for start in range(0, 10_000, 100)]

    class Listen(FsmState[Guard]):
        def on_event(self, fsm, event):
            return event in tiles or event in rows[fsm.owner.row]

    events = rig.read(rig.manager.spawn(Guard(), Listen()))["events"]
    assert [each["name"] for each in events] == list(map(str, range(50)))


def test_the_classes_in_nested_tuples_of_isinstance_are_offered(rig):
    hit, burn, heal, push, stun = (type(name, (), {}) for name in "ABCDE")
    harm = hit, (burn,)

    class Listen(FsmState[Guard]):
        def on_event(self, fsm, event):
            return isinstance(event, (harm, (heal, push), stun))

    events = rig.read(rig.manager.spawn(Guard(), Listen()))["events"]
    assert [each["name"] for each in events] == list("ABCDE")


def test_a_state_is_forced_with_the_arguments_of_the_hook_behind_a_decorator(rig):
    def logged(hook):
        return wraps(hook)(lambda *args, **kwargs: hook(*args, **kwargs))

    class Flee(FsmState[Guard]):
        @logged
        def on_enter(self, fsm, speed: float):
            self.speed = speed

    fsm = rig.manager.spawn(Guard(), Idle(), Flee())
    assert rig.force(fsm, "Flee")["field"] == "speed"
    assert rig.force(fsm, "Flee", speed="2") == ACCEPTED
    assert fsm.current_state.speed == 2.0


def test_an_argument_that_is_not_given_is_not_taken_for_empty_text(rig):
    class Talk(FsmState[Guard]):
        def on_enter(self, fsm, line: str):
            self.line = line

    fsm = rig.manager.spawn(Guard(), Idle(), Talk())
    assert rig.force(fsm, "Talk") == {"problem": "Give a value for line.", "field": "line"}
    assert fsm.is_in(Idle)
    assert rig.force(fsm, "Talk", line="") == ACCEPTED
    assert fsm.current_state.line == ""
