"""What the page says holds back each way out of a state."""

import asyncio
from concurrent.futures import Future
from dataclasses import dataclass

import pytest

from gameframework import (
    ANY,
    DONE,
    POP,
    Blueprint,
    Fsm,
    FsmManager,
    FsmState,
    GameFrameworkModule,
    Timer,
)
from gameframework.saving import checkpoint, restore, rewind, snapshot

from .rig import Guard, Idle, Walk

RELOAD = Timer("reload", 2.0)


@dataclass
class Hit:
    damage: int


class Swing(FsmState[Guard]):
    def can_leave(self, fsm):
        return False


class Combat(FsmState[Guard]): ...


def never(fsm):
    return False


def always(fsm):
    return True


def broken(fsm):
    raise ValueError("no target")


class Faulty(FsmState[Guard]):
    def on_update(self, fsm, dt, real_dt):
        fsm.has_data("fixed") or broken(fsm)


def at(function, lines_down=1):
    return f"test_reasons.py:{function.__code__.co_firstlineno + lines_down}"


def watch(rig, plan):
    rig.manager.error_handler = lambda fsm, error: None
    fsm = rig.manager.spawn(Guard(), plan)
    rig.read(fsm)
    return fsm


def reasons(rig, fsm, level=0):
    return [each["reason"] for each in rig.read(fsm)["levels"][level]["transitions"]]


def send(rig, fsm, event):
    """Return how a reason about that event begins."""
    rig.command("pause")
    frame = rig.get("machine")["frame"]
    fsm.send(event)
    return f"The event {event!r} came in frame {frame}, but"


def test_each_transition_has_its_one_reason(rig):
    plan = Blueprint(Swing, Idle, Walk)
    plan.add_transition(Swing, Idle, after=2.0)
    plan.add_transition(Swing, Idle, after=lambda fsm: 0.75)
    plan.add_transition(Swing, Walk, when=never)
    plan.add_transition(Swing, Walk, when=always)
    plan.add_transition(Swing, Walk, when=always, cooldown=RELOAD)
    plan.add_transition(Swing, POP, after=0.1)
    plan.add_transition(Swing, Idle, on="hit")
    plan.add_transition(Swing, Idle, on=RELOAD)
    plan.add_transition(Swing, Idle, on=Timer("fuse", 1.0))
    fsm = watch(rig, plan)
    fsm.timers.start(RELOAD)
    rig.game.update(0.5)
    assert reasons(rig, fsm) == [
        "Its delay has 1.50 s to go.",
        "Its delay has 0.25 s to go.",
        "Its guard was false.",
        "Swing.can_leave refused.",
        "Its cooldown, reload, has 1.50 s to go.",
        "There is no state under this one to pop back to.",
        "Its event has not come since you chose this machine.",
        "The timer reload has 1.50 s to go.",
        "The timer fuse is not running.",
    ]
    fsm.change_state(Swing)
    assert reasons(rig, fsm)[6] == "Its event has not come in this visit."


def test_the_reason_is_traced_however_long_the_machine_has_been_steady(rig):
    class Busy(Swing):
        def on_update(self, fsm, dt, real_dt): ...

    plan = Blueprint(Busy, Idle)
    plan.add_transition(Busy, Idle, when=lambda fsm: fsm.current_state_time > 15)
    fsm = rig.manager.spawn(Guard(), plan)
    for expected in "Its guard was false.", "Busy.can_leave refused.":
        for _ in range(100):
            rig.game.update(0.1)
        rig.read(fsm)
        assert reasons(rig, fsm) == [expected]


