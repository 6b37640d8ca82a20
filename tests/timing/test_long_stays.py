"""A state that has lasted for many frames is updated and polled just as a new one is."""

from concurrent.futures import Future
from itertools import product
from random import Random

import pytest

from gameframework import ANY, DONE, Blueprint, FsmManager, Timer
from tests.support import VISIT, Boom, Hero, Stage, Trace, always, fail, go, never, push, wake

DT = 1 / 64
RELOAD = Timer("reload", 40 * DT)

REACTIONS = {
    "nothing": lambda game: never,
    "change": lambda game: lambda fsm: fsm.root.change_state(game.Other),
    "enter again": lambda game: lambda fsm: fsm.root.change_state(game.Top),
    "change a child": lambda game: lambda fsm: fsm.root.change_state(game.Next),
    "push": lambda game: lambda fsm: push(game.Other)(fsm.root),
    "request": lambda game: lambda fsm: fsm.root.request_state(game.Other),
    "send": lambda game: lambda fsm: fsm.send("go"),
    "post": lambda game: lambda fsm: fsm.post("go"),
    "cool down": lambda game: lambda fsm: fsm.timers.start(RELOAD),
    "add": lambda game: lambda fsm: fsm.root.add_transition(game.Top, game.Other, when=always),
    "remove": lambda game: lambda fsm: fsm.root.remove_transition(game.Top, game.Other),
    "pause": lambda game: lambda fsm: setattr(fsm, "paused", True),
    "slow": lambda game: lambda fsm: setattr(fsm.root, "time_scale", 0.25),
    "stop": lambda game: lambda fsm: fsm.root.stop(),
    "destroy": lambda game: lambda fsm: fsm.destroy(),
    "raise": lambda game: fail(),
}


class Game:
    """`Top` has two guards, and a child with one. `orders` makes one of them act, once."""

    def __init__(self, is_managed, transitions_first, is_nested, scale):
        self.trace = trace = Trace()
        self.Top = trace.state("Top", f"{VISIT} can_leave")
        self.Other, self.Inner, self.Next = trace.states("Other Inner Next", VISIT)
        self.orders = {}
        inner = Blueprint(self.Inner, self.Next, transitions_first=transitions_first)
        inner.add_transition(self.Inner, self.Next, when=self.guard("inner"))
        others = () if is_nested else (self.Next,)
        plan = Blueprint(self.Top, self.Other, *others, transitions_first=transitions_first)
        plan.add_transition(self.Top, self.Other, when=self.guard("first"))
        plan.add_transition(self.Top, self.Other, when=self.guard("second"), cooldown=RELOAD)
        plan.add_transition(self.Top, self.Other, on="go")
        if is_nested:
            plan.nest(self.Top, inner)
        trace.always("Top.update", self.guard("update"))
        self.stage = Stage(trace, FsmManager() if is_managed else None)
        self.fsm = self.stage.run(plan)
        self.fsm.time_scale = scale

    def guard(self, name):
        def ask(fsm):
            self.trace.add(f"{name} at {fsm.current_state_time}")
            reaction, answer = self.orders.pop(name, (never, False))
            reaction(fsm)
            return answer

        return ask

    def play(self, frames, is_disturbed):
        lines = []
        for _ in range(frames):
            if self.fsm.is_destroyed:
                break
            if is_disturbed:
                wake(self.fsm)
            try:
                lines += self.stage.update(DT)
            except Boom as error:
                lines += [*self.trace.take(), *error.__notes__]
        return lines


@pytest.mark.parametrize("place", ["update", "first", "second", "inner"])
@pytest.mark.parametrize("reaction", REACTIONS)
def test_what_a_hook_or_guard_does_late_in_a_stay_has_its_usual_effect(place, reaction):
    def play(is_disturbed, answer, can_leave, *options):
        game = Game(*options)
        game.trace.always("Top.can_leave", lambda fsm: can_leave)
        lines = game.play(6, is_disturbed)
        game.orders[place] = REACTIONS[reaction](game), answer
        lines += game.play(3, is_disturbed)
        assert not game.orders
        return lines

    either = False, True
    nestings = [True] if place == "inner" else either
    cases = list(product(either, either, either, either, nestings, [1.0, 0.5]))
    for case in Random(place + reaction).sample(cases, 10):
        assert play(False, *case) == play(True, *case), case


def frames_with(line, stage, frames):
    return [frame for frame in range(1, frames + 1) if line in stage.update(DT)]


def test_a_guard_with_a_delay_is_asked_from_the_end_of_the_delay(trace, stage):
    A, B = trace.states("A B")
    plan = Blueprint(A, B)
    plan.add_transition(A, B, when=trace.guard("late", False), after=20 * DT)
    plan.add_transition(A, B, when=trace.guard("plain", False))
    stage.run(plan)
    assert frames_with("late?", stage, 39) == list(range(20, 40))
    assert stage.update(DT) == ["A.update(0.015625, 0.015625)", "late?", "plain?"]


