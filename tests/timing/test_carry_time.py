"""`carry_time`. Its law is in `tests/laws/test_frame_rates.py`."""

import copy
import json

import pytest

from gameframework import ANY, DONE, POP, Blueprint, Fsm, Timer, TransitionLoopError, at
from gameframework.saving import restore, snapshot
from tests.support import VISIT, Boom, Hero, always, fail, never, refused

ENERGY = Timer("energy", 0.3)


def is_rested(fsm):
    return not fsm.timers.is_running(ENERGY)


def cycle(trace, seconds, hooks=VISIT, **options):
    A, B = trace.states("A B", hooks)
    blueprint = Blueprint(A, B, carry_time=True)
    blueprint.add_transition(A, B, after=seconds, **options)
    blueprint.add_transition(B, A, after=seconds)
    return blueprint


def test_a_frame_is_cut_and_the_last_state_gets_one_update_for_the_whole_dt(trace, stage):
    fsm = stage.run(cycle(trace, 0.25))
    assert stage.update(0.625) == [
        *["A.leave(False)", "B.enter", "B.leave(False)", "A.enter"],
        "A.update(0.625, 0.625)",
    ]
    assert fsm.current_state_time == 0.125


@pytest.mark.parametrize(("rate", "scale"), [(24, 1), (60, 1), (60.1, 1), (144, 1), (60, 16)])
def test_a_cycle_turns_as_often_at_any_rate_and_speed(trace, stage, rate, scale):
    stage.run(cycle(trace, 0.1, "on_enter")).time_scale = scale
    assert len(stage.update(*[1 / rate] * round(10 * rate))) == 100 * scale


def test_each_child_moves_at_its_own_pace(trace, stage):
    Parent = trace.state("Parent", "")
    blueprint = Blueprint(Parent)
    blueprint.nest(Parent, cycle(trace, 0.25, "on_enter"))
    fsm = stage.run(blueprint)
    fsm.children[0].time_scale = 2
    assert stage.update(0.4375) == ["B.enter", "A.enter", "B.enter"]
    assert (fsm.current_state_time, fsm.children[0].current_state_time) == (0.4375, 0.125)


def test_a_script_resumes_at_its_moment_and_done_is_tried_then(trace, stage):
    async def body(fsm):
        await fsm.wait(0.25)
        with pytest.raises(TimeoutError):
            await fsm.wait_for("never", timeout=0.25)
        trace.add(f"at {fsm.current_state_time}")

    A, B = trace.scripted("A", body), trace.state("B", VISIT)
    blueprint = Blueprint(A, B, carry_time=True)
    blueprint.add_transition(A, B, on=DONE)
    fsm = stage.run(blueprint)
    assert stage.update(0.75) == [
        *["at 0.5", "A.end", "A.finally", "A.leave(False)", "B.enter"],
        "B.update(0.75, 0.75)",
    ]
    assert fsm.current_state_time == 0.25


def test_a_wait_that_follows_next_frame_is_cut_at_too(trace, stage):
    async def body(fsm):
        for _ in range(40):
            await fsm.next_frame()
        await fsm.wait(1 / 128)
        trace.add(f"at {fsm.current_state_time * 64}")

    stage.run(trace.scripted("A", body, "")).carry_time = True
    assert stage.update(*[1 / 64] * 41) == ["at 40.5", "A.end", "A.finally"]


def test_a_timer_is_sent_at_its_moment(trace, stage):
    A, B = trace.states("A B", VISIT)
    blueprint = Blueprint(A, B, carry_time=True)
    blueprint.add_transition(A, B, on=(bell := Timer("bell", 0.25)))
    fsm = stage.run(blueprint)
    fsm.timers.start(bell)
    trace.once("B.enter", lambda fsm: fsm.timers.start(bell, 1.0))
    assert stage.update(0.75) == ["A.leave(False)", "B.enter", "B.update(0.75, 0.75)"]
    assert (fsm.current_state_time, fsm.timers.remaining(bell)) == (0.5, 0.5)


def test_what_a_guard_held_back_is_left_to_the_ordinary_turn(trace, stage):
    answers = iter([False, True])
    fsm = stage.run(cycle(trace, 0.25, when=lambda fsm: next(answers)))
    assert stage.update(1.0) == ["A.update(1, 1)", "A.leave(False)", "B.enter"]
    assert fsm.current_state_time == 0.0


def test_what_can_leave_held_back_is_left_to_the_ordinary_turn(trace, stage):
    stage.run(cycle(trace, 0.25, "on_enter on_update can_leave"))
    trace.once("A.can_leave", never)
    trace.once("A.can_leave", always)
    assert stage.update(1.0) == ["A.can_leave", "A.update(1, 1)", "A.can_leave", "B.enter"]


