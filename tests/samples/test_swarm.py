import zlib

import numpy as np
import pytest

from samples.swarm.__main__ import main
from samples.swarm.field import Field
from samples.swarm.picture import COLOURS, PIXELS
from samples.swarm.states import Flee, Rest, Wander, make_swarm


def counts_printed(capsys, *arguments):
    main(["--agents", "3000", "--seconds", "3", *arguments])
    heading, *lines = capsys.readouterr().out.replace(",", "").splitlines()
    assert heading.split() == ["second", "Wander", "Flee", "Rest", "ms/frame"]
    return [[int(count) for count in line.split()[1:4]] for line in lines]


def test_it_counts_every_agent_and_the_seed_decides_the_counts(capsys):
    counts = counts_printed(capsys)
    assert list(map(sum, counts)) == [3000] * 3
    assert min(counts[-1]) > 0
    assert counts == counts_printed(capsys) != counts_printed(capsys, "--seed", "2")


def test_an_agent_near_a_hunter_flees_rests_and_wanders_again():
    field = Field(1, seed=1)
    swarm = make_swarm(field)
    field.position[0] = field.hunters[0] + 7.5
    visited = []
    for _ in range(20):
        swarm.update(0.25)
        visited += [state for state, count in swarm.counts().items() if count]
    assert visited[:6] == [Flee] * 4 + [Rest] * 2
    assert visited[-1] is Wander


def test_the_picture_shows_each_state_and_the_hunters(capsys, tmp_path):
    counts_printed(capsys, "--picture", str(tmp_path / "swarm.png"))
    png = (tmp_path / "swarm.png").read_bytes()
    assert png.startswith(b"\x89PNG")
    lines = np.frombuffer(zlib.decompress(png[png.index(b"IDAT") + 4 : -16]), np.uint8)
    colours = set(map(tuple, lines.reshape(PIXELS, -1)[:, 1:].reshape(-1, 3).tolist()))
    assert colours >= {*COLOURS.values(), (255, 255, 255)}


@pytest.mark.parametrize("orbits", [[18], [12, 24, 40]])
def test_there_is_a_hunter_for_each_orbit(monkeypatch, orbits):
    monkeypatch.setattr("samples.swarm.field.ORBITS", np.array(orbits, np.float32))
    field = Field(len(orbits) + 1, seed=1)
    field.position[:] = *(field.hunters + 1), 0
    swarm = make_swarm(field)
    swarm.update(0.25)
    assert list(swarm.rows_in(Flee)) == list(range(len(orbits)))


@pytest.mark.parametrize("name", ["", "nowhere/swarm.png"])
def test_a_picture_that_cannot_be_written_is_refused_before_the_run(capsys, tmp_path, name):
    with pytest.raises(SystemExit):
        main(["--agents", "10", "--picture", str(tmp_path / name)])
    printed = capsys.readouterr()
    assert (printed.out, "must be a file in a folder that exists" in printed.err) == ("", True)