def test_a_guard_with_a_cooldown_is_not_asked_while_its_timer_runs(trace, stage):
    A, B = trace.states("A B")
    plan = Blueprint(A, B)
    plan.add_transition(A, B, when=trace.guard("ready", False), cooldown=RELOAD)
    fsm = stage.run(plan)
    assert frames_with("ready?", stage, 30) == list(range(1, 31))
    fsm.timers.start(RELOAD)
    assert frames_with("ready?", stage, 60) == list(range(40, 61))


def test_a_guard_on_done_is_asked_from_the_frame_after_the_children_finish(trace, stage):
    A, B, Work = trace.states("A B Work")
    End = trace.state("End", is_final=True)
    inner, plan = Blueprint(Work, End), Blueprint(A, B)
    inner.add_transition(Work, End, after=20 * DT)
    plan.nest(A, inner)
    plan.add_transition(A, B, on=DONE, when=trace.guard("done", False))
    stage.run(plan)
    assert frames_with("done?", stage, 60) == list(range(21, 61))


def test_a_true_guard_from_any_hides_the_later_ones_for_as_long_as_it_is_true(trace, stage):
    A, B = trace.states("A B", "on_leave")
    plan = Blueprint(A, B)
    plan.add_transition(ANY, A, when=trace.guard("stay", True))
    plan.add_transition(A, B, when=go(B))
    stage.run(plan)
    assert stage.update(*[DT] * 30) == ["stay?"] * 30


def test_a_script_goes_on_in_the_turn_in_which_on_update_completes_its_future(trace, stage):
    future = Future()
    stage.run(trace.scripted("A", lambda fsm: fsm.wait_future(future)))
    stage.update(*[DT] * 30)
    trace.once("A.update", lambda fsm: future.set_result(1))
    assert stage.update(DT) == ["A.update(0.015625, 0.015625)", "A.end", "A.finally"]


def test_a_child_keeps_its_turns_when_its_parent_is_staggered(manager):
    trace = Trace(label=lambda fsm: fsm.name)
    Top, A, B = trace.states("Top A B", "on_update")
    inner, plan = Blueprint(A, B), Blueprint(Top)
    inner.add_transition(A, B, after=DT)
    plan.nest(Top, inner)
    for _ in range(4):
        manager.spawn(Hero(), plan).update_interval = 1.0
    for frame in range(64):
        manager.stagger_updates = frame >= 10
        manager.update(DT)
        updated = {line.split()[0] for line in trace.take()}
        assert all(fsm.is_in(B) for fsm in manager if fsm.name in updated)
    assert all(fsm.is_in(B) for fsm in manager)


def test_a_transition_that_has_fired_is_polled_again_once_it_gains_a_guard(trace, manager):
    Top, A, B = trace.states("Top A B", "")

    def make(**options):
        plan = Blueprint(Top)
        plan.nest(Top, Blueprint(A, B))
        plan.add_transition(Top, B, after=DT, **options)
        return plan

    stage, old = Stage(trace, manager), make()
    stage.run(old)
    stage.update(*[DT] * 10)
    manager.replace_blueprint(old, make(when=trace.guard("again", False)))
    assert stage.update(*[DT] * 40) == ["again?"] * 40


@pytest.mark.parametrize("transitions_first", [False, True])
@pytest.mark.parametrize("is_nested", [False, True])
def test_a_transition_whose_cooldown_on_update_cancels_is_tried_in_its_usual_place(
    trace, stage, transitions_first, is_nested
):
    Top, A, B = trace.state("Top", ""), *trace.states("A B", VISIT)
    plan = Blueprint(A, B, transitions_first=transitions_first)
    plan.add_transition(A, B, cooldown=RELOAD)
    if is_nested:
        inner, plan = plan, Blueprint(Top)
        plan.nest(Top, inner)
    stage.run(plan).timers.start(RELOAD, 100)
    stage.update(*[DT] * 20)
    trace.once("A.update", lambda fsm: fsm.timers.cancel(RELOAD))

    changed = [] if transitions_first else ["A.leave(False)", "B.enter"]
    assert stage.update(1) == ["A.update(1, 1)", *changed]


@pytest.mark.parametrize("frames", [0, 20])
def test_a_request_that_on_update_makes_is_tried_again_in_that_frame(trace, stage, frames):
    A, B = trace.state("A", f"{VISIT} can_leave"), trace.state("B", VISIT)
    stage.run(A, B)
    stage.update(*[DT] * frames)
    trace.once("A.update", lambda fsm: fsm.request_state(B))

    assert stage.update(1) == ["A.update(1, 1)", "A.can_leave", "A.can_leave"]


@pytest.mark.parametrize(("depth", "fast"), [(0, 0), (1, 0), (1, 1), (2, 0), (2, 1)])
def test_a_busy_state_under_a_high_time_scale_leaves_on_its_frame(trace, stage, depth, fast):
    A, B = trace.state("A", "on_update"), trace.state("B", "on_enter")
    plan = Blueprint(A, B)
    plan.add_transition(A, B, after=200 * DT)
    for level in range(depth):
        inner, plan = plan, Blueprint(Top := trace.state(f"Top{level}", ""))
        plan.nest(Top, inner)
    fsm = stage.run(plan)
    (fsm.children[0] if fast else fsm).time_scale = 4

    assert stage.update(*[DT] * 60) == [f"A.update({4 * DT}, {DT})"] * 50 + ["B.enter"]
