"""Seeded games in which hooks and guards change state, send, stop, destroy and raise."""

from collections import Counter
from random import Random

import pytest

from gameframework import ANY, Blueprint, Fsm, FsmManager, GameFrameworkError
from tests.support import VISIT, Boom, Hero, Trace, destroy, fail, go, send

SEEDS = range(400)


def play(seed, nested, *, hosted=False, observed=False):
    """Return the trace of one game, which ends with the machine's destruction."""
    dice, trace = Random(seed), Trace()
    hooks = [f"{VISIT} on_event", VISIT, "on_enter on_leave"]
    states = [trace.state(name, dice.choice(hooks)) for name in "ABCDEFGH"[: 8 if nested else 3]]

    def deed():
        choices = [go(dice.choice(states)), send(dice.randrange(3)), fail(), Fsm.stop, destroy]
        choices.append(lambda fsm: fsm.post(0))
        return dice.choices(choices, [12, 8, 3, 0.3, 0.3, 3])[0]

    def meddle(fsm):
        if dice.random() < 0.12:
            deed()(fsm)

    def guard(fsm, event=None):
        trace.add(f"{fsm.current_state_name}.guard")
        meddle(fsm)
        return dice.random() < 0.4

    groups = [states[at : at + 2] for at in range(0, 8, 2)] if nested else [states]
    plans = [Blueprint(*group) for group in groups]
    for plan, group in zip(plans, groups, strict=True):
        for _ in range(dice.randrange(5)):
            options = dice.choice(
                [{"when": guard}, {"after": 2}, {"on": 0}, {"on": int, "when": guard}]
            )
            plan.add_transition(dice.choice([ANY, *group]), dice.choice(states), **options)
    if nested:
        plans[1].nest(states[3], plans[3], history=dice.random() < 0.5)
        plans[0].nest(states[0], plans[1], plans[2], history=dice.random() < 0.5)
    for state in states:
        for hook in ("enter", "update", "leave", "event"):
            trace.always(f"{state.__name__}.{hook}", meddle)

    fsm, manager = Fsm(Hero(), plans[0]), FsmManager()
    if hosted:
        manager.adopt(fsm)
    if observed:
        fsm.observe(lambda change: None)

    def step(fsm):
        if not fsm.is_running:
            fsm.start()
        elif dice.random() < 0.6:
            (manager if hosted else fsm).update(1.0)
        else:
            deed()(fsm)

    for action in [step] * 30 + [destroy]:
        if fsm.is_destroyed:
            break
        try:
            action(fsm)
        except* (Boom, GameFrameworkError):
            trace.add("raised")
        trace.add(f"in {[type(state).__name__ for state in fsm.active_states()]}")
    return trace.take()


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize("variant", ["hosted", "observed"])
def test_hosting_or_observing_a_machine_changes_no_hook(nested, variant):
    for seed in SEEDS:
        assert play(seed, nested, **{variant: True}) == play(seed, nested), seed


@pytest.mark.parametrize("nested", [False, True])
def test_every_enter_has_one_leave_and_nothing_runs_outside_a_visit(nested):
    parents = dict(zip("CDEFGH", "AAAADD", strict=True)) if nested else {}
    for seed in SEEDS:
        visits = Counter()
        for line in play(seed, nested):
            name, _, hook = line.partition("(")[0].partition(".")
            if not hook:
                continue
            visits[name] += hook == "enter"
            assert visits[name] == 1, (seed, line)
            assert name not in parents or visits[parents[name]] == 1, (seed, line)
            visits[name] -= hook == "leave"
        assert visits.total() == 0, seed