def test_a_delay_of_zero_takes_a_frame(trace, stage):
    stage.run(cycle(trace, 0, "on_enter"))
    assert [stage.update(1.0) for _ in range(2)] == [["B.enter"], ["A.enter"]]


def test_the_setting_overrides_the_blueprint_and_is_saved_and_copied(trace):
    blueprint = cycle(trace, 0.25, "")
    fsm, loaded = trace.run(blueprint), Fsm(Hero(), blueprint)
    assert fsm.carry_time
    fsm.carry_time = False
    restore(loaded, json.loads(json.dumps(snapshot(fsm))))
    for each in fsm, loaded, copy.deepcopy(fsm):
        each.update(0.625)
        assert (each.carry_time, each.current_state_name) == (False, "B")


def test_text_and_a_child_are_refused(trace):
    Parent = trace.state("Parent", "")
    blueprint = Blueprint(Parent)
    blueprint.nest(Parent, Blueprint(trace.state("Child", "")))
    fsm = trace.run(blueprint)
    with refused("carry_time"):
        fsm.carry_time = "no"
    with refused("carry_time", "root"):
        fsm.children[0].carry_time = True
    with refused("carry_time"):
        Blueprint(Parent, carry_time="no")
    assert not fsm.carry_time


@pytest.mark.parametrize("carry_time", [False, True])
@pytest.mark.parametrize(
    ("has_won", "after", "end"), [(True, None, "Win"), (True, 0.25, "Win"), (False, None, "Lose")]
)
def test_a_guard_that_is_declared_before_done_is_tried_first(
    trace, stage, carry_time, has_won, after, end
):
    result = []

    async def body(fsm):
        await fsm.wait(0.75)
        result.append(has_won)

    Spin, (Win, Lose) = trace.scripted("Spin", body, ""), trace.states("Win Lose", "on_enter")
    blueprint = Blueprint(Spin, Win, Lose, carry_time=carry_time)
    blueprint.add_transition(Spin, Win, when=lambda fsm: any(result))
    blueprint.add_transition(Spin, Lose, on=DONE, after=after)
    stage.run(blueprint)
    assert stage.update(0.5, 0.5) == ["Spin.end", "Spin.finally", f"{end}.enter"]


@pytest.mark.parametrize("when_due", [{"on": DONE}, {"after": 0.75}])
@pytest.mark.parametrize("priority", [0, 1])
def test_each_guard_of_a_random_choice_is_asked_once(trace, stage, when_due, priority):
    Spin = trace.scripted("Spin", lambda fsm: fsm.wait(0.75), "")
    Rare, Common, Other = trace.states("Rare Common Other", "on_enter")
    blueprint = Blueprint(Spin, Rare, Common, Other, carry_time=True)
    for target in Rare, Common:
        guard = trace.guard(target.__name__, False)
        blueprint.add_transition(Spin, target, when=guard, priority=priority, **when_due)
    blueprint.add_transition(Spin, Other, **when_due)
    stage.run(blueprint)
    assert stage.update(1.0) == ["Spin.end", "Spin.finally", "Rare?", "Common?", "Other.enter"]


def test_guards_into_its_children_do_not_keep_a_parent_from_being_done(trace, stage):
    Fight = trace.scripted("Fight", lambda fsm: fsm.wait(0.75), "")
    Calm, Angry, Wild, Won = trace.states("Calm Angry Wild Won", "on_enter")
    blueprint = Blueprint(Fight, Won, carry_time=True)
    blueprint.nest(Fight, Blueprint(Calm, Angry, Wild))
    blueprint.add_transition(Fight, Wild, when=always)
    blueprint.add_transition(Fight, Angry, when=always)
    blueprint.add_transition(Fight, Won, on=DONE)
    stage.run(blueprint)
    assert stage.update(1.0) == ["Fight.end", "Fight.finally", "Won.enter"]


def test_a_guard_is_asked_again_after_a_change_at_the_same_moment(trace, stage):
    Fight, Calm, Angry, Win, Lose = trace.states("Fight Calm Angry Win Lose", "on_enter")
    blueprint = Blueprint(Fight, Win, Lose, carry_time=True)
    blueprint.nest(Fight, Blueprint(Calm, Angry))
    blueprint.add_transition(Fight, Win, when=lambda fsm: fsm.is_in(Angry), priority=1)
    blueprint.add_transition(Fight, Lose, after=0.5, when=never)
    blueprint.add_transition(Fight, Angry, after=0.5)
    blueprint.add_transition(Fight, Lose, after=0.5)
    stage.run(blueprint)
    assert stage.update(1.0) == ["Angry.enter", "Win.enter"]


def test_a_true_guard_from_any_keeps_its_target_from_a_later_delay(trace, stage):
    Dead, Patrol = trace.states("Dead Patrol", "on_enter")
    blueprint = Blueprint(Dead, Patrol, carry_time=True)
    blueprint.add_transition(ANY, Dead, when=always)
    blueprint.add_transition(ANY, Patrol, after=0.5)
    fsm = stage.run(blueprint)
    assert (stage.update(0.75, 0.75), fsm.current_state_time) == ([], 1.5)


