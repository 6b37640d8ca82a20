"""Laws of a visit, in games whose hooks change state, send, stop, destroy and raise."""

from .games import assert_same, play
from .plans import parent_of

SEEDS = range(1000, 1100)


def test_every_enter_has_one_leave_and_nothing_runs_outside_a_visit():
    for seed in SEEDS:
        visits = set()
        for line in play(seed, managed=True, steps=50):
            # A state fades after it has left, and a script that leaves runs on to its next await.
            # An action runs between two visits.
            if isinstance(line[0], str) or line[2] in ("on_fade", "finally", "action"):
                continue
            pawn, state, hook = line[:3]
            assert ((pawn, state) in visits) == (hook != "on_enter"), (seed, line)
            assert not parent_of(state) or (pawn, parent_of(state)) in visits, (seed, line)
            if hook == "on_enter":
                visits.add((pawn, state))
            elif hook == "on_leave":
                visits.remove((pawn, state))
        assert not visits, seed


def test_observing_a_machine_changes_no_hook():
    changes = []
    for seed in SEEDS[:50]:
        observed = play(seed, managed=True, steps=50, observer=changes.append)
        assert_same(observed, play(seed, managed=True, steps=50), seed)
    assert changes
