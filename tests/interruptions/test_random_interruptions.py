"""Seeded games in which every hook and script interrupts, ends the machine or raises."""

from collections import Counter
from random import Random

import pytest

from gameframework import ANY, POP, Blueprint, Fsm, FsmManager, GameFrameworkError
from tests.support import STACKED, Boom, Stage, Trace, destroy, fail, go, push, send

HOOKS = f"{STACKED} on_event on_fade can_leave"
EXPECTED = (Boom, GameFrameworkError)


def play(seed, nested, managed=False):
    """Return the trace of one game, which ends with the machine's destruction."""
    dice, trace = Random(seed), Trace()

    def deed(fsm):
        target = dice.choice(states)
        deeds = [go(target), push(target), Fsm.pop_state, send(0), fail(), Fsm.stop, destroy]
        deeds += [lambda fsm: fsm.replace_state(target), lambda fsm: fsm.request_state(target)]
        dice.choices(deeds, [4, 8, 6, 4, 1, 0.2, 0.1, 3, 4])[0](fsm)

    def meddle(fsm):
        if dice.random() < 0.08:
            deed(fsm)
        return dice.random() < 0.5

    def scripted(name):
        async def body(fsm):
            for _ in range(3):
                meddle(fsm)
                await (fsm.wait(1) if dice.random() < 0.7 else fsm.wait_for(0))
                trace.add(f"{name}.step")

        return trace.scripted(name, body, HOOKS)

    names = "ABCDEFGHI"[: 9 if nested else 3]
    states = [scripted(n) if dice.random() < 0.4 else trace.state(n, HOOKS) for n in names]
    for name in names:
        for hook in HOOKS.split():
            trace.always(f"{name}.{hook.removeprefix('on_')}", meddle)
    groups = [states[at : at + 3] for at in range(0, len(states), 3)]
    plans = [Blueprint(*group, fade_time=dice.choice([0, 2])) for group in groups]
    for plan, group in zip(plans, groups, strict=True):
        how = dice.choice(["push", "replace", "defer", "force"])
        plan.add_transition(ANY, dice.choice(group), on=0, **{how: True})
        plan.add_transition(ANY, POP, after=2)
    if nested:
        plans[0].nest(states[0], *plans[1:], history=dice.random() < 0.5)
    stage = Stage(trace, FsmManager() if managed else None)
    fsm, lines = stage.make(plans[0]), []

    def frame(fsm):
        lines.extend(stage.update(1))

    for step in [*dice.choices([frame, deed], k=30), Fsm.destroy]:
        if fsm.is_destroyed:
            break
        try:
            (step if fsm.is_running or step is Fsm.destroy else Fsm.start)(fsm)
        except* EXPECTED:
            trace.add("!.error")
        if fsm.is_running:
            assert sum(map(fsm.weight, groups[0])) == pytest.approx(1), seed
            assert len(set(fsm.stack)) == len(fsm.stack), seed
    return lines + trace.take()


@pytest.mark.parametrize("nested", [False, True])
def test_hooks_run_only_within_a_visit_and_never_under_a_cover(nested):
    allowed = {
        "enter": ({"out"}, "in"),
        "leave": ({"in", "covered"}, "out"),
        "pause": ({"in", "covered"}, "covered"),
        "resume": ({"covered"}, "in"),
        **dict.fromkeys(["update", "event", "run", "step"], ({"in"}, "in")),
    }
    for seed in range(200):
        places, calls = {}, Counter()
        lines = play(seed, nested)
        for at, line in enumerate(lines):
            name, hook = line.split("(")[0].split(".")
            calls[hook] += 1
            if hook in allowed:
                before, after = allowed[hook]
                assert places.get(name, "out") in before, (seed, lines[max(at - 10, 0) : at + 1])
                places[name] = after
        assert set(places.values()) == {"out"}, seed
        assert calls["run"] == calls["finally"], seed


@pytest.mark.parametrize("nested", [False, True])
def test_a_managed_machine_has_the_trace_of_a_lone_one(nested):
    for seed in range(100):
        assert play(seed, nested, managed=True) == play(seed, nested), seed
