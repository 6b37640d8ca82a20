"""Snapshots and checkpoints of batches."""

import base64
import copy
import json
from functools import reduce
from operator import getitem
from random import Random

import numpy as np
import pytest

from gameframework import ANY, Blackboard, GameFramework
from gameframework.batch import BatchManager, BatchState, FsmBatch
from gameframework.saving import SnapshotError, checkpoint, restore, rewind, snapshot
from tests.support import refused


class Crowd:
    def __init__(self, seed=0):
        self.log, self.dice = [], np.random.default_rng(seed)

    def on_checkpoint(self):
        return len(self.log), self.dice

    def on_rewind(self, data):
        del self.log[data[0] :]


class Logged(BatchState):
    entries = 0

    def on_enter(self, batch, rows):
        self.entries += len(rows)
        batch.owner.log.append((type(self).__name__, "enter", rows.tolist(), self.entries))

    def on_leave(self, batch, rows, is_shutdown):
        batch.owner.log.append((type(self).__name__, "leave", rows.tolist()))


class Idle(Logged): ...


class Walk(Logged):
    def can_leave(self, batch, rows):
        return batch.times[rows] > 0.1


class Flee(Logged):
    fade_out_time = 0.4


def patience(batch, rows):
    return batch.owner.dice.uniform(0.1, 0.6, len(rows))


def make_batch(seed=0, capacity=8):
    batch = FsmBatch(Crowd(seed), Idle(), Walk(), Flee(), capacity=capacity, fade_time=0.2)
    batch.add_transition((Idle, Flee), Walk, after=patience)
    batch.add_transition(Walk, Idle, after=0.3)
    batch.add_transition(ANY, Flee, when=lambda it, rows: it.owner.dice.random(len(rows)) < 0.02)
    return batch


def step(batch, dice, edits=False):
    live = np.flatnonzero(batch.tags >= 0).tolist()
    match dice.randrange(12):
        case 0 | 1:
            batch.spawn(min(3, batch.capacity - batch.count))
        case 2 if live:
            batch.destroy(dice.choice(live))
        case 3 if live:
            batch.targets[dice.choice(live)] = dice.randrange(3)
        case 4:
            batch.resize(max(live, default=0) + dice.randint(1, 5))
        case 5:
            batch.fade_time = dice.choice([0.0, 0.2])
        case 6 if edits:
            batch.add_transition(Idle, Flee, after=dice.choice([0.2, patience]))
    batch.update(dice.choice([1 / 60, 0.05]))
    arrays = batch.tags, batch.times, batch.targets, *map(batch.weights, (Idle, Walk, Flee))
    batch.owner.log.append((batch.count, [each.tolist() for each in arrays]))


def in_the_thick_of_it():
    batch, dice = make_batch(), Random(3)
    for _ in range(40):
        step(batch, dice)
    batch.fade_time = 0.2
    batch.change_state(0, Flee)
    batch.change_state(0, Idle)
    batch.update(0.05)
    batch.targets[0] = 2
    return batch


@pytest.mark.parametrize("seed", range(10))
def test_a_batch_that_moves_through_json_at_every_step_does_as_one_that_stays(seed):
    staying, moving, dice = make_batch(seed), make_batch(seed), (Random(seed), Random(seed))
    for at in range(80):
        step(staying, dice[0])
        step(moving, dice[1])
        data = json.loads(json.dumps(snapshot(moving), allow_nan=False, sort_keys=True))
        if at % 2:
            owner, moving = moving.owner, make_batch(capacity=1)
            vars(moving.owner).update(vars(owner))
        restore(moving, data)
    assert moving.owner.log == staying.owner.log


@pytest.mark.parametrize("seed", range(10))
def test_a_batch_that_rewinds_does_as_one_that_never_did(seed):
    straight, rewound, dice = make_batch(seed), make_batch(seed), (Random(seed), Random(seed))
    wrong = Random(-seed - 1)
    for _ in range(40):
        step(straight, dice[0], edits=True)
        point = checkpoint(rewound)
        for _ in range(wrong.randrange(6)):
            step(rewound, wrong, edits=True)
        if wrong.random() < 0.1:
            rewound.shutdown()
        rewind(point)
        step(rewound, dice[1], edits=True)
    assert rewound.owner.log == straight.owner.log


def test_views_of_the_arrays_are_good_again_after_a_rewind_past_a_resize():
    batch = make_batch()
    batch.spawn(1)
    tags, targets, point = batch.tags, batch.targets, checkpoint(batch)
    batch.resize(20)
    rewind(point)
    targets[0] = batch.tag_of(Flee)
    batch.update(0.0)
    assert tags[0] == batch.tag_of(Flee)


