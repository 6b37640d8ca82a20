"""Edits that keep a machine's states: it goes on where it is, with the new code."""

import random

import pytest

from gameframework import POP, Fsm, FsmState

from .project import Owner

GUARD = """
    SPEED = 1

    class Idle(Recorded):
        def on_update(self, fsm, dt, real_dt):
            fsm.owner.log.append(f"walk {SPEED}")

    class Rest(Recorded):
        pass

    class Chase(Recorded):
        pass

    GUARD = Blueprint(Idle, Rest, Chase)
    GUARD.add_transition(Idle, Chase, when=lambda fsm: fsm.owner.hp < 5)
    GUARD.add_transition(Rest, Chase, after=100)
"""
REST = "class Rest(Recorded):\n    pass"


def rest_with(*lines):
    return REST, "\n    ".join(["class Rest(Recorded):", *lines])


def resting(project, host, *edit):
    project.write("enemy", GUARD)
    project.edit(*edit)
    enemy = project.module("enemy")
    host.start(enemy.GUARD).change_state(enemy.Rest)
    host.take()
    return enemy


def test_a_changed_hook_and_constant_apply_from_the_next_frame_and_no_hook_runs(project, host):
    fsm = host.start(project.load(GUARD).GUARD)
    host.run(30)
    state = fsm.current_state
    project.reload("SPEED = 1", "SPEED = 2", "walk", "run")
    assert (fsm.current_state, fsm.current_state_time) == (state, 3.0)
    assert host.run(2) == ["run 2", "run 2"]


def test_a_changed_guard_applies(project, host):
    host.start(project.load(GUARD).GUARD)
    host.run(30)
    project.reload("hp < 5", "hp < 50")
    assert host.run() == ["walk 1", "Idle.leave", "Chase.enter"]


def test_a_sleeping_machine_obeys_a_shortened_delay(project, host):
    resting(project, host)
    host.run(30)
    project.reload("after=100", "after=3.5")
    assert host.run(4) == []
    assert host.run() == ["Rest.leave", "Chase.enter"]


def test_a_sleeping_state_that_gains_on_update_gets_it_until_it_loses_it(project, host):
    resting(project, host)
    host.run(30)
    edit = rest_with("def on_update(self, fsm, dt, real_dt): fsm.owner.log.append('snore')")
    project.reload(*edit)
    assert host.run(2) == ["snore", "snore"]
    project.reload(*edit[::-1])
    assert host.run(2) == []


def test_a_lone_machine_that_is_never_updated_takes_a_new_event(project):
    enemy = project.load(GUARD)
    fsm = Fsm(Owner(), enemy.GUARD)
    fsm.start()
    project.reload("", "GUARD.add_transition(Idle, Rest, on='tired')")
    assert fsm.send("tired")
    assert fsm.is_in(enemy.Rest)


def test_a_machine_of_state_instances_follows_a_hook_that_takes_the_place_of_another(project, host):
    enemy = project.load(GUARD)
    fsm = host.start(enemy.Idle(), enemy.Rest())
    host.run(30)
    project.reload("on_update(self, fsm, dt, real_dt)", "on_event(self, fsm, event)")
    assert host.run() == []
    fsm.send("hit")
    assert host.take() == ["walk 1"]


def test_the_stack_blackboard_timers_and_sampled_delays_are_kept(project, host):
    enemy = resting(
        project,
        host,
        "after=100",
        "after=lambda fsm: fsm.owner.log.append('sampled') or 1",
        "",
        "BELL = Timer('bell', 5)",
    )
    fsm = host.fsm
    fsm.blackboard["gold"] = 3
    fsm.timers.start(enemy.BELL)
    assert host.run(5) == ["sampled"]
    fsm.push_state(enemy.Chase)
    project.reload("or 1", "or 9", "'bell', 5", "'bell', 7")
    assert [type(state) for state in fsm.stack] == [enemy.Rest, enemy.Chase]
    assert (fsm.blackboard["gold"], fsm.timers.remaining(enemy.BELL)) == (3, 4.5)
    fsm.pop_state()
    assert host.run(4) == ["Chase.enter", "Chase.leave"]
    assert host.run() == ["Rest.leave", "Chase.enter"]


