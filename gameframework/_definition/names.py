"""Names by which saved data and pickles find things again."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any, TypeVar

V = TypeVar("V")


def is_importable(named: Any) -> bool:
    module = sys.modules.get(named.__module__)
    parts = named.__qualname__.split(".")
    return reduce(lambda scope, name: getattr(scope, name, None), parts, module) is named


def is_library_module(name: str) -> bool:
    return name.partition(".")[0] == "gameframework"


def by_name(items: Iterable[V], name: Callable[[V], str]) -> dict[str, V]:
    """Key each by its name, which outlasts additions to a blueprint. A second is `Name#2`."""
    seen: Counter[str] = Counter()
    found: dict[str, V] = {}
    for item in items:
        seen[key := name(item)] += 1
        found[key if seen[key] == 1 else f"{key}#{seen[key]}"] = item
    return found