@pytest.mark.parametrize("is_whole_game", [True, False])
def test_a_managers_batches_come_and_go_with_no_hook(is_whole_game):
    game = GameFramework()
    manager = game.get_module(BatchManager)
    old, new = manager.add(make_batch()), make_batch()
    old.spawn(2)
    point = checkpoint(game if is_whole_game else manager)
    old.shutdown()
    manager.add(new).spawn(1)
    manager.paused = True
    rewind(point)
    game.update(0.05)
    assert (list(manager), old.times[:2].tolist()) == ([old], [0.05, 0.05])
    assert (new.is_shut_down, new.count, len(new.owner.log)) == (True, 0, 1)


def test_a_managed_batch_is_refused_and_so_is_a_call_from_a_hook():
    class Meddle(BatchState):
        def on_enter(self, batch, rows):
            for call in lambda: rewind(point), lambda: checkpoint(batch), lambda: snapshot(batch):
                with refused("between frames", error=SnapshotError):
                    call()

    batch = FsmBatch(Crowd(), Meddle(), capacity=1)
    point = checkpoint(batch)
    batch.spawn(1)
    BatchManager().add(batch)
    with refused("Pass the manager", error=SnapshotError):
        checkpoint(batch)
    with refused("has since joined a manager", error=SnapshotError):
        rewind(point)
    assert batch.count == 1


def test_tags_follow_states_that_were_renamed_reordered_or_added():
    class Run(Logged): ...

    class Sleep(Logged): ...

    old = in_the_thick_of_it()
    new = FsmBatch(Crowd(), Sleep(), Run(), Walk(), Idle(), capacity=0)
    with refused("'Flee'", "renamed=", error=SnapshotError):
        restore(new, snapshot(old))
    with refused("'Flee'", "`renamed` gives it the name 'Rum'", error=SnapshotError):
        restore(new, snapshot(old), renamed={"Flee": "Rum"})
    restore(new, snapshot(old), renamed={"Flee": "Run"})
    for before, after in (Idle, Idle), (Walk, Walk), (Flee, Run):
        assert new.rows_in(after).tolist() == old.rows_in(before).tolist()
        assert new.weights(after) == pytest.approx(old.weights(before))
    assert (new.targets[0], new.owner.log) == (new.tag_of(Run), [])


def test_the_rows_of_merged_states_each_keep_their_sampled_delay():
    def batch_of(sources, seconds):
        batch = FsmBatch(Crowd(), Idle(), *[each() for each in sources], capacity=2)
        for source, delay in zip(sources, seconds, strict=True):
            batch.add_transition(
                source, Idle, after=lambda _, rows, it=delay: np.full(len(rows), it)
            )
        return batch

    old, new = batch_of([Flee, Walk], [2.0, 3.0]), batch_of([Walk], [100.0])
    old.spawn(1, Flee), old.spawn(1, Walk)
    old.update(1)
    data = snapshot(old)
    dict(data["batch"]["states"])["Flee"].clear()  # only one of the two can keep its attributes
    restore(new, data, renamed={"Flee": "Walk"})
    assert [new.update(1) or new.rows_in(Idle).tolist() for _ in range(2)] == [[0], [0, 1]]


def test_a_sampled_delay_stays_with_its_guard_when_another_transition_is_removed():
    def is_scared(batch, rows):
        return False

    def is_bored(batch, rows):
        return True

    def batch_of(delays):
        batch = FsmBatch(Crowd(), Idle(), Walk(), capacity=1)
        for guard, delay in delays.items():
            batch.add_transition(
                Idle, Walk, when=guard, after=lambda _, rows, it=delay: np.full(len(rows), it)
            )
        return batch

    old, new = batch_of({is_scared: 0.5, is_bored: 3.0}), batch_of({is_bored: 100.0})
    old.spawn(1)
    old.update(1)
    restore(new, snapshot(old))
    assert [new.update(1) or new.rows_in(Walk).tolist() for _ in range(2)] == [[], [0]]


def places_in(data, path=()):
    yield path
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield from places_in(data[key], (*path, key))