def test_each_sampled_delay_stays_with_its_transition_when_another_is_put_first(project, host):
    short = "GUARD.add_transition(Rest, Chase, after=lambda fsm: 1, when=lambda fsm: False)\n"
    long = "GUARD.add_transition(Rest, Chase, after=lambda fsm: 2)\n"
    resting(project, host, "", short + long)
    host.run(5)
    project.reload(short + long, long + short)
    assert host.run(14) == []
    assert host.run() == ["Rest.leave", "Chase.enter"]


def test_run_time_edits_are_kept_beside_the_changes(project, host):
    enemy = project.load(GUARD + "    class Extra(Recorded): pass\n")
    fsm = host.start(enemy.GUARD)
    fsm.add_state(enemy.Extra())
    fsm.add_transition(enemy.Rest, enemy.Extra, on="x")
    fsm.remove_transition(enemy.Idle, enemy.Chase)
    fsm.remove_state(enemy.Chase)
    fsm.default_state = enemy.Rest
    host.take()
    for tired in "tired", "weary":
        project.reload("hp < 5", "hp < 50", "", f"GUARD.add_transition(Idle, Rest, on='{tired}')")
    assert host.run() == ["walk 1"]
    assert [fsm.send("weary"), fsm.send("x")] == [True, True]
    assert [type(each) for each in fsm.get_all_states()] == [enemy.Idle, enemy.Rest, enemy.Extra]
    assert fsm.default_state is enemy.Rest


SCRIPT = rest_with(
    "async def on_run(self, fsm):",
    "    fsm.owner.log.append('old top')",
    "    await fsm.wait(1)",
    "    fsm.owner.log.append('old end')",
)


def test_a_script_under_way_finishes_on_its_old_code(project, host):
    enemy = resting(project, host, *SCRIPT)
    host.run(5)
    project.reload("'old", "'new")
    assert host.run(5) == ["old end"]
    host.fsm.change_state(enemy.Rest)
    assert host.run(10) == ["Rest.leave", "Rest.enter", "new top", "new end"]


def test_a_script_that_is_deleted_finishes_and_does_not_start_again(project, host):
    enemy = resting(project, host, *SCRIPT)
    host.run(5)
    project.reload(*SCRIPT[::-1])
    assert host.run(5) == ["old end"]
    host.fsm.change_state(enemy.Rest)
    assert host.run(20) == ["Rest.leave", "Rest.enter"]


@pytest.mark.parametrize("is_covered", [False, True])
def test_a_deleted_script_finishes_after_a_run_time_edit_too(project, host, is_covered):
    class Cover(FsmState): ...

    resting(project, host, *SCRIPT)
    host.run(5)
    project.reload(*SCRIPT[::-1])
    host.fsm.add_state(Cover())
    if is_covered:
        host.fsm.push_state(Cover)
        host.fsm.add_transition(Cover, POP, on="back")
        host.fsm.send("back")
    assert host.run(5) == ["old end"]


def test_a_script_that_an_active_state_gains_starts_at_its_next_update(project, host):
    resting(project, host)
    host.run(30)
    project.reload(*SCRIPT)
    assert host.take() == []
    assert host.run() == ["old top"]
    assert host.run(10) == ["old end"]


def cue(decorator, name):
    return f"@{decorator}", f"def {name}(self, fsm): fsm.owner.log.append('{name}')"


def test_a_cue_that_an_earlier_cue_reloads_away_does_not_run(project, host):
    first = "@at(0.1)", "def first(self, fsm): fsm.owner.reload()"
    resting(project, host, *rest_with(*first, *cue("at(0.2)", "gone"), *cue("at(0.3)", "kept")))
    host.owner.reload = lambda: project.reload("\n    ".join(cue("at(0.2)", "gone")), "")
    assert host.run(dt=1.0) == ["kept"]


