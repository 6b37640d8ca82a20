"""Gets the released version, 0.1.0, out of this checkout's history."""

import io
import os
import shutil
import subprocess
import sys
import zipfile

from tests.support import CHECKOUT, IMPORT_PATH

RELEASE = "f1e39e8"


def has_release():
    command = ["git", "-C", CHECKOUT, "cat-file", "-e", RELEASE]
    return bool(shutil.which("git")) and not subprocess.run(command, capture_output=True).returncode


def extract(folder, path):
    command = ["git", "-C", CHECKOUT, "archive", "--format=zip", RELEASE, path]
    archive = subprocess.run(command, capture_output=True, check=True).stdout
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)


def saved_and_loaded(program, folder):
    """What it prints after `---`, given "save" on the release, and "load" on this tree."""

    def run(package, mode):
        environment = os.environ | {"PYTHONPATH": str(package)}
        command = [sys.executable, "-c", program, mode]
        printed = subprocess.check_output(command, cwd=folder, env=environment, text=True)
        return printed.partition("---\n")[2].splitlines()

    extract(folder / "release", "gameframework")
    return run(folder / "release", "save"), run(IMPORT_PATH, "load")