def test_any_damage_is_refused_with_its_place_or_else_leaves_a_batch_that_runs():
    good, places = snapshot(in_the_thick_of_it()), []
    assert good["batch"]["fades"]
    batch = make_batch(capacity=3)
    batch.spawn(2)
    before = snapshot(batch)
    for *way, last in list(places_in(good))[1:]:
        for wrong in None, -1, 1e300, "", "é", [], {}, True, "cut", "ones":
            holder = data = copy.deepcopy(good)
            for key in way:
                holder = holder[key]
            if wrong in ("cut", "ones") and isinstance(text := holder[last], str):
                ones = base64.b64encode(b"\xfe" * (len(text.rstrip("=")) * 3 // 4)).decode()
                wrong = text[:-4] if wrong == "cut" else ones
            holder[last] = wrong
            try:
                restore(batch, data)
            except SnapshotError as error:
                places.append(error.place)
                assert snapshot(batch) == before
            else:
                if last != "entries":  # the game's own value
                    batch.update(0.5)
                restore(batch, before)
    assert len(places) > 250
    assert all(place.startswith("snapshot.") for place in places)


def test_a_snapshot_of_another_kind_is_refused_by_name():
    with refused("is that of an FsmBatch, not of a Blackboard", error=SnapshotError):
        restore(Blackboard(), snapshot(make_batch()))


def test_a_state_that_the_save_lacks_keeps_the_arguments_that_it_was_made_with():
    class Sit(BatchState): ...

    class Fly(BatchState):
        def __init__(self, speed=1.0):
            self.speed = speed

    data = snapshot(FsmBatch(object(), Sit(), capacity=1))
    restore(FsmBatch(object(), Sit(), fly := Fly(9.0), capacity=1), data)
    assert fly.speed == 9.0


def fading_from_flee():
    """Row 0 is in Idle, half faded in. Row 1 is free, and Flee alone has an attribute."""
    batch = FsmBatch(Crowd(), Idle(), Flee(), capacity=2, fade_time=0.2)
    batch.add_transition(Idle, Flee, after=lambda _, rows: np.full(len(rows), 9.0))
    batch.spawn(1, Flee)
    batch.change_state(0, Idle)
    batch.update(0.2)
    data = snapshot(batch)
    data["batch"]["states"][0][1].clear()
    return data


def packed(*numbers, kind="<f8"):
    return base64.b64encode(np.array(numbers, kind).tobytes()).decode()


@pytest.mark.parametrize(
    ("path", "wrong", "words"),
    [
        (["tags"], packed(0, 2, kind="<i2"), "-1 to 1"),
        (["targets"], packed(-1, 0, kind="<i2"), "-1, for a free row"),
        (["times"], packed(-1, 0), "a time of at least 0"),
        (["times"], packed(0, 1), "0, for a free row"),
        (["delays", 0, "seconds"], packed(-1, 0), "a delay"),
        (["delays", 0, "seconds"], packed(np.inf, 0), "a delay"),
        (["fades", "rows"], packed(0b01000000, kind="u1"), "a mask of live rows"),
        (["fades", "rows"], packed(0b00100000, kind="u1"), "a mask of live rows"),
        (["fades", "durations"], packed(np.nan), "a duration"),
        (["fades", "from", 1], packed(-0.5), "a weight"),
        (["states", 1, 1], {"on_enter": 1}, "not an attribute that Flee can hold"),
    ],
)
def test_a_number_or_a_name_that_no_batch_could_have_is_refused(path, wrong, words):
    data = fading_from_flee()
    reduce(getitem, path[:-1], data["batch"])[path[-1]] = wrong
    with refused(words, error=SnapshotError):
        restore(make_batch(), data)


@pytest.mark.parametrize("has_attribute", [True, False])
def test_a_removed_states_attributes_and_weight_are_lost_only_if_it_is_dropped(has_attribute):
    data, batch = fading_from_flee(), FsmBatch(Crowd(), Idle(), capacity=0)
    if has_attribute:
        data["batch"]["fades"] = None
    else:
        data["batch"]["states"][1][1].clear()
    with refused("'Flee'", "renamed=", error=SnapshotError):
        restore(batch, data)
    restore(batch, data, renamed={"Flee": None})
    assert batch.weights(Idle).tolist() == [1, 0]


def test_a_state_that_has_rows_cannot_be_dropped():
    with refused("'Idle', which `renamed` drops", error=SnapshotError):
        restore(make_batch(), fading_from_flee(), renamed={"Idle": None})


def test_two_states_that_both_have_attributes_cannot_be_merged():
    with refused("some would be lost", error=SnapshotError):
        restore(make_batch(), snapshot(in_the_thick_of_it()), renamed={"Flee": "Idle"})


def test_snapshot_warns_of_an_attribute_that_hides_a_hook():
    batch = FsmBatch(Crowd(0), walk := Walk(), capacity=1)
    walk.can_leave = False
    with pytest.warns(UserWarning, match=r"will not load: Walk\.can_leave .* Rename"):
        snapshot(batch)
