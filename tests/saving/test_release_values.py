"""The library's own classes, changes and errors still load from a pickle that 0.1.0 wrote."""

import pickle
from pathlib import Path

import pytest

from gameframework import Blackboard
from tests.release import RELEASE, has_release, saved_and_loaded

from . import release_values


@pytest.fixture
def kept():
    return pickle.loads(Path(release_values.__file__).with_suffix(".pickle").read_bytes())


@pytest.fixture
def new():
    return release_values.make()


@pytest.mark.parametrize("kind", ["classes", "released class"])
def test_classes_are_todays(kept, new, kind):
    assert kept[kind] == new[kind]


def test_constants_are_todays_and_a_variable_keeps_its_default(kept, new):
    *constants, variable = kept["constants"]
    assert constants == new["constants"][:-1]
    assert Blackboard()[variable] == 3


def test_changes_keep_their_causes_and_their_machine(kept):
    assert [(each.cause.kind, each.cause.event, str(each)) for each in kept["changes"]] == [
        ("call", None, "str.guard: (start) -> Idle (start at release_values.py:41)"),
        ("event", "go", "str.guard: Idle -> Walk (on 'go')"),
        ("timer", None, "str.guard: Walk -> Idle (after 1 s)"),
    ]
    fsm = kept["changes"][0].fsm
    assert fsm.send("go")
    assert fsm.is_in(release_values.Walk)


def test_a_destroyed_machine_is_still_destroyed(kept):
    assert kept["dead"].is_destroyed


def test_errors_keep_their_classes_facts_and_notes(kept, new):
    assert list(map(type, kept["errors"])) == list(map(type, new["errors"]))
    assert list(map(vars, kept["errors"])) == [
        *[{}, {}, {"cycle": ("Loop",)}, {"place": "snapshot.machine"}, {}],
        {"__notes__": ["Raised in Broken.on_enter of Fsm 'str.door'."]},
    ]


def test_changes_can_be_pickled_again(kept):
    again = pickle.loads(pickle.dumps(kept["changes"]))
    assert [each.cause for each in again] == [each.cause for each in kept["changes"]]


GAME_AND_CODEC = """
import dataclasses, pickle, sys
from pathlib import Path
from gameframework import Fsm, FsmState, GameFramework, GameFrameworkModule
from gameframework.saving import Codec, restore, snapshot

class Score(GameFrameworkModule):
    def update(self, dt, real_dt):
        print(dt)

@dataclasses.dataclass
class Item:
    count: int

if sys.argv[1] == "save":
    game = GameFramework(time_scale=2)
    game.add_module(Score())
    codec = Codec().register(Item).register(range, dump=len, load=range)
    Path("saved").write_bytes(pickle.dumps((game, codec)))
game, codec = pickle.loads(pickle.dumps(pickle.loads(Path("saved").read_bytes())))
print("---")
game.update(0.25)
fsm, loaded = Fsm("Ada", FsmState()), Fsm("Ada", FsmState())
fsm.set_data("bag", [Item(1), range(3)])
restore(loaded, snapshot(fsm, codec=codec), codec=codec)
print(loaded.get_data("bag"))
"""


@pytest.mark.skipif(not has_release(), reason=f"it needs git, and the commit {RELEASE}")
def test_a_game_and_a_codec_still_work(tmp_path):
    expected = ["0.5", "[Item(count=1), range(0, 3)]"]
    assert saved_and_loaded(GAME_AND_CODEC, tmp_path) == (expected, expected)


KEPT_WAITS = """
import pickle, sys
from pathlib import Path
from gameframework import Fsm, FsmState

def is_ready():
    return True

class Keep(FsmState):
    async def on_run(self, fsm):
        for make in (
            lambda: fsm.wait(0.5), fsm.next_frame, lambda: fsm.wait_until(is_ready),
            lambda: fsm.wait_for("go", timeout=9),
        ):
            fsm.owner.append(make())
            await fsm.owner[-1]

class Reuse(FsmState):
    async def on_run(self, fsm):
        for wait in fsm.owner:
            print(await wait, fsm.current_state_time)

def play(fsm):
    fsm.start()
    for _ in range(6):
        fsm.update(0.25)
    fsm.send("go")

if sys.argv[1] == "save":
    play(Fsm(waits := [], Keep()))
    Path("saved").write_bytes(pickle.dumps(waits))
waits = pickle.loads(Path("saved").read_bytes())
print("---")
for each in waits, pickle.loads(pickle.dumps(waits)):
    play(Fsm(each, Reuse()))
"""


@pytest.mark.skipif(not has_release(), reason=f"it needs git, and the commit {RELEASE}")
def test_a_wait_that_a_game_kept_can_still_be_awaited(tmp_path):
    expected = ["None 0.5", "None 0.75", "None 1.0", "go 1.5"] * 2
    assert saved_and_loaded(KEPT_WAITS, tmp_path) == (expected, expected)
