import shutil

import pytest

from samples import rollback
from samples.rollback import Fighter, main, make_inputs, play_offline, play_online
from tests.reloading.project import project_in


def test_both_copies_rewind_and_end_as_the_one_with_no_delay(capsys):
    main([])

    assert capsys.readouterr().out.splitlines() == [
        "With no delay: 1200 frames, 18 hits, Ada 181 hp, Bo 175 hp.",
        "With inputs 4 frames late:",
        "  Ada rewound 69 times, and replayed 345 frames.",
        "  Bo rewound 70 times, and replayed 350 frames.",
        "Both copies end exactly as the one with no delay does.",
    ]


@pytest.mark.parametrize(("seed", "delay"), [(2, 0), (3, 1), (4, 7), (5, 30)])
def test_the_copies_agree_at_any_delay(seed, delay):
    inputs = make_inputs(seed, 300)
    offline = play_offline(seed, inputs)

    assert offline.hits
    for player in play_online(seed, inputs, delay):
        assert player.rewinds
        assert player.fight.outcome() == offline.outcome()


def test_a_fireball_is_thrown_at_a_low_frame_rate(tmp_path):
    with project_in(tmp_path) as project:  # a copy, since a cue's time is read on import
        shutil.copy(rollback.__file__, project.path("rollback"))
        project.edit("DT = 1 / 60", "DT = 1 / 20", name="rollback")
        slow = project.module("rollback")
        fight = slow.play_offline(1, [[slow.Button.THROW, slow.Button.NONE]] * 40)

    assert [victim for _, victim, _ in fight.hits] == [1]


def test_a_fighter_that_is_not_rewound_is_found_out(monkeypatch):
    monkeypatch.setattr(Fighter, "on_rewind", lambda self, data: None)
    monkeypatch.setattr(rollback, "FRAMES", 300)

    with pytest.raises(SystemExit, match="Ada's copy is out of step"):
        main([])