def test_cues_neither_repeat_nor_make_up_for_the_time_before_the_edit(project, host):
    cues = *cue("at(0.5)", "done"), *cue("at(9)", "moved"), *cue("every(1.0)", "beat")
    resting(project, host, *rest_with(*cues))
    assert host.run(20) == ["done", "beat", "beat"]
    added = "\n    ".join(["", *cue("at(1)", "missed"), *cue("at(2.1)", "new")])
    project.reload("at(9)", "at(1.5)", "every(1.0)", "every(0.2)", "'beat')", f"'beat'){added}")
    assert host.run() == ["moved", "new"]
    assert host.run() == ["beat"]


def test_a_method_keeps_its_later_cue_when_one_that_has_run_is_removed(project, host):
    resting(project, host, *rest_with("@at(0.2)", *cue("at(0.8)", "hit")))
    assert host.run(5) == ["hit"]
    project.reload("@at(0.2)", "")
    assert [host.run(2), host.run(1), host.run(9)] == [[], ["hit"], []]


def test_a_sleeping_state_gains_its_first_cue(project, host):
    resting(project, host)
    host.run(30)
    project.reload(*rest_with(*cue("at(3.2)", "ring")))
    assert [host.run(), host.run()] == [[], ["ring"]]


def test_cues_of_one_moment_run_in_their_new_order(project, host):
    first, second = cue("at(1)", "first"), cue("at(1)", "second")
    resting(project, host, *rest_with(*first, *second))
    project.reload(rest_with(*first, *second)[1], rest_with(*second, *first)[1])
    assert host.run(10) == ["second", "first"]


DEFERRED = "action=lambda fsm, event: fsm.owner.log.append('old ' + event)"


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (("'old ", "'new "), ["Rest.leave", "new go", "Idle.enter"]),
        (("GUARD.add_transition(Rest, Idle", "# "), []),
    ],
)
def test_a_deferred_transition_fires_as_it_is_now_declared(project, host, edit, expected):
    lock = rest_with("def can_leave(self, fsm): return fsm.owner.hp < 5")
    declared = f"GUARD.add_transition(Rest, Idle, on='go', defer=True, {DEFERRED})"
    resting(project, host, *lock, "", declared)
    host.fsm.send("go")
    project.reload(*edit)
    host.owner.hp = 0
    assert host.run() == expected


def test_a_blueprints_options_apply(project, host):
    enemy = resting(project, host)
    host.run(30)
    options = "Rest, Chase, carry_time=True, fade_time=1)"
    project.reload("Idle, Rest, Chase)", f"Idle, {options}", "after=100", "after=3.075")
    host.run()
    assert host.fsm.current_state_time == pytest.approx(0.025)
    assert host.fsm.weight(enemy.Chase) == pytest.approx(0.025)


def test_a_games_own_hook_that_was_stored_calls_the_new_code(project, host):
    enemy = resting(project, host, *rest_with("def draw(self, fsm): fsm.owner.log.append('old')"))
    draw = enemy.Rest.draw
    host.fsm.call_hook(draw)
    project.reload("'old'", "'new'", "def draw", "@hook(while_paused=True)\n    def draw")
    host.fsm.paused = True
    host.fsm.call_hook(draw)
    assert host.take() == ["old", "new"]


TUNED = """
    @dataclass
    class Chase(FsmState):
        speed: float = 1.0
        reach: float = 2.0

    GUARD = Blueprint(partial(Chase, reach=3.0))
"""


def test_a_changed_default_or_argument_applies_where_the_old_value_still_stands(project, host):
    enemy = project.load(TUNED)
    plain, tired = host.start(enemy.GUARD).current_state, Fsm(Owner(), enemy.GUARD)
    tired.get_state(enemy.Chase).speed = 0.5
    by_hand = Fsm(Owner(), enemy.Chase(reach=7.0))
    project.reload("1.0", "10.0", "3.0", "30.0", "2.0", "20.0")
    assert vars(plain) == {"speed": 10.0, "reach": 30.0}
    assert vars(tired.get_state(enemy.Chase)) == {"speed": 0.5, "reach": 30.0}
    assert vars(by_hand.get_state(enemy.Chase)) == {"speed": 10.0, "reach": 7.0}


