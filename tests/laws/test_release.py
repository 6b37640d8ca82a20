"""Random games have the trace that they had on 0.1.0, played afresh or loaded from its saves.

For a long run: `RELEASE_GAMES=2000 RELEASE_SEED=0 pytest tests/laws/test_release.py`.
About two games in a thousand then differ, by corrections that the release is not given below: a
copy's script gets what was posted, a save keeps a cause and the transitions that fire once, and
more saves load. Three rarer differences remain. A `can_leave` that starts a child counts as a
change of state. If `on_save` sends an event and then raises, the event is dropped, as after any
error. And if an `on_update` changes state and then makes a request that is refused, that frame may
call `can_leave` once more or once less: during a fade, or if the old state's script had returned.
"""

import os

import pytest

from tests.release import RELEASE, extract, has_release
from tests.support import IMPORT_PATH

from .comparing import assert_same_traces, play

SEEDS = os.environ.get("RELEASE_SEED", "0"), os.environ.get("RELEASE_GAMES", "30")

# The release rounds each sum of deltas, so the games use only deltas that are exact in binary.
EXACT_DELTAS = {
    "tests/laws/games.py": {
        "[[1 / 60], [1 / 60], [1 / 30], [0.1], [1 / 60, 1 / 144, 0.0, 0.05, 0.0171]]": (
            "[[1 / 64], [1 / 64], [1 / 32], [1 / 8], [1 / 64, 1 / 128, 0.0, 3 / 64, 5 / 256]]"
        ),
        "dt, 0.02)": "dt, 1 / 32)",
    },
    "tests/laws/mischief.py": {"dt, 0.02)": "dt, 1 / 32)"},
    "tests/laws/deeds.py": {"[0, 0.3, 0.5,": "[0, 0.75, 0.5,"},
}

# Where the release's result was wrong, it is given the correction, in the fewest lines.
CORRECTIONS = {
    "gameframework/_machine/features/transitions.py": {
        # A parent's transition to a state inside it restarts a finished child, and fires once.
        "    if requests.is_final(pivot) or (": (
            "    inner = transition.source is not ANY and edge.source in target.path[:-1]\n"
            "    fired = own_visit(fsm).fired if inner and transition.is_polled else None\n"
            "    if fired is not None and (transition in fired or (\n"
            "        (edge.when or edge.on is DONE) and tree.is_active(root, target))):\n"
            "        return False\n"
            "    if (requests.is_final(pivot) and not inner) or ("
        ),
        "    if route.args or mode is not": (
            "    script = script_of(fsm)\n"
            "    if fired is not None and not edge.when and (\n"
            "        edge.on is not DONE or (script and script.has_returned)):\n"
            "        fired.append(transition)\n"
            "    if True or mode is not"
        ),
    },
    # An observer that is added in on_leave hears the transition's own cause.
    "gameframework/_definition/edges.py": {"is_shortcut = (": "is_shortcut = False and ("},
    "gameframework/_machine/extras.py": {
        "    is_paused: bool = False\n": (
            "    is_paused: bool = False\n    fired: list = attrs.Factory(list)\n"
        ),
        "held = self.on_leave,": "held = self.fired, self.on_leave,",
    },
    "gameframework/_machine/features/events.py": {
        # A state is not offered the event during which it was entered.
        "    node: Any = fsm._node\n    if node.regions:": (
            "    node: Any = fsm._node\n"
            "    if fsm is fsm._root:\n"
            "        marks = {each: mark_of(each) for each in tree.active_machines(fsm)}\n"
            "    if node.regions:"
        ),
        "def _offer(fsm: Fsm[Any], event: object)": "def _offer(fsm, event, marks=None)",
        "child._node is not None and _offer(child, event)": (
            "marks.get(child, 0) is child._mark and _offer(child, event, marks)"
        ),
    },
}


def edit(folder, edits):
    for name, replacements in edits.items():
        text = (folder / name).read_text()
        for old, new in replacements.items():
            assert old in text, (name, old)
            text = text.replace(old, new)
        (folder / name).write_text(text)


@pytest.mark.skipif(not has_release(), reason=f"it needs git, and the commit {RELEASE}")
def test_random_games_have_the_trace_that_they_had_on_the_release(tmp_path):
    release, games = tmp_path / "release", tmp_path / "games"
    extract(release, "gameframework")
    extract(games, "tests")
    edit(release, CORRECTIONS)
    edit(games, EXACT_DELTAS)
    expected = play(release, games, SEEDS, tmp_path / "expected")
    got = play(IMPORT_PATH, games, SEEDS, tmp_path / "got", tmp_path / "expected")
    assert_same_traces(got, expected)
