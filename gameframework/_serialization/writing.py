"""Writes down all that decides what a machine does next."""

from __future__ import annotations

from typing import Any, Final

from .. import _reloads
from .._clock import dump_time
from .._definition.chart import Firing, Node
from .._definition.transition import Transition
from .._errors import SnapshotError
from .._features.script import Script
from .._features.visit import NO_KWARGS, Entry, Visit
from .._pickling import FORMAT
from .._runtime import cues, tree
from .._runtime.errors import label
from .._runtime.execution import begin_edit
from .._runtime.machine import Machine, Request, class_of
from .format import Encode
from .naming import deferred_transitions, sampled_transitions, single_transitions

_NO_VISIT: Final = Visit(None)


def _cannot_save(machine: Machine, problem: str, place: str = "") -> SnapshotError:
    return SnapshotError(f"{label(machine)}: cannot be saved {problem}", place)


def check_at_rest(root: Machine) -> None:
    if root._depth or root._features.queue:
        raise _cannot_save(
            root,
            "in the middle of its own change of state, or while events wait. "
            "Save from on_update, or between frames.",
        )
    if root in _reloads.unfinished:
        raise _cannot_save(root, "while a reload adds or removes its states. Save it afterwards.")


class Writer:
    """As it is, it serves copies: it leaves the game's values alone, and the states out."""

    __slots__ = ("encode",)

    def __init__(self, encode: Encode = lambda value, place, *words: value) -> None:
        self.encode = encode

    @staticmethod
    def attributes_of(instance: object) -> dict[str, Any]:
        return {}

    def encode_attributes(self, machine: Machine, key: str, values: dict[str, object]) -> None:
        """Encode, in place, what `attributes_of` gave for the state of that name."""

    def saved_by(self, machine: Machine, state: Any, key: str) -> object:
        return None

    def can_hold(self, value: object) -> bool:
        """False for a value that `encode` would pass, but that could not be stored."""
        return True

    def write(self, root: Machine) -> dict[str, Any]:
        begin_edit(root, "be saved")  # to bring a sleeping machine's times up to date
        # A start would discard what a stopped machine holds.
        posted = list(root._inbox) if root._inbox and tree.is_running(root) else ()
        machine = self._machine(root)
        requests = root._features.requests  # only now, as an on_save may have cancelled one
        return {
            "format": FORMAT,
            "machine": machine,
            "requests": list(map(self._request, requests)) if requests else [],
            "posted": [self.encode(each, "a posted event") for each in posted] if posted else [],
        }

    def _request(self, request: Request) -> dict[str, Any]:
        return {
            "asked": _address_of(request.asked),
            "changes": _address_of(request.domain),
            "mode": request.mode.name.lower(),
            "route": self._entry(request.domain._root, request.entry, "the pending request"),
            "transition": self._deferred(request.domain._root, request.entry.trigger),
        }

    def _machine(self, machine: Machine) -> dict[str, Any]:
        keys = machine._chart.keys
        states: dict[str, object] = {}
        attributes_of, instances = self.attributes_of, machine._states
        for key, node in machine._chart.nodes_by_key.items():
            attributes = {} if node.traits.has_save else attributes_of(instances[node.index])
            if attributes:
                self.encode_attributes(machine, key, attributes)
            children: list[object] = []
            if node.has_regions:
                for child in tree.children_of(machine, node.cls):
                    children.append(self._machine(child))
            states[key] = {"attributes": attributes, "children": children}
        stack: list[object] = []
        for visit in machine._features.stack:
            stack.append(self._visit(machine, visit.state, visit, visit.time))
        if machine._state is not None:
            time = machine._ticks - machine._entered
            stack.append(self._visit(machine, machine._state, machine._visit or _NO_VISIT, time))
        features = machine._features  # only now, as an on_save may have given it its own
        pace, history = features.pace, features.history
        return {
            "stack": stack,
            "previous": keys.get(class_of(machine._previous)),
            "history": history and self._entry(machine._root, history, "the history"),
            "fade_time": features.fade_time,
            "fade": features.fade and features.fade.dump(keys, machine._ticks),
            "pace": None if pace is None or pace.has_no_effect else pace.dump(),
            "carry_time": features.carry_time,
            "timers": [] if features.timers is None else features.timers.dump(machine._ticks),
            "states": states,
        }

    def _visit(self, machine: Machine, state: Any, visit: Visit, time: int) -> dict[str, Any]:
        cls: type = class_of(state)
        key, node, root = machine._chart.keys[cls], machine._chart.nodes[cls], machine._root
        delays, conditions = _delays(node, visit.delays) if visit.delays else ({}, {})
        unopened = visit.unopened
        if unopened and all(each._state is not None for each in tree.children_of(machine, cls)):
            unopened = None
        seconds, remainder = dump_time(time)
        return {
            "state": key,
            "time": seconds,
            "time_remainder": remainder,
            "delays": delays,
            "conditions": conditions,
            "fired": _fired(node, visit.fired) if visit.fired else [],
            "cues": _cues(node, visit) if node.has_cues else {},
            "script": visit.script and _script_status(machine, key, visit.script),
            "entered_with": (
                visit.arguments and self._entry(root, visit.arguments, f"the entry to {key}")
            ),
            "unopened": unopened and self._entry(root, unopened, f"the entry to {key}"),
            "saved": self.saved_by(machine, state, key),
        }

    def _deferred(self, root: Machine, firing: Firing | None) -> dict[str, Any] | None:
        """The transition that made a request, by its place among those like it."""
        if (
            firing is None
            or firing.edge.target is None
            or not tree.can_reach(root, firing.edge.source)
        ):
            return None
        edge = firing.edge
        alike = deferred_transitions(edge.source)[firing.edge.target.traits.name]
        place = "the event of the pending request"
        if edge.transition.action is not None:
            event = [self.encode(firing.event, place)]
        else:  # then it serves only as the cause, which is no reason to refuse the save
            event = self._encode_if_able(firing.event, place)
        return {
            "source": _path_to(root, edge.source),
            "alike": [each.saved_condition for each in alike],
            "index": alike.index(edge.transition),
            "event": event,
        }

    def _encode_if_able(self, value: object, place: str) -> list[object]:
        try:
            return [self.encode(value, place)] if self.can_hold(value) else []
        except SnapshotError:
            return []

    def _entry(self, root: Machine, entry: Entry, what: str) -> dict[str, Any]:
        path = _path_to(root, entry.target)
        is_whole = len(path) == 2 * len(entry.target.path) - 1
        args, kwargs = (entry.args, entry.kwargs) if is_whole else ((), NO_KWARGS)
        place = "argument {} of {}"
        return {
            "path": path,
            "args": [self.encode(each, place, at, what) for at, each in enumerate(args)],
            "kwargs": [[name, self.encode(it, place, name, what)] for name, it in kwargs.items()],
        }