def test_of_several_locks_the_one_that_refused_is_named(rig):
    class Outer(FsmState[Guard]):
        def can_leave(self, fsm):
            return False

    class Inner(FsmState[Guard]):
        def can_leave(self, fsm):
            return fsm.has_data("free")

    plan = Blueprint(Outer, Idle)
    plan.nest(Outer, Blueprint(Inner))
    plan.add_transition(Outer, Idle, when=always)
    fsm = watch(rig, plan)
    assert reasons(rig, fsm) == ["Inner.can_leave refused."]
    fsm.set_data("free", True)
    assert reasons(rig, fsm) == ["Outer.can_leave refused."]


def test_a_pending_request_says_what_refused_even_if_it_was_made_unwatched(rig):
    fsm = rig.manager.spawn(Guard(), Swing(), Idle())
    fsm.request_state(Idle)
    rig.read(fsm)
    pending = rig.read(fsm)["levels"][0]["request"]
    assert (pending["target"], pending["reason"]) == ("Idle", "Swing.can_leave refused.")
    fsm.paused = True
    assert rig.read(fsm)["levels"][0]["request"]["reason"].endswith("the machine is paused.")


def test_an_event_says_when_it_came_and_what_stopped_it(rig):
    plan = Blueprint(Swing, Idle, Walk)
    plan.add_transition(Swing, Idle, on=Hit, when=lambda fsm, hit: hit.damage > 5)
    plan.add_transition(Swing, Idle, on=Hit, after=1.0)
    plan.add_transition(Swing, Idle, on=Hit, cooldown=RELOAD)
    plan.add_transition(Swing, Idle, on=Hit)
    plan.add_transition(Swing, Walk, on=Hit, defer=True)
    plan.add_transition(Swing, Idle, on=Hit, force=True)
    fsm = watch(rig, plan)
    fsm.timers.start(RELOAD)
    came = send(rig, fsm, Hit(1))
    assert reasons(rig, fsm) == [
        f"{came} its guard was false.",
        f"{came} its delay had 1.00 s to go.",
        f"{came} its cooldown had 2.00 s to go.",
        f"{came} Swing.can_leave refused.",
        f"{came} Swing.can_leave refused, so it is deferred.",
        f"{came} a transition above it took it first.",
    ]
    fsm.cancel_request()
    assert reasons(rig, fsm)[4].endswith("refused, and its request is no longer pending.")


def test_an_event_that_never_reaches_a_transition_says_who_took_it(rig):
    class Greedy(FsmState[Guard]):
        def on_event(self, fsm, event):
            if event == "error":
                broken(fsm)
            return event == "hook"

        async def on_run(self, fsm):
            await fsm.wait_for("script")
            await fsm.wait(9)

    inner = Blueprint(Greedy, Walk)
    inner.add_transition(Greedy, Walk, on="child")
    plan = Blueprint(Combat, Idle)
    plan.nest(Combat, inner)
    for event in "hook", "script", "error", "child", "posted":
        plan.add_transition(Combat, Idle, on=event)
    fsm = watch(rig, plan)
    hook, script = send(rig, fsm, "hook"), send(rig, fsm, "script")
    with pytest.raises(ValueError, match="no target"):
        fsm.send("error")
    child = send(rig, fsm, "child")
    fsm.post("posted")
    assert reasons(rig, fsm) == [
        f"{hook} Greedy.on_event took it first.",
        f"{script} Greedy.on_run took it first.",
        f"{hook.replace('hook', 'error')} Greedy.on_event raised ValueError('no target') "
        f"at {at(broken)}.",
        f"{child} a change of state inside this one took it first.",
        "Its event has been posted, but it waits for the next update.",
    ]


def test_a_transition_above_is_named_only_while_it_passes(rig):
    plan = Blueprint(Idle, Walk)
    plan.add_transition(ANY, Idle, when=lambda fsm: fsm.has_data("tired"))
    plan.add_transition(Idle, Walk, when=never)
    fsm = watch(rig, plan)
    assert reasons(rig, fsm) == ["Its target is already active.", "Its guard was false."]
    fsm.set_data("tired", True)
    assert reasons(rig, fsm)[1] == (
        "It is not tried: the transition to Idle, above it, passes first."
    )


