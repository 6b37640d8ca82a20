"""Every release loads the files in `version_2/`. Never write them again: players have the like."""

import json
import pickle
from pathlib import Path

import pytest

from gameframework import Blackboard
from gameframework.saving import SnapshotError, restore, snapshot
from tests.support import refused

from . import game

pytest.importorskip("numpy")  # one of the files is a batch

from . import game_2

KEPT = Path(__file__).parent / "version_2"
# For each file: what makes an empty one to load into, and what made the one that was saved.
MAKERS = {
    "knight": (game.unstarted, game.in_the_thick_of_it),
    "archer": (game_2.unstarted_archer, game_2.archer),
    "archer_with_cue_times": (game_2.unstarted_archer, game_2.archer),
    "blackboard": (Blackboard, game_2.board),
    "batch": (game_2.empty_herd, game_2.herd),
}
THE_REST_OF_THE_HUNT = [
    "Draw tremble",
    "Hunt poisoned",
    "Draw tremble",
    "Draw leave",
    "cry out 3",
    "Dodge enter",
    "Hunt poisoned",
    "Dodge leave",
    "Draw enter",
    "Draw nock",
    "Draw tremble",
    "Hunt poisoned",
    "Draw tremble",
    "Hunt poisoned",
    "Draw tremble",
    "Draw leave",
    "Hunt leave",
    "Rest enter",
]


def read(name):
    return json.loads((KEPT / f"{name}.json").read_bytes())


def load(name):
    restore(loaded := MAKERS[name][0](), read(name), codec=game.CODEC)
    return loaded


def save(subject):
    return snapshot(subject, codec=game.CODEC)


def play_on(fsm):
    assert (fsm.timers.remaining(game_2.RELOAD), fsm.carry_time) == (pytest.approx(8 / 15), True)
    assert fsm.children[0].weight(game_2.Draw) == pytest.approx(19 / 42)
    fsm.owner.log.clear()
    for _ in range(90):
        fsm.update(1 / 60)
    return fsm.owner.log


@pytest.mark.parametrize("name", MAKERS)
def test_a_kept_snapshot_holds_all_that_a_new_one_of_that_game_does(name):
    assert save(load(name)) == save(MAKERS[name][1]())


@pytest.mark.parametrize("name", ["archer", "archer_with_cue_times"])
def test_the_kept_machine_plays_on(name):
    assert play_on(load(name)) == THE_REST_OF_THE_HUNT


def test_the_kept_pickle_loads_and_plays_on():
    archer, board, timer = pickle.loads((KEPT / "machines.pickle").read_bytes())
    assert play_on(archer) == THE_REST_OF_THE_HUNT
    assert (board.items(), timer.seconds, timer.repeat) == (game_2.board().items(), 0.3, True)


def test_the_kept_blackboard_has_its_values_in_order():
    assert repr(load("blackboard").items()) == repr(game_2.board().items())


def test_the_kept_batch_plays_on():
    batch, story = load("batch"), []
    assert batch.times.tolist() == [0.5, 0.25, 0.0, 0.5, 0.5]
    for _ in range(5):
        batch.update(0.25)
        story.append((batch.tags.tolist(), batch.weights(game_2.Flee)[1]))
    assert story == [
        ([0, 2, -1, 0, 2], 0.5),
        ([1, 2, -1, 0, 2], 0.75),
        ([1, 2, -1, 0, 2], 1.0),
        ([1, 2, -1, 0, 2], 1.0),
        ([1, 2, -1, 1, 2], 1.0),
    ]


@pytest.mark.parametrize("name", MAKERS)
def test_a_newer_format_is_refused_and_changes_nothing(name):
    before = save(subject := MAKERS[name][0]())
    with refused("snapshot.format is 99", "Upgrade", error=SnapshotError):
        restore(subject, read(name) | {"format": 99, "new": 1}, codec=game.CODEC)
    assert save(subject) == before


@pytest.mark.parametrize("damage", [{"target": "ROAM"}, {"sources": ["Graze "]}])
def test_a_batchs_delay_for_a_state_that_the_save_does_not_list_is_refused(damage):
    data = read("batch")
    data["batch"]["delays"][0] |= damage
    with refused("snapshot.batch.delays[0]", "damaged", error=SnapshotError):
        restore(game_2.empty_herd(), data)


def places_in(data):
    if isinstance(data, dict | list):
        for key in list(data) if isinstance(data, dict) else range(len(data)):
            yield data, key
            yield from places_in(data[key])


@pytest.mark.parametrize("name", ["archer", "archer_with_cue_times", "blackboard"])
def test_damage_anywhere_is_refused_with_its_place_and_changes_nothing_or_else_loads(name):
    data, subject, refusals = read(name), load(name), 0
    for holder, key in places_in(data):
        good = holder[key]
        for holder[key] in None, True, -1, 1e300, float("nan"), "", "x", [], [[]], {}, {"x": 1}:
            before = save(subject)
            try:
                restore(subject, data, codec=game.CODEC)
            except SnapshotError as error:
                assert (error.place[:8], save(subject)) == ("snapshot", before)  # noqa: PT017
                refusals += 1
        holder[key] = good
    assert refusals > 500


@pytest.mark.parametrize("key", ["seconds", "period"])
@pytest.mark.parametrize("seconds", [0, 1e-35])
def test_a_repeating_timer_with_too_short_a_period_is_refused(key, seconds):
    data = read("archer")
    next(each for each in data["machine"]["timers"] if each["repeat"])[key] = seconds
    with refused(key, "a period above 0", error=SnapshotError):
        restore(game_2.unstarted_archer(), data, codec=game.CODEC)
