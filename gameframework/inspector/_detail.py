"""All that the page shows about one machine. Reading it changes nothing and wakes nothing."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

from .._blackboard import Blackboard
from .._definition.chart import place_of
from .._definition.hooks import name_of
from .._definition.transition import NO_EVENT
from .._machine import tree
from .._machine.extras import script_of
from .._machine.fsm import Fsm
from ..diagram._picture import id_of
from ._desk import Job
from ._reasons import explain_transitions, pause_of
from ._scene import Scene
from ._values import clip

_MAX_SLOTS = 100


def read_machine(scene: Scene, number: int) -> Job[dict[str, object]]:
    """The game's status, with the machine of that number if there ever was one."""
    reference = scene.machines.find(number)
    if reference is None:
        return scene.status()
    detail: dict[str, object] = {"id": number, "destroyed": True}
    if fsm := scene.machine(number):
        scene.recording.choose(fsm)
        slots: list[dict[str, object]] = []
        found = list(islice(_slots_of(fsm._blackboard), _MAX_SLOTS + 1))
        for name, value, is_shared in found[:_MAX_SLOTS]:
            text = scene.describer.describe(value)
            slots.append({"name": clip(name), "value": text, "shared": is_shared})
            yield
        if not fsm._is_destroyed:
            detail |= _describe(scene, fsm)
            detail |= {"blackboard": slots, "hasMoreSlots": len(found) > _MAX_SLOTS}
    detail["timeline"] = scene.timelines.read(reference)
    return scene.status() | {"machine": detail}


def _slots_of(own: Blackboard | None) -> Iterator[tuple[str, object, bool]]:
    seen: set[str] = set()
    board = own
    while board is not None:
        for name, value in board._values.items():
            if name not in seen:
                seen.add(name)
                yield name, value, board is not own
        board = board.parent


def _describe(scene: Scene, fsm: Fsm[Any]) -> dict[str, object]:
    stays = [
        (id_of(stay.machine._chart.nodes[type(stay.state)]), stay.is_covered)
        for stay in tree.stays_in(fsm, covered=True)
    ]
    return {
        "destroyed": False,
        "name": fsm.full_name,
        "notes": list(_notes_on(fsm)),
        "chart": scene.charts.number_of(fsm._chart.spec),
        "states": [
            {"name": place_of(node), "needsArguments": 0 not in node.traits.enter.counts}
            for node in fsm._chart.walk()
        ],
        "active": [each for each, is_covered in stays if not is_covered],
        "covered": [each for each, is_covered in stays if is_covered],
        "levels": [_describe_level(each) for each in tree.active_machines(fsm)],
        "owner": scene.describer.describe(fsm.owner),  # last, as it runs the game's own code
    }


def _notes_on(fsm: Fsm[Any]) -> Iterator[str]:
    if not fsm.is_running:
        yield "not running"
    if pause := pause_of(fsm):
        yield pause
    if fsm._nap is not None:
        yield "asleep"
    if fsm.time_scale != 1.0:
        yield f"time scale {fsm.time_scale:g}"
    if fsm.update_interval:
        yield f"updated every {fsm.update_interval:g} s"


def _describe_level(fsm: Fsm[Any]) -> dict[str, object]:
    """One running machine of the tree."""
    node, fade, pending = fsm._node, fsm._extras.fade, fsm.pending_state
    assert node is not None
    weights = fade.weights() if fade else {}
    return {
        "state": place_of(node),
        "time": fsm.current_state_time,
        "final": node.traits.is_final,
        "stack": [name_of(type(state)) for state in fsm.stack],
        "pending": pending and name_of(pending),
        "weights": [(name_of(cls), weight) for cls, weight in weights.items()],
        "script": _describe_script(fsm),
        "transitions": explain_transitions(fsm, node),
    }


def _describe_script(fsm: Fsm[Any]) -> str | None:
    script = script_of(fsm)
    if script is None or script.has_returned or (wait := script.wait) is None:
        return script and ("has returned" if script.has_returned else "has ended")
    if wait.event is not NO_EVENT:
        what = wait.event.__name__ if isinstance(wait.event, type) else "an event"
    else:
        what = f"{wait.seconds:g} s" if wait.call == "wait" else ""
    frame = getattr(script.coroutine, "cr_frame", None)
    return f"awaits {wait.call}({what})" + (f" at line {frame.f_lineno}" if frame else "")
