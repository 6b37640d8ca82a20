"""Counts and lists the game's machines, a slice at a time."""

from __future__ import annotations

from collections import Counter
from typing import Any

import attrs

from .._definition.hooks import name_of
from .._fsm import Fsm
from .._hosting.manager import FsmManager
from .._runtime import view
from ._jobs import Job
from ._session import Session

_PAGE_SIZE, _SLICE, _MAX_WORDS = 100, 250, 10
_NOT_RUNNING = "(not running)"


@attrs.frozen
class Filter:
    text: str
    """Each word must be part of the name, the owner type or an active state."""
    owner: str
    state: str
    offset: int
    sought: str = ""
    """The full name of a machine to find, whatever the filter says."""
    sought_manager: str = ""


@attrs.define
class _Group:
    """The machines of one owner type that are in the same states."""

    owner: str
    states: list[str]
    is_wanted: bool
    words_left: list[str]
    count: int = 0

    def takes(self, name: str) -> bool:
        """Whether a machine's own name supplies the words that are left."""
        text = f"{self.owner}.{name}".lower()
        for word in self.words_left:  # noqa: SIM110 - all() would double the time of a search
            if word not in text:
                return False
        return True


def list_machines(session: Session, wanted: Filter) -> Job[dict[str, object]]:
    groups: dict[object, _Group] = {}
    # Those with exactly the name typed, those with it in another case, and the rest.
    ranks: tuple[list[Fsm[Any]], ...] = [], [], []
    sought: list[Fsm[Any]] = []
    text, lower = wanted.text, wanted.text.lower()
    for source in session.sources.of_machines():
        machines = source.get_all_fsms() if isinstance(source, FsmManager) else [source]
        for start in range(0, len(machines), _SLICE):
            yield
            for fsm in machines[start : start + _SLICE]:
                if fsm.is_destroyed:
                    continue
                key = view.group_of(fsm)
                group = groups.get(key) or groups.setdefault(key, _group_of(fsm, wanted))
                group.count += 1
                if group.is_wanted and (not group.words_left or group.takes(fsm.name)):
                    is_named = text and lower.endswith(fsm.name.lower())
                    ranks[_rank_of(fsm, text) if is_named else 2].append(fsm)
                if wanted.sought.startswith(group.owner) and fsm.full_name == wanted.sought:
                    sought.append(fsm)
    counts = _count_by_owner(list(groups.values()))
    for batch in session.sources.batches():
        yield
        states = [(name_of(cls), count) for cls, count in batch.counts().items()]
        owner = type(batch.owner).__name__
        counts.append({"owner": owner, "total": batch.count, "states": states, "batch": True})
    yield
    matches = [*ranks[0], *ranks[1], *ranks[2]]
    page = matches[wanted.offset : wanted.offset + _PAGE_SIZE]
    found = [_row_of(session, fsm) for fsm in sought if not fsm.is_destroyed]
    found = [row for row in found if wanted.sought_manager in ("", row["manager"])]
    return {
        "found": found[0] if len(found) == 1 else None,
        "total": sum(group.count for group in groups.values()),
        "matches": len(matches),
        "offset": wanted.offset,
        "pageSize": _PAGE_SIZE,
        "counts": counts,
        "rows": [_row_of(session, fsm) for fsm in page if not fsm.is_destroyed],
    }


def _rank_of(fsm: Fsm[Any], text: str) -> int:
    names = fsm.name, fsm.full_name
    return 0 if text in names else 1 if text.lower() in map(str.lower, names) else 2


def _states_of(fsm: Fsm[Any]) -> list[str]:
    return [each.current_state_name for each in view.active_machines(fsm)] or [_NOT_RUNNING]


def _group_of(fsm: Fsm[Any], wanted: Filter) -> _Group:
    owner, states = fsm.owner_type.__name__, _states_of(fsm)
    text = " ".join((owner, *states)).lower()
    is_wanted = wanted.owner in ("", owner) and wanted.state in ("", *states)
    words = wanted.text.lower().split()[:_MAX_WORDS]
    return _Group(owner, states, is_wanted, [word for word in words if word not in text])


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


def _row_of(session: Session, fsm: Fsm[Any]) -> dict[str, object]:
    return {
        "id": session.machines.number_of(fsm),
        "name": fsm.full_name,
        "manager": session.sources.label_of(fsm),
        "states": _states_of(fsm),
        "time": fsm.current_state_time,
    }