def _delays(
    node: Node, delays: dict[Transition, tuple[float, int]]
) -> tuple[dict[str, object], dict[str, object]]:
    seconds: dict[str, object] = {}
    conditions: dict[str, object] = {}
    for name, transitions in sampled_transitions(node).items():
        if not delays.keys().isdisjoint(transitions):
            seconds[name] = [delays[each][0] if each in delays else None for each in transitions]
            conditions[name] = [each.saved_condition for each in transitions]
    return seconds, conditions


def _cues(node: Node, visit: Visit) -> dict[str, object]:
    return {
        key: {"seconds": seconds, "repeats": repeats, "runs": runs}
        for key, seconds, repeats, runs in cues.records_of(node, visit)
    }


def _fired(node: Node, fired: tuple[Transition, ...]) -> list[object]:
    return [
        [name, [[each.saved_condition, each in fired] for each in transitions]]
        for name, transitions in single_transitions(node).items()
    ]


def _path_to(root: Machine, node: Node) -> list[str | int]:
    """Names and region numbers in turn, for as far as edits have left the way open."""
    path: list[str | int] = []
    for machine, step in tree.machines_towards(root, node):
        path += step.chart.slot, machine._chart.keys[step.cls]
    return path[1:]


def _address_of(machine: Machine) -> list[str | int]:
    parent = machine._chart.parent
    return [] if parent is None else [*_path_to(machine._root, parent), machine._chart.slot]


def _script_status(machine: Machine, key: str, script: Script) -> str | None:
    status = script.outcome()
    if status is None and not script.state.restartable:
        raise _cannot_save(
            machine,
            f"while the script {key}.on_run is under way. Set `restartable = True` on {key} to "
            "have it run from its top after loading, or save at another moment.",
            key,
        )
    return status
