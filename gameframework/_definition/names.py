"""Names by which saved data and pickles find things again."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any, Protocol, TypeVar

V = TypeVar("V")


class _Described(Protocol):
    @property
    def saved_condition(self) -> Any: ...  # text, from a property or a cached one


C = TypeVar("C", bound=_Described)


def module_of(named: object) -> str:
    """Empty if it has none, as some classes of C extensions do not."""
    return str(getattr(named, "__module__", ""))


def is_importable(named: Any) -> bool:
    module = sys.modules.get(module_of(named))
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


def match(conditions: list[str], transitions: list[C]) -> list[C | None]:
    """For each saved transition to one target, the one that it is now, if it is still there.

    They are matched by the words of their conditions. Those left over are matched in order if there
    are as many on each side, as when a function has been renamed: first for each event, then all.
    """
    spare = list(transitions)
    found: list[C | None] = []
    for condition in conditions:
        found.append(
            same := next((each for each in spare if each.saved_condition == condition), None)
        )
        if same is not None:
            spare.remove(same)
    if None not in found:
        return found
    for start in [*dict.fromkeys(map(_event_in, conditions)), None]:
        places = [
            at
            for at, condition in enumerate(conditions)
            if found[at] is None and start in (None, _event_in(condition))
        ]
        alike = [each for each in spare if start in (None, _event_in(each.saved_condition))]
        if len(places) == len(alike):
            for at, each in zip(places, alike, strict=True):
                found[at] = each
                spare.remove(each)
    return found


def _event_in(condition: str) -> str:
    return condition.partition(", ")[0] if condition.startswith("on ") else ""


def full_name_of(cls: type) -> str:
    return f"{module_of(cls)}.{cls.__qualname__}"
