"""Plays the same random games on two copies of the package, each in a process of its own."""

import os
import pickle
import subprocess
import sys
from itertools import zip_longest
from pathlib import Path


def play(package, games, seeds, output, *saves):
    """`package` and `games` are the folders that hold `gameframework` and `tests`."""
    program = Path(__file__).with_name("recorded_games.py")
    # The games come first, so that `tests` is theirs.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [games, package]))}
    command = [sys.executable, "-P", program, *seeds, output, *saves]
    subprocess.run(command, env=environment, check=True)
    return {key: trace for key, (trace, _) in pickle.loads(output.read_bytes()).items()}


def assert_same_traces(got, expected):
    assert sum(map(len, expected.values())) > 200 * len(expected)
    differences = [
        f"{key}:\n{_first_difference(got[key], trace)}"
        for key, trace in expected.items()
        if got[key] != trace
    ]
    assert not differences, f"{len(differences)} games differ\n" + "\n\n".join(differences[:8])


def _first_difference(got, expected):
    pairs = enumerate(zip_longest(got, expected))
    at, (ours, theirs) = next((at, pair) for at, pair in pairs if pair[0] != pair[1])
    return "\n".join([*expected[max(at - 15, 0) : at], f"got      {ours}", f"expected {theirs}"])