def test_a_guard_that_raises_is_the_reason_for_those_below_it_but_not_above(rig):
    plan = Blueprint(Idle, Walk)
    for guard in never, broken, always:
        plan.add_transition(Idle, Walk, when=guard)
    fsm = watch(rig, plan)
    error = (
        f"condition of the transition Idle -> Walk raised ValueError('no target') at {at(broken)}"
    )
    assert reasons(rig, fsm) == [
        "Its guard was false.",
        f"A {error}.",
        f"It is not tried: a {error}.",
    ]


def test_a_can_leave_that_raises_is_the_reason(rig):
    class Jammed(FsmState[Guard]):
        def can_leave(self, fsm):
            broken(fsm)

    plan = Blueprint(Jammed, Walk)
    plan.add_transition(Jammed, Walk, when=always)
    assert reasons(rig, watch(rig, plan)) == [
        f"Jammed.can_leave raised ValueError('no target') at {at(broken)}."
    ]


def test_an_on_update_that_raises_is_the_reason_until_it_is_fixed(rig):
    inner = Blueprint(Faulty, Walk)
    inner.add_transition(Faulty, Walk, when=never)
    inner.add_transition(Faulty, Walk, after=9.0)
    plan = Blueprint(Combat, Idle)
    plan.nest(Combat, inner)
    plan.add_transition(Combat, Idle, when=never)
    fsm = watch(rig, plan)
    error = f"Faulty.on_update raised ValueError('no target') at {at(broken)}"
    assert reasons(rig, fsm) == ["Its guard was false."]
    assert reasons(rig, fsm, 1) == [f"It is not tried: {error}."] * 2
    fsm.set_data("fixed", True)
    assert reasons(rig, fsm, 1) == ["Its guard was false.", "Its delay has 9.00 s to go."]
    last = rig.read(fsm)["error"]
    assert (last["text"], last["repeats"] > 1) == (error, True)


@pytest.mark.parametrize("crowd", [0, 600])
def test_a_script_that_raised_before_any_page_was_open_is_the_reason_for_done(rig, crowd):
    class Cast(FsmState[Guard]):
        async def on_run(self, fsm):
            await fsm.next_frame()
            broken(fsm)

    for _ in range(crowd):
        rig.manager.spawn(Guard(), Idle())
    plan = Blueprint(Cast, Idle)
    plan.add_transition(Cast, Idle, on=DONE)
    rig.manager.error_handler = lambda fsm, error: None
    fsm = rig.manager.spawn(Guard(), plan)
    for _ in range(10):
        rig.game.update(0.1)
    assert reasons(rig, fsm) == [
        f"Its script has failed: Cast.on_run raised ValueError('no target') at {at(broken)}."
    ]


def test_a_script_that_awaits_asyncio_has_failed_with_that_error(rig):
    class Cast(FsmState[Guard]):
        async def on_run(self, fsm):
            await fsm.next_frame()
            await asyncio.sleep(0)

    assert "awaited something from asyncio" in script_of(rig, watch(rig, Blueprint(Cast)))


def script_of(rig, fsm):
    return rig.read(fsm)["levels"][0]["script"]


async def helper(fsm, wait):
    await wait(fsm)


