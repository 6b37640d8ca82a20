"""Writes down all that decides what a machine does next. docs/saving.md describes the format."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import attrs

from ..._definition.chart import Node
from ..._definition.state import FsmState
from ..._errors import SnapshotError
from ..._pickling import FORMAT
from .. import tree
from ..calls import wake
from ..extras import Visit
from ..faults import label
from ..features.pace import pace_of
from ..route import NO_KWARGS, Route
from .naming import drawn_transitions, keys_of

if TYPE_CHECKING:
    from ..fsm import Fsm


def cannot_save(fsm: Fsm[Any], problem: str, place: str = "") -> SnapshotError:
    return SnapshotError(f"{label(fsm)}: cannot be saved {problem}", place)


def check_at_rest(root: Fsm[Any]) -> None:
    if root._depth or (root._extras.queue is not None and root._extras.queue.waiting):
        raise cannot_save(
            root,
            "in the middle of its own change of state, or while events wait. "
            "Save from on_update, or between frames.",
        )


@attrs.frozen
class Writer:
    encode: Callable[[object, str], object]
    """Turns one of the game's values, at a named place, into data."""
    attributes_of: Callable[[Fsm[Any], FsmState[Any], str], dict[str, object]]
    saved_by: Callable[[Fsm[Any], FsmState[Any], str], object]

    def write(self, root: Fsm[Any]) -> dict[str, Any]:
        wake(root)
        posted = list(root._inbox or ()) if root.is_running else []  # a start would discard them
        return {
            "format": FORMAT,
            "machine": self._machine(root),
            "requests": [
                {
                    "asked": _address_of(each.asked),
                    "changes": _address_of(each.pivot),
                    "mode": each.route.mode.name.lower(),
                    "route": self._route(root, each.route, "the pending request"),
                }
                for each in root._extras.requests
            ],
            "posted": [self.encode(each, "a posted event") for each in posted],
        }

    def _machine(self, fsm: Fsm[Any]) -> dict[str, Any]:
        extras, keys = fsm._extras, keys_of(fsm._chart)
        stays = [(entry.state, entry.time, entry.visit) for entry in extras.stack]
        if fsm._state is not None:
            stays.append((fsm._state, fsm._time, extras.visit or Visit()))
        states: dict[str, object] = {}
        for state in fsm._states:
            key = keys[type(state)]
            attributes = self.attributes_of(fsm, state, key)
            children = [self._machine(child) for child in tree.children_of(fsm, type(state))]
            states[key] = {"attributes": attributes, "children": children}
        fade = extras.fade
        return {
            "stack": [self._stay(fsm, keys[type(stay[0])], *stay) for stay in stays],
            "previous": keys.get(type(fsm._previous)),
            "history": self._route(fsm._root, extras.history, "the history"),
            "fade_time": extras.fade_time,
            "fade": fade
            and {
                "from": [[keys[cls], weight] for cls, weight in fade.others.items()],
                "duration": fade.duration,
                "elapsed": fade.elapsed,
            },
            "pace": attrs.asdict(pace_of(fsm)) if extras.pace else None,
            "states": states,
        }

    def _stay(
        self, fsm: Fsm[Any], key: str, state: FsmState[Any], time: float, visit: Visit
    ) -> dict[str, Any]:
        delays = visit.delays or {}
        is_unopened = any(child._state is None for child in tree.children_of(fsm, type(state)))
        unopened = visit.unopened if is_unopened else None
        return {
            "state": key,
            "time": time,
            "delays": {
                name: [delays.get(each) for each in transitions]
                for name, transitions in drawn_transitions(fsm._chart.nodes[type(state)]).items()
                if any(each in delays for each in transitions)
            },
            "script": _script_status(fsm, key, state, visit),
            "entered_with": self._route(fsm._root, visit.arguments, f"the entry to {key}"),
            "unopened": self._route(fsm._root, unopened, f"the entry to {key}"),
            "saved": self.saved_by(fsm, state, key),
        }

    def _route(self, root: Fsm[Any], route: Route | None, what: str) -> dict[str, Any] | None:
        if route is None:
            return None
        path = _path_to(root, route.target)
        is_whole = len(path) == 2 * len(route.target.path) - 1
        args, kwargs = (route.args, route.kwargs) if is_whole else ((), NO_KWARGS)
        return {
            "path": path,
            "args": [self.encode(each, f"argument {at} of {what}") for at, each in enumerate(args)],
            "kwargs": [
                [name, self.encode(each, f"argument {name} of {what}")]
                for name, each in kwargs.items()
            ],
        }


def _path_to(root: Fsm[Any], node: Node) -> list[str | int]:
    """Names and region numbers in turn, for as far as edits have left the way open."""
    path: list[str | int] = []
    for machine, step in tree.machines_towards(root, node):
        path += step.chart.slot, keys_of(machine._chart)[step.cls]
    return path[1:]


def _address_of(fsm: Fsm[Any]) -> list[str | int]:
    parent = fsm._chart.parent
    return [] if parent is None else [*_path_to(fsm._root, parent), fsm._chart.slot]


def _script_status(fsm: Fsm[Any], key: str, state: FsmState[Any], visit: Visit) -> str | None:
    script = visit.script
    if script is None:
        return None
    if script.has_returned:
        return "returned"
    if script.is_ended or (script.wait is None and not script.is_running):
        return "failed"
    if not state.restartable:
        raise cannot_save(
            fsm,
            f"while the script {key}.on_run is under way. Set `restartable = True` on {key} to "
            "have it run from its top after loading, or save at another moment.",
            key,
        )
    return None