def test_a_loop_of_done_names_the_state_and_the_cause(trace, stage):
    async def on_run(state, fsm): ...

    Alive, Burst = trace.state("Alive", ""), trace.state("Burst", "", on_run=on_run)
    gun, blueprint = Blueprint(Burst), Blueprint(Alive, carry_time=True)
    gun.add_transition(Burst, Burst, on=DONE)
    blueprint.nest(Alive, gun)
    stage.run(blueprint)
    with refused("no time passed", "last to Burst", "DONE", error=TransitionLoopError):
        stage.update(0.25)


def test_more_than_10_000_cuts_raise_and_the_game_can_go_on(trace, stage):
    stage.run(cycle(trace, 1 / 1024, "on_enter"))
    assert len(stage.update(10_000 / 1024)) == 10_000
    with refused("10,000", error=TransitionLoopError):
        stage.update(1e12)
    trace.take()
    assert len(stage.update(4 / 1024)) in (4, 5)


@pytest.mark.parametrize("is_nested", [False, True])
@pytest.mark.parametrize("exit_when", [{"after": 0.5}, {"on": DONE}])
def test_a_buffered_event_comes_before_the_timed_exit(trace, stage, exit_when, is_nested):
    Attack = trace.scripted("Attack", lambda fsm: fsm.wait(0.5), "can_leave")
    Idle, Combo, Parent = trace.states("Idle Combo Parent", "on_enter")
    blueprint = Blueprint(Attack, Idle, Combo, carry_time=True)
    blueprint.add_transition(Attack, Idle, **exit_when)
    blueprint.add_transition(Attack, Combo, on="punch", defer=True)
    if is_nested:
        blueprint, child = Blueprint(Parent), blueprint
        blueprint.nest(Parent, child)
    trace.always("Attack.can_leave", lambda fsm: fsm.current_state_time >= 0.5)
    stage.run(blueprint).send("punch")
    trace.take()
    assert stage.update(0.75) == ["Attack.end", "Attack.finally", "Attack.can_leave", "Combo.enter"]


def test_a_guard_from_any_comes_before_a_timed_transition_and_holds_its_target(trace, stage):
    Aim, Shoot, Down = trace.states("Aim Shoot Down", "on_enter")
    blueprint = Blueprint(Aim, Shoot, Down, carry_time=True)
    blueprint.add_transition(ANY, Down, when=always)
    blueprint.add_transition(Aim, Shoot, after=0.25)
    blueprint.add_transition(Down, Aim, after=0.25)
    stage.run(blueprint)
    assert stage.update(*[0.375] * 8) == ["Down.enter"]


def test_only_the_guards_of_a_higher_priority_are_tried_at_a_cut(trace, stage):
    A, B = trace.states("A B", VISIT)
    blueprint = Blueprint(A, B, carry_time=True)
    blueprint.add_transition(A, B, when=trace.guard("equal", False))
    blueprint.add_transition(A, B, when=trace.guard("higher", False), priority=1)
    blueprint.add_transition(A, B, after=0.25)
    stage.run(blueprint)
    assert stage.update(1.0) == ["higher?", "A.leave(False)", "B.enter", "B.update(1, 1)"]


@pytest.mark.parametrize("rate", [24, 60, 144])
@pytest.mark.parametrize("guard", [None, always])
def test_a_cooldown_allows_as_many_changes_at_any_rate(trace, stage, rate, guard):
    Fire = trace.state("Fire", "on_enter")
    blueprint = Blueprint(Fire, carry_time=True)
    blueprint.add_transition(Fire, Fire, when=guard, cooldown=Timer("reload", 0.1))
    stage.run(blueprint)
    assert len(stage.update(*[1 / rate] * 10 * rate)) == 100


def test_a_cooldown_of_zero_takes_a_frame(trace, stage):
    Fire = trace.state("Fire", "on_enter")
    blueprint = Blueprint(Fire, carry_time=True)
    blueprint.add_transition(Fire, Fire, cooldown=Timer("reload", 0))
    stage.run(blueprint)
    assert stage.update(1.0, 1.0, 1.0) == ["Fire.enter"] * 3


@pytest.mark.parametrize("rate", [24, 60, 144])
def test_a_state_that_is_entered_as_its_cooldown_ends_goes_on_at_once(trace, stage, rate):
    Idle, Attack = trace.state("Idle", ""), trace.state("Attack", "on_enter")
    blueprint = Blueprint(Idle, Attack, carry_time=True)
    blueprint.add_transition(Idle, Attack, cooldown=Timer("reload", 0.1))
    blueprint.add_transition(Attack, Idle, after=0.1)
    stage.run(blueprint)
    assert len(stage.update(*[1 / rate] * 10 * rate)) == 100