@pytest.mark.parametrize(
    ("wait", "words"),
    [
        (lambda fsm: fsm.wait(2), "for 2 s, with 1.50 s to go"),
        (lambda fsm: fsm.wait_for("bell"), "for the event 'bell'"),
        (
            lambda fsm: fsm.wait_for(Hit | Guard, 3),
            "for the event Hit | Guard, with 2.50 s to its timeout",
        ),
        (
            lambda fsm: fsm.wait_for(Hit, when=lambda hit: hit.damage),
            "for the event Hit when hit.damage",
        ),
        (lambda fsm: fsm.wait_until(lambda: fsm.owner is None), "until owner is None"),
        (lambda fsm: fsm.wait_until(never), "until never"),
        (lambda fsm: fsm.wait_future(Future()), "for a future"),
    ],
)
def test_a_script_says_what_it_awaits_and_where_even_in_a_helper(rig, wait, words):
    class Cast(FsmState[Guard]):
        async def on_run(self, fsm):
            await helper(fsm, wait)

    plan = Blueprint(Cast, Idle)
    plan.add_transition(Cast, Idle, on=DONE)
    fsm = watch(rig, plan)
    rig.game.update(0.5)
    text = f"waits {words}, at {at(helper)}, called from {at(Cast.on_run)}"
    assert (script_of(rig, fsm), reasons(rig, fsm)) == (text, [f"Its script {text}."])


def test_done_names_the_child_that_is_not_final(rig):
    class End(FsmState[Guard]):
        is_final = True

    plan = Blueprint(Combat, Idle)
    plan.nest(Combat, Blueprint(End), Blueprint(Walk, End))
    plan.add_transition(Combat, Idle, on=DONE)
    assert reasons(rig, watch(rig, plan)) == ["Walk, inside it, is not final."]


@pytest.mark.parametrize(
    ("holder", "setting", "value", "words"),
    [
        ("fsm", "paused", True, "the machine is paused"),
        ("child", "paused", True, "the child machine Combat is paused"),
        ("manager", "paused", True, "its manager is paused"),
        ("fsm", "time_scale", 0, "the time scale of the machine is 0"),
        ("child", "time_scale", 0, "the time scale of the child machine Combat is 0"),
        ("game", "time_scale", 0, "the game's time scale is 0"),
    ],
)
def test_a_pause_stops_every_try_and_a_time_scale_of_0_only_time(
    rig, holder, setting, value, words
):
    inner = Blueprint(Idle, Walk)
    inner.add_transition(Idle, Walk, after=1.0)
    inner.add_transition(Idle, Walk, when=never)
    plan = Blueprint(Combat)
    plan.nest(Combat, inner)
    fsm = watch(rig, plan)
    holders = {"fsm": fsm, "child": fsm.children[0], "manager": rig.manager, "game": rig.game}
    setattr(holders[holder], setting, value)
    rig.game.update(0.25)
    assert reasons(rig, fsm, 1) == (
        [f"It is not tried: {words}."] * 2
        if setting == "paused"
        else [f"Its delay has 1.00 s to go, but {words}.", "Its guard was false."]
    )


def test_a_manager_that_the_game_no_longer_updates_is_the_reason(rig):
    plan = Blueprint(Idle, Walk)
    plan.add_transition(Idle, Walk, when=never)
    rig.inspector.watch(world := FsmManager())
    rig.read(fsm := world.spawn(Guard(), plan))
    world.update(0.5)
    rig.game.update(0.0)
    rig.game.update(2.0)
    assert reasons(rig, fsm) == ["It is not tried: the game has given it no time for 2.0 s."]


def test_nothing_is_guessed_and_no_guard_is_run_for_the_page(rig):
    calls = []
    plan = Blueprint(Idle, Walk)
    plan.add_transition(Idle, Walk, when=calls.append)
    fsm = Fsm(Guard(), plan)
    fsm.start()
    fsm.update(1.0)
    rig.inspector.watch(fsm)
    assert reasons(rig, fsm) == ["It will be tried in the machine's next update."]
    fsm.update(1.0)
    assert reasons(rig, fsm) == ["Its guard was false."]
    assert calls == [fsm, fsm]


def test_tracing_ends_when_the_page_has_gone(rig):
    plan = Blueprint(Idle, Walk)
    plan.add_transition(Idle, Walk, when=never)
    fsm = watch(rig, plan)
    rig.command("pause")
    rig.run_until(lambda: rig.game.update(1.0) or fsm.current_state_time)  # it resumes by itself
    number = rig.id_of(fsm)
    rig.command("pause")
    (level,) = rig.get("machine", id=number)["machine"]["levels"]
    assert level["transitions"][0]["reason"].endswith("next update. Step one frame to see.")


