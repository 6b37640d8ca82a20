"""The library's objects work after a copy or a pickle, and from one that 0.2.0 wrote."""

import copy
import pickle
from pathlib import Path

import pytest

from gameframework import ANY, Fsm, FsmState, GameFrameworkError

from . import kept_values
from .kept_values import RELOAD, Item, Shot, Side
from .release_values import Idle, Walk
from .test_values import loaded, saved

KEPT = Path(__file__).parent / "version_2" / "values.pickle"
WAYS = {
    "kept": lambda: pickle.loads(KEPT.read_bytes()),
    "pickled": lambda: pickle.loads(pickle.dumps(kept_values.make())),
    "copied": lambda: copy.deepcopy(kept_values.make()),
}


@pytest.fixture(params=WAYS)
def values(request):
    return WAYS[request.param]()


def test_classes_changes_and_errors_are_todays(values):
    new = kept_values.make()
    assert values["classes"] == new["classes"]
    assert list(map(str, values["changes"])) == list(map(str, new["changes"]))
    assert [(type(each), vars(each)) for each in (*values["errors"], values["timeout"])] == [
        (type(each), vars(each)) for each in (*new["errors"], new["timeout"])
    ]
    assert isinstance(values["timeout"], GameFrameworkError)


def test_waits_can_be_awaited(values):
    class Reuse(FsmState):
        async def on_run(self, fsm):
            for wait in values["waits"]:
                fsm.owner.append((await wait, fsm.current_state_time))

    (fsm := Fsm([], Reuse())).start()
    for _ in range(3):
        fsm.update(0.25)
    fsm.send("go")
    assert fsm.owner == [(None, 0.5), ("go", 0.75)]


def test_tools_go_on_from_where_they_were(values):
    timers, step, recorder, findings, any_but_idle, procedures = values["tools"]
    assert (timers.remaining(RELOAD), step.alpha) == (1.75, 0.5)
    step.update(0.125)
    assert (timers.remaining(RELOAD), step.alpha) == (1.5, 0)
    recorder.close()
    assert recorder.states == [Idle]
    assert [(each.kind, each.state) for each in findings] == [("shadowed", "Idle")]
    assert any_but_idle == ANY.excluding(Idle)
    procedures.initialize(Idle(), Walk())
    procedures.start_procedure(Walk)
    assert procedures.fsm.is_in(Walk)


def test_a_codec_saves_and_loads(values):
    codec = values["codec"]
    data = saved([Item(2), Side.LEFT, Shot(3, "arrow.png")], codec)
    assert loaded(data, codec) == [Item(2), Side.LEFT, Shot(3)]