def test_a_transition_with_a_cooldown_keeps_its_place_among_the_guards(trace, stage):
    Idle, Dead, Attack = trace.states("Idle Dead Attack", "on_enter")
    blueprint = Blueprint(Idle, Dead, Attack, carry_time=True)
    blueprint.add_transition(Idle, Dead, when=always)
    blueprint.add_transition(Idle, Attack, when=always, cooldown=(reload := Timer("reload", 0.5)))
    stage.run(blueprint).timers.start(reload)
    assert stage.update(1.0) == ["Dead.enter"]


def test_a_higher_priority_wins_at_a_cut_with_no_guard_too(trace, stage):
    A, B, C = trace.states("A B C", "on_enter")
    blueprint = Blueprint(A, B, C, carry_time=True)
    blueprint.add_transition(A, B, after=0.5)
    blueprint.add_transition(A, C, priority=1)
    stage.run(blueprint)
    assert stage.update(1.0) == ["C.enter"]


def test_a_cooldown_that_is_running_again_is_not_due(trace, stage):
    A, B = trace.states("A B", "on_enter on_update")
    blueprint = Blueprint(A, B, carry_time=True)
    blueprint.add_transition(A, B, cooldown=(swap := Timer("swap", 0.75)))
    blueprint.add_transition(B, A, when=trace.guard("give up", False))
    blueprint.add_transition(B, A, cooldown=swap)
    stage.run(blueprint).timers.start(swap)
    assert stage.update(1.0) == ["B.enter", "B.update(1, 1)", "give up?"]


@pytest.mark.parametrize("frames", [1, 8, 256])
@pytest.mark.parametrize("other", ["holds", "is outranked"])
def test_a_transition_that_does_not_fire_leaves_a_cooldowns_end_to_others(
    trace, stage, frames, other
):
    Tower, Shield, Broken = trace.states("Tower Shield Broken", "")
    Load, Shoot = trace.states("Load Shoot", "on_enter")
    shield, gun = Blueprint(Shield, Broken), Blueprint(Load, Shoot)
    shield.add_transition(ANY if other == "holds" else Shield, Shield, cooldown=ENERGY)
    if other == "is outranked":
        shield.add_transition(Shield, Broken, priority=1, when=is_rested)
    gun.add_transition(Load, Shoot, cooldown=ENERGY)
    (tower := Blueprint(Tower, carry_time=True)).nest(Tower, shield, gun)
    fsm = stage.run(tower)
    fsm.timers.start(ENERGY)
    assert stage.update(*[0.5 / frames] * frames) == ["Shoot.enter"]
    assert fsm.children[1].current_state_time == pytest.approx(0.2)


@pytest.mark.parametrize("frames", [1, 8, 256])
def test_a_state_that_is_entered_as_a_cooldown_ends_can_use_it(trace, stage, frames):
    A, B, C = trace.states("A B C", "on_enter")
    blueprint = Blueprint(A, B, C, carry_time=True)
    blueprint.add_transition(A, B, when=is_rested)
    blueprint.add_transition((A, B), C, cooldown=ENERGY)
    fsm = stage.run(blueprint)
    fsm.timers.start(ENERGY)
    assert stage.update(*[0.5 / frames] * frames) == ["B.enter", "C.enter"]
    assert fsm.current_state_time == pytest.approx(0.2)


@pytest.mark.parametrize("replaced", [None, "transition", "state"])
def test_a_cooldown_that_a_hook_cancels_does_not_loop(trace, stage, replaced):
    old_states = []  # kept, so that a new one cannot have the id of an old one

    def shoot(fsm):
        fsm.timers.cancel(reload)
        if replaced:
            fsm.remove_transition(Idle, Shoot)
            if replaced == "state":
                old_states.append(fsm.get_state(Idle))
                fsm.remove_state(Idle)
                fsm.add_state(Idle())
            fsm.add_transition(Idle, Shoot, cooldown=reload)
        fsm.change_state(Idle)

    Rest, Idle, Shoot = trace.states("Rest Idle Shoot", "on_enter")
    blueprint = Blueprint(Rest, Idle, Shoot, carry_time=True)
    trace.always("Rest.enter", lambda fsm: fsm.change_state(Idle))
    blueprint.add_transition(Idle, Shoot, cooldown=(reload := Timer("reload", 0.75)))
    trace.always("Shoot.enter", shoot)
    stage.run(blueprint).timers.start(reload)
    assert stage.update(1.0) == ["Shoot.enter", "Idle.enter"] * 2  # at the cut, and in its turn


