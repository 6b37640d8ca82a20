"""Every release loads the files in `version_1/`. Never write them again: players have the like."""

import json
import pickle
import pickletools
from pathlib import Path

import pytest

from gameframework import StateStatus
from gameframework.saving import restore, snapshot

from . import game

KEPT = Path(__file__).parent / "version_1"
SNAPSHOT = json.loads((KEPT / "snapshot.json").read_text())
PICKLE = (KEPT / "machines.pickle").read_bytes()
THE_REST_OF_THE_STORY = [
    "Stunned leave",
    "Fight resume 0.5",
    "Swing resume 0.5",
    "Shout resume 0.5",
    "Trip resume 0.5",
    "Trip leave",
    "Shout leave",
    "Swing leave",
    "Fight leave",
    "Travel enter Mood.CALM",
    "Ride enter mare ('speed', 2.0)",
]


def play_on(fsm):
    assert (fsm.current_state_time, fsm.fade_progress) == (0.25, 0.25)
    assert (fsm.pending_state, fsm.previous_state) == (game.Travel, game.Fight)
    assert fsm.get_state(game.Swing).combo == 3
    assert {key: fsm.blackboard[key] for key in fsm.blackboard} == game.VALUES | {"hp": 90}
    for _ in range(12):
        fsm.update(0.25)
    return fsm.owner.log


def test_the_kept_snapshot_loads_and_plays_on():
    restore(fsm := game.unstarted(), SNAPSHOT, codec=game.CODEC)
    assert play_on(fsm) == [
        *(f"{name} restore None" for name in ("Fight", "Swing", "Shout", "Trip")),
        "Stunned restore {'stars': 4}",
        "Stunned run",
        "Stunned event Hit(damage=1)",
        *THE_REST_OF_THE_STORY,
    ]


def test_the_kept_snapshot_holds_all_that_a_new_one_of_that_game_does():
    restore(fsm := game.unstarted(), SNAPSHOT, codec=game.CODEC)
    assert snapshot(fsm, codec=game.CODEC) == snapshot(game.in_the_thick_of_it(), codec=game.CODEC)


def test_the_kept_snapshot_of_an_unfinished_entry_loads_and_plays_on():
    data = json.loads((KEPT / "ambushed.json").read_text())
    restore(fsm := game.unstarted(), data)
    assert snapshot(fsm) == snapshot(game.ambushed())
    fsm.owner.log.clear()
    fsm.pop_state()
    assert fsm.owner.log == ["Stunned leave", "Travel resume 0.0", "Ride enter mule"]
    assert fsm.paused


def test_the_kept_pickle_loads_and_plays_on():
    knight, child, bare, gone, variable, status = pickle.loads(PICKLE)
    assert knight.fsm.owner is knight
    assert play_on(knight.fsm) == [
        "Stunned event Hit(damage=1)",
        "Stunned run",
        *THE_REST_OF_THE_STORY,
    ]
    assert knight.fsm.send("rest")
    assert (knight.fsm.current_state_name, knight.fsm.blackboard["squad"]) == ("Walk", "red")
    root = child.root
    assert (child.current_state_name, root.blackboard[variable]) == ("Ride", 100)
    root.blackboard[variable] = 1
    root.update(1.0)
    assert (root.current_state_name, root.fade_progress) == ("Block", 0.0)
    assert (bare.is_running, bare.get_state(game.Swing).combo) == (False, 5)
    assert gone.is_destroyed
    assert status is StateStatus.PAUSED


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_pickles_name_one_private_module_and_no_private_attribute(protocol):
    for data in PICKLE, pickle.dumps(game.everything_that_pickles(), protocol):
        texts = [arg for _, arg, _ in pickletools.genops(data) if isinstance(arg, str)]
        words = {word for text in texts for word in text.split()}
        assert {word for word in words if word.startswith("gameframework")} == {
            "gameframework._pickling",
            "gameframework:StateStatus.PAUSED",
        }
        of_python = {"__builtin__", "_codecs", "_operator", "_reconstructor"}
        assert {word for word in words if word.startswith("_")} <= of_python
