"""Random charts and actions, run on a batch and on one `Fsm` for each of its rows."""

import random
from collections import defaultdict

import numpy as np
import pytest

from gameframework import ANY, Blueprint, Fsm, FsmState, StateStatus
from gameframework.batch import BatchState, FsmBatch

CAPACITY = 6
STATES = range(4)


class Side:
    """One side's traces. A row's luck hangs on its trace alone, so equal traces get equal luck."""

    def __init__(self, seed):
        self.seed = seed
        self.traces = defaultdict(list)
        self.classes = []

    def roll(self, row, *line):
        trace = self.traces[int(row)]
        trace.append((*line[:-1], round(float(line[-1]), 9)))  # the last is the time in state
        return hash((self.seed, int(row), len(trace), 0.1)) // 7 % 1009 / 1009


def detour(luck, odds):
    """The tag that a hook changes its row to, or None."""
    return int(luck * 1009) % len(STATES) if luck < odds else None


class Machines(Side):
    def ask(self, fsm, *line, odds=0.03):
        luck = self.roll(fsm.owner, *line, fsm.current_state_time)
        if (tag := detour(luck, odds)) is not None:
            fsm.change_state(self.classes[tag])
        return luck

    def define(self, tag, settings, hooks):
        body = {
            "on_enter": lambda _, fsm: self.ask(fsm, "enter", tag, odds=0.1),
            "on_leave": lambda _, fsm, last: self.ask(fsm, "leave", tag, last, odds=0),
            "on_update": lambda _, fsm, *deltas: self.ask(fsm, "update", tag, deltas, odds=0.1),
            "can_leave": lambda _, fsm: self.ask(fsm, "ask", tag) > 0.5,
        }
        self.classes.append(type(f"S{tag}", (FsmState,), settings | {h: body[h] for h in hooks}))


class Crowd(Side):
    def ask(self, batch, rows, *line, odds=0.03):
        assert len(rows) > 0
        assert rows.tolist() == sorted(set(rows.tolist()))
        lucks = [self.roll(row, *line, batch.times[row]) for row in rows]
        detours = [detour(luck, odds) for luck in lucks]
        for tag in sorted(set(detours) - {None}):
            batch.change_state(rows[[each == tag for each in detours]], self.classes[tag])
        return np.array(lucks)

    def define(self, tag, settings, hooks):
        body = {
            "on_enter": lambda _, *call: self.ask(*call, "enter", tag, odds=0.1),
            "on_leave": lambda _, b, rows, last: self.ask(b, rows, "leave", tag, last, odds=0),
            "on_update": lambda _, b, rows, *deltas: self.ask(
                b, rows, "update", tag, deltas, odds=0.1
            ),
            "can_leave": lambda _, *call: self.ask(*call, "ask", tag) > 0.5,
        }
        self.classes.append(type(f"S{tag}", (BatchState,), settings | {h: body[h] for h in hooks}))


def declare(side, chart, number, sources, target, has_guard, after, options):
    def guard(*call):
        return side.ask(*call, "guard", number) > 0.7

    def draw(*call):
        return side.ask(*call, "draw", number)

    chart.add_transition(
        ANY if sources is None else tuple(side.classes[tag] for tag in sources),
        side.classes[target],
        when=guard if has_guard else None,
        after=draw if after == "drawn" else after,
        **options,
    )


def build(rng, machines, crowd):
    for tag in STATES:
        settings = {
            "is_final": rng.random() < 0.1,
            "fade_out_time": rng.choice([None, None, 0, 0.3, 1.0]),
        }
        hooks = ["on_enter", "on_leave", *rng.sample(["on_update", "can_leave"], rng.randint(0, 2))]
        for side in machines, crowd:
            side.define(tag, settings, hooks)
    fade_time = rng.choice([0, 0.5])
    blueprint = Blueprint(*machines.classes, fade_time=fade_time)
    batch = FsmBatch(
        crowd, *[cls() for cls in crowd.classes], capacity=CAPACITY, fade_time=fade_time
    )
    for number in range(rng.randint(2, 7)):
        transition = (
            None if rng.random() < 0.25 else rng.choices(STATES, k=rng.randint(1, 2)),
            rng.choice(STATES),
            rng.random() < 0.6,
            rng.choice([None, 0.1, 0.5, "drawn"]),
            {"priority": rng.choice([0, 0, 1, -1]), "force": rng.random() < 0.3},
        )
        declare(machines, blueprint, number, *transition)
        declare(crowd, batch, number, *transition)
    return blueprint, batch


def settled(status, weight):
    """Whether a blend with nothing left to move still counts as one is left open."""
    if status == StateStatus.LEAVING and weight < 1e-12:
        return StateStatus.INACTIVE
    return StateStatus.ACTIVE if status == StateStatus.ENTERING and weight > 1 - 1e-12 else status


def assert_alike(batch, crowd, fsms, machines):
    assert crowd.traces == machines.traces
    rows = [fsms.get(row) for row in range(CAPACITY)]
    assert np.allclose(batch.times, [fsm.current_state_time if fsm else 0 for fsm in rows], 0, 1e-9)
    for tag, (ours, theirs) in enumerate(zip(crowd.classes, machines.classes, strict=True)):
        assert (batch.tags == tag).tolist() == [bool(fsm and fsm.is_in(theirs)) for fsm in rows]
        weights = [fsm.weight(theirs) if fsm else 0 for fsm in rows]
        statuses = [fsm.status(theirs) if fsm else StateStatus.INACTIVE for fsm in rows]
        assert np.abs(batch.weights(ours) - weights).max() < 1e-12
        assert list(map(settled, batch.statuses(ours), weights)) == list(
            map(settled, statuses, weights)
        )


@pytest.mark.parametrize("seed", range(80))
def test_each_row_has_the_trace_times_weights_and_statuses_of_an_fsm(seed):
    rng, machines, crowd = random.Random(seed), Machines(seed), Crowd(seed)
    blueprint, batch = build(rng, machines, crowd)
    fsms = {}
    for action in ["spawn", *rng.choices(["update"] * 6 + ["spawn", "change", "destroy"], k=60)]:
        some, tag = rng.sample(sorted(fsms), rng.randint(0, len(fsms))), rng.choice(STATES)
        if action == "spawn":
            for row in batch.spawn(rng.randint(0, CAPACITY - len(fsms)), crowd.classes[tag]):
                fsms[int(row)] = fsm = Fsm(int(row), blueprint)
                fsm.start(machines.classes[tag])
        elif action == "change":
            batch.change_state(some, crowd.classes[tag])
            for row in some:
                fsms[row].change_state(machines.classes[tag])
        elif action == "destroy":
            batch.destroy(some[:2])
            for row in some[:2]:
                fsms.pop(row).destroy()
        else:
            # A target is a request made just before the frame, and here dropped if refused.
            for row in some[:1]:
                batch.targets[row] = tag
                fsms[row].request_state(machines.classes[tag])
                fsms[row].cancel_request()
            dt = rng.choice([0, 1 / 60, 0.1, 0.1, 0.25])
            for each in batch, *fsms.values():
                each.update(dt, 1.0)
            batch.targets[:] = -1
        assert_alike(batch, crowd, fsms, machines)
    batch.shutdown()
    for fsm in fsms.values():
        fsm.destroy()
    assert_alike(batch, crowd, {}, machines)