@pytest.mark.parametrize("timing", ["cooldown", "after"])
def test_a_due_transition_that_another_beats_waits_for_the_normal_update(trace, stage, timing):
    Guard, Shoot, Calm, Alert = trace.states("Guard Shoot Calm Alert", "on_enter")
    reload = Timer("reload", 0.75)
    blueprint = Blueprint(Guard, Shoot, carry_time=True)
    blueprint.nest(Guard, Blueprint(Calm, Alert))
    blueprint.add_transition(Guard, Alert, when=lambda fsm: True, priority=1)
    blueprint.add_transition(Guard, Shoot, **{timing: reload if timing == "cooldown" else 0.75})
    fsm = stage.run(blueprint)
    fsm.timers.start(reload)
    assert (stage.update(1.0), fsm.current_state_time) == (["Alert.enter", "Shoot.enter"], 0)


@pytest.mark.parametrize("rate", [1, 24, 60, 1000])
@pytest.mark.parametrize("is_child", [False, True])
def test_a_time_scale_that_is_set_inside_a_frame_counts_from_that_moment(
    trace, stage, rate, is_child
):
    def scale_to(scale):
        return lambda fsm: (setattr(fsm, "time_scale", scale), trace.add(str(scale)))

    Run, Stun, Top = trace.states("Run Stun Top", "")
    hit_stop = Blueprint(Run, Stun, carry_time=True)
    hit_stop.add_transition(Run, Stun, after=0.31, action=scale_to(0.1))
    hit_stop.add_transition(Stun, Run, after=0.02, action=scale_to(1))
    (outer := Blueprint(Top)).nest(Top, hit_stop)
    fsm = stage.run(outer if is_child else hit_stop)
    assert [line for _ in range(3 * rate) for line in stage.update(1 / rate)] == [
        *["0.1", "1"] * 5,
        "0.1",
    ]
    assert (fsm.children[0] if is_child else fsm).current_state_time == pytest.approx(0.014)


@pytest.mark.parametrize(("old", "new"), [(1, 0.25), (1, 0), (0, 1), (0.5, 2)])
def test_a_time_scale_that_a_posted_event_sets_counts_for_that_frame(trace, stage, old, new):
    A = trace.state("A", "", on_event=lambda state, fsm, scale: setattr(fsm, "time_scale", scale))
    fsm = stage.run(Blueprint(A, carry_time=True))
    fsm.time_scale = old
    fsm.post(new)
    stage.update(1.0)
    assert fsm.current_state_time == new


@pytest.mark.parametrize("interval", [1.0, 0.0])
def test_a_new_time_scale_leaves_alone_the_time_gathered_for_an_interval(trace, stage, interval):
    A, B = trace.states("A B", "")
    blueprint = Blueprint(A, B, carry_time=True)
    blueprint.add_transition(A, B, after=0.25, action=lambda fsm: setattr(fsm, "time_scale", 1))
    fsm = stage.run(blueprint)
    fsm.update_interval = 1.0
    stage.update(0.875)
    fsm.time_scale, fsm.update_interval = 0.125, interval
    stage.update(1.0)
    assert (fsm.is_in(B), fsm.current_state_time) == (True, 0.75)


@pytest.mark.parametrize("frames", [1, 8, 256])
def test_a_parents_transitions_into_its_regions_all_fire_at_their_moment(trace, stage, frames):
    blueprint = Blueprint(Boss := trace.state("Boss", ""), carry_time=True)
    limbs = [trace.states(f"Calm{n} Angry{n}", "on_enter") for n in range(3)]
    blueprint.nest(Boss, *(Blueprint(*each) for each in limbs))
    for _, angry in limbs:
        blueprint.add_transition(Boss, angry, after=1.25)
    fsm = stage.run(blueprint)
    assert stage.update(*[4 / frames] * frames) == [f"Angry{n}.enter" for n in range(3)]
    assert [child.current_state_time for child in fsm.children] == [2.75] * 3


@pytest.mark.parametrize("frames", [1, 8, 256])
def test_done_is_tried_at_the_moment_when_a_childs_cue_ends_the_script(trace, stage, frames):
    async def on_run(state, fsm):
        await fsm.wait_for("landed")

    Jump, Rest = trace.state("Jump", "", on_run=on_run), trace.state("Rest", "on_enter")
    Fall = trace.state("Fall", "", land=at(1.25)(lambda state, fsm: fsm.send("landed")))
    blueprint = Blueprint(Jump, Rest, carry_time=True)
    blueprint.nest(Jump, Blueprint(Fall))
    blueprint.add_transition(Jump, Rest, on=DONE)
    fsm = stage.run(blueprint)
    assert stage.update(*[4 / frames] * frames) == ["Rest.enter"]
    assert fsm.current_state_time == 2.75


def test_a_parents_cooldown_of_no_length_leaves_its_transition_to_the_normal_update(trace, stage):
    Boss, Idle = trace.states("Boss Idle", "")
    Shoot = trace.state("Shoot", "on_leave", on_enter=lambda state, fsm: fsm.change_state(Idle))
    blueprint = Blueprint(Boss, carry_time=True)
    blueprint.nest(Boss, Blueprint(Idle, Shoot))
    blueprint.add_transition(Boss, Shoot, after=0.5, cooldown=Timer("none", 0))
    stage.run(blueprint)
    assert [stage.update(1.0) for _ in range(2)] == [["Shoot.leave(False)"] * n for n in (2, 1)]


