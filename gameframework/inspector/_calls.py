"""The changes of state that are written in each state's own code, as the diagram finds them."""

from __future__ import annotations

from .._definition.chart import Node
from .._definition.hooks import name_of
from .._definition.source import label_of_code
from ..diagram._picture import id_of
from ..diagram._scan import Call, Scan

_PREFIXES = {"push_state": "push ", "replace_state": "swap for ", "request_state": "request "}


def describe_calls(scans: dict[Node, Scan]) -> dict[str, object]:
    """By each state's id in the diagram."""
    return {
        id_of(node): {
            "calls": list({str(each): each for each in map(_describe, scan.calls)}.values()),
            "isComplete": scan.is_complete,
        }
        for node, scan in scans.items()
    }


def _describe(call: Call) -> dict[str, object]:
    target = call.target
    name = "pop" if target is None else name_of(target) if isinstance(target, type) else target.name
    return {
        "target": _PREFIXES.get(call.verb, "") + name,
        "condition": call.condition and f"if {label_of_code(call.condition)}",
        "hook": call.hook,
        "place": call.place,
    }