def test_an_error_stays_the_reason_while_a_machine_waits_out_its_update_interval(rig):
    plan = Blueprint(Faulty, Walk)
    plan.add_transition(Faulty, Walk, when=never)
    fsm = watch(rig, plan)
    fsm.update_interval = 1.0
    error = f"It is not tried: Faulty.on_update raised ValueError('no target') at {at(broken)}."
    for _ in range(12):
        rig.game.update(0.25)
        assert reasons(rig, fsm) == [error]
    fsm.set_data("fixed", True)
    for _ in range(4):
        rig.game.update(0.25)
    assert reasons(rig, fsm) == ["Its guard was false."]


@pytest.mark.parametrize(("interval", "scale"), [(0, 1), (0.125, 1), (0.5, 1), (0, 0)])
def test_an_error_is_no_longer_the_reason_after_one_good_turn(rig, interval, scale):
    plan = Blueprint(Faulty, Walk)
    plan.add_transition(Faulty, Walk, after=500)
    fsm = watch(rig, plan)
    fsm.update_interval, fsm.time_scale = interval, scale
    rig.game.update(0.5)
    assert reasons(rig, fsm)[0].startswith("It is not tried: Faulty.on_update raised")
    fsm.set_data("fixed", True)
    rig.game.update(0.5)
    for _ in range(20):
        assert reasons(rig, fsm)[0].startswith("Its delay has")
        rig.game.update(0.0625)


@pytest.mark.parametrize("carry_time", [False, True])
def test_an_error_stays_the_reason_while_a_child_waits_out_its_update_interval(rig, carry_time):
    inner, plan = Blueprint(Faulty, Walk), Blueprint(Combat, carry_time=carry_time)
    inner.add_transition(Faulty, Walk, when=never)
    plan.nest(Combat, inner)
    fsm = watch(rig, plan)
    fsm.children[0].update_interval = 1.0
    rig.game.update(1.0)
    for _ in range(12):
        rig.game.update(0.25)
        assert reasons(rig, fsm, 1)[0].startswith("It is not tried: Faulty.on_update raised")


def test_a_transition_to_its_own_state_that_passes_in_every_frame_is_the_reason(rig):
    plan = Blueprint(Idle, Walk)
    plan.add_transition(Idle, Walk, when=never)
    plan.add_transition(Idle, Idle, when=always)
    plan.add_transition(Idle, Walk, when=always)
    plan.add_transition(Idle, Walk, after=1.0)
    restarts = "Idle is entered again in every frame (when always)"
    assert reasons(rig, watch(rig, plan)) == [
        "Its guard was false.",
        f"It fires, so {restarts}.",
        "It is not tried: the transition to Idle, above it, passes first.",
        f"Its delay has 1.00 s to go, but {restarts}.",
    ]


def test_a_way_back_through_a_junction_in_every_frame_is_the_reason(rig):
    plan = Blueprint(Idle, Combat, Walk)
    plan.add_transition(Idle, Walk, after=1.0)
    plan.add_transition(Idle, Combat, when=always)
    plan.add_transition(Combat, Idle, immediate=True)
    restarts = "Idle is entered again in every frame (when always)"
    assert reasons(rig, watch(rig, plan)) == [
        f"Its delay has 1.00 s to go, but {restarts}.",
        f"It fires, so {restarts}.",
    ]