def test_a_push_with_a_cooldown_of_no_length_is_left_to_the_normal_update(trace, stage):
    Patrol = trace.state("Patrol", "")
    Shoot = trace.state("Shoot", "on_leave", on_enter=lambda state, fsm: fsm.pop_state())
    blueprint = Blueprint(Patrol, Shoot, carry_time=True)
    blueprint.add_transition(Patrol, Shoot, after=0.5, cooldown=Timer("none", 0), push=True)
    stage.run(blueprint)
    assert [stage.update(1.0) for _ in range(2)] == [["Shoot.leave(False)"] * n for n in (2, 1)]


@pytest.mark.parametrize("frames", [1, 4, 64])
def test_a_cooldown_declared_with_no_length_is_exact_when_started_with_one(trace, stage, frames):
    Boss, Idle = trace.states("Boss Idle", "")
    Shoot, gun = trace.state("Shoot", "on_enter"), Timer("gun", 0)
    blueprint = Blueprint(Boss, carry_time=True)
    blueprint.nest(Boss, Blueprint(Idle, Shoot))
    blueprint.add_transition(Boss, Shoot, after=0.25, cooldown=gun)
    fsm = stage.run(blueprint)
    fsm.timers.start(gun, 0.625)
    assert stage.update(*[1 / frames] * frames) == ["Shoot.enter"]
    assert fsm.children[0].current_state_time == 0.375


@pytest.mark.parametrize("declared", [0, 1])
def test_a_cooldown_started_with_no_length_allows_one_shot_in_a_frame(trace, stage, declared):
    def shoot(state, fsm):
        fsm.timers.start(gun, 0)
        fsm.change_state(Idle)

    Idle, gun = trace.state("Idle", ""), Timer("gun", declared)
    Shoot = trace.state("Shoot", "on_leave", on_enter=shoot)
    blueprint = Blueprint(Idle, Shoot, carry_time=True)
    blueprint.add_transition(Idle, Shoot, cooldown=gun)
    stage.run(blueprint)
    assert [stage.update(0.25) for _ in range(3)] == [["Shoot.leave(False)"]] * 3


@pytest.mark.parametrize("frames", [1, 2, 64])
def test_a_state_that_a_timer_of_no_length_uncovers_is_tried_at_that_moment(trace, stage, frames):
    Idle, Next = trace.states("Idle Next", "on_leave")
    tick = Timer("tick", 0)
    Flinch = trace.state("Flinch", "on_leave", on_enter=lambda state, fsm: fsm.timers.start(tick))
    blueprint = Blueprint(Idle, Flinch, Next, carry_time=True)
    blueprint.add_transition(Idle, Flinch, after=0.25, push=True, cooldown=Timer("once", 9))
    blueprint.add_transition(Idle, Next, after=0.25)
    blueprint.add_transition(Flinch, POP, on=tick)
    fsm = stage.run(blueprint)
    assert stage.update(*[1 / frames] * frames) == ["Flinch.leave(False)", "Idle.leave(False)"]
    assert fsm.current_state_time == 0.75


@pytest.mark.parametrize("depth", [1, 2])
@pytest.mark.parametrize("frames", [1, 5, 64])
def test_a_child_that_is_uncovered_at_its_moment_is_tried_then(trace, stage, frames, depth):
    Fight, Roar, Middle, Aim, Shoot = trace.states("Fight Roar Middle Aim Shoot", "on_leave")
    child = Blueprint(Aim, Shoot)
    child.add_transition(Aim, Shoot, after=0.25)
    if depth == 2:
        inner, child = child, Blueprint(Middle)
        child.nest(Middle, inner)
    blueprint = Blueprint(Fight, Roar, carry_time=True)
    blueprint.nest(Fight, child)
    blueprint.add_transition(Fight, Roar, after=0.25, push=True, cooldown=Timer("once", 9))
    blueprint.add_transition(Roar, POP, after=0.33)
    fsm = stage.run(blueprint)
    assert stage.update(*[1 / frames] * frames) == ["Roar.leave(False)", "Aim.leave(False)"]
    for _ in range(depth):
        [fsm] = fsm.children
    assert fsm.current_state_time == pytest.approx(0.42)


