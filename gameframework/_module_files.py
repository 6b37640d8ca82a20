"""The name under which a game would import one of its files."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from ._errors import GameFrameworkError


def make_importable(path: Path) -> str:
    """Put the folders that a file's imports start from on `sys.path`; return its module's name.

    Importing by that name, and not by path, gives the very classes that the game's other modules
    import, and lets relative imports work.
    """
    if not os.path.exists(path):  # Path.exists raises for a name that is too long
        raise GameFrameworkError(f"there is no file {path.absolute()}. Check the path.")
    if path.suffix != ".py" or not path.is_file():
        raise GameFrameworkError(f"{path} is not a Python file. Give the path of a .py file.")
    if "." in path.stem:
        raise GameFrameworkError(f"cannot import {path}. Rename it, with no dot before .py.")
    file = path.parent.resolve() / path.name
    nearest = next(folder for folder in file.parents if not _is_package(folder))
    roots = _outer_root(file, nearest), nearest
    sys.path[:0] = map(str, roots)
    module = file.parent if file.stem == "__init__" else file.with_suffix("")
    for root in roots:
        parts = module.relative_to(root).parts
        if parts and _is_found_in(root, parts[0]):
            return ".".join(parts)
    raise GameFrameworkError(
        f"cannot import {path}: another module has its name, or its package's. "
        "Rename it, or give each file a command of its own."
    )


def _outer_root(file: Path, nearest: Path) -> Path:
    """Where imports start if `nearest`, which has no `__init__.py`, is a package all the same."""
    root = nearest
    for folder in nearest, *nearest.parents:
        if _is_package(folder):
            root = folder.parent
        elif folder.name == "src":
            return folder
        elif folder == Path.cwd() or (folder / "pyproject.toml").is_file():
            return folder if root == file.parent else root
        elif not folder.name.isidentifier():
            break
    return root


def _is_package(folder: Path) -> bool:
    return bool(folder.name) and "." not in folder.name and (folder / "__init__.py").is_file()


def _is_found_in(root: Path, name: str) -> bool:
    """Whether importing that top-level name would give the module or package in `root`."""
    spec = None if name == "__main__" else find_spec(name)
    if spec is None:
        return False
    places = spec.submodule_search_locations or [spec.origin or ""]
    return any(Path(place).parent == root for place in places)
