"""Replays scenarios whose traces were recorded on the C# original, EllanJiang/GameFramework."""

import re

from tests.programs import run_python


def test_every_recorded_scenario_matches_the_original():
    printed = run_python("-m", "tests.conformance.replay")
    assert re.match(r"([1-9]\d*) of \1 scenarios match", printed)