def test_a_rewind_is_marked_and_what_it_undid_is_no_reason(rig):
    plan = Blueprint(Idle, Faulty)
    plan.add_transition(Idle, Faulty, after=9.0)
    plan.add_transition(Idle, Faulty, on="hit")
    fsm = watch(rig, plan)
    point = checkpoint(rig.game)
    fsm.send("hit")
    rig.game.update(0.25)
    rewind(point)
    rewind(point)
    rig.command("pause")
    assert reasons(rig, fsm) == [
        "Its delay has 9.00 s to go.",
        "Its event has not come since the rewind.",
    ]
    assert rig.timeline(fsm, "kind", "target")[-2:] == [("event", "Faulty"), ("rewind", None)]


def test_an_event_from_before_a_save_is_not_denied(rig):
    plan = Blueprint(Idle, Walk)
    plan.add_transition(Idle, Walk, on="fire", when=lambda fsm, event: False)
    fsm = watch(rig, plan)
    fsm.send("fire")
    restore(fsm, snapshot(fsm))
    assert reasons(rig, fsm) == ["Its event has not come since the restore."]
    fsm.change_state(Idle)
    assert reasons(rig, fsm) == ["Its event has not come in this visit."]


@pytest.mark.parametrize("frames", [0, 1])
def test_a_watched_machine_that_a_rewind_brings_back_is_recorded_again(rig, frames):
    fsm = Fsm(Guard(), Idle(), Walk())
    fsm.start()
    rig.inspector.watch(fsm)
    rig.game.update(0.0)
    point = checkpoint(fsm)
    fsm.destroy()
    for _ in range(frames):
        rig.game.update(0.0)
    rewind(point)
    rig.game.update(0.0)
    fsm.change_state(Walk)
    assert rig.timeline(fsm, "source", "target") == [("Idle", None), ("Idle", "Walk")]


def test_an_event_from_before_new_code_is_not_denied(rig):
    def make_plan():
        plan = Blueprint(Idle, Walk)
        plan.add_transition(Idle, Walk, on="fire", when=lambda fsm, event: False)
        return plan

    fsm = watch(rig, old := make_plan())
    fsm.change_state(Idle)
    fsm.send("fire")
    rig.manager.replace_blueprint(old, make_plan())
    assert reasons(rig, fsm) == ["Its event has not come since the reload."]


def test_a_timer_that_missed_once_shows_its_next_countdown(rig):
    plan = Blueprint(Idle, Walk)
    plan.add_transition(Idle, Walk, on=RELOAD, when=lambda fsm, event: False)
    fsm = watch(rig, plan)
    start = send(rig, fsm, RELOAD)
    fsm.timers.start(RELOAD)
    assert reasons(rig, fsm) == [f"{start} its guard was false. The timer now has 2.00 s to go."]


def test_with_carried_time_an_error_in_on_update_holds_up_no_delay(rig):
    plan = Blueprint(Faulty, Idle, carry_time=True)
    plan.add_transition(Faulty, Idle, after=1.0)
    fsm = watch(rig, plan)
    rig.game.update(0.25)
    assert reasons(rig, fsm) == ["Its delay has 0.75 s to go."]
    rig.game.update(0.75)
    assert fsm.is_in(Idle)


def test_with_carried_time_an_error_in_on_update_holds_up_only_a_wait_with_no_time(rig):
    class Scripted(Faulty):
        async def on_run(self, fsm):
            await fsm.wait(1.0)
            await fsm.next_frame()

    plan = Blueprint(Scripted, Idle, carry_time=True)
    plan.add_transition(Scripted, Idle, on=DONE)
    fsm = watch(rig, plan)
    rig.game.update(0.25)
    assert reasons(rig, fsm) == [
        f"Its script waits for 1 s, with 0.75 s to go, at {at(Scripted.on_run)}."
    ]
    rig.game.update(0.75)
    assert reasons(rig, fsm) == [
        f"It is not tried: Scripted.on_update raised ValueError('no target') at {at(broken)}."
    ]


