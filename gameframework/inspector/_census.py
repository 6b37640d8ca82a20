"""Counts and lists the game's machines, a slice at a time."""

from __future__ import annotations

from collections import Counter
from typing import Any

import attrs

from .._definition.hooks import name_of
from .._hosting.manager import FsmManager
from .._machine.fsm import Fsm
from .._machine.tree import active_machines
from ._desk import Job
from ._scene import Scene

_PAGE_SIZE, _SLICE = 100, 250
_NOT_RUNNING = "(not running)"


@attrs.frozen
class Filter:
    words: tuple[str, ...]
    """Each must be part of the name, the owner type or an active state. In lower case."""
    owner: str
    state: str
    offset: int


@attrs.define
class _Group:
    """The machines of one owner type that are in the same states."""

    owner: str
    states: list[str]
    is_wanted: bool
    words_left: list[str]
    count: int = 0

    def takes(self, name: str | int) -> bool:
        """Whether a machine's own name, or its number, supplies the words that are left."""
        text = f"{self.owner}.{name}" if isinstance(name, str) else f"{self.owner}.#{name}"
        text = text.lower()
        for word in self.words_left:  # noqa: SIM110 - all() would double the time of a search
            if word not in text:
                return False
        return True


def take_census(scene: Scene, wanted: Filter) -> Job[dict[str, object]]:
    groups: dict[object, _Group] = {}
    page: list[Fsm[Any]] = []
    matches = 0
    for source in scene.sources.of_machines():
        machines = source.get_all_fsms() if isinstance(source, FsmManager) else [source]
        for start in range(0, len(machines), _SLICE):
            yield
            for fsm in machines[start : start + _SLICE]:
                if fsm._is_destroyed:
                    continue
                if fsm._extras.children:
                    key = (fsm._owner_type, *[type(each._state) for each in active_machines(fsm)])
                else:
                    key = fsm._owner_type, type(fsm._state)
                group = groups.get(key) or groups.setdefault(key, _group_of(fsm, wanted))
                group.count += 1
                if group.is_wanted and (not group.words_left or group.takes(fsm._name)):
                    if 0 <= matches - wanted.offset < _PAGE_SIZE:
                        page.append(fsm)
                    matches += 1
    counts = _count_by_owner(list(groups.values()))
    for batch in scene.sources.batches():
        yield
        states = [(name_of(cls), count) for cls, count in batch.counts().items()]
        owner = type(batch.owner).__name__
        counts.append({"owner": owner, "total": batch.count, "states": states, "batch": True})
    yield
    return {
        "total": sum(group.count for group in groups.values()),
        "matches": matches,
        "offset": wanted.offset,
        "pageSize": _PAGE_SIZE,
        "counts": counts,
        "rows": [_row_of(scene, fsm) for fsm in page if not fsm._is_destroyed],
    }


def _states_of(fsm: Fsm[Any]) -> list[str]:
    return [name_of(type(each._state)) for each in active_machines(fsm)] or [_NOT_RUNNING]


def _group_of(fsm: Fsm[Any], wanted: Filter) -> _Group:
    owner, states = fsm._owner_type.__name__, _states_of(fsm)
    text = " ".join((owner, *states)).lower()
    is_wanted = wanted.owner in ("", owner) and wanted.state in ("", *states)
    return _Group(owner, states, is_wanted, [word for word in wanted.words if word not in text])


def _count_by_owner(groups: list[_Group]) -> list[dict[str, object]]:
    totals: Counter[str] = Counter()
    states: dict[str, Counter[str]] = {}
    for group in groups:
        totals[group.owner] += group.count
        states.setdefault(group.owner, Counter()).update(dict.fromkeys(group.states, group.count))
    return [
        {"owner": owner, "total": total, "states": sorted(states[owner].items()), "batch": False}
        for owner, total in sorted(totals.items())
    ]


def _row_of(scene: Scene, fsm: Fsm[Any]) -> dict[str, object]:
    return {
        "id": scene.machines.number_of(fsm),
        "name": fsm.full_name,
        "states": _states_of(fsm),
        "time": fsm.current_state_time,
    }
