"""PyInstaller's hooks for this package, which it finds by an entry point."""

from pathlib import Path


def get_hook_dirs() -> list[str]:
    return [str(Path(__file__).parent)]
