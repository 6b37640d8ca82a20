"""Run a program that uses an engine in a process of its own, with no screen."""

import os
import subprocess
import sys
from pathlib import Path

from tests.requirements import need_module, need_program

HEADLESS = {
    "SDL_VIDEODRIVER": "dummy",
    "SDL_AUDIODRIVER": "dummy",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
}


def run_python(*arguments, needs=()):
    """Return what Python prints. `needs` names modules, and "display" for a virtual screen."""
    command = [sys.executable, *arguments]
    for need in needs:
        if need == "display":
            command = [need_program("xvfb-run"), "--auto-servernum", *command]
        else:
            need_module(need)
    result = subprocess.run(
        command,
        cwd=Path(__file__).parent.parent,
        env=os.environ | HEADLESS,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
