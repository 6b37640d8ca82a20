"""All that the page shows about one machine. Reading it changes nothing and wakes nothing."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, cast

from .._definition.chart import Node, place_of
from .._definition.hooks import name_of
from .._fsm import Fsm
from .._runtime import view
from ..diagram._picture import id_of
from ._choices import events_of, form_of_state, timers_of
from ._fields import MAX_FIELDS, Path, key_of, read_fields, roots_of
from ._jobs import Job
from ._reasons import Explainer, pause_of, standstill_of
from ._scripts import describe_script, has_failed
from ._session import Session


def read_machine(session: Session, number: int, opened: frozenset[Path]) -> Job[dict[str, object]]:
    """The game's status, with the machine of that number if there ever was one."""
    reference = session.machines.find(number)
    if reference is None:
        return session.status()
    detail: dict[str, object] = {"id": number, "destroyed": True}
    if fsm := session.machine(number):
        session.choose(fsm)
        objects: list[dict[str, object]] = []
        for root, note in roots_of(fsm):
            fields = yield from read_fields(session.describer, root.value, (root.key,), opened)
            objects.append({"key": root.key, "name": root.name, "note": note} | fields)
        if not fsm.is_destroyed:  # frames may have run between its fields
            owner = session.describer.describe(fsm.owner)
            detail |= _describe(session, fsm) | {"owner": owner, "objects": objects}
            detail |= _summarize(fsm, objects)
    detail["timeline"] = session.timelines.read(reference)
    return session.status() | {"machine": detail}


def read_states(session: Session, number: int) -> Job[dict[str, object] | None]:
    """The states that can be forced, in the order of a walk of the chart."""
    fsm = session.machine(number)
    if fsm is None:
        return None
    chart = view.chart_of(fsm)
    states: list[dict[str, object]] = []
    for node in chart.walk():
        names = {"key": key_of(node), "name": node.traits.name, "region": node.chart.suffix[1:]}
        states.append(names | form_of_state(node).for_page())
        yield
    return {"chart": session.number_of(chart), "states": states}


def _describe(session: Session, fsm: Fsm[Any]) -> dict[str, object]:
    stays = [(id_of(node), is_covered) for node, is_covered in view.entered_nodes(fsm).items()]
    error = session.traces.of(fsm).error
    return {
        "destroyed": False,
        "name": fsm.full_name,
        "manager": session.sources.label_of(fsm),
        "notes": list(_notes_on(session, fsm)),
        "error": error and {"text": error.text, "frame": error.frame, "repeats": error.repeats},
        "chart": session.number_of(view.chart_of(fsm)),
        "active": [each for each, is_covered in stays if not is_covered],
        "covered": [each for each, is_covered in stays if is_covered],
        "levels": [_describe_level(session, each) for each in view.active_machines(fsm)],
        "timers": _describe_timers(session, fsm),
        "events": [
            {"key": key, "name": each.label} | each.form.for_page()
            for key, each in events_of(session, fsm).items()
        ],
    }


def _summarize(fsm: Fsm[Any], objects: list[dict[str, object]]) -> dict[str, object]:
    """The flat lists that scripts have read from this route since 0.1.0. The page has no need."""
    boards = [each for each in objects if str(each["key"]).startswith("board_")]
    slots: dict[object, object] = {}
    for depth, board in enumerate(boards):
        for field in cast("list[dict[str, object]]", board["fields"]):
            slot = {"name": field["name"], "value": field["value"], "shared": depth > 0}
            slots.setdefault(field["key"], slot)
    return {
        "blackboard": list(slots.values())[:MAX_FIELDS],
        "hasMoreSlots": len(slots) > MAX_FIELDS or any(each["hasMore"] for each in boards),
        "states": [
            {"name": place_of(node), "needsArguments": 0 not in node.traits.enter.counts}
            for node in view.chart_of(fsm).walk()
        ],
    }


def _notes_on(session: Session, fsm: Fsm[Any]) -> Iterator[str]:
    if not fsm.is_running:
        yield "not running"
    elif halt := pause_of(fsm) or (standstill_of(session, fsm) if fsm.time_scale else None):
        yield halt
    if view.is_asleep(fsm):
        yield "asleep"
    if fsm.time_scale != 1.0:
        yield f"time scale {fsm.time_scale:g}"
    if fsm.update_interval:
        yield f"updated every {fsm.update_interval:g} s"


def _describe_timers(session: Session, fsm: Fsm[Any]) -> list[dict[str, object]]:
    running = view.running_timers(fsm)
    return [
        {
            "name": name,
            "seconds": timer.seconds,
            "period": running.get(timer),
            "repeat": timer.repeat,
            "left": fsm.timers.remaining(timer) if timer in running else None,
        }
        for name, timer in timers_of(session, fsm).items()
    ]


def _describe_level(session: Session, fsm: Fsm[Any]) -> dict[str, object]:
    """One running machine of the tree."""
    node, weights, explainer = view.node_of(fsm), view.weights_of(fsm), Explainer(session, fsm)
    assert isinstance(node, Node)
    request = explainer.request()
    return {
        "id": id_of(node),
        "state": place_of(node),
        "name": node.traits.name,
        "region": node.chart.suffix[1:],
        "time": fsm.current_state_time,
        "final": node.traits.is_final,
        "stack": [name_of(type(state)) for state in fsm.stack],
        "pending": request and request["target"],
        "request": request,
        "weights": [(name_of(cls), weight) for cls, weight in weights.items()],
        "script": describe_script(session, fsm),
        "hasScriptFailed": has_failed(fsm),
        "cues": [
            {"name": cue.method, "left": left, "every": cue.seconds if cue.repeats else None}
            for cue, left in view.cues_to_come(fsm)
        ],
        "transitions": explainer.transitions(node),
    }