def test_a_subclass_of_blueprint_is_reloaded_too(project, host):
    enemy = project.load("""
        class Plan(Blueprint): ...
        class Idle(FsmState): ...
        class Chase(FsmState): ...
        GUARD = Plan(Idle, Chase)
        GUARD.add_transition(Idle, Chase, after=100)
    """)
    fsm = host.start(enemy.GUARD)
    project.reload("100", "0")
    host.run()
    assert fsm.current_state_name == "Chase"


def test_a_changed_array_applies_where_the_old_value_still_stands(project):
    pytest.importorskip("numpy")
    enemy = project.load("""
        import numpy
        class Jump(FsmState):
            def __init__(self):
                self.push = numpy.array([0, 10])
    """)
    machines = [Fsm(Owner(), enemy.Jump()) for _ in range(2)]
    machines[1].get_state(enemy.Jump).push[0] = 5
    project.reload("10", "20")
    assert [fsm.get_state(enemy.Jump).push.tolist() for fsm in machines] == [[0, 20], [5, 10]]


@pytest.mark.parametrize("parameters", ["speed", "speed, /", "speed, /, hp=1"])
def test_each_state_gains_new_attributes_of_its_own(project, parameters):
    enemy = project.load(f"""
        class Chase(FsmState):
            def __init__(self, {parameters}):
                self.speed = speed
            def stop(self): ...
    """)
    machines = [Fsm(Owner(), enemy.Chase(speed)) for speed in (1, 2)]
    project.reload("= speed", "= speed; self.seen = [speed]; self.callback = self.stop")
    states = [fsm.get_state(enemy.Chase) for fsm in machines]
    assert [state.seen for state in states] == [[1], [2]]
    assert [state.callback.__self__ for state in states] == states


def test_an_attribute_that_starts_at_random_is_kept_and_takes_nothing_from_random(project):
    enemy = project.load("""
        import random
        class Chase(FsmState):
            def __init__(self):
                self.side = random.choice([-1, 1])
        GUARD = Blueprint(Chase)
    """)
    machines = [Fsm(Owner(), enemy.GUARD) for _ in range(20)]
    before = random.getstate(), [fsm.get_state(enemy.Chase).side for fsm in machines]
    for _ in range(10):
        project.reload()
    assert (random.getstate(), [fsm.get_state(enemy.Chase).side for fsm in machines]) == before


def test_a_default_may_become_an_object_that_has_no_equality(project, host):
    enemy = project.load("""
        class Route: ...
        class Chase(FsmState):
            def __init__(self):
                self.route = None
    """)
    fsm = host.start(enemy.Chase())
    project.reload("None", "Route()")
    assert type(fsm.current_state.route) is enemy.Route


@pytest.mark.parametrize(
    "hook", ["on_update(self, fsm, dt, real_dt)", "on_event(self, fsm, event)"]
)
def test_a_state_may_reload_its_own_file(project, host, hook):
    resting(project, host, *rest_with(f"def {hook}: fsm.owner.act()"))
    host.owner.act = lambda: None
    host.run(30)
    host.owner.act = lambda: project.reload(
        "(Idle, Rest, C", "(Idle, C", "GUARD.add_transition(R", "#"
    )
    host.fsm.post("F5")
    assert host.run() == ["Rest.leave", "Idle.enter", "Rest.destroy"]
    assert host.run() == ["walk 1"]