def test_with_carried_time_a_parents_error_still_holds_up_its_child(rig):
    inner = Blueprint(Idle, Walk)
    inner.add_transition(Idle, Walk, after=1.0)
    plan = Blueprint(Faulty, carry_time=True)
    plan.nest(Faulty, inner)
    fsm = watch(rig, plan)
    rig.game.update(0.25)
    assert reasons(rig, fsm, 1) == [
        f"It is not tried: Faulty.on_update raised ValueError('no target') at {at(broken)}."
    ]


def test_a_state_whose_own_code_enters_it_again_in_every_frame_is_the_reason_inside_it_too(rig):
    class Chase(FsmState[Guard]):
        def on_update(self, fsm, dt, real_dt):
            fsm.has_data("fixed") or fsm.change_state(Chase)

    inner = Blueprint(Idle, Walk)
    inner.add_transition(Idle, Walk, after=1.0)
    plan = Blueprint(Chase, Combat)
    plan.nest(Chase, inner)
    plan.add_transition(Chase, Combat, when=never)
    fsm = watch(rig, plan)
    restarts = f"Chase is entered again in every frame (change_state at {at(Chase.on_update)})"
    assert reasons(rig, fsm) == [f"It is not tried: {restarts}."]
    assert reasons(rig, fsm, 1) == [f"Its delay has 1.00 s to go, but {restarts}."]
    fsm.set_data("fixed", True)
    assert reasons(rig, fsm) == ["Its guard was false."]
    assert reasons(rig, fsm, 1) == ["Its delay has 1.00 s to go."]


def test_a_guard_is_the_reason_if_it_was_tried_before_the_game_entered_its_state_again(rig):
    class Brain(GameFrameworkModule):
        priority = -1_000_000

        def update(self, dt, real_dt):
            fsm.change_state(Idle)

    plan = Blueprint(Idle, Walk)
    plan.add_transition(Idle, Walk, when=never)
    plan.add_transition(Idle, Walk, after=1.0)
    fsm = watch(rig, plan)
    rig.game.get_module(Brain)
    rig.game.update(0.0)
    rig.game.update(0.0)  # "in every frame" means in each of the last two
    assert reasons(rig, fsm) == [
        "Its guard was false.",
        "Its delay has 1.00 s to go, but Idle is entered again in every frame "
        f"(change_state at {at(Brain.update)}).",
    ]


def test_an_error_in_a_machine_with_no_manager_is_the_reason(rig):
    class Faulty(FsmState[Guard]):
        def on_update(self, fsm, dt, real_dt):
            broken(fsm)

    plan = Blueprint(Faulty, Walk)
    plan.add_transition(Faulty, Walk, when=never)
    fsm = Fsm(Guard(), plan)
    fsm.start()
    rig.inspector.watch(fsm)
    rig.read(fsm)
    with pytest.raises(ValueError, match="no target"):
        fsm.update(0.25)
    assert reasons(rig, fsm) == [
        f"It is not tried: Faulty.on_update raised ValueError('no target') at {at(broken)}."
    ]


def test_a_state_that_is_always_left_before_a_guard_is_tried_is_the_reason(rig):
    plan = Blueprint(Idle, Walk, Combat)
    plan.add_transition(Idle, Walk, on="go")
    plan.add_transition(Walk, Idle, on="back")
    plan.add_transition(Idle, Combat, when=never)
    fsm = watch(rig, plan)

    def visit(times):
        for _ in range(times):
            fsm.post("go"), fsm.post("back")
            rig.command("step")
        return reasons(rig, fsm)[0]

    untried = "It will be tried in the machine's next update. Step one frame to see."
    rig.command("pause")
    assert visit(1) == untried
    assert visit(3) == "It is not tried: Idle is entered again in every frame (on 'go')."
    fsm.update_interval = 1e9
    rig.command("step")
    assert reasons(rig, fsm)[0] == (
        "It was not tried in the last visits, as Idle was left first (on 'go')."
    )
    fsm.update_interval = 0
    rig.command("step")
    fsm.send("go"), fsm.send("back")
    assert reasons(rig, fsm)[0] == untried