@pytest.mark.parametrize("frames", [1, 2, 64])
def test_a_child_that_an_event_enters_and_that_is_done_at_once_loses_no_time(trace, stage, frames):
    async def on_run(state, fsm):
        pass

    Top, Idle, Shoot = trace.states("Top Idle Shoot", "on_leave")
    Reload = trace.state("Reload", "on_leave", on_run=on_run)
    gun, blueprint = Blueprint(Idle, Reload, Shoot), Blueprint(Top, carry_time=True)
    gun.add_transition(Idle, Reload, on="fire")
    gun.add_transition(Reload, Shoot, on=DONE)
    blueprint.nest(Top, gun)
    fsm = stage.run(blueprint)
    stage.update(0.5)
    fsm.send("fire")
    assert stage.update(*[1 / frames] * frames) == ["Idle.leave(False)", "Reload.leave(False)"]
    assert (fsm.is_in(Shoot), fsm.children[0].current_state_time) == (True, 1.0)


@pytest.mark.parametrize("frames", [1, 2, 64])
def test_a_parent_whose_child_an_event_finishes_loses_no_time(trace, stage, frames):
    Top, Idle, Next = trace.states("Top Idle Next", "on_leave")
    End = trace.state("End", "on_leave", is_final=True)
    child, blueprint = Blueprint(Idle, End), Blueprint(Top, Next, carry_time=True)
    child.add_transition(Idle, End, on="end")
    blueprint.nest(Top, child)
    blueprint.add_transition(Top, Next, on=DONE)
    fsm = stage.run(blueprint)
    stage.update(0.5)
    fsm.send("end")
    lines = stage.update(*[1 / frames] * frames)
    assert lines == ["Idle.leave(False)", "End.leave(False)", "Top.leave(False)"]
    assert fsm.current_state_time == 1.0


def test_the_error_of_a_delay_that_is_sampled_at_a_cut_is_noted(trace, stage):
    stage.run(cycle(trace, fail()))
    with pytest.raises(Boom, match=r"Raised in .*A -> B"):
        stage.update(1)


def test_a_state_that_its_cue_covers_does_nothing_more_at_that_moment(trace, stage):
    Cover, B, Inner, Next = trace.states("Cover B Inner Next", "on_enter")
    cue = at(0.25)(lambda self, fsm: fsm.push_state(Cover))
    A = trace.scripted("A", lambda fsm: fsm.wait(0.25), "", cue=cue)
    inner, blueprint = Blueprint(Inner, Next), Blueprint(A, B, Cover, carry_time=True)
    inner.add_transition(Inner, Next, after=0.25)
    blueprint.nest(A, inner)
    blueprint.add_transition(A, B, after=0.25)
    stage.run(blueprint)
    assert stage.update(1) == ["Cover.enter"]


@pytest.mark.parametrize("wait", [Fsm.next_frame, lambda fsm: fsm.wait(0)])
def test_a_wait_for_the_next_frame_does_not_end_at_a_cut(trace, stage, wait):
    cue = at(0.25)(lambda self, fsm: trace.add("cue"))
    stage.run(Blueprint(trace.scripted("A", wait, cue=cue), carry_time=True))
    assert stage.update(1) == ["cue", "A.update(1, 1)", "A.end", "A.finally"]


def test_a_copy_restarts_its_script_before_the_first_cut(trace):
    A = trace.scripted("A", lambda fsm: fsm.wait(0.25), restartable=True)
    fsm = trace.run(Blueprint(A, carry_time=True))
    copy.deepcopy(fsm).update(1)
    assert trace.take() == ["A.run", "A.end", "A.finally", "A.update(1, 1)"]


@pytest.mark.parametrize("way", ["snapshot", "copy"])
@pytest.mark.parametrize("order", [1, -1])
def test_restarting_a_script_does_not_cut_the_frame_for_another_region(trace, way, order):
    Listen = trace.scripted("Listen", lambda fsm: fsm.wait_for("bell"), "", restartable=True)
    Block = trace.scripted("Block", lambda fsm: fsm.wait_for("release"), "")
    Punch = trace.state("Punch", "on_enter", cue=at(0.25)(lambda self, fsm: trace.add("cue")))
    Fight = trace.state("Fight", "")
    arms = Blueprint(Block, Punch)
    arms.add_transition(Block, Punch, on=DONE)
    blueprint = Blueprint(Fight, carry_time=True)
    blueprint.nest(Fight, *[Blueprint(Listen), arms][::order])
    fsm = trace.run(blueprint)
    fsm.update(0.5)
    fsm.send("release")
    trace.take()

    twin = copy.deepcopy(fsm) if way == "copy" else Fsm(Hero(), blueprint)
    if way == "snapshot":
        restore(twin, snapshot(fsm))
    twin.update(0.5)

    assert trace.take() == ["Listen.run", "Punch.enter"]
    assert [child.current_state_time for child in twin.children[::order]] == [1, 0]