def test_a_batch_uses_new_hooks_settings_and_defaults(project):
    batches = pytest.importorskip("gameframework.batch")
    enemy = project.load("""
        from gameframework.batch import BatchState
        @dataclass
        class Drift(BatchState):
            speed: int = 1
            # more
        class Flee(BatchState):
            pass
    """)
    batch = batches.FsmBatch(Owner(), enemy.Drift(), enemy.Flee(), capacity=2)
    batch.spawn(2)
    batch.update(0.5)
    update = "def on_update(self, batch, rows, dt, real_dt): batch.owner.log.append(self.speed)"
    project.reload("= 1", "= 2", "# more", f"fade_out_time = 1\n    {update}")
    batch.change_state(0, enemy.Flee)
    batch.update(0.25)
    assert (batch.owner.log, batch.times.tolist()) == ([2], [0.25, 0.75])
    assert batch.weights(enemy.Flee).tolist() == [0.25, 0.0]


def test_a_running_timer_keeps_its_time_and_a_new_action_and_cooldown_apply(project, host):
    enemy = project.load("""
        TICK, REST = Timer("tick", 1.0), Timer("rest", 5)
        class Idle(Recorded): ...
        class Chase(Recorded): ...
        GUARD = Blueprint(Idle, Chase)
        GUARD.add_transition(
            Idle, Chase, on=TICK, cooldown=REST, action=lambda fsm, _: fsm.owner.log.append("old")
        )
    """)
    fsm = host.start(enemy.GUARD)
    fsm.timers.start(enemy.TICK)
    host.run(5)
    project.reload("1.0", "0.2", '"rest", 5', '"rest", 2', '"old"', '"new"')
    assert [host.run(4), host.run()] == [[], ["Idle.leave", "new", "Chase.enter"]]
    fsm.timers.start(enemy.TICK)
    assert [fsm.timers.remaining(each) for each in (enemy.TICK, enemy.REST)] == [0.2, 2]


def test_carried_time_is_cut_at_the_new_moments(project, host):
    enemy = project.load("""
        class Idle(Recorded):
            @at(9)
            def puff(self, fsm):
                fsm.owner.log.append(fsm.current_state_time)
        class Chase(Recorded): ...
        class Flee(Recorded): ...
        GUARD = Blueprint(Idle, Chase, Flee, carry_time=True)
        GUARD.add_transition(Idle, Chase, after=50)
    """)
    fsm = host.start(enemy.GUARD)
    host.run(dt=1)
    junction = "GUARD.add_transition(Chase, Flee, immediate=True)"
    project.reload("at(9)", "at(1.25)", "after=50", "after=1.5", "", junction)
    assert host.run(dt=1) == [1.25, "Idle.leave", "Chase.enter", "Chase.leave", "Flee.enter"]
    assert fsm.current_state_time == 0.5


def test_a_state_whose_argument_is_not_kept_gains_nothing_and_goes_on(project, host):
    enemy = project.load("""
        class Walk(FsmState):
            def __init__(self, pace):
                self.speed = 2 * pace
            def on_update(self, fsm, dt, real_dt): fsm.owner.log.append(["old", vars(self)])
    """)
    host.start(enemy.Walk(3))
    project.reload('"old"', '"new"', "2 * pace", "2 * pace; self.steps = 0")
    assert host.run() == [["new", {"speed": 6}]]


def test_a_reload_leaves_the_random_modules_numbers_as_they_were(project, host):
    enemy = project.load("""
        import random
        class Walk(FsmState):
            def __init__(self): self.speed = random.random()
    """)
    state = host.start(enemy.Walk()).current_state
    speed, numbers = state.speed, random.getstate()
    project.reload()
    assert (state.speed, random.getstate()) == (speed, numbers)


@pytest.mark.parametrize("other", ["", "@at(9)"])
def test_a_method_that_loses_its_decorator_is_no_cue(project, host, other):
    enemy = project.load(f"""
        class Punch(FsmState):
            @every(0.1)
            def hit(self, fsm): fsm.owner.log.append("hit")
            {other}
            def rest(self, fsm): pass
    """)
    host.start(enemy.Punch())
    assert host.run() == ["hit"]
    project.reload("@every(0.1)", "")
    assert host.run() == []
