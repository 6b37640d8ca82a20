"""Runs strict pyright and strict mypy over every file in `cases/`.

Right calls stand bare. A wrong call carries one rule-specific ignore for each checker, mypy's
first. An unused ignore is an error, so a wrong call that a checker accepts fails the test.
"""

import subprocess
import sys
from pathlib import Path

from tests.support import CHECKOUT

HERE = Path(__file__).parent
CASES = sorted((HERE / "cases").glob("*.py"))


def check(*command):
    result = subprocess.run(
        [sys.executable, "-m", *command, *CASES], cwd=CHECKOUT, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr


def test_pyright_accepts_the_right_calls_and_rejects_the_wrong_ones():
    check("pyright", "--project", HERE, "--pythonpath", sys.executable, "--warnings")


def test_mypy_accepts_the_right_calls_and_rejects_the_wrong_ones():
    # Silent imports are how mypy treats the package once it is installed.
    check("mypy", "--strict", "--follow-imports=silent", "--enable-error-code=ignore-without-code")