def test_a_restarted_script_that_covers_its_parent_leaves_its_child_paused(trace):
    async def body(fsm):
        if fsm.root is not original:
            fsm.root.push_state(Menu)
        await fsm.wait(9)

    Play, Menu = trace.states("Play Menu", "")
    Fight = trace.scripted("Fight", body, "", restartable=True)
    Swing = trace.scripted("Swing", lambda fsm: fsm.wait(9), "on_pause on_resume", restartable=True)
    middle, blueprint = Blueprint(Fight), Blueprint(Play, Menu, carry_time=True)
    middle.nest(Fight, Blueprint(Swing))
    blueprint.nest(Play, middle)
    original = Fsm(Hero(), blueprint)
    original.start()
    trace.take()

    twin = copy.deepcopy(original)
    twin.update(0.125)
    assert trace.take() == ["Fight.run", "Swing.pause"]
    twin.pop_state()
    assert trace.take() == ["Swing.resume", "Swing.run"]


def test_a_copied_child_that_is_unpaused_at_a_cut_restarts_its_script_before_its_cue(trace):
    unpause = at(0.5)(lambda self, fsm: setattr(fsm.children[0], "paused", False))
    cue = at(0)(lambda self, fsm: trace.add("cue"))
    Parent = trace.state("Parent", "", unpause=unpause)
    Aim = trace.scripted("Aim", lambda fsm: fsm.wait(9), "", restartable=True, cue=cue)
    blueprint = Blueprint(Parent, carry_time=True)
    blueprint.nest(Parent, Blueprint(Aim))
    fsm = trace.run(blueprint)
    fsm.children[0].paused = True

    twin = copy.deepcopy(fsm)
    twin.update(1)

    assert trace.take() == ["Aim.run", "cue"]


@pytest.mark.parametrize("way", ["snapshot", "copy"])
@pytest.mark.parametrize("depth", [1, 2])
def test_a_restarted_wait_counts_the_turns_that_an_update_interval_skips(trace, way, depth):
    Aim = trace.scripted("Aim", lambda fsm: fsm.wait(1), "", restartable=True)
    blueprint = unpausing_parent(trace, Aim, depth)
    fsm = trace.run(blueprint)
    fsm.children[0].paused, fsm.children[0].update_interval = True, 0.5
    trace.take()

    twin = copy.deepcopy(fsm) if way == "copy" else Fsm(Hero(), blueprint)
    if way == "snapshot":
        restore(twin, snapshot(fsm))
    for _ in range(3):
        twin.update(0.25)
    assert trace.take() == ["Aim.run"]
    twin.update(0.25)
    assert trace.take() == ["Aim.end", "Aim.finally"]


def test_a_script_that_covers_its_parent_as_it_restarts_in_a_skipped_turn_gets_no_time(trace):
    async def body(fsm):
        if fsm.root is not original:
            fsm.root.push_state(Menu)
        await fsm.wait(9)

    Menu = trace.state("Menu", "on_enter")
    blueprint = unpausing_parent(trace, trace.scripted("Aim", body, "", restartable=True), 1, Menu)
    original = Fsm(Hero(), blueprint)
    original.start()
    original.children[0].paused, original.children[0].update_interval = True, 0.5
    trace.take()

    twin = copy.deepcopy(original)
    twin.update(0.25)
    twin.pop_state()

    assert trace.take() == ["Aim.run", "Menu.enter"]
    assert twin.children[0].current_state_time == 0


def test_a_child_that_is_entered_again_as_it_restarts_in_a_skipped_turn_gets_no_time(trace):
    async def body(fsm):
        if fsm.root is not original and fsm.root.previous_state is None:
            fsm.root.change_state(type(fsm.root.current_state))
        await fsm.wait(9)

    Aim = trace.scripted("Aim", body, "", restartable=True)
    original = Fsm(Hero(), unpausing_parent(trace, Aim, 1))
    original.start()
    original.children[0].paused, original.children[0].update_interval = True, 0.5

    twin = copy.deepcopy(original)
    twin.update(0.25)

    assert (twin.current_state_time, twin.children[0].current_state_time) == (0, 0)


def unpausing_parent(trace, innermost, depth, *others):
    def unpause(self, fsm, dt, real_dt):
        fsm.children[0].paused = False

    below = Blueprint(innermost)
    if depth == 2:
        Middle = trace.state("Middle", "")
        below = Blueprint(Middle)
        below.nest(Middle, Blueprint(innermost))
    Parent = trace.state("Parent", "", on_update=unpause)
    blueprint = Blueprint(Parent, *others, carry_time=True)
    blueprint.nest(Parent, below)
    return blueprint


def test_a_state_is_not_done_at_a_cut_before_its_delay_has_passed(trace, stage):
    A, B = trace.scripted("A", lambda fsm: fsm.wait(0.25), ""), trace.state("B", "on_enter")
    blueprint = Blueprint(A, B, carry_time=True)
    blueprint.add_transition(ANY, B, when=trace.guard("any", False))
    blueprint.add_transition(A, B, on=DONE, after=2)
    stage.run(blueprint)
    assert stage.update(1) == ["A.end", "A.finally", "any?"]
