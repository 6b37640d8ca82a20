"""Gets the released version, 0.1.0, out of this checkout's history."""

import io
import shutil
import subprocess
import zipfile

from tests.support import CHECKOUT

RELEASE = "f1e39e8"


def has_release():
    command = ["git", "-C", CHECKOUT, "cat-file", "-e", RELEASE]
    return bool(shutil.which("git")) and not subprocess.run(command, capture_output=True).returncode


def extract(folder, path):
    command = ["git", "-C", CHECKOUT, "archive", "--format=zip", RELEASE, path]
    archive = subprocess.run(command, capture_output=True, check=True).stdout
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