def test_a_junction_that_a_child_enters_is_not_taken_for_an_on_event(rig):
    inner = Blueprint(Idle, Walk)
    inner.add_transition(Idle, Walk, on="hit")
    inner.add_transition(Walk, Idle, when=never, immediate=True)
    plan = Blueprint(Combat, Swing)
    plan.nest(Combat, inner)
    plan.add_transition(Combat, Swing, on="hit")
    fsm = watch(rig, plan)
    came = send(rig, fsm, "hit")
    assert reasons(rig, fsm) == [f"{came} a change of state inside this one took it first."]


def test_an_event_from_before_a_push_is_not_denied(rig):
    plan = Blueprint(Idle, Walk)
    plan.add_transition(Idle, Walk, on="hit", push=True)
    fsm = watch(rig, plan)
    fsm.send("hit")
    fsm.pop_state()
    assert reasons(rig, fsm) == ["Its event has not come since this state was uncovered."]


@pytest.mark.parametrize(
    ("interval", "start"), [(0, "It will be tried"), (1, "It is not tried: the time scale")]
)
def test_a_time_scale_of_0_stops_a_guard_only_with_an_interval(rig, interval, start):
    plan = Blueprint(Idle, Walk)
    plan.add_transition(Walk, Idle, when=always)
    fsm = watch(rig, plan)
    rig.command("pause")
    fsm.time_scale, fsm.update_interval = 0, interval
    fsm.change_state(Walk)
    assert reasons(rig, fsm)[0].startswith(start)
    rig.command("step")
    assert fsm.is_in(Walk) is bool(interval)


@pytest.mark.parametrize(
    ("state", "start"),
    [(Idle, "Its guard was false."), (Faulty, "It is not tried: Faulty.on_update raised")],
)
def test_a_child_with_a_time_scale_of_0_keeps_its_reason_between_its_parents_updates(
    rig, state, start
):
    inner, plan = Blueprint(state, Walk), Blueprint(Combat)
    inner.add_transition(state, Walk, when=never)
    plan.nest(Combat, inner)
    fsm = watch(rig, plan)
    fsm.update_interval, fsm.children[0].time_scale = 0.5, 0
    rig.game.update(0.5)
    for _ in range(8):
        rig.game.update(0.125)
        assert reasons(rig, fsm, 1)[0].startswith(start)


def test_a_delay_that_ends_in_every_frame_is_not_said_to_be_held_back(rig):
    class Driver(GameFrameworkModule):
        def update(self, dt, real_dt):
            fsm.update(0.5)

    plan = Blueprint(Idle, Walk, carry_time=True)
    plan.add_transition(Idle, Idle, after=0.25)
    plan.add_transition(Idle, Walk, after=1.0)
    fsm = Fsm(Guard(), plan)
    fsm.start()
    rig.inspector.watch(fsm)
    rig.game.get_module(Driver)
    rig.read(fsm)
    for _ in range(2):
        rig.game.update(0.0)
    assert reasons(rig, fsm) == [
        "Its delay has 0.25 s to go.",
        "Its delay has 1.00 s to go, but Idle is entered again in every frame (after 0.25 s).",
    ]


def test_a_refusal_is_not_blamed_on_a_state_that_has_since_been_left(rig):
    plan = Blueprint(Combat, Idle)
    plan.nest(Combat, Blueprint(Swing, Walk))
    plan.add_transition(Combat, Idle, when=always)
    fsm = watch(rig, plan)
    rig.command("pause")
    rig.command("step")
    fsm.request_state(Idle)

    def both():
        return [rig.read(fsm)["levels"][0]["request"]["reason"], *reasons(rig, fsm)]

    assert both() == ["Swing.can_leave refused."] * 2
    fsm.children[0].change_state(Walk)
    assert both() == ["It will be tried in the machine's next update. Step one frame to see."] * 2
