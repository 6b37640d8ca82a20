"""Replays scenarios recorded on the C# GameFramework."""

import re
import subprocess
import sys

import pytest

from tests.support import ROOT

REPLAY = ROOT.parent / "shared" / "conformance" / "replay.py"


@pytest.mark.skipif(not REPLAY.exists(), reason="the C# recordings are not beside this checkout")
def test_every_recorded_scenario_matches_the_original():
    result = subprocess.run([sys.executable, REPLAY], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert re.match(r"([1-9]\d*) of \1 scenarios match", result.stdout)
